"""A domain month as users meet it: each order entered and shown, then resolved and reported to everyone."""

import time
from collections.abc import Iterator

from benchmarks.phases import opened, send
from benchmarks.tables import caller, playing
from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot
from bot.views.common.results import announcement
from bot.views.domains.letters import letter
from bot.views.domains.orders import orders_panel
from engine.domains.founding import FoundDomain, FoundWorld
from engine.domains.map.hexes import around
from engine.domains.month.resolution import ResolveMonth
from engine.domains.planning.ordering import GiveOrder
from engine.domains.state import Domain

ORDERS_EACH = 10
GM = 1


def _orders(domain: Domain, rival: Domain) -> Iterator[GiveOrder]:
    ruler, spy, warden, scout, engineer = (person.id for person in domain.people)
    town, farm, camp, market = (site.id for site in domain.sites)
    orders: list[tuple[int, str, list[object]]] = [
        (ruler, "recruit", ["heal", "journeyman", 1, "n"]),
        (spy, "theft", [rival.id, "any"]),
        (warden, "bodyguard", [town]),
        (scout, "explore_hex", [around(domain.seat)[1], "r"]),
        (engineer, "build", ["farm", domain.seat]),
        (farm, "collect", [2]),
        (camp, "collect", [1]),
        (market, "sell", ["food", 1]),
        (market, "sell", ["lumber", 1]),
        (domain.units[0].id, "patrol", [domain.seat, "-"]),
    ]
    assert len(orders) == ORDERS_EACH
    return (
        GiveOrder(domain=domain.id, lead=lead, kind=kind, picks=list(map(str, picks)))
        for lead, kind, picks in orders
    )


async def _found(service: Campaigns, domains: int) -> Snapshot:
    def found_all(draft: Draft) -> None:
        for user in range(GM + 1, GM + 1 + domains):
            seat = draft.desk.seat_for(user, f"Player {user}")
            draft.play(Request(command=FoundDomain(name=f"Domain {user}", seat=seat)))

    world = await service.create(1, 1, caller(GM), FoundWorld(name="The Marches", rivals=0))
    return (await service.change(world.campaign, caller(GM), found_all)).campaign


async def _month(service: Campaigns, domains: int) -> tuple[float, float]:
    campaign = await _found(service, domains)
    world = list(campaign.state.world.domains.values())
    start = time.perf_counter()
    for domain, rival in zip(world, [*world[1:], world[0]], strict=True):
        for order in _orders(domain, rival):
            outcome = await service.change(
                campaign, caller(domain.rulers[0]), playing(Request(command=order))
            )
            campaign = outcome.campaign
            assert outcome.held is None
            send(orders_panel(campaign, domain.id))
    entered = time.perf_counter()
    held = (await service.change(campaign, caller(GM), playing(Request(command=ResolveMonth())))).held
    assert held is not None
    outcome = await service.change(campaign, caller(GM), lambda draft: draft.resume(held.id))
    for screen in announcement(outcome.campaign, [(outcome.report, outcome.seat)], ()):
        send(screen)
    for seat in outcome.campaign.desk.seats:
        send(letter(outcome.campaign, outcome.report, outcome.at, outcome.campaign.desk.actor_at(seat)))
    resolved = time.perf_counter()
    assert outcome.campaign.state.world.month == 2
    return entered - start, resolved - entered


async def seconds(domains: int, path: str) -> tuple[float, float]:
    """How long it takes to enter every order, and to resolve the month."""
    async with opened(f"sqlite:///{path}") as service:
        return await _month(service, domains)

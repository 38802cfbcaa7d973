"""Campaigns at the stated limits, less the little room that the examples need in order to add to them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice

from msgspec.structs import replace

from benchmarks.sweep.campaigns import GM, PLAYER
from benchmarks.tables import at_phase
from bot.campaigns.desk import Desk, Seat
from bot.campaigns.formats.importing import Imported
from bot.store.rows import Log
from engine.campaign.joining import TurnOnDomains
from engine.campaign.play import play
from engine.campaign.state import State, load_campaign_rules
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT
from engine.core.report import Actor
from engine.core.turn import Command, Turn
from engine.domains.founding import MAX_DOMAINS, FoundDomain, FoundWorld
from engine.domains.orders.building import MAX_SITES, raise_site
from engine.domains.people import MAX_PEOPLE, make_person, make_unit
from engine.domains.planning.ordering import GiveOrder
from engine.domains.state import Domain
from engine.domains.war.levies import MAX_UNITS
from engine.settlement.autoplay import EVERY_WARNING
from engine.settlement.effects.basic import MAX_MODIFIERS
from engine.settlement.effects.injuries import MAX_INJURIES
from engine.settlement.effects.items import MAX_ITEMS
from engine.settlement.pilots.pilots import MAX_PILOTS, MAX_PLAYERS, AddPilot
from engine.settlement.state import Grave, Injury, Modifier
from engine.settlement.steps.actions import MAX_BONDS

ROOM = 2
ROOM_FOR_LOOT = 100
GRAVES = 5000
"""Only the size of an export limits the dead, and that has a scene of its own."""
PLAYERS = range(PLAYER, PLAYER + MAX_PLAYERS - ROOM)


def _long(name: str) -> str:
    return f"{name} ".ljust(NAME_LIMIT, "x")


def _play(state: State, command: Command) -> None:
    play(state, command, Dice(b"limits"), load_campaign_rules(), Actor(GM, gm=True), EVERY_WARNING)


def settlement(seed: int) -> State:
    state = at_phase(2, seed)
    home, seats = state.settlement, cycle(PLAYERS)
    while len(home.pilots) < MAX_PILOTS - ROOM:
        _play(state, AddPilot(name=_long(f"Pilot {state.last_id}"), seat=next(seats)))
    for pilot in home.pilots:
        pilot.bonds = [_long(f"Friend {number}") for number in range(MAX_BONDS - ROOM)]
        pilot.injuries = [Injury(state.new_id(), "Bruised Ribs", "minor") for _ in range(MAX_INJURIES - ROOM)]
    holders = cycle([None, *(pilot.id for pilot in home.pilots)])
    home.items = [
        replace(item, id=state.new_id(), holder=next(holders) if number % 2 else None, damage=number % 100)
        for number, item in enumerate(islice(cycle(home.items), MAX_ITEMS - ROOM_FOR_LOOT))
    ]
    grave = Grave(
        id=0, name="", seat=PLAYER, faction=home.faction, fate="killed", date="", phase=1, survived=1, grit=1
    )
    home.graves = [
        replace(grave, id=state.new_id(), name=_long(f"Fallen {number}")) for number in range(GRAVES)
    ]
    home.modifiers = [
        Modifier("GM's ruling", _long(f"Ruling {number}"), until=1000)
        for number in range(MAX_MODIFIERS - ROOM)
    ]
    home.credits = 100_000
    return state


def rivals(seed: int) -> State:
    """The most domains, as they are founded."""
    state = State(home=None)
    _play(state, FoundWorld(name="The Marches", seed=seed, rivals=0))
    for number in range(MAX_DOMAINS - ROOM):
        seat = PLAYERS[number] if number < len(PLAYERS) else None
        _play(state, FoundDomain(name=f"Domain {number}", seat=seat))
    return state


def _orders(domain: Domain, rival: Domain) -> Iterator[GiveOrder]:
    """One for everyone and everything that can take one. Half of the specialists spy."""
    wanted: list[tuple[int, str, Sequence[object]]] = [
        *((person.id, "bodyguard", [domain.town.id]) for person in domain.people[::2]),
        *((person.id, "theft", [rival.id, "any"]) for person in domain.people[1::2]),
        *((site.id, "collect", [1]) for site in domain.sites),
        *((site.id, "sell", ["food", 1]) for site in domain.sites),
        *((unit.id, "patrol", [domain.seat, "-"]) for unit in domain.units),
    ]
    for lead, kind, picks in wanted:
        yield GiveOrder(domain=domain.id, lead=lead, kind=kind, picks=list(map(str, picks)))


def full_world(seed: int) -> State:
    """The most domains, each with the most specialists, sites and units, and orders for them all."""
    state, domain_rules = rivals(seed), load_campaign_rules().domains
    turn = Turn(state, domain_rules, Dice(b"limits"), Actor(GM, gm=True))
    kinds = cycle(key for key, site in domain_rules.sites.items() if site.months and not site.route)
    skills = cycle(domain_rules.skills)
    domains = list(state.world.domains.values())
    for domain in domains:
        while len(domain.people) < MAX_PEOPLE - ROOM:
            make_person(turn, domain, "limits", "Specialist", 3, {next(skills): 5}, 1)
        while len(domain.sites) < MAX_SITES - ROOM:
            raise_site(turn, domain, next(kinds), domain.seat, "limits")
        while len(domain.units) < MAX_UNITS - ROOM:
            make_unit(turn, domain, "limits", f"Company {len(domain.units)}")
        domain.gp, domain.population = 1_000_000, 10_000
        domain.stocks = dict.fromkeys(domain_rules.resources, 1000.0)
    for domain, rival in zip(domains, [*domains[1:], domains[0]], strict=True):
        for order in _orders(domain, rival):
            with suppress(Refusal):
                _play(state, order)
    return state


def usual(seed: int) -> State:
    return at_phase(2, seed)


def joined(seed: int) -> State:
    """The largest settlement, among the most rivals."""
    state = settlement(seed)
    _play(state, TurnOnDomains(rivals=MAX_DOMAINS - 1 - ROOM, seed=seed))
    return state


def seated(state: State, log: Log = ()) -> Imported:
    """The GM's seat is taken as the campaign is stored."""
    desk = Desk(seats={seat: Seat(user=seat, name=f"Player {seat}") for seat in PLAYERS})
    desk.seats[GM] = Seat(user=None, name="", gm=True)
    return Imported(state, desk, GM, log)

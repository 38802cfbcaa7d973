"""Checking a world that came from outside, before anything relies on it."""

import re
from collections.abc import Collection, Iterable, Iterator

from engine.core.content import unknown_names
from engine.core.names import NAME_LIMIT
from engine.domains.content import catalogues
from engine.domains.founding import MAX_DOMAINS
from engine.domains.orders.training import kind_of
from engine.domains.people import MAX_LEVEL
from engine.domains.planning.order_sheets import Order, Sheet
from engine.domains.planning.ordering import MAX_ORDERS
from engine.domains.rules import Position
from engine.domains.state import Domain, World
from engine.domains.war.battle.command import LIMITS
from engine.domains.war.levies import RECRUITS

MAX_HEXES = 10_000
MAX_ASSETS = 5_000
MAX_ID = 10**12
MAX_NAME = 500
"""Far more than can be typed, since a name can be put together from a pack's words."""
_PLAIN = re.compile(r"[\w./+-]{1,64}", re.ASCII)
_PICKED_FROM = {
    "site": "sites",
    "item": "items",
    "art": "skills",
    "skill": "skills",
    "rank": "ranks",
    "levy": "levies",
    "gear": "gear",
}
"""The catalogue behind each menu whose entries a pack can add to."""


def problems(position: Position, seats: Collection[int] | None) -> Iterator[str]:
    """Each way in which the world could not have come from play under these rules.

    It may hold a world only to limits that play keeps too, under any pack that any version has accepted.
    """
    state, world = position.state, position.state.world
    if len(world.domains) > MAX_DOMAINS or not 0 < len(world.hexes) <= MAX_HEXES:
        yield f"it has no map, or more than {MAX_DOMAINS} domains or {MAX_HEXES:,} hexes"
    if not all(re.fullmatch("[A-Z]{1,2}[1-9][0-9]?", name) for name in world.hexes):
        yield "a hex has a name that is not a column and a row"
    if not 0 < len(world.name) <= NAME_LIMIT or not 0 < world.month < MAX_ID or world.last_domain > MAX_ID:
        yield "its name, its month or its count of domains is out of range"
    if not {*state.orders, *world.secrets} <= set(world.domains):
        yield "it has orders or secrets for a domain that does not exist"
    for key, domain in world.domains.items():
        if (
            key != domain.id
            or not 0 < key <= world.last_domain
            or not set(domain.rulers) <= set(state.players) <= set(seats or state.players)
        ):
            yield f"{domain.name[:NAME_LIMIT]} has the wrong id, or a ruler who has no seat"
        yield from (f"{domain.name[:NAME_LIMIT]} {problem}" for problem in _of_domain(world, domain))
    orders = [order for sheet in state.orders.values() for order in sheet.orders]
    if any(len(sheet.orders) > MAX_ORDERS for sheet in state.orders.values()):
        yield f"a domain has more than {MAX_ORDERS} orders"
    if not all(_PLAIN.fullmatch(key) for order in orders for key in (order.key, *order.picks.values())):
        yield "an order names something in a way that Keeper never does"
    yield from unknown_names(references(position), catalogues(position.rules))


def _of_domain(world: World, domain: Domain) -> Iterator[str]:
    if any(len(each) > MAX_ASSETS for each in (domain.people, domain.sites, domain.units, domain.projects)):
        yield f"has more than {MAX_ASSETS:,} people, sites, units or projects"
    if not domain.sites or domain.town.kind != "town":
        yield "has no Town"
    named = [domain, *domain.parts]
    if any(len(each.name) > MAX_NAME for each in named):
        yield f"has a name of over {MAX_NAME:,} characters"
    if len({each.id for each in named}) < len(named) or not all(0 < each.id < MAX_ID for each in named):
        yield "has two things with one id"
    if not all(1 <= each.level <= MAX_LEVEL for each in domain.parts):
        yield f"has a level outside 1 to {MAX_LEVEL}"
    figures = [domain.trouble, *domain.stocks.values()]
    if not domain.shared:
        # The settlement's own are checked against its sheet's ranges.
        figures += [domain.gp, domain.population]
    if not all(figure >= 0 and figure * 2 % 1 == 0 for figure in figures):
        yield "has a figure that is negative, or not in halves"
    places = {domain.seat, *domain.surveys, *(s.hex for s in domain.sites), *(u.hex for u in domain.units)}
    places.update(
        name for u in domain.units for name in (*u.patrolling, *(u.journey.route if u.journey else ()))
    )
    if domain.doctrine.withdraw_below not in LIMITS or any(len(unit.soldiers) > 100 for unit in domain.units):
        yield "has a doctrine or a unit that Keeper would not make"
    if not places <= set(world.hexes):
        yield "names a hex that is not on the map"
    others = {
        *domain.relations,
        *domain.besieged_by,
        *(p.sender for p in domain.proposals),
        *(p.home for p in domain.prisoners),
    }
    if not others <= set(world.domains):
        yield "names a domain that does not exist"
    elif not all(world.domains[each.home].person(each.id) for each in domain.prisoners):
        yield "holds a prisoner who does not exist"


def references(position: Position) -> Iterator[tuple[str, str]]:
    state, world = position.state, position.state.world
    for land in world.hexes.values():
        yield "terrains", land.terrain
        yield "rocks", land.rock
        yield from (("resources", key) for key in land.resources)
    yield from (("shams", key) for secrets in world.secrets.values() for key in secrets.shams.values())
    for domain in world.domains.values():
        yield from (("resources", key) for key in domain.stocks)
        yield from (("sites", site.kind) for site in domain.sites)
        yield from (("gear", key) for unit in domain.units for key in unit.gear)
        yield from (("resources", u.journey.cargo) for u in domain.units if u.journey and u.journey.lots)
        yield from (("traits", item.trait) for item in domain.every_item)
        deals = [
            *(each.trade for each in domain.relations.values()),
            *(each.terms for each in domain.proposals),
        ]
        yield from (("amounts", key) for terms in deals if terms for key in (terms.give, terms.get))
        for order in (*_ordered(state.sheet(domain.id)), *(project.order for project in domain.projects)):
            yield from _named_by(order)
        for person in domain.people:
            yield from (("skills", key) for key in person.skills)
            yield from (("feats", key) for key in person.feats)
            yield from _talents((*person.researched, *person.once_known))


def _ordered(sheet: Sheet | None) -> Iterator[Order]:
    while sheet:
        yield from sheet.orders
        sheet = sheet.ahead


def _named_by(order: Order) -> Iterator[tuple[str, str]]:
    yield from (("orders", order.kind), *(("amounts", key) for key in order.cost))
    for role, key in order.picks.items():
        if role in _PICKED_FROM and (role, key) != ("gear", RECRUITS):
            yield _PICKED_FROM[role], key
    yield from _talents(key for role, key in order.picks.items() if role in ("talent", "old"))


def _talents(talents: Iterable[str]) -> Iterator[tuple[str, str]]:
    for each in talents:
        if kind_of(each) != "power":
            yield "skills" if kind_of(each) == "skill" else "feats", each.partition("/")[2]

"""All that one domain knows. Every menu, sheet and map for a ruler is made from this alone."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from engine.core.errors import Refusal
from engine.domains.map.hexes import around, distance, place
from engine.domains.rules import Position
from engine.domains.state import Domain, Route
from engine.domains.war.battle.state import Battle, Side


class Neighbour(NamedTuple):
    """What is common knowledge of a domain."""

    id: int
    name: str
    seat: str
    played: bool
    head: int
    head_name: str


class Landmark(NamedTuple):
    """What is common knowledge of a finished site."""

    id: int
    name: str
    kind: str
    hex: str
    owner: int


class Land(NamedTuple):
    """What is common knowledge of a hex."""

    terrain: str
    forest: bool
    route: Route
    rock: str


class PublicSight:
    """What everyone knows, onlookers too."""

    def __init__(self, position: Position) -> None:
        self._world = position.state.world
        self.rules = position.rules
        self.month = self._world.month

    def neighbour(self, key: int | None) -> Neighbour | None:
        domain = self._world.domains.get(key or 0)
        if domain is None:
            return None
        head = domain.person(domain.head)
        return Neighbour(
            domain.id, domain.name, domain.seat, bool(domain.rulers), domain.head, head.name if head else ""
        )

    def domain_name(self, key: int | None) -> str:
        domain = self._world.domains.get(key or 0)
        return domain.name if domain else "a fallen domain"

    @property
    def domain_ids(self) -> list[int]:
        return list(self._world.domains)

    def landmarks(self, owner: int) -> list[Landmark]:
        sites = self._world.domains[owner].sites if owner in self._world.domains else []
        return [Landmark(site.id, site.name, site.kind, site.hex, owner) for site in sites]

    def on_map(self, name: str) -> bool:
        return name in self._world.hexes

    def land(self, name: str) -> Land:
        found = self._world.hexes[name]
        return Land(found.terrain, found.forest, found.route, found.rock)

    @property
    def hexes(self) -> list[str]:
        return list(self._world.hexes)

    @property
    def far_corner(self) -> str:
        return max(self._world.hexes, key=place)

    def describe_land(self, name: str) -> str:
        land = self.land(name)
        route = "" if land.route == "wild" else f", {land.route}"
        forest = ", forest" if land.forest else ""
        return f"{self.rules.terrains[land.terrain].name}{forest}{route}"


class Sight(PublicSight):
    def __init__(self, position: Position, domain: int) -> None:
        super().__init__(position)
        if domain not in self._world.domains:
            raise Refusal("That domain no longer exists.")
        self.own: Domain = self._world.domains[domain]
        self.sheet = position.state.sheet(domain)
        self.ranges: dict[tuple[str, bool], dict[str, int]] = {}
        """The marches that have been worked out, by where they start and whether that is besieged."""

    @property
    def battles(self) -> list[tuple[Battle, Side]]:
        """The battles in which it commands a side. It may see all of each but the other side's stance."""
        return [(b, side) for b in self._world.battles for side in b.sides if side.commander == self.own.id]

    def shut_by_siege(self, key: int) -> bool:
        """Whether that is a site that cannot work while the Town is besieged."""
        site = self.own.site(key) if self.own.besieged_by else None
        if site is None:
            return False
        portal = any(each.kind == "portal" for each in self.own.sites)
        outside = bool(self.rules.sites[site.kind].makes) and site.hex != self.own.seat
        return outside or self.rules.is_holding(site.kind) or (site.kind == "market" and not portal)

    @property
    def strangers(self) -> Iterator[tuple[str, str]]:
        """The hex and the name of each rival's unit that stands by one of its own sites or units."""
        watched = {site.hex for site in self.own.sites} | {unit.hex for unit in self.own.units if unit.fit}
        for owner in (each for each in self._world.domains.values() if each is not self.own):
            for unit in (unit for unit in owner.units if unit.fit and unit.hex in watched):
                yield unit.hex, f"{unit.name} of {owner.name}"

    def rivals(self, only: str | None = None) -> Iterator[Neighbour]:
        """Nearest first. With `only`, just the rival of that id, so that checking one pick is quick."""
        domains = self._world.domains
        if only:
            keys = [int(only)] if only.isdecimal() else []
        else:
            keys = list(domains)
        others = [domains[key] for key in keys if key != self.own.id and key in domains]
        others.sort(key=lambda domain: distance(domain.seat, self.own.seat))
        return filter(None, (self.neighbour(domain.id) for domain in others))

    @cached_property
    def reach(self) -> list[str]:
        """The hexes near enough to one of its sites to be worked in a month, nearest the Town first."""
        bases = dict.fromkeys(site.hex for site in self.own.sites)
        near = {name for base in bases for name in around(base, self.rules.numbers.reach)}
        return sorted(near & self._world.hexes.keys(), key=lambda name: (distance(name, self.own.seat), name))

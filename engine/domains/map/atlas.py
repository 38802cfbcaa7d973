"""The map as one viewer knows it."""

from typing import NamedTuple

from engine.core.names import listing
from engine.core.report import Line, Note, Section
from engine.domains.orders.exploration import survey_text
from engine.domains.planning.sight import Land, Landmark, PublicSight, Sight
from engine.domains.rules import Position
from engine.domains.state import Survey, Unit
from engine.domains.war.travel import days_across


class Cell(NamedTuple):
    name: str
    land: Land
    survey: Survey
    sites: list[Landmark]
    units: list[Unit]
    strangers: list[str]
    """The rivals' units that are in plain sight."""


class Atlas:
    """For a domain, for the GM, or with neither for an onlooker."""

    def __init__(self, position: Position, domain: int | None = None, truth: bool = False) -> None:
        self.public = public = PublicSight(position)
        sight = None if domain is None else Sight(position, domain)
        self.own = sight.own if sight else None
        self._strangers: dict[str, list[str]] = {}
        for where, name in sight.strangers if sight else ():
            self._strangers.setdefault(where, []).append(name)
        self._truth = position.state.world if truth else None
        self._sites: dict[str, list[Landmark]] = {}
        self._units: dict[str, list[Unit]] = {}
        for site in (site for key in public.domain_ids for site in public.landmarks(key)):
            self._sites.setdefault(site.hex, []).append(site)
        owners = self._truth.domains.values() if self._truth else filter(None, [self.own])
        for unit in (unit for owner in owners for unit in owner.units):
            self._units.setdefault(unit.hex, []).append(unit)

    def _survey(self, name: str) -> Survey:
        if self._truth is None:
            return self.own.survey(name) if self.own else Survey()
        land = self._truth.hexes[name]
        return Survey(
            level=land.level, resources=land.resources, features=land.features, cleared=land.cleared
        )

    def cell(self, name: str) -> Cell | None:
        if not self.public.on_map(name):
            return None
        sites, units = self._sites.get(name, []), self._units.get(name, [])
        return Cell(
            name, self.public.land(name), self._survey(name), sites, units, self._strangers.get(name, [])
        )

    def describe(self, cell: Cell) -> Section:
        public = self.public
        lines: list[Line] = [Note(survey_text(public.rules, cell.survey), "Known")]
        days = days_across(public.rules, cell.land)
        lines.append(Note(f"{days} days to cross · {public.rules.war.rocks[cell.land.rock].name} below"))
        for owner in dict.fromkeys(site.owner for site in cell.sites):
            names = (public.rules.sites[site.kind].name for site in cell.sites if site.owner == owner)
            lines.append(Note(", ".join(names), public.domain_name(owner)))
        if cell.units:
            lines.append(Note(", ".join(unit.name for unit in cell.units), "Units"))
        if cell.strangers:
            lines.append(Note(listing(cell.strangers, most=8), "Strangers"))
        return Section(f"{cell.name}: {public.describe_land(cell.name)}", "", lines, "neutral")

"""The GM's corrections to the world: its numbers, names, hexes and domains."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec.structs import replace

from engine.core.errors import Refusal
from engine.core.names import REASON_LIMIT, clean, clean_reason, fold, number
from engine.core.report import Audience, Changed, LogGroup
from engine.domains import people
from engine.domains.founding import unused_domain_name
from engine.domains.gm.editable import Editable, find_target
from engine.domains.gm.scenes import MOST_AMOUNT, read_amounts
from engine.domains.month.reports import changed
from engine.domains.orders.exploration import survey_text
from engine.domains.planning.ordering import audience_of
from engine.domains.planning.sight import PublicSight
from engine.domains.roster import set_free
from engine.domains.rules import DomainCommand, DomainRules, Turn
from engine.domains.state import FIGURES, Body, Domain, Hex, Item, Person, Route, Site, Survey, Unit
from engine.domains.war.marching import turn_back

NO_CHANGE = "It already says that, so nothing has changed."
MOST_GP = 10**9
MOST_MODIFIER = 100


class Figure(NamedTuple):
    name: str
    value: float
    least: int
    most: int
    set: Callable[[int], None]


def _field(name: str, holder: object, key: str, least: int, most: int) -> Figure:
    return Figure(name, getattr(holder, key), least, most, lambda value: setattr(holder, key, value))


def _entry(name: str, entries: dict[str, int], key: str, most: int) -> Figure:
    """Zero takes it off the list."""

    def store(value: int) -> None:
        entries[key] = value
        if not value:
            del entries[key]

    return Figure(name, entries.get(key, 0), 0, most, store)


def _of_person(rules: DomainRules, person: Person) -> dict[str, Figure]:
    def adjusting(name: str, trait: str, now: int, most: int) -> Figure:
        def adjust(value: int) -> None:
            person.adjustments[trait] = person.adjustments.get(trait, 0) + value - now

        return Figure(name, now, int(trait == "hits"), most, adjust)

    return {
        "hits": _field("Hits", person, "hits", 0, people.full_hits(rules, person)),
        "wage": _field("Wage", person, "wage", 0, MOST_AMOUNT),
        "full": adjusting("Full hits", "hits", people.full_hits(rules, person), 10_000),
        "will": adjusting("Will", "will", people.will(rules, person), MOST_MODIFIER),
        "ac": adjusting("AC", "ac", people.armour_class(rules, person), MOST_MODIFIER),
        "damage": adjusting("Damage bonus", "damage", people.damage_bonus(rules, person), MOST_MODIFIER),
        **{key: _entry(skill.name, person.skills, key, MOST_MODIFIER) for key, skill in rules.skills.items()},
    }


def _of_unit(rules: DomainRules, unit: Unit) -> dict[str, Figure]:
    def muster(size: int) -> None:
        fresh = [Body(hits=people.hits_at(rules, unit.level)) for _ in range(size)]
        unit.soldiers = [*sorted(unit.soldiers, key=lambda soldier: not soldier.able), *fresh][:size]

    return {
        "speed": _field("Speed", unit, "speed", 1, 20),
        "soldiers": Figure("Soldiers", len(unit.soldiers), 1, rules.numbers.unit_size, muster),
    }


def _of_hex(rules: DomainRules, land: Hex) -> dict[str, Figure]:
    return {
        "lair": _field("Lair level", land.features, "lair", 0, people.MAX_LEVEL),
        "dungeon": _field("Dungeon level", land.features, "dungeon", 0, people.MAX_LEVEL),
        "floors": _field("Dungeon floors", land.features, "floors", 1, 10),
        **{
            key: _entry(r.name, land.resources, key, 100)
            for key, r in rules.resources.items()
            if r.level == 1
        },
    }


def _of_domain(rules: DomainRules, domain: Domain) -> dict[str, Figure]:
    def amount(key: str) -> Figure:
        most = MOST_GP if key == "gp" else MOST_AMOUNT
        return Figure(rules.name_of(key), domain.amount(key), 0, most, partial(domain.set_amount, key))

    return {key: amount(key) for key in (*FIGURES, *rules.resources)}


def figures(rules: DomainRules, it: Editable) -> dict[str, Figure]:
    match it:
        case Domain():
            return _of_domain(rules, it)
        case Person():
            own = _of_person(rules, it)
        case Unit():
            own = _of_unit(rules, it)
        case Hex():
            own = _of_hex(rules, it)
        case Item():
            own = {"bonus": _field("Bonus", it, "bonus", -MOST_MODIFIER, MOST_MODIFIER)}
        case Site():
            own = {
                "hits": _field("Hits", it, "hits", 0, 10_000 if rules.sites[it.kind].hits else 0),
                "damaged": Figure(
                    "Damaged", it.damaged, 0, 1, lambda value: setattr(it, "damaged", bool(value))
                ),
            }
    return {"level": _field("Level", it, "level", 1, people.MAX_LEVEL), **own}


class Edit(DomainCommand):
    """A change that only the GM can make. It is told to those who could know of it."""

    log_group: ClassVar[LogGroup] = "rulings"
    reason: str = ""

    def announce(self, turn: Turn, title: str, audience: Audience) -> None:
        turn.require_gm("change the world")
        turn.section(title, clean_reason(self.reason), "neutral", audience)


def _full(rules: DomainRules, it: Editable) -> list[tuple[Body, int]]:
    if isinstance(it, Person):
        return [(it, people.full_hits(rules, it))]
    if isinstance(it, Unit):
        return [(soldier, people.hits_at(rules, it.level)) for soldier in it.soldiers]
    return []


class SetFigure(Edit):
    do: Literal["set_figure"] = "set_figure"
    thing: str
    figure: str
    value: int

    def act(self, turn: Turn) -> None:
        target, rules = find_target(turn.state.world, self.thing), turn.rules
        self.announce(turn, f"The GM changes {target.name}", target.audience)
        figure = figures(rules, target.it).get(self.figure)
        if figure is None:
            raise Refusal(f"{target.name} has no such figure.")
        if not figure.least <= self.value <= figure.most:
            raise Refusal(f"{figure.name} must be from {number(figure.least)} to {figure.most:,}.")
        if self.value == figure.value:
            raise Refusal(NO_CHANGE)
        unhurt = [
            body for body, full in _full(rules, target.it) if body.hits == full and self.figure != "hits"
        ]
        figure.set(self.value)
        for body, full in _full(rules, target.it):
            body.hits = full if any(body is each for each in unhurt) else min(body.hits, full)
        if isinstance(target.it, Hex) and target.it.features.dungeon:
            target.it.features.floors = target.it.features.floors or 1
        subject = target.it.id if isinstance(target.it, Domain) else None
        turn.add(
            Changed(
                self.figure, figure.name, figure.value + 0, self.value, "neutral", subject, "set by the GM"
            )
        )


class Grant(Edit):
    do: Literal["grant"] = "grant"
    thing: str
    amounts: str

    def act(self, turn: Turn) -> None:
        domain, rules = find_target(turn.state.world, self.thing).domain, turn.rules
        self.announce(turn, f"The GM changes {domain.name}", audience_of(domain))
        for key, amount in read_amounts(rules, self.amounts).items():
            if amount < 0 and domain.amount(key) + amount < 0:
                raise Refusal(
                    f"{domain.name} has only {number(domain.amount(key))} {rules.name_of(key)} to lose."
                )
            turn.add(changed(rules, domain, key, amount, "from the GM"))


class Rename(Edit):
    do: Literal["rename"] = "rename"
    thing: str | None
    """None is the campaign itself."""
    name: str

    def act(self, turn: Turn) -> None:
        world = turn.state.world
        target = None if self.thing is None else find_target(world, self.thing)
        it = target.it if target else world
        if isinstance(it, Hex):
            raise Refusal("A hex has no name of its own. /gm hex can give it a hidden feature.")
        if isinstance(it, Domain) and it.shared:
            raise Refusal("That domain is the settlement. Rename it with no `of` option.")
        audience: Audience = "table"
        if target and isinstance(it, Person | Unit | Item) and it.id != target.domain.head:
            audience = target.audience
        self.announce(turn, f"The GM renames {it.name}", audience)
        name = (
            unused_domain_name(world, self.name, it) if isinstance(it, Domain) else clean(self.name, "name")
        )
        if name == it.name:
            raise Refusal(NO_CHANGE)
        if target and any(fold(each.name) == fold(name) for each in target.domain.assets if each is not it):
            raise Refusal(f"{target.domain.name} already has something called {name}.")
        turn.say(f"{it.name} → {name}")
        it.name = name


class SetHex(Edit):
    do: Literal["set_hex"] = "set_hex"
    hex: str
    terrain: str | None = None
    forest: bool | None = None
    route: Route | None = None
    rock: str | None = None
    cleared: bool | None = None
    station: str | None = None
    """A unit to put there."""
    sight: str | None = None
    reveal_to: int | None = None

    def act(self, turn: Turn) -> None:
        world, rules = turn.state.world, turn.rules
        turn.require_gm("change the world")
        land = world.hexes.get(self.hex)
        if (
            land is None
            or self.terrain not in (None, *rules.terrains)
            or self.rock not in (None, *rules.war.rocks)
        ):
            raise Refusal(f"{self.hex} is off the map, or that is no terrain. /map shows what there is.")
        plain: dict[str, Any] = self.model_dump(
            include={"terrain", "forest", "route", "rock"}, exclude_none=True
        )
        hidden: dict[str, Any] = self.model_dump(include={"cleared"}, exclude_none=True)
        if self.sight is not None:
            erased = fold(self.sight) in ("none", "nothing", "-")
            hidden["sight"] = "" if erased else clean(self.sight, "feature", REASON_LIMIT)
        self._apply(turn, land, plain, "table")
        self._apply(turn, land, hidden, "gm")
        if domain := world.domains.get(self.reveal_to or 0):
            known = domain.surveys.setdefault(self.hex, Survey())
            known.level, known.cleared = land.level, land.cleared
            known.resources, known.features = dict(land.resources), replace(land.features)
            turn.section(f"{domain.name} learns all about {self.hex}", audience=audience_of(domain))
            turn.say(survey_text(rules, known))
        if self.station:
            target = find_target(world, self.station)
            if not isinstance(target.it, Unit):
                raise Refusal(f"{target.name} is not a unit. Only units stand on the map.")
            self.announce(turn, f"The GM moves {target.name} to {self.hex}", target.audience)
            unit = target.it
            unit.hex, unit.journey = self.hex, unit.journey if unit.journey and unit.journey.lots else None
            if unit.journey:
                turn_back(PublicSight(turn), target.domain, unit)
        if not turn.report.sections:
            raise Refusal(NO_CHANGE)

    def _apply(self, turn: Turn, land: Hex, values: dict[str, Any], audience: Audience) -> None:
        def shown(value: object) -> str:
            if isinstance(value, bool):
                return "yes" if value else "no"
            return str(value) or "none"

        holders = {key: land.features if key == "sight" else land for key in values}
        changes = {key: value for key, value in values.items() if getattr(holders[key], key) != value}
        if changes:
            self.announce(turn, f"The GM changes {self.hex}", audience)
        for key, value in changes.items():
            turn.say(
                f"{shown(getattr(holders[key], key))} → {shown(value)}",
                "Feature" if key == "sight" else key.title(),
            )
            setattr(holders[key], key, value)


class RemoveDomain(Edit):
    do: Literal["remove_domain"] = "remove_domain"
    log_group = "roster"
    domain: int

    def act(self, turn: Turn) -> None:
        world = turn.state.world
        gone = find_target(world, f"d{self.domain}").domain
        self.announce(turn, f"{gone.name} is no more", "table")
        if world.battles:
            raise Refusal("The month is half resolved. Finish its battles first.")
        if gone.shared:
            raise Refusal("That domain is the settlement itself, so it cannot be removed.")
        turn.confirm(f"{gone.name} leaves the world with all that it has. Its prisoners go home.")
        for prisoner in list(gone.prisoners):
            set_free(world, gone, prisoner)
        del world.domains[gone.id]
        world.secrets.pop(gone.id, None)
        for domain in world.domains.values():
            domain.relations.pop(gone.id, None)
            domain.besieged_by = [key for key in domain.besieged_by if key != gone.id]
            domain.prisoners = [each for each in domain.prisoners if each.home != gone.id]
            domain.informants = [each for each in domain.informants if each.home != gone.id]
            domain.proposals = [each for each in domain.proposals if each.sender != gone.id]
            domain.dossiers = {key: each for key, each in domain.dossiers.items() if each.owner != gone.id}
            for person in domain.people:
                person.planted_in = None if person.planted_in == gone.id else person.planted_in
        turn.report.show_board = True

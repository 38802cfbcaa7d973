"""The GM's additions to and removals from every list in the world."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, cast

from engine.core.errors import Refusal
from engine.core.list_editor import Entries, ListEditor
from engine.core.names import NAME_LIMIT, clean, fold, match, signed
from engine.core.report import Note
from engine.domains import people
from engine.domains.gm.editable import EditTarget, find_target
from engine.domains.gm.edits import Edit
from engine.domains.map.hexes import read_hex
from engine.domains.orders.building import MAX_SITES, raise_site
from engine.domains.orders.crafting import make_item
from engine.domains.orders.diplomacy import at_war, between, conclude, terms_text
from engine.domains.planning.ordering import audience_of
from engine.domains.roster import imprison, remove_person, set_free
from engine.domains.rules import DomainRules, Position, Turn
from engine.domains.state import Domain, DomainState, Informant, Person, Secrets, Survey, Unit


@dataclass(frozen=True)
class WorldList(ListEditor[DomainState, DomainRules, EditTarget]):
    most_entries, longest_entry = 100, NAME_LIMIT
    when_full = "{name} already holds {most}, which is the limit."
    when_not_offered = when_not_held = "That is not something that {name} can gain or lose. Choose again."

    of: type[Domain] | type[Person] | type[Unit] = Domain
    secret: bool = False

    def require_fit(self, owner: EditTarget, adding: bool) -> None:
        if not isinstance(owner.it, self.of):
            whose = {Domain: "a domain", Person: "a specialist", Unit: "a unit"}[self.of]
            raise Refusal(f"{self.name} is a list of {whose}. Name one with the `of` option.")
        if adding and self.add is None:
            raise Refusal(f"{self.name} can only be removed from. Orders are what add to it.")

    def note(self, label: str, adding: bool) -> Note:
        return Note(f"{label} {'added' if adding else 'removed'}", self.name)


def _named(records: Any) -> Entries:
    return {str(each.id): each.name for each in records}


def _person(target: EditTarget) -> Person:
    return cast(Person, target.it)


def _secrets(position: Position, target: EditTarget) -> Secrets:
    return position.state.world.secrets.get(target.domain.id) or Secrets()


def _others(position: Position, target: EditTarget) -> list[Domain]:
    return [each for each in position.state.world.domains.values() if each is not target.domain]


def _strangers(position: Position, target: EditTarget) -> Entries:
    others = _others(position, target)
    return {f"{d.id}.{p.id}": f"{p.name} of {d.name}" for d in others for p in d.people if p.status == "free"}


def _stranger(turn: Turn, key: str) -> tuple[Domain, Person]:
    found = find_target(turn.state.world, f"a{key}")
    return found.domain, _person(found)


def _drop(records: list[Any], key: str) -> None:
    records[:] = [each for each in records if str(each.id) != key]


def _unused(target: EditTarget, typed: str) -> str:
    name = clean(typed, "name")
    if any(fold(each.name) == fold(name) for each in target.domain.assets):
        raise Refusal(f"{target.name} already has something called {name}.")
    return name


def _add_person(turn: Turn, target: EditTarget, typed: str) -> None:
    name = _unused(target, typed)
    people.make_person(turn, target.domain, "gift", "Specialist", 1, {}).name = name
    turn.say("Level 1, with no skills or wage. /gm set gives them both.")


def _remove_person(turn: Turn, target: EditTarget, key: str) -> None:
    remove_person(turn.state.world, target.domain, next(p for p in target.domain.people if str(p.id) == key))


def _add_site(turn: Turn, target: EditTarget, typed: str) -> None:
    kind, *where = re.split(r"\s+(?:at|in|on)\s+|,\s*", typed.strip(), maxsplit=1, flags=re.I)
    sites = {key: each.name for key, each in turn.rules.sites.items() if each.months and not each.route}
    key = match(kind, sites, sites.__getitem__, "kind of site")
    name = read_hex(where[0]) if where else target.domain.seat
    if name not in turn.state.world.hexes or len(target.domain.sites) >= MAX_SITES:
        raise Refusal(f"{name} is off the map, or the domain already has {MAX_SITES} sites.")
    raise_site(turn, target.domain, key, name, "gift")
    turn.state.world.hexes[name].cleared = target.domain.surveys.setdefault(name, Survey()).cleared = True


def _remove_item(turn: Turn, target: EditTarget, key: str) -> None:
    for items in (target.domain.items, *(person.items for person in target.domain.people)):
        _drop(items, key)


def _add_prisoner(turn: Turn, target: EditTarget, key: str) -> None:
    home, person = _stranger(turn, key)
    imprison(target.domain, home, person, home.id)
    turn.report.sections[-1].audience = audience_of(target.domain, home)


def _add_informant(turn: Turn, target: EditTarget, key: str) -> None:
    home, person = _stranger(turn, key)
    _drop(target.domain.informants, str(person.id))
    target.domain.informants.append(Informant(id=person.id, name=person.name, home=home.id))


def _add_intel(turn: Turn, target: EditTarget, key: str) -> None:
    home, person = _stranger(turn, key)
    dossier = target.domain.dossier_on(home, person)
    dossier.level, dossier.facts["level"] = person.level, str(person.level)


def _relation(name: str, field: str, value: object, unset: object) -> WorldList:
    def holding(position: Position, target: EditTarget, wanted: bool = True) -> Entries:
        others = _others(position, target)
        return _named(d for d in others if (getattr(target.domain.relation(d.id), field) == value) == wanted)

    def set_to(new: object) -> Callable[[Turn, EditTarget, str], None]:
        def change(turn: Turn, target: EditTarget, key: str) -> None:
            other = turn.state.world.domains[int(key)]
            if field == "dispute" and at_war(target.domain, other):
                # As any peace does, it lifts their sieges and calls off their standing attacks.
                conclude(target.domain, other, "peace", None, turn.state.world.month)
            for relation in between(target.domain, other):
                setattr(relation, field, new)
            turn.report.sections[-1].audience = audience_of(target.domain, other)

        return change

    return WorldList(name, holding, set_to(unset), set_to(value), lambda p, target: holding(p, target, False))


def _trades(position: Position, target: EditTarget) -> Entries:
    return {
        str(other.id): f"{other.name}: {terms_text(position.rules, terms)}"
        for other in _others(position, target)
        if (terms := target.domain.relation(other.id).trade)
    }


def _edges(edges: list[Any]) -> Entries:
    return {str(n): f"{edge.why} {signed(edge.amount)}" for n, edge in enumerate(edges)}


_CONDITIONS = {
    "dead": "Dead",
    "lost": "Lost",
    "unconscious": "Unconscious",
    "injured": "Injured",
    "bloodied": "Bloodied",
}


def _conditions(position: Position, target: EditTarget) -> Entries:
    person = _person(target)
    now = people.condition(person, people.full_hits(position.rules, person))
    return {
        key: name for key, name in _CONDITIONS.items() if key in now or (key == "injured" and person.injury)
    }


def _afflict(turn: Turn, target: EditTarget, key: str) -> None:
    person = _person(target)
    if person.status == "captive" and key == "lost":
        raise Refusal(f"{person.name} is a prisoner. Remove them from their captor's Prisoners first.")
    full, month = people.full_hits(turn.rules, person), turn.state.world.month
    lost_in = target.domain.seat if key == "lost" else ""
    people.harm(person, full, cast(people.Fate, key), month - 1, person.level, lost_in)


def _cure(turn: Turn, target: EditTarget, key: str) -> None:
    person = _person(target)
    if key == "injured":
        person.injury = person.worsened = 0
    elif key == "lost":
        person.status, person.lost_in = "free", ""
    else:
        held = any(domain.prisoner(person.id) for domain in turn.state.world.domains.values())
        person.status, person.hits = "captive" if held else "free", people.full_hits(turn.rules, person)


def _add_power(turn: Turn, target: EditTarget, name: str) -> None:
    _person(target).powers += (clean(name, "power's name"),)


def _remove_power(turn: Turn, target: EditTarget, key: str) -> None:
    person = _person(target)
    person.powers = tuple(name for n, name in enumerate(person.powers) if n != int(key))


def _set_sham(turn: Turn, target: EditTarget, key: str) -> None:
    turn.state.world.secrets.setdefault(target.domain.id, Secrets()).shams[_person(target).id] = key


def _sham(position: Position, target: EditTarget) -> Entries:
    key = _secrets(position, target).shams.get(_person(target).id)
    return {key: position.rules.shams[key].name} if key else {}


LISTS: dict[str, WorldList] = {
    "people": WorldList("Specialists", lambda _, t: _named(t.domain.people), _remove_person, _add_person),
    "sites": WorldList(
        "Sites",
        lambda _, t: _named(t.domain.sites[1:]),
        lambda _, t, key: _drop(t.domain.sites, key),
        _add_site,
    ),
    "units": WorldList.of_records(
        "Units",
        lambda _, t: t.domain.units,
        lambda _, unit: unit.name,
        add=lambda turn, t, name: people.make_unit(turn, t.domain, "gift", _unused(t, name)),
    ),
    "items": WorldList(
        "Magic items",
        lambda _, t: _named(t.domain.every_item),
        _remove_item,
        lambda turn, t, key: t.domain.items.append(make_item(turn, t.domain, "gift", key, 1)),
        lambda position, _: {key: item.name for key, item in position.rules.items.items()},
    ),
    "prisoners": WorldList(
        "Prisoners",
        lambda _, t: _named(t.domain.prisoners),
        lambda turn, t, key: set_free(
            turn.state.world, t.domain, next(p for p in t.domain.prisoners if str(p.id) == key)
        ),
        _add_prisoner,
        _strangers,
    ),
    "informants": WorldList.of_records(
        "Informants",
        lambda _, t: t.domain.informants,
        lambda _, informant: informant.name,
        add=_add_informant,
        candidates=_strangers,
    ),
    "intel": WorldList(
        "Intel",
        lambda _, t: {str(key): dossier.name for key, dossier in t.domain.dossiers.items()},
        lambda _, t, key: t.domain.dossiers.pop(int(key)),
        _add_intel,
        _strangers,
    ),
    "allies": _relation("Allies", "allied", True, False),
    "grievances": _relation("Grievances", "dispute", "grievance", ""),
    "wars": _relation("Wars", "dispute", "war", ""),
    "trades": WorldList("Trade agreements", _trades, _relation("", "trade", None, None).remove),
    "work": WorldList(
        "Long work",
        lambda _, t: {str(n): project.order.text for n, project in enumerate(t.domain.projects)},
        lambda _, t, key: t.domain.projects.pop(int(key)),
    ),
    "edges": WorldList(
        "Known bonuses",
        lambda _, t: _edges(t.domain.edges),
        lambda _, t, key: t.domain.edges.pop(int(key)),
    ),
    "secret_edges": WorldList(
        "Hidden bonuses",
        lambda position, t: _edges(_secrets(position, t).edges),
        lambda turn, t, key: _secrets(turn, t).edges.pop(int(key)),
        secret=True,
    ),
    "conditions": WorldList("Conditions", _conditions, _cure, _afflict, lambda *_: _CONDITIONS, of=Person),
    "powers": WorldList(
        "Powers",
        lambda _, t: {str(n): name for n, name in enumerate(_person(t).powers)},
        _remove_power,
        _add_power,
        of=Person,
    ),
    "feats": WorldList.of_keys("Feats", lambda p: p.rules.feats, lambda _, t: t.it, "feats", of=Person),
    "gear": WorldList.of_keys("Unit gear", lambda p: p.rules.war.gear, lambda _, t: t.it, "gear", of=Unit),
    "shams": WorldList(
        "False hire",
        _sham,
        lambda turn, t, _: _secrets(turn, t).shams.pop(_person(t).id),
        _set_sham,
        lambda position, _: {key: sham.name for key, sham in position.rules.shams.items()},
        of=Person,
        secret=True,
    ),
}


class EditWorldList(Edit):
    do: Literal["edit_world_list"] = "edit_world_list"
    thing: str
    list: str
    adding: bool
    entry: str

    def act(self, turn: Turn) -> None:
        target, world_list = find_target(turn.state.world, self.thing), LISTS[self.list]
        self.announce(turn, f"The GM changes {target.name}", "gm" if world_list.secret else target.audience)
        world_list.edit(turn, target, self.adding, self.entry)
        for person in target.domain.people:
            person.hits = min(person.hits, people.full_hits(turn.rules, person))

"""The GM's additions to and removals from every list in the world."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, cast

from engine.core.errors import Refusal
from engine.core.names import clean, fold, match, signed
from engine.domains import people
from engine.domains.gm.editable import EditTarget, find_thing
from engine.domains.gm.edits import Edit
from engine.domains.map.hexes import read_hex
from engine.domains.orders.building import MAX_SITES, raise_site
from engine.domains.orders.crafting import make_item
from engine.domains.orders.diplomacy import at_war, between, conclude, terms_text
from engine.domains.orders.espionage.intel import note_names
from engine.domains.roster import imprison, set_free, strike_off
from engine.domains.rules import Position, Turn
from engine.domains.state import Domain, Informant, Person, Secrets, Survey, Unit

MOST_ENTRIES = 100
Entries = dict[str, str]
Lister = Callable[[Position, EditTarget], Entries]
Changer = Callable[[Turn, EditTarget, str], object]


class Listing(NamedTuple):
    name: str
    of: type[Domain] | type[Person] | type[Unit]
    entries: Lister
    remove: Changer
    add: Changer | None = None
    candidates: Lister | None = None
    """What can be added, or None where any words will do."""
    secret: bool = False


def _named(things: Any) -> Entries:
    return {str(each.id): each.name for each in things}


def _person(thing: EditTarget) -> Person:
    return cast(Person, thing.it)


def _unit(thing: EditTarget) -> Unit:
    return cast(Unit, thing.it)


def _secrets(position: Position, thing: EditTarget) -> Secrets:
    return position.state.world.secrets.get(thing.domain.id) or Secrets()


def _others(position: Position, thing: EditTarget) -> list[Domain]:
    return [each for each in position.state.world.domains.values() if each is not thing.domain]


def _strangers(position: Position, thing: EditTarget) -> Entries:
    others = _others(position, thing)
    return {f"{d.id}.{p.id}": f"{p.name} of {d.name}" for d in others for p in d.people if p.status == "free"}


def _stranger(turn: Turn, key: str) -> tuple[Domain, Person]:
    found = find_thing(turn.state.world, f"a{key}")
    return found.domain, _person(found)


def _drop(things: list[Any], key: str) -> None:
    things[:] = [each for each in things if str(each.id) != key]


def _unused(thing: EditTarget, typed: str) -> str:
    name = clean(typed, "name")
    if any(fold(each.name) == fold(name) for each in thing.domain.assets):
        raise Refusal(f"{thing.name} already has something called {name}.")
    return name


def _add_person(turn: Turn, thing: EditTarget, typed: str) -> None:
    name = _unused(thing, typed)
    people.make_person(turn, thing.domain, "gift", "Specialist", 1, {}).name = name
    turn.say("Level 1, with no skills or wage. /gm set gives them both.")


def _remove_person(turn: Turn, thing: EditTarget, key: str) -> None:
    strike_off(turn.state.world, thing.domain, next(p for p in thing.domain.people if str(p.id) == key))


def _add_site(turn: Turn, thing: EditTarget, typed: str) -> None:
    kind, *where = re.split(r"\s+(?:at|in|on)\s+|,\s*", typed.strip(), maxsplit=1, flags=re.I)
    sites = {key: each.name for key, each in turn.rules.sites.items() if each.months and not each.route}
    key, name = (
        match(kind, sites, sites.__getitem__, "kind of site"),
        read_hex(where[0]) if where else thing.domain.seat,
    )
    if name not in turn.state.world.hexes or len(thing.domain.sites) >= MAX_SITES:
        raise Refusal(f"{name} is off the map, or the domain already has {MAX_SITES} sites.")
    raise_site(turn, thing.domain, key, name, "gift")
    turn.state.world.hexes[name].cleared = thing.domain.surveys.setdefault(name, Survey()).cleared = True


def _remove_item(turn: Turn, thing: EditTarget, key: str) -> None:
    for items in (thing.domain.items, *(person.items for person in thing.domain.people)):
        _drop(items, key)


def _add_prisoner(turn: Turn, thing: EditTarget, key: str) -> None:
    home, person = _stranger(turn, key)
    imprison(thing.domain, home, person, home.id)
    _tell_too(turn, home)


def _add_informant(turn: Turn, thing: EditTarget, key: str) -> None:
    home, person = _stranger(turn, key)
    _drop(thing.domain.informants, str(person.id))
    thing.domain.informants.append(Informant(id=person.id, name=person.name, home=home.id))


def _add_intel(turn: Turn, thing: EditTarget, key: str) -> None:
    home, person = _stranger(turn, key)
    note_names(thing.domain, home, [person])
    dossier = thing.domain.dossiers[person.id]
    dossier.level, dossier.facts["level"] = person.level, str(person.level)


def _relation(name: str, field: str, value: object, unset: object) -> Listing:
    def holding(position: Position, thing: EditTarget, wanted: bool = True) -> Entries:
        others = _others(position, thing)
        return _named(d for d in others if (getattr(thing.domain.relation(d.id), field) == value) == wanted)

    def set_to(new: object) -> Changer:
        def change(turn: Turn, thing: EditTarget, key: str) -> None:
            other = turn.state.world.domains[int(key)]
            if field == "dispute" and at_war(thing.domain, other):
                # As any peace does, it lifts their sieges and calls off their standing attacks.
                conclude(thing.domain, other, "peace", None, turn.state.world.month)
            for relation in between(thing.domain, other):
                setattr(relation, field, new)
            _tell_too(turn, other)

        return change

    return Listing(
        name, Domain, holding, set_to(unset), set_to(value), lambda p, thing: holding(p, thing, False)
    )


def _tell_too(turn: Turn, other: Domain) -> None:
    section = turn.report.sections[-1]
    told = section.audience if isinstance(section.audience, list) else []
    public = other.shared or section.audience == "table"
    section.audience = "table" if public else list(dict.fromkeys([*told, *other.rulers])) or "gm"


def _trades(position: Position, thing: EditTarget) -> Entries:
    return {
        str(other.id): f"{other.name}: {terms_text(position.rules, terms)}"
        for other in _others(position, thing)
        if (terms := thing.domain.relation(other.id).trade)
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


def _conditions(position: Position, thing: EditTarget) -> Entries:
    person = _person(thing)
    now = people.condition(person, people.full_hits(position.rules, person))
    return {
        key: name for key, name in _CONDITIONS.items() if key in now or (key == "injured" and person.injury)
    }


def _afflict(turn: Turn, thing: EditTarget, key: str) -> None:
    person = _person(thing)
    if person.status == "captive" and key == "lost":
        raise Refusal(f"{person.name} is a prisoner. Remove them from their captor's Prisoners first.")
    full, month = people.full_hits(turn.rules, person), turn.state.world.month
    people.harm(
        person, full, cast(people.Fate, key), month - 1, person.level, thing.domain.seat * (key == "lost")
    )


def _cure(turn: Turn, thing: EditTarget, key: str) -> None:
    person = _person(thing)
    if key == "injured":
        person.injury = person.worsened = 0
    elif key == "lost":
        person.status, person.lost_in = "free", ""
    else:
        held = any(domain.prisoner(person.id) for domain in turn.state.world.domains.values())
        person.status, person.hits = "captive" if held else "free", people.full_hits(turn.rules, person)


def _add_power(turn: Turn, thing: EditTarget, name: str) -> None:
    _person(thing).powers += (clean(name, "power's name"),)


def _remove_power(turn: Turn, thing: EditTarget, key: str) -> None:
    person = _person(thing)
    person.powers = tuple(name for n, name in enumerate(person.powers) if n != int(key))


def _add_feat(turn: Turn, thing: EditTarget, key: str) -> None:
    _person(thing).feats += (key,)


def _remove_feat(turn: Turn, thing: EditTarget, key: str) -> None:
    person = _person(thing)
    person.feats = tuple(each for each in person.feats if each != key)


def _add_gear(turn: Turn, thing: EditTarget, key: str) -> None:
    _unit(thing).gear += (key,)


def _remove_gear(turn: Turn, thing: EditTarget, key: str) -> None:
    unit = _unit(thing)
    unit.gear = tuple(each for each in unit.gear if each != key)


def _set_sham(turn: Turn, thing: EditTarget, key: str) -> None:
    turn.state.world.secrets.setdefault(thing.domain.id, Secrets()).shams[_person(thing).id] = key


def _sham(position: Position, thing: EditTarget) -> Entries:
    key = _secrets(position, thing).shams.get(_person(thing).id)
    return {key: position.rules.shams[key].name} if key else {}


LISTS: dict[str, Listing] = {
    "people": Listing(
        "Specialists", Domain, lambda _, t: _named(t.domain.people), _remove_person, _add_person
    ),
    "sites": Listing(
        "Sites",
        Domain,
        lambda _, t: _named(t.domain.sites[1:]),
        lambda _, t, key: _drop(t.domain.sites, key),
        _add_site,
    ),
    "units": Listing(
        "Units",
        Domain,
        lambda _, t: _named(t.domain.units),
        lambda _, t, key: _drop(t.domain.units, key),
        lambda turn, t, name: people.make_unit(turn, t.domain, "gift", _unused(t, name)),
    ),
    "items": Listing(
        "Magic items",
        Domain,
        lambda _, t: _named(t.domain.every_item),
        _remove_item,
        lambda turn, t, key: t.domain.items.append(make_item(turn, t.domain, "gift", key, 1)),
        lambda position, _: {key: item.name for key, item in position.rules.items.items()},
    ),
    "prisoners": Listing(
        "Prisoners",
        Domain,
        lambda _, t: _named(t.domain.prisoners),
        lambda turn, t, key: set_free(
            turn.state.world, t.domain, next(p for p in t.domain.prisoners if str(p.id) == key)
        ),
        _add_prisoner,
        _strangers,
    ),
    "informants": Listing(
        "Informants",
        Domain,
        lambda _, t: _named(t.domain.informants),
        lambda _, t, key: _drop(t.domain.informants, key),
        _add_informant,
        _strangers,
    ),
    "intel": Listing(
        "Intel",
        Domain,
        lambda _, t: {str(key): dossier.name for key, dossier in t.domain.dossiers.items()},
        lambda _, t, key: t.domain.dossiers.pop(int(key)),
        _add_intel,
        _strangers,
    ),
    "allies": _relation("Allies", "allied", True, False),
    "grievances": _relation("Grievances", "dispute", "grievance", ""),
    "wars": _relation("Wars", "dispute", "war", ""),
    "trades": Listing("Trade agreements", Domain, _trades, _relation("", "trade", None, None).remove),
    "work": Listing(
        "Long work",
        Domain,
        lambda _, t: {str(n): project.order.text for n, project in enumerate(t.domain.projects)},
        lambda _, t, key: t.domain.projects.pop(int(key)),
    ),
    "edges": Listing(
        "Known bonuses",
        Domain,
        lambda _, t: _edges(t.domain.edges),
        lambda _, t, key: t.domain.edges.pop(int(key)),
    ),
    "secret_edges": Listing(
        "Hidden bonuses",
        Domain,
        lambda position, t: _edges(_secrets(position, t).edges),
        lambda turn, t, key: _secrets(turn, t).edges.pop(int(key)),
        secret=True,
    ),
    "conditions": Listing("Conditions", Person, _conditions, _cure, _afflict, lambda *_: _CONDITIONS),
    "powers": Listing(
        "Powers",
        Person,
        lambda _, t: {str(n): name for n, name in enumerate(_person(t).powers)},
        _remove_power,
        _add_power,
    ),
    "feats": Listing(
        "Feats",
        Person,
        lambda position, t: {key: position.rules.feats[key].name for key in _person(t).feats},
        _remove_feat,
        _add_feat,
        lambda position, t: {
            k: feat.name for k, feat in position.rules.feats.items() if k not in _person(t).feats
        },
    ),
    "gear": Listing(
        "Unit gear",
        Unit,
        lambda position, t: {key: position.rules.war.gear[key].name for key in _unit(t).gear},
        _remove_gear,
        _add_gear,
        lambda position, t: {
            k: gear.name for k, gear in position.rules.war.gear.items() if k not in _unit(t).gear
        },
    ),
    "shams": Listing(
        "False hire",
        Person,
        _sham,
        lambda turn, t, _: _secrets(turn, t).shams.pop(_person(t).id),
        _set_sham,
        lambda position, _: {key: sham.name for key, sham in position.rules.shams.items()},
        secret=True,
    ),
}


def choices(position: Position, key: str, thing: EditTarget, adding: bool) -> Entries | None:
    """What can be added or removed, or None where any words will do."""
    listing = LISTS[key]
    if not isinstance(thing.it, listing.of):
        whose = {Domain: "a domain", Person: "a specialist", Unit: "a unit"}[listing.of]
        raise Refusal(f"{listing.name} is a list of {whose}. Name one with the `of` option.")
    if adding and listing.add is None:
        raise Refusal(f"{listing.name} can only be removed from. Orders are what add to it.")
    lister = listing.candidates if adding else listing.entries
    return lister(position, thing) if lister else None


class EditWorldList(Edit):
    do: Literal["edit_world_list"] = "edit_world_list"
    thing: str
    list: str
    adding: bool
    entry: str

    def act(self, turn: Turn) -> None:
        thing, listing = find_thing(turn.state.world, self.thing), LISTS[self.list]
        self.announce(turn, f"The GM changes {thing.name}", "gm" if listing.secret else thing.audience)
        offered = choices(turn, self.list, thing, self.adding)
        if offered is not None and self.entry not in offered:
            raise Refusal(f"That is not something that {listing.name} can gain or lose. Choose again.")
        if self.adding and len(listing.entries(turn, thing)) >= MOST_ENTRIES:
            raise Refusal(f"{listing.name} already holds {MOST_ENTRIES}, which is the limit.")
        name = offered[self.entry] if offered else clean(self.entry, "entry")
        turn.say(f"{name} {'added' if self.adding else 'removed'}", listing.name)
        (listing.add if self.adding and listing.add else listing.remove)(turn, thing, self.entry)
        for person in thing.domain.people:
            person.hits = min(person.hits, people.full_hits(turn.rules, person))

"""Every list on every sheet, and the GM's way to add to it or remove from it."""

from collections.abc import Callable, Iterable, MutableSequence
from dataclasses import dataclass
from typing import Any, Literal

from engine.core.content import effects_in
from engine.core.effects import Task
from engine.core.errors import Refusal
from engine.core.names import REASON_LIMIT, clean, fold
from engine.settlement.effects.basic import Grant
from engine.settlement.founding import SetSheet
from engine.settlement.gm.corrections import Correction
from engine.settlement.pilots.bargains import ask_about_bargain
from engine.settlement.pilots.gear import describe_item
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.rules import Position, SettlementRules, Turn
from engine.settlement.state import SETTLEMENT, Grave, Modifier, Pilot, Settlement
from engine.settlement.systems.lasting import add_entry, held_in, offered_in, remove_entry, why_full
from engine.settlement.systems.triggers import note_fired

MAX_ENTRIES = 500
Entries = dict[str, str]
"""Labels by key."""


@dataclass(frozen=True, slots=True)
class SheetList:
    name: str
    entries: Callable[[Position, Any], Entries]
    remove: Callable[[Turn, Any, str], object]
    add: Callable[[Turn, Any, str], object] | None = None
    candidates: Callable[[Position, Any], Entries] | None = None
    """What can be added. Without it, any words can."""
    of_pilot: bool = False
    instead: str = ""
    """The command that adds to it, when this does not."""


def _names(catalogue: dict[str, Any], keys: Iterable[str]) -> Entries:
    return {key: catalogue[key].name for key in keys}


def _keyed(
    name: str,
    catalogue: Callable[[Position], dict[str, Any]],
    held: Callable[[Position, Any], list[str]],
    **how: Any,
) -> SheetList:
    """A list of keys from one of the rules' catalogues."""
    return SheetList(
        name,
        lambda position, pilot: _names(catalogue(position), held(position, pilot)),
        lambda turn, pilot, key: held(turn, pilot).remove(key),
        how.pop("add", lambda turn, pilot, key: held(turn, pilot).append(key)),
        lambda position, pilot: _names(
            catalogue(position), (key for key in catalogue(position) if key not in held(position, pilot))
        ),
        **how,
    )


def _plain(
    name: str,
    held: Callable[[Position, Any], MutableSequence[Any]],
    label: Callable[[Position, Any], str],
    **how: Any,
) -> SheetList:
    """A list of things, each keyed by its id or else by its label."""

    def key_of(position: Position, thing: Any) -> str:
        return str(getattr(thing, "id", label(position, thing)))[:90]

    def remove(turn: Turn, pilot: Any, key: str) -> None:
        things = held(turn, pilot)
        things.remove(next(thing for thing in things if key_of(turn, thing) == key))

    return SheetList(
        name,
        lambda at, pilot: {key_of(at, thing): label(at, thing) for thing in held(at, pilot)},
        remove,
        **how,
    )


def _raise_building(turn: Turn, _: object, key: str) -> None:
    others = [b for b in turn.state.settlement.buildings if turn.rules.site(b) != turn.rules.site(key)]
    SetSheet(buildings=[*others, key]).apply(turn)


def _begin_building(turn: Turn, _: object, key: str) -> None:
    # Work that was begun on paper is done by the first return.
    turn.state.settlement.rising[key] = turn.state.phase + turn.state.begun
    SetSheet().apply(turn)


def add_modifier(turn: Turn, pilot: Pilot | None, text: str) -> None:
    """One of the rules' own when the words name it, such as Breakthrough. Otherwise a note."""
    rules, settlement = turn.rules, turn.state.settlement
    for effect in effects_in([rules.tables, rules.actions, rules.items, rules.triggers]):
        if isinstance(effect, Grant) and fold(effect.name) == fold(text):
            whose = [None] if effect.shared else [pilot] if pilot else settlement.active
            turn.run([Task(effect, each.id if each else None) for each in whose])
            return
    settlement.modifiers.append(Modifier(name="GM's ruling", text=text, pilot=pilot.id if pilot else None))


def add_grave(turn: Turn, _: object, name: str) -> Grave:
    state = turn.state
    if len(state.settlement.graves) >= MAX_ENTRIES:
        raise Refusal(f"The memorial wall is at its limit of {MAX_ENTRIES} entries.")
    grave = Grave(
        id=state.new_id(),
        name=clean(name, "name"),
        seat=turn.actor.seat or 0,
        faction=state.settlement.faction,
        fate="killed",
        date=turn.today if state.begun else "",
        phase=0,
        survived=0,
        grit=0,
    )
    state.settlement.graves.append(grave)
    return grave


def _remove_grave(turn: Turn, _: object, key: str) -> None:
    state, settlement = turn.state, turn.state.settlement
    if state.blocker:
        raise Refusal(f"Settle “{state.blocker.title}” first.")
    settlement.graves = [grave for grave in settlement.graves if grave.id != int(key)]
    for item in settlement.held_by(int(key)):
        settlement.alter(item, holder=None)


def _graves(honoured: bool | None) -> Callable[[Position, Any], Entries]:
    return lambda position, _: {
        str(grave.id): grave.name
        for grave in position.state.settlement.graves
        if honoured in (None, grave.honoured)
    }


def _honouring(honoured: bool) -> Callable[[Turn, Any, str], object]:
    return lambda turn, _, key: turn.state.settlement.inscribe(int(key), honoured=honoured)


LISTS: dict[str, SheetList] = {
    "buildings": _keyed(
        "Buildings",
        lambda p: p.rules.buildings,
        lambda p, _: p.state.settlement.buildings,
        add=_raise_building,
    ),
    "rising": SheetList(
        "Under construction",
        lambda p, _: _names(p.rules.buildings, p.state.settlement.rising),
        lambda turn, _, key: turn.state.settlement.rising.pop(key),
        _begin_building,
        lambda p, _: _names(
            p.rules.buildings, (k for k in p.rules.buildings if k not in p.state.settlement.buildings)
        ),
    ),
    "milestones": _keyed(
        "Milestones", lambda p: p.rules.milestones, lambda p, _: p.state.settlement.milestones
    ),
    "tactics": _keyed("Tactics", lambda p: p.rules.factions, lambda p, _: p.state.settlement.tactics),
    "items": _plain("Items", lambda p, _: p.state.settlement.items, describe_item, instead="/gm give"),
    "modifiers": _plain(
        "Modifiers",
        lambda p, _: p.state.settlement.modifiers,
        lambda p, modifier: p.state.label(f"{modifier.name}: {modifier.text}", modifier.pilot),
        add=add_modifier,
    ),
    "graves": SheetList("Memorial wall", _graves(None), _remove_grave, add_grave),
    "memorials": SheetList(
        "Memorials held", _graves(True), _honouring(False), _honouring(True), _graves(False)
    ),
    "injuries": _plain(
        "Injuries",
        lambda _, pilot: pilot.injuries,
        lambda _, hurt: str(hurt),
        of_pilot=True,
        instead="/gm injure",
    ),
    "bonds": _plain(
        "Bonds",
        lambda _, pilot: pilot.bonds,
        lambda _, bond: bond,
        add=lambda _, pilot, text: pilot.bonds.append(clean(text, "bond")),
        of_pilot=True,
    ),
    "mutations": SheetList(
        "Mutations",
        lambda _, pilot: {name: name for name in pilot.mutations},
        lambda _, pilot, name: pilot.mutations.pop(name),
        lambda _, pilot, text: pilot.mutations.setdefault(clean(text, "mutation"), 1),
        of_pilot=True,
    ),
    "loans": _keyed(
        "Gear on loan",
        lambda p: {key: item for key, item in p.rules.items.items() if item.on_loan},
        lambda _, pilot: pilot.loans,
        of_pilot=True,
    ),
    "bargain": SheetList(
        "Flesh Bargain",
        lambda p, pilot: _names(p.rules.bargains, filter(None, [pilot.bargain])),
        lambda _, pilot, key: setattr(pilot, "bargain", None),
        lambda turn, pilot, _: ask_about_bargain(turn, pilot),
        lambda _, pilot: {} if pilot.bargain else {"offer": "An offer, for the player to accept or decline"},
        of_pilot=True,
    ),
}


def _lasting(rules: SettlementRules, key: str) -> SheetList:
    """A list that a pack has declared."""
    of_pilot = rules.lists[key].of == "pilot"

    def sheet(position: Position, pilot: Pilot) -> Pilot | Settlement:
        return pilot if of_pilot else position.state.settlement

    def add(turn: Turn, pilot: Pilot, entry: str) -> None:
        full = why_full(rules, sheet(turn, pilot), key)
        turn.forbid(full and f"{full}.")
        add_entry(turn, sheet(turn, pilot), entry)

    return SheetList(
        rules.lists[key].name,
        lambda p, pilot: _names(rules.entries, held_in(rules, sheet(p, pilot), key)),
        lambda turn, pilot, entry: remove_entry(turn, sheet(turn, pilot), entry),
        add,
        lambda p, pilot: _names(
            rules.entries, (each for each in offered_in(rules, key) if each not in sheet(p, pilot).entries)
        ),
        of_pilot,
    )


def _whose(pilot: Pilot | None) -> int:
    return pilot.id if pilot else SETTLEMENT


def _once_only(happened: bool) -> Callable[[Position, Any], Entries]:
    def entries(position: Position, pilot: Pilot | None) -> Entries:
        fired = position.state.settlement.fired.get(_whose(pilot), {})
        return {
            key: trigger.name
            for key, trigger in position.rules.triggers.items()
            if trigger.once and (trigger.of == "pilot") == bool(pilot) and (key in fired) == happened
        }

    return entries


HAPPENED = SheetList(
    "Already happened",
    _once_only(True),
    lambda turn, pilot, key: turn.state.settlement.fired[_whose(pilot)].pop(key),
    lambda turn, pilot, key: note_fired(turn.state.settlement, key, turn.rules.triggers[key], _whose(pilot)),
    _once_only(False),
)


def lists_in(position: Position) -> dict[str, SheetList]:
    """The built-in lists, and those of the campaign's packs."""
    settlement, rules = position.state.settlement, position.rules
    held = [*settlement.entries, *(each for pilot in settlement.pilots for each in pilot.entries)]
    left = [rules.entries[each].list for each in held]
    found = LISTS | {f"pack.{key}": _lasting(rules, key) for key in dict.fromkeys((*rules.lists, *left))}
    if any(trigger.once for trigger in rules.triggers.values()):
        found["happened"] = HAPPENED
    return found


def require_owner(sheet_list: SheetList, pilot: Pilot | None) -> None:
    if sheet_list.of_pilot and pilot is None:
        raise Refusal(f"{sheet_list.name} is on a pilot's sheet. Say whose, with the pilot option.")


class EditList(Correction):
    do: Literal["edit_list"] = "edit_list"
    list: str
    adding: bool
    entry: str
    """A key, or the words of a new entry in a list that takes any."""
    pilot: int | None = None

    def run(self, turn: Turn) -> None:
        pilot = None if self.pilot is None else find_pilot(turn, self.pilot)
        self.announce(
            turn, f"The GM changes {pilot.name if pilot else 'the settlement'}'s sheet", pilot=pilot
        )
        sheet_list = lists_in(turn).get(self.list)
        if sheet_list is None:
            raise Refusal("No sheet has such a list.")
        require_owner(sheet_list, pilot)
        entries = sheet_list.entries(turn, pilot)
        if not self.adding:
            if self.entry not in entries:
                raise Refusal(f"That is no longer under {sheet_list.name}.")
            turn.say(entries[self.entry], f"Removed from {sheet_list.name}")
            sheet_list.remove(turn, pilot, self.entry)
            return
        if sheet_list.add is None:
            raise Refusal(f"Add to {sheet_list.name} with {sheet_list.instead}.")
        if len(entries) >= MAX_ENTRIES:
            raise Refusal(f"{sheet_list.name} is at its limit of {MAX_ENTRIES} entries.")
        entry = clean(self.entry, "entry", REASON_LIMIT)
        label = sheet_list.candidates(turn, pilot).get(entry) if sheet_list.candidates else entry
        if label is None:
            raise Refusal(f"That cannot be added to {sheet_list.name}.")
        turn.say(label, f"Added to {sheet_list.name}")
        sheet_list.add(turn, pilot, entry)

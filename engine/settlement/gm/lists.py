"""Every list on every sheet, and the GM's way to add to it or remove from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from engine.core.content import effects_in
from engine.core.effects import Task
from engine.core.errors import Refusal
from engine.core.list_editor import Entries, ListEditor, names_of
from engine.core.names import REASON_LIMIT, clean, fold
from engine.core.report import Note
from engine.settlement.effects.basic import Grant
from engine.settlement.founding import SetSheet
from engine.settlement.gm.corrections import Correction
from engine.settlement.pilots.bargains import ask_about_bargain
from engine.settlement.pilots.gear import describe_item
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.rules import Position, SettlementRules, Turn
from engine.settlement.state import SETTLEMENT, Grave, Modifier, Pilot, Settlement, SettlementState
from engine.settlement.systems.lasting import add_entry, held_in, offered_in, remove_entry, why_full
from engine.settlement.systems.triggers import note_fired

MAX_ENTRIES = 500


@dataclass(frozen=True)
class SheetList(ListEditor[SettlementState, SettlementRules, Any]):
    """Its owner is a pilot, or None for the settlement."""

    most_entries, longest_entry = MAX_ENTRIES, REASON_LIMIT
    when_full = "{name} is at its limit of {most} entries."
    when_not_offered = "That cannot be added to {name}."
    when_not_held = "That is no longer under {name}."

    of_pilot: bool = False
    instead: str = ""
    """The command that adds to it, when this does not."""

    def require_fit(self, owner: Pilot | None, adding: bool) -> None:
        if self.of_pilot and owner is None:
            raise Refusal(f"{self.name} is on a pilot's sheet. Say whose, with the pilot option.")
        if adding and self.add is None:
            raise Refusal(f"Add to {self.name} with {self.instead}.")

    def note(self, label: str, adding: bool) -> Note:
        return Note(label, f"Added to {self.name}" if adding else f"Removed from {self.name}")


def _settlement(position: Position, _: object) -> Settlement:
    return position.state.settlement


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
            if effect.shared:
                turn.run([Task(effect, None)])
            else:
                pilots = [pilot] if pilot else settlement.active
                turn.run([Task(effect, each.id) for each in pilots])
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
    "buildings": SheetList.of_keys(
        "Buildings", lambda p: p.rules.buildings, _settlement, "buildings", add=_raise_building
    ),
    "rising": SheetList(
        "Under construction",
        lambda p, _: names_of(p.rules.buildings, p.state.settlement.rising),
        lambda turn, _, key: turn.state.settlement.rising.pop(key),
        _begin_building,
        lambda p, _: names_of(
            p.rules.buildings, (k for k in p.rules.buildings if k not in p.state.settlement.buildings)
        ),
    ),
    "milestones": SheetList.of_keys("Milestones", lambda p: p.rules.milestones, _settlement, "milestones"),
    "tactics": SheetList.of_keys("Tactics", lambda p: p.rules.factions, _settlement, "tactics"),
    "items": SheetList.of_records(
        "Items", lambda p, _: p.state.settlement.items, describe_item, instead="/gm give"
    ),
    "modifiers": SheetList.of_records(
        "Modifiers",
        lambda p, _: p.state.settlement.modifiers,
        lambda p, modifier: p.state.label(f"{modifier.name}: {modifier.text}", modifier.pilot),
        add=add_modifier,
    ),
    "graves": SheetList("Memorial wall", _graves(None), _remove_grave, add_grave),
    "memorials": SheetList(
        "Memorials held", _graves(True), _honouring(False), _honouring(True), _graves(False)
    ),
    "injuries": SheetList.of_records(
        "Injuries",
        lambda _, pilot: pilot.injuries,
        lambda _, hurt: str(hurt),
        of_pilot=True,
        instead="/gm injure",
    ),
    "bonds": SheetList.of_records(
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
    "loans": SheetList.of_keys(
        "Gear on loan",
        lambda p: p.rules.items,
        lambda _, pilot: pilot,
        "loans",
        candidates=lambda p, pilot: {
            key: item.name for key, item in p.rules.items.items() if item.on_loan and key not in pilot.loans
        },
        of_pilot=True,
    ),
    "bargain": SheetList(
        "Flesh Bargain",
        lambda p, pilot: names_of(p.rules.bargains, filter(None, [pilot.bargain])),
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
        if full := why_full(rules, sheet(turn, pilot), key):
            turn.forbid(f"{full}.")
        add_entry(turn, sheet(turn, pilot), entry)

    return SheetList(
        rules.lists[key].name,
        lambda p, pilot: names_of(rules.entries, held_in(rules, sheet(p, pilot), key)),
        lambda turn, pilot, entry: remove_entry(turn, sheet(turn, pilot), entry),
        add,
        lambda p, pilot: names_of(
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
        sheet_list.edit(turn, pilot, self.adding, self.entry)

"""Lasting lists, such as scars, and the effects that add to them and remove from them."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import model_validator

from engine.core.effects import Task
from engine.core.names import signed
from engine.core.tables import PACK_GONE
from engine.settlement.rules import Position, SettlementEffect, SettlementRules, Turn
from engine.settlement.state import Grave, Pilot, Settlement
from engine.settlement.systems.bonuses import CHECK, MERCHANT
from engine.settlement.systems.crossings import note_change
from engine.settlement.systems.declarations import LastingList, ListEntry


def held_in(rules: SettlementRules, sheet: Settlement | Pilot | Grave, key: str) -> list[str]:
    """The sheet's entries in this list, oldest first."""
    return [each for each in sheet.entries if rules.entries[each].list == key]


def offered_in(rules: SettlementRules, key: str) -> list[str]:
    return [each for each, entry in rules.entries.items() if entry.list == key]


def lists_on(rules: SettlementRules, sheet: Settlement | Pilot) -> dict[str, LastingList]:
    """Those in force, and those that a removed pack has left on this sheet."""
    owner = "pilot" if isinstance(sheet, Pilot) else "settlement"
    in_force = [key for key, each in rules.lists.items() if each.of == owner]
    return {key: rules.lists[key] for key in (*in_force, *(rules.entries[e].list for e in sheet.entries))}


def add_entry(position: Position, sheet: Settlement | Pilot, entry: str) -> None:
    sheet.entries.append(entry)
    _note_entry(position, sheet, entry, 1)


def remove_entry(position: Position, sheet: Settlement | Pilot, entry: str) -> None:
    sheet.entries.remove(entry)
    _note_entry(position, sheet, entry, -1)


def _note_entry(position: Position, sheet: Settlement | Pilot, entry: str, by: int) -> None:
    key = position.rules.entries[entry].list
    held = held_in(position.rules, sheet, key)
    for measure, count in ((entry, held.count(entry)), (key, len(held))):
        note_change(position, sheet, measure, count - by, count)


def why_full(rules: SettlementRules, sheet: Settlement | Pilot, key: str) -> str:
    lasting = rules.lists[key]
    if lasting.limit is not None and len(held_in(rules, sheet, key)) >= lasting.limit:
        return f"{sheet.name} is at the limit of {lasting.limit} under {lasting.name}"
    return ""


def _bonuses(rules: SettlementRules, entry: ListEntry) -> Iterator[str]:
    for key, amount in entry.briefing.items():
        yield f"{signed(amount)} {rules.pilot_stats[key].name}"
    for key, amount in entry.rolls.items():
        yield f"{signed(amount)} to {'/check' if key == CHECK else rules.tables[key].name}"
    for key, percent in entry.prices.items():
        bought = "the merchant's wares" if key == MERCHANT else rules.actions[key].name
        yield f"{signed(percent)}% on the price of {bought}"


def entry_summary(rules: SettlementRules, entry: ListEntry) -> str:
    return " · ".join(filter(None, (", ".join(_bonuses(rules, entry)), entry.text)))


def _sheet_with(position: Position, key: str, subject: int | None) -> Settlement | Pilot | None:
    settlement = position.state.settlement
    return settlement.pilot(subject) if position.rules.lists[key].of == "pilot" else settlement


def _on_a_pilot(rules: SettlementRules, key: str) -> bool:
    return key in rules.lists and rules.lists[key].of == "pilot"


class AddEntry(SettlementEffect):
    """Put an entry on its list, unless it is there already or the list is full."""

    do: Literal["add"] = "add"
    entry: str

    def apply(self, turn: Turn, task: Task) -> None:
        entry = turn.rules.entries.get(self.entry)
        if entry is None:
            turn.drop(self.entry, PACK_GONE)
        elif sheet := _sheet_with(turn, entry.list, task.subject):
            if self.entry in sheet.entries:
                turn.say(f"{sheet.name} already has {entry.name}.")
            elif full := why_full(turn.rules, sheet, entry.list):
                turn.say(f"{full}, so does not gain {entry.name}.")
            else:
                add_entry(turn, sheet, self.entry)
                summary = entry_summary(turn.rules, entry) or f"under {turn.rules.lists[entry.list].name}"
                turn.say(summary, f"{sheet.name} gains {entry.name}")

    def describe(self, rules: SettlementRules) -> str:
        return rules.entries[self.entry].name if self.entry in rules.entries else self.entry

    def references(self) -> Iterator[tuple[str, str]]:
        yield "entries", self.entry

    def wants_pilot(self, rules: SettlementRules) -> bool:
        return _on_a_pilot(rules, rules.entries[self.entry].list)


class RemoveEntry(SettlementEffect):
    """Take away this entry, or the oldest in this list."""

    do: Literal["remove"] = "remove"
    entry: str = ""
    list: str = ""

    @model_validator(mode="after")
    def names_one(self) -> Self:
        if bool(self.entry) == bool(self.list):
            raise ValueError("it needs an “entry” or a “list”, and not both")
        return self

    def _list(self, rules: SettlementRules) -> str:
        return rules.entries[self.entry].list if self.entry in rules.entries else self.list

    def apply(self, turn: Turn, task: Task) -> None:
        key = self._list(turn.rules)
        if key not in turn.rules.lists:
            turn.drop(self.describe(turn.rules), PACK_GONE)
        elif sheet := _sheet_with(turn, key, task.subject):
            held = [each for each in held_in(turn.rules, sheet, key) if self.list or each == self.entry]
            if held:
                remove_entry(turn, sheet, held[0])
                turn.say(f"{sheet.name} loses {turn.rules.entries[held[0]].name}.")
            else:
                turn.say(f"{sheet.name} has nothing to lose under {turn.rules.lists[key].name}.")

    def describe(self, rules: SettlementRules) -> str:
        if self.entry in rules.entries:
            return f"loses {rules.entries[self.entry].name}"
        if self.list in rules.lists:
            return f"loses the oldest under {rules.lists[self.list].name}"
        return f"loses {self.entry or self.list}"

    def references(self) -> Iterator[tuple[str, str]]:
        yield ("entries", self.entry) if self.entry else ("lists", self.list)

    def wants_pilot(self, rules: SettlementRules) -> bool:
        return _on_a_pilot(rules, self._list(rules))

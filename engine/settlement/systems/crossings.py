"""Noticing when the condition of a `crossing` trigger comes to hold. It waits in `crossed` to be run."""

from collections.abc import Iterator

from engine.settlement.rules import Position, SettlementRules
from engine.settlement.state import SETTLEMENT, Pilot, Settlement
from engine.settlement.systems.conditions import holds
from engine.settlement.systems.declarations import Trigger

MAX_CROSSINGS = 10
"""For one trigger and one sheet in a phase, so that triggers which set each other off end."""


def subject_of(sheet: int) -> int | None:
    return None if sheet == SETTLEMENT else sheet


def sheets_of(settlement: Settlement, trigger: Trigger) -> list[int]:
    return [pilot.id for pilot in settlement.pilots] if trigger.of == "pilot" else [SETTLEMENT]


def _watchers(rules: SettlementRules) -> list[tuple[str, Trigger]]:
    return [(key, trigger) for key, trigger in rules.triggers.items() if trigger.when == "crossing"]


def _look(position: Position, key: str, trigger: Trigger, sheet: int) -> None:
    """At the first look, nothing has been crossed."""
    settlement = position.state.settlement
    seen = settlement.watched.setdefault(sheet, {})
    before, seen[key] = seen.get(key), holds(position, trigger, subject_of(sheet))
    if seen[key] and before is False:
        waiting = settlement.crossed.setdefault(sheet, [])
        # One past the limit is kept, to be reported as dropped.
        if waiting.count(key) <= MAX_CROSSINGS:
            waiting.append(key)


def note_change(position: Position, sheet: Settlement | Pilot, measure: str, before: int, after: int) -> None:
    """Look at once, since a figure or a list may have come back by the end of the command."""
    for key, trigger in _watchers(position.rules):
        values = [part[measure] for part in (trigger.at_least, trigger.below) if measure in part]
        if any((before < value) != (after < value) for value in values):
            concerned = [sheet.id] if isinstance(sheet, Pilot) else sheets_of(sheet, trigger)
            for each in concerned:
                _look(position, key, trigger, each)


def take_crossings(position: Position) -> Iterator[tuple[str, list[int]]]:
    """Each trigger that is due, with its sheets. A sheet's crossings keep the order in which they came."""
    settlement, watchers = position.state.settlement, _watchers(position.rules)
    for key, trigger in watchers:
        for sheet in sheets_of(settlement, trigger):
            _look(position, key, trigger, sheet)
    waiting, settlement.crossed = settlement.crossed, {}
    while any(waiting.values()):
        next_up = {sheet: keys[0] for sheet, keys in waiting.items() if keys}
        key = next(key for key, _ in watchers if key in next_up.values())
        sheets = sorted(sheet for sheet in next_up if next_up[sheet] == key)
        for sheet in sheets:
            del waiting[sheet][0]
        yield key, sheets


def start_watching(position: Position) -> None:
    """Take the first look at each sheet that is new to a trigger."""
    settlement = position.state.settlement
    for key, trigger in _watchers(position.rules):
        for sheet in sheets_of(settlement, trigger):
            if key not in settlement.watched.get(sheet, ()):
                _look(position, key, trigger, sheet)


def stop_watching(settlement: Settlement, before: SettlementRules, after: SettlementRules) -> None:
    """A trigger that packs have changed or taken away starts afresh, so the change sets nothing off."""
    earlier = dict(_watchers(before))
    unchanged = {key for key, trigger in _watchers(after) if earlier.get(key) == trigger}
    for sheet, seen in settlement.watched.items():
        settlement.watched[sheet] = {key: held for key, held in seen.items() if key in unchanged}
    for sheet, waiting in settlement.crossed.items():
        settlement.crossed[sheet] = [key for key in waiting if key in unchanged]


def forget_crossings(settlement: Settlement, sheet: int) -> None:
    settlement.watched.pop(sheet, None)
    settlement.crossed.pop(sheet, None)

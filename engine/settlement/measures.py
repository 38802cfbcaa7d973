"""What a condition or a milestone can test: figures, buildings, lists, answers and counts."""

from collections.abc import Callable
from typing import Any

from engine.settlement.rules import Position, SettlementRules
from engine.settlement.state import SETTLEMENT, Settlement
from engine.settlement.systems.figures import figure


def has_building(position: Position, wanted: str) -> bool:
    buildings = position.state.settlement.buildings
    return wanted in buildings or any(position.rules.counts_as(key, wanted) for key in buildings)


def _hardened_pilots(position: Position) -> int:
    least = position.rules.numbers.hardened_grit
    return sum(pilot.grit >= least for pilot in position.state.settlement.active)


MEASURES: dict[str, tuple[str, Callable[[Position], int]]] = {
    "buildings": ("buildings", lambda position: len(position.state.settlement.buildings)),
    "hardened_pilots": ("Grit {hardened_grit} pilots", _hardened_pilots),
    "pilots": ("pilots", lambda position: len(position.state.settlement.active)),
    "injured_pilots": (
        "injured pilots",
        lambda p: sum(bool(each.injuries) for each in p.state.settlement.active),
    ),
    "tainted_pilots": (
        "tainted pilots",
        lambda p: sum(bool(each.taint) for each in p.state.settlement.active),
    ),
    "graves": ("graves", lambda position: len(position.state.settlement.graves)),
    "memorials": ("memorials", lambda position: sum(g.honoured for g in position.state.settlement.graves)),
}


def _flew(position: Position, subject: int | None) -> bool:
    pilot = position.state.settlement.pilot(subject)
    return pilot is not None and pilot.flew


YES_OR_NO: dict[str, tuple[str, Callable[[Position, int | None], bool]]] = {
    "mission_won": ("success in the mission", lambda position, _: position.state.this_phase.mission_won),
    "boss_defeated": ("boss defeated", lambda position, _: position.state.this_phase.boss_defeated),
    "flew_mission": ("part in the mission", _flew),
}
"""Of the mission that this phase began with."""


def measurable(rules: SettlementRules) -> list[dict[str, Any]]:
    """The catalogues of what a condition can test. The first that has a key is the one that is meant."""
    return [
        rules.buildings,
        rules.stats,
        rules.pilot_stats,
        rules.lists,
        rules.entries,
        rules.report_questions,
    ]


def is_of_pilot(rules: SettlementRules, key: str) -> bool:
    """Whether this measure is read from a pilot's sheet."""
    if key in MEASURES or key in rules.buildings or key in rules.stats:
        return False
    if key in rules.entries:
        key = rules.entries[key].list
    declared = rules.lists.get(key) or rules.report_questions.get(key)
    return declared.of == "pilot" if declared else key in rules.pilot_stats or key == "flew_mission"


def measure(position: Position, key: str, subject: int | None = None) -> int:
    """Anything that a condition can test. What is merely had, such as a building, counts as 1."""
    settlement, rules = position.state.settlement, position.rules
    if key in MEASURES:
        return MEASURES[key][1](position)
    if key in rules.buildings:
        return int(has_building(position, key))
    if key in rules.stats:
        return figure(rules, settlement, key)
    if key in YES_OR_NO:
        return int(YES_OR_NO[key][1](position, subject))
    sheet = settlement.record(subject) if is_of_pilot(rules, key) else settlement
    if sheet is None:
        return 0
    if key in rules.pilot_stats:
        return figure(rules, sheet, key)
    if key in rules.report_questions:
        whose = SETTLEMENT if isinstance(sheet, Settlement) else sheet.id
        return position.state.this_phase.answers.get(whose, {}).get(key, 0)
    return sum(key in (each, rules.entries[each].list) for each in sheet.entries)


def is_measure(rules: SettlementRules, key: str) -> bool:
    return key in MEASURES or key in YES_OR_NO or any(key in each for each in measurable(rules))


def measure_name(rules: SettlementRules, key: str) -> str:
    if key in MEASURES:
        return MEASURES[key][0].format_map(vars(rules.numbers))
    if key in YES_OR_NO:
        return YES_OR_NO[key][0]
    return next((each[key].name for each in measurable(rules) if key in each), key)


def meets(position: Position, at_least: dict[str, int]) -> bool:
    return all(measure(position, key) >= least for key, least in at_least.items())

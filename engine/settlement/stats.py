"""The one place where a number on a sheet changes, and the figures derived from the sheets."""

from collections.abc import Callable
from typing import Any

from engine.core.dice.rolling import Bonus
from engine.core.report import Changed, Tone
from engine.core.tables import BONUSES
from engine.settlement.rules import Position, SettlementRules, Stat, Turn
from engine.settlement.state import SETTLEMENT, Pilot, Settlement
from engine.settlement.systems.figures import figure, set_figure

_OPPOSITE: dict[Tone, Tone] = {"good": "bad", "bad": "good", "neutral": "neutral"}


def change(turn: Turn, key: str, by: int, why: str = "", chosen: bool = False) -> None:
    """Change a settlement stat, within its range. A `chosen` loss is a price, not bad news."""
    settlement = turn.state.settlement
    stat = turn.rules.stats[key]
    _move(turn, settlement, key, stat, stat.name, by, why, "neutral" if chosen else stat.more)
    if key == "credits" and settlement.credits >= 0:
        settlement.debt_charged = 0
    if key == "instability":
        turn.state.from_trouble = min(turn.state.from_trouble, settlement.instability)


def change_pilot(turn: Turn, pilot: Pilot, key: str, by: int, why: str = "") -> None:
    """Change a pilot's stat, within its range."""
    if key == "taint" and by > 0 and taint_immune(turn, pilot):
        turn.say(f"{pilot.name} is immune to Taint.")
        return
    stat = turn.rules.pilot_stats[key]
    turn.report.concerns(pilot.id)
    moved = _move(turn, pilot, key, stat, f"{pilot.name}'s {stat.name}", by, why, stat.more)
    if key != "taint":
        return
    if moved > 0 and pilot.taint == turn.rules.numbers.taint_brink:
        pilot.grit_triggers.append("brink")
    if pilot.corrupted != (pilot.taint >= stat.max):
        pilot.corrupted = not pilot.corrupted
        if pilot.corrupted:
            turn.say(f"{pilot.name} is Corrupted, and cannot act or deploy. The GM decides their fate.")
        else:
            turn.say(f"{pilot.name} is no longer Corrupted.")


def _move(
    turn: Turn, sheet: Settlement | Pilot, key: str, stat: Stat, label: str, by: int, why: str, more: Tone
) -> int:
    before = figure(turn.rules, sheet, key)
    after = min(max(before + by, stat.min), stat.max)
    if after != before:
        set_figure(sheet, key, after)
        tone = more if after > before else _OPPOSITE[more]
        turn.add(Changed(key, label, before, after, tone, sheet.id if type(sheet) is Pilot else None, why))
    elif by:
        turn.say(f"{label} stays at {before}.")
    return after - before


def taint_immune(position: Position, pilot: Pilot) -> bool:
    return pilot.bargain is not None and position.rules.bargains[pilot.bargain].taint_immune


def salvage_stat(position: Position) -> int:
    settlement = position.state.settlement
    return settlement.salvage + sum(
        position.rules.buildings[key].salvage
        for key in settlement.buildings
        if key not in settlement.besieged
    )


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


def _grit(position: Position, subject: int | None) -> list[Bonus]:
    pilot = position.state.settlement.pilot(subject)
    return [("Grit", pilot.grit)] if pilot else []


def _grit_check(position: Position, subject: int | None) -> list[Bonus]:
    return [(m.name, m.amount) for m in position.state.settlement.modifiers_of("grit_check", subject)]


BONUSES.update(
    salvage=lambda position, _: [("Salvage", salvage_stat(position))],
    technician=lambda position, _: [("Technician", position.state.settlement.technician)],
    grit=_grit,
    grit_check=_grit_check,
)

"""The one place where a number on a sheet changes, and the figures derived from the sheets."""

from engine.core.dice.rolling import Bonus
from engine.core.report import Changed, Tone
from engine.core.tables import BONUSES, TableBonus
from engine.settlement.rules import Position, Stat, Turn
from engine.settlement.state import Pilot, Settlement
from engine.settlement.systems.crossings import note_change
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
        if turn.rules.triggers:
            note_change(turn, sheet, key, before, after)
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


def _grit(position: Position, subject: int | None) -> list[Bonus]:
    pilot = position.state.settlement.pilot(subject)
    return [("Grit", pilot.grit)] if pilot else []


def _grit_check(position: Position, subject: int | None) -> list[Bonus]:
    return [(m.name, m.amount) for m in position.state.settlement.modifiers_of("grit_check", subject)]


BONUSES.update(
    salvage=TableBonus(lambda position, _: [("Salvage", salvage_stat(position))]),
    technician=TableBonus(lambda position, _: [("Technician", position.state.settlement.technician)]),
    grit=TableBonus(_grit, of_pilot=True),
    grit_check=TableBonus(_grit_check, of_pilot=True),
)

"""Exact odds, from the same notation and rows that are really rolled."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import icepool

from engine.core.dice import notation
from engine.core.effects import Effect
from engine.core.names import number
from engine.core.tables import RollOn, Row, Table, bonuses_for
from engine.core.turn import Position

# Past this many possible totals an exact answer is too slow to work out while someone waits.
MAX_TOTALS = 500
ROWS_SPELLED_OUT = 4


class TooManyTotals(Exception):
    pass


def _die(node: notation.Node) -> "icepool.Die[int]":
    match node:
        case notation.Number():
            return icepool.Die([node.value])
        case notation.Pool():
            if node.count * node.sides > MAX_TOTALS:
                raise TooManyTotals
            die = icepool.d(node.sides)
            return (die.highest if node.highest else die.lowest)(node.count, node.kept)
        case notation.Bracket():
            return _die(node.inner)
        case notation.Negative():
            return -_die(node.inner)
        case notation.Operation():
            left, right = _die(node.left), _die(node.right)
            if len(left) * len(right) > MAX_TOTALS:
                raise TooManyTotals
            combined: icepool.Die[int] = icepool.map(
                lambda a, b: notation.calculate(a, node.sign, b), left, right
            )
            return combined


@lru_cache(maxsize=256)
def distribution(dice: str) -> dict[int, Fraction]:
    die = _die(notation.parse(dice))
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items()}


@lru_cache(maxsize=256)
def spread(dice: str) -> str:
    """Such as `2 to 12, 7 on average`."""
    try:
        chances = distribution(dice)
    except TooManyTotals:
        return "a wide range"
    mean = float(sum(total * chance for total, chance in chances.items()))
    return f"{number(min(chances))} to {number(max(chances))}, {mean:g} on average".replace("-", "−")


def percent(chance: Fraction | float) -> str:
    return f"{float(chance) * 100:.1f}".removesuffix(".0") + "%"


def chances_of_rows(table: Table, bonus: int = 0) -> list[Fraction]:
    chances = {row.range: Fraction() for row in table.rows}
    for total, chance in distribution(table.dice).items():
        chances[table.row_for(total + bonus).range] += chance
    return list(chances.values())


def row_odds(position: Position[Any, Any], key: str, subject: int | None) -> list[tuple[Row, Fraction]]:
    """Each row's chance, with the bonuses that apply to this subject now."""
    table = position.rules.tables[key]
    bonus = sum(amount for _, amount in bonuses_for(position, key, subject))
    return list(zip(table.rows, chances_of_rows(table, bonus), strict=True))


def risk(position: Position[Any, Any], effects: Iterable[Effect], subject: int | None) -> str:
    """The odds of each short table that these effects roll on, in one line."""
    parts = []
    for effect in effects:
        if not isinstance(effect, RollOn):
            continue
        table = position.rules.tables[effect.table]
        if len(table.rows) <= ROWS_SPELLED_OUT:
            rows = reversed(row_odds(position, effect.table, subject))
            odds = (
                f"{percent(chance)} {'' if row.name else 'for '}{row.outcome(position.rules)}"
                for row, chance in rows
                if chance
            )
            parts.append(f"{table.name}: {'; '.join(odds)}")
    return " · ".join(parts)

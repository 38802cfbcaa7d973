"""Whether a pack's dice and tables can be rolled, and how much one roll can set off."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel

from engine.core.content import placed
from engine.core.effects import Call, Effect
from engine.core.errors import Refusal
from engine.core.names import listing
from engine.core.notation import count_dice
from engine.core.odds import MAX_TOTALS, TooManyTotals, distribution
from engine.core.tables import RollOn, Table
from engine.packs.fitting import Found
from engine.packs.problems import Path
from engine.settlement.effects import EachPilot
from engine.settlement.omens import Later

MAX_EFFECTS = 500
MAX_DICE = 500
CROWD = 10
"""How many pilots, or soldiers, an effect on each of them is counted for."""
MOST_CHAINED = 20
GENERATIONS, NEGLIGIBLE = 40, 1e-6
"""A loop is endless if more rolls than this are still to be made, on average, after so many rounds."""


def _amounts(effect: Effect) -> list[str]:
    return [value for key, value in effect if key in ("by", "amount") and isinstance(value, str)]


def _cannot_be_rolled(dice: str, as_table: bool) -> str:
    try:
        distribution(dice)
    except TooManyTotals:
        if as_table or "/" in dice or "÷" in dice:
            return f"{dice} can come to more than {MAX_TOTALS} different totals, which is the limit here"
    except Refusal as refusal:
        return f"{dice}: {refusal}".rstrip(".")
    return ""


def _uncovered(table: Table) -> Iterator[str]:
    totals, first, last = distribution(table.dice), table.rows[0], table.rows[-1]
    if first.low > min(totals) and not (table.bonus and first.low <= 1):
        yield f"there is a gap: no row covers {min(totals)}, which {table.dice} can roll"
    if last.high < max(totals) and not last.range.endswith("+"):
        yield f"there is a gap: no row covers {last.high + 1} to {max(totals)}, which {table.dice} can roll"
    for row in table.rows if not table.bonus else ():
        if row.low > max(totals) or (row.high < min(totals) and not row.range.endswith("+")):
            yield f"row {row.range} can never come up on {table.dice}"
            return


def bad_dice(rules: BaseModel, tables: dict[str, Table], prefix: Path) -> Found:
    for key, table in tables.items():
        cause = _cannot_be_rolled(table.dice, as_table=True)
        yield from (((*prefix, "tables", key), each) for each in ([cause] if cause else _uncovered(table)))
    for path, effect in placed(rules, prefix):
        yield from (
            (path, cause) for dice in _amounts(effect) if (cause := _cannot_be_rolled(dice, as_table=False))
        )


class Load(NamedTuple):
    effects: int = 0
    dice: int = 0


def _branches(effect: Effect) -> list[list[Effect]]:
    """The lists of effects that it can go on to at once, of which it takes one."""
    if isinstance(effect, Later):
        return []
    parts = dict(effect)
    return [
        *(parts[key] for key in ("effects", "otherwise") if key in parts),
        *(c.effects for c in parts.get("choices", ())),
    ]


def _rolled_on(effect: Effect) -> tuple[str, int] | None:
    if isinstance(effect, RollOn):
        return effect.table, 1
    return (
        (str(effect.args[0]), CROWD) if isinstance(effect, Call) and effect.name == "each_suffers" else None
    )


def _rolls(effects: list[Effect], times: int = 1) -> Iterator[tuple[str, int]]:
    for effect in effects:
        if rolled := _rolled_on(effect):
            yield rolled[0], times * rolled[1]
        for branch in _branches(effect):
            yield from _rolls(branch, times * (CROWD if isinstance(effect, EachPilot) else 1))


class Web:
    """Which tables roll on which."""

    def __init__(self, tables: dict[str, Table]) -> None:
        self.tables = tables
        self._loads: dict[str, Load] = {}
        self._open: list[str] = []
        self._looked_at: set[tuple[str, int]] = set()
        self.faults: dict[str, str] = {}

    def _chance_of_rows(self, table: Table) -> list[Fraction]:
        if table.bonus:
            return [Fraction(1)] * len(table.rows)
        chances = dict.fromkeys((row.range for row in table.rows), Fraction())
        for total, chance in distribution(table.dice).items():
            chances[table.row_for(total).range] += chance
        return list(chances.values())

    @cached_property
    def _unfinished(self) -> dict[str, float]:
        leads = {
            key: [
                (other, float(chance) * times)
                for row, chance in zip(table.rows, self._chance_of_rows(table), strict=True)
                for other, times in _rolls(row.effects)
            ]
            for key, table in self.tables.items()
        }
        rolls = dict.fromkeys(leads, 1.0)
        for _ in range(GENERATIONS):
            rolls = {key: sum(rolls[other] * times for other, times in leads[key]) for key in leads}
        return rolls

    def _check_loop(self, loop: list[str]) -> None:
        """A rare “roll again” is fine."""
        if not self._unfinished[loop[0]] <= NEGLIGIBLE:
            names = listing(self.tables[key].name for key in loop)
            self.faults[loop[0]] = f"{names} can roll on {'each other' if loop[1:] else 'itself'} for ever"

    def of_table(self, key: str) -> Load:
        if key in self._open:
            loop = self._open[self._open.index(key) :]
            if (key, len(loop)) not in self._looked_at:
                self._looked_at.add((key, len(loop)))
                self._check_loop(loop)
            return Load()
        if len(self._open) >= MOST_CHAINED:
            self.faults[self._open[0]] = (
                f"it leads through more than {MOST_CHAINED} tables, which is the limit"
            )
            return Load()
        if key not in self._loads:
            self._open.append(key)
            rows = [self.of_effects(row.effects) for row in self.tables[key].rows]
            self._open.pop()
            dice = max(row.dice for row in rows) + count_dice(self.tables[key].dice)
            self._loads[key] = Load(max(row.effects for row in rows), dice)
        return self._loads[key]

    def of_effects(self, effects: list[Effect]) -> Load:
        """At worst."""
        count, dice = len(effects), 0
        for effect in effects:
            rolled, times = _rolled_on(effect), CROWD if isinstance(effect, EachPilot) else 1
            after = (
                [self.of_table(rolled[0])]
                if rolled
                else [self.of_effects(each) for each in _branches(effect)]
            )
            times *= rolled[1] if rolled else 1
            count += times * max((each.effects for each in after), default=0)
            dice += times * max((each.dice for each in after), default=0) + sum(
                map(count_dice, _amounts(effect))
            )
        return Load(count, dice)


def too_much(rules: BaseModel, tables: dict[str, Table], prefix: Path) -> Found:
    web = Web(tables)
    lists: dict[Path, list[Effect]] = {}
    for path, effect in placed(rules, prefix):
        lists.setdefault(path[:-1], []).append(effect)
    for key in tables:
        web.of_table(key)
    yield from (((*prefix, "tables", key), fault) for key, fault in web.faults.items())
    for path, effects in lists.items():
        load = web.of_effects(effects)
        if load.effects > MAX_EFFECTS or load.dice > MAX_DICE:
            most = f"{MAX_EFFECTS} effects and {MAX_DICE} dice"
            yield (
                path,
                f"it can set off {load.effects:,} effects and {load.dice:,} dice, and the limit is {most}",
            )

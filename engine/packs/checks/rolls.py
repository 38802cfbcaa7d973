"""Whether a pack's dice and tables can be rolled, and how much one roll can set off."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel

from engine.core.content import placed
from engine.core.dice.notation import count_dice
from engine.core.dice.odds import MAX_TOTALS, TooManyTotals, chances_of_rows, distribution
from engine.core.effects import PROCEDURES, Call, Effect
from engine.core.errors import Refusal
from engine.core.names import listing
from engine.core.tables import RollOn, Table
from engine.packs.checks.placement import Found
from engine.packs.problems import Path, part_at
from engine.settlement.effects.basic import EachPilot
from engine.settlement.effects.delayed import Later, OfferMission
from engine.settlement.effects.questions import Vote
from engine.settlement.systems.asking import Ask

MAX_EFFECTS = 500
MAX_DICE = 500
CROWD = 10
"""How many pilots, or soldiers, an effect on each of them is counted for."""
MOST_CHAINED = 20
GENERATIONS, NEGLIGIBLE = 40, 1e-6
"""A loop is endless if more rolls than this are still to be made, on average, after so many rounds."""


def dice_of(effect: Effect) -> list[str]:
    parts = vars(effect)
    return [parts[key] for key in ("by", "amount") if isinstance(parts.get(key), str)]


def _cannot_be_rolled(dice: str) -> str:
    try:
        distribution(dice)
    except TooManyTotals:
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
        cause = _cannot_be_rolled(table.dice)
        yield from (((*prefix, "tables", key), each) for each in ([cause] if cause else _uncovered(table)))
    for path, effect in placed(rules, prefix):
        for dice in dice_of(effect):
            # An amount can go wrong only by dividing by zero.
            if ("/" in dice or "÷" in dice) and (cause := _cannot_be_rolled(dice)):
                yield path, cause


class Load(NamedTuple):
    effects: int = 0
    dice: int = 0
    votes: int = 0

    def plus(self, other: "Load", times: int = 1) -> "Load":
        return Load(*(own + times * more for own, more in zip(self, other, strict=True)))


def _branches(effect: Effect) -> list[list[Effect]]:
    """The lists of effects that it can go on to at once, of which it takes one."""
    parts = vars(effect)
    if "choices" in parts:
        return [choice.effects for choice in parts["choices"]]
    if "effects" not in parts or isinstance(effect, Later):
        return []
    return [parts["effects"], parts.get("otherwise", [])]


def _put_off(effect: Effect) -> list[Effect]:
    """What it leaves to come. An offer's reward and its consequence can both happen."""
    if isinstance(effect, OfferMission):
        return [*effect.bonus, *effect.consequence]
    return effect.effects if isinstance(effect, Later) else []


def _is_vote(effect: Effect) -> bool:
    return isinstance(effect, Vote | Ask) or (isinstance(effect, Call) and PROCEDURES[effect.name].opens_vote)


def _rolled_on(effect: Effect) -> tuple[str, int] | None:
    if isinstance(effect, RollOn):
        return effect.table, 1
    if isinstance(effect, Call) and PROCEDURES[effect.name].rolls_for_each:
        return str(effect.args[0]), CROWD
    return None


def _rolls(effects: list[Effect], pilots: int, times: int = 1) -> Iterator[tuple[str, int]]:
    for effect in effects:
        if rolled := _rolled_on(effect):
            yield rolled[0], times * rolled[1]
        for branch in _branches(effect):
            yield from _rolls(branch, pilots, times * (pilots if isinstance(effect, EachPilot) else 1))


class Web:
    """Which tables roll on which. With `afterwards`, that web weighs what is left to come, and it counts."""

    def __init__(
        self, tables: dict[str, Table], pilots: int = CROWD, afterwards: "Web | None" = None
    ) -> None:
        self.tables = tables
        self._pilots = pilots
        self._afterwards = afterwards
        self._loads: dict[str, Load] = {}
        self._open: list[str] = []
        self._looked_at: set[tuple[str, int]] = set()
        self.faults: dict[str, str] = {}

    def _chance_of_rows(self, table: Table) -> list[Fraction]:
        if table.bonus:
            return [Fraction(1)] * len(table.rows)
        return chances_of_rows(table)

    @cached_property
    def _unfinished(self) -> dict[str, float]:
        leads = {
            key: [
                (other, float(chance) * times)
                for row, chance in zip(table.rows, self._chance_of_rows(table), strict=True)
                for other, times in _rolls(row.effects, self._pilots)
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
            worst = self.of_any(row.effects for row in self.tables[key].rows)
            self._open.pop()
            self._loads[key] = worst.plus(Load(dice=count_dice(self.tables[key].dice)))
        return self._loads[key]

    def of_any(self, branches: Iterable[list[Effect]]) -> Load:
        """The worst of lists of which only one is taken."""
        return Load(*map(max, zip(*map(self.of_effects, branches), strict=True)))

    def of_effects(self, effects: list[Effect]) -> Load:
        """At worst."""
        dice = sum(count_dice(each) for effect in effects for each in dice_of(effect))
        load = Load(len(effects), dice, sum(map(_is_vote, effects)))
        for effect in effects:
            if rolled := _rolled_on(effect):
                load = load.plus(self.of_table(rolled[0]), rolled[1])
            elif branches := _branches(effect):
                times = self._pilots if isinstance(effect, EachPilot) else 1
                load = load.plus(self.of_any(branches), times)
            elif self._afterwards and (to_come := _put_off(effect)):
                load = load.plus(self._afterwards.of_effects(to_come))
        return load

    def loops(self, prefix: Path) -> Found:
        for key in self.tables:
            self.of_table(key)
        return (((*prefix, "tables", key), fault) for key, fault in self.faults.items())

    def loads(self, rules: BaseModel, prefix: Path) -> Iterator[tuple[Path, Load]]:
        """Of every list of effects."""
        for path, _ in placed(rules, prefix):
            if path[-1] == 0:
                yield path[:-1], self.of_effects(part_at(rules, path[len(prefix) : -1]))


def too_much(rules: BaseModel, tables: dict[str, Table], prefix: Path) -> Found:
    web = Web(tables)
    yield from web.loops(prefix)
    for path, load in web.loads(rules, prefix):
        if load.effects > MAX_EFFECTS or load.dice > MAX_DICE:
            most = f"{MAX_EFFECTS} effects and {MAX_DICE} dice"
            yield (
                path,
                f"it can set off {load.effects:,} effects and {load.dice:,} dice, and the limit is {most}",
            )

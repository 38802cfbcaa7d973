"""Roll tables, and the effect that rolls on one."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from engine.core.dice.rolling import Bonus
from engine.core.effects import AnyEffect, Effect, Notation, Task, describe, tasks
from engine.core.registry import Registry
from engine.core.report import Tone
from engine.core.tagged import Frozen
from engine.core.turn import Position, Turn

PACK_GONE = "the pack that it needs has been removed"


class Row(Frozen):
    range: str = Field(pattern=r"^\d+(-\d+|\+)?$")
    name: str = ""
    flavour: str = ""
    tone: Tone | None = None
    effects: list[AnyEffect] = []

    @cached_property
    def low(self) -> int:
        return int(re.split("[-+]", self.range)[0])

    @cached_property
    def high(self) -> int:
        return int(self.range.rstrip("+").rpartition("-")[2])

    def outcome(self, rules: Any) -> str:
        return self.name or describe(self.effects, rules) or "nothing"


class Table(Frozen):
    name: str
    dice: Notation
    bonus: str = ""
    """A name in `BONUSES`."""
    headline: bool = False
    """Whether a roll is a result of its own, titled with its row."""
    rows: list[Row] = Field(min_length=1)

    @model_validator(mode="after")
    def rows_touch(self) -> Self:
        faults = [f"row {row.range} runs backwards" for row in self.rows if row.high < row.low]
        for above, below in pairwise(self.rows):
            if below.low <= above.high or above.range.endswith("+"):
                faults.append(f"rows {above.range} and {below.range} overlap")
            elif below.low > above.high + 1:
                faults.append(f"rows {above.range} and {below.range} leave a gap")
        if faults:
            raise ValueError("; ".join(faults))
        return self

    def row_for(self, total: int) -> Row:
        """A bonus can carry a total past either end, where the end row applies."""
        return next((row for row in self.rows if total <= row.high), self.rows[-1])


class TableBonus(NamedTuple):
    terms: Callable[[Any, int | None], Sequence[Bonus]]
    """What is added to a table's dice, given the position and the subject."""
    of_pilot: bool = False
    """It differs from one pilot to the next."""


BONUSES: Registry[TableBonus] = Registry()


class TableRules(Frozen):
    """The rules of a rulebook that has tables."""

    def lasting_bonuses(self, state: Any, table: str, subject: int | None) -> Sequence[Bonus]:
        """What the sheets add to this table, besides the bonus that it names."""
        return ()


def bonuses_for(position: Position[Any, Any], key: str, subject: int | None) -> list[Bonus]:
    named = position.rules.tables[key].bonus
    own = BONUSES[named].terms(position, subject) if named else ()
    return [*own, *position.rules.lasting_bonuses(position.state, key, subject)]


class RollOn(Effect):
    do: Literal["roll"] = "roll"
    table: str
    label: str = ""

    def apply(self, turn: Turn[Any, Any], task: Task) -> list[Task]:
        table: Table | None = turn.rules.tables.get(self.table)
        if table is None:
            turn.drop(self.describe(turn.rules), PACK_GONE)
            return []
        bonuses = bonuses_for(turn, self.table, task.subject)
        label = self.label or turn.state.label(table.name, task.subject)
        source = f"{task.source}/{self.table}"
        rolled = turn.roll(table.dice, f"{source}:{task.subject}", label, bonuses)
        row = table.row_for(rolled.total)
        rolled.outcome = row.outcome(turn.rules)
        if table.headline:
            turn.section(f"{table.name}: {row.name}" if row.name else table.name, row.flavour, row.tone)
        elif row.tone:
            turn.report.sections[-1].tone = turn.report.sections[-1].tone or row.tone
        turn.add(rolled)
        if row.flavour and not table.headline:
            turn.say(row.flavour)
        return tasks(row.effects, task.subject, task.target, source)

    def describe(self, rules: Any) -> str:
        table = rules.tables.get(self.table)
        return f"{table.name if table else self.table} roll"

    def references(self) -> Iterator[tuple[str, str]]:
        yield "tables", self.table

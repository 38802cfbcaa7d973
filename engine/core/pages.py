"""The pages that every rulebook has: a table, its odds, a ruling, and the parts of a sheet."""

import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

from engine.core.content import effects_in
from engine.core.dice.notation import pretty
from engine.core.dice.odds import percent, row_odds
from engine.core.effects import Effect, describe
from engine.core.names import signed
from engine.core.report import Heading, Line, Note, Section
from engine.core.tables import RollOn, Row, Table, bonuses_for
from engine.core.tagged import Frozen
from engine.core.turn import Position

PLACEHOLDER = re.compile(r"\{(\w+)\}")
LONG_TABLE = 30
Describer = Callable[[Iterable[Effect], Any], str]


class Ruling(Frozen):
    title: str
    text: str
    """May hold the name of one of its rulebook's `numbers` in braces."""

    def lines(self, numbers: Frozen) -> list[str]:
        return PLACEHOLDER.sub(
            lambda found: str(vars(numbers).get(found[1], found[0])), self.text
        ).splitlines()


def _outcome(row: Row, effects: str) -> str:
    named = effects == row.name or effects.startswith(f"{row.name} (")
    return effects if named and effects else ": ".join(filter(None, (row.name, effects))) or "nothing"


def chance_label(chance: Fraction) -> str:
    return percent(chance) + (f" ({chance})" if (chance * 1000).denominator > 1 else "")


def odds_sheet(
    position: Position[Any, Any], key: str, subject: int | None = None, describer: Describer = describe
) -> Section:
    table = position.rules.tables[key]
    bonuses = bonuses_for(position, key, subject)
    roll = " ".join([pretty(table.dice), *(f"{signed(n)[0]} {name} {abs(n)}" for name, n in bonuses)])
    brief = len(table.rows) > LONG_TABLE and all(row.name for row in table.rows)
    lines: list[Line] = [
        Note(
            f"{row.range.replace('-', '–')} → "
            + (row.name if brief else _outcome(row, describer(row.effects, position.rules))),
            chance_label(chance),
        )
        for row, chance in row_odds(position, key, subject)
    ]
    how = f"Rolled with {roll}."
    if brief:
        how += " /rules has what each does."
    return Section(f"Odds: {position.state.label(table.name, subject)}", how, lines, "neutral")


def table_lines(rules: Any, table: Table) -> Iterator[Line]:
    yield Heading(f"{table.name}, on {pretty(table.dice)}{' plus its bonus' if table.bonus else ''}")
    for row in table.rows:
        yield Note(_outcome(row, describe(row.effects, rules)), row.range.replace("-", "–"))


def rolled_tables(rules: Any, effects: object) -> Iterator[Line]:
    """The lines of each table that these effects roll on."""
    for key in dict.fromkeys(effect.table for effect in effects_in(effects) if isinstance(effect, RollOn)):
        yield from table_lines(rules, rules.tables[key])


def notes(facts: dict[str, str]) -> list[Note]:
    """Facts that are empty are left out."""
    return [Note(text, label) for label, text in facts.items() if text]


def group(heading: str, lines: Iterable[Line]) -> list[Line]:
    lines = list(lines)
    return [Heading(heading), *lines] if lines else []


class Page(Section, kw_only=True):
    """A page of the rules. Its title ends with its kind, so that titles are distinct."""

    name: str
    kind: str


def page(name: str, kind: str, flavour: str, facts: dict[str, str], *more: Line) -> Page:
    return Page(f"{name} ({kind})", flavour, [*notes(facts), *more], "neutral", name=name, kind=kind)


def tables_and_rulings(rules: Any) -> Iterator[Page]:
    for table in rules.tables.values():
        yield page(table.name, "table", "", {}, *table_lines(rules, table))
    for ruling in rules.rulings:
        yield page(ruling.title, "ruling", "", {}, *map(Note, ruling.lines(rules.numbers)))

"""The condition of an `if` or a trigger: whether it holds, and how it reads."""

from collections.abc import Iterator
from typing import Protocol

from engine.core.names import listing, number
from engine.settlement.measures import YES_OR_NO, measure, measure_name
from engine.settlement.rules import Position, SettlementRules


class Condition(Protocol):
    @property
    def at_least(self) -> dict[str, int]: ...

    @property
    def below(self) -> dict[str, int]: ...


def tested(condition: Condition) -> tuple[str, ...]:
    return *condition.at_least, *condition.below


def holds(position: Position, condition: Condition, subject: int | None) -> bool:
    reached = all(measure(position, key, subject) >= n for key, n in condition.at_least.items())
    return reached and all(measure(position, key, subject) < n for key, n in condition.below.items())


def _clauses(rules: SettlementRules, figures: dict[str, int], wanted: bool) -> Iterator[str]:
    for key, figure in figures.items():
        name, question = measure_name(rules, key), rules.report_questions.get(key)
        if key in rules.buildings:
            yield f"the {name}" if wanted else f"no {name}"
        elif figure == 1 and (key in rules.entries or key in YES_OR_NO):
            yield name if wanted else f"no {name}"
        elif figure == 1 and question and question.yes_or_no:
            yield f"a yes to “{name}”" if wanted else f"a no to “{name}”"
        else:
            yield f"{name} {number(figure)} or more" if wanted else f"{name} under {number(figure)}"


def worded(rules: SettlementRules, condition: Condition) -> str:
    """It follows the word “with”."""
    return listing([*_clauses(rules, condition.at_least, True), *_clauses(rules, condition.below, False)])

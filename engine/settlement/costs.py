"""Chosen spending: what it costs, when it is refused and when it needs confirming."""

from collections.abc import Iterable

from engine.core.effects import Task, describe, later, procedure, tasks
from engine.core.names import number
from engine.core.questions import Option
from engine.settlement.rules import Choice, Cost, Position, Rules, Turn
from engine.settlement.stats import change


def cost_text(rules: Rules, cost: Cost) -> str:
    return " + ".join(f"{amount} {rules.stats[key].name}" for key, amount in cost.items() if amount)


def price_tag(rules: Rules, cost: Cost) -> str:
    return f"Costs {cost_text(rules, cost)}" if any(cost.values()) else ""


def share(cost: Cost, percent: int) -> Cost:
    """A part of a cost, rounded up."""
    return {key: -(-amount * percent // 100) for key, amount in cost.items()}


def shortfall(position: Position, cost: Cost) -> str:
    """Why the settlement cannot pay, if it cannot."""
    for key, amount in cost.items():
        have = getattr(position.state.settlement, key)
        limit = position.rules.numbers.debt_limit
        if key == "credits" and amount and have - amount < -limit:
            return f"costs {amount} Credits, which would pass the debt limit of {limit}"
        if key != "credits" and have < amount:
            return f"needs {amount} {position.rules.stats[key].name}, and the settlement has {have}"
    return ""


def debt_warning(position: Position, cost: Cost) -> str:
    before, spent = position.state.settlement.credits, cost.get("credits", 0)
    if not spent or before >= spent:
        return ""
    return (
        f"This goes into debt: Credits {number(before)} → {number(before - spent)}. Each "
        f"{position.rules.numbers.debt_step} owed, or part of it, adds 1 Instability at the next debt check."
    )


def priced(
    position: Position,
    key: str,
    label: str,
    cost: Cost,
    then: Iterable[Task],
    detail: str = "",
    blocked: str = "",
    warning: str = "",
    pay_now: bool = True,
    final: bool = False,
) -> Option:
    """An option that must be paid for. With `pay_now` off, its own tasks do the charging."""
    payment = [later(pay, stat, amount) for stat, amount in cost.items() if pay_now]
    return Option(
        key,
        label,
        [*payment, *then],
        detail=" · ".join(filter(None, (price_tag(position.rules, cost), detail))),
        blocked=blocked or shortfall(position, cost),
        final=final,
        warning="\n".join(filter(None, (warning, debt_warning(position, cost)))),
    )


def option_for(position: Position, choice: Choice, subject: int | None = None) -> Option:
    then = tasks(choice.effects, subject, source=choice.key)
    detail = describe(choice.effects, position.rules)
    return priced(position, choice.key, choice.label, choice.cost, then, detail)


@procedure
def pay(turn: Turn, task: Task, stat: str, amount: int) -> None:
    change(turn, stat, -amount, chosen=True)

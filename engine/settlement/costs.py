"""Chosen spending: what it costs, when it is refused and when it needs confirming."""

from dataclasses import dataclass

from engine.core.effects import Task, describe, later, procedure, tasks
from engine.core.names import number
from engine.core.questions import Option
from engine.settlement.rules import Choice, Cost, Position, SettlementRules, Turn
from engine.settlement.stats import change
from engine.settlement.systems.figures import figure


def cost_text(rules: SettlementRules, cost: Cost) -> str:
    return " + ".join(f"{amount} {rules.stats[key].name}" for key, amount in cost.items() if amount)


def price_tag(rules: SettlementRules, cost: Cost) -> str:
    return f"Costs {cost_text(rules, cost)}" if any(cost.values()) else ""


def share(cost: Cost, percent: int) -> Cost:
    """A part of a cost, rounded up."""
    return {key: -(-amount * percent // 100) for key, amount in cost.items()}


def shortfall(position: Position, cost: Cost) -> str:
    """Why the settlement cannot pay, if it cannot."""
    for key, amount in cost.items():
        have = figure(position.rules, position.state.settlement, key)
        limit = position.rules.numbers.debt_limit
        if key == "credits" and amount and have - amount < -limit:
            return f"costs {amount} Credits, which would pass the debt limit of {limit}"
        if key != "credits" and amount and have < amount:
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


@dataclass(slots=True, kw_only=True)
class Priced(Option):
    """Remembers what it was made from, so that a further cost joins the same bill."""

    bare: Option
    cost: Cost
    pay_now: bool


@dataclass(slots=True, kw_only=True)
class Sale(Option):
    """What it sells cannot also pay a cost."""

    sold: Cost


def _total(one: Cost, other: Cost) -> Cost:
    return {key: one.get(key, 0) + other.get(key, 0) for key in one | other}


def charged(
    position: Position, option: Option, cost: Cost, pay_now: bool = True, working: str = ""
) -> Option:
    """The option with this cost on top of any that it has. With `pay_now` off, its own tasks charge it."""
    if isinstance(option, Priced):
        cost, option = _total(option.cost, cost), option.bare
    needed = _total(option.sold, cost) if isinstance(option, Sale) else cost
    payment = [later(pay, stat, amount) for stat, amount in cost.items() if pay_now]
    return Priced(
        option.key,
        option.label,
        [*payment, *option.tasks],
        detail=" · ".join(filter(None, (price_tag(position.rules, cost), working, option.detail))),
        blocked=option.blocked or shortfall(position, needed),
        final=option.final and bool(option.blocked),
        warning="\n".join(filter(None, (option.warning, debt_warning(position, cost)))),
        personal=option.personal,
        bare=option,
        cost=cost,
        pay_now=pay_now,
    )


def option_for(position: Position, choice: Choice, subject: int | None = None, source: str = "") -> Option:
    then = tasks(choice.effects, subject, source=source + choice.key)
    detail = describe(choice.effects, position.rules)
    return charged(position, Option(choice.key, choice.label, then, detail), choice.cost)


@procedure("pay")
def pay(turn: Turn, task: Task, stat: str, amount: int) -> None:
    change(turn, stat, -amount, chosen=True)

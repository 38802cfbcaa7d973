"""Effects that work in any order, so that a pack can write an order of its own."""

import re
from collections.abc import Iterator
from typing import Literal

from engine.core.dice.notation import pretty
from engine.core.effects import Amount, Task
from engine.core.names import signed
from engine.domains.month.attempt import Attempt
from engine.domains.rules import DomainEffect, DomainRules


class Gain(DomainEffect):
    """Add to a domain's gp, population, Trouble or a resource, or with a negative amount take from it."""

    do: Literal["gain"] = "gain"
    what: str
    by: Amount
    whose: Literal["own", "rival"] = "own"

    def apply(self, attempt: Attempt, task: Task) -> None:
        domain = attempt.domain if self.whose == "own" else attempt.rival
        name = attempt.rules.name_of(self.what)
        if domain is None:
            return
        if isinstance(self.by, str):
            attempt.add(rolled := attempt.roll(self.by, f"{task.source} gain {self.what} {self.whose}", name))
        amount = rolled.total if isinstance(self.by, str) else self.by
        # A rival's accounts must not say whose doing it was.
        why = attempt.plan.kind.name if self.whose == "own" else "cause unknown"
        if amount > 0:
            attempt.month.deliver(domain, self.what, amount, why)
        else:
            attempt.month.change(domain, self.what, -min(-amount, max(domain.amount(self.what), 0)), why)
        whose = f" for {domain.name}" if self.whose == "rival" else ""
        attempt.say(f"{signed(amount)} {name}{whose}")

    def describe(self, rules: DomainRules) -> str:
        amount = pretty(str(self.by))
        sign = "" if amount.startswith("−") else "+"
        whose = " for the rival" if self.whose == "rival" else ""
        return f"{sign}{amount} {rules.name_of(self.what)}{whose}"

    def references(self) -> Iterator[tuple[str, str]]:
        yield "amounts", self.what


class News(DomainEffect):
    """A line of the month's public news, in which {domain} and {rival} are their names."""

    do: Literal["news"] = "news"
    text: str

    def apply(self, attempt: Attempt, task: Task) -> None:
        names = {
            "{domain}": attempt.domain.name,
            "{rival}": attempt.rival.name if attempt.rival else "nobody",
        }
        attempt.month.public.append(re.sub(r"\{(domain|rival)\}", lambda found: names[found[0]], self.text))

    def describe(self, rules: DomainRules) -> str:
        return "public news"

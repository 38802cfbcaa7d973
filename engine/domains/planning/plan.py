"""An order, whole or in the making, as its own domain sees it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from math import ceil
from typing import NamedTuple, TypeVar

from engine.core.dice.rolling import Bonus
from engine.core.questions import Option
from engine.core.registry import Registry
from engine.domains.people import best_skill
from engine.domains.planning.order_sheets import Order
from engine.domains.planning.sight import Sight
from engine.domains.rules import Check, DomainRules, OrderType
from engine.domains.state import Amounts, Domain, Edge, Person, Site, Unit
from engine.domains.war.muster import unit_skill


@dataclass(slots=True)
class Plan:
    sight: Sight
    key: str
    """Its kind's key in the rules."""
    lead: int
    picks: dict[str, str] = field(default_factory=dict)
    helpers: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, sight: Sight, order: Order) -> "Plan":
        return cls(sight, order.kind, order.lead, order.picks, list(order.helpers))

    @property
    def rules(self) -> DomainRules:
        return self.sight.rules

    @property
    def own(self) -> Domain:
        return self.sight.own

    @property
    def kind(self) -> OrderType:
        return self.rules.orders[self.key]

    @property
    def order_key(self) -> str:
        return f"{self.lead}.{self.picks.get('resource')}" if self.kind.per_resource else str(self.lead)

    @property
    def others(self) -> list[Order]:
        """The sheet's orders, without the one that this would replace."""
        key = self.order_key
        return [order for order in self.sight.sheet.orders if order.key != key]

    @property
    def person(self) -> Person:
        found = self.own.person(self.lead)
        assert found is not None
        return found

    @property
    def site(self) -> Site:
        found = self.own.site(self.lead)
        assert found is not None
        return found

    @property
    def unit(self) -> Unit:
        found = self.own.unit(self.lead)
        assert found is not None
        return found

    @property
    def unexplored_penalty(self) -> int:
        unexplored = self.kind.aim == "clearing" and not self.own.survey(self.picks["hex"]).level
        return self.rules.war.unexplored_penalty if unexplored else 0

    @property
    def team(self) -> list[Person]:
        return [person for key in (self.lead, *self.helpers) if (person := self.own.person(key))]

    @property
    def skills(self) -> list[str]:
        return [self.picks["art"]] if "art" in self.picks else self.kind.skills

    def number(self, role: str) -> int:
        return int(self.picks.get(role, 0))

    def with_pick(self, role: str, key: str) -> "Plan":
        return replace(self, picks=self.picks | {role: key})

    def roller(self, check: Check) -> Person | None:
        team = self.team
        if not team or check.rolls == "lead":
            return self.own.person(self.lead)
        choose = min if check.rolls == "worst" else max
        return choose(team, key=lambda person: best_skill(self.rules, person, self.skills)[1])

    def edges(self, edges: Iterable[Edge], roller: Person | None) -> list[Bonus]:
        """The bonuses from those `edges` that apply to this order."""
        if self.kind.counts_as != "espionage":
            return []
        rival = self.number("rival") if self.kind.intrudes else None
        return [
            (edge.why, edge.amount)
            for edge in edges
            if edge.to == "espionage"
            and edge.rival in (None, rival)
            and edge.asset in (None, roller and roller.id)
        ]

    def bonuses(self, check: Check) -> list[Bonus]:
        """All that the domain knows it adds to the die, before any aid."""
        roller = self.roller(check)
        found = [best_skill(self.rules, roller, self.skills)] if roller else []
        if unit := self.own.unit(self.lead):
            found = [max([("drill", unit_skill(self.rules, unit)), *found], key=lambda bonus: bonus[1])]
            scouted = (e for e in self.own.edges if e.to == "clearing" and e.hex == self.picks.get("hex"))
            found += [(edge.why, edge.amount) for edge in scouted]
        if "dungeon" in self.picks and (mapped := self.own.survey(self.picks["dungeon"]).mapped):
            found.append(("mapped floors", mapped * self.rules.numbers.mapped_bonus))
        return [bonus for bonus in (*found, *self.edges(self.own.edges, roller)) if bonus[1]]

    @property
    def checks(self) -> list[str]:
        rival = self.sight.neighbour(self.number("rival"))
        played = rival is not None and rival.played
        return [key for key in self.kind.checks if not (played and self.rules.checks[key].only_with_gm)]

    @property
    def cost(self) -> Amounts:
        """What is fixed in advance. What it gains is negative."""
        return COSTS[self.kind.cost](self) if self.kind.cost else self.kind.price

    @property
    def parcel_level(self) -> int:
        return self.number("level") or self.person.level


def in_kind(rules: DomainRules, key: str, gp: int) -> Amounts:
    """A sum paid in whole units of a resource, with the change in gp."""
    if key == "gp":
        return {key: gp}
    units = ceil(gp / rules.value(key))
    return {key: units, "gp": gp - units * rules.value(key)}


NO_RIVAL = "there is no other domain"
Lister = Callable[[Plan], Iterable[Option]]


class Ask(NamedTuple):
    """One menu of an order.

    Of its options, one that is `blocked` and `final` can never be carried out; one that is only `blocked`
    cannot be ordered now; and one with a `warning` needs the GM's leave.
    """

    role: str
    hint: str
    options: Lister
    none: str
    """Why the order is impossible when there are no options."""
    wording: str
    """How a pick reads in the order, with `{}` for its label."""


ASKS: Registry[Ask] = Registry()
COSTS: Registry[Callable[[Plan], Amounts]] = Registry()
L = TypeVar("L", bound=Lister)


def asks(
    name: str, role: str, hint: str, none: str = "there is nothing to choose", wording: str = "{}"
) -> Callable[[L], L]:
    """Let orders name this function as a menu. It may read only the picks that come before it."""

    def register(lister: L) -> L:
        ASKS[name] = Ask(role, hint, lister, none, wording)
        return lister

    return register


def never(key: object, label: str, reason: str, detail: str = "") -> Option:
    """An option that, if there is a reason, can never be carried out."""
    return Option(str(key), label, detail=detail, blocked=reason, final=bool(reason))

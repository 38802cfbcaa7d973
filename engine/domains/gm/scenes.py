"""The GM's part in a month: an action that is not on the list, and a scene that was played at the table."""

import re
from itertools import count
from typing import Literal

from msgspec.structs import replace

from engine.core.effects import Task, procedure
from engine.core.errors import Refusal
from engine.core.names import REASON_LIMIT, clean, match
from engine.domains.month.attempt import Attempt
from engine.domains.month.grades import Grade
from engine.domains.month.payment import receive
from engine.domains.planning import menus
from engine.domains.planning.order_sheets import Order, Sheet
from engine.domains.planning.ordering import SheetCommand, find_order, who
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.rules import DomainCommand, DomainRules, Turn
from engine.domains.state import Amounts

LONG_WORK = "w"
"""Starts the key of a project, to tell it from an order on the sheet."""
MOST_AMOUNT = 1_000_000
_FIGURE = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:[.,]5|\s?½|\s1/2)?|½|1/2|[.,]5"
_AMOUNT = re.compile(
    rf"(?P<before>[^\d½]*?)\s*(?P<sign>[-+]?)\s*(?P<figure>{_FIGURE})"
    r"\s*(?:x |× ?|units? of )?(?P<after>[^\d½]*)"
)
_ALIASES = {"gold": "gp", "gold pieces": "gp", "people": "population", "armor": "armour", "wood": "lumber"}


def read_amounts(rules: DomainRules, text: str) -> Amounts:
    """From such as `50 gp, 1½ food and lose 2 stone`, or `Food +2`."""
    names = {rules.name_of(key): key for key in ("gp", "population", "trouble", *rules.resources)} | _ALIASES
    amounts: Amounts = {}
    losing = False
    plain = text.lower().replace("−", "-").replace("–", "-")
    pieces = re.split(r"((?<!\d),|,(?!\d)|[;\n&]|\band\b|\s\+\s)", plain)
    for joiner, part in zip(["", *pieces[1::2]], map(str.strip, pieces[::2]), strict=True):
        if not part:
            continue
        if verb := re.match(r"(lose|pay|spend|cost|(gain|get))s?\b", part):
            losing = not verb[2]
        found = _AMOUNT.fullmatch(part[verb.end() if verb else 0 :].rstrip(" .").strip())
        if found is None or bool(found["before"].strip()) == bool(found["after"].strip()):
            raise Refusal(f"I cannot read “{part[:40]}”. Write a list like: 50 gp, 1½ food, lose 2 stone.")
        # A loss carries over an `and`, but after a comma people mean it both ways.
        if losing and not (verb or found["sign"] or joiner in ("and", "&")):
            raise Refusal(f"Is “{part[:40]}” lost or gained? Put lose or gain before it.")
        whole, half = re.subn(r"\s?(½|1/2|[.,]5)$", "", found["figure"])
        amount = int(whole.replace(",", "") or 0) + half / 2 if len(whole) < 12 else MOST_AMOUNT + 1
        key = names[match((found["before"] + found["after"]).strip(" :"), names, str, "resource")]
        if amount > MOST_AMOUNT or (half and key not in rules.resources):
            raise Refusal(
                f"“{part[:40]}” must be at most {MOST_AMOUNT:,}, and only resources come in halves."
            )
        amounts[key] = amounts.get(key, 0) + (
            -amount if found["sign"] == "-" or (losing and not found["sign"]) else amount
        )
    if not amounts:
        raise Refusal("That list is empty. Write it like: 50 gp, 1½ food, lose 2 stone.")
    return amounts


class EnterAction(SheetCommand):
    do: Literal["enter_action"] = "enter_action"
    log_group = "rulings"
    what: str
    lead: int = 0
    dc: int | None = None
    skill: str | None = None
    amounts: str = ""
    """What it takes whatever happens, and what it gains on a success."""

    despite_lock = undoable_draft = True

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        turn.require_gm("enter an action that is not on the list")
        picks = {
            key: str(value) for key, value in (("dc", self.dc), ("art", self.skill)) if value is not None
        }
        plan, lead = Plan(sight, "other", self.lead, picks), sight.own.person(self.lead)
        if reason := menus.lead_problem(plan) or (lead and menus.engaged(plan, lead)):
            raise Refusal(f"That cannot be ordered: {reason}.")
        if self.lead and (replaced := sight.sheet.order(plan.order_key)):
            turn.confirm(f"This replaces the order that {who(sight, replaced)} has: {replaced.text}.")
        unled = next(key for n in count(1) if sight.sheet.order(key := f"x{n}") is None)
        order = Order(
            key=plan.order_key if self.lead else unled,
            kind=plan.key,
            lead=self.lead,
            picks=picks,
            lead_name=asset.name if (asset := sight.own.asset(self.lead)) else sight.own.name,
            text=clean(self.what, "action", REASON_LIMIT),
            cost={key: -n for key, n in read_amounts(sight.rules, self.amounts).items()}
            if self.amounts
            else {},
        )
        turn.report.sections[-1].quiet = False
        turn.say(
            " · ".join(filter(None, (who(sight, order), order.text, menus.exchange_line(sight, order.cost))))
        )
        return sight.sheet.with_order(order), "The GM enters an action for this month"


class GiveLeave(SheetCommand):
    do: Literal["give_leave"] = "give_leave"
    log_group = "rulings"
    key: str
    allowed: bool
    digest: int | None = None

    despite_lock = undoable_draft = True

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        turn.require_gm("give leave")
        order = find_order(sight, self.key)
        if not order.awaiting or self.digest not in (None, order.digest):
            raise Refusal("That order has changed, or no longer needs leave. /gm override shows what waits.")
        turn.report.sections[-1].quiet, turn.report.on_behalf_of = False, None
        turn.say(order.text, who(sight, order))
        if not self.allowed:
            return sight.sheet.without(self.key), "The GM refuses an order, which is withdrawn"
        return sight.sheet.with_order(replace(order, awaiting="")), "The GM allows an order"


@procedure("reward", own_order_only=True)
def reward(attempt: Attempt, task: Task) -> None:
    receive(attempt, attempt.order.cost)


class SetResult(DomainCommand):
    """Fix one check of an order in place of its roll, or with no grade leave it to the dice again."""

    do: Literal["set_result"] = "set_result"
    log_group = "rulings"
    domain: int
    key: str
    check: str | None = None
    grade: Grade | None

    undoable_draft = True

    @property
    def drafting(self) -> bool:
        return not self.key.startswith(LONG_WORK)

    def act(self, turn: Turn) -> None:
        turn.require_gm("set a result")
        sight, rules = Sight(turn, self.domain), turn.rules
        project = next((p for p in sight.own.projects if LONG_WORK + p.order.key == self.key), None)
        order = project.order if project else find_order(sight, self.key)
        checks = rules.checks_of(rules.orders[order.kind])
        check = self.check or next(iter(checks), "")
        if check not in checks:
            raise Refusal(f"“{order.text}” has no such check to set. /gm give can change what comes of it.")
        results = {key: grade for key, grade in order.results.items() if key != check}
        order = replace(order, results=results | ({check: self.grade} if self.grade else {}))
        if project:
            project.order = order
        else:
            turn.state.orders[self.domain] = sight.sheet.with_order(order)
        turn.section(f"A result is set: {sight.own.name}, {order.text}", audience="gm")
        turn.say(self.grade.title() if self.grade else "left to the dice", rules.checks[check].name)
        if self.grade:
            turn.say(rules.checks[check].outcome(self.grade).text)

"""Resolving a month, stage by stage, and moving on to the next."""

from typing import Literal, get_args

from engine.core.errors import Refusal
from engine.core.names import clean_reason, counted, listing
from engine.domains import menus, reckoning, reports
from engine.domains.attempt import Attempt
from engine.domains.espionage import intrude
from engine.domains.marks import take_aim
from engine.domains.month import CLOSERS, Month
from engine.domains.orders import Order, Sheet
from engine.domains.plan import Plan, in_kind
from engine.domains.rules import DomainCommand, Position, Stage, Turn
from engine.domains.sight import Sight
from engine.domains.state import Domain
from engine.domains.steward import stewards_orders

STAGES: tuple[Stage, ...] = get_args(Stage)


def _call_the_roll(attempt: Attempt) -> str:
    """Why the order cannot be carried out, now that earlier stages have had their say."""
    plan, domain = attempt.plan, attempt.domain
    plan.helpers = [p.id for p in plan.team if p.id != plan.lead and not menus.unfit(plan.sight, p)]
    site = domain.site(plan.lead)
    if reason := menus.impossible(plan) or (
        "work there has stopped this month" if site and not site.pace else ""
    ):
        return reason
    if attempt.order.awaiting and menus.needs_leave(plan):
        return "the GM had not given leave"
    for person in plan.team:
        if not (plan.kind.intrudes and person.planted_in == plan.number("rival")):
            person.planted_in = None
    return take_aim(attempt)


def _roll(attempt: Attempt) -> list[Attempt]:
    """Pay and roll. Returns the attempts whose effects are now waiting."""
    plan, kind = attempt.plan, attempt.plan.kind
    if reason := _call_the_roll(attempt):
        attempt.say(f"Not carried out: {reason}.")
        return []
    cost = attempt.order.cost if kind.by == "gm" else {} if kind.partial else plan.cost
    if kind.parcels:
        cost = in_kind(plan.book, kind.paid_in, attempt.parcel(plan.parcel_level, kind.parcels))
    if not attempt.pay(cost):
        return []
    unchecked = kind.by == "gm" and "dc" not in plan.picks and not attempt.order.results
    if kind.by != "gm" or unchecked:
        attempt.gain(cost)
    if unchecked or not (kind.checks or kind.effects):
        attempt.say(f"Done. {menus.exchange_line(plan.sight, cost)}".strip())
        return []
    guards, stopped = intrude(attempt) if kind.intrudes else ([], False)
    if not stopped:
        attempt.queue(kind.effects)
        for key in plan.checks:
            attempt.check(key)
    return [*guards, attempt]


def _run_stage(month: Month, stage: Stage) -> None:
    waiting = [
        each
        for domain in month.domains
        for order in month.turn.state.sheet(domain.id).orders
        if month.book.orders[order.kind].stage == stage
        for each in _roll(Attempt(month, domain, order))
    ]
    for attempt in waiting:
        attempt.take_effect()
    for close in CLOSERS[stage]:
        close(month)
    month.end_stage()


def _still_stands(sight: Sight, order: Order) -> Order | None:
    plan = Plan.of(sight, order)
    plan.helpers = [person.id for person in plan.team if person.id != plan.lead]
    if menus.impossible(plan):
        return None
    renewed = {
        "helpers": plan.helpers,
        "text": menus.wording(plan),
        "cost": menus.reserve(plan),
        "results": {},
    }
    return order.model_copy(update=renewed)


def _next_sheet(month: Month, domain: Domain) -> Sheet:
    sight = Sight(month.turn, domain.id)
    if sight.sheet.ahead:
        return sight.sheet.ahead
    orders = []
    for order in sight.sheet.orders:
        if order.standing and (renewed := _still_stands(sight, order)):
            orders.append(renewed)
        elif order.standing:
            month.tell(
                domain, f"A standing order has lapsed, because it can no longer be done: {order.text}."
            )
    return Sheet(orders=orders)


def unready(position: Position) -> list[Domain]:
    sheets = ((domain, position.state.sheet(domain.id)) for domain in position.state.world.domains.values())
    return [domain for domain, sheet in sheets if domain.rulers and not (sheet.ready or sheet.locked)]


def awaiting_leave(position: Position) -> list[tuple[Domain, Order]]:
    domains = position.state.world.domains.values()
    return [(d, order) for d in domains for order in position.state.sheet(d.id).orders if order.awaiting]


def warning_of(position: Position) -> str:
    late, asking = (
        listing((domain.name for domain in unready(position)), most=8),
        len(awaiting_leave(position)),
    )
    warnings = (
        f"Not ready yet: {late}. The month would use their orders as they stand." * bool(late),
        f"Waiting for your leave in /gm override, and void without it: {counted(asking, 'order')}."
        * bool(asking),
    )
    return "\n".join(filter(None, warnings))


def resolve_month(turn: Turn) -> None:
    state, month = turn.state, Month(turn)
    world = month.world
    touched = any(state.sheet(domain.id).touched for domain in month.domains if domain.rulers)
    for domain in month.domains:
        if not domain.rulers:
            state.orders[domain.id] = stewards_orders(turn, domain.id)
    for stage in STAGES:
        _run_stage(month, stage)
    reckoning.close_month(month)
    world.month, world.idle = world.month + 1, 0 if touched else world.idle + 1
    state.orders = {domain.id: _next_sheet(month, domain) for domain in month.domains}
    reports.write(month)


class ResolveMonth(DomainCommand):
    do: Literal["resolve_month"] = "resolve_month"

    def act(self, turn: Turn) -> None:
        turn.require_gm("resolve the month")
        world = turn.state.world
        if not world.domains:
            raise Refusal(
                "There is no domain yet. Players press Found a domain on /month, or use /gm domain."
            )
        if warning := warning_of(turn):
            turn.confirm(warning)
        resolve_month(turn)


class CallTime(DomainCommand):
    """The month's deadline has passed."""

    do: Literal["call_time"] = "call_time"

    def act(self, turn: Turn) -> None:
        turn.require_gm("call time")
        turn.section("The deadline has passed")
        if turn.dice.ask:
            turn.state.set_locked(True)
            turn.say("The orders are locked, and wait for the GM's dice.")
        else:
            resolve_month(turn)


class ReopenOrders(DomainCommand):
    do: Literal["reopen_orders"] = "reopen_orders"
    reason: str = ""

    def act(self, turn: Turn) -> None:
        turn.require_gm("reopen the orders")
        world = turn.state.world
        if not turn.state.locked:
            raise Refusal("This month's orders are already open. To go back a month, use /undo first.")
        turn.confirm("Every ruler can change their orders again, and the whole month gets new dice.")
        turn.state.set_locked(False)
        world.idle = 0
        world.reopened += 1
        turn.section(f"The GM reopens the orders for month {world.month}", clean_reason(self.reason))
        turn.say("They can be changed again, and the month will be rolled on new dice.")
        turn.report.show_board = True

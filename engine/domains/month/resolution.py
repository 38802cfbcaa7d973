"""Resolving a month, stage by stage, and moving on to the next."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from engine.core.errors import Refusal
from engine.core.names import clean_reason, counted, listing
from engine.domains.month import reports, wages
from engine.domains.month.attempt import Attempt
from engine.domains.month.checks import roll_checks
from engine.domains.month.ledger import Month
from engine.domains.month.payment import pay, receive, roll_parcel
from engine.domains.month.targeting import agents, spares, take_aim
from engine.domains.orders.building import build_on
from engine.domains.orders.crafting import craft_on, places_for
from engine.domains.orders.diplomacy import keep_agreements
from engine.domains.orders.economy import work_the_sites
from engine.domains.orders.espionage.operations import intrude, share_the_loot
from engine.domains.orders.exploration import curses_take_hold
from engine.domains.planning import menus
from engine.domains.planning.order_sheets import Order, Sheet
from engine.domains.planning.plan import Plan, in_kind
from engine.domains.planning.sight import Sight
from engine.domains.planning.steward import stewards_orders
from engine.domains.rules import STAGES, DomainCommand, Position, Stage, Turn
from engine.domains.state import Domain, World
from engine.domains.war.battle.aftermath import fight_on
from engine.domains.war.battle.engagements import meet_after_effects
from engine.domains.war.clearing import overrun
from engine.domains.war.convoys import move_convoys
from engine.domains.war.raiding import share_the_plunder
from engine.domains.war.sieges import settle_sieges

CLOSERS: dict[Stage, list[Callable[[Month], None]]] = {
    "diplomacy": [curses_take_hold],
    "espionage": [share_the_loot],
    "war": [meet_after_effects, share_the_plunder],
    "venture": [craft_on, overrun],
    "production": [build_on, work_the_sites],
    "trade": [keep_agreements, move_convoys],
}
"""Run in this order once all of a stage's orders have had their effects, whether or not there were any."""
BEFORE_BATTLES = STAGES.index("war") + 1


def called_off(plan: Plan, order: Order) -> bool:
    """An attack or a raid that was left standing must not undo a peace that has been made since."""
    return plan.kind.stage == "war" and plan.own.relation(plan.number("rival")).peace_in > order.given_in


def _why_not_now(attempt: Attempt) -> str:
    """Why the order cannot be carried out, after what earlier stages have changed."""
    plan, domain = attempt.plan, attempt.domain
    plan.helpers = [p.id for p in plan.team if p.id != plan.lead and not menus.unfit(plan.sight, p)]
    site = domain.site(plan.lead)
    if reason := menus.impossible(plan):
        return reason
    if site and not site.pace:
        besieged = plan.sight.shut_by_siege(site.id)
        return "the siege has stopped work there" if besieged else "work there has stopped this month"
    if (
        "art" in plan.picks
        and plan.kind.parcels
        and not any(s.pace for s in places_for(plan.rules, domain, plan.picks["art"]))
    ):
        return "work has stopped this month at the only place for it"
    if called_off(plan, attempt.order):
        return "peace has been made since it was ordered"
    if attempt.order.awaiting and menus.needs_leave(plan):
        return "the GM had not given leave"
    if unit := domain.unit(plan.lead):
        # A new order ends a march.
        unit.journey = None
    for person in filter(None, (*plan.team, domain.person(attempt.order.teacher))):
        if not (plan.kind.intrudes and person.planted_in == plan.number("rival")):
            person.planted_in = None
    return take_aim(attempt)


def _roll(attempt: Attempt) -> list[Attempt]:
    """Pay and roll. Returns the attempts whose effects are now waiting."""
    plan, kind = attempt.plan, attempt.plan.kind
    if reason := _why_not_now(attempt):
        attempt.say(f"Not carried out: {reason}.")
        return []
    if (waylaid := attempt.domain.waylaid.get(attempt.order.key)) and not kind.partial:
        attempt.say(f"Raiders took {waylaid} of it, which had been paid for.")
        plan.picks = plan.picks | {"amount": str(plan.number("amount") - waylaid)}
    if kind.by == "gm":
        cost = attempt.order.cost
    else:
        cost = {} if kind.partial else plan.cost
    if kind.parcels:
        cost = in_kind(plan.rules, kind.paid_in, roll_parcel(attempt, plan.parcel_level, kind.parcels))
    if not pay(attempt, cost):
        return []
    unchecked = kind.by == "gm" and "dc" not in plan.picks and not attempt.order.results
    if kind.by != "gm" or unchecked:
        receive(attempt, cost)
    if unchecked or not (kind.checks or kind.effects):
        attempt.say(f"Done. {menus.exchange_line(plan.sight, cost)}".strip())
        return []
    if attempt.rival and (kind.intrudes or kind.stage == "war"):
        attempt.betrayed = any(spares(attempt.month, attempt.domain, p.id, attempt.rival) for p in plan.team)
    guards, stopped = intrude(attempt) if kind.intrudes else ([], False)
    if not stopped:
        attempt.queue(kind.effects)
        roll_checks(attempt)
    return [*guards, attempt]


def _run_stage(month: Month, stage: Stage) -> None:
    if stage == "espionage":
        # Counted now, before any spy arrives or leaves.
        month.for_this_stage(agents)
    waiting = [
        each
        for domain in month.domains
        for order in month.turn.state.sheet(domain.id).orders
        if month.rules.orders[order.kind].stage == stage
        for each in _roll(Attempt(month, domain, order))
    ]
    # Those who gather facts go first, so that they see the world as the stage found it.
    for attempt in sorted(waiting, key=lambda attempt: "fact" not in attempt.plan.picks):
        attempt.take_effect()
    for close in CLOSERS.get(stage, []):
        close(month)
    month.end_stage()


def _still_stands(sight: Sight, order: Order) -> Order | None:
    plan = Plan.of(sight, order)
    plan.helpers = [person.id for person in plan.team if person.id != plan.lead]
    if called_off(plan, order) or menus.impossible(plan):
        return None
    text, cost = menus.wording(plan), menus.reserve(plan)
    return replace(order, bought=False, helpers=tuple(plan.helpers), text=text, cost=cost, results={})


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
    return [
        domain
        for domain, sheet in sheets
        if domain.rulers and not (sheet.ready or sheet.locked or domain.shared)
    ]


def awaiting_leave(position: Position) -> list[tuple[Domain, Order]]:
    world = position.state.domains
    domains = world.domains.values() if world else ()
    return [(d, order) for d in domains for order in position.state.sheet(d.id).orders if order.awaiting]


def warning_of(position: Position) -> str:
    warnings = []
    if late := listing((domain.name for domain in unready(position)), most=8):
        warnings.append(f"Not ready yet: {late}. The month would use their orders as they stand.")
    if asking := awaiting_leave(position):
        orders = counted(len(asking), "order")
        warnings.append(f"Waiting for your leave in /gm override, and void without it: {orders}.")
    return "\n".join(warnings)


def resolve_month(turn: Turn) -> None:
    """Resolve the month, but pause at the battles if one of them waits on a commander."""
    turn.take_time()
    month = Month(turn)
    for domain in month.domains:
        domain.wrongs = []
        if not domain.rulers and not domain.shared:
            turn.state.orders[domain.id] = stewards_orders(turn, domain.id)
    for stage in STAGES[:BEFORE_BATTLES]:
        _run_stage(month, stage)
    if any(battle.undecided for battle in month.world.battles):
        turn.section(
            f"Month {month.number} comes to battle", "The rest of the month waits on the commanders."
        )
        turn.report.show_board = True
    _fight_and_finish(month)


def resume_month(turn: Turn) -> None:
    turn.take_time()
    _fight_and_finish(Month(turn))


def leave_to_doctrine(world: World) -> None:
    """Doctrine fights the rest of each battle. A stance already chosen still counts for its round."""
    for side in (side for battle in world.battles for side in battle.sides):
        side.commander = None


def _fight_and_finish(month: Month) -> None:
    state, world = month.turn.state, month.world
    month.turn.report.month = month.number
    fight_on(month)
    if world.battles:
        state.lock_orders()
        month.save_record()
        return
    settle_sieges(month)
    for stage in STAGES[BEFORE_BATTLES:]:
        _run_stage(month, stage)
    wages.close_month(month)
    touched = any(state.sheet(domain.id).touched for domain in month.domains if domain.rulers)
    world.month, world.idle = world.month + 1, 0 if touched else world.idle + 1
    state.orders = {domain.id: _next_sheet(month, domain) for domain in month.domains}
    reports.write(month)
    world.reported = True


class ResolveMonth(DomainCommand):
    do: Literal["resolve_month"] = "resolve_month"
    locks_orders = True
    log_group = "months"

    def act(self, turn: Turn) -> None:
        turn.require_gm("resolve the month")
        world = turn.state.world
        if not world.domains:
            raise Refusal(
                "There is no domain yet. Players press Found a domain on /month, or use /gm domain."
            )
        turn.state.require_month_due()
        if world.battles:
            if all(battle.undecided for battle in world.battles):
                rounds = listing(
                    (f"round {each.round + 1} at {each.where}" for each in world.battles), most=8
                )
                turn.confirm(
                    "Not every commander has chosen. The battles will be fought out by doctrine.\n"
                    f"That is from {rounds}."
                )
                leave_to_doctrine(world)
            resume_month(turn)
            return
        if warning := warning_of(turn):
            turn.confirm(warning)
        resolve_month(turn)


class CallTime(DomainCommand):
    """The month's deadline has passed."""

    do: Literal["call_time"] = "call_time"
    log_group = "months"

    def act(self, turn: Turn) -> None:
        turn.require_gm("call time")
        turn.section("The deadline has passed")
        leave_to_doctrine(turn.state.world)
        if turn.dice.ask:
            turn.state.lock_orders()
            turn.say("The orders are locked, and wait for the GM's dice.")
        else:
            (resume_month if turn.state.world.battles else resolve_month)(turn)
        if turn.state.world.idle >= turn.rules.numbers.idle_months and not any(
            d.shared for d in turn.state.world.domains.values()
        ):
            turn.section("The clock has stopped")
            turn.say("Nobody has touched their orders for months, so deadlines wait until someone does.")


class ReopenOrders(DomainCommand):
    do: Literal["reopen_orders"] = "reopen_orders"
    log_group = "rulings"
    reason: str = ""

    def act(self, turn: Turn) -> None:
        turn.require_gm("reopen the orders")
        world = turn.state.world
        if world.battles:
            raise Refusal(
                "The month is half resolved. Finish its battles, or /undo back to before it, first."
            )
        if not turn.state.locked:
            raise Refusal("This month's orders are already open. To go back a month, use /undo first.")
        turn.confirm("Every ruler can change their orders again, and the whole month gets new dice.")
        turn.state.orders = {key: sheet.reopened() for key, sheet in turn.state.orders.items()}
        world.idle = 0
        world.reopened += 1
        turn.section(f"The GM reopens the orders for month {world.month}", clean_reason(self.reason))
        turn.say("They can be changed again, and the month will be rolled on new dice.")
        turn.report.show_board = True

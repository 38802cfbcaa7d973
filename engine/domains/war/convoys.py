"""Transport: goods that a unit escorts to another domain."""

from collections.abc import Iterator

from engine.core.effects import Task, procedure
from engine.core.names import counted, listing, number
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.planning.menus import spare
from engine.domains.planning.plan import COSTS, NO_RIVAL, Plan, asks, never
from engine.domains.planning.sight import PublicSight
from engine.domains.state import Amounts, Domain, Journey, Unit
from engine.domains.war.marching import travel_on, turn_back
from engine.domains.war.travel import SHUT_IN, days_along, fastest, shut_in


def _road_days(plan: Plan, seat: str) -> int:
    return days_along(plan.sight, fastest(plan.sight, plan.own.seat, seat))


@asks("consignee", "rival", "To whom?", NO_RIVAL, wording="to {}")
def ask_consignee(plan: Plan) -> Iterator[Option]:
    blocked = ""
    if plan.unit.hex != plan.own.seat:
        blocked = f"it must start from the Town, at {plan.own.seat}"
    elif shut_in(plan):
        blocked = SHUT_IN
    for rival in plan.sight.rivals(plan.picks.get("rival")):
        yield never(rival.id, rival.name, blocked, f"at {rival.seat}")


@asks("cargo", "cargo", "Carrying what?", wording="")
def ask_cargo(plan: Plan) -> Iterator[Option]:
    for key, resource in plan.rules.resources.items():
        have = spare(plan, key)
        yield Option(
            key,
            resource.name,
            detail=f"{number(have)} to spare",
            blocked="there is nothing to spare" if have < 1 else "",
        )


@asks("load", "amount", "How much?")
def ask_load(plan: Plan) -> Iterator[Option]:
    rival = plan.sight.neighbour(plan.number("rival"))
    days = _road_days(plan, rival.seat) if rival and "amount" not in plan.picks else 0
    for lots in range(1, plan.rules.war.most_lots + 1):
        yield Option(
            str(lots), plan.rules.amounts({plan.picks["cargo"]: lots}), detail=counted(days * lots, "day")
        )


@COSTS.register("load")
def cost_of_load(plan: Plan) -> Amounts:
    return {plan.picks["cargo"]: plan.number("amount")}


@procedure("load_up")
def load_up(attempt: Attempt, task: Task) -> None:
    plan, domain, key = attempt.plan, attempt.domain, attempt.plan.picks["cargo"]
    lots = min(plan.number("amount") - domain.waylaid.get(attempt.order.key, 0), int(domain.amount(key)))
    if lots < 1:
        attempt.say("There was nothing left to carry.")
        return
    attempt.month.change(domain, key, -lots, "sent by convoy")
    route = fastest(plan.sight, domain.seat, attempt.them.seat)
    plan.unit.journey = Journey(route=route, cargo=key, lots=lots, to=attempt.them.id)
    days = counted(_road_days(plan, attempt.them.seat) * lots, "day")
    attempt.say(f"{plan.rules.amounts({key: lots})} sets out by {listing(route, most=8)}, {days} in all.")


def _unload(month: Month, domain: Domain, unit: Unit, journey: Journey) -> None:
    taker, goods = month.world.domains.get(journey.to), month.rules.amounts({journey.cargo: journey.lots})
    if taker and taker.besieged_by:
        month.tell(domain, f"{unit.name} cannot bring its {goods} through the siege of {taker.name}.")
        return
    if taker:
        month.deliver(taker, journey.cargo, journey.lots, f"convoy from {domain.name}")
        journey.lots = 0
        month.tell(domain, f"{unit.name} has delivered {goods} to {taker.name}.")
    turn_back(PublicSight(month.turn), domain, unit)


def move_convoys(month: Month) -> None:
    for domain in month.domains:
        for unit in domain.units:
            shut = bool(domain.besieged_by) and unit.hex == domain.seat
            if (
                (journey := unit.journey)
                and journey.lots
                and unit.fit
                and not shut
                and travel_on(month, domain, unit)
            ):
                _unload(month, domain, unit, journey)

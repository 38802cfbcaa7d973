"""Marches: setting out, a month on the road, and turning back."""

from collections.abc import Iterator

from engine.core.effects import Task, procedure
from engine.core.names import counted, listing
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.orders.diplomacy import at_war
from engine.domains.planning.plan import Plan, asks
from engine.domains.planning.sight import PublicSight
from engine.domains.state import Domain, Journey, Unit
from engine.domains.war.patrols import barred_by, full_patrols
from engine.domains.war.travel import (
    SHUT_IN,
    days_along,
    days_text,
    fastest,
    outward,
    shut_in,
    stretch,
)


@asks("destination", "place", "Where to?", SHUT_IN, wording="to {}")
def ask_destination(plan: Plan) -> Iterator[Option]:
    sight, unit, wanted = plan.sight, plan.unit, plan.picks.get("place")
    if shut_in(plan):
        return
    if wanted is not None:
        if sight.on_map(wanted) and wanted != unit.hex:
            yield Option(wanted, wanted)
        return
    towns = {rival.seat: rival.name for rival in sight.rivals()}
    named = (
        {site.hex: f"Your {site.name}" for site in reversed(plan.own.sites)} | towns | {plan.own.seat: "Home"}
    )
    month = plan.rules.war.days_per_month
    every = [
        (name, days)
        for name, days, _ in outward(sight, unit.hex)
        if days and (days <= month or name in named)
    ]
    for name, days in sorted(every, key=lambda each: each[0] not in named):
        yield Option(name, name, detail=f"{named.get(name) or sight.describe_land(name)} · {days_text(days)}")


@procedure("set_out")
def set_out(attempt: Attempt, task: Task) -> None:
    unit, place = attempt.plan.unit, attempt.plan.picks["place"]
    route = fastest(attempt.plan.sight, unit.hex, place)
    unit.journey = Journey(route=route) if route else None
    by = f", by {listing(route[:-1], most=8)}" if len(route) > 1 else ""
    attempt.say(f"It sets out for {place}{by}." if route else f"It is already at {place}.")


def travel_on(month: Month, domain: Domain, unit: Unit) -> bool:
    """A month of its journey. An enemy's patrol is met in its hex, and a stranger's at the edge of it."""
    journey = unit.journey
    assert journey is not None
    days = journey.days + month.rules.war.days_per_month
    steps, journey.days = stretch(PublicSight(month.turn), journey.route, days, journey.lots or 1)
    for name in steps:
        if barrier := barred_by(month, full_patrols(month), domain, name, convoy=bool(journey.lots)):
            if at_war(domain, barrier) and not journey.lots:
                unit.hex, unit.moved_in = name, month.number
                month.pool("intrusions", set[tuple[int, str]]).add((barrier.id, name))
            halt = f" It waits at {unit.hex}." if unit.hex != name else ""
            month.tell(domain, f"A patrol of {barrier.name} stopped {unit.name} at {name}.{halt}")
            month.tell(barrier, f"Your patrol at {name} stopped {unit.name} of {domain.name}.")
            journey.days, unit.journey = 0, journey if journey.lots else None
            return False
        unit.hex, unit.moved_in = journey.route.pop(0), month.number
    if journey.route:
        left = days_along(PublicSight(month.turn), journey.route) * (journey.lots or 1) - journey.days
        month.tell(domain, f"{unit.name} is at {unit.hex}, with {counted(left, 'day')} to go.")
    elif not journey.lots:
        unit.journey = None
        month.tell(domain, f"{unit.name} has reached {unit.hex}.")
    return not journey.route


def march_all(month: Month) -> None:
    """All at once: the patrols are counted before anyone moves."""
    full_patrols(month)
    for domain in month.domains:
        for unit in domain.units:
            if unit.journey and not unit.journey.lots and unit.fit:
                travel_on(month, domain, unit)
    # A patrol that covers several hexes gathers where an enemy is, and can meet only one.
    intrusions = month.pool("intrusions", set[tuple[int, str]])
    for domain in month.domains if intrusions else ():
        for unit in domain.units:
            if met := [name for name in unit.patrolling if (domain.id, name) in intrusions]:
                unit.hex = met[0]


def turn_back(public: PublicSight, domain: Domain, unit: Unit) -> None:
    """Head for home, with whatever is still being carried."""
    journey, route = unit.journey or Journey(route=[]), fastest(public, unit.hex, domain.seat)
    unit.journey = Journey(route=route, cargo=journey.cargo, lots=journey.lots, to=domain.id)
    if not route and not journey.lots:
        unit.journey = None

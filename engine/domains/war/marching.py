"""Moving over the map: marches, patrols and convoys."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import ceil

from engine.core.effects import Task, procedure
from engine.core.names import counted, listing, number
from engine.core.questions import Option
from engine.domains.attempt import Attempt
from engine.domains.hexes import around
from engine.domains.menus import spare
from engine.domains.month import Month, closes
from engine.domains.plan import Plan, asks, costs, never
from engine.domains.sight import Commons
from engine.domains.state import Amounts, Domain, Journey, Unit
from engine.domains.war.muster import unit_speed
from engine.domains.war.travel import days_into, fastest, outward, stretch, units_to_patrol

SHUT_IN = "it is shut in by the siege"
ALONE = "-"
MOST_EXTRA_HEXES = 3


def shut_in(plan: Plan) -> bool:
    return bool(plan.own.besieged_by) and plan.unit.hex == plan.own.seat


def in_range(plan: Plan, only: str | None = None) -> dict[str, int]:
    """The days to each hex within a month's march. With `only`, the search stops there."""
    key, most = (plan.unit.hex, shut_in(plan)), 0 if shut_in(plan) else plan.book.war.days_per_month
    if key not in plan.sight.ranges:
        found = {}
        for name, days, _ in outward(plan.sight, plan.unit.hex, most):
            found[name] = days
            if name == only:
                return found
        plan.sight.ranges[key] = found
    return plan.sight.ranges[key]


def too_far(plan: Plan, name: str) -> str:
    if name in in_range(plan, name if plan.picks.get("place") == name else None):
        return ""
    return SHUT_IN if shut_in(plan) else "it is more than a month's march away, so March nearer first"


def days_text(days: int) -> str:
    return f"{counted(days, 'day')} away" if days else "here"


@asks("place", "Where to?", SHUT_IN, wording="to {}")
def ask_destination(plan: Plan) -> Iterator[Option]:
    sight, unit, wanted = plan.sight, plan.unit, plan.picks.get("place")
    if shut_in(plan):
        return
    if wanted is not None:
        yield from [Option(wanted, wanted)] * (sight.land(wanted) is not None and wanted != unit.hex)
        return
    towns = {rival.seat: rival.name for rival in sight.rivals()}
    named = (
        {site.hex: f"Your {site.name}" for site in reversed(plan.own.sites)} | towns | {plan.own.seat: "Home"}
    )
    month = plan.book.war.days_per_month
    every = [
        (name, days)
        for name, days, _ in outward(sight, unit.hex)
        if days and (days <= month or name in named)
    ]
    for name, days in sorted(every, key=lambda each: each[0] not in named):
        yield Option(name, name, detail=f"{named.get(name) or sight.describe_land(name)} · {days_text(days)}")


@procedure
def set_out(attempt: Attempt, task: Task) -> None:
    unit, place = attempt.plan.unit, attempt.plan.picks["place"]
    route = fastest(attempt.plan.sight, unit.hex, place)
    unit.journey = Journey(route=route) if route else None
    by = f", by {listing(route[:-1], most=8)}" * bool(route[1:])
    attempt.say(f"It sets out for {place}{by}." if route else f"It is already at {place}.")


def _needed(plan: Plan, name: str) -> Fraction:
    land = plan.sight.land(name)
    assert land is not None
    return units_to_patrol(plan.book, land, unit_speed(plan.book, plan.unit))


def _beat_text(needed: Fraction) -> str:
    return f"needs {ceil(needed)} such units to close" if needed > 1 else "this unit can close it"


@asks("place", "Which hex?", "none of your land is within a month's march")
def ask_beat(plan: Plan) -> Iterator[Option]:
    wanted = plan.picks.get("place")
    near = in_range(plan, wanted)
    for name in (name for name in plan.sight.reach if name in near and wanted in (None, name)):
        yield Option(
            name,
            name,
            detail=f"{plan.sight.describe_land(name)} · {_beat_text(_needed(plan, name))}",
        )


@asks("also", "Cover the hexes beside it too?", wording="{}")
def ask_wider_beat(plan: Plan) -> Iterator[Option]:
    middle = plan.picks["place"]
    left = 1 - _needed(plan, middle)
    yield Option(ALONE, "that hex alone")
    beside = {
        name: _needed(plan, name)
        for name in around(middle)[1:]
        if plan.sight.land(name) and not shut_in(plan)
    }
    for count in range(MOST_EXTRA_HEXES, 0, -1):
        for names in combinations([name for name, need in beside.items() if need <= left], count):
            if sum(beside[name] for name in names) <= left:
                yield Option(".".join(names), f"and {listing(names)}")


def _settled_patrols(month: Month) -> dict[str, list[int]]:
    return _full_patrols(month)


@procedure
def patrol(attempt: Attempt, task: Task) -> None:
    """Those already on their hex take it up first, and can stop those who are on the way to theirs."""
    month, plan, unit, place = attempt.month, attempt.plan, attempt.plan.unit, attempt.plan.picks["place"]
    beat = [place, *filter(None, plan.picks["also"].strip(ALONE).split("."))]
    unit.patrolling = beat if unit.hex == place else []

    def go_there() -> None:
        settled = month.for_this_stage(_settled_patrols)
        for name in fastest(plan.sight, unit.hex, place):
            if barrier := barred_by(month, settled, attempt.domain, name):
                attempt.say(f"A patrol of {barrier.name} stopped it at {name}.")
                return
            unit.hex, unit.moved_in = name, month.number
        unit.patrolling = beat
        month.afterwards.append(report)

    def report() -> None:
        thin = attempt.domain.id not in full_patrols(month).get(place, ())
        short = f" It is too thin to close the hex, which needs {_needed(plan, place)} such units." * thin
        attempt.say(f"It patrols {listing(beat)}.{short}")

    month.afterwards.append(go_there)


def _full_patrols(month: Month) -> dict[str, list[int]]:
    commons = Commons(month.turn)
    shares: dict[tuple[str, int], Fraction] = defaultdict(Fraction)
    for domain in month.domains:
        for unit in (unit for unit in domain.units if unit.fit):
            for name, land in ((name, commons.land(name)) for name in unit.patrolling):
                assert land is not None
                shares[name, domain.id] += 1 / units_to_patrol(month.book, land, unit_speed(month.book, unit))
    found = defaultdict(list)
    for name, owner in (key for key, share in shares.items() if share >= 1):
        found[name].append(owner)
    return found


def full_patrols(month: Month) -> dict[str, list[int]]:
    """For each hex, the domains that patrol it with as many units as it needs."""
    return month.for_this_stage(_full_patrols)


def at_war(one: Domain, other: Domain) -> bool:
    return one.relation(other.id).dispute == "war"


def barred_by(
    month: Month, patrols: dict[str, list[int]], domain: Domain, name: str, convoy: bool = False
) -> Domain | None:
    """Only an enemy stops a convoy, or keeps a unit from its own Town."""
    others = [month.world.domains[key] for key in patrols.get(name, ()) if key != domain.id]
    strangers = [other for other in others if not domain.relation(other.id).allied]
    enemies = [other for other in strangers if at_war(domain, other)]
    return next(iter(enemies or ([] if convoy or name == domain.seat else strangers)), None)


def _intrusions(month: Month) -> set[tuple[int, str]]:
    return set()


def travel_on(month: Month, domain: Domain, unit: Unit) -> bool:
    """A month of its journey. An enemy's patrol is met in its hex, and a stranger's at the edge of it."""
    journey = unit.journey
    assert journey is not None
    days = journey.days + month.book.war.days_per_month
    steps, journey.days = stretch(Commons(month.turn), journey.route, days, journey.lots or 1)
    for name in steps:
        if barrier := barred_by(month, full_patrols(month), domain, name, convoy=bool(journey.lots)):
            if at_war(domain, barrier) and not journey.lots:
                unit.hex, unit.moved_in = name, month.number
                month.for_this_stage(_intrusions).add((barrier.id, name))
            halt = f" It waits at {unit.hex}." * (unit.hex != name)
            month.tell(domain, f"A patrol of {barrier.name} stopped {unit.name} at {name}.{halt}")
            month.tell(barrier, f"Your patrol at {name} stopped {unit.name} of {domain.name}.")
            journey.days, unit.journey = 0, journey if journey.lots else None
            return False
        unit.hex, unit.moved_in = journey.route.pop(0), month.number
    if journey.route:
        left = (
            sum(days_into(Commons(month.turn), name) for name in journey.route) * (journey.lots or 1)
            - journey.days
        )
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
    intrusions = month.for_this_stage(_intrusions)
    for domain in month.domains if intrusions else ():
        for unit in domain.units:
            if met := [name for name in unit.patrolling if (domain.id, name) in intrusions]:
                unit.hex = met[0]


def _road_days(plan: Plan, seat: str) -> int:
    return sum(days_into(plan.sight, name) for name in fastest(plan.sight, plan.own.seat, seat))


@asks("rival", "To whom?", "there is no other domain", wording="to {}")
def ask_consignee(plan: Plan) -> Iterator[Option]:
    away = f"it must start from the Town, at {plan.own.seat}" * (plan.unit.hex != plan.own.seat)
    for rival in plan.sight.rivals(plan.picks.get("rival")):
        yield never(rival.id, rival.name, away or SHUT_IN * shut_in(plan), f"at {rival.seat}")


@asks("cargo", "Carrying what?", wording="")
def ask_cargo(plan: Plan) -> Iterator[Option]:
    for key, resource in plan.book.resources.items():
        have = spare(plan, key)
        yield Option(
            key,
            resource.name,
            detail=f"{number(have)} to spare",
            blocked="there is nothing to spare" * (have < 1),
        )


@asks("amount", "How much?")
def ask_load(plan: Plan) -> Iterator[Option]:
    rival = plan.sight.neighbour(plan.number("rival"))
    days = _road_days(plan, rival.seat) if rival and "amount" not in plan.picks else 0
    for lots in range(1, plan.book.war.most_lots + 1):
        yield Option(
            str(lots), plan.book.amounts({plan.picks["cargo"]: lots}), detail=counted(days * lots, "day")
        )


@costs
def cost_of_load(plan: Plan) -> Amounts:
    return {plan.picks["cargo"]: plan.number("amount")}


@procedure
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
    attempt.say(f"{plan.book.amounts({key: lots})} sets out by {listing(route, most=8)}, {days} in all.")


def turn_back(commons: Commons, domain: Domain, unit: Unit) -> None:
    """Head for home, with whatever is still being carried."""
    journey, route = unit.journey or Journey(route=[]), fastest(commons, unit.hex, domain.seat)
    unit.journey = Journey(route=route, cargo=journey.cargo, lots=journey.lots, to=domain.id)
    if not route and not journey.lots:
        unit.journey = None


def _unload(month: Month, domain: Domain, unit: Unit, journey: Journey) -> None:
    taker, goods = month.world.domains.get(journey.to), month.book.amounts({journey.cargo: journey.lots})
    if taker and taker.besieged_by:
        month.tell(domain, f"{unit.name} cannot bring its {goods} through the siege of {taker.name}.")
        return
    if taker:
        month.deliver(taker, journey.cargo, journey.lots, f"convoy from {domain.name}")
        journey.lots = 0
        month.tell(domain, f"{unit.name} has delivered {goods} to {taker.name}.")
    turn_back(Commons(month.turn), domain, unit)


@closes("trade")
def _move_convoys(month: Month) -> None:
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

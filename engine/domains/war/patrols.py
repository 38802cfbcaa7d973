"""Patrols, and whom they stop."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import ceil

from engine.core.effects import Task, procedure
from engine.core.names import listing
from engine.core.questions import Option
from engine.domains.map.hexes import around
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.orders.diplomacy import at_war
from engine.domains.planning.plan import Plan, asks
from engine.domains.planning.sight import PublicSight
from engine.domains.state import Domain
from engine.domains.war.muster import unit_speed
from engine.domains.war.travel import (
    fastest,
    in_range,
    shut_in,
    units_to_patrol,
)

ALONE = "-"
MOST_EXTRA_HEXES = 3


def _needed(plan: Plan, name: str) -> Fraction:
    return units_to_patrol(plan.rules, plan.sight.land(name), unit_speed(plan.rules, plan.unit))


def _beat_text(needed: Fraction) -> str:
    return f"needs {ceil(needed)} such units to close" if needed > 1 else "this unit can close it"


@asks("beat", "place", "Which hex?", "none of your land is within a month's march")
def ask_beat(plan: Plan) -> Iterator[Option]:
    wanted = plan.picks.get("place")
    near = in_range(plan, wanted)
    for name in (name for name in plan.sight.reach if name in near):
        yield Option(
            name,
            name,
            detail=f"{plan.sight.describe_land(name)} · {_beat_text(_needed(plan, name))}",
        )


@asks("wider_beat", "also", "Cover the hexes beside it too?", wording="{}")
def ask_wider_beat(plan: Plan) -> Iterator[Option]:
    middle = plan.picks["place"]
    left = 1 - _needed(plan, middle)
    yield Option(ALONE, "that hex alone")
    beside = {
        name: _needed(plan, name)
        for name in around(middle)[1:]
        if plan.sight.on_map(name) and not shut_in(plan)
    }
    for count in range(MOST_EXTRA_HEXES, 0, -1):
        for names in combinations([name for name, need in beside.items() if need <= left], count):
            if sum(beside[name] for name in names) <= left:
                yield Option(".".join(names), f"and {listing(names)}")


def _settled_patrols(month: Month) -> dict[str, list[int]]:
    return _full_patrols(month)


@procedure("patrol")
def patrol(attempt: Attempt, task: Task) -> None:
    """Those already on their hex take it up first, and can stop those who are on the way to theirs."""
    month, plan, unit, place = attempt.month, attempt.plan, attempt.plan.unit, attempt.plan.picks["place"]
    beat = [place, *filter(None, plan.picks["also"].strip(ALONE).split("."))]
    unit.patrolling = tuple(beat) if unit.hex == place else ()

    def go_there() -> None:
        settled = month.for_this_stage(_settled_patrols)
        for name in fastest(plan.sight, unit.hex, place):
            if barrier := barred_by(month, settled, attempt.domain, name):
                attempt.say(f"A patrol of {barrier.name} stopped it at {name}.")
                return
            unit.hex, unit.moved_in = name, month.number
        unit.patrolling = tuple(beat)
        month.afterwards.append(report)

    def report() -> None:
        text = f"It patrols {listing(beat)}."
        if attempt.domain.id not in full_patrols(month).get(place, ()):
            text += f" It is too thin to close the hex, which needs {_needed(plan, place)} such units."
        attempt.say(text)

    month.afterwards.append(go_there)


def _full_patrols(month: Month) -> dict[str, list[int]]:
    public = PublicSight(month.turn)
    shares: dict[tuple[str, int], Fraction] = defaultdict(Fraction)
    for domain in month.domains:
        for unit in (unit for unit in domain.units if unit.fit):
            for name in unit.patrolling:
                needed = units_to_patrol(month.rules, public.land(name), unit_speed(month.rules, unit))
                shares[name, domain.id] += 1 / needed
    found = defaultdict(list)
    for name, owner in (key for key, share in shares.items() if share >= 1):
        found[name].append(owner)
    return found


def full_patrols(month: Month) -> dict[str, list[int]]:
    """For each hex, the domains that patrol it with as many units as it needs."""
    return month.for_this_stage(_full_patrols)


def barred_by(
    month: Month, patrols: dict[str, list[int]], domain: Domain, name: str, convoy: bool = False
) -> Domain | None:
    """Only an enemy stops a convoy, or keeps a unit from its own Town."""
    others = [month.world.domains[key] for key in patrols.get(name, ()) if key != domain.id]
    strangers = [other for other in others if not domain.relation(other.id).allied]
    enemies = [other for other in strangers if at_war(domain, other)]
    return next(iter(enemies or ([] if convoy or name == domain.seat else strangers)), None)

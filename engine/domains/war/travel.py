"""Days across the map, the fastest routes, what a unit can reach, and how many it takes to patrol."""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush

from engine.core.names import counted
from engine.domains.map.hexes import around
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Land, PublicSight, Sight
from engine.domains.rules import DomainRules

SHUT_IN = "it is shut in by the siege"
_COLUMNS = {"road": 0, "trail": 1, "wild": 2}


def days_across(rules: DomainRules, land: Land) -> int:
    column = _COLUMNS[land.route]
    days = rules.terrains[land.terrain].days[column]
    return days + rules.war.forest_days[column] if land.forest else days


def units_to_patrol(rules: DomainRules, land: Land, speed: int) -> Fraction:
    column, rows = _COLUMNS[land.route], rules.war.patrols
    multiplier = rules.terrains[land.terrain].patrol[column]
    if land.forest:
        multiplier += rules.war.forest_patrol[column]
    row = rows[max((least for least in rows if least <= speed), default=min(rows))]
    return row[multiplier - 1] if multiplier <= len(row) else row[-1] * multiplier / len(row)


def days_along(public: PublicSight, route: list[str]) -> int:
    return sum(days_across(public.rules, public.land(name)) for name in route)


def outward(public: PublicSight, start: str, most_days: int | None = None) -> Iterator[tuple[str, int, str]]:
    """Each hex with its days from the start and the hex before it, nearest first."""
    frontier, seen = [(0, start, start)], {start}
    while frontier:
        days, name, before = heappop(frontier)
        if most_days is not None and days > most_days:
            return
        yield name, days, before
        # A hex costs the same from every side, so the first way found into it is the fastest.
        for step in around(name)[1:]:
            if step not in seen and public.on_map(step):
                seen.add(step)
                heappush(frontier, (days + days_across(public.rules, public.land(step)), step, name))


def near_town(sight: Sight, name: str) -> bool:
    """Whether a specialist could get there from the Town within the month."""
    return any(each == name for each, _, _ in outward(sight, sight.own.seat, sight.rules.war.days_per_month))


def fastest(public: PublicSight, start: str, end: str) -> list[str]:
    """The hexes to enter, in order."""
    came_from = {}
    for name, _, before in outward(public, start):
        came_from[name] = before
        if name == end:
            break
    route = [end]
    while route[-1] != start:
        route.append(came_from[route[-1]])
    return route[-2::-1]


def stretch(public: PublicSight, route: list[str], days: int, lots: int = 1) -> tuple[list[str], int]:
    """The hexes of a route that can be entered in this many days, and the days left over."""
    for count, name in enumerate(route):
        needed = days_across(public.rules, public.land(name)) * lots
        if needed > days:
            return route[:count], days
        days -= needed
    return list(route), days


def shut_in(plan: Plan) -> bool:
    return bool(plan.own.besieged_by) and plan.unit.hex == plan.own.seat


def in_range(plan: Plan, only: str | None = None) -> dict[str, int]:
    """The days to each hex within a month's march. With `only`, to that one alone, where the search stops."""
    key, most = (plan.unit.hex, shut_in(plan)), 0 if shut_in(plan) else plan.rules.war.days_per_month
    if key not in plan.sight.ranges:
        found = {}
        for name, days, _ in outward(plan.sight, plan.unit.hex, most):
            found[name] = days
            if name == only:
                return {name: days}
        plan.sight.ranges[key] = found
    found = plan.sight.ranges[key]
    return found if only is None else {name: days for name, days in found.items() if name == only}


def too_far(plan: Plan, name: str) -> str:
    if name in in_range(plan, name if plan.picks.get("place") == name else None):
        return ""
    return SHUT_IN if shut_in(plan) else "it is more than a month's march away, so March nearer first"


def days_text(days: int) -> str:
    return f"{counted(days, 'day')} away" if days else "here"

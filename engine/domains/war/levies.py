"""Raising and equipping units."""

from collections.abc import Iterator

from engine.core.effects import Task, procedure
from engine.core.names import counted
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.people import hits_at, make_unit
from engine.domains.planning.plan import COSTS, Plan, asks, never
from engine.domains.state import Amounts, Body

MAX_UNITS = 50
RECRUITS = "recruits"


@asks("levy", "levy", "Of what kind?")
def ask_levy(plan: Plan) -> Iterator[Option]:
    full = f"a domain can have at most {MAX_UNITS} units" if len(plan.own.units) >= MAX_UNITS else ""
    for key, levy in plan.rules.war.levies.items():
        yield never(key, levy.name, full, "Armed and drilled" if levy.gear else "Farm tools, and no drill")


@COSTS.register("levy")
def cost_of_levy(plan: Plan) -> Amounts:
    return plan.rules.war.levies[plan.picks["levy"]].cost


@procedure("raise_unit")
def raise_unit(attempt: Attempt, task: Task) -> None:
    levy = attempt.rules.war.levies[attempt.plan.picks["levy"]]
    unit = make_unit(attempt, attempt.domain, attempt.purpose, levy.name)
    unit.gear, unit.raised_in = tuple(levy.gear), attempt.month.number
    attempt.say(f"{unit.name} musters at {unit.hex}.")


def _empty_places(plan: Plan) -> int:
    """Soldiers who are lost leave empty places, as the dead do."""
    return plan.rules.numbers.unit_size - len(plan.unit.present)


@asks("gear", "gear", "With what?", "it has everything")
def ask_gear(plan: Plan) -> Iterator[Option]:
    unit = plan.unit
    away = f"it must be at the Town, at {plan.own.seat}" if unit.hex != plan.own.seat else ""
    if places := _empty_places(plan):
        yield never(RECRUITS, counted(places, "new soldier"), away, "In place of the dead and the lost")
    for key, gear in plan.rules.war.gear.items():
        if key not in unit.gear:
            yield never(key, gear.name, away, gear.text)


@COSTS.register("gear")
def cost_of_gear(plan: Plan) -> Amounts:
    key = plan.picks["gear"]
    return {"population": _empty_places(plan)} if key == RECRUITS else plan.rules.war.gear[key].cost


@procedure("equip")
def equip(attempt: Attempt, task: Task) -> None:
    plan, unit, key = attempt.plan, attempt.plan.unit, attempt.plan.picks["gear"]
    if key == RECRUITS:
        fresh = [Body(hits=hits_at(plan.rules, unit.level)) for _ in range(_empty_places(plan))]
        unit.soldiers = [*unit.present, *fresh]
        attempt.say(f"{unit.name} is at full strength.")
    else:
        unit.gear += (key,)
        attempt.say(plan.rules.war.gear[key].text, plan.rules.war.gear[key].name)

"""Step 2: income and upkeep, and the debt checks that also follow later steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from engine.core.effects import Task, later, procedure
from engine.core.names import counted, number
from engine.core.questions import QUESTIONS, Option
from engine.core.report import Heading, Line, Note
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.buildings import demolish
from engine.settlement.costs import cost_text, option_for
from engine.settlement.effects.basic import Change
from engine.settlement.rules import Cost, Position, Turn
from engine.settlement.state import Stage
from engine.settlement.stats import change
from engine.settlement.steps.progress import end_step
from engine.settlement.steps.stages import require_stage
from engine.settlement.systems.triggers import at_moment


@dataclass(slots=True)
class Budget:
    """One phase's accounts. The preview and the charge are the same object."""

    income: Cost
    upkeep: int
    food: int
    lines: list[Line]


def budget(position: Position) -> Budget:
    settlement, rules, numbers = position.state.settlement, position.rules, position.rules.numbers
    buildings = [rules.buildings[key] for key in settlement.buildings]
    income: Cost = {"credits": 0}
    earned: list[Line] = []
    for key, building in zip(settlement.buildings, buildings, strict=True):
        gives = building.income
        if rules.site(key) in settlement.besieged:
            earned.append(Note(f"{building.name}: stopped by the siege"))
            continue
        if building.territorial:
            gives = gives | {"credits": max(0, gives.get("credits", 0) + settlement.territory)}
        if gives:
            earned.append(Note(f"{building.name}: {cost_text(rules, gives) or 'nothing'}"))
        for stat, amount in gives.items():
            income[stat] = income.get(stat, 0) + amount
    for modifier in settlement.modifiers_of("income"):
        amount = max(modifier.amount, -income["credits"])
        income["credits"] += amount
        earned.append(Note(f"{modifier.name}: {number(amount)} Credits"))

    blocks, pilots = settlement.population // numbers.population_block, len(settlement.active)
    food = settlement.food + income.get("food", 0)
    costs = [
        ("Base", numbers.base_upkeep),
        (f"Population {settlement.population}", blocks * numbers.upkeep_per_block),
        (counted(pilots, "pilot"), pilots * numbers.upkeep_per_pilot),
        *((building.name, building.upkeep) for building in buildings if building.upkeep),
        *([(f"{food} Food eaten", -food * numbers.food_saves)] if food else []),
    ]
    upkeep = max(0, sum(amount for _, amount in costs))
    lines = [
        Heading(f"Income: {cost_text(rules, income) or 'none'}"),
        *earned,
        Heading(f"Upkeep: {upkeep} Credits"),
        *(Note(f"{name}: {number(amount)}") for name, amount in costs),
    ]
    return Budget(income, upkeep, food, lines)


class Upkeep(Command):
    do: Literal["upkeep"] = "upkeep"
    log_group = "upkeep"

    def run(self, turn: Turn) -> None:
        require_stage(turn, Stage.UPKEEP)
        accounts = budget(turn)
        net = accounts.income["credits"] - accounts.upkeep
        turn.section("Income and upkeep", tone="good" if net > 0 else "neutral")
        turn.add(*accounts.lines, Heading("Result"))
        settlement = turn.state.settlement
        charged = settlement.debt_charged
        for key, amount in accounts.income.items():
            change(turn, key, amount, "income")
        change(turn, "food", -accounts.food, "eaten")
        change(turn, "credits", -accounts.upkeep, "upkeep")
        if settlement.credits < 0:
            # Income that upkeep swallows at once has not cleared the debt.
            settlement.debt_charged = charged
        turn.state.this_phase.upkeep_paid = accounts.upkeep
        turn.run([*at_moment(turn, "upkeep", settlement.active), later(check_debt), *end_step(Stage.EVENT)])


@procedure("repeat_upkeep", anywhere=True)
def repeat_upkeep(turn: Turn, task: Task) -> None:
    change(turn, "credits", -turn.state.this_phase.upkeep_paid, "upkeep again")


@procedure("check_debt", anywhere=True)
def check_debt(turn: Turn, task: Task) -> None:
    settlement, this_phase, numbers = turn.state.settlement, turn.state.this_phase, turn.rules.numbers
    debt = -settlement.credits
    if debt <= 0:
        return
    this_phase.debt_found = True
    settlement.solvent_phases = 0
    steps = -(-debt // numbers.debt_step)
    if steps > settlement.debt_charged:
        turn.section("Debt", tone="bad")
        turn.say(
            f"{debt} Credits are owed. Each {numbers.debt_step}, or part of it, costs 1 Instability once."
        )
        change(turn, "instability", steps - settlement.debt_charged)
        settlement.debt_charged = steps
    if debt > numbers.debt_limit and not this_phase.measure_taken:
        this_phase.measure_taken = True
        text = f"The settlement owes {debt} Credits and is bankrupt. It must take one Desperate Measure."
        turn.ask("measure", "Desperate Measure", text=text, asks="vote", blocking=True)


@procedure("count_solvency")
def count_solvency(turn: Turn, task: Task) -> None:
    """Runs after the last debt check of a phase."""
    this_phase = turn.state.this_phase
    turn.state.settlement.solvent_phases += not (this_phase.debt_found or this_phase.solvency_counted)
    this_phase.solvency_counted = True


@QUESTIONS.register("measure")
def _measures(position: Position, prompt: Prompt) -> Iterator[Option]:
    for key in position.state.settlement.buildings:
        building = position.rules.buildings[key]
        price = building.cost.get("credits", 0) * position.rules.numbers.building_sale_percent // 100
        then = [later(demolish, key), Task(Change(stat="credits", by=price, why="building sold"))]
        yield Option(f"sell.{key}", f"Sell the {building.name}", then, f"+{price} Credits")
    for choice in position.rules.desperate_measures:
        yield option_for(position, choice)


@procedure("conscript", anywhere=True)
def conscript(turn: Turn, task: Task) -> None:
    change(turn, "conscripts", turn.state.settlement.conscription)
    turn.say("They join the next mission. Each who dies costs 1 Population.")

"""Step 5: recovery, Grit, and what the bargains cost after a mission."""

from collections.abc import Iterator
from typing import Literal

from engine.core.effects import Task, later, procedure, tasks
from engine.core.tables import RollOn
from engine.core.turn import Command
from engine.settlement.pilots.bargains import offer_bargains
from engine.settlement.rules import Sequence, Turn
from engine.settlement.state import Pilot, Stage
from engine.settlement.stats import change_pilot
from engine.settlement.steps.stages import require_stage
from engine.settlement.systems.triggers import at_moment

GRIT_TRIGGERS: tuple[Sequence, ...] = ("near_death", "witness", "boss", "brink", "veteran")


class Care(Command):
    """Rolls recoveries, then each Grit trigger in the printed order, then bargains; each in roster order."""

    do: Literal["care"] = "care"
    log_group = "care"

    def run(self, turn: Turn) -> None:
        require_stage(turn, Stage.CARE)
        pilots = turn.state.settlement.active
        due = [task for pilot in pilots for task in _recoveries(pilot)]
        for pilot in pilots:
            if pilot.survived >= turn.rules.numbers.veteran_missions and not pilot.veteran:
                pilot.veteran = 1
                pilot.grit_triggers.append("veteran")
        for trigger in GRIT_TRIGGERS:
            for pilot in pilots:
                due += [later(try_for_grit, trigger, subject=pilot.id)] * pilot.grit_triggers.count(trigger)
        for pilot in pilots:
            if pilot.flew and pilot.bargain:
                due += tasks(turn.rules.bargains[pilot.bargain].after_mission, pilot.id)
            pilot.grit_triggers.clear()
        turn.section("Pilot care")
        if not due:
            turn.say("Nobody needs a recovery roll or a Grit check.")
        turn.run([*due, *at_moment(turn, "care", pilots), later(offer_bargains)])


def _recoveries(pilot: Pilot) -> Iterator[Task]:
    for injury in pilot.injuries:
        if injury.severity == "minor":
            roll = RollOn(table="recovery", label=f"{pilot.name}'s recovery from {injury.name}")
            yield Task(roll, pilot.id, injury.id)


@procedure("hasten_recovery", anywhere=True, needs_pilot=True)
def hasten_recovery(turn: Turn, task: Task) -> Iterator[Task]:
    # It can come due phases later, when the pilot has gone.
    if pilot := turn.state.settlement.pilot(task.subject):
        change_pilot(turn, pilot, "downtime", -min(pilot.downtime, turn.rules.numbers.days_per_phase))
        yield from _recoveries(pilot)


@procedure("try_for_grit")
def try_for_grit(turn: Turn, task: Task, trigger: Sequence) -> list[Task]:
    pilot, effects = turn.state.settlement.pilot(task.subject), turn.rules.sequences[trigger]
    if pilot is None:
        # They left while a vote held this up.
        return []
    if pilot.grit >= turn.rules.pilot_stats["grit"].max:
        turn.say(f"{pilot.name} already has all the Grit there is.")
        return []
    rolled = any(isinstance(effect, RollOn) for effect in effects)
    return [*tasks(effects, pilot.id), *([later(spend_grit_bonus, subject=pilot.id)] if rolled else [])]


@procedure("spend_grit_bonus")
def spend_grit_bonus(turn: Turn, task: Task) -> None:
    settlement = turn.state.settlement
    settlement.modifiers = [
        m for m in settlement.modifiers if m.stat != "grit_check" or m.pilot not in (None, task.subject)
    ]

"""Moving on: the end of a step, milestones, collapse, the next phase and the campaign's end."""

from collections.abc import Iterator
from typing import Literal

from engine.core.effects import Task, later, procedure, tasks
from engine.core.names import counted
from engine.core.questions import QUESTIONS, Option
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.effects.basic import for_pilots
from engine.settlement.measures import meets
from engine.settlement.pilots.pilots import bury
from engine.settlement.rules import Pacing, Position, Turn
from engine.settlement.state import Stage, ThisPhase
from engine.settlement.stats import change, change_pilot
from engine.settlement.steps.recap import figures, recap


def end_step(then: Stage) -> list[Task]:
    return [*step_checks(), later(enter_stage, then)]


def step_checks() -> list[Task]:
    return [later(check_collapse), later(check_milestones)]


@procedure("enter_stage")
def enter_stage(turn: Turn, task: Task, stage: str) -> None:
    turn.state.stage = Stage(stage)


@procedure("check_milestones")
def check_milestones(turn: Turn, task: Task) -> Iterator[Task]:
    settlement = turn.state.settlement
    for key, milestone in turn.rules.milestones.items():
        if key not in settlement.milestones and meets(turn, milestone.at_least):
            yield later(earn_milestone, key)


@procedure("earn_milestone")
def earn_milestone(turn: Turn, task: Task, key: str) -> Iterator[Task]:
    milestone = turn.rules.milestones[key]
    turn.state.settlement.milestones.append(key)
    turn.section(f"Milestone: {milestone.name}", tone="good")
    turn.say(milestone.unlocks)
    yield from tasks(milestone.effects, source=key)
    yield from for_pilots(turn, milestone.pilot_effects, turn.state.settlement.pilots, key)


def pacing(position: Position) -> Pacing:
    """The stage of the campaign that the next mission belongs to."""
    upcoming = position.state.settlement.missions + 1
    reached = [stage for stage in position.rules.pacing if stage.from_mission <= upcoming]
    # A pack's stages are listed last, wherever they begin, and win a tie.
    return max(reversed(reached), key=lambda stage: stage.from_mission)


def collapse_cause(position: Position) -> str:
    settlement = position.state.settlement
    unrest = settlement.instability - settlement.stability
    if settlement.population == 0:
        return "Nobody is left: the population is 0."
    if unrest >= position.rules.numbers.collapse_at:
        return f"Order has broken down: Instability exceeds Stability by {unrest}."
    return ""


@procedure("check_collapse")
def check_collapse(turn: Turn, task: Task) -> None:
    cause = collapse_cause(turn)
    if cause and not turn.state.this_phase.reprieved:
        turn.section("The settlement is collapsing", tone="bad")
        turn.say(f"{cause} The GM decides whether this is the end.")
        turn.ask("collapse", "Collapse", text=cause, asks="gm", blocking=True)


@QUESTIONS.register("collapse")
def _collapse(position: Position, prompt: Prompt) -> list[Option]:
    ending = [later(end_campaign, f"The settlement collapsed. {prompt.text}")]
    return [
        Option("end", "End the campaign", ending, "The record is kept", warning=_ending_warning(position)),
        Option("reprieve", "Play on", [later(reprieve)], "Collapse is checked again next phase"),
    ]


@procedure("reprieve")
def reprieve(turn: Turn, task: Task) -> None:
    turn.state.this_phase.reprieved = True
    turn.say("The settlement holds on for one more phase.")


def _ending_warning(position: Position) -> str:
    warning = "This ends the campaign. Its sheets and log stay readable, but nothing more is played."
    if position.state.home and any(pilot.owed for pilot in position.state.home.pilots):
        warning += " The Exchange calls in its debts, and takes each pilot the treasury cannot pay for."
    return warning


@procedure("end_campaign")
def end_campaign(turn: Turn, task: Task, ending: str) -> None:
    state = turn.state
    turn.section(f"The end of {state.home.name if state.home else 'the campaign'}", ending, tone="neutral")
    if state.home:
        _close_the_books(turn)
    state.prompts.clear()
    state.stage = Stage.ENDED
    state.ending = ending
    turn.halt()


def _close_the_books(turn: Turn) -> None:
    settlement = turn.state.settlement
    for pilot in [pilot for pilot in settlement.pilots if pilot.owed]:
        if settlement.credits >= pilot.owed:
            change(turn, "credits", -pilot.owed, "the Exchange calls in its debt")
            change_pilot(turn, pilot, "owed", -pilot.owed)
        else:
            turn.say(f"{pilot.name} still owes {pilot.owed} Credits. The Exchange takes the body.")
            bury(turn, pilot, "repossessed")
    turn.say(
        f"{counted(settlement.missions, 'mission')} flown, {counted(len(settlement.graves), 'pilot')} "
        f"lost, {counted(len(settlement.milestones), 'milestone')} earned."
    )


class EndCampaign(Command):
    do: Literal["end_campaign"] = "end_campaign"
    log_group = "rulings"

    def run(self, turn: Turn) -> None:
        turn.require_gm("end the campaign")
        turn.confirm(_ending_warning(turn))
        turn.run([later(end_campaign, "The GM has closed the book.")])


@procedure("next_phase")
def next_phase(turn: Turn, task: Task) -> None:
    state, settlement = turn.state, turn.state.settlement
    recap(turn)
    state.phase += 1
    state.rolls.clear()
    if not state.this_phase.offers_closed:
        state.offers = []
    state.this_phase = ThisPhase(opening=figures(turn))
    settlement.drop_modifiers_before(state.phase)
    for pilot in settlement.pilots:
        pilot.downtime = max(0, pilot.downtime - turn.rules.numbers.days_per_phase)
        pilot.flew = False

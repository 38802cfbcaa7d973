"""Keeping the table moving: the open questions, the GM's skips and reopenings, and passed deadlines."""

from typing import Literal

from engine.core.effects import later
from engine.core.errors import Refusal
from engine.core.names import listing
from engine.core.questions import apply_default
from engine.core.turn import Command
from engine.settlement.gm.corrections import Correction
from engine.settlement.pilots import bargains, pilots
from engine.settlement.rules import Turn
from engine.settlement.state import Stage
from engine.settlement.steps import actions, embark
from engine.settlement.steps.actions import Act, actions_left, close_actions
from engine.settlement.steps.care import Care
from engine.settlement.steps.events import Event
from engine.settlement.steps.mission_report import Salvage, close_mission, expire_modifiers, share_spoils
from engine.settlement.steps.progress import end_step, enter_stage, next_phase, step_checks
from engine.settlement.steps.stages import require_running, require_stage, step_name, step_of
from engine.settlement.steps.upkeep import Upkeep
from engine.settlement.systems.triggers import run_crossings

ONE_PRESS: dict[Stage, Command] = {
    Stage.SALVAGE: Salvage(),
    Stage.UPKEEP: Upkeep(),
    Stage.EVENT: Event(),
    Stage.CARE: Care(),
}
"""The stages that ask nothing of anyone."""
REOPENABLE = (Stage.RETURN, Stage.SALVAGE, Stage.UPKEEP, Stage.EVENT, Stage.ACTIONS, Stage.CARE, Stage.OFFERS)
_STAGE_PROMPTS = ("actions", "bargain", "mission", "deploy")


def sync_prompts(turn: Turn) -> None:
    """Bring the open questions in line with the state. The last answer of a step ends it."""
    run_crossings(turn)
    for part in (pilots, actions, bargains, embark):
        if turn.state.stage is not Stage.ENDED:
            part.sync_prompts(turn)
    # The end of a step can set a trigger off, and that can change who is to be asked.
    if run_crossings(turn):
        sync_prompts(turn)


class MoveOn(Command):
    """End the wait for actions or bargains, so that an absent player holds nobody up."""

    do: Literal["move_on"] = "move_on"
    log_group = "rulings"

    def run(self, turn: Turn) -> None:
        turn.require_gm("move the table on")
        require_stage(turn, Stage.ACTIONS, Stage.BARGAINS)
        if turn.state.stage is Stage.BARGAINS:
            turn.section("The GM moves on")
            turn.say("Bargains that were not answered are declined, for now.")
            turn.state.drop_prompts("bargain")
            return
        if waiting := {prompt.seat for prompt in turn.state.prompts_of("actions")}:
            names = listing(
                (pilot.name for pilot in turn.state.settlement.active if pilot.seat in waiting), most=12
            )
            turn.confirm(f"Some players still have actions, and will lose them.\nYet to finish: {names}.")
        turn.section("The GM ends the actions")
        turn.run(close_actions(turn))


def _stand_down(turn: Turn) -> None:
    """Leave Step 6 with nobody sent out."""
    turn.state.drop_prompts(*_STAGE_PROMPTS)
    if turn.state.stage is not Stage.RETURN:
        turn.state.mission = None
        for pilot in turn.state.settlement.pilots:
            pilot.deploy = None


class Skip(Correction):
    """Pass over the question that holds the table up, or else the rest of the step."""

    do: Literal["skip"] = "skip"

    def run(self, turn: Turn) -> None:
        state, stage, blocker = turn.state, turn.state.stage, turn.state.blocker
        turn.require_gm("skip a step")
        require_running(turn)
        if blocker and blocker.kind not in _STAGE_PROMPTS:
            turn.confirm(f"This passes over “{blocker.title}” with none of its options applied.")
            self.announce(turn, f"The GM skips “{blocker.title}”")
            state.prompts.remove(blocker)
            state.this_phase.reprieved |= blocker.kind == "collapse"
            turn.run(blocker.then)
            return
        if state.mid_battle:
            raise Refusal("The month is half resolved. Finish its battles from the board first.")
        name = "the domains' month" if stage is Stage.MONTH else step_name(stage)
        turn.confirm(f"This skips what is left of {name}, with none of its rolls, costs or choices.")
        self.announce(turn, f"The GM skips {name}")
        state.begun = True
        _stand_down(turn)
        if stage is Stage.RETURN:
            expire_modifiers(turn, [pilot.id for pilot in state.settlement.pilots if pilot.flying])
            close_mission(turn)
        if step_of(stage) == 6:
            state.offers, state.this_phase.offers_closed = [], True
        following = {
            1: [later(share_spoils), *end_step(Stage.UPKEEP)],
            2: end_step(Stage.EVENT),
            3: end_step(Stage.ACTIONS),
            4: end_step(Stage.CARE) if stage is Stage.MONTH else close_actions(turn),
            5: end_step(Stage.OFFERS),
            6: [*step_checks(), later(next_phase), later(enter_stage, Stage.RETURN)],
        }
        turn.run(following[step_of(stage)])


class Reopen(Correction):
    """Go back to an earlier stage of this phase. What it did the first time stands."""

    do: Literal["reopen"] = "reopen"
    stage: Stage

    def run(self, turn: Turn) -> None:
        state, order = turn.state, list(Stage)
        turn.require_gm("reopen a step")
        if state.blocker and state.blocker.kind not in _STAGE_PROMPTS:
            raise Refusal(f"Settle “{state.blocker.title}” first, or pass over it with /gm skip.")
        if state.mid_battle:
            raise Refusal("The month is half resolved. Finish its battles from the board first.")
        if self.stage not in REOPENABLE or order.index(self.stage) >= order.index(state.stage):
            raise Refusal("This phase has not got past that yet. To return to an earlier phase, use /undo.")
        name = "the Salvage roll" if self.stage is Stage.SALVAGE else step_name(self.stage)
        turn.confirm(
            f"The table goes back to {name}, and plays on from there. What has happened stands, so each "
            "step will apply a second time unless you skip it. /undo takes things back instead."
        )
        self.announce(turn, f"The GM reopens {name}")
        _stand_down(turn)
        state.stage = self.stage
        acting = {pilot.seat for pilot in state.settlement.active} & set(state.players)
        if step_of(self.stage) <= 4 and not any(actions_left(turn, seat) for seat in acting):
            state.this_phase.actions_taken.clear()
            turn.say("Every player has their actions again.")


class Lapse(Command):
    """A deadline has passed: apply each harmless default, then go on as far as no one is needed."""

    do: Literal["lapse"] = "lapse"
    log_group = "deadlines"
    sparing: list[int] = []
    """Seats that have chosen, and are only waiting for the GM to roll."""

    def run(self, turn: Turn) -> None:
        state = turn.state
        turn.require_gm("call time")
        turn.section("The deadline has passed")
        if state.blocker and state.blocker.asks == "seat":
            self._answer_for_players(turn)
        else:
            self._apply_defaults(turn)
        turn.report.on_behalf_of = None
        sync_prompts(turn)
        while state.stage in ONE_PRESS and not state.blocker and not turn.dice.ask:
            ONE_PRESS[state.stage].run(turn)
            sync_prompts(turn)

    def _answer_for_players(self, turn: Turn) -> None:
        """They were asked at once, so their time is up at once."""
        for prompt in turn.state.prompts_of("player_choice"):
            if prompt.seat not in self.sparing:
                apply_default(turn, prompt)

    def _apply_defaults(self, turn: Turn) -> None:
        state = turn.state
        for prompt in [state.blocker] if state.blocker else list(state.prompts):
            if prompt.seat in self.sparing:
                continue
            if prompt.kind == "actions":
                for _ in range(actions_left(turn, prompt.seat)):
                    # Under a pack, resting can itself put a pilot out of action.
                    pilot = next((each for each in state.settlement.active if each.seat == prompt.seat), None)
                    if pilot and not state.blocker:
                        Act(pilot=pilot.id, action=prompt.default or "").run(turn)
            elif prompt.asks == "vote" or prompt.default is not None:
                apply_default(turn, prompt)
            # A default can raise a question of its own, which the rest must wait for.
            if state.blocker:
                break

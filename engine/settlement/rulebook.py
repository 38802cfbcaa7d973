"""The settlement's answers to what the bot asks of a rulebook."""

from collections.abc import Collection, Iterator

from engine.core.errors import Refusal
from engine.core.questions import winner
from engine.core.report import Actor, Section
from engine.core.rulebook import Rulebook, Wait
from engine.core.turn import Command
from engine.settlement import integrity
from engine.settlement.pages.sheets import memorial_sheet, settlement_sheet
from engine.settlement.rules import Position
from engine.settlement.steps.actions import Act, Pass
from engine.settlement.steps.flow import ONE_PRESS, Lapse
from engine.settlement.steps.stages import next_up
from engine.settlement.systems.asking import ASKED


class SettlementRulebook(Rulebook):
    actions: tuple[type[Command], ...] = (Act, Pass)
    """The commands that spend a player's action."""

    def __init__(self, position: Position) -> None:
        self.position = position

    def choices(self, gms: list[int]) -> Iterator[Wait]:
        state = self.position.state
        for prompt in state.prompts:
            key, title = str(prompt.id), prompt.title
            if prompt.asks == "vote":
                # The board shows one vote at a time.
                if prompt is state.blocker:
                    undecided = prompt.undecided(state.players)
                    yield Wait(f"{key} {bool(undecided)}", title, undecided or gms, prompt)
            elif prompt.seat is not None:
                # The GM answers for the pilots of a player who has left.
                seats = [prompt.seat] if prompt.seat in state.players else gms
                yield Wait(key, title, seats, prompt, prompt.default is not None)
            else:
                yield Wait(key, title, gms if prompt.asks == "gm" else [], prompt, prompt.blocking)

    def waits(self, gms: list[int]) -> list[Wait]:
        state, found = self.position.state, list(self.choices(gms))
        if not state.ending and not any(wait.holds_phase for wait in found):
            # One key for a run of single presses, so the GM is not notified of each.
            anyone = state.stage in ONE_PRESS
            key = "a press" if anyone else f"{state.phase} {state.stage}"
            found.append(Wait(key, next_up(state.stage), gms, anyone=anyone))
        return found

    def deadline_for(self, real_dice: bool) -> str | None:
        state = self.position.state
        stage, blocker = f"{state.phase} {state.stage}", state.blocker
        if blocker is None:
            waits_on_players = any(prompt.default is not None for prompt in state.prompts)
            return stage if waits_on_players or (state.stage in ONE_PRESS and not real_dice) else None
        if blocker.asks == "seat":
            # A new question starts the time again, and one player's answer does not.
            return f"{stage} questions {state.rolls.get(ASKED)}"
        voting = blocker.asks == "vote" and not blocker.lapsed
        if voting and (blocker.undecided(state.players) or winner(self.position, blocker)):
            return f"{stage} {blocker.id}"
        return None

    def at_deadline(self, rolling: list[int]) -> Command:
        return Lapse(sparing=rolling)

    def check_undo(self, command: Command | None, rolled: bool) -> None:
        if not isinstance(command, self.actions):
            raise Refusal("You can undo only your own action, while nothing has followed it. Ask the GM.")
        if rolled:
            raise Refusal("That action rolled dice, so only the GM can undo it.")
        action = self.position.rules.actions.get(command.action) if isinstance(command, Act) else None
        if action and action.menu == "chapel_bargains":
            raise Refusal("A Flesh Bargain is permanent, so only the GM can undo it.")

    def problems(self, seats: Collection[int] | None) -> Iterator[str]:
        return integrity.problems(self.position, seats)

    def sheets(self, viewer: Actor) -> Iterator[Section]:
        yield settlement_sheet(self.position)
        yield memorial_sheet(self.position)

    def played_by(self, seat: int) -> list[str]:
        return [pilot.name for pilot in self.position.state.settlement.pilots if pilot.seat == seat]

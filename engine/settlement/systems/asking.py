"""A question to one player."""

from collections.abc import Iterator
from typing import Literal

from engine.core.effects import Task
from engine.core.names import listing
from engine.core.questions import QUESTIONS, Option
from engine.core.state import Prompt
from engine.settlement.costs import option_for
from engine.settlement.effects.questions import MAX_VOTES
from engine.settlement.rules import Choice, Position, SettlementEffect, SettlementRules, Turn
from engine.settlement.systems.triggers import hold_crossings

MAX_QUESTIONS = MAX_VOTES
"""In a phase, so that questions which lead to questions end."""
ASKED = "a question"
"""What they are tallied under."""


class Ask(SettlementEffect):
    """The phase waits while the pilot's player chooses. {name} in the title or text is the pilot's name."""

    do: Literal["ask"] = "ask"
    needs_pilot = True
    title: str
    text: str = ""
    choices: list[Choice]
    default: str
    """What a deadline chooses."""

    def apply(self, turn: Turn, task: Task) -> None:
        pilot = turn.state.settlement.pilot(task.subject)
        if pilot is None:
            return
        title = self.title.replace("{name}", pilot.name)
        if turn.tally(ASKED) >= MAX_QUESTIONS:
            turn.drop(title, f"this phase has already had {MAX_QUESTIONS} questions")
            return
        turn.say(title, f"For {pilot.name}'s player")
        prompt = turn.ask(
            "player_choice",
            title,
            text=self.text.replace("{name}", pilot.name),
            asks="seat",
            seat=pilot.seat,
            subject=pilot.id,
            blocking=True,
            default=self.default,
            origin=self,
        )
        # Real dice were asked for, even if none has been rolled yet.
        prompt.real_dice = turn.dice.ask and not turn.dice.roll_rest
        hold_crossings(turn, prompt)

    def describe(self, rules: SettlementRules) -> str:
        return f"the player's choice ({listing((choice.label for choice in self.choices), 'or', most=4)})"

    def references(self) -> Iterator[tuple[str, str]]:
        return (("costs", key) for choice in self.choices for key in choice.cost)


@QUESTIONS.register("player_choice")
def _choices(position: Position, prompt: Prompt) -> list[Option]:
    assert isinstance(prompt.origin, Ask)
    # With the pilot in the source, who answers first changes no roll.
    source = f"question:{prompt.subject}/"
    return [option_for(position, choice, prompt.subject, source) for choice in prompt.origin.choices]

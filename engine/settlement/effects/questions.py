"""Effects that put a question to the GM or the table."""

from collections.abc import Iterator
from typing import Literal

from engine.core.effects import Task
from engine.core.names import listing
from engine.core.questions import QUESTIONS, Option, no_options
from engine.core.state import Prompt
from engine.settlement.costs import option_for
from engine.settlement.rules import Choice, Position, SettlementEffect, SettlementRules, Turn
from engine.settlement.systems.triggers import hold_crossings

MAX_OPEN = 250
"""Of stories, and of newcomers, that wait for an answer."""
MAX_VOTES = 300
"""In a phase. A memorial for each pilot of a full roster fits."""


def room_for_question(turn: Turn, kind: str, title: str) -> bool:
    if len(turn.state.prompts_of(kind)) >= MAX_OPEN:
        turn.drop(title, f"{MAX_OPEN} like it are already waiting")
        return False
    return True


def room_for_vote(turn: Turn, title: str) -> bool:
    """Votes that lead to votes could otherwise keep the table in one step for ever."""
    if turn.tally("a vote") >= MAX_VOTES:
        turn.drop(title, f"this phase has already had {MAX_VOTES} votes")
        return False
    return True


class Story(SettlementEffect):
    """Something for the GM to decide. It stays listed until they settle it."""

    do: Literal["story"] = "story"
    title: str
    text: str = ""
    envoy: bool = False
    """In a joined campaign, the GM can have a domain turn out to be behind it."""

    def apply(self, turn: Turn, task: Task) -> None:
        if room_for_question(turn, "story", self.title):
            turn.ask("story", self.title, text=self.text, asks="gm", origin=self if self.envoy else None)
            turn.say("the GM will tell what comes of it.", self.title)

    def describe(self, rules: SettlementRules) -> str:
        return f"{self.title} (for the GM to tell)"


class Vote(SettlementEffect):
    """The phase waits while the players choose. {name} in the title is the subject's name."""

    do: Literal["vote"] = "vote"
    title: str
    text: str = ""
    choices: list[Choice]
    default: str | None = None

    def apply(self, turn: Turn, task: Task) -> None:
        if not room_for_vote(turn, self.title):
            return
        prompt = turn.ask(
            "choice",
            self.title.replace("{name}", turn.state.name_of(task.subject)),
            text=self.text,
            asks="vote",
            subject=task.subject,
            blocking=True,
            default=self.default,
            origin=self,
        )
        hold_crossings(turn, prompt)

    def describe(self, rules: SettlementRules) -> str:
        return f"a vote ({listing((choice.label for choice in self.choices), 'or', most=4)})"

    def references(self) -> Iterator[tuple[str, str]]:
        return (("costs", key) for choice in self.choices for key in choice.cost)


@QUESTIONS.register("choice")
def _choices(position: Position, prompt: Prompt) -> list[Option]:
    assert isinstance(prompt.origin, Vote)
    return [option_for(position, choice, prompt.subject) for choice in prompt.origin.choices]


QUESTIONS["story"] = no_options

"""Effects that reach past the moment: what returns in a later phase, and a mission to come."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from engine.core.effects import AnyEffect, Task, describe, later, procedure, tasks
from engine.core.names import counted, listing
from engine.core.report import Tone
from engine.core.tables import PACK_GONE
from engine.settlement.rules import SettlementEffect, SettlementRules, Turn
from engine.settlement.state import Delayed
from engine.settlement.steps.offers import add_offer, gm_offers

MAX_DELAYED = 50
ROOM_TO_RUN_ONE = 5000
"""With fewer effects than this left to a command, those that are due wait, so that none is cut short."""


class Later(SettlementEffect):
    """Comes back after the event of a later phase, with its own title."""

    do: Literal["later"] = "later"
    phases: int = Field(default=1, ge=1, le=100)
    name: str
    flavour: str = ""
    tone: Tone | None = None
    effects: list[AnyEffect]

    def apply(self, turn: Turn, task: Task) -> None:
        waiting, due = turn.state.settlement.delayed_effects, turn.state.phase + self.phases
        if len(waiting) >= MAX_DELAYED:
            turn.drop(self.name, f"{MAX_DELAYED} things are already still to come")
            return
        waiting.append(Delayed(due=due, effect=self, subject=task.subject))
        turn.say(f"comes in phase {due}.", self.name)

    def describe(self, rules: SettlementRules) -> str:
        what = describe(self.effects, rules) or "nothing"
        return f"after {counted(self.phases, 'phase')}, {self.name} ({what})"


@procedure("recall_omens")
def run_delayed(turn: Turn, task: Task) -> Iterator[Task]:
    """One at a time, since a vote on the first can hold up the next."""
    waiting = turn.state.settlement.delayed_effects
    due = [each for each in waiting if each.due <= turn.state.phase]
    if due and turn.tasks_left < ROOM_TO_RUN_ONE:
        turn.section("Still to come", tone="neutral")
        names = listing(dict.fromkeys(d.effect.name for d in due if isinstance(d.effect, Later)), most=8)
        turn.say(f"So much has happened that {len(due)} more must wait for the next phase: {names}.")
    elif due and isinstance(effect := due[0].effect, Later):
        waiting.remove(due[0])
        turn.section(f"It comes back: {effect.name}", effect.flavour, effect.tone)
        yield from tasks(effect.effects, due[0].subject, source=f"later {effect.name}")
        yield later(run_delayed)


class OfferMission(SettlementEffect):
    """A mission among this phase's offers, with its difficulty's usual reward and any `bonus`."""

    do: Literal["mission"] = "mission"
    name: str
    type: str = "objective"
    difficulty: str = "medium"
    bonus: list[AnyEffect] = []
    consequence: list[AnyEffect] = []

    def apply(self, turn: Turn, task: Task) -> None:
        if self.type not in turn.rules.mission_types or self.difficulty not in turn.rules.difficulties:
            turn.drop(self.name, PACK_GONE)
            return
        too_late = turn.state.mission and not turn.state.this_phase.offers_closed
        if len(gm_offers(turn)) >= turn.rules.numbers.most_offers or too_late:
            turn.say("cannot be offered, because this phase's offers are full.", self.name)
            return
        offer = add_offer(turn, self.name, self.type, self.difficulty)
        offer.reward, offer.consequence = [*offer.reward, *self.bonus], list(self.consequence)
        turn.say("will be among the missions on offer in Step 6.", self.name)

    def describe(self, rules: SettlementRules) -> str:
        return f"a mission on offer, {self.name}"

    def references(self) -> Iterator[tuple[str, str]]:
        yield from (("mission_types", self.type), ("difficulties", self.difficulty))

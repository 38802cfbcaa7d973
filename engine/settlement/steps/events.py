"""Step 3: the settlement event, and the parts of it that the table cannot express."""

from collections.abc import Iterator
from typing import Literal

from engine.core.effects import Task, later, procedure
from engine.core.names import NOTE_LIMIT, clean
from engine.core.questions import QUESTIONS, Option, open_prompt
from engine.core.state import Prompt
from engine.core.tables import RollOn
from engine.core.turn import Command
from engine.settlement.buildings import demolish, summary
from engine.settlement.effects.delayed import run_delayed
from engine.settlement.effects.questions import room_for_vote
from engine.settlement.rules import Position, Turn
from engine.settlement.state import Stage
from engine.settlement.steps.progress import end_step
from engine.settlement.steps.stages import require_stage
from engine.settlement.systems.bonuses import MERCHANT
from engine.settlement.systems.prices import repriced
from engine.settlement.trade import odd_lots, purchases, scrap_sales


class Event(Command):
    do: Literal["event"] = "event"
    log_group = "events"

    def run(self, turn: Turn) -> None:
        require_stage(turn, Stage.EVENT)
        turn.run([Task(RollOn(table="event")), later(run_delayed), *end_step(Stage.ACTIONS)])


@procedure("lose_building", anywhere=True, opens_vote=True)
def lose_building(turn: Turn, task: Task) -> list[Task]:
    buildings = turn.state.settlement.buildings
    if len(buildings) > 1:
        text = "One building burns. Which?"
        if room_for_vote(turn, "The attack"):
            turn.ask("ruin", "The attack", text=text, asks="vote", blocking=True)
        return []
    if not buildings:
        turn.say("There is no building to lose.")
    return [later(demolish, key) for key in buildings]


@QUESTIONS.register("ruin")
def _ruins(position: Position, prompt: Prompt) -> Iterator[Option]:
    for key in position.state.settlement.buildings:
        building = position.rules.buildings[key]
        yield Option(
            key, f"Lose the {building.name}", [later(demolish, key)], summary(position.rules, building)
        )
    if not position.state.settlement.buildings:
        yield Option("none", "None is left to lose")


@procedure("meet_merchant", anywhere=True, opens_vote=True)
def meet_merchant(turn: Turn, task: Task) -> None:
    price = turn.rules.numbers.merchant_scrap_price
    text = f"Sell Scrap at {price} Credits each, or buy one piece of equipment. It takes no action."
    if room_for_vote(turn, "The merchant"):
        turn.ask("merchant", "The merchant", text=text, asks="vote", blocking=True, default="pass")


@QUESTIONS.register("merchant")
def _wares(position: Position, prompt: Prompt) -> Iterator[Option]:
    numbers = position.rules.numbers
    yield Option("pass", "No deal")
    yield from scrap_sales(position, numbers.merchant_scrap_price, "Sell ")
    for option in purchases(position, numbers.merchant_markup, "Buy a "):
        yield repriced(position, MERCHANT, None, option)
    yield from odd_lots(position, numbers.merchant_scrap_price, "Sell ")


class SettleStory(Command):
    """The GM closes a story prompt, with words for the table, a note for themselves, or neither."""

    do: Literal["settle_story"] = "settle_story"
    log_group = "events"
    prompt: int
    told: str = ""
    secret: str = ""

    def run(self, turn: Turn) -> None:
        turn.require_gm("settle a story")
        prompt = open_prompt(turn, self.prompt, "story")
        turn.state.prompts.remove(prompt)
        turn.section(f"Settled: {prompt.title}")
        if self.told.strip():
            turn.say(clean(self.told, "story", NOTE_LIMIT))
        if self.secret.strip():
            turn.section(f"GM's note: {prompt.title}", audience="gm")
            turn.say(clean(self.secret, "note", NOTE_LIMIT))

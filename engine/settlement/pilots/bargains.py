"""Flesh Bargains: the offer, consent, and the Exchange's debt."""

from collections.abc import Iterator
from typing import Literal

from engine.core.dice.odds import risk
from engine.core.effects import Task, later, procedure, tasks
from engine.core.errors import Refusal
from engine.core.questions import QUESTIONS, Option, choose
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.costs import charged
from engine.settlement.effects.basic import Change
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.rules import Position, Turn
from engine.settlement.state import Pilot, Stage
from engine.settlement.steps.progress import end_step


def bargain_options(position: Position, pilot: Pilot, any_grit: bool = False) -> Iterator[Option]:
    least = 0 if any_grit else position.rules.numbers.bargain_grit
    blocked = ""
    if pilot.bargain:
        blocked = f"{pilot.name} has already made a bargain"
    elif pilot.grit < least:
        blocked = f"needs Grit {least}, and {pilot.name} has {pilot.grit}"
    for key, bargain in position.rules.bargains.items():
        if bargain.faction == pilot.faction:
            warning = (
                f"{bargain.name} changes {pilot.name} for ever, and cannot be reversed.\n"
                f"The price: {bargain.price}\nIn a mission: {bargain.in_mission}."
            )
            if odds := risk(position, [*bargain.before_mission, *bargain.after_mission], pilot.id):
                warning += f"\nEach mission: {odds}."
            then = [later(strike_bargain, key, subject=pilot.id)]
            yield Option(key, bargain.name, then, bargain.in_mission, blocked, warning=warning, personal=True)


@procedure("note_bargain")
def note_bargain(turn: Turn, task: Task, key: str) -> None:
    pilot, bargain = find_pilot(turn, task.subject), turn.rules.bargains[key]
    pilot.bargain = key
    turn.say(bargain.price, f"{pilot.name} takes {bargain.name}")
    turn.say(bargain.in_mission, "In a mission")


@procedure("strike_bargain")
def strike_bargain(turn: Turn, task: Task, key: str) -> list[Task]:
    taken = turn.rules.bargains[key].taken
    return [later(note_bargain, key, subject=task.subject), *tasks(taken, task.subject, source=key)]


@procedure("offer_bargains")
def offer_bargains(turn: Turn, task: Task) -> None:
    turn.state.stage = Stage.BARGAINS
    for pilot in turn.state.settlement.active:
        if not pilot.refuses_bargains and any(not o.blocked for o in bargain_options(turn, pilot)):
            turn.ask(
                "bargain",
                f"A Flesh Bargain for {pilot.name}",
                text="A permanent change to the body, for an edge in the Casket. You read the price "
                "before you confirm, and declining costs nothing.",
                asks="seat",
                seat=pilot.seat,
                subject=pilot.id,
                default="decline",
            )


@QUESTIONS.register("bargain")
def _offer(position: Position, prompt: Prompt) -> Iterator[Option]:
    yield Option("decline", "Not now")
    yield from bargain_options(position, find_pilot(position, prompt.subject))
    never = [later(refuse_bargains, subject=prompt.subject)]
    yield Option("never", "Do not offer again", never, personal=True)


def ask_about_bargain(turn: Turn, pilot: Pilot, on_paper: bool = False) -> None:
    """Only a question from the GM: the consent is the player's."""
    state = turn.state
    state.prompts = [
        p for p in state.prompts if p.subject != pilot.id or p.kind not in ("gm_bargain", "paper_bargain")
    ]
    if on_paper:
        kind, text = "paper_bargain", "The GM says that your paper sheet has one. Confirm it, or decline."
    else:
        kind, text = (
            "gm_bargain",
            "The GM offers it whatever their Grit. You read the price before you confirm.",
        )
    turn.ask(
        kind, f"A Flesh Bargain for {pilot.name}", text=text, asks="seat", seat=pilot.seat, subject=pilot.id
    )


@QUESTIONS.register("paper_bargain")
def _already_made(position: Position, prompt: Prompt) -> Iterator[Option]:
    """The paper sheet already shows what the bargain took, such as Morale or a debt."""
    yield Option("decline", "Decline")
    for option in bargain_options(position, find_pilot(position, prompt.subject), any_grit=True):
        option.tasks = [later(note_bargain, option.key, subject=prompt.subject)]
        yield option


@QUESTIONS.register("gm_bargain")
def _offer_from_the_gm(position: Position, prompt: Prompt) -> Iterator[Option]:
    yield Option("decline", "Decline")
    yield from bargain_options(position, find_pilot(position, prompt.subject), any_grit=True)


@procedure("refuse_bargains")
def refuse_bargains(turn: Turn, task: Task) -> None:
    find_pilot(turn, task.subject).refuses_bargains = True
    turn.say("/pilot bargains turns the offers back on.")


class AllowBargains(Command):
    do: Literal["allow_bargains"] = "allow_bargains"
    log_group = "care"
    pilot: int
    offer: bool

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        if turn.actor.seat != pilot.seat:
            raise Refusal(f"Only {pilot.name}'s player can change that.")
        pilot.refuses_bargains = not self.offer
        title = f"{pilot.name} will {'' if self.offer else 'not '}be offered Flesh Bargains"
        turn.section(title, audience=[pilot.seat])


class PayExchange(Command):
    do: Literal["pay_exchange"] = "pay_exchange"
    log_group = "care"
    pilot: int
    amount: int | None = None
    """All that is owed, unless given."""

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        turn.act_for(pilot.seat, f"{pilot.name}'s player")
        amount = pilot.owed if self.amount is None else self.amount
        if not pilot.owed:
            raise Refusal(f"{pilot.name} owes the Exchange nothing.")
        if not 0 < amount <= pilot.owed:
            raise Refusal(f"{pilot.name} owes {pilot.owed} Credits. Pay from 1 to {pilot.owed}.")
        then = [Task(Change(stat="owed", by=-amount), pilot.id)]
        payment = charged(turn, Option("pay", "Paying the Exchange", then), {"credits": amount})
        option = choose(turn, [payment], "pay")
        turn.section(f"{pilot.name} pays the Exchange")
        turn.run(option.tasks)


def sync_prompts(turn: Turn) -> None:
    """Close Step 5 once every offer has been answered."""
    state = turn.state
    if state.stage is not Stage.BARGAINS or state.blocker:
        return
    state.keep_prompts("bargain", "subject", [pilot.id for pilot in state.settlement.active])
    if not state.prompts_of("bargain"):
        turn.run(end_step(Stage.OFFERS))

"""Pilots joining and leaving the roster."""

from collections.abc import Iterator
from typing import Literal

from msgspec import convert

from engine.core.effects import Task, later, procedure, tasks
from engine.core.errors import Refusal
from engine.core.names import clean, fold, listing
from engine.core.questions import QUESTIONS, Option, no_options, open_prompt
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.costs import option_for
from engine.settlement.effects.questions import room_for_question
from engine.settlement.rules import Faction, Position, Turn
from engine.settlement.state import Fate, Grave, Pilot
from engine.settlement.systems.crossings import forget_crossings, start_watching
from engine.settlement.systems.triggers import at_moment

MAX_PILOTS = 200
MAX_PLAYERS = 25


def find_pilot(position: Position, pilot_id: int | None) -> Pilot:
    pilot = position.state.settlement.pilot(pilot_id)
    if pilot is None:
        raise Refusal(f"{position.state.name_of(pilot_id) or 'That pilot'} is no longer on the roster.")
    return pilot


def own_pilot(turn: Turn, pilot_id: int) -> Pilot:
    """A pilot whom the actor may choose for."""
    pilot = find_pilot(turn, pilot_id)
    turn.act_for(pilot.seat, f"{pilot.name}'s player")
    require_sound(pilot)
    turn.report.concerns(pilot.id)
    return pilot


def require_sound(pilot: Pilot) -> None:
    if pilot.corrupted:
        raise Refusal(f"{pilot.name} is Corrupted, and can do nothing until the GM decides their fate.")


def unused_name(position: Position, typed: str, renaming: Pilot | None = None) -> str:
    name = clean(typed, "pilot's name")
    for other in position.state.settlement.pilots:
        if other is not renaming and fold(other.name) == fold(name):
            raise Refusal(f"There is already a pilot called {other.name}. Choose another name.")
    return name


def enrol(turn: Turn, seat: int) -> None:
    """Make this seat a player."""
    players = turn.state.players
    if seat not in players:
        if len(players) >= MAX_PLAYERS:
            raise Refusal(f"A campaign can have at most {MAX_PLAYERS} players.")
        players.append(seat)


def pilot_factions(position: Position) -> dict[str, Faction]:
    """The settlement's own is always open, even when its pack has been removed."""
    own = position.state.settlement.faction
    return position.rules.playable | {own: position.rules.factions[own]}


class AddPilot(Command):
    do: Literal["add_pilot"] = "add_pilot"
    log_group = "roster"
    joins = True
    name: str
    seat: int
    faction: str | None = None
    refugee: int | None = None
    """The prompt that offered a skilled refugee, when that is whom they are taking on."""

    def run(self, turn: Turn) -> None:
        state, settlement = turn.state, turn.state.settlement
        if self.seat != turn.actor.seat:
            turn.require_gm("add a pilot for someone else")
        name = unused_name(turn, self.name)
        faction = self.faction or settlement.faction
        if faction not in pilot_factions(turn):
            raise Refusal("That is not a faction that pilots can belong to.")
        if len(settlement.pilots) >= MAX_PILOTS:
            raise Refusal(f"The roster is full: the limit is {MAX_PILOTS} pilots.")
        if self.refugee is not None:
            state.prompts.remove(open_prompt(turn, self.refugee, "recruit"))
        elif not turn.actor.gm and any(pilot.seat == self.seat for pilot in settlement.pilots):
            raise Refusal("You already have a living pilot. Ask the GM to add another with /pilot add.")
        enrol(turn, self.seat)
        pilot = convert(
            {"id": state.new_id(), "name": name, "seat": self.seat, "faction": faction}
            | turn.rules.start.pilot,
            Pilot,
        )
        pilot.loans = [key for key, item in turn.rules.items.items() if item.on_loan]
        settlement.pilots.append(pilot)
        turn.report.concerns(pilot.id)
        turn.section(f"{name} joins the roster", tone="good")
        loans = listing(turn.rules.items[key].name for key in pilot.loans)
        turn.say(f"{turn.rules.factions[faction].name}, Grit {pilot.grit}, with a {loans} on loan.")
        start_watching(turn)
        earned = [
            task
            for key in settlement.milestones
            for task in tasks(turn.rules.milestones[key].pilot_effects, pilot.id, source=key)
        ]
        turn.run([*earned, *at_moment(turn, "joining", [pilot])])


def bury(turn: Turn, pilot: Pilot, fate: Fate, mission: str = "") -> None:
    """Take a pilot off the roster. Their gear is dealt with apart."""
    state, settlement = turn.state, turn.state.settlement
    settlement.pilots.remove(pilot)
    settlement.modifiers = [modifier for modifier in settlement.modifiers if modifier.pilot != pilot.id]
    state.prompts = [prompt for prompt in state.prompts if prompt.subject != pilot.id or prompt.blocking]
    settlement.fired.pop(pilot.id, None)
    forget_crossings(settlement, pilot.id)
    remembered = ("id", "name", "seat", "faction", "survived", "grit", "figures", "entries")
    kept = {key: getattr(pilot, key) for key in remembered}
    settlement.graves.append(Grave(**kept, fate=fate, date=turn.today, phase=state.phase, mission=mission))


@procedure("recover_gear")
def recover_gear(turn: Turn, task: Task) -> None:
    items = turn.state.settlement.held_by(task.subject)
    for item in items:
        turn.state.settlement.alter(item, holder=None)
    if items:
        turn.say(listing(map(str, items)), "Returned to the settlement")


@procedure("depart")
def depart(turn: Turn, task: Task, fate: Fate) -> list[Task]:
    pilot = turn.state.settlement.pilot(task.subject)
    if pilot is None:
        # They left while a vote held this up.
        return []
    bury(turn, pilot, fate)
    turn.say(f"{pilot.name} leaves the roster for good.")
    mourning = at_moment(turn, "death", turn.state.settlement.active) if fate == "mercy" else []
    return [later(recover_gear, subject=pilot.id), *mourning]


@procedure("offer_recruit", anywhere=True)
def offer_recruit(turn: Turn, task: Task) -> None:
    text = "A trained pilot asks for a place here. Any player may take them on."
    if room_for_question(turn, "recruit", "A skilled newcomer"):
        turn.ask("recruit", "A skilled newcomer", text=text, asks="anyone")


@QUESTIONS.register("recruit")
def _recruit(position: Position, prompt: Prompt) -> list[Option]:
    return [Option("dismiss", "Nobody takes them on")]


@QUESTIONS.register("fate")
def _fates(position: Position, prompt: Prompt) -> Iterator[Option]:
    for choice in position.rules.fates:
        option = option_for(position, choice, prompt.subject)
        option.warning = f"{position.state.name_of(prompt.subject)}: {choice.label} ({option.detail})."
        yield option


def sync_prompts(turn: Turn) -> None:
    """Keep one question open for each Corrupted pilot, and for each player who has lost their last."""
    state, pilots = turn.state, turn.state.settlement.pilots
    corrupted = [pilot.id for pilot in pilots if pilot.corrupted]
    for pilot_id in state.keep_prompts("fate", "subject", corrupted):
        title = f"The fate of {state.name_of(pilot_id)}"
        turn.ask("fate", title, text="They are Corrupted.", asks="gm", subject=pilot_id)
    seated = {pilot.seat for pilot in pilots}
    for seat in state.keep_prompts("new_pilot", "seat", [s for s in state.players if s not in seated]):
        text = "You have no living pilot. Create a new one whenever you are ready."
        turn.ask("new_pilot", "A new pilot", text=text, asks="seat", seat=seat)


QUESTIONS["new_pilot"] = no_options

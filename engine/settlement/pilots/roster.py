"""Changes of who plays whom: handing over, renaming, retiring and leaving."""

from typing import Literal

from engine.core.effects import later
from engine.core.errors import Refusal
from engine.core.turn import Command
from engine.settlement.founding import NO_CHANGE
from engine.settlement.gm.corrections import Correction
from engine.settlement.pilots.pilots import depart, enrol, find_pilot, pilot_factions, unused_name
from engine.settlement.rules import Turn


class HandPilot(Correction):
    do: Literal["hand_pilot"] = "hand_pilot"
    log_group = "roster"
    pilot: int
    seat: int

    def run(self, turn: Turn) -> None:
        state, pilot = turn.state, find_pilot(turn, self.pilot)
        self.announce(turn, f"{pilot.name} passes to", seat=self.seat, pilot=pilot)
        if pilot.seat == self.seat:
            raise Refusal(f"{pilot.name} already belongs to that player.")
        enrol(turn, self.seat)
        pilot.seat = self.seat
        for prompt in state.prompts:
            if prompt.subject == pilot.id and prompt.seat is not None:
                # A new id, so that the buttons sent to the last player stop working.
                prompt.id, prompt.seat = state.new_id(), self.seat


class Retire(Correction):
    do: Literal["retire"] = "retire"
    log_group = "roster"
    pilot: int

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        self.announce(turn, f"{pilot.name} retires", pilot=pilot)
        turn.confirm(f"{pilot.name} leaves the roster for good, and their gear goes back to the settlement.")
        turn.run([later(depart, "retired", subject=pilot.id)])


class Recast(Correction):
    """Change a pilot's name or faction."""

    do: Literal["recast"] = "recast"
    log_group = "roster"
    pilot: int
    name: str | None = None
    faction: str | None = None

    def run(self, turn: Turn) -> None:
        pilot, factions = find_pilot(turn, self.pilot), turn.rules.factions
        self.announce(turn, f"The GM changes {pilot.name}'s sheet", pilot=pilot)
        if self.name is not None and (name := unused_name(turn, self.name, pilot)) != pilot.name:
            turn.say(f"{pilot.name} → {name}", "Name")
            pilot.name = name
        if self.faction is not None and self.faction != pilot.faction:
            if self.faction not in pilot_factions(turn):
                raise Refusal("That is not a faction that pilots can belong to.")
            turn.say(f"{factions[pilot.faction].name} → {factions[self.faction].name}", "Faction")
            pilot.faction = self.faction
        if not turn.report.sections[-1].lines:
            raise Refusal(NO_CHANGE)


class Leave(Command):
    """A seat stops voting and acting. Its pilots stay, for the GM to play, hand over or retire."""

    do: Literal["leave"] = "leave"
    undoable = False
    log_group = "roster"
    leaves = True
    seat: int

    def run(self, turn: Turn) -> None:
        state = turn.state
        turn.act_for(self.seat, "that player")
        turn.report.on_behalf_of = None
        if self.seat not in state.players:
            raise Refusal("That person is not a player in this campaign.")
        state.players.remove(self.seat)
        turn.section("A player leaves the table")
        for pilot in state.home.pilots if state.home else ():
            if pilot.seat == self.seat:
                turn.say(f"{pilot.name} stays, for the GM to play, hand over or retire.")
        if (vote := state.blocker) and vote.asks == "vote":
            vote.votes.pop(self.seat, None)

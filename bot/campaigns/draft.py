"""A private copy of a campaign, on which one interaction does its work."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.campaigns.desk import Desk, Held, Request
from bot.campaigns.snapshot import Snapshot, stamp_of
from engine.core.dice import Dice
from engine.core.errors import NeedConfirmation, NeedDice, OutOfTurn, Refusal
from engine.core.report import Actor, Note, Report, Section
from engine.settlement.homecoming import Return
from engine.settlement.play import play
from engine.settlement.state import Campaign

OUT_OF_DATE = "That button is out of date: the table has moved on since. Nothing has changed."


@dataclass(frozen=True, slots=True)
class Caller:
    user: int
    name: str
    now: datetime
    interaction_id: int | None = None
    stamp: str | None = None
    """The moment of the button that was clicked, if it holds only for that moment."""
    in_channel: bool = True
    """Whether the reply can itself put the result in the campaign's channel."""
    in_panel: bool = False
    """Whether the reply will show the caller their next prompt."""


class Draft:
    def __init__(self, before: Snapshot, caller: Caller) -> None:
        self.before = before
        self.caller = caller
        self.state = before.state
        self.desk = Desk.model_validate_json(before.row.desk)
        self.report = Report()
        self.kind = "desk"
        self.held: Held | None = None
        self.seat = self.desk.seat_of(caller.user)
        """Whose change this is."""
        if self.seat is not None:
            self.desk.seats[self.seat].name = caller.name

    @property
    def actor(self) -> Actor:
        return self.desk.actor(self.caller.user)

    def require_gm(self, to: str) -> None:
        if not self.actor.gm:
            raise Refusal(f"Only the GM can {to}.")

    def announce(self, title: str, text: str) -> None:
        self.report.sections.append(Section(title, lines=[Note(text)]))

    def play(self, request: Request) -> None:
        """Run an engine command, or hold it if it needs more from the user."""
        if request.faces or request.real_dice:
            self._require_typist()
        self._play(request, self.actor)

    def _play(self, request: Request, actor: Actor) -> None:
        before = self.before
        state = Campaign.model_validate_json(before.row.state)
        ask = request.real_dice or self.desk.ask_for_dice
        dice = Dice(before.row.seed, request.faces, ask, request.roll_rest)
        today = self.caller.now.date().isoformat()
        self.seat = actor.seat
        try:
            self.report = play(state, request.command, dice, before.rules, actor, request.accepted, today)
        except NeedConfirmation as need:
            self._hold(request, "confirmation", need.warning)
        except NeedDice as need:
            self._hold(request, "dice" if self.desk.may_type_dice(actor) else "gm_dice", str(need))
        else:
            self.state, self.kind = state, request.command.do
            stamp = stamp_of(state, self.desk)
            self.desk.held = {
                seat: held
                for seat, held in self.desk.held.items()
                if held.stamp == stamp and (seat, held.request.command.do) != (actor.seat, self.kind)
            }
            if isinstance(request.command, Return):
                self.desk.draft = None

    def _hold(self, request: Request, needs: Literal["confirmation", "dice", "gm_dice"], text: str) -> None:
        assert self.seat is not None
        if needs == "gm_dice" and not self.actor.gm:
            self.announce("Real dice needed", f"The GM has {text} to enter.")
        self.held = self.desk.held[self.seat] = Held(
            id=self.before.row.revision,
            seat=self.seat,
            stamp=self.before.stamp,
            request=request,
            needs=needs,
            text=text,
        )

    def _require_typist(self) -> None:
        if not self.desk.may_type_dice(self.actor):
            raise Refusal(
                "Only the GM can type in real dice here. Leave the dice out and Keeper rolls, "
                "or ask the GM to allow it in /campaign setup."
            )

    def take_held(self, held_id: int) -> Held:
        held = find_held(self.desk, held_id, self.actor)
        del self.desk.held[held.seat]
        return held

    def resume(self, held_id: int, faces: list[int] | None = None) -> None:
        """Confirm a held request, add faces to it, or with no faces roll the rest."""
        held = self.take_held(held_id)
        request = held.request
        if held.needs == "confirmation":
            request.accepted.append(held.text)
        else:
            self._require_typist()
            request.faces += faces or []
            request.roll_rest = faces is None
        self._play(request, self.desk.actor_at(held.seat))


def find_held(desk: Desk, held_id: int, actor: Actor) -> Held:
    held = next((held for held in desk.held.values() if held.id == held_id), None)
    if held is None:
        raise OutOfTurn(OUT_OF_DATE)
    # A confirmation can be a player's consent, so the GM may stand in for dice alone.
    if held.seat != actor.seat and not (actor.gm and held.needs != "confirmation"):
        raise Refusal(
            "Only the GM can enter those dice." if held.needs == "gm_dice" else "That is not yours."
        )
    return held

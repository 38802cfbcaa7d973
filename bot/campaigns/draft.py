"""A private copy of a campaign, on which one interaction does its work."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from bot.campaigns.desk import KEEPER, Desk, Held, Need, Request
from bot.campaigns.formats.saving import load_again, save
from bot.campaigns.shelf import tidy_shelf
from bot.campaigns.snapshot import Snapshot, stamp_of
from bot.campaigns.undo import Replay, pack
from engine.campaign.joining import priced
from engine.campaign.play import play
from engine.campaign.state import Position, State
from engine.core.dice.rolling import Dice
from engine.core.errors import NeedConfirmation, NeedDice, OutOfTurn, Overridable, Refusal
from engine.core.questions import Recount, winner
from engine.core.report import Actor, Line, Note, Report, Section
from engine.core.saved import copied
from engine.core.turn import Override
from engine.domains.planning.order_sheets import Sheet
from engine.packs.library import rules_for
from engine.settlement.steps.mission_report import Return

OUT_OF_DATE = "That button is out of date: the table has moved on since. Nothing has changed."


@dataclass(frozen=True, slots=True)
class Caller:
    user: int
    """0 when it is Keeper itself, at a deadline."""
    name: str
    now: datetime
    interaction_id: int | None = None
    stamp: str | None = None
    """The moment of the button that was clicked, if it holds only for that moment."""
    in_channel: bool = True
    """Whether the reply can itself put the result in the campaign's channel."""
    in_panel: bool = False
    """Whether the reply will show the caller their next prompt."""
    rewrites: int = 0
    """The id of the bare board that was clicked, which the result takes the place of."""


class TakesTime(Exception):
    """The edit has come to work that is too long for the event loop."""


class Draft:
    def __init__(self, before: Snapshot, caller: Caller, unhurried: bool = False) -> None:
        self.unhurried = unhurried
        self.before = before
        self.caller = caller
        self.state = before.state
        self.saved_state = before.row.state
        self.spare_state, before.spare_state = before.spare_state, None
        self.desk, before.spare_desk = before.spare_desk or copied(before.desk), None
        self.channel_id = before.row.channel_id
        self.report = Report()
        self.kind = "desk"
        self.held: Held | None = None
        self.asks_again = False
        """Whether `held` is a request that was answered, but had changed since it was shown."""
        self.pings: set[int] = set()
        self.undo: bytes | None = None
        self.undoes: int | None = None
        self.act_as(self.desk.seat_of(caller.user))
        if self.seat is not None:
            self.desk.seats[self.seat].name = caller.name

    @property
    def actor(self) -> Actor:
        return self.desk.actor(self.caller.user)

    @property
    def key(self) -> int:
        """For a button to name what this change begins."""
        # Not the revision if it can be helped, since that counts other people's secret orders.
        return self.caller.interaction_id or self.before.row.revision

    def act_as(self, seat: int | None) -> None:
        """Say whose change this is. It stays that holder's, even if it ends with the seat in other hands."""
        self.seat, self.report.by_holder = seat, self._holder(seat)

    def _holder(self, seat: int | None) -> int:
        return 0 if seat is None else self.desk.seats[seat].holder

    def require_gm(self, to: str) -> None:
        self.actor.require_gm(to)

    def announce(self, title: str, text: str = "", kind: str = "setting", seat: int | None = None) -> None:
        self.kind = kind
        lines: list[Line] = [Note(text)] if text else []
        self.report.sections.append(Section(title, lines=lines, seat=seat, holder=self._holder(seat)))

    def play(self, request: Request) -> None:
        """Run an engine command, or hold it if it needs more from someone."""
        if request.faces or request.real_dice:
            self._require_typist()
        actor = self.actor
        waiting = self.desk.held.get(actor.seat) if actor.seat else None
        if waiting and waiting.needs == "gm_dice" and not actor.gm:
            # A seat holds one request, so another now would silently replace their roll.
            self.held = waiting
            return
        self.play_as(actor, request)

    def shelve(self, digest: str, text: str) -> None:
        """Put a pack's text where a command can find it, without adding it to the rules."""
        self.state = replace(self.state, shelf=self.state.shelf | {digest: text})

    def tidy_shelf(self) -> dict[str, str]:
        before = self.before.state
        same = self.state.packs == before.packs and self.state.shelf.keys() == set(self.desk.shelved)
        if same and not self.desk.previewed:
            return {}
        self.state = replace(self.state)
        return tidy_shelf(self.state, self.desk)

    def take_time(self) -> None:
        """Call it before long work. The edit then starts again, beside the event loop."""
        if not self.unhurried:
            raise TakesTime

    def _private_state(self) -> State:
        state, self.spare_state = self.spare_state or load_again(self.saved_state, self.state), None
        state.orders, state.shelf = dict(self.state.orders), self.state.shelf
        return state

    def set_state(self, state: State, saved: bytes, spare: State | None = None) -> None:
        if state.moment != self.state.moment:
            # A report belongs to the return that it was drafted for.
            self.desk.draft = None
        self.state, self.saved_state, self.spare_state = state, saved, spare

    def _try(self, actor: Actor, request: Request) -> tuple[State, Dice, Report]:
        """Play it on a copy of the state."""
        if request.command.slow:
            self.take_time()
        if priced(self.state, request.command).drafting:
            # A draft order only reads the world, so it can share it.
            state = replace(self.state, orders=dict(self.state.orders))
        else:
            state = self._private_state()
        ask = request.real_dice or self.desk.ask_for_dice
        dice = Dice(self.before.row.seed, request.faces, ask, request.roll_rest, self.desk.rerolls)
        today, rules = self.caller.now.date().isoformat(), rules_for(state)
        report = play(state, request.command, dice, rules, actor, request.accepted, today, self.take_time)
        return state, dice, report

    def play_as(self, actor: Actor, request: Request) -> None:
        desk, orders = self.desk, self.state.orders
        drafting = priced(self.state, request.command).drafting
        self.act_as(actor.seat)
        try:
            state, dice, self.report = self._try(actor, request)
        except NeedConfirmation as need:
            self._hold(request, "confirmation", need.warning)
        except NeedDice as need:
            if request.command.locks_orders:
                self._lock_orders()
            can_type = actor.seat is not None and desk.may_type_dice(actor)
            self._hold(request, "dice" if can_type else "gm_dice", str(need))
        except Overridable as refusal:
            self._hold(request, "override", str(refusal))
        else:
            self.kind = request.command.do
            self._name_holders()
            if request.command.undoable and (not drafting or request.command.undoable_draft):
                replaced = {key: orders.get(key, Sheet()) for key in changed_orders(orders, state.orders)}
                replay = Replay(request=request, actor=actor, drawn=dice.keys, orders=replaced)
                # Also an order that takes an action, although that is more than a draft.
                if request.command.drafting:
                    replay.order_keys = [
                        key for d, sheet in replaced.items() for key in sheet.differences(state.sheet(d))
                    ]
                self.undo = pack(replay, self.saved_state)
            if drafting:
                self.set_state(state, self.saved_state, self.spare_state)
            else:
                self.set_state(state, *save(state, (self.state, self.saved_state)))
            stamp = stamp_of(state, desk)
            desk.held = {
                seat: held
                for seat, held in desk.held.items()
                if held.stamp == stamp
                and (seat != actor.seat or held.needs == "gm_dice" or held.request.command.do != self.kind)
            }
            if isinstance(request.command, Return):
                desk.draft = None

    def close_decided_vote(self) -> None:
        """Call it last, when the voters have changed. The result joins this change's own."""
        vote, state = self.state.blocker, self.state
        if vote is None or state.ending or not winner(Position(state, rules_for(state)), vote):
            return
        own, kind, seat = self.report, self.kind, self.seat
        self.report = Report()
        # Nobody's leaving may hang on it. What cannot be applied is left for the GM to close.
        with suppress(Refusal):
            self.play_as(Actor(gm=True), Request(command=Recount(), roll_rest=True))
        result, self.report, self.kind, self.seat = self.report, own, kind, seat
        own.sections += result.sections
        own.show_board, own.closing = True, result.closing or own.closing
        for subject in result.subjects:
            own.concerns(subject)

    def _name_holders(self) -> None:
        """The engine knows only seats."""
        report = self.report
        report.by_holder, report.for_holder = self._holder(self.seat), self._holder(report.on_behalf_of)
        for section in report.sections:
            section.holder = self._holder(section.seat)

    def _lock_orders(self) -> None:
        """Or a change of orders would move the faces typed so far to other rolls."""
        if not self.state.locked:
            self.state = replace(self.state)
            self.state.lock_orders()

    def _hold(self, request: Request, needs: Need, text: str) -> None:
        seat = self.seat or KEEPER
        if needs == "gm_dice" and not self.actor.gm:
            self.announce("Real dice needed", f"The GM has {text} to enter.", "roll")
        stamp = stamp_of(self.state, self.desk)
        self.held = Held(self.key, seat, stamp, request, needs, text, self._question)
        self.desk.held[seat] = self.held

    @property
    def _question(self) -> int:
        return self.state.blocker.id if self.state.blocker else 0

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

    def _asks_now(self, held: Held) -> Exception | None:
        """What would stop a held request if it were made now. Its text is what the user would be shown."""
        try:
            self._try(self.desk.actor_at(held.seat), held.request)
        except (NeedConfirmation, NeedDice, Overridable) as need:
            # Its traceback would tie two copies of the campaign into a cycle, for a slow collection to free.
            return need.with_traceback(None)
        return None

    def _ask_again(self, held: Held, text: str, moot: bool = False) -> None:
        self.held = self.desk.held[held.seat] = replace(
            held, id=self.key, text=text, question=self._question, moot=moot
        )
        self.asks_again = True

    def resume(self, held_id: int, faces: list[int] | None = None) -> None:
        """Confirm a held request, add faces to it, or with no faces roll the rest.

        The answer counts only for what was shown. If that has changed, the request is held again.
        """
        held = self.take_held(held_id)
        if held.needs == "override":
            raise Refusal(held.text)
        if held.needs == "confirmation":
            self._confirm(held)
            return
        self._require_typist()
        request = held.request
        if str(self._asks_now(held)) == held.text:
            request.faces += faces or []
            request.roll_rest = faces is None
        else:
            # The faces typed so far may have been for other rolls too.
            request.faces, request.real_dice, self.asks_again = [], True, True
        self.play_as(self.desk.actor_at(held.seat), request)

    def _confirm(self, held: Held) -> None:
        need = self._asks_now(held)
        if isinstance(need, NeedConfirmation):
            # Two questions in a row can have the same title, and so the same warning.
            if held.moot or need.warning != held.text or held.question not in (0, self._question):
                self._ask_again(held, need.warning)
                return
            held.request.accepted.append(held.text)
        elif not held.moot and not isinstance(need, Overridable):
            self._ask_again(held, held.text, moot=True)
            return
        self.play_as(self.desk.actor_at(held.seat), held.request)

    def override(self, held_id: int, reason: str) -> None:
        self.require_gm("override a rule")
        held = self.take_held(held_id)
        need = self._asks_now(held)
        if not isinstance(need, Overridable):
            raise Refusal("No rule refuses that any more. Whoever tried it can try it again.")
        if str(need) != held.text:
            self._ask_again(held, str(need))
            return
        command = held.request.command.tried_by(held.seat)
        self.play(replace(held.request, command=Override(command=command, reason=reason)))


def changed_orders(before: dict[int, Sheet], after: dict[int, Sheet]) -> list[int]:
    return [key for key in before.keys() | after.keys() if before.get(key) is not after.get(key)]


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

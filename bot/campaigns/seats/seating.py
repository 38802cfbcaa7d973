"""Changes to who holds which seat. Each is an edit of a draft."""

from bot.campaigns.desk import FORMER, Desk, Holder, Request
from bot.campaigns.draft import Draft
from bot.campaigns.seats.erasure import erase
from engine.core.errors import Refusal
from engine.core.report import Actor
from engine.settlement.pilots.roster import Leave

MAX_GMS = 10
MAX_HOLDERS = 100
CLAIM_FIRST = "This campaign was imported. If you played in it, press Claim a seat on the board (/phase)."


def require_may_join(draft: Draft, gm_can: str) -> None:
    newcomer = not draft.actor.gm and draft.seat not in draft.state.players
    if newcomer and any(seat in draft.state.players for seat in draft.before.unclaimed):
        raise Refusal(f"{CLAIM_FIRST} If you are new here, ask the GM to {gm_can}.")
    if newcomer and not draft.desk.open_to_join:
        raise Refusal(f"Joining is closed. Ask the GM to {gm_can}.")


def set_gm(draft: Draft, user: int, name: str, gm: bool) -> None:
    draft.require_gm("choose the GMs")
    desk = draft.desk
    if gm and desk.seat_of(user) is None and (kept := desk.empty_gm_seat(name)):
        occupy(draft, kept, user, name)
        return
    seat = desk.seat_for(user, name)
    if desk.seats[seat].gm == gm:
        raise Refusal(f"{name} is {'already' if gm else 'not'} a GM.")
    desk.seats[seat].gm = gm
    if not 1 <= len(desk.gms) <= MAX_GMS:
        raise Refusal(f"A campaign needs from 1 to {MAX_GMS} GMs. To step down, add your successor first.")
    draft.announce("A new GM:" if gm else "No longer a GM:", kind="seat", seat=seat)


def recover(draft: Draft, gone: set[int]) -> None:
    """Make the caller GM, once every GM is known to have left the server."""
    desk = draft.desk
    for seat in desk.gms:
        if desk.seats[seat].user not in gone:
            raise Refusal(
                f"{desk.seats[seat].name} is a GM, and still on this server. Ask them for /gm cogm."
            )
        desk.seats[seat].gm = False
    own = desk.seat_for(draft.caller.user, draft.caller.name)
    desk.seats[own].gm = True
    draft.act_as(own)
    text = "Its GM has left the server, so a server manager has taken it over."
    draft.announce("The campaign is recovered by", text, "seat", own)


def remove(draft: Draft, person: Holder) -> None:
    """Erase someone, and take the seat that they hold out of play. The caller has checked who may."""
    desk = draft.desk
    seat = desk.seat_held_by(person)
    if desk.gms == [seat]:
        raise Refusal("The only GM cannot leave. Add another with /gm cogm, or use /campaign delete.")
    if seat is not None:
        _vacate(draft, seat)
    erase(desk, person)


def _vacate(draft: Draft, seat: int) -> None:
    desk = draft.desk
    desk.held.pop(seat, None)
    if seat in draft.state.players:
        # Leaving must never wait on dice, even when it ends a step.
        draft.play_as(Actor(draft.seat, gm=True), Request(command=Leave(seat=seat), roll_rest=True))
    else:
        draft.announce("Someone leaves the table", kind="seat")
    _close(desk, seat)
    draft.close_decided_vote()


def remove_absent(draft: Draft, user: int) -> None:
    """Someone who is no longer on the server."""
    seat = draft.desk.seat_of(user)
    if seat is None:
        raise Refusal("That seat has already been given up.")
    remove(draft, draft.desk.seats[seat])
    draft.report.sections[0].flavour = "They are no longer on this server."
    draft.report.show_board = True


def _close(desk: Desk, seat: int) -> None:
    desk.seats[seat].gm, desk.seats[seat].left = False, True
    desk.held.pop(seat, None)
    desk.claims = [claim for claim in desk.claims if claim.seat != seat]


def require_may_take(draft: Draft, seat: int, user: int, name: str) -> None:
    desk, taken = draft.desk, draft.desk.seats[seat]
    own = desk.seat_of(user)
    if taken.user is None and seat not in draft.before.unclaimed:
        raise Refusal("That seat is out of play. The GM can pass its pilots over with /gm hand.")
    if own == seat or own in draft.state.players:
        raise Refusal(f"{name} already has a seat here. The GM can pass pilots over with /gm hand.")
    if seat in desk.gms:
        raise Refusal("That is a GM's seat. Pass its pilots over with /gm hand instead.")
    if taken.gm and own not in desk.gms and len(desk.gms) >= MAX_GMS:
        raise Refusal(f"That is a co-GM's seat, and a campaign can have at most {MAX_GMS} GMs.")
    if taken.holder >= MAX_HOLDERS:
        raise Refusal(f"A seat can change hands at most {MAX_HOLDERS} times. Use /gm hand or /gm domain.")


def occupy(draft: Draft, seat: int, user: int, name: str) -> None:
    """Give a seat to someone. The log goes on naming whoever held it before for what they did."""
    draft.require_gm("give out seats")
    require_may_take(draft, seat, user, name)
    desk, taken = draft.desk, draft.desk.seats[seat]
    own = desk.seat_of(user)
    taken.pass_to(user, name)
    if own is not None:
        # Someone who sits at the table without playing, such as a co-GM, moves over.
        former = desk.seats[own]
        taken.gm, taken.dms = taken.gm or former.gm, former.dms
        former.pass_to(None, FORMER)
        _close(desk, own)
    desk.held.pop(seat, None)
    desk.claims = [claim for claim in desk.claims if claim.seat != seat and claim.user != user]
    draft.announce("A seat is taken by", kind="seat", seat=seat)

"""Changes to who holds which seat. Each is an edit of a draft."""

from bot.campaigns.desk import Request, Seat
from bot.campaigns.draft import Draft
from engine.core.errors import Refusal
from engine.settlement.roster import Leave

FORMER = "A former player"
MAX_GMS = 10
CLAIM_FIRST = "This campaign was imported. If you played in it, press Claim a seat on the board (/phase)."


def require_may_join(draft: Draft, gm_can: str) -> None:
    newcomer = not draft.actor.gm and draft.seat not in draft.state.players
    if newcomer and draft.before.unclaimed:
        raise Refusal(f"{CLAIM_FIRST} If you are new here, ask the GM to {gm_can}.")
    if newcomer and not draft.desk.open_to_join:
        raise Refusal(f"Joining is closed. Ask the GM to {gm_can}.")


def set_gm(draft: Draft, user: int, name: str, gm: bool) -> None:
    draft.require_gm("choose the GMs")
    desk = draft.desk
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
    draft.seat = desk.seat_for(draft.caller.user, draft.caller.name)
    desk.seats[draft.seat].gm = True
    text = "Its GM has left the server, so a server manager has taken it over."
    draft.announce("The campaign is recovered by", text, "seat", draft.seat)


def vacate(draft: Draft, seat: int) -> None:
    """Take a seat out of play, and erase who held it."""
    desk = draft.desk
    if draft.actor.seat != seat:
        draft.require_gm("remove a player")
    if desk.gms == [seat]:
        raise Refusal("The only GM cannot leave. Add another with /gm cogm, or use /campaign delete.")
    desk.held.pop(seat, None)
    if seat in draft.state.players:
        # Leaving must never wait on dice, even when it ends a step.
        draft.play(Request(command=Leave(seat=seat), roll_rest=True))
    else:
        draft.announce("Someone leaves the table", kind="seat")
    desk.seats[seat] = Seat(user=None, name=FORMER, left=True)


def occupy(draft: Draft, seat: int, user: int, name: str) -> None:
    """Claim a seat that nobody holds, or as GM give any player's seat to someone."""
    desk = draft.desk
    taken = desk.seats[seat]
    if taken.left or (
        not draft.actor.gm
        and (taken.user is not None or not desk.open_to_join or seat not in draft.state.players)
    ):
        raise Refusal("That seat is not open to claim. Ask the GM to seat you with /gm seat.")
    own = desk.seat_of(user)
    if own in draft.state.players:
        raise Refusal(f"{name} already has a seat here. The GM can pass pilots over with /gm hand.")
    if taken.gm:
        raise Refusal("That is a GM's seat. Pass its pilots over with /gm hand instead.")
    if own is not None:
        # Someone who sits at the table without playing, such as a co-GM, moves over.
        taken.gm, desk.seats[own].user, desk.seats[own].gm = desk.seats[own].gm, None, False
    taken.user, taken.name = user, name
    desk.held.pop(seat, None)
    draft.seat = draft.actor.seat
    draft.announce("A seat is taken by", kind="seat", seat=seat)

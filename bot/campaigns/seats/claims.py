"""Claiming a seat that an import left empty: asking, the GM's answer, and giving it back."""

from bot.campaigns.desk import Claim, Holder
from bot.campaigns.draft import Draft
from bot.campaigns.seats.seating import occupy, require_may_take
from engine.core.errors import Refusal

MAX_CLAIMS = 100


def ask(draft: Draft, seat: int, username: str) -> None:
    """The claimant is named on the board and not in the log, so that nothing of them outlasts the claim."""
    desk, caller = draft.desk, draft.caller
    if seat not in draft.before.unclaimed:
        raise Refusal("That seat is not open to claim. Ask the GM to seat you with /gm seat.")
    if draft.actor.gm:
        occupy(draft, seat, caller.user, caller.name)
        return
    require_may_take(draft, seat, caller.user, caller.name)
    others = [claim for claim in desk.claims if claim.user != caller.user]
    if len(others) >= MAX_CLAIMS:
        raise Refusal(f"{MAX_CLAIMS} claims are waiting, which is the limit. Ask the GM for /gm seat.")
    desk.claims = [*others, Claim(draft.key, seat, caller.user, caller.name, username)]
    draft.report.show_board = True


def withdraw(draft: Draft) -> None:
    claim = draft.desk.claim_of(draft.caller.user)
    if claim is None:
        raise Refusal("That claim has been answered or withdrawn.")
    draft.desk.claims.remove(claim)


def answer(draft: Draft, claim_id: int, approved: bool) -> None:
    draft.require_gm("answer a claim")
    claim = next(claim for claim in draft.desk.claims if claim.id == claim_id)
    if approved:
        occupy(draft, claim.seat, claim.user, claim.name)
    else:
        draft.desk.claims.remove(claim)
        draft.announce("The GM refuses a claim to the seat of", kind="seat", seat=claim.seat)


def give_back(draft: Draft, person: Holder) -> None:
    """Leave a claimed seat as the import left it. What the claimant did there stands, under their name."""
    desk, user = draft.desk, person.user
    number = desk.seat_held_by(person)
    if user is None or number is None or not desk.seats[number].claimed:
        raise Refusal("That seat was not claimed, so there is no claim to take back.")
    seat = desk.seats[number]
    name, was = seat.name, seat.earlier[-1]
    stays_gm = seat.gm and not was.gm
    if desk.gms == [number] and not stays_gm:
        raise Refusal("The only GM cannot give up their seat. Add another with /gm cogm first.")
    # They were not its owner after all, so erasing them must spare the name that they took over.
    seat.claimed = False
    seat.pass_to(None, was.name)
    seat.gm = was.gm
    if stays_gm:
        desk.seats[desk.seat_for(user, name)].gm = True
    desk.held.pop(number, None)
    draft.announce("A claim is taken back, which frees the seat of", kind="seat", seat=number)
    draft.report.show_board = True

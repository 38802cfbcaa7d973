"""Claiming a seat, and giving one up."""

from typing import NamedTuple

from bot.campaigns.desk import FORMER, Claim, Holder
from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import (
    DANGER,
    PRIMARY,
    Row,
    Screen,
    button,
    choice,
    fingerprint,
    gm_button,
    paged,
    route,
    select,
)
from bot.views.common.text import escape
from engine.core.names import listing
from engine.core.report import Note


def seat_summary(campaign: Snapshot, seat: int) -> str:
    played = listing(campaign.rulebook.played_by(seat), most=3)
    role = "GM" if campaign.desk.seats[seat].gm else ""
    return " · ".join(filter(None, (role, played)))


def claim_buttons(campaign: Snapshot) -> Row:
    row = []
    if campaign.unclaimed:
        row.append(button("Claim a seat", route(campaign, "claim"), PRIMARY))
    if campaign.desk.claims:
        row.append(gm_button("GM: answer claims", route(campaign, "claims"), PRIMARY))
    return row


def claims_line(campaign: Snapshot) -> str:
    names = listing((claim.name for claim in campaign.desk.claims), most=4)
    return f"🪑 The GM has yet to answer a claim by {escape(names)}." if names else ""


def claim_menu(campaign: Snapshot, page: int) -> Screen:
    seats, arrows = paged(campaign.unclaimed, page, lambda to: route(campaign, "claim", 0, to))
    choices = [choice(campaign.seat_name(seat), seat, seat_summary(campaign, seat)) for seat in seats]
    embed = card("Claim your seat", "It is yours once a GM approves. The table is told who takes which.")
    return Screen([embed], [select("Which is yours?", route(campaign, "claim"), choices), arrows])


def _seat_lines(campaign: Snapshot, seat: int) -> list[Note]:
    lines = [Note(campaign.seat_name(seat), "The seat of")]
    if summary := seat_summary(campaign, seat):
        lines.append(Note(summary, "With it"))
    return lines


def own_claim_panel(campaign: Snapshot, claim: Claim) -> Screen:
    embed = card("Your claim waits for the GM", *_seat_lines(campaign, claim.seat))
    return Screen([embed], [[button("Withdraw it", route(None, "withdraw_claim", campaign.row.id))]])


def claims_panel(campaign: Snapshot, page: int = 0) -> Screen:
    """One claim. Answering it brings up the next."""
    if not campaign.desk.claims:
        return Screen([card("No claim is waiting")])
    (claim,), arrows = paged(campaign.desk.claims, page, lambda to: route(campaign, "claims", to), size=1)
    gain = "They could read all that this seat has been told, and play it."
    if campaign.desk.seats[claim.seat].gm:
        gain = "They would be a GM, and could read every secret."
    later = "/gm dismiss can take the claim back."
    lines = [Note(claim.username, "Username"), *_seat_lines(campaign, claim.seat)]
    embed = card(f"{claim.name} claims a seat", *lines, f"{gain} {later}")
    answer = (campaign, "answer_claim", claim.id)
    buttons = [button("Approve", route(*answer, 1), PRIMARY), button("Refuse", route(*answer, 0))]
    return Screen([embed], [buttons, arrows])


class Leaver(NamedTuple):
    """Someone who sits in a seat, or once did."""

    campaign: Snapshot
    seat: int
    holder: int

    @property
    def person(self) -> Holder:
        return self.campaign.desk.seats[self.seat].held_by(self.holder)

    @property
    def sits_at(self) -> int | None:
        return self.campaign.desk.seat_held_by(self.person)

    @property
    def shown(self) -> str:
        """All that their panel tells, but their name, which can change while they do not."""
        seat = self.sits_at
        return fingerprint(self.seat, self.holder, seat, seat and seat_summary(self.campaign, seat))


def leaving_panel(leaver: Leaver, viewer: int) -> Screen:
    campaign, person, seat = leaver.campaign, leaver.person, leaver.sits_at
    if seat is None and person.user is None and person.name == FORMER:
        return Screen([card("They have already left")])
    own = person.user == viewer
    title = f"Leave {campaign.state.name}?" if own else f"Remove {person.name}?"
    address = (campaign.row.id, leaver.seat, leaver.holder, leaver.shown)
    buttons = [button("Confirm", route(None, "vacate", *address), DANGER)]
    erased = f"{'Your' if own else 'Their'} Discord id and name are erased, from the log too."
    if seat is None:
        return Screen([card(title, erased, "No seat changes hands.")], [buttons])
    summary, held = seat_summary(campaign, seat), campaign.desk.seats[seat]
    lines = [
        Note(summary, "The seat") if summary else "",
        f"{erased} The seat stops playing, and what it played stays with the GM.",
    ]
    if held.user is not None and held.claimed:
        was = held.earlier[-1]
        role = ", with its GM's role" if was.gm else ""
        lines.append(f"Or take the claim back: the seat of {was.name} is free to claim again{role}.")
        buttons.append(button("Take the claim back", route(None, "give_back", *address)))
    return Screen([card(title, *lines)], [buttons])

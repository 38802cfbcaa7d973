"""Who is told of a change, and where."""

from bot.campaigns.draft import Draft
from bot.campaigns.snapshot import Snapshot
from bot.campaigns.waiting import newly_waited
from bot.store.rows import CHANNEL, Owed
from engine.core.report import ONLOOKER

DIRECT_REPLY_SECONDS = 20
"""How long the outbox leaves a result to the interaction's own reply."""


def _readers(draft: Draft) -> set[int]:
    """The seats that a secret part of the report is meant for."""
    report, desk = draft.report, draft.desk
    secrets = [section.audience for section in report.sections if not section.quiet]
    seats = {seat for audience in secrets if isinstance(audience, list) for seat in audience}
    if report.month and draft.state.mid_battle:
        # The board has no report to open until the month is over, so a ping would lead nowhere.
        seats.update(seat for seat in desk.gms if desk.seats[seat].dms)
    elif report.month or ("gm" in secrets and draft.seat is not None and not draft.actor.gm):
        seats.update(desk.gms)
    return {seat for seat in seats if desk.seats[seat].user is not None}


def messages_owed(draft: Draft, after: Snapshot) -> list[Owed]:
    """A DM for each secret and new question, and the result for the channel, pinging whoever gets no DM."""
    caller, row, now = draft.caller, after.row, draft.caller.now.timestamp()
    present, seats = draft.actor.seat, after.desk.seats
    dms: set[int] = set()
    pings = set(draft.pings)
    for seat in _readers(draft) - {present}:
        # The board under a month's news has a button for each reader's own report.
        (pings if draft.report.month and not seats[seat].dms else dms).add(seat)
    for wait, seat in newly_waited(draft.before, after):
        by_dm = wait.private_to(seat) and seats[seat].dms
        if seat != present or (by_dm and not caller.in_panel):
            (dms if by_dm else pings).add(seat)
    owed = [Owed(row.id, seat, row.revision, "", now) for seat in sorted(dms)]
    news = pings or draft.report.show_board or draft.report.seen_by(ONLOOKER)
    # A vote that is cast changes the blocker, and so the board.
    if news or draft.state.blocker != draft.before.state.blocker:
        due = now + DIRECT_REPLY_SECONDS if caller.in_channel else now
        owed.append(Owed(row.id, CHANNEL, row.revision, " ".join(map(str, sorted(pings))), due))
    return owed if row.channel_id is not None else []

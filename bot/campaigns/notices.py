"""Who is told of a change, and where."""

from dataclasses import dataclass, field

from bot.campaigns.draft import Draft
from bot.campaigns.snapshot import Snapshot
from bot.campaigns.waiting import newly_waited
from bot.store.rows import CHANNEL, COMMANDERS, Owed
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


@dataclass(slots=True)
class _Told:
    """Who is to hear of a change."""

    dms: set[int] = field(default_factory=set)
    secret_dms: set[int] = field(default_factory=set)
    pings: set[int] = field(default_factory=set)
    commanders: bool = False
    """Whether to call the rulers to a battle, should any of them have closed their DMs."""


def _from_battle(draft: Draft) -> bool:
    """Whether it is a commander's choice, which nothing in the channel may trace back to them."""
    return draft.before.state.mid_battle and draft.caller.in_panel and draft.report.month is not None


def _who_is_told(draft: Draft, after: Snapshot) -> _Told:
    caller, seats, told = draft.caller, after.desk.seats, _Told(pings=set(draft.pings))
    present = draft.actor.seat
    ended_battle = _from_battle(draft) and not after.state.mid_battle
    if ended_battle and present is not None and (caller.in_channel or not seats[present].dms):
        # A commander who alone went unmentioned would stand out.
        present = None
    for seat in _readers(draft) - {present}:
        if not draft.report.month or after.state.mid_battle:
            told.secret_dms.add(seat)
        else:
            # Everyone gets a report of a whole month, and the board under its news has a button for it.
            (told.dms if seats[seat].dms else told.pings).add(seat)
    called = False
    for wait, seat in newly_waited(draft.before, after):
        if wait.commanders:
            if seat != present or not caller.in_panel:
                told.secret_dms.add(seat)
                called = True
        elif wait.private_to(seat) and seats[seat].dms:
            if seat != present or not caller.in_panel:
                told.dms.add(seat)
        elif seat != present:
            told.pings.add(seat)
    if called:
        everyone = after.state.world.rulers
        if all(seats[seat].dms for seat in everyone):
            told.commanders = True
        else:
            told.pings.update(everyone)
    return told


def messages_owed(draft: Draft, after: Snapshot) -> list[Owed]:
    """A DM for each secret and new question, and the result for the channel, pinging whoever gets no DM."""
    caller, row, now = draft.caller, after.row, draft.caller.now.timestamp()
    if row.channel_id is None:
        return []
    told = _who_is_told(draft, after)
    owed = [
        Owed(row.id, seat, row.revision, "", now, secret=seat not in told.dms)
        for seat in sorted(told.dms | told.secret_dms)
    ]
    if told.commanders:
        owed.append(Owed(row.id, COMMANDERS, row.revision, "", now))
    news = told.pings or draft.report.show_board or draft.report.seen_by(ONLOOKER)
    # A vote that is cast changes the blocker, and so the board.
    if news or draft.state.blocker != draft.before.state.blocker:
        result = Owed(row.id, CHANNEL, row.revision, " ".join(map(str, sorted(told.pings))), now)
        # Discord shows whose interaction a reply belongs to.
        if caller.in_channel and not _from_battle(draft):
            result = result._replace(due_at=now + DIRECT_REPLY_SECONDS, reply=caller.rewrites)
        owed.append(result)
    return owed

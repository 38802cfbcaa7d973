"""From an edit of a draft to the rows that store it. Every document is read back before it is stored."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.campaigns.deadline import keep_time
from bot.campaigns.desk import Held
from bot.campaigns.draft import OUT_OF_DATE, Draft, changed_orders
from bot.campaigns.formats.saving import written
from bot.campaigns.notices import messages_owed
from bot.campaigns.snapshot import Snapshot, journal_entry
from bot.store.rows import CHANNEL, Change, Log, OrdersRow, Owed
from engine.core.errors import OutOfTurn
from engine.core.report import Report
from engine.domains.planning.order_sheets import Sheet

Edit = Callable[[Draft], None]


@dataclass(frozen=True, slots=True)
class Outcome:
    campaign: Snapshot
    report: Report
    seat: int | None
    held: Held | None
    owed: list[Owed]
    at: float
    asks_again: bool = False

    @property
    def announcement(self) -> Owed | None:
        return next((owed for owed in self.owed if owed.seat == CHANNEL), None)


def prepare(draft: Draft, edit: Edit, history: Log | None) -> tuple[Change, Outcome]:
    """`history` makes it a new campaign."""
    before, caller, now = draft.before, draft.caller, draft.caller.now.timestamp()
    if caller.stamp not in (None, before.stamp):
        raise OutOfTurn(OUT_OF_DATE)
    edit(draft)
    packs = draft.tidy_shelf()
    row = before.row._replace(
        revision=before.row.revision + 1, channel_id=draft.channel_id, state=draft.saved_state
    )
    after = Snapshot(row, draft.state, draft.desk)
    wake_at = keep_time(after, now)
    if draft.desk.recount_due:
        wake_at = now
    desk = written(draft.desk)
    after.spare_state, after.spare_desk = draft.spare_state, desk.copy
    row = after.row = row._replace(desk=desk.saved.decode(), wake_at=wake_at)
    phase = min(before.state.phase, draft.state.phase)
    entry = journal_entry(
        row.id, row.revision, caller.interaction_id, now, phase, draft.seat, draft.kind, draft.report
    )
    owed, users = messages_owed(draft, after), draft.desk.users
    change = Change(
        row,
        entry._replace(undo=draft.undo),
        owed,
        history,
        users=None if users == before.desk.users else users,
        moved=row.channel_id != before.row.channel_id,
        undoes=draft.undoes,
        orders=_order_rows(row.id, {} if history is not None else before.state.orders, draft.state.orders),
        packs=packs,
        same_state=row.state is before.row.state,
    )
    return change, Outcome(after, draft.report, draft.seat, draft.held, owed, now, draft.asks_again)


def _order_rows(campaign_id: int, before: dict[int, Sheet], after: dict[int, Sheet]) -> list[OrdersRow]:
    return [
        OrdersRow(campaign_id, key, written(after[key]).saved.decode() if key in after else "")
        for key in changed_orders(before, after)
    ]

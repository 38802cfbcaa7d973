"""The rarer statements of a change, which run in its transaction."""

from collections.abc import Iterator

import sqlalchemy as sa

from bot.store.dialects import without_nul
from bot.store.rows import Change
from bot.store.schema import campaigns, dm_channels, journal, outbox, packs, seats


def forget_strangers() -> sa.Delete:
    return dm_channels.delete().where(dm_channels.c.user_id.not_in(sa.select(seats.c.user_id)))


def amendments(change: Change) -> Iterator[sa.Executable]:
    row = change.campaign
    if change.users is not None:
        theirs = sa.select(seats.c.user_id).where(seats.c.campaign_id == row.id)
        elsewhere = sa.exists().where(seats.c.user_id == dm_channels.c.user_id, seats.c.campaign_id != row.id)
        gone = dm_channels.c.user_id.in_(theirs), dm_channels.c.user_id.not_in(change.users), ~elsewhere
        yield dm_channels.delete().where(*gone)
        yield seats.delete().where(seats.c.campaign_id == row.id)
        if change.users:
            yield seats.insert().values([{"campaign_id": row.id, "user_id": user} for user in change.users])
    for digest, text in (change.packs or {}).items():
        if text:
            yield packs.insert().values(campaign_id=row.id, digest=digest, text=without_nul(text))
        else:
            yield packs.delete().where(packs.c.campaign_id == row.id, packs.c.digest == digest)
    if change.moved:
        yield campaigns.update().where(campaigns.c.id == row.id).values(channel_id=row.channel_id)
    if change.undoes is not None:
        entry = journal.c.campaign_id == row.id, journal.c.revision == change.undoes
        yield journal.update().where(*entry).values(undone=True, undo=None)
        # What earlier changes owe stays: a secret still stands, and a question is drawn when it is sent.
        owed = outbox.c.campaign_id == row.id, outbox.c.revision == change.undoes
        # So does a row that may have been posted, since its batch must be sent again as it was.
        yield outbox.delete().where(*owed, outbox.c.batch.is_(None))

"""Leasing and settling owed messages, and remembering DM channels."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.dialects import BY_ID, lock, upsert
from bot.store.rows import Owed
from bot.store.schema import dm_channels, outbox

LEASE_SECONDS = 120


def _these(rows: list[Owed]) -> sa.ColumnElement[bool]:
    """The rows of one claim, which all have the same destination."""
    return sa.and_(
        outbox.c.campaign_id == rows[0].campaign_id,
        outbox.c.seat == rows[0].seat,
        outbox.c.revision.in_([row.revision for row in rows]),
    )


class Outbox:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine

    @asynccontextmanager
    async def _alone(self, campaign_id: int) -> AsyncIterator[AsyncConnection]:
        """Without the lock, two claims on PostgreSQL would each miss the other's lease."""
        async with self._engine.begin() as connection:
            await lock(connection, BY_ID, keys=[campaign_id])
            yield connection

    async def claim(self, campaign_id: int, seat: int, now: float, hurried: Collection[int]) -> list[Owed]:
        """Lease what is due at one destination, oldest first. Nothing while anyone else holds a lease."""
        other = outbox.alias()
        leased = sa.exists().where(
            other.c.campaign_id == campaign_id, other.c.seat == seat, other.c.leased_until > now
        )
        # Rows that are waiting to be retried go along, which keeps the order.
        due = sa.or_(outbox.c.due_at <= now, outbox.c.attempts > 0, outbox.c.revision.in_(hurried))
        update = outbox.update().where(
            outbox.c.campaign_id == campaign_id, outbox.c.seat == seat, due, ~leased
        )
        async with self._alone(campaign_id) as connection:
            rows = await connection.execute(update.values(leased_until=now + LEASE_SECONDS).returning(outbox))
            return sorted(map(Owed._make, rows))

    async def settle(self, rows: list[Owed]) -> None:
        async with self._alone(rows[0].campaign_id) as connection:
            await connection.execute(outbox.delete().where(_these(rows)))

    async def postpone(self, rows: list[Owed], until: float) -> None:
        retry = outbox.update().values(due_at=until, leased_until=0, attempts=outbox.c.attempts + 1)
        async with self._alone(rows[0].campaign_id) as connection:
            await connection.execute(retry.where(_these(rows)))

    async def schedule(self) -> list[tuple[int, int, float]]:
        """Each destination that is owed something, with the time at which it can next be claimed."""
        query = sa.select(
            outbox.c.campaign_id,
            outbox.c.seat,
            sa.func.min(outbox.c.due_at),
            sa.func.max(outbox.c.leased_until),
        ).group_by(outbox.c.campaign_id, outbox.c.seat)
        async with self._engine.connect() as connection:
            return [(key, seat, max(due, lease)) for key, seat, due, lease in await connection.execute(query)]

    async def dm_channel(self, user_id: int) -> int | None:
        query = sa.select(dm_channels.c.channel_id).where(dm_channels.c.user_id == user_id)
        async with self._engine.connect() as connection:
            found: int | None = await connection.scalar(query)
            return found

    async def remember_dm_channel(self, user_id: int, channel_id: int) -> None:
        async with self._engine.begin() as connection:
            await upsert(connection, dm_channels, user_id=user_id, channel_id=channel_id)

"""Leasing and settling owed messages, and remembering DM channels."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.batches import Batches
from bot.store.database import read
from bot.store.dialects import BY_ID, lock, upsert
from bot.store.rows import Owed
from bot.store.schema import dm_channels, outbox
from bot.store.writer import Writer

LEASE_SECONDS = 120
Schedule = list[tuple[int, int, float]]

_DESTINATION = sa.tuple_(outbox.c.campaign_id, outbox.c.seat)
_ROW = sa.tuple_(*outbox.primary_key)
_BY_KEYS = sa.tuple_(*(sa.bindparam(name, type_=sa.BigInteger) for name in ("owner", "to", "of"))) == _ROW


class _Claim(NamedTuple):
    campaign_id: int
    seat: int
    now: float
    hurried: frozenset[int]


def _keys(rows: list[Owed]) -> list[dict[str, int]]:
    return [{"owner": row.campaign_id, "to": row.seat, "of": row.revision} for row in rows]


class Outbox:
    def __init__(self, engine: AsyncEngine, writer: Writer) -> None:
        self._engine, self._writer = engine, writer
        self._claims = Batches(self._claim_all)
        self._settlements = Batches(self._settle_all)
        self._schedules = Batches(self._read_schedule)
        self._dm_channels = Batches(self._read_dm_channels)
        self._new_dm_channels = Batches(self._remember_all)

    @asynccontextmanager
    async def _alone(self, campaign_ids: Collection[int]) -> AsyncIterator[AsyncConnection]:
        """Without the lock, two claims on PostgreSQL would each miss the other's lease."""
        async with self._writer.turn, self._engine.begin() as connection:
            await lock(connection, BY_ID, keys=campaign_ids)
            yield connection

    async def claim(self, campaign_id: int, seat: int, now: float, hurried: Collection[int]) -> list[Owed]:
        """Lease what is due at one destination, oldest first. Nothing while anyone else holds a lease."""
        claim = _Claim(campaign_id, seat, now, frozenset(hurried))
        found = await self._claims.ask(claim)
        if found is None:
            return []
        # Callers who asked the very same thing share one list, and only the first may have it.
        rows, found[:] = sorted(found), []
        return rows

    async def _claim_all(self, claims: list[_Claim]) -> dict[_Claim, list[Owed]]:
        by_destination = {(claim.campaign_id, claim.seat): claim for claim in reversed(claims)}
        owners, now = {claim.campaign_id for claim in claims}, max(claim.now for claim in claims)
        other = outbox.alias()
        leased = sa.exists().where(
            other.c.campaign_id == outbox.c.campaign_id,
            other.c.seat == outbox.c.seat,
            other.c.leased_until > now,
        )
        hurried = [(each.campaign_id, each.seat, revision) for each in claims for revision in each.hurried]
        # Rows that are waiting to be retried go along, which keeps the order.
        due = sa.or_(outbox.c.due_at <= now, outbox.c.attempts > 0, _ROW.in_(hurried))
        # SQLite finds no index for a list of pairs alone.
        asked = outbox.c.campaign_id.in_(owners), _DESTINATION.in_(by_destination)
        update = outbox.update().where(*asked, due, ~leased).values(leased_until=now + LEASE_SECONDS)
        found: dict[_Claim, list[Owed]] = {}
        async with self._alone(owners) as connection:
            for row in map(Owed._make, await connection.execute(update.returning(outbox))):
                found.setdefault(by_destination[row.campaign_id, row.seat], []).append(row)
        return found

    async def settle(self, rows: list[Owed]) -> None:
        await self._settlements.ask(tuple(rows))

    async def _settle_all(self, claims: list[tuple[Owed, ...]]) -> dict[tuple[Owed, ...], None]:
        rows = [row for claim in claims for row in claim]
        async with self._alone({row.campaign_id for row in rows}) as connection:
            await connection.execute(outbox.delete().where(_BY_KEYS), _keys(rows))
        return {}

    async def postpone(self, rows: list[Owed], until: float) -> None:
        retry = outbox.update().values(due_at=until, leased_until=0, attempts=outbox.c.attempts + 1)
        async with self._alone([rows[0].campaign_id]) as connection:
            await connection.execute(retry.where(_BY_KEYS), _keys(rows))

    async def schedule(self) -> Schedule:
        """Each destination that is owed something, with the time at which it can next be claimed."""
        return await self._schedules.ask(None) or []

    async def _read_schedule(self, _: list[None]) -> dict[None, Schedule]:
        query = sa.select(
            outbox.c.campaign_id,
            outbox.c.seat,
            sa.func.min(outbox.c.due_at),
            sa.func.max(outbox.c.leased_until),
        ).group_by(outbox.c.campaign_id, outbox.c.seat)
        return {
            None: [(key, seat, max(due, lease)) for key, seat, due, lease in await read(self._engine, query)]
        }

    async def dm_channel(self, user_id: int) -> int | None:
        return await self._dm_channels.ask(user_id)

    async def _read_dm_channels(self, users: list[int]) -> dict[int, int]:
        return dict(await read(self._engine, dm_channels.select().where(dm_channels.c.user_id.in_(users))))

    async def remember_dm_channel(self, user_id: int, channel_id: int) -> None:
        await self._new_dm_channels.ask((user_id, channel_id))

    async def _remember_all(self, pairs: list[tuple[int, int]]) -> dict[tuple[int, int], None]:
        async with self._writer.turn, self._engine.begin() as connection:
            for user_id, channel_id in sorted(pairs):
                await upsert(connection, dm_channels, user_id=user_id, channel_id=channel_id)
        return {}

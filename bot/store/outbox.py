"""Leasing and settling owed messages, and remembering DM channels."""

import secrets
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.amendments import forget_strangers
from bot.store.batches import Batches
from bot.store.database import read
from bot.store.dialects import BY_ID, lock, lock_the_free, upsert
from bot.store.rows import Owed
from bot.store.schema import dm_channels, outbox
from bot.store.writer import Writer

LEASE_SECONDS = 120
Schedule = list[tuple[int, int, float]]

_DESTINATION = sa.tuple_(outbox.c.campaign_id, outbox.c.seat)
_ROW = sa.tuple_(*outbox.primary_key)
_BY_KEYS = sa.tuple_(*(sa.bindparam(name, type_=sa.BigInteger) for name in ("owner", "to", "of"))) == _ROW


@dataclass(frozen=True, slots=True, eq=False)
class _Claim:
    """Never equal to another, since only one of two that ask the same may have the rows."""

    campaign_id: int
    seat: int
    now: float
    hurried: Collection[int]


def new_batch() -> int:
    """Not a revision, since a restored backup uses those again."""
    return secrets.randbits(62)


def _leasing(claims: Collection[_Claim], now: float) -> sa.Executable:
    # SQLite finds no index for a list of pairs alone.
    owners, other = {claim.campaign_id for claim in claims}, outbox.alias()
    asked = (
        outbox.c.campaign_id.in_(owners),
        _DESTINATION.in_([(each.campaign_id, each.seat) for each in claims]),
    )
    leased = sa.select(other.c.campaign_id, other.c.seat).where(
        other.c.campaign_id.in_(owners), other.c.leased_until > now
    )
    hurried = [(each.campaign_id, each.seat, revision) for each in claims for revision in each.hurried]
    # Rows that are waiting to be retried go along, which keeps the order.
    due = sa.or_(outbox.c.due_at <= now, outbox.c.attempts > 0, _ROW.in_(hurried))
    update = outbox.update().where(*asked, due, _DESTINATION.not_in(leased))
    fresh = sa.literal(new_batch(), sa.BigInteger)
    update = update.values(leased_until=now + LEASE_SECONDS, batch=sa.func.coalesce(outbox.c.batch, fresh))
    return update.returning(outbox, outbox.c.batch != fresh)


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
    async def _locking(
        self, keys: Collection[int], waits: bool
    ) -> AsyncIterator[tuple[AsyncConnection, set[int]]]:
        """A transaction, and the campaigns that it holds, so that two claims cannot miss each other's lease.

        A batch passes over a campaign that is busy, which then waits by itself and holds up no other.
        """
        async with self._writer.turn, self._engine.begin() as connection:
            if waits:
                await lock(connection, BY_ID, keys=keys)
            yield connection, set(keys) if waits else await lock_the_free(connection, keys)

    async def claim(self, campaign_id: int, seat: int, now: float, hurried: Collection[int]) -> list[Owed]:
        """Lease what is due at one destination, oldest first. Nothing while anyone else holds a lease.

        The rows that have no batch yet become one.
        """
        claim = _Claim(campaign_id, seat, now, hurried)
        found = await self._claims.ask(claim)
        return sorted((await self._claim_all([claim], waits=True))[claim] if found is None else found)

    async def _claim_all(self, claims: list[_Claim], waits: bool = False) -> dict[_Claim, list[Owed]]:
        now = max(claim.now for claim in claims)
        async with self._locking({claim.campaign_id for claim in claims}, waits) as (connection, held):
            found: dict[_Claim, list[Owed]] = {claim: [] for claim in claims if claim.campaign_id in held}
            first = {(claim.campaign_id, claim.seat): claim for claim in reversed(found)}
            for row in map(Owed._make, await connection.execute(_leasing(found, now)) if found else ()):
                found[first[row.campaign_id, row.seat]].append(row)
        return found

    async def settle(self, rows: list[Owed]) -> None:
        if not await self._settlements.ask(tuple(rows)):
            await self._settle_all([tuple(rows)], waits=True)

    async def _settle_all(
        self, claims: list[tuple[Owed, ...]], waits: bool = False
    ) -> dict[tuple[Owed, ...], bool]:
        async with self._locking({rows[0].campaign_id for rows in claims}, waits) as (connection, held):
            if free := [row for rows in claims for row in rows if row.campaign_id in held]:
                await connection.execute(outbox.delete().where(_BY_KEYS), _keys(free))
        return {rows: rows[0].campaign_id in held for rows in claims}

    async def postpone(self, rows: list[Owed], until: float) -> None:
        await self.amend(rows, due_at=until, leased_until=0, attempts=outbox.c.attempts + 1)

    async def amend(self, rows: list[Owed], **columns: object) -> None:
        """Change rows that the caller has leased."""
        if rows:
            async with self._locking([rows[0].campaign_id], waits=True) as (connection, _):
                await connection.execute(outbox.update().values(columns).where(_BY_KEYS), _keys(rows))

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
            # Someone may have left, and been erased, while their DM was on its way.
            users = [user_id for user_id, _ in pairs]
            await connection.execute(forget_strangers().where(dm_channels.c.user_id.in_(users)))
        return {}

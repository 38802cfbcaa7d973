"""Durable writes. Whatever is waiting commits together, so many campaigns share one disk flush."""

import asyncio
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from operator import attrgetter
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.amendments import amendments
from bot.store.batches import tell
from bot.store.dialects import BY_ID, broke_constraint, is_postgres, lock, may_pass, runner_of
from bot.store.rows import Change, Owed
from bot.store.schema import campaigns, journal, orders, outbox

SHARE_SECONDS = 0.01
"""How long a delivered message's row waits for a commit to share, before it gets its own."""
TRIES = 3
"""For a batch that meets a deadlock or a dropped connection before it commits."""
UNDO_DEPTH = 250
PRUNE_EVERY = 50

_Waiting = tuple[Change, asyncio.Future[None]]


class Conflict(Exception):
    """The revision, the interaction or the channel has been taken by another writer."""


class _Prepared:
    """A statement that SQLAlchemy compiles once and the driver then runs directly, for many rows.

    Through SQLAlchemy each statement crosses to the driver's thread three times; this way it crosses once.
    """

    def __init__(self, statement: sa.Insert | sa.Update | sa.Delete, dialect: sa.Dialect) -> None:
        compiled = statement.compile(dialect=dialect)
        assert isinstance(compiled, sa.sql.compiler.SQLCompiler)
        self._sql = compiled.string
        names = compiled.positiontup or ()
        read = attrgetter(*names)
        self._values = read if len(names) > 1 else lambda row: (read(row),)

    async def run(self, runner: Any, rows: Sequence[object]) -> None:
        if rows:
            await runner.executemany(self._sql, list(map(self._values, rows)))


def _named(*columns: sa.Column[Any]) -> list[sa.ColumnElement[bool]]:
    return [column == sa.bindparam(column.name) for column in columns]


def _pruning() -> sa.Update:
    """Drops the undo data of all but a campaign's latest changes."""
    undoable = journal.c.campaign_id == sa.bindparam("key"), journal.c.undo.is_not(None)
    newest_first = sa.select(journal.c.revision).where(*undoable).order_by(journal.c.revision.desc())
    too_old = newest_first.limit(sa.literal_column("1")).offset(sa.literal_column(str(UNDO_DEPTH)))
    return (
        journal.update()
        .where(*undoable, journal.c.revision <= too_old.scalar_subquery())
        .values(undo=sa.null())
    )


def _answer(batch: list[_Waiting], error: Exception | None = None) -> None:
    tell((done for _, done in batch), None, error)


class Writer:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self.turn = asyncio.Lock() if engine.dialect.name == "sqlite" else nullcontext()
        """Held by each frequent writer in this process, since waiting on SQLite's own lock is polling."""
        self._connection: AsyncConnection | None = None
        self._waiting: list[_Waiting] = []
        self._delivered: list[Owed] = []
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        changing: dict[str, Any] = {name: sa.bindparam(name) for name in ("revision", "desk", "wake_at")}
        update = campaigns.update().where(campaigns.c.id == sa.bindparam("key")).values(changing)
        self._touch = _Prepared(update, engine.dialect)
        self._update = _Prepared(update.values(state=sa.bindparam("state")), engine.dialect)
        place: dict[str, Any] = {key: sa.bindparam(key) for key in ("guild_id", "channel_id", "orphaned_at")}
        self._reveal = _Prepared(update.values(place), engine.dialect)
        self._withdraw = _Prepared(orders.delete().where(*_named(*orders.primary_key)), engine.dialect)
        self._order = _Prepared(orders.insert(), engine.dialect)
        self._owe = _Prepared(outbox.insert(), engine.dialect)
        self._settle = _Prepared(outbox.delete().where(*_named(*outbox.primary_key)), engine.dialect)
        self._create = _Prepared(campaigns.insert(), engine.dialect)
        self._record = _Prepared(journal.insert(), engine.dialect)
        self._prune = _Prepared(_pruning(), engine.dialect)

    async def commit(self, change: Change) -> None:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((change, done))
        self._start()
        await done

    def settle_soon(self, owed: Owed) -> None:
        """Cancel an owed message. If this is lost, the courier looks for the message before it posts it."""
        self._delivered.append(owed)
        if self._timer is None and not self._waiting:
            self._timer = asyncio.get_running_loop().call_later(SHARE_SECONDS, self._start)

    async def flush(self) -> None:
        await self._start()

    async def close(self) -> None:
        await self.flush()
        await self._disconnect()

    def _start(self) -> asyncio.Task[None]:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return self._task

    async def _drain(self) -> None:
        while self._waiting or (self._delivered and self._timer is None):
            batch, self._waiting = self._waiting, []
            delivered, self._delivered = self._delivered, []
            await self._commit_batch(batch, delivered)

    async def _commit_batch(self, batch: list[_Waiting], delivered: list[Owed]) -> None:
        try:
            async with self.turn:
                await self._write([change for change, _ in batch], delivered)
        except Exception as error:
            if not broke_constraint(error):
                await self._disconnect()
                _answer(batch, error)
            elif len(batch) > 1 or delivered:
                # One conflict must not sink the rest, so halve the batch until it stands alone.
                middle = len(batch) // 2
                await self._commit_batch(batch[:middle], delivered)
                await self._commit_batch(batch[middle:], [])
            else:
                _answer(batch, Conflict())
        else:
            _answer(batch)

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            # It may be broken, and whoever is waiting must hear the first error, not this one.
            with suppress(Exception):
                await connection.invalidate()
                await connection.close()

    async def _write(self, changes: list[Change], delivered: list[Owed]) -> None:
        for tries_left in reversed(range(TRIES)):
            connection = self._connection = self._connection or await self._engine.connect()
            driver: Any = (await connection.get_raw_connection()).driver_connection
            await connection.begin()
            try:
                await self._stage(connection, await runner_of(connection, driver), changes, delivered)
            except Exception as error:
                if broke_constraint(error):
                    await connection.rollback()
                    raise
                if not (tries_left and is_postgres(connection) and may_pass(error, driver)):
                    raise
                await self._disconnect()
            else:
                # Never repeated: a commit whose answer is lost may have happened.
                await connection.commit()
                return

    async def _stage(
        self, connection: AsyncConnection, runner: Any, changes: list[Change], delivered: list[Owed]
    ) -> None:
        # This must come first: asyncpg's transaction begins only with a statement sent through SQLAlchemy.
        keys = [each.campaign.id for each in changes] + [owed.campaign_id for owed in delivered]
        await lock(connection, BY_ID, keys=keys)
        new = [each for each in changes if each.history is not None]
        await self._create.run(runner, [each.campaign for each in new if not each.history])
        await self._reveal.run(runner, [each.campaign for each in new if each.history])
        await self._record.run(runner, [each.entry for each in changes])
        existing = [each for each in changes if each.history is None]
        await self._update.run(runner, [each.campaign for each in existing if not each.same_state])
        await self._touch.run(runner, [each.campaign for each in existing if each.same_state])
        sheets = [row for change in changes for row in change.orders]
        await self._withdraw.run(runner, sheets)
        await self._order.run(runner, [row for row in sheets if row.sheet])
        for change in changes:
            for statement in amendments(change):
                await connection.execute(statement)
        await self._prune.run(runner, [c.campaign for c in changes if c.campaign.revision % PRUNE_EVERY == 0])
        await self._owe.run(runner, [owed for change in changes for owed in change.owed])
        await self._settle.run(runner, delivered)

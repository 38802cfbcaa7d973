"""Durable writes. Whatever is waiting commits together, so many campaigns share one disk flush."""

import asyncio
from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.store.rows import Change, Owed
from bot.store.schema import campaigns, journal, outbox

# How long a delivered message's row waits for a commit to share before it gets its own.
SHARE_SECONDS = 0.01

_CREATE = campaigns.insert()
_UPDATE = campaigns.update().where(campaigns.c.id == sa.bindparam("key"))
_RECORD = journal.insert()
_OWE = outbox.insert()
_SETTLE = outbox.delete().where(*(column == sa.bindparam(column.name) for column in outbox.primary_key))

_Waiting = tuple[Change, asyncio.Future[None]]


class Conflict(Exception):
    """The revision, the interaction or the channel has been taken by another writer."""


class Writer:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._waiting: list[_Waiting] = []
        self._delivered: list[Owed] = []
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    async def commit(self, change: Change) -> None:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((change, done))
        self._start()
        await asyncio.shield(done)

    def settle_soon(self, owed: Owed) -> None:
        """Cancel an owed message. If this is lost, the message is sent twice, which is the safe side."""
        self._delivered.append(owed)
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(SHARE_SECONDS, self._start)

    async def flush(self) -> None:
        await self._start()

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
            await self._write([change for change, _ in batch], delivered)
        except IntegrityError:
            if len(batch) > 1 or delivered:
                # One conflict must not sink the rest, so halve the batch until it stands alone.
                middle = len(batch) // 2
                await self._commit_batch(batch[:middle], delivered)
                await self._commit_batch(batch[middle:], [])
            else:
                batch[0][1].set_exception(Conflict())
        except Exception as error:
            for _, done in batch:
                done.set_exception(error)
        else:
            for _, done in batch:
                done.set_result(None)

    async def _write(self, changes: list[Change], delivered: list[Owed]) -> None:
        rows = [change.campaign for change in changes]
        updates = [
            {"key": row.id, "revision": row.revision, "desk": row.desk, "state": row.state}
            for row in rows
            if row.revision > 1
        ]
        statements: Sequence[tuple[sa.Executable, list[dict[str, object]]]] = (
            (_CREATE, [row._asdict() for row in rows if row.revision == 1]),
            (_RECORD, [change.entry._asdict() for change in changes]),
            (_UPDATE, updates),
            (_OWE, [owed._asdict() for change in changes for owed in change.owed]),
            (_SETTLE, [owed._asdict() for owed in delivered]),
        )
        async with self._engine.begin() as connection:
            for statement, parameters in statements:
                if parameters:
                    await connection.execute(statement, parameters)

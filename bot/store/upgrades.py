"""Replacing a campaign's documents with upgraded ones. Each write holds only if nobody got there first."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.database import read
from bot.store.rows import CampaignRow, Entry
from bot.store.schema import campaigns, journal, orders
from bot.store.writer import Conflict, Writer


class Upgrades:
    def __init__(self, engine: AsyncEngine, writer: Writer) -> None:
        self._engine, self._writer = engine, writer

    async def older_than(self, version: int) -> list[int]:
        query = sa.select(campaigns.c.id).where(campaigns.c.version < version)
        return [row.id for row in await read(self._engine, query)]

    async def next_entries(self, row: CampaignRow, most: int, undoable_only: bool) -> list[Entry]:
        """The oldest of those that are still at the campaign's version, with their undo data."""
        query = journal.select().where(
            journal.c.campaign_id == row.id, journal.c.revision > row.upgraded_through
        )
        if undoable_only:
            query = query.where(journal.c.undo.is_not(None))
        found = await read(self._engine, query.order_by(journal.c.revision).limit(most))
        return [Entry(*each) for each in found]

    @asynccontextmanager
    async def _changing(self, row: CampaignRow, **values: object) -> AsyncIterator[AsyncConnection]:
        unchanged = (
            campaigns.c.id == row.id,
            campaigns.c.revision == row.revision,
            campaigns.c.upgraded_through == row.upgraded_through,
        )
        async with self._writer.turn, self._engine.begin() as connection:
            if not (await connection.execute(campaigns.update().where(*unchanged).values(values))).rowcount:
                raise Conflict
            yield connection

    async def replace_entries(self, row: CampaignRow, entries: list[Entry]) -> None:
        which = journal.c.campaign_id == row.id, journal.c.revision == sa.bindparam("of")
        values = [{"of": e.revision, "kind": e.kind, "report": e.report, "undo": e.undo} for e in entries]
        async with self._changing(row, upgraded_through=entries[-1].revision) as connection:
            await connection.execute(journal.update().where(*which), values)

    async def finish(self, row: CampaignRow, sheets: Mapping[int, str], entry: Entry) -> None:
        """Store it as the next version. The new revision stops a process that still has the old one."""
        done = {"version": row.version + 1, "upgraded_through": 0, "revision": entry.revision}
        async with self._changing(
            row, state=row.state, desk=row.desk, wake_at=row.wake_at, **done
        ) as connection:
            await connection.execute(journal.insert(), entry._asdict())
            if sheets:
                which = orders.c.campaign_id == row.id, orders.c.domain == sa.bindparam("of")
                values = [{"of": domain, "sheet": sheet} for domain, sheet in sheets.items()]
                await connection.execute(orders.update().where(*which), values)

"""Reading campaigns and their journals."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from bot.store.database import migrate, open_engine
from bot.store.outbox import Outbox
from bot.store.rows import CampaignRow, Entry
from bot.store.schema import campaigns, journal
from bot.store.writer import Writer

_HEAD = sa.select(campaigns.c.id, campaigns.c.revision)
_HEAD_BY_CHANNEL = _HEAD.where(campaigns.c.channel_id == sa.bindparam("key"))
_HEAD_BY_ID = _HEAD.where(campaigns.c.id == sa.bindparam("key"))


class Store:
    def __init__(self, database_url: str) -> None:
        self._url = database_url
        self.engine = open_engine(database_url)
        self.writer = Writer(self.engine)
        self.outbox = Outbox(self.engine)

    async def open(self) -> None:
        await migrate(self._url)

    async def close(self) -> None:
        await self.writer.close()
        await self.engine.dispose()

    async def _read(self, query: sa.Executable, values: Mapping[str, object] | None = None) -> Sequence[Any]:
        async with self.engine.connect() as connection:
            return (await connection.execute(query, values)).all()

    async def head(self, key: int, by_channel: bool) -> tuple[int, int] | None:
        """A campaign's id and revision: enough to tell whether a cached copy still holds."""
        rows = await self._read(_HEAD_BY_CHANNEL if by_channel else _HEAD_BY_ID, {"key": key})
        return (rows[0].id, rows[0].revision) if rows else None

    async def campaign(self, campaign_id: int) -> CampaignRow | None:
        rows = await self._read(campaigns.select().where(campaigns.c.id == campaign_id))
        return CampaignRow(*rows[0]) if rows else None

    async def has_applied(self, interaction_id: int) -> bool:
        return bool(await self._read(sa.select(1).where(journal.c.interaction_id == interaction_id)))

    async def entries(self, campaign_id: int, revisions: Collection[int] | None = None) -> list[Entry]:
        query = journal.select().where(journal.c.campaign_id == campaign_id).order_by(journal.c.revision)
        if revisions is not None:
            query = query.where(journal.c.revision.in_(revisions))
        return [Entry(*row) for row in await self._read(query)]

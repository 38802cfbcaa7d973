"""The store, and what it knows of campaigns as wholes."""

from collections.abc import Collection
from functools import partial

import sqlalchemy as sa

from bot.store.amendments import forget_strangers
from bot.store.batches import Batches
from bot.store.database import migrate, open_engine, read
from bot.store.dialects import BY_GUILD, lock, upsert
from bot.store.journal import Journal
from bot.store.outbox import Outbox
from bot.store.rows import CampaignRow
from bot.store.schema import campaigns, facts, orders, outbox, packs, seats
from bot.store.upgrades import Upgrades
from bot.store.writer import Writer

_REVISIONS = sa.select(campaigns.c.id, campaigns.c.revision).where(campaigns.c.id.in_(sa.bindparam("keys")))


class Store:
    def __init__(self, database_url: str) -> None:
        self._url = database_url
        self._migrated = False
        self.engine = open_engine(database_url)
        self.writer = Writer(self.engine)
        self.journal = Journal(self.engine)
        self.outbox = Outbox(self.engine, self.writer)
        self.upgrades = Upgrades(self.engine, self.writer)
        self._revisions = Batches(self._read_revisions)
        self._by_id = Batches(partial(self._read_campaigns, campaigns.c.id))
        self._by_channel = Batches(partial(self._read_campaigns, campaigns.c.channel_id))

    async def open(self) -> None:
        if not self._migrated:
            await migrate(self._url)
            self._migrated = True

    async def close(self) -> None:
        await self.writer.close()
        await self.engine.dispose()

    async def fact(self, name: str) -> str | None:
        rows = await read(self.engine, facts.select().where(facts.c.name == name))
        return rows[0].value if rows else None

    async def set_fact(self, name: str, value: str) -> None:
        async with self.engine.begin() as connection:
            await upsert(connection, facts, name=name, value=value)

    async def revision(self, campaign_id: int) -> int | None:
        """Enough to tell whether a cached copy still holds."""
        return await self._revisions.ask(campaign_id)

    async def _read_revisions(self, keys: list[int]) -> dict[int, int]:
        return dict(await read(self.engine, _REVISIONS, {"keys": keys}))

    async def campaign(self, campaign_id: int) -> CampaignRow | None:
        return await self._by_id.ask(campaign_id)

    async def campaign_in(self, channel_id: int) -> CampaignRow | None:
        return await self._by_channel.ask(channel_id)

    async def _read_campaigns(self, by: sa.Column[int], keys: list[int]) -> dict[int, CampaignRow]:
        rows = await read(self.engine, campaigns.select().where(by.in_(keys)))
        return {getattr(row, by.name): CampaignRow(*row) for row in rows}

    async def orders(self, campaign_id: int) -> dict[int, str]:
        """Read after the campaign. If they are newer than it, its revision is stale and will be found out."""
        query = orders.select().where(orders.c.campaign_id == campaign_id)
        rows = await read(self.engine, query.order_by(orders.c.domain))
        return {row.domain: row.sheet for row in rows}

    async def packs(self, campaign_id: int) -> dict[str, str]:
        rows = await read(self.engine, packs.select().where(packs.c.campaign_id == campaign_id))
        return {row.digest: row.text for row in rows}

    async def campaigns_of(self, user_id: int, guild_id: int | None = None) -> list[int]:
        query = (
            sa.select(campaigns.c.id).join(seats).where(seats.c.user_id == user_id).order_by(campaigns.c.id)
        )
        if guild_id is not None:
            query = query.where(campaigns.c.guild_id == guild_id)
        return [row.id for row in await read(self.engine, query.where(campaigns.c.orphaned_at.is_(None)))]

    async def channels(self, guild_id: int) -> dict[int, int | None]:
        """Of each of a server's campaigns. An archived one has none."""
        query = sa.select(campaigns.c.id, campaigns.c.channel_id).where(campaigns.c.guild_id == guild_id)
        return dict(await read(self.engine, query.order_by(campaigns.c.id)))

    async def soonest(self, most: int) -> list[tuple[int, float]]:
        """The campaigns with the nearest reminders and deadlines, and when each is due."""
        query = sa.select(campaigns.c.id, campaigns.c.wake_at).order_by(campaigns.c.wake_at).limit(most)
        query = query.where(campaigns.c.wake_at.is_not(None), campaigns.c.orphaned_at.is_(None))
        return [(row.id, row.wake_at) for row in await read(self.engine, query)]

    async def _delete(self, *which: sa.ColumnElement[bool]) -> int:
        async with self.engine.begin() as connection:
            await lock(connection, *which)
            deleted = (await connection.execute(campaigns.delete().where(*which))).rowcount
            if deleted:
                await connection.execute(forget_strangers())
        return deleted

    async def delete(self, campaign_id: int, revision: int) -> bool:
        """Delete a campaign and all its rows, unless it has changed since this revision."""
        return bool(await self._delete(campaigns.c.id == campaign_id, campaigns.c.revision == revision))

    async def guilds(self) -> set[int]:
        return {row.guild_id for row in await read(self.engine, sa.select(campaigns.c.guild_id).distinct())}

    async def set_orphaned(self, guild_ids: Collection[int], since: float | None) -> None:
        """Start or stop the wait before these servers' campaigns are purged. A wait is never restarted."""
        waiting = campaigns.c.orphaned_at.is_not(None)
        affected = waiting if since is None else ~waiting
        changing = campaigns.update().where(affected).values(orphaned_at=since)
        if guild_ids:
            async with self.engine.begin() as connection:
                await lock(connection, BY_GUILD, affected, keys=guild_ids)
                each = changing.where(campaigns.c.guild_id == sa.bindparam("guild"))
                await connection.execute(each, [{"guild": guild_id} for guild_id in guild_ids])

    async def count_owed(self) -> int:
        return int((await read(self.engine, sa.select(sa.func.count()).select_from(outbox)))[0][0])

    async def orphans(self) -> dict[int, float]:
        """Each server that has removed the bot, and when."""
        query = sa.select(campaigns.c.guild_id, campaigns.c.orphaned_at).where(campaigns.c.orphaned_at >= 0)
        return dict(await read(self.engine, query.order_by(campaigns.c.orphaned_at.desc())))

    async def purge(self, guild_id: int, orphaned_by: float) -> int:
        return await self._delete(campaigns.c.guild_id == guild_id, campaigns.c.orphaned_at <= orphaned_by)

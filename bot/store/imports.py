"""Storing an imported campaign. Its log goes in a page at a time, so that other commits need not wait."""

from sqlalchemy.ext.asyncio import AsyncEngine

from bot.store.dialects import without_nul
from bot.store.packed_log import in_pages
from bot.store.rows import Change
from bot.store.schema import campaigns, journal
from bot.store.writer import Writer

NO_SERVER = 0
"""Where it waits, out of everyone's sight. After a kill it is purged from there like a departed server's."""


async def commit_import(engine: AsyncEngine, writer: Writer, change: Change) -> None:
    waiting = change.campaign._replace(guild_id=NO_SERVER, channel_id=None, wake_at=None)
    try:
        async with writer.turn, engine.begin() as connection:
            await connection.execute(campaigns.insert(), waiting._asdict())
        for page in in_pages(change.history or ()):
            rows = [e._replace(campaign_id=waiting.id, kind=without_nul(e.kind))._asdict() for e in page]
            async with writer.turn, engine.begin() as connection:
                await connection.execute(journal.insert(), rows)
        await writer.commit(change)
    except Exception:
        # A commit whose answer was lost may have happened.
        still_waiting = campaigns.c.id == waiting.id, campaigns.c.guild_id == NO_SERVER
        async with writer.turn, engine.begin() as connection:
            await connection.execute(campaigns.delete().where(*still_waiting))
        raise

"""Puts the database back as it was, so that each interaction is timed from the same state."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from benchmarks.standin import StandIn
from bot.workers.workshop import Workshop

_SMALL_TABLES = ("campaigns", "orders", "packs", "seats", "outbox")
_HEADS = "select id, revision from campaigns"
_UNDOABLE = (
    "select undo, campaign_id, revision from journal where undo is not null order by 2, 3 desc limit 3"
)


def _restore(db: sqlite3.Connection, rows: dict[str, list[Any]]) -> None:
    revisions = dict(rows[_HEADS])
    for key, _ in db.execute(_HEADS).fetchall():
        db.execute(
            "delete from journal where campaign_id = ? and revision > ?", (key, revisions.get(key, -1))
        )
    db.executemany(
        "update journal set undone = 0, undo = ? where campaign_id = ? and revision = ?", rows[_UNDOABLE]
    )
    for table in _SMALL_TABLES:
        db.execute(f"delete from {table}")
        for row in rows[table]:
            db.execute(f"insert into {table} values ({','.join('?' * len(row))})", row)


@asynccontextmanager
async def rewound(discord: StandIn, database: Path) -> AsyncIterator[None]:
    """Whatever is done inside is taken back, except that a deleted journal stays deleted."""
    service = discord.bot.campaigns
    await discord.settle()
    with closing(sqlite3.connect(database)) as db:
        queries = {table: f"select * from {table}" for table in _SMALL_TABLES}
        queries |= {_HEADS: _HEADS, _UNDOABLE: _UNDOABLE}
        rows = {name: db.execute(query).fetchall() for name, query in queries.items()}
        # A large one is loaded again instead, since copies held here would lengthen full collections.
        warm = [await service.by_id(key) for key, _ in rows[_HEADS]]
        warm = [campaign for campaign in warm if campaign and not campaign.large]
        yield
        await discord.settle()
        # Repeats must not use up the server's share of slow work.
        discord.bot.workshop = Workshop()
        if db.execute(_HEADS).fetchall() != rows[_HEADS]:
            with db:
                _restore(db, rows)
            service.forget_all()
            for campaign in filter(None, warm):
                service._cache.keep(campaign)
            for key, _ in rows[_HEADS]:
                await service.by_id(key)

"""Times the start on a database of format 1, and the pass that upgrades it: python -m benchmarks.upgrading"""

import asyncio
import gzip
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.ratios import BUILD
from bot.campaigns.formats.upgrades import Upgrader
from bot.process import memory
from bot.store.backups import prepare_to_start
from bot.store.store import Store

RELEASED = Path(__file__).parents[1] / "tests/formats/1-full/keeper.db.gz"
ENTRIES = 70
"""About three phases. The campaign that is copied is the one whose log is nearest to this."""


def fill(database: Path, campaigns: int) -> None:
    database.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(f"""
            CREATE TEMP TABLE model AS SELECT * FROM campaigns ORDER BY abs(revision - {ENTRIES}) LIMIT 1;
            CREATE TEMP TABLE copies AS
                WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < {campaigns})
                SELECT n FROM up;
            INSERT INTO campaigns (id, guild_id, channel_id, revision, seed, desk, state)
                SELECT n, n, n, revision, seed, desk, state FROM copies, model;
            INSERT INTO journal
                SELECT n, j.revision, NULL, at, phase, seat, kind, report, audience, subjects, undone, undo
                FROM copies CROSS JOIN journal j WHERE j.campaign_id = (SELECT id FROM model);
        """)


async def measure(database: Path) -> None:
    began = time.perf_counter()
    prepare_to_start(database, datetime.now(UTC))
    backed_up = time.perf_counter()
    store = Store(f"sqlite:///{database}")
    upgrader = Upgrader(store)
    await store.open()
    opened = time.perf_counter()
    print(f"The start: {backed_up - began:.1f} s to back up, {opened - backed_up:.1f} s to migrate")

    await upgrader.current(await store.campaign(1))
    print(f"A campaign that is used before its turn: {1000 * (time.perf_counter() - opened):.0f} ms")
    for campaign_id in await upgrader.outdated():
        await upgrader.current(await store.campaign(campaign_id))
    print(f"All of them: {time.perf_counter() - opened:.0f} s, {len(await upgrader.outdated())} left")
    await store.close()


def main(campaigns: int = 10_000) -> None:
    BUILD.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=BUILD) as folder:
        database = Path(folder) / "keeper.db"
        fill(database, campaigns)
        print(f"{campaigns:,} campaigns in {database.stat().st_size / 2**20:,.0f} MiB")
        memory.settle()
        asyncio.run(measure(database))


if __name__ == "__main__":
    typer.run(main)

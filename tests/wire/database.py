"""Looking into a running Keeper's database, which is a SQLite file's path or a PostgreSQL URL."""

import asyncio
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bot.databases import sql


def query(place, statement):
    if isinstance(place, Path):
        with closing(sqlite3.connect(place, timeout=60)) as database, database:
            return database.execute(statement).fetchall()
    # The caller's own event loop is running, and waits as it does for SQLite.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, sql(place, statement)).result()


@contextmanager
def after_a_kill(place):
    """A file is copied, since opening it would recover it, which is for the next Keeper to do."""
    if not isinstance(place, Path):
        yield place
        return
    with TemporaryDirectory() as folder:
        for file in (place, Path(f"{place}-wal")):
            if file.exists():
                shutil.copy(file, folder)
        yield Path(folder, place.name)


def damage(place):
    """What SQLite's own check finds. A PostgreSQL server is not killed, so it has nothing to recover."""
    found = query(place, "PRAGMA integrity_check") if isinstance(place, Path) else []
    return [line for (line,) in found if line != "ok"]

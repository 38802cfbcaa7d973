"""Opening and migrating the database."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

MIGRATIONS = Path(__file__).parents[2] / "migrations"
BUSY_SECONDS = 20


def async_url(database_url: str) -> sa.URL:
    url = sa.make_url(database_url)
    return url.set(drivername="sqlite+aiosqlite") if url.drivername == "sqlite" else url


def open_engine(database_url: str) -> AsyncEngine:
    # Each transaction starts with a write, so the driver's own BEGIN IMMEDIATE covers all of it.
    options = {"timeout": BUSY_SECONDS, "isolation_level": "IMMEDIATE"}
    engine = create_async_engine(
        async_url(database_url), connect_args=options, pool_reset_on_return=None, hide_parameters=True
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def durable(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


async def read(
    engine: AsyncEngine, query: sa.Executable, values: Mapping[str, object] | None = None
) -> Sequence[Any]:
    async with engine.connect() as connection:
        return (await connection.execute(query, values)).all()


async def migrate(database_url: str) -> None:
    """Uses an engine of its own, with foreign keys off: a table rebuild would otherwise cascade."""
    url = async_url(database_url)
    if url.database:
        Path(url.database).parent.mkdir(parents=True, exist_ok=True)
    engine = create_async_engine(url, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None})
    try:
        async with engine.begin() as connection:
            # Begun by hand so that a migration which stops half way leaves nothing behind.
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
            await connection.run_sync(_upgrade)
    finally:
        await engine.dispose()


def _upgrade(connection: sa.Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise RuntimeError("The migration would leave rows without their campaign, so it was rolled back.")

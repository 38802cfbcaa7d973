"""Opening and migrating the database."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.store.dialects import is_postgres
from bot.store.schema import facts
from engine.upgrades.chain import VERSION

MIGRATIONS = Path(__file__).parents[2] / "migrations"
BUSY_SECONDS = 20
MIGRATION_LOCK = int.from_bytes(b"keeper")
DOCUMENTS = "documents"
"""The fact that holds the newest version which any document may have. Format 1 has none."""
_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}


class NewerDatabase(Exception):
    """A newer Keeper has opened it."""

    def __init__(self, name: object) -> None:
        super().__init__(f"{name} is from a newer Keeper. Upgrade Keeper first; nothing was changed.")


def async_url(database_url: str) -> sa.URL:
    try:
        url = sa.make_url(database_url)
    except ValueError:
        # Its message quotes what it took for the port, which may be part of a password.
        raise sa.exc.ArgumentError("The port is not a number.") from None
    if "@" in (url.host or ""):
        raise sa.exc.ArgumentError("An @ in a password is written %40.")
    url = url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))
    if url.drivername not in _DRIVERS.values():
        raise sa.exc.ArgumentError("Keeper runs on SQLite and PostgreSQL.")
    return url


def _postgres_engine(url: sa.URL, **options: object) -> AsyncEngine:
    # asyncpg understands options such as sslmode only inside a URL, and SQLAlchemy would take them out.
    dsn = sa.URL.create("postgresql", query=url.query).render_as_string()
    return create_async_engine(
        url.set(query={}),
        connect_args={"dsn": dsn, "timeout": BUSY_SECONDS, **options},
        pool_pre_ping=True,
        hide_parameters=True,
    )


def open_engine(database_url: str) -> AsyncEngine:
    url = async_url(database_url)
    if url.get_backend_name() == "postgresql":
        # A process that freezes or vanishes in a transaction must not keep its campaigns locked.
        settings = {"idle_in_transaction_session_timeout": f"{3 * BUSY_SECONDS}s"}
        return _postgres_engine(url, command_timeout=BUSY_SECONDS, server_settings=settings)
    # Each transaction starts with a write, so the driver's own BEGIN IMMEDIATE covers all of it.
    options = {"timeout": BUSY_SECONDS, "isolation_level": "IMMEDIATE"}
    engine = create_async_engine(url, connect_args=options, pool_reset_on_return=None, hide_parameters=True)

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


@asynccontextmanager
async def exclusively(url: sa.URL) -> AsyncIterator[AsyncConnection]:
    """A transaction that can change tables, and that one process holds at a time.

    It has an engine of its own, with SQLite's foreign keys off: a table rebuild would otherwise cascade.
    """
    if url.get_backend_name() == "postgresql":
        engine, first = _postgres_engine(url), f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"
    else:
        # Begun by hand so that a migration which stops half way leaves nothing behind.
        options = {"timeout": BUSY_SECONDS, "isolation_level": None}
        engine, first = create_async_engine(url, connect_args=options), "BEGIN IMMEDIATE"
    try:
        async with engine.begin() as connection:
            await connection.exec_driver_sql(first)
            yield connection
    finally:
        await engine.dispose()


async def migrate(database_url: str) -> None:
    """Raises `NewerDatabase`, and changes nothing, if the database is from a newer version."""
    url = async_url(database_url)
    if url.get_backend_name() == "sqlite" and url.database:
        Path(url.database).parent.mkdir(parents=True, exist_ok=True)
    async with exclusively(url) as connection:
        await connection.run_sync(upgrade)


def revisions() -> list[str]:
    """Every version of the database that this Keeper knows, newest first."""
    return [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]


def needs_upgrade(execute: Callable[[str], Any], name: object = "The database") -> bool:
    """Whether its tables or its documents are older than this Keeper's. Raises if either is newer.

    `execute` runs SQL on a Keeper database, through SQLAlchemy or sqlite3.
    """
    (revision,) = execute("SELECT version_num FROM alembic_version").fetchone()
    known = revisions()
    if revision not in known:
        raise NewerDatabase(name)
    fact = execute(f"SELECT value FROM facts WHERE name = '{DOCUMENTS}'").fetchone()
    documents = int(fact[0]) if fact else 1
    if documents > VERSION:
        raise NewerDatabase(name)
    return revision != known[0] or documents < VERSION


def migrate_tables(connection: sa.Connection, revision: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def upgrade(connection: sa.Connection) -> None:
    is_new = MigrationContext.configure(connection).get_current_revision() is None
    if not is_new and not needs_upgrade(connection.exec_driver_sql):
        return
    migrate_tables(connection, "head")
    # Campaigns are upgraded later, one by one. From here on, no older Keeper may open them.
    connection.execute(facts.delete().where(facts.c.name == DOCUMENTS))
    connection.execute(facts.insert().values(name=DOCUMENTS, value=str(VERSION)))
    if not is_postgres(connection) and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise RuntimeError("The migration would leave rows without their campaign, so it was rolled back.")

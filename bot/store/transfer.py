"""Copying a SQLite database into an empty PostgreSQL one."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.backups import opened
from bot.store.database import DOCUMENTS, async_url, exclusively, migrate_tables, needs_upgrade, upgrade
from bot.store.schema import facts, metadata

ROWS_AT_ONCE = 200
VERSION_TABLE = "alembic_version"


class CannotMove(Exception):
    """The message says why, and holds no password."""


async def move(source_url: str, target_url: str) -> dict[str, int]:
    """Copy everything or nothing, and return each table's number of rows. The source is only read."""
    source, target = async_url(source_url), async_url(target_url)
    if source.get_backend_name() != "sqlite":
        raise CannotMove("DATABASE_URL must name the SQLite database to copy.")
    if target.get_backend_name() != "postgresql":
        raise CannotMove("The target must be PostgreSQL, like postgresql://keeper@localhost/keeper")
    file = Path(source.database or "")
    # Alone, since whatever a running Keeper stored after this would be left behind.
    with opened(file, alone=True) as (snapshot, revision):
        if revision is None:
            raise CannotMove(f"{file} is not a Keeper database.")
        needs_upgrade(snapshot.execute, file)
        async with exclusively(target) as connection:
            await connection.run_sync(_clear)
            # The rows arrive in tables like their own, and are then migrated as they would be in place.
            await connection.run_sync(migrate_tables, revision)
            tables = (await connection.run_sync(_reflect)).sorted_tables
            counts = {
                table.name: await _copy(table, snapshot, connection)
                for table in tables
                if table.name != VERSION_TABLE
            }
            await connection.run_sync(upgrade)
            return counts


def _reflect(connection: sa.Connection) -> sa.MetaData:
    found = sa.MetaData()
    found.reflect(connection)
    return found


def _clear(connection: sa.Connection) -> None:
    """Drop the tables that a Keeper has made and stored nothing in. Refuse anything else."""
    names = set(sa.inspect(connection).get_table_names())
    if VERSION_TABLE in names and facts.name in names:
        needs_upgrade(connection.exec_driver_sql, "The target")
        names -= {*metadata.tables, VERSION_TABLE}
    if names:
        raise CannotMove(f"The target is not empty: it has a table named {min(names)}.")
    found = _reflect(connection)
    for table in found.sorted_tables:
        connection.exec_driver_sql(f"LOCK TABLE {table.name} IN EXCLUSIVE MODE")
        rows = table.select()
        if table.name == facts.name:
            rows = rows.where(table.c.name != DOCUMENTS)
        if table.name != VERSION_TABLE and connection.scalar(sa.select(rows.exists())):
            raise CannotMove(f"The target is not empty: it has rows in {table.name}.")
    found.drop_all(connection)


async def _copy(table: sa.Table, snapshot: sqlite3.Connection, connection: AsyncConnection) -> int:
    names = table.columns.keys()
    rows = snapshot.execute(str(table.select()))
    while batch := rows.fetchmany(ROWS_AT_ONCE):
        await connection.execute(table.insert(), [dict(zip(names, row, strict=True)) for row in batch])
    count = sa.select(sa.func.count()).select_from(table)
    expected: int = snapshot.execute(str(count)).fetchone()[0]
    if (arrived := await connection.scalar(count)) != expected:
        raise CannotMove(f"{table.name} has {expected} rows, but {arrived} arrived.")
    return expected

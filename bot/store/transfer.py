"""Copying a SQLite database into an empty PostgreSQL one."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.backups import opened
from bot.store.database import async_url, exclusively, revisions, upgrade
from bot.store.schema import metadata

ROWS_AT_ONCE = 200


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
        if revision != revisions()[0]:
            raise CannotMove(f"{file} is from another version of Keeper. Move it with the one that last ran.")
        async with exclusively(target) as connection:
            await _check_empty(connection)
            await connection.run_sync(upgrade)
            return {table.name: await _copy(table, snapshot, connection) for table in metadata.sorted_tables}


async def _check_empty(connection: AsyncConnection) -> None:
    """Keeper's own tables may be there, but no rows."""
    names = set(await connection.run_sync(lambda each: sa.inspect(each).get_table_names()))
    if others := names - {*metadata.tables, "alembic_version"}:
        raise CannotMove(f"The target is not empty: it has a table named {min(others)}.")
    for table in metadata.sorted_tables:
        if table.name in names:
            await connection.exec_driver_sql(f"LOCK TABLE {table.name} IN EXCLUSIVE MODE")
            if await connection.scalar(sa.select(sa.exists().select_from(table))):
                raise CannotMove(f"The target is not empty: it has rows in {table.name}.")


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

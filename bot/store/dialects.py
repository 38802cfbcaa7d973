"""What SQLite and PostgreSQL do differently inside a transaction."""

import sqlite3
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.schema import campaigns

_IN_ORDER = sa.select(campaigns.c.id).order_by(campaigns.c.id).with_for_update(key_share=True)
_KEYS = sa.any_(sa.bindparam("keys", type_=sa.ARRAY(sa.BigInteger)))
BY_ID = campaigns.c.id == _KEYS
BY_GUILD = campaigns.c.guild_id == _KEYS


def is_postgres(connection: AsyncConnection | sa.Connection) -> bool:
    return connection.dialect.name == "postgresql"


async def runner_of(connection: AsyncConnection, driver: Any) -> Any:
    """What runs `executemany` straight on the driver.

    SQLite's has one lasting cursor. A cursor that is dropped resets its statement, from whichever thread
    frees it, and that fails the same statement if it is then running again.
    """
    if is_postgres(connection):
        return driver
    if "cursor" not in connection.info:
        connection.info["cursor"] = await driver.cursor()
    return connection.info["cursor"]


async def lock(
    connection: AsyncConnection, *which: sa.ColumnElement[bool], keys: Collection[int] = ()
) -> None:
    """Wait for everyone else who is writing to these campaigns. `BY_ID` and `BY_GUILD` match `keys`.

    Taking the locks first, and in one order, keeps transactions from deadlocking. SQLite needs none, since
    it has one writer at a time.
    """
    if is_postgres(connection):
        await connection.execute(_IN_ORDER.where(*which), {"keys": list(keys)})


async def lock_the_free(connection: AsyncConnection, keys: Collection[int]) -> set[int]:
    """Those of these campaigns that could be locked without waiting."""
    if not is_postgres(connection):
        return set(keys)
    query = _IN_ORDER.where(BY_ID).with_for_update(key_share=True, skip_locked=True)
    return set(await connection.scalars(query, {"keys": list(keys)}))


async def upsert(connection: AsyncConnection, table: sa.Table, **values: object) -> None:
    insert = postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)
    either = insert.values(values).on_conflict_do_update(index_elements=table.primary_key, set_=values)
    await connection.execute(either)


def _cause(error: Exception) -> BaseException | None:
    return error.orig if isinstance(error, sa.exc.DBAPIError) else error


def _sqlstate(error: Exception) -> str:
    return getattr(_cause(error), "sqlstate", None) or ""


def broke_constraint(error: Exception) -> bool:
    """Whether it came through SQLAlchemy or straight from either driver."""
    return isinstance(_cause(error), sqlite3.IntegrityError) or _sqlstate(error).startswith("23")


def may_pass(error: Exception, driver: Any) -> bool:
    """Whether PostgreSQL met a deadlock or lost the connection, so that a second try is worth making."""
    dropped = driver.is_closed() and not isinstance(error, TimeoutError)
    return dropped or _sqlstate(error).startswith(("08", "40001", "40P01", "57P"))


def without_nul(text: str) -> str:
    """PostgreSQL's text cannot hold NUL. JSON escapes it, so documents need none of this."""
    return text.replace("\0", "\ufffd")

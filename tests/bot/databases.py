"""Running a test on PostgreSQL too. KEEPER_TEST_POSTGRES holds the URL of a server that it may use."""

import asyncio
import gzip
import os
import uuid
from contextlib import contextmanager
from pathlib import Path

import asyncpg
import pytest
import sqlalchemy as sa

from bot.store.database import read
from bot.store.schema import metadata
from engine.upgrades.chain import VERSION

on_both = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
NEWER = {
    "tables": "UPDATE alembic_version SET version_num = '9999'",
    "documents": f"UPDATE facts SET value = '{VERSION + 1}' WHERE name = 'documents'",
}
"""What a newer Keeper leaves in a database."""


def released_database(file):
    """As Keeper 0.1.0 wrote it."""
    file.write_bytes(gzip.decompress((Path(__file__).parents[1] / "formats/1/keeper.db.gz").read_bytes()))
    return file


async def sql(url, statement):
    connection = await asyncpg.connect(url)
    try:
        return [tuple(row) for row in await connection.fetch(statement)]
    finally:
        await connection.close()


async def contents(store):
    return {
        table.name: await read(store.engine, table.select().order_by(*table.primary_key))
        for table in metadata.sorted_tables
    }


@contextmanager
def new_postgres_database():
    server, name = os.environ.get("KEEPER_TEST_POSTGRES"), f"keeper_test_{uuid.uuid4().hex}"
    if not server:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("KEEPER_TEST_POSTGRES is not set. `.ci/postgres make test` starts a server.")
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(sql(server, f"CREATE DATABASE {name}"))
        try:
            yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            runner.run(sql(server, f"DROP DATABASE {name} WITH (FORCE)"))

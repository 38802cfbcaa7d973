"""Running a test on PostgreSQL too. KEEPER_TEST_POSTGRES holds the URL of a server that it may use."""

import asyncio
import os
import uuid
from contextlib import contextmanager

import asyncpg
import pytest
import sqlalchemy as sa

from bot.store.database import read
from bot.store.schema import metadata

on_both = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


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

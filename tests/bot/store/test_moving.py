"""`keeper move-database`."""

import asyncio
import socket
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from typer.testing import CliRunner

from bot.campaigns.service import Campaigns
from bot.cli import app
from bot.store import transfer
from bot.store.database import migrate
from bot.store.schema import orders, outbox, packs
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from engine.upgrades.chain import VERSION
from tests.bot.databases import NEWER, contents, on_postgres, released_database, sql
from tests.bot.service_table import ServiceTable

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"


@pytest.fixture
async def source(tmp_path, monkeypatch):
    """A table in play, with a row in every table of its database."""
    url = f"sqlite:///{tmp_path}/old one.db"
    monkeypatch.setenv("DATABASE_URL", url)
    monkeypatch.setattr(transfer, "ROWS_AT_ONCE", 7)
    store = Store(url)
    await store.open()
    table = await ServiceTable(Campaigns(store, load_campaign_rules())).found()
    for _ in range(20):
        await table.play_sensibly()
    await table.undo()
    await store.writer.flush()
    await store.set_fact("commands", "digest")
    await store.outbox.remember_dm_channel(2, 2**62)
    async with store.engine.begin() as connection:
        key = table.campaign.row.id
        await connection.execute(orders.insert().values(campaign_id=key, domain=1, sheet="{}"))
        await connection.execute(packs.insert().values(campaign_id=key, digest="d", text="# 🎲"))
        await connection.execute(outbox.insert().values((key, 9, 1, "", 1.5, 0, 0, True, 2**61, 1, 0)))
    await store.close()
    table.service = Campaigns(Store(url), load_campaign_rules())
    yield table
    await table.service.store.close()


async def move(target):
    result = await asyncio.to_thread(CliRunner().invoke, app, ["move-database", target])
    assert result.exception is None or isinstance(result.exception, SystemExit)
    return result


def edit(source, statement):
    with closing(sqlite3.connect(source.service.store.engine.url.database)) as database, database:
        database.execute(statement)


@on_postgres
async def test_every_row_moves_play_goes_on_and_a_second_move_is_refused(source, database_url):
    await migrate(database_url)
    before = await contents(old := source.service.store)
    assert "Stop Keeper first" in (await move(database_url)).output
    await old.engine.dispose()
    moved = await move(database_url)
    assert moved.exit_code == 0 and all(before.values())
    assert ["journal", str(len(before["journal"]))] in map(str.split, moved.output.splitlines())
    store = Store(database_url)
    assert await contents(store) == before == await contents(old)
    await old.close()
    again = await move(database_url)
    assert again.exit_code == 1 and "not empty" in again.output and await contents(store) == before
    source.service = Campaigns(store, load_campaign_rules())
    await source.undo()
    await source.play_sensibly()
    assert (await store.campaign(source.campaign.row.id)).revision > before["campaigns"][0].revision


@on_postgres
@pytest.mark.parametrize("target_was_opened", [False, True])
async def test_a_released_database_arrives_as_if_it_were_upgraded_in_place(
    database_url, tmp_path, monkeypatch, target_was_opened
):
    file = released_database(tmp_path / "keeper.db")
    monkeypatch.setenv("DATABASE_URL", url := f"sqlite:///{file}")
    if target_was_opened:
        await migrate(database_url)
    before = file.read_bytes()
    assert (await move(database_url)).exit_code == 0 and file.read_bytes() == before
    await migrate(url)
    old, new = Store(url), Store(database_url)
    assert await contents(new) == await contents(old) and await new.fact("documents") == str(VERSION)
    table = ServiceTable(Campaigns(new, load_campaign_rules()))
    table.campaign = await table.service.in_channel(1)
    await table.undo()
    await old.close()
    await new.close()


@on_postgres
async def test_campaigns_keep_their_versions_when_only_some_are_upgraded(database_url, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url := f"sqlite:///{released_database(tmp_path / 'keeper.db')}")
    old, new = Store(url), Store(database_url)
    await old.open()
    await ServiceTable(Campaigns(old, load_campaign_rules())).found(2)
    await old.writer.flush()
    before = await contents(old)
    await old.close()
    assert {campaign.version for campaign in before["campaigns"]} == {1, VERSION}
    assert (await move(database_url)).exit_code == 0 and await contents(new) == before
    await new.close()


@on_postgres
@pytest.mark.parametrize("newer", NEWER)
async def test_a_newer_target_or_source_is_refused(source, database_url, newer):
    await migrate(database_url)
    await sql(database_url, NEWER[newer])
    stamps = "SELECT * FROM facts, alembic_version"
    before = await sql(database_url, stamps)
    refused = await move(database_url)
    assert refused.exit_code == 1 and "The target is from a newer Keeper" in refused.output
    edit(source, NEWER[newer])
    refused = await move(database_url)
    assert refused.exit_code == 1 and "old one.db is from a newer Keeper" in refused.output
    assert await sql(database_url, stamps) == before and not await sql(database_url, "TABLE campaigns")


@on_postgres
async def test_a_keeper_that_starts_during_the_move_cannot_write(source, database_url, monkeypatch):
    copy = transfer._copy

    async def copy_after_a_write(*arguments):
        with (
            closing(sqlite3.connect(source.service.store.engine.url.database, timeout=0)) as database,
            pytest.raises(sqlite3.OperationalError, match="locked"),
        ):
            database.execute("DELETE FROM journal")
        return await copy(*arguments)

    monkeypatch.setattr(transfer, "_copy", copy_after_a_write)
    assert (await move(database_url)).exit_code == 0


@on_postgres
async def test_a_move_that_fails_leaves_nothing_and_someone_elses_tables_are_refused(source, database_url):
    edit(source, "INSERT INTO seats VALUES (1, 1)")
    assert "Could not move" in (await move(database_url)).output and await sql(database_url, TABLES) == []
    await sql(database_url, "CREATE TABLE recipes ()")
    assert "table named recipes" in (await move(database_url)).output
    wrong = sa.make_url(database_url).set(username="nobody", password="hunter2")
    refused = await move(wrong.render_as_string(hide_password=False))
    assert refused.exit_code == 1 and "nobody" in refused.output and "hunter2" not in refused.output


async def test_bad_urls_and_sources_are_explained_without_the_password(source, tmp_path, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unheard.getsockname()[1]}/keeper"

        async def refusal(target=f"postgres://me:hunter2@{place}"):
            result = await move(target)
            assert result.exit_code == 1 and "hunter2" not in result.output
            return result.output

        assert "Could not move" in await refusal()
        for target in ("hunter2", "postgres://me:hunter2/keeper", f"mysql://me:hunter2@{place}"):
            assert "not usable" in await refusal(target)
        assert "must be PostgreSQL" in await refusal(f"sqlite:///{tmp_path}/other.db")
        (tmp_path / "notes").write_text("Not a database. " * 20)
        for url, cause in (
            (f"sqlite:///{tmp_path}/notes", "could not be read"),
            (f"sqlite:///{tmp_path}/missing", "no file"),
            (f"postgres://me:hunter2@{place}", "must name the SQLite"),
        ):
            monkeypatch.setenv("DATABASE_URL", url)
            assert cause in await refusal()

"""What must come out the same on both databases, and the faults that only a server has."""

import asyncio
import json

import asyncpg
import pytest
import sqlalchemy as sa

from bot.campaigns.formats.saving import load
from bot.campaigns.service import Campaigns
from bot.store.database import NewerDatabase, async_url, migrate
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from engine.settlement.founding import SetSheet
from tests.bot.databases import NEWER, contents, on_both, on_postgres, sql
from tests.bot.server import Server, said, text
from tests.bot.service_table import ServiceTable

OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


@pytest.fixture
async def table(database_url):
    service = Campaigns(Store(database_url), load_campaign_rules())
    await service.store.open()
    table = await ServiceTable(service).found()
    await service.store.writer.flush()
    yield table
    await service.store.close()


@pytest.fixture
async def rival(database_url):
    connection = await asyncpg.connect(database_url)
    yield connection
    await connection.close()


async def someone_waits(url, count=1):
    async with asyncio.timeout(15):
        while True:
            waiting = await sql(url, f"SELECT pid {OTHERS} AND wait_event_type = 'Lock'")
            if len(waiting) >= count:
                return waiting[0][0]


async def stored_credits(table):
    return load((await table.service.store.campaign(table.campaign.row.id)).state).settlement.credits


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+asyncpg"])
def test_each_spelling_of_the_url_uses_asyncpg(scheme):
    assert async_url(f"{scheme}://keeper@localhost/keeper").drivername == "postgresql+asyncpg"


@on_postgres
async def test_a_phase_with_undo_export_and_delete(server):
    gm = server.gm
    await server.found(players=2)
    await server.reach("upkeep")
    before = (await server.campaign()).state
    await gm.slash("upkeep")
    await gm.click("Confirm", await gm.slash("undo"))
    assert (await server.campaign()).state == before
    await server.reach("actions")
    await server.restart()
    await server.ada.click("Rest", server.ada.dm)
    await server.reach("vote")
    await gm.click("Confirm", await gm.slash("gm skip"))
    assert "Phase 2" in text(server.latest) and "Rest" in said(await gm.slash("log", pilot="Elara"))
    asked = await gm.slash("campaign delete")
    assert json.loads(await asked.response.attachments[0].read())["log"]
    await gm.click("Confirm", asked)
    left = await contents(server.env.bot.campaigns.store)
    assert [name for name, rows in left.items() if rows] == ["facts"]


@on_both
async def test_an_import_with_nul_in_its_text_is_stored(server):
    await server.found(players=1)
    export = json.loads(await (await server.gm.slash("campaign export")).response.attachments[0].read())
    export["log"][0]["kind"] = "a\0b"
    export["log"][0]["report"]["sections"][0]["title"] = "c\0d"
    far = Server(server.env, server.database_url)
    await far.gm.slash("campaign import", file=("a.json", json.dumps(export).encode()))
    (first,) = await server.env.bot.campaigns.store.journal.at((await far.campaign()).row.id, [1])
    assert first.kind == "a\ufffdb" and "c\\u0000d" in first.report


@on_both
async def test_facts_and_dm_channels_can_be_stored_by_many_at_once(table):
    store = table.service.store
    await asyncio.gather(*(store.set_fact("commands", "old") for _ in range(4)))
    await asyncio.gather(*(store.outbox.remember_dm_channel(2, 2**62) for _ in range(4)))
    await store.set_fact("commands", "new")
    assert (await store.fact("commands"), await store.outbox.dm_channel(2)) == ("new", 2**62)


@on_both
async def test_a_departed_servers_campaigns_are_purged(table):
    store = table.service.store
    await store.set_orphaned([1, 2**62], 100)
    await store.set_orphaned([1], 200)
    ((guild, since),) = (await store.orphans()).items()
    assert (since, await store.purge(guild, 99), await store.purge(guild + 1, 100)) == (100, 0, 0)
    assert await store.purge(guild, 100) == 1
    assert [name for name, rows in (await contents(store)).items() if rows] == ["facts"]


@on_both
@pytest.mark.parametrize("newer", NEWER)
async def test_a_database_from_a_newer_version_is_refused_untouched(table, database_url, newer):
    store, revision = table.service.store, sa.text("SELECT version_num FROM alembic_version")
    async with store.engine.begin() as connection:
        await connection.exec_driver_sql(NEWER[newer])
        stored = await connection.scalar(revision)
    before = await contents(store)
    with pytest.raises(NewerDatabase):
        await migrate(database_url)
    async with store.engine.connect() as connection:
        assert await connection.scalar(revision) == stored
    assert await contents(store) == before


@on_postgres
async def test_options_in_the_url_reach_the_server(database_url):
    url = sa.make_url(database_url).update_query_dict({"sslmode": "prefer", "application_name": "ours"})
    store = Store(url.render_as_string(hide_password=False))
    async with store.engine.connect() as connection:
        assert await connection.scalar(sa.text("SHOW application_name")) == "ours"
    await store.close()


@on_postgres
async def test_the_next_command_works_after_every_connection_is_dropped(table, database_url):
    await table.service.in_channel(1)
    assert len(await sql(database_url, f"SELECT pg_terminate_backend(pid) {OTHERS}")) >= 2
    await table.play(1, SetSheet(figures={"credits": 7}))
    assert await stored_credits(table) == 7


@on_postgres
async def test_a_batch_that_loses_its_connection_half_way_is_applied_once(table, database_url, rival):
    revision = table.campaign.row.revision
    async with rival.transaction():
        await rival.execute("LOCK TABLE campaigns IN SHARE MODE")
        playing = asyncio.create_task(table.play(1, SetSheet(figures={"credits": 7})))
        await rival.execute("SELECT pg_terminate_backend($1)", await someone_waits(database_url))
    assert (await playing).campaign.row.revision == revision + 1 and await stored_credits(table) == 7


@on_postgres
async def test_a_batch_that_loses_a_deadlock_is_run_again(table, database_url, rival):
    async with rival.transaction():
        # Holds the batch back until the other side is waiting, since the last to wait is rolled back.
        await rival.execute("LOCK TABLE journal")
        playing = asyncio.create_task(table.play(1, SetSheet(figures={"credits": 7})))
        await someone_waits(database_url)
        crossing = """DO $$ BEGIN
            SET LOCAL deadlock_timeout = '1min';
            LOCK TABLE campaigns IN SHARE MODE;
            PERFORM id FROM campaigns FOR UPDATE;
        END $$"""
        other = asyncio.create_task(sql(database_url, crossing))
        await someone_waits(database_url, 2)
    await asyncio.gather(playing, other)
    assert await stored_credits(table) == 7

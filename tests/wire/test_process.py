"""`keeper run` itself, against the stand-in."""

import asyncio
import signal
import sqlite3
import sys
from contextlib import closing

import aiohttp
import pytest
import sqlalchemy as sa
from typer.testing import CliRunner

from bot.campaigns.service import Campaigns
from bot.cli import app
from bot.store.database import read
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from engine.settlement.founding import Found
from tests.bot.databases import on_both
from tests.bot.service_table import caller
from tests.wire.audit import audit
from tests.wire.database import query
from tests.wire.loopback import PATIENCE, TOKEN, stand_in, until
from tests.wire.payloads import controls, text
from tests.wire.rest import error
from tests.wire.soak import let_time_pass, soak
from tests.wire.table import Table


@pytest.fixture
async def discord(tmp_path):
    async with stand_in(tmp_path) as discord:
        yield discord
    for process in discord.processes:
        assert TOKEN not in process.output and "reply-token" not in process.output


def healthy(discord):
    settings = {"HEALTH_FILE": str(discord.folder / "health")}
    return CliRunner().invoke(app, ["health"], env=settings).exit_code == 0


def in_channel(table):
    return text(*table.discord.rest.channels[table.channel])


async def press(table, user, message, label):
    return await table.press(user, message, next(c for c in controls(message) if c.get("label") == label))


async def reach_actions(table):
    await table.found()
    await press(table, table.gm, (await table.slash("return")).replies[-1], "Confirm")
    await table.slash("salvage", dice="1")
    await table.slash("upkeep")
    await table.slash("event", dice="30")
    await until(lambda: all(table.discord.rest.channels[player] for player in table.players))


async def rest_by_dm(table, player):
    return await press(table, player, table.discord.rest.channels[player][-1], "Rest")


async def give_and_see(table):
    """On a slow machine the result follows the reply."""
    before = in_channel(table).count("hands out loot")
    await table.give()
    await until(lambda: in_channel(table).count("hands out loot") > before)


def outbox(discord):
    return query(discord.database, "SELECT attempts FROM outbox")


async def test_a_life_from_login_through_a_lost_gateway_to_sigterm(discord, unused_tcp_port):
    table = Table(discord, 1)
    assert not healthy(discord)
    process = await discord.start(METRICS_PORT=str(unused_tcp_port))
    await table.found()
    await until((discord.folder / "health").exists)
    assert healthy(discord)
    async with aiohttp.request("GET", f"http://127.0.0.1:{unused_tcp_port}/metrics") as page:
        metrics = await page.text()
    assert 'seconds_count{command="campaign create"} 1.0' in metrics and "\nkeeper_messages_owed " in metrics

    discord.gateway.drop()
    await give_and_see(table)
    await until(lambda: discord.gateway.resumes)
    assert len(discord.gateway.identified) == 1

    discord.gateway.drop(resumable=False)
    await until(lambda: len(discord.gateway.identified) == 2)
    await give_and_see(table)

    with closing(sqlite3.connect(discord.database, timeout=60)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        in_hand = discord.slash(table.gm, table.guild, table.channel, "gm give", loot="777 Credits")
        await discord.send(in_hand)
        await until(lambda: in_hand.acknowledged)
        process.child.send_signal(signal.SIGTERM)
        await until(lambda: not (discord.folder / "health").exists())
    assert await process.ended() == 0 and not healthy(discord)
    assert in_hand.answered and in_channel(table).count("+777") == 1 and not outbox(discord)


async def test_bad_answers_from_discord_and_a_restart_lose_and_repeat_nothing(discord):
    table = Table(discord, 1)
    process, path = await discord.start(), f"/channels/{table.channel}/messages"
    await reach_actions(table)
    await until(lambda: not outbox(discord))
    first, second = table.players

    discord.rest.fail(path, error(429, retry_after=0.1), error(502))
    await rest_by_dm(table, first)
    await until(lambda: f"Name {first}: Rest" in in_channel(table) and not outbox(discord))

    discord.rest.fail(path, "drop after")
    await rest_by_dm(table, second)
    await until(lambda: f"Name {second}: Rest" in in_channel(table))
    assert await process.stop() == 0 and "Delivery for campaign" in process.output
    assert "Traceback" not in process.output

    let_time_pass(discord.database)
    await discord.start()
    await until(lambda: not outbox(discord))
    assert in_channel(table).count(": Rest") == 2 and discord.rest.repeated_nonces == 1
    assert len(discord.rest.syncs) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Needs prlimit")
async def test_a_full_disk_refuses_changes_until_there_is_room(discord):
    import resource

    table, process = Table(discord, 1), await discord.start()
    await table.found()
    room = resource.prlimit(process.child.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.child.pid, resource.RLIMIT_FSIZE, (0, room[1]))
    assert "Nothing was changed" in (await table.give()).said
    resource.prlimit(process.child.pid, resource.RLIMIT_FSIZE, room)
    await give_and_see(table)
    assert await process.stop() == 0
    figures, wrong = audit(discord.database, discord.rest, [table])
    assert figures["marked results stored"] == 1 and wrong == []


@on_both
async def test_two_processes_share_the_shards_and_one_database(discord, database_url):
    campaigns = Campaigns(Store(database_url), load_campaign_rules())

    async def departed(count):
        query = sa.text("SELECT guild_id FROM campaigns WHERE orphaned_at IS NOT NULL")
        async with asyncio.timeout(PATIENCE):
            while len(rows := await read(campaigns.store.engine, query)) < count:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        return {guild for (guild,) in rows}

    on_one, on_zero, left_one, left_zero = tables = [Table(discord, number) for number in (1, 2, 3, 4)]
    await campaigns.store.open()
    for table in tables:
        await campaigns.create(table.guild, table.channel, caller(table.gm), Found(name="Ashen Rest"))
    discord.gateway.guilds -= {left_zero.guild, left_one.guild}

    shared = {"DATABASE_URL": database_url, "SHARD_COUNT": "2"}
    zero = await discord.start(**shared, SHARDS="0", HEALTH_FILE="health-0")
    assert await departed(1) == {left_zero.guild}
    one = await discord.start(**shared, SHARDS="1", HEALTH_FILE="health-1")
    await reach_actions(on_one)
    assert await departed(2) == {left_zero.guild, left_one.guild}
    await campaigns.store.close()

    click = await rest_by_dm(on_one, on_one.players[0])
    assert discord.gateway.sessions[0].events[-1]["d"] is click.payload and "1 action left" in click.said
    await until(lambda: ": Rest" in in_channel(on_one))
    board = await on_one.slash("phase")
    await until(lambda: "(1 left)" in board.said)
    await give_and_see(on_zero)
    assert await zero.stop() == await one.stop() == 0
    assert in_channel(on_one).count(": Rest") == 1 and len(discord.rest.syncs) == 1


@on_both
async def test_three_kills_under_load_lose_nothing(tmp_path, database_url):
    postgres = database_url if database_url.startswith("postgres") else None
    figures, wrong = await soak(tmp_path, kills=3, postgres=postgres)
    assert wrong == [] and figures["kills"] == 3 and figures["results seen and checked"]

"""What a host meets when `keeper run` starts and stops."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.process.health import backups_complaint
from bot.store import backups
from tests.wire.database import query
from tests.wire.loopback import TOKEN, stand_in, until
from tests.wire.rest import answer, error
from tests.wire.table import Table


@pytest.fixture
async def discord(tmp_path):
    async with stand_in(tmp_path) as discord:
        yield discord


async def test_a_server_that_came_back_while_keeper_was_down_is_not_purged(discord):
    table = Table(discord, 1)
    process = await discord.start()
    await table.found()
    assert await process.stop() == 0
    with closing(sqlite3.connect(discord.database)) as database, database:
        database.execute("UPDATE campaigns SET orphaned_at = 1")
    await discord.start()
    await until(lambda: query(discord.database, "SELECT orphaned_at FROM campaigns") != [(1,)])
    assert query(discord.database, "SELECT orphaned_at FROM campaigns") == [(None,)]


async def test_a_new_database_is_announced_and_private_and_a_token_reset_is_explained(discord):
    process = await discord.start()
    assert f"Starting a new database at {discord.database}" in process.output
    assert discord.database.stat().st_mode & 0o077 == 0
    await discord.gateway.sessions[0].socket.close(code=4004)
    assert await process.ended() == 1 and "refused the token" in process.output


async def test_a_login_that_gets_no_answer_can_be_stopped(discord):
    callers = []
    async with await asyncio.start_server(lambda _, caller: callers.append(caller), "127.0.0.1") as silent:
        discord.url = f"http://127.0.0.1:{silent.sockets[0].getsockname()[1]}"
        process = await discord.launch()
        await until(lambda: callers)
        assert await asyncio.wait_for(process.stop(), 20) == 0 and "Traceback" not in process.output
        callers[0].close()


async def test_a_refusal_from_discord_is_one_line(discord):
    discord.rest.fail("/users/@me", error(404, message=f"No route for Bot {TOKEN}"))
    process = await discord.launch()
    assert await process.ended() == 1 and "Traceback" not in process.output
    assert "404 Not Found" in process.output.splitlines()[-1] and TOKEN not in process.output


async def test_a_crash_goes_through_the_log_that_hides_the_token(discord):
    discord.rest.fail("/users/@me", answer({"id": TOKEN, "username": "Keeper"}))
    process = await discord.launch()
    assert await process.ended() == 1 and TOKEN not in process.output
    assert "[hidden]" in json.loads(process.output.splitlines()[-1])["traceback"]


async def test_a_missing_database_stops_the_start_until_the_host_chooses(discord):
    process = await discord.start()
    await Table(discord, 1).found()
    assert await process.stop() == 0
    old = backups.new_name(discord.database, "daily", datetime.now(UTC) - timedelta(days=40))
    shutil.rmtree(old.parent)
    backups.back_up(discord.database, old)
    discord.database.unlink()

    process = await discord.launch()
    assert await process.ended() == 1 and not discord.database.exists()
    assert f"keeper restore {old}\n" in process.output and f"START_AFRESH={old.name}" in process.output

    process = await discord.start(START_AFRESH=old.name)
    await until(lambda: backups_complaint(discord.folder / "health"))
    assert "Backed up to" in process.output and query(old, "SELECT count(*) FROM campaigns") == [(1,)]
    health = await discord.launch("health")
    assert await health.ended() == 1 and f"{old.name} is over 29 days old" in health.output

"""Each fault ends in a retry with back-off or a clear message, and holds up no other campaign."""

import asyncio
import sqlite3
from contextlib import closing
from unittest.mock import AsyncMock, Mock

import aiohttp
import pytest

from bot.delivery import reply
from bot.delivery.background import Background
from tests.bot.server import Server, labels, said, text

HOUR = 3600


def refuse(server, channel, status, code=0, times=None):
    server.env.inject_error("POST", f"/channels/{channel.id}/messages", status=status, code=code, times=times)


def as_the_bot(server):
    """simcord waits only for the tasks and timers that the bot itself started."""
    return server.env._bot_scope()


def mend(server):
    server.env.backend.faults.clear()


def posts(server, channel):
    return sum(call.path == f"/channels/{channel.id}/messages" for call in server.env.http_requests)


async def owed(server):
    return await server.env.bot.campaigns.store.outbox.schedule()


async def at_actions(server):
    await server.found(players=2)
    await server.reach("actions")
    return server


def fail_once(monkeypatch, owner, name):
    real, faults = getattr(owner, name), [sqlite3.OperationalError("database is locked")]

    async def failing(*values):
        if faults:
            raise faults.pop()
        return await real(*values)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize(
    ("code", "advice"), [(50001, "View Channel"), (50013, "Send Messages"), (160005, "thread is locked")]
)
async def test_a_closed_channel_is_tried_ever_less_often_and_its_gm_is_told_once(server, code, advice):
    await at_actions(server)
    refuse(server, server.channel, 403, code)
    before = posts(server, server.channel)
    for player in (server.ada, server.ben, server.ada):
        await player.click("Rest", player.dm)
    assert posts(server, server.channel) - before == 1
    for _ in range(12):
        await server.env.advance_time(15)
        with as_the_bot(server):
            server.env.bot.courier.sweep()
    assert 3 <= posts(server, server.channel) - before <= 5
    assert len(server.gm.dms) == 1 and advice in text(server.gm.dm) and "Ashen Rest" in text(server.gm.dm)
    mend(server)
    await server.env.advance_time(HOUR)
    assert [e.title for e in server.latest.embeds] == [f"✅ {n}: Rest" for n in ("Elara", "Thane", "Elara")]
    assert await owed(server) == []


async def test_a_deleted_channels_results_follow_its_campaign_to_another(server):
    await at_actions(server)
    await server.env.bot.get_channel(server.channel.id).delete()
    await server.ada.click("Rest", server.ada.dm)
    assert "/campaign restore" in text(server.gm.dm)
    server.channel = server.guild.create_text_channel("second")
    await server.gm.click("Confirm", await server.gm.slash("campaign restore", name="Ashen Rest"))
    await server.env.advance_time(60)
    assert text(*server.public).count("Elara: Rest") == 1 and await owed(server) == []


async def test_an_undeliverable_message_holds_up_no_other_campaign_and_is_given_up_at_last(server):
    other = await at_actions(Server(server.env, server.database_url))
    await at_actions(server)
    refuse(server, server.channel, 403, 50013)
    for each in (server, other):
        await each.ada.click("Rest", each.ada.dm)
    assert "Elara: Rest" in text(other.latest) and len(await owed(server)) == 1
    await server.env.advance_time(10 * 24 * HOUR)
    assert await owed(server) == [] and "Elara: Rest" in said(await server.gm.slash("log"))


async def test_a_result_that_automod_blocks_sinks_no_other(server):
    await at_actions(server)
    refuse(server, server.channel, 503, times=1)
    await server.ada.click("Rest", server.ada.dm)
    refuse(server, server.channel, 400, 200000, times=2)
    await server.ben.click("Rest", server.ben.dm)
    assert "would not take a result" in text(server.public[-2]) and "Thane: Rest" in text(server.latest)
    assert await owed(server) == []


async def test_a_message_that_was_posted_and_then_deleted_is_not_owed_again(server):
    await at_actions(server)
    refuse(server, server.channel, 404, 10008)
    await server.ada.click("Rest", server.ada.dm)
    assert await owed(server) == []


@pytest.mark.parametrize(("status", "code"), [(403, 50278), (400, 50007), (404, 10013), (503, 0)])
async def test_a_player_who_has_left_or_cannot_be_reached_holds_up_nobody(server, status, code):
    await server.found(players=2)
    refuse(server, server.ben.member.user.dm_channel, status, code)
    await server.reach("actions")
    assert server.ada.dm
    await server.env.advance_time(60)
    assert server.latest.content == server.ben.member.mention and labels(server.latest) == ["Open"]
    assert await owed(server) == []


async def test_a_prompt_still_goes_by_dm_after_a_long_outage(server):
    await server.found(players=1)
    server.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await server.reach("actions")
    await server.env.advance_time(HOUR)
    mend(server)
    await server.env.advance_time(HOUR)
    assert "2 actions left" in text(server.ada.dm) and await owed(server) == []


async def with_deadline(server, length):
    await at_actions(server)
    await server.gm.slash("deadline set", length=length)
    return server


@pytest.mark.faulty
async def test_a_campaign_that_cannot_be_read_holds_up_no_other_deadline(server, caplog):
    other = await with_deadline(Server(server.env, server.database_url), "2h")
    await with_deadline(server, "1h")
    with closing(sqlite3.connect(server.database_url.removeprefix("sqlite:///"))) as database, database:
        database.execute("UPDATE campaigns SET state = '[' WHERE channel_id = ?", [server.channel.id])
    server.env.bot.campaigns.forget_all()
    await server.env.advance_time(2 * HOUR + 60)
    assert "The deadline has passed" in text(*other.public)
    assert 1 < caplog.text.count("Could not wake") < 25


@pytest.mark.faulty
async def test_a_deadline_that_meets_a_locked_database_is_tried_again_and_not_paused(server, monkeypatch):
    await with_deadline(server, "1h")
    await server.env.advance_time(HOUR - 60)
    fail_once(monkeypatch, server.env.bot.campaigns.store.writer, "commit")
    await server.env.advance_time(120)
    assert text(*server.public).count("The deadline has passed") == 1 and "paused" not in text(*server.public)


@pytest.mark.faulty
async def test_a_deadline_that_the_rules_cannot_apply_is_paused_and_the_gm_told(server, monkeypatch):
    await with_deadline(server, "1h")
    monkeypatch.setattr("bot.campaigns.draft.play", lambda *_: 1 / 0)
    await server.env.advance_time(3 * HOUR)
    assert text(*server.public).count("could not apply the defaults") == 1
    assert server.latest.content == server.gm.member.mention


@pytest.mark.faulty
async def test_a_server_that_returns_while_the_database_is_locked_is_not_purged(server, monkeypatch):
    await server.found(players=0)
    bot = server.env.bot
    await bot.campaigns.store.set_orphaned([server.guild.id], 1e12)
    fail_once(monkeypatch, bot.campaigns.store, "set_orphaned")
    with as_the_bot(server):
        await bot.timekeeper.servers_changed(present=[server.guild.id])
    await server.env.advance_time(60)
    assert await bot.campaigns.store.orphans() == {}


async def test_a_connection_that_drops_while_deferring_leaves_the_answer_to_come(monkeypatch):
    monkeypatch.setattr(reply, "DEFER_SECONDS", 0)
    tried, interaction = asyncio.Event(), Mock(message=None)

    async def drop(**_):
        tried.set()
        raise aiohttp.ServerDisconnectedError

    interaction.response.is_done.return_value = False
    interaction.response.defer = drop
    answer = reply.Reply(interaction, AsyncMock())
    await tried.wait()
    await answer.finish()
    assert not answer.deferred


async def test_sweeps_do_not_pile_up_behind_one_that_is_stuck():
    background, free = Background(), asyncio.Event()
    background.do_what_is_due = AsyncMock(side_effect=free.wait)
    for _ in range(10):
        background.sweep()
        await asyncio.sleep(0)
    free.set()
    await background.close()
    assert background.do_what_is_due.await_count == 2

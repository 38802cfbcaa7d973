"""Whatever becomes of Discord's answer or of the process, a message arrives, and arrives once."""

import asyncio

import discord
import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from bot.campaigns.draft import Caller
from bot.delivery.reply import Reply
from bot.store.database import MIGRATIONS, async_url, exclusively
from bot.store.store import Store
from bot.store.writer import Writer
from engine.core.report import Note, Section
from tests.bot.commands.domains import marches
from tests.bot.databases import on_both
from tests.bot.delivery.test_faults import HOUR, as_the_bot, at_actions, mend, owed, refuse
from tests.bot.server import labels, said, text


def posts_to(channel):
    return f"/channels/{channel.id}/messages"


def times(server, words):
    return text(*server.public).count(words)


def set_history(server, allowed):
    if not allowed:
        withheld = discord.PermissionOverwrite(read_message_history=False)
        server.channel = server.guild.create_text_channel("quiet", overwrites={server.env.bot.user: withheld})


def long_news(draft):
    for number in range(5):
        draft.report.sections.append(Section(f"Chapter {number}", lines=[Note("word " * 500)]))


async def tell_long_news(server):
    bot, caller = server.env.bot, Caller(0, "Keeper", discord.utils.utcnow(), in_channel=False)
    outcome = await bot.campaigns.change(await server.campaign(), caller, long_news)
    with as_the_bot(server):
        bot.courier.deliver(outcome.owed)
    await server.env.settle()


def chapters(server):
    return [times(server, f"Chapter {number}") for number in range(5)]


@pytest.mark.parametrize("history", [True, False])
@pytest.mark.parametrize("then", ["play", "restart", "undo"])
async def test_a_result_whose_answer_is_lost_is_posted_once_however_play_goes_on(
    server, network, then, history
):
    set_history(server, history)
    await at_actions(server)
    network.lose_answer(posts_to(server.channel))
    await server.ada.click("Rest", server.ada.dm)
    network.lose_answer(posts_to(server.channel))
    await server.ben.click("Rest", server.ben.dm)
    if then == "restart":
        await server.restart()
    elif then == "undo":
        await marches.undo(server)
    await server.ada.click("Rest", server.ada.dm)
    await server.env.advance_time(HOUR)
    assert [times(server, f"Elara's Morale {step}") for step in ("2 → 3", "3 → 4")] == [1, 1]
    assert times(server, "Thane's Morale 2 → 3") == (then != "undo") and await owed(server) == []


async def test_undoing_one_result_of_a_batch_in_doubt_repeats_no_other(server, network):
    await at_actions(server)
    refuse(server, server.channel, 403, 50013)
    for player in (server.ada, server.ben):
        await player.click("Rest", player.dm)
    mend(server)
    network.lose_answer(posts_to(server.channel))
    await server.env.advance_time(11)
    assert times(server, ": Rest") == 2 and await owed(server)
    await marches.undo(server)
    await server.env.advance_time(HOUR)
    assert (
        times(server, "✅ Elara: Rest") == times(server, "✅ Thane: Rest") == 1 and await owed(server) == []
    )


@pytest.mark.parametrize("part", [0, 1, 2])
async def test_each_part_of_a_long_result_is_posted_once(server, network, part):
    await at_actions(server)
    network.lose_answer(posts_to(server.channel), after=part)
    await tell_long_news(server)
    assert await owed(server)
    await server.restart()
    await server.ada.click("Rest", server.ada.dm)
    await server.env.advance_time(HOUR)
    assert chapters(server) == [1] * 5 and times(server, "Elara: Rest") == 1


async def test_the_parts_that_arrived_are_not_posted_again_once_their_nonces_have_lapsed(server, network):
    await at_actions(server)
    network.block("Chapter 4", 50013)
    await tell_long_news(server)
    assert chapters(server) == [1, 1, 1, 1, 0]
    network.nonces.clear()
    network.unblock()
    await server.env.advance_time(HOUR)
    assert chapters(server) == [1] * 5


async def test_a_result_in_doubt_follows_its_campaign_to_another_channel(server, network):
    await at_actions(server)
    network.lose_answer(posts_to(server.channel))
    await server.ada.click("Rest", server.ada.dm)
    await server.env.bot.get_channel(server.channel.id).delete()
    server.channel = server.guild.create_text_channel("second")
    await server.gm.click("Confirm", await server.gm.slash("campaign restore", name="Ashen Rest"))
    await server.env.advance_time(60)
    assert times(server, "Elara: Rest") == 1


async def test_letters_whose_answers_are_lost_each_arrive_once(server, network):
    await marches.begin(server)
    for gift in (11, 22, 33):
        network.lose_answer(posts_to(server.ada.member.user.dm_channel))
        await server.gm.slash("gm give", of="Aldmark", loot=f"{gift} gp")
    await server.restart()
    await server.env.advance_time(HOUR)
    assert [text(*server.ada.dms).count(f"(+{gift}") for gift in (11, 22, 33)] == [1, 1, 1]


async def test_a_new_question_is_not_swallowed_by_the_nonce_of_an_old_one(server, network):
    await server.found(players=2)
    network.lose_answer(posts_to(server.ada.member.user.dm_channel))
    await server.reach("actions")
    await marches.undo(server)
    await server.reach("actions")
    await server.env.advance_time(HOUR)
    assert len(server.ada.dms) == 2 and "1 action left" in said(await server.ada.click("Rest", server.ada.dm))


async def test_a_nudge_whose_answer_is_lost_is_posted_once(server, network):
    await server.found(players=1)
    marches.close_dms(server, server.ada)
    network.lose_answer(posts_to(server.channel))
    await server.reach("actions")
    await server.restart()
    await server.env.advance_time(HOUR)
    assert times(server, "A choice waits for ada") == 1 and await owed(server) == []


async def pay_upkeep(server, how):
    """The result is the reply itself, a follow-up to it, or an edit of the board that was clicked."""
    if how == "reply":
        await server.gm.member.slash(server.channel, "upkeep")
    else:
        await server.gm.member.click(server.latest, label="Pay upkeep")


async def before_upkeep(server, how):
    await server.found(players=0)
    await server.reach("upkeep")
    if how == "edit":
        await server.gm.slash("phase")


@pytest.mark.parametrize("how", ["reply", "follow-up", "edit"])
async def test_a_reply_is_not_repeated_after_a_kill_before_it_was_recorded(server, monkeypatch, how):
    await before_upkeep(server, how)
    with monkeypatch.context() as patch:
        patch.setattr(Writer, "settle_soon", lambda *_: None)
        await pay_upkeep(server, how)
    await server.restart()
    await server.env.advance_time(60)
    assert times(server, "Income and upkeep") == 1 and await owed(server) == []


@pytest.mark.faulty
@pytest.mark.parametrize("how", ["reply", "follow-up", "edit"])
@pytest.mark.parametrize("arrived", [True, False])
async def test_a_reply_in_doubt_is_posted_only_if_it_did_not_arrive(server, network, how, arrived):
    await before_upkeep(server, how)
    path = "/webhooks/*" if how == "follow-up" else "/interactions/*"
    if arrived:
        network.lose_answer(path)
    else:
        server.env.inject_error("POST", path, status=503, times=1)
    await pay_upkeep(server, how)
    assert await owed(server)
    await server.env.advance_time(60)
    assert times(server, "Income and upkeep") == 1 and await owed(server) == []


@pytest.mark.faulty
async def test_the_rest_of_a_long_reply_follows_the_parts_that_arrived(server, network, monkeypatch):
    await server.found(players=0)
    await server.reach("upkeep")
    monkeypatch.setattr("bot.campaigns.draft.Draft.play", lambda draft, _: long_news(draft))
    network.lose_answer("/webhooks/*")
    await pay_upkeep(server, "reply")
    assert chapters(server) == [1, 1, 1, 1, 0]
    await server.env.advance_time(60)
    assert chapters(server) == [1] * 5 and "Pay upkeep" in labels(server.latest)


@pytest.mark.faulty
@pytest.mark.parametrize("status", [403, 503])
async def test_a_result_is_posted_when_its_reply_cannot_be_looked_for(server, status):
    await before_upkeep(server, "reply")
    server.env.inject_error("POST", "/interactions/*", status=503, times=2)
    server.env.inject_error("GET", "*", status=status, times=None)
    await pay_upkeep(server, "reply")
    await server.env.advance_time(120)
    assert times(server, "Income and upkeep") == 1 and await owed(server) == []


async def test_the_courier_leaves_a_result_to_a_reply_that_is_still_on_its_way(server, monkeypatch):
    await before_upkeep(server, "reply")
    public, bot = Reply.public, server.env.bot

    async def slow(reply, screen):
        await bot.campaigns.store.outbox.postpone(reply_rows, 0)
        await bot.courier.do_what_is_due()
        await asyncio.gather(*bot.courier._tasks)
        await public(reply, screen)

    reply_rows, leave = [], bot.courier.leave_to_reply
    monkeypatch.setattr(bot.courier, "leave_to_reply", lambda row: reply_rows.append(row) or leave(row))
    monkeypatch.setattr(Reply, "public", slow)
    assert "Income and upkeep" in said(await server.gm.slash("upkeep"))
    await server.env.advance_time(60)
    assert times(server, "Income and upkeep") == 1 and await owed(server) == []


def first_schema(connection):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS))
    command.upgrade(config, "0001")


@on_both
async def test_a_row_from_the_first_schema_is_still_owed_after_the_upgrade(database_url):
    async with exclusively(async_url(database_url)) as connection:
        await connection.run_sync(first_schema)
        campaign = "INSERT INTO campaigns VALUES (1, 1, 1, 1, :blob, '', :blob, NULL, NULL)"
        await connection.execute(sa.text(campaign), {"blob": b""})
        await connection.exec_driver_sql("INSERT INTO outbox VALUES (1, 0, 1, '2 3', 5, 0, 1)")
    store = Store(database_url)
    await store.open()
    [row] = await store.outbox.claim(1, 0, 10, ())
    await store.outbox.postpone([row], 0)
    [again] = await store.outbox.claim(1, 0, 10, ())
    await store.close()
    assert (row.pinged, row.secret, row.retried, row.posted, row.reply) == ([2, 3], False, False, 0, None)
    assert again.retried and again.batch == row.batch is not None

"""The real bot with more to deliver than it has hands for, and with servers that leave."""

import asyncio
import re
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.standin import StandIn, controls
from benchmarks.tables import GM_SEAT, GUILD, SEATS, adopt, at_phase, caller
from bot.campaigns.formats.saving import load, save
from bot.delivery.background import now
from bot.delivery.timekeeper import PURGE_AFTER
from bot.views.common.screen import Route
from engine.settlement.state import Stage
from tests.bot.limits import check_message

FIRST_CHANNEL = 1000


async def crowd(discord, size):
    saved = save(at_phase(2, 0, Stage.EVENT)).saved
    channels = range(FIRST_CHANNEL, FIRST_CHANNEL + size)
    campaigns = await asyncio.gather(*(adopt(discord.bot.campaigns, each, load(saved)) for each in channels))
    await discord.settle()
    return campaigns


async def test_every_dm_of_a_burst_arrives_exactly_once(database_url):
    async with StandIn(database_url) as discord:
        campaigns, posts = await crowd(discord, 200), []
        discord.on_post = posts.append
        discord.bot.campaigns.forget_all()
        answers = await asyncio.gather(
            *(discord.slash(each.row.channel_id, GM_SEAT, "event", dice="30") for each in campaigns)
        )
        await discord.settle()
        assert await discord.bot.campaigns.store.count_owed() == 0
    assert not any(answer.refused or answer.crashed for answer in answers)
    dms = [post for post in posts if int(post["channel_id"]) in SEATS]
    sent = Counter((Route.parse(controls(dm)[0]["custom_id"]).campaign, int(dm["channel_id"])) for dm in dms)
    assert sent == {(each.row.id, seat): 1 for each in campaigns for seat in SEATS}
    for post in posts:
        check_message(post["content"], post["embeds"], post["components"])


@pytest.mark.parametrize("hands", [2, 1])
async def test_results_reach_a_channel_in_order_when_the_courier_is_busy(database_url, monkeypatch, hands):
    monkeypatch.setattr("bot.delivery.courier.AT_ONCE", hands)
    async with StandIn(database_url) as discord:
        bot, posts, (slow, ours) = discord.bot, [], await crowd(discord, 2)
        discord.on_post = posts.append
        request, sending, go = bot.http.request, asyncio.Event(), asyncio.Event()

        async def slowly(route, **sent):
            if route.channel_id == slow.row.channel_id:
                sending.set()
                await go.wait()
            return await request(route, **sent)

        async def announce(campaign, title, in_channel):
            who = replace(caller(GM_SEAT), in_channel=in_channel)
            outcome = await bot.campaigns.change(campaign, who, lambda draft: draft.announce(title))
            bot.courier.deliver(outcome.owed)

        monkeypatch.setattr(bot.http, "request", slowly)
        await announce(slow, "Slow", False)
        await sending.wait()
        # Two commands whose replies were deferred, and then a click in a DM.
        await announce(ours, "Result 1", True)
        await announce(ours, "Result 2", True)
        await announce(ours, "Result 3", False)
        go.set()
        await discord.settle()
    assert re.findall(r"Result (\d)", str(posts)) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("events", "purged"), [([], False), (["gone"], True), (["gone", "present"], False), (["present"], False)]
)
async def test_only_a_server_seen_to_be_gone_is_purged(database_url, events, purged):
    async with StandIn(database_url) as discord:
        (campaign,), bot = await crowd(discord, 1), discord.bot
        await bot.campaigns.store.set_orphaned([GUILD], now() - PURGE_AFTER - 1)
        await bot.timekeeper.servers_changed(gone=[GUILD + 1])
        for event in events:
            await bot.timekeeper.servers_changed(**{event: [GUILD]})
        await bot.timekeeper.close()
        assert (await bot.campaigns.in_channel(campaign.row.channel_id) is None) == purged

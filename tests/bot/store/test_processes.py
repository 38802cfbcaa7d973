"""Several processes on one database."""

import asyncio
import sys
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import discord
import pytest

from bot.campaigns.draft import Caller
from bot.campaigns.service import Campaigns
from bot.delivery.courier import Courier
from bot.delivery.timekeeper import Timekeeper
from bot.store.journal import Filter
from bot.store.schema import outbox
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from tests.bot.databases import contents, on_both
from tests.bot.service_table import ServiceTable

pytestmark = on_both


@pytest.fixture
async def services(database_url):
    both = [Campaigns(Store(database_url), load_campaign_rules()) for _ in range(2)]
    yield both
    for service in both:
        await service.store.close()


async def test_two_real_processes_migrate_at_once_and_then_race_on_one_campaign(database_url, services):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    command = sys.executable, "-m", "tests.bot.store.racer", database_url
    racers = [
        await asyncio.create_subprocess_exec(*command, cwd=Path(__file__).parents[3], **pipes) for _ in "ab"
    ]

    async def step(*lines):
        for racer, line in zip(racers, lines, strict=False):
            racer.stdin.write(f"{line}\n".encode())
        return [(await asyncio.wait_for(racer.stdout.readline(), 120)).decode().strip() for racer in racers]

    try:
        assert await step() == ["ready"] * 2
        assert await step("", "") == ["migrated"] * 2
        before = (await ServiceTable(services[0]).found()).campaign
        # Each has 30 interactions of its own, and between them 30 that both receive.
        lists = [" ".join(f"{each} {own + each}" for each in range(1, 31)) for own in (100, 200)]
        assert sum(map(int, await step(*lists))) == 90
        assert [await racer.wait() for racer in racers] == [0, 0]
    finally:
        for racer in racers:
            if racer.returncode is None:
                racer.kill()
                await racer.wait()
    after = await services[0].in_channel(1)
    assert after.state.settlement.credits == before.state.settlement.credits + 90
    assert after.row.revision == before.row.revision + 90


async def test_two_couriers_send_each_owed_message_once(services):
    sent = []

    async def send(nonce, **_):
        sent.append(nonce)
        await asyncio.sleep(0)
        return SimpleNamespace(id=len(sent))

    client = SimpleNamespace(get_partial_messageable=lambda key: SimpleNamespace(id=key, send=send))
    await services[0].store.open()
    table = await ServiceTable(services[0]).found()
    await services[0].store.writer.flush()
    async with services[0].store.engine.begin() as connection:
        await connection.execute(outbox.delete())
    for rounds in range(1, 16):
        elsewhere = Caller(1, "GM", discord.utils.utcnow(), in_channel=False)
        outcome = await services[0].change(
            table.campaign, elsewhere, lambda draft: draft.announce("News", "Rain")
        )
        owed = outcome.announcement
        couriers = [Courier(client, service) for service in services]
        for courier in couriers:
            courier.deliver([owed])
        await asyncio.gather(*(courier.close() for courier in couriers))
        assert len(sent) == rounds
        assert not (await contents(services[1].store))["outbox"]


async def test_two_timekeepers_fire_one_deadline_once(server, services, monkeypatch):
    await server.found(players=1)
    await server.gm.slash("deadline set", length="1h")
    await server.reach("actions")
    await server.env.bot.timekeeper.close()
    before, delivered = await server.campaign(), []
    later = discord.utils.utcnow() + timedelta(hours=2)
    monkeypatch.setattr(discord.utils, "utcnow", lambda: later)
    both_have_read = asyncio.Barrier(2)
    for service in services:

        async def change(*arguments, change=service.change):
            await both_have_read.wait()
            return await change(*arguments)

        service.change = change
    keepers = [Timekeeper(service, SimpleNamespace(deliver=delivered.append)) for service in services]
    await asyncio.gather(*(keeper.do_what_is_due() for keeper in keepers))
    await asyncio.gather(*(keeper.close() for keeper in keepers))
    after = await server.campaign()
    assert (after.row.revision, len(delivered)) == (before.row.revision + 1, 1)
    assert after.state.stage != "actions"
    assert (await services[0].store.journal.latest(after.row.id, Filter(), 0, 1))[0].at == later.timestamp()

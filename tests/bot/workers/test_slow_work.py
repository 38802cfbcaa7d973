"""Slow work is admitted before anything is read, reads the log in pages, and is shared between servers."""

import asyncio
import gc
import threading
import weakref

import pytest
from lz4.block import decompress
from msgspec import ValidationError

from benchmarks.large_exports import many_items
from benchmarks.stalls import run as stalls
from benchmarks.standin import StandIn
from benchmarks.tables import GM_SEAT, GUILD, adopt, caller
from bot.campaigns.formats.saving import json_size, load, read_report, save, take_first
from bot.store import journal
from bot.store.journal import Filter
from bot.workers.workshop import Workshop
from engine.campaign.autoplay import simulate
from engine.campaign.state import load_campaign_rules
from engine.core.errors import Refusal
from engine.core.report import Rolled, Section
from engine.core.saved import encode

CHANNEL = 1000


def roll_two_dice(draft):
    draft.report.sections.append(
        Section("Salvage", lines=[Rolled("Scrap", "2d6", "3 + 4", 7, [(6, 3), (6, 4)])])
    )


@pytest.fixture
async def discord(database_url):
    async with StandIn(database_url) as discord:
        await discord.slash(CHANNEL, GM_SEAT, "campaign create", name="Ashen Rest")
        service = discord.bot.campaigns
        for _ in range(30):
            await service.change(await service.in_channel(CHANNEL), caller(GM_SEAT), roll_two_dice)
        await discord.settle()
        yield discord


@pytest.fixture
def fetched(discord, monkeypatch):
    """The reports that each query of the journal brought back."""
    log, fetched = discord.bot.campaigns.store.journal, []
    read = log._entries

    async def counting(query):
        entries = await read(query)
        fetched.append([entry.report for entry in entries])
        return entries

    monkeypatch.setattr(log, "_entries", counting)
    return fetched


@pytest.mark.parametrize(
    ("command", "options"),
    [("log", {"view": "dice"}), ("chronicle", {}), ("campaign export", {}), ("history", {})],
)
async def test_a_job_that_waits_or_is_refused_has_read_nothing(discord, fetched, command, options):
    async with discord.bot.workshop._brief.place(GUILD):
        asked = [asyncio.create_task(discord.slash(CHANNEL, GM_SEAT, command, **options)) for _ in range(25)]
        # Eight may be in hand, and this test holds one of the places.
        answers = asyncio.as_completed(asked)
        for _ in range(25 - 7):
            assert "already working" in (await next(answers)).text
        assert fetched == []
    for answer in answers:
        done = await answer
        assert not done.crashed and "already working" not in done.text


@pytest.mark.parametrize(("entries", "characters"), [(4, 10**6), (500, 1000), (500, 1)])
async def test_the_log_is_read_in_pages_and_none_of_it_is_missed(
    discord, fetched, monkeypatch, entries, characters
):
    whole = (await discord.slash(CHANNEL, GM_SEAT, "chronicle")).files
    monkeypatch.setattr(journal, "PAGE_ENTRIES", entries)
    monkeypatch.setattr(journal, "PAGE_CHARACTERS", characters)
    fetched.clear()
    assert "60 rolled" in (await discord.slash(CHANNEL, GM_SEAT, "log", view="dice")).text
    assert sum(map(len, fetched)) == 30
    for page in fetched:
        assert len(page) <= entries
        assert len(page) == 1 or len("".join(page)) <= characters
    assert (await discord.slash(CHANNEL, GM_SEAT, "chronicle")).files == whole


async def test_a_reading_is_of_the_log_as_it_was_and_stops_when_given_up(discord, monkeypatch):
    monkeypatch.setattr(journal, "PAGE_ENTRIES", 4)
    await discord.slash(CHANNEL, GM_SEAT, "gm set", stat="Credits", value=7)
    log, row = discord.bot.campaigns.store.journal, (await discord.bot.campaigns.in_channel(CHANNEL)).row
    before = await log.all(row.id, Filter())
    async with log.reading(row.id, Filter(), row.revision) as entries:
        (asked,) = (await discord.slash(CHANNEL, GM_SEAT, "undo")).messages
        await discord.click(CHANNEL, GM_SEAT, asked, asked["components"][0]["components"][0])
        assert (await log.at(row.id, [row.revision]))[0].undone
        assert await asyncio.to_thread(list, entries) == before
    async with log.reading(row.id, Filter(), row.revision) as entries:
        await asyncio.to_thread(next, entries)
    with pytest.raises(asyncio.CancelledError):
        await asyncio.to_thread(list, entries)


async def test_a_server_does_not_wait_for_anothers_jobs():
    workshop, finish = Workshop(), threading.Event()
    busy = [asyncio.create_task(workshop.run(1, finish.wait)) for _ in range(8)]
    await asyncio.sleep(0)
    try:
        with pytest.raises(Refusal, match="already working"):
            await workshop.run(1, str)
        assert await asyncio.wait_for(workshop.run(2, str, "done"), 30) == "done"
    finally:
        finish.set()
        await asyncio.gather(*busy)


async def test_servers_that_wait_take_turns():
    queue, begun, finish = Workshop()._brief, [], asyncio.Event()

    async def job(server):
        async with queue.place(server):
            begun.append(server)
            await finish.wait()

    jobs = [asyncio.create_task(job(server)) for server in (1, 1, 1, 2, 2, 2, 3)]
    await asyncio.sleep(0)
    assert begun == [1, 2]
    finish.set()
    await asyncio.gather(*jobs)
    assert begun[2] == 3


@pytest.fixture
def on_the_loop(monkeypatch):
    """For each state that a change has saved, whether the event loop's own thread did it."""
    found = []

    def watched(*args):
        found.append(threading.current_thread() is threading.main_thread())
        return save(*args)

    monkeypatch.setattr("bot.campaigns.draft.save", watched)
    return found


async def test_only_a_large_campaign_is_changed_beside_the_loop(discord, on_the_loop):
    await discord.slash(CHANNEL, GM_SEAT, "gm set", stat="Credits", value=7)
    assert on_the_loop == [True]
    await adopt(discord.bot.campaigns, CHANNEL + 1, many_items(10_000).state)
    discord.bot.campaigns.forget_all()
    first, second = await asyncio.gather(*(discord.bot.campaigns.in_channel(CHANNEL + 1) for _ in range(2)))
    assert first is second
    await discord.slash(CHANNEL + 1, GM_SEAT, "gm set", stat="Credits", value=7)
    assert on_the_loop == [True, False]
    assert (await discord.bot.campaigns.in_channel(CHANNEL + 1)).state.settlement.credits == 7


def test_a_states_size_is_known_without_unpacking_it():
    saved = save(many_items(100).state).saved
    game, holdings = take_first(saved)
    assert json_size(saved) == len(game) + len(decompress(holdings))


async def test_a_month_is_resolved_beside_the_loop_even_at_a_deadline(discord, on_the_loop):
    def run_out(draft):
        draft.desk.deadline.due, draft.desk.deadline.reminded = 0, True

    service, channel = discord.bot.campaigns, CHANNEL + 1
    await discord.slash(channel, GM_SEAT, "campaign create", name="The Marches", rules="domains")
    await discord.slash(channel, GM_SEAT, "gm domain", name="Ashfall", ruler=2)
    await discord.slash(channel, GM_SEAT, "deadline set", length="2 days")
    await service.change(await service.in_channel(channel), caller(GM_SEAT), run_out)
    on_the_loop.clear()
    await discord.bot.timekeeper.do_what_is_due()
    assert (await service.in_channel(channel)).state.world.month == 2
    assert on_the_loop == [False]


async def test_a_server_that_has_had_its_share_of_charts_can_still_play(discord):
    discord.bot.workshop.long._time_used.spend(GUILD, 60)
    assert "had its share" in (await discord.slash(CHANNEL, GM_SEAT, "chronicle")).text
    assert not (await discord.slash(CHANNEL, GM_SEAT, "campaign domains", rivals=1)).refused
    assert (await discord.bot.campaigns.in_channel(CHANNEL)).state.domains


@pytest.mark.parametrize("rulebook_choice", ["settlement", "domains", "both"])
def test_a_state_that_is_read_a_domain_at_a_time_is_the_same_and_is_checked(rulebook_choice, monkeypatch):
    *_, (state, _) = simulate(load_campaign_rules(), 1, 1, rulebook_choice)
    whole = save(state)
    monkeypatch.setattr("bot.campaigns.formats.saving.WHOLE_JSON", 0)
    assert save(state) == whole and load(whole.saved) == whole.copy
    assert save(load(whole.saved)).saved == whole.saved
    if state.domains:
        next(iter(state.world.domains.values())).gp = 2.5
        with pytest.raises(ValidationError, match="gp"):
            save(state)


def test_a_report_that_is_read_a_section_at_a_time_is_the_same_and_is_checked(monkeypatch):
    *_, (_, report) = simulate(load_campaign_rules(), 1, 1, "domains")
    monkeypatch.setattr("bot.campaigns.formats.saving.WHOLE_JSON", 0)
    assert report.sections and read_report(encode(report)) == report
    report.sections[-1].title = 7
    with pytest.raises(ValidationError, match="title"):
        read_report(encode(report))


def test_the_benchmark_of_stalls_plays_a_scene(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.process.memory.settle", lambda: None)
    stalls.store("odds", tmp_path / "stalls.db", 1)
    result = stalls.watch("odds", tmp_path / "stalls.db", 1)
    assert (result.stuck, result.crashes) == ([], [])
    assert {"a cold load", "/pack add, confirmed", "/odds", "/odds suggesting table"} <= result.stalls.keys()


async def test_a_confirmation_leaves_no_campaign_for_the_cycle_collector(server):
    await server.found(players=1)
    asked = await server.gm.slash("campaign end")
    replaced = weakref.ref(await server.campaign())
    gc.disable()
    try:
        await server.gm.click("Confirm", asked)
    finally:
        gc.enable()
    assert (await server.campaign()).state.ending and replaced() is None


async def test_long_work_sets_off_no_full_collection_until_it_ends(server):
    during = []

    def edit(draft):
        draft.take_time()
        during.extend(gc.get_threshold())

    await server.found(players=1)
    await server.env.bot.campaigns.change(await server.campaign(), caller(GM_SEAT), edit)
    assert during[2] > 10**6 > gc.get_threshold()[2]

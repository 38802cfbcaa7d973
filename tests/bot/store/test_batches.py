"""Batched reads, claims and settlements, and the cache in front of them."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import asyncpg
import pytest
import sqlalchemy as sa

from bot.campaigns import cache
from bot.campaigns.service import Campaigns
from bot.store.batches import LARGEST, Batches
from bot.store.outbox import LEASE_SECONDS
from bot.store.rows import CampaignRow, Change, Entry, Owed
from bot.store.schema import outbox
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from tests.bot.databases import on_both, on_postgres, sql
from tests.bot.service_table import ServiceTable

NOW = 100


@pytest.fixture
async def stores(database_url):
    """Each stands for one process."""
    both = [Store(database_url), Store(database_url)]
    await both[0].open()
    yield both
    for store in both:
        await store.close()


def change(key, revision=1, owed=()):
    row = CampaignRow(key, key, key, revision, b"seed", "{}", b"state")
    entry = Entry(key, revision, None, 0, 1, None, "desk", "{}")
    return Change(row, entry, list(owed), history=[] if revision == 1 else None)


async def add(store, keys, seats=(1,), revisions=(1,)):
    def owed(key):
        return [Owed(key, seat, revision, "", NOW) for seat in seats for revision in revisions]

    await asyncio.gather(*(store.writer.commit(change(key, owed=owed(key))) for key in keys))


class Doubler:
    def __init__(self):
        self.batches, self.begun, self.go = [], asyncio.Event(), asyncio.Event()

    async def __call__(self, keys):
        self.batches.append(keys)
        self.begun.set()
        await self.go.wait()
        return {key: 2 * key for key in keys if key}


async def test_a_crowd_is_answered_in_few_batches_in_order():
    work, keys = Doubler(), range(2 * LARGEST + 1)
    work.go.set()
    answers = await asyncio.gather(*map(Batches(work).ask, [*keys, 7]))
    assert answers == [None, *(2 * key for key in keys[1:]), 14]
    assert work.batches == [list(keys[at : at + LARGEST]) for at in keys[::LARGEST]]


async def test_a_request_joins_no_batch_that_has_begun_and_outlives_a_cancelled_one():
    batches = Batches(work := Doubler())
    cancelled, kept = batches.ask(1), batches.ask(1)
    await work.begun.wait()
    late = batches.ask(1)
    cancelled.cancel()
    work.go.set()
    assert (await kept, await late, work.batches) == (2, 2, [[1], [1]])


async def test_a_failed_batch_tells_everyone_in_it_and_the_next_one_works():
    async def work(keys):
        return {key: 6 // key for key in keys}

    batches = Batches(work)
    ends = await asyncio.gather(batches.ask(0), batches.ask(0), return_exceptions=True)
    assert [type(end) for end in ends] == [ZeroDivisionError] * 2 and await batches.ask(2) == 3


@on_both
async def test_two_processes_claim_each_row_once_and_in_order(stores):
    keys = [2**55 + number for number in range(20)]
    await add(stores[0], keys, seats=(0, 1), revisions=(3, 1, 2))
    places = [(key, seat) for key in keys for seat in (0, 1)]
    asked = [store.outbox.claim(*place, NOW, ()) for store in stores for place in places * 2]
    claims = [rows for rows in await asyncio.gather(*asked) if rows]
    assert sorted([row[:3] for row in rows] for rows in claims) == [
        [(*place, revision) for revision in (1, 2, 3)] for place in places
    ]
    await asyncio.gather(*map(stores[1].outbox.settle, claims[1:]))
    assert await stores[0].outbox.schedule() == [(*claims[0][0][:2], NOW + LEASE_SECONDS)]


@on_both
async def test_a_claim_hurries_only_its_own_rows(stores):
    await add(stores[0], (1, 2), seats=(0, 1), revisions=(1, 2))
    claim = stores[0].outbox.claim
    claims = await asyncio.gather(claim(1, 0, 1, [1]), claim(2, 1, 1, [2]), claim(2, 0, 1, []))
    assert [[row[:3] for row in rows] for rows in claims] == [[(1, 0, 1)], [(2, 1, 2)], []]


@asynccontextmanager
async def frozen_on(database_url, key):
    """Another process, stuck in the middle of a change to this campaign."""
    connection = await asyncpg.connect(database_url)
    try:
        await connection.execute(f"BEGIN; SELECT 1 FROM campaigns WHERE id = {key} FOR NO KEY UPDATE")
        yield
    finally:
        await connection.close()


@on_postgres
async def test_a_claim_on_a_locked_campaign_holds_up_no_other_campaigns_commands(stores, database_url):
    store = stores[0]
    await add(store, (1, 2))
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    async with frozen_on(database_url, 1):
        claim = asyncio.create_task(store.outbox.claim(1, 1, NOW, ()))
        while not claim.done() and not await sql(database_url, waiting):
            continue
        await store.writer.commit(change(2, revision=2))
        assert (await store.revision(2), claim.done()) == (2, False)
    await claim


@on_postgres
async def test_a_locked_campaign_sinks_no_other_campaigns_claim(stores, database_url):
    await add(stores[0], (1, 2))
    name = sa.make_url(database_url).database
    await sql(database_url, f"ALTER DATABASE {name} SET lock_timeout = 50")
    async with frozen_on(database_url, 1):
        claims = (stores[1].outbox.claim(key, 1, NOW, ()) for key in (1, 2))
        _, innocent = await asyncio.gather(*claims, return_exceptions=True)
    assert isinstance(innocent, list) and len(innocent) == 1


async def steps(store, work):
    """How many instructions SQLite runs for it, in hundreds."""
    counted = []

    def count(connection, *_):
        connection.run_async(lambda driver: driver.set_progress_handler(lambda: counted.append(1), 100))

    sa.event.listen(store.engine.sync_engine, "checkout", count)
    await work
    sa.event.remove(store.engine.sync_engine, "checkout", count)
    return len(counted)


async def test_claiming_a_backlog_costs_in_proportion_to_it(stores):
    store, costs = stores[0], []
    for key, size in ((1, 100), (2, 400)):
        await add(store, [key], revisions=range(size))
        costs.append(await steps(store, store.outbox.claim(key, 1, NOW, ())))
    assert costs[1] < 6 * costs[0]


async def test_a_claim_costs_no_more_beside_a_large_outbox(stores):
    store = stores[0]
    await add(store, (1, 2, 3))
    alone = await steps(store, store.outbox.claim(1, 1, NOW, [1]))
    async with store.engine.begin() as connection:
        await connection.execute(outbox.insert(), [Owed(3, 2, n, "", 0)._asdict() for n in range(3000)])
    assert await steps(store, store.outbox.claim(2, 1, NOW, [1])) <= alone + 2


async def test_finding_departed_servers_reads_no_other_campaigns(stores):
    store = stores[0]
    await add(store, [1])
    await store.set_orphaned([1], NOW)
    alone = await steps(store, store.orphans())
    await add(store, range(2, 1000), seats=())
    assert await steps(store, store.orphans()) <= alone + 2


def cached(key, channel, size=1):
    return SimpleNamespace(row=CampaignRow(key, 1, channel, 1, b"", "", bytes(size)))


def held(memory):
    return [key for key in range(1000) if memory.by_id(key)]


def test_the_cache_is_bounded_by_count_and_by_bytes():
    memory, half = cache.Cache(), cache.MOST_SAVED_BYTES // 2
    for key in range(1, cache.MOST_CAMPAIGNS + 11):
        memory.keep(cached(key, key))
    assert held(memory) == list(range(11, cache.MOST_CAMPAIGNS + 11)) and memory.in_channel(10) is None
    for key in (500, 501, 501, 501):
        memory.keep(cached(key, key, half))
    assert held(memory) == [500, 501]
    memory.keep(cached(502, 502, 3 * half))
    assert held(memory) == [502]
    memory.keep(cached(503, 503))
    memory.keep(cached(504, 504))
    assert held(memory) == [503, 504]


def test_the_cache_follows_moves_and_archives():
    memory = cache.Cache()
    memory.keep(cached(1, 10))
    moved = memory.keep(cached(1, 11))
    assert (memory.in_channel(10), memory.in_channel(11)) == (None, moved)
    successor = memory.keep(cached(2, 11))
    memory.keep(cached(1, None))
    memory.drop(1)
    assert memory.in_channel(11) is successor


async def test_a_move_by_another_process_is_noticed(stores):
    here, there = (Campaigns(store, load_campaign_rules()) for store in stores)
    table = await ServiceTable(there).found()
    assert await here.in_channel(1)
    await table.change(1, lambda draft: setattr(draft, "channel_id", 2))
    successor = await ServiceTable(there).found()
    assert (await here.in_channel(1)).row.id == successor.campaign.row.id
    assert (await here.in_channel(2)).row.id == table.campaign.row.id
    assert here.remembered(1, by_channel=True).row.id == successor.campaign.row.id


async def test_commits_drop_no_cursor_that_another_thread_could_free(server, monkeypatch):
    await server.found(players=1)
    monkeypatch.delattr("aiosqlite.Connection.executemany")
    await server.gm.slash("gm set", stat="credits", value=77)
    assert (await server.sheet()).credits == 77

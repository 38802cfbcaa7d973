"""Races, on the campaign service. Each `Campaigns` stands for one process."""

import asyncio
import sqlite3
from datetime import UTC, datetime
from itertools import count

import asyncpg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.campaigns.changing import Outcome
from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller
from bot.campaigns.service import AlreadyApplied, Campaigns
from bot.store.schema import metadata
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from engine.core.errors import Refusal
from engine.settlement.founding import Found, SetSheet
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps.actions import Act
from engine.settlement.steps.events import Event
from engine.settlement.steps.mission_report import MissionReport, Return, Salvage
from engine.settlement.steps.upkeep import Upkeep
from tests.bot.databases import on_both

pytestmark = on_both

GM, ADA, BEN = 10, 11, 12
INTERACTIONS = count(1)


def caller(user, interaction=None):
    return Caller(user, str(user), datetime.now(UTC), interaction or next(INTERACTIONS))


async def run(process, user, command, *faces, channel=1, interaction=None):
    request = Request(command=command, faces=list(faces))
    campaign = await process.in_channel(channel)
    outcome = await process.change(campaign, caller(user, interaction), lambda draft: draft.play(request))
    if outcome.held:
        raise Refusal(outcome.held.text)
    return outcome


@pytest.fixture
async def processes(database_url):
    both = [Campaigns(Store(database_url), load_campaign_rules()) for _ in range(2)]
    first = both[0]
    await first.store.open()
    founded = await first.create(
        1, 1, caller(GM), Found(name="Ashen Rest", figures={"credits": 500, "scrap": 1})
    )

    def seat_players(draft):
        for user in (ADA, BEN):
            draft.desk.seat_for(user, str(user))

    await first.change(founded.campaign, caller(GM), seat_players)
    for command, *faces in (
        (AddPilot(name="Elara", seat=2),),
        (AddPilot(name="Thane", seat=3),),
        (Return(report=MissionReport()),),
        (Salvage(), 1),
        (Upkeep(),),
        (Event(), 30),
    ):
        await run(first, GM, command, *faces)
    yield both
    for process in both:
        await process.store.close()


async def race(*attempts):
    return sorted(type(end).__name__ for end in await asyncio.gather(*attempts, return_exceptions=True))


@pytest.mark.parametrize("other", [0, 1], ids=["one process", "two processes"])
async def test_two_players_spend_the_last_scrap_at_once(processes, other):
    ends = await race(
        run(processes[0], ADA, Act(pilot=1, action="craft", target="rifle")),
        run(processes[other], BEN, Act(pilot=2, action="craft", target="longsword")),
    )
    sheet = (await processes[1].in_channel(1)).state.settlement
    assert ends == [Outcome.__name__, Refusal.__name__] and (sheet.scrap, len(sheet.items)) == (0, 1)


@pytest.mark.parametrize("other", [0, 1], ids=["one process", "two processes"])
async def test_a_double_click_applies_once(processes, other):
    rest = Act(pilot=1, action="rest", left=2)
    assert await race(run(processes[0], ADA, rest), run(processes[other], ADA, rest)) == [
        "OutOfTurn",
        "Outcome",
    ]
    assert (await processes[0].in_channel(1)).state.settlement.pilots[0].morale == 3


async def test_one_interaction_reaching_two_processes_applies_once(processes):
    ends = await race(*(run(each, ADA, Act(pilot=1, action="rest"), interaction=10**9) for each in processes))
    assert ends == [AlreadyApplied.__name__, Outcome.__name__]
    assert (await processes[0].in_channel(1)).state.settlement.pilots[0].morale == 3


async def test_one_conflict_does_not_sink_a_group_commit(processes):
    first = processes[0]
    channels = [2, 3, 1, 4, 5]
    ends = await race(*(first.create(1, channel, caller(GM), Found(name="New")) for channel in channels))
    assert ends == ["Outcome"] * 4 + ["Refusal"]
    assert (await processes[1].in_channel(1)).state.settlement.name == "Ashen Rest"


async def test_state_journal_and_owed_messages_commit_together_or_not_at_all(processes):
    first = processes[0]
    before = await first.in_channel(1)
    async with first.store.engine.begin() as connection:
        await connection.exec_driver_sql("ALTER TABLE outbox RENAME TO elsewhere")
    with pytest.raises((sqlite3.OperationalError, asyncpg.UndefinedTableError)):
        await run(first, GM, SetSheet(figures={"credits": 1}))
    for process in processes:
        assert (await process.in_channel(1)).row == before.row
    assert await first.store.journal.at(before.row.id, [before.row.revision + 1]) == []


async def test_only_one_process_leases_an_owed_message(processes):
    key, now = (await processes[0].in_channel(1)).row.id, datetime.now(UTC).timestamp()
    claims = await asyncio.gather(*(each.store.outbox.claim(key, 2, now, ()) for each in processes))
    assert sorted(map(len, claims)) == [0, 1]
    assert len(await processes[0].store.outbox.claim(key, 2, now + 3600, ())) == 1


async def test_the_database_is_durable_and_the_migration_matches_the_schema(processes):
    async with processes[0].store.engine.connect() as connection:
        durable = {
            "sqlite": {"PRAGMA journal_mode": "wal", "PRAGMA synchronous": 2},
            "postgresql": {"SHOW synchronous_commit": "on"},
        }[connection.dialect.name]
        found = {query: await connection.scalar(sa.text(query)) for query in durable}
        differences = await connection.run_sync(
            lambda c: compare_metadata(MigrationContext.configure(c), metadata)
        )
    assert (found, differences) == (durable, [])

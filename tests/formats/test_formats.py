"""What an earlier Keeper saved still opens, whole, and can be played on."""

import gzip
import json
from pathlib import Path

import pytest

from bot.campaigns.formats import importing
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import shared_report
from bot.store.journal import Filter
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from engine.domains.month.resolution import ResolveMonth
from engine.packs.checks.checking import check
from engine.settlement.state import Stage
from tests.bot.service_table import ServiceTable, caller

SAVED = [file.parent for file in Path(__file__).parent.glob("*/expected.json")]
pytestmark = pytest.mark.parametrize("folder", SAVED, ids=lambda folder: folder.name)


async def play_until(table, phase):
    """As far as Step 4 of that phase."""
    while (table.campaign.state.phase, table.campaign.state.stage) != (phase, Stage.ACTIONS):
        state = table.campaign.state
        in_month = state.stage is Stage.MONTH and not state.blocker
        await (table.play(1, ResolveMonth()) if in_month else table.play_sensibly())


def figures(campaign):
    sheet = campaign.state.settlement
    return {
        "sheet": [sheet.name, sheet.credits, sheet.scrap, sheet.population, sheet.buildings],
        "pilots": [[pilot.name, pilot.morale] for pilot in sheet.pilots],
        "items": [item.name for item in sheet.items],
        "prompts": [prompt.title for prompt in campaign.state.prompts],
        "domains": [[each.name, each.gp, len(each.sites)] for each in campaign.state.world.domains.values()],
        "orders": [len(each.orders) for each in campaign.state.orders.values()],
        "rules": [campaign.rules.numbers.debt_limit, len(campaign.rules.tables["event"].rows)],
    }


@pytest.fixture
async def table(folder, tmp_path):
    (tmp_path / "keeper.db").write_bytes(gzip.decompress((folder / "keeper.db.gz").read_bytes()))
    table = ServiceTable(Campaigns(Store(f"sqlite:///{tmp_path}/keeper.db"), load_campaign_rules()))
    await table.service.store.open()
    table.campaign = await table.service.in_channel(1)
    yield table
    await table.service.store.close()


async def check_whole(table, folder):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    log = await table.service.store.journal.all(table.campaign.row.id, Filter())
    assert figures(table.campaign) == expected["figures"]
    assert len([shared_report(entry.report) for entry in log]) >= expected["entries"]


async def test_the_database_opens_and_plays_on(table, folder):
    await check_whole(table, folder)
    await play_until(table, 4)
    assert table.campaign.state.world.month == 4


async def test_the_databases_undo_still_reaches_back(table, folder):
    while table.campaign.state.packs:
        await table.undo()
    assert (table.campaign.state.phase, table.campaign.state.domains) == (1, None)


async def test_the_export_opens(table, folder):
    imported = importing.read((folder / "export.json.gz").read_bytes())
    table.campaign = (await table.service.adopt(1, 2, caller(1), imported)).campaign
    await check_whole(table, folder)


def test_the_pack_opens(folder):
    assert check((folder / "pack.toml").read_text("utf-8")).buildings["brewery"].name == "Brewery"

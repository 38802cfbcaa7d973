"""Saves today's database, export and pack in a new folder: `python -m tests.formats.save NAME`.

Run it when a format changes, and keep the older folders as they are.
"""

import asyncio
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.campaigns.desk import Request
from bot.campaigns.formats import exporting
from bot.campaigns.service import Campaigns
from bot.store.backups import back_up
from bot.store.journal import Filter
from bot.store.store import Store
from engine.campaign.joining import TurnOnDomains
from engine.campaign.state import load_rulebooks
from engine.domains.resolution import ResolveMonth
from engine.domains.steward import CallSteward
from engine.packs.commands import AddPack, add_supplied
from engine.packs.library import HUNDRED, digest_of
from engine.settlement.rulings import GiveLoot
from engine.settlement.state import Stage
from tests.bot.service_table import ServiceTable
from tests.engine.packs.guide import BREWERY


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


async def save(folder, scratch):
    service = Campaigns(Store(f"sqlite:///{scratch}/keeper.db"), load_rulebooks())
    await service.store.open()
    table = await ServiceTable(service).found()
    await table.play(1, add_supplied(HUNDRED))

    def add_brewery(draft):
        draft.shelve(digest_of(BREWERY), BREWERY)
        draft.play(Request(command=AddPack(name="The Brewery", digest=digest_of(BREWERY), ask=False)))

    await table.change(1, add_brewery)
    await table.play(1, TurnOnDomains(seed=1, rivals=2))
    await play_until(table, 3)
    await table.play(1, GiveLoot(loot="Cask of Ale, Rifle"))
    rival = next(each for each in table.campaign.state.world.domains.values() if not each.shared)
    await table.play(1, CallSteward(domain=rival.id))
    log = await service.store.journal.all(table.campaign.row.id, Filter())
    await service.store.close()
    back_up(scratch / "keeper.db", scratch / "copy.db")
    folder.mkdir()
    (folder / "keeper.db.gz").write_bytes(gzip.compress((scratch / "copy.db").read_bytes()))
    (folder / "export.json.gz").write_bytes(gzip.compress(exporting.write(table.campaign, log, 1, 2**24)[0]))
    (folder / "pack.toml").write_text(BREWERY, "utf-8")
    expected = {"figures": figures(table.campaign), "entries": len(log)}
    (folder / "expected.json").write_text(json.dumps(expected) + "\n", "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(save(Path(__file__).parent / sys.argv[1], Path(scratch)))

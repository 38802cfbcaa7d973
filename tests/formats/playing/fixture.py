"""A `*-full` folder, and opening copies of its database."""

import gzip
import json
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from bot.campaigns.service import Campaigns
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from tests.bot.commands.domains.marches import confirmed
from tests.formats.playing.hall import opened_hall
from tests.formats.playing.table import Table

LATER = 3600
"""How many seconds after it was saved a database is opened again."""


class Fixture:
    def __init__(self, folder, record=None):
        self.folder = folder
        self.record = record or json.loads(self.read("record.json.gz"))
        self.campaigns = self.record["campaigns"]

    def read(self, name):
        return gzip.decompress((self.folder / name).read_bytes())

    @cached_property
    def saved(self):
        return self.read("keeper.db.gz")

    def database(self, scratch):
        copy = Path(mkdtemp(dir=scratch), "keeper.db")
        copy.write_bytes(self.saved)
        return copy

    @asynccontextmanager
    async def table(self, name, scratch):
        service = Campaigns(Store(f"sqlite:///{self.database(scratch)}"), load_campaign_rules())
        await service.store.open()
        try:
            campaign = await service.by_id(self.campaigns[name]["id"])
            yield Table(service, campaign, int(self.record["saved_at"]) + LATER)
        finally:
            await service.store.close()

    def hall(self, scratch, later=LATER):
        """The server on which it was made, with Keeper just started."""
        return self._hall(self.database(scratch), later)

    def empty_hall(self, scratch):
        return self._hall(scratch / "empty.db", LATER)

    @asynccontextmanager
    async def _hall(self, database, later):
        ids, now = self.record["ids"], self.record["saved_at"] + later
        async with opened_hall(database, ids["people"], ids["channels"], now) as hall:
            assert hall.ids == ids
            yield hall

    async def enter(self, hall, name):
        """Go to a campaign's channel. One that is archived is brought back to it."""
        hall.go_to(name)
        campaign = await hall.service.by_id(self.campaigns[name]["id"])
        if campaign.row.channel_id is None:
            await confirmed(hall.gm, await hall.gm.slash("campaign restore", name=campaign.state.name))


FULL = [Fixture(file.parent) for file in sorted(Path(__file__).parents[1].glob("*-full/record.json.gz"))]

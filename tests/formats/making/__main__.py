"""Saves campaigns in every sort of position: `python -m tests.formats.making 2-full`.

Run it on the commit that is released, and keep the older folders as they are. No test imports this folder,
so it may lag behind the code until the next release. To make `1-full` again, with the maker as it was then:

    mkdir ../released
    git archive 9456263 | tar -x -C ../released
    made=$(git log -1 --format=%H -- tests/formats/1-full)
    git archive $made tests/formats/making tests/formats/playing | tar -x -C ../released
    cd ../released && make .venv/dev.ready && .venv/bin/python -m tests.formats.making 1-full

Two runs give the same figures and buttons. Times in the log can differ by a few seconds on a busy machine.
"""

import asyncio
import gzip
import json
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import bot
from bot.store.backups import back_up
from bot.views.common.screen import Route
from engine.packs.merging import built_in
from engine.settlement.gm.corrections import GiveLoot
from tests.bot.commands.domains.marches import export
from tests.formats.making import settlements, worlds
from tests.formats.making.crawler import Crawler
from tests.formats.making.scene import PEOPLE, Scene
from tests.formats.playing.buttons import buttons_on
from tests.formats.playing.figures import desk_figures, figures, log_figures
from tests.formats.playing.fixture import Fixture
from tests.formats.playing.hall import opened_hall

STORIES = {story.__name__: story for story in (*settlements.STORIES, *worlds.STORIES)}


def write(file, data):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress(data, mtime=0) if file.suffix == ".gz" else data)


def write_json(file, document):
    write(file, json.dumps(document, ensure_ascii=False, indent=1).encode())


def posted_for(hall, name, key):
    """The buttons that play has left in the channel and in DMs, newest first."""
    found = []
    for who in ("gwen", "ada", "ben"):
        person = hall.people[who]
        for where, messages in (
            (name, hall.channels[name].history(viewer=person.member)),
            ("dm", person.dms),
        ):
            found += [button for message in reversed(messages) for button in buttons_on(message, who, where)]
    return [button for button in found if Route.parse(button["custom_id"]).campaign == key]


async def leave_messages_owed(scenes):
    """As if Keeper had been killed between storing these changes and telling of them."""
    await scenes["hundred"].do(GiveLoot(loot="7 Credits"))
    await settlements.consider_a_bargain(scenes["bargains"])
    await scenes["rewound"].undo()


async def play(folder, scratch):
    """Writes the database and the packs. Returns the record so far, and the buttons that were posted."""
    async with opened_hall(scratch / "played.db", PEOPLE, [*STORIES, "free"]) as hall:
        scenes = {}
        for name, story in STORIES.items():
            seeds, ids = random.Random(name), random.Random(f"id of {name}")
            with patch.multiple("secrets", token_bytes=seeds.randbytes, randbits=ids.getrandbits):
                scenes[name] = Scene(hall, name)
                await story(scenes[name])
            for file_name, data in scenes[name].packs.items():
                write(folder / "packs" / f"{file_name}.gz", data)
        # Long enough for all that is owed to fall due.
        await hall.restart(down_for=60)
        keys = {name: scene.campaign.row.id for name, scene in scenes.items()}
        posted = {name: posted_for(hall, name, key) for name, key in keys.items()}
        for name, scene in scenes.items():
            scene.service, scene.campaign = hall.service, await hall.service.by_id(keys[name])
        await leave_messages_owed(scenes)
        campaigns = {name: {"id": key} for name, key in keys.items()}
        record = {"ids": hall.ids, "saved_at": hall.env.now().timestamp(), "campaigns": campaigns}
    back_up(scratch / "played.db", scratch / "copy.db")
    with closing(sqlite3.connect(scratch / "copy.db")) as copy:
        copy.execute("VACUUM")
    write(folder / "keeper.db.gz", (scratch / "copy.db").read_bytes())
    return record, posted


async def record_figures(fixture, scratch):
    for name, expected in fixture.record["campaigns"].items():
        async with fixture.table(name, scratch) as table:
            expected["opening"], expected["desk"] = figures(table.campaign), desk_figures(table.campaign)
            expected["log"] = await log_figures(table.service, table.campaign)
            await table.play_on()
            expected["played_on"] = figures(table.campaign)
        async with fixture.table(name, scratch) as table:
            expected["undos"] = await table.undo_all()
            expected["undone"] = figures(table.campaign)
        expected["fought"], expected["resumed"] = None, []
        if expected["opening"].get("battles"):
            async with fixture.table(name, scratch) as table:
                await table.fight_on()
                expected["fought"] = figures(table.campaign)
        for number in range(len(expected["desk"]["held"])):
            async with fixture.table(name, scratch) as table:
                await table.resume(list(table.campaign.desk.held.values())[number])
                expected["resumed"].append(figures(table.campaign))


async def record_in_discord(fixture, scratch, posted):
    async with fixture.hall(scratch) as hall:
        fixture.record["delivered"] = hall.heard()
        crawler = Crawler(hall)
        for name, expected in fixture.record["campaigns"].items():
            expected["buttons"] = await crawler.crawl(name, expected["id"], posted[name])
        for name in fixture.record["campaigns"]:
            await fixture.enter(hall, name)
            write(fixture.folder / "exports" / f"{name}.json.gz", await export(hall))


async def make(folder, scratch):
    folder.mkdir()
    write_json(folder / "rules.json.gz", built_in())
    record, posted = await play(folder, scratch)
    fixture = Fixture(folder, record)
    await record_figures(fixture, scratch)
    await record_in_discord(fixture, scratch, posted)
    write_json(folder / "record.json.gz", record)


if __name__ == "__main__":
    print(f"Saving what the Keeper in {Path(bot.__file__).parents[1]} writes")
    with TemporaryDirectory() as scratch:
        asyncio.run(make(Path(__file__).parents[1] / sys.argv[1], Path(scratch)))

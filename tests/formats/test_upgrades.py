"""The chain reaches every stored document, and a stop at any point loses nothing.

Today's chain changes little, so these tests add two upgrades: to a version with other names, and back.
"""

import asyncio
import gzip
import json
import sqlite3
from contextlib import closing
from copy import deepcopy
from pathlib import Path
from unittest.mock import Mock

import pytest
import sqlalchemy as sa

from bot.campaigns.formats.saving import split_blocks, take_first
from bot.campaigns.formats.upgrades import Upgrader
from bot.campaigns.service import Campaigns
from bot.delivery.catching_up import CatchingUp
from bot.delivery.timekeeper import Timekeeper
from bot.store.database import DOCUMENTS, NewerDatabase, read
from bot.store.schema import campaigns, journal, orders, outbox
from bot.store.store import Store
from bot.store.transfer import move
from bot.store.upgrades import Upgrades
from engine.campaign.state import load_campaign_rules
from engine.core.errors import Refusal
from engine.packs.document import parse
from engine.settlement.founding import SetSheet
from engine.upgrades import chain
from engine.upgrades.snapshots import names
from engine.upgrades.steps import RenameField, RenameValue, Upgrade
from tests.bot.databases import on_both
from tests.bot.service_table import ServiceTable

RELEASED = Path(__file__).parent / "1-full"
TODAY = chain.VERSION
FIELDS = [
    ("Pilot", "morale", "x_spirit"),
    ("Item", "holder", "x_bearer"),
    ("Prompt", "votes", "x_ballots"),
    ("Seat", "dms", "x_letters"),
    ("Request", "faces", "x_dice"),
    ("Replay", "drawn", "x_keys"),
    ("Changed", "before", "x_was"),
    ("domains.Order", "lead", "x_leader"),
    ("domains.Side", "troops", "x_companies"),
    ("effect:change", "by", "x_amount"),
    ("command:act", "action", "x_deed"),
    ("Numbers", "debt_limit", "x_most_debt"),
]
VALUES = [
    ("forge", "x_smithy", ["Settlement.buildings", "Settlement.rising", "CampaignRules.buildings"]),
    ("forge", "x_smithy", ["Prompt.votes", "Button.args"]),
    ("mission", "x_sortie", ["Prompt.kind"]),
    ("upkeep", "x_dues", ["LogEntry.kind"]),
    ("mine", "x_todo", ["Button.verb"]),
]


def add_upgrade(monkeypatch, upgrade, snapshot):
    version, known = chain.VERSION + 1, chain.names
    monkeypatch.setitem(chain.UPGRADES, version, upgrade)
    monkeypatch.setattr(chain, "VERSION", version)
    monkeypatch.setattr(chain, "names", lambda each: snapshot if each == version else known(each))


@pytest.fixture
def detour(monkeypatch):
    other = deepcopy(names(TODAY))
    for model, old, new in FIELDS:
        other.models[model][new] = other.models[model].pop(old)
    away = [*(RenameField(*each) for each in FIELDS), *(RenameValue(*each) for each in VALUES)]
    back = [RenameField(model, new, old) for model, old, new in FIELDS]
    back += [RenameValue(new, old, places) for old, new, places in VALUES]
    back.append(RenameValue("x_smithy", "forge", ["Prompt.x_ballots"]))

    def begin():
        add_upgrade(monkeypatch, Upgrade(*away), other)
        add_upgrade(monkeypatch, Upgrade(*back), names(TODAY))

    yield begin
    chain.changes.cache_clear()


def released(folder, keeping=None):
    """`keeping` is how many of its campaigns, the busiest first."""
    folder.mkdir(exist_ok=True)
    (folder / "keeper.db").write_bytes(gzip.decompress((RELEASED / "keeper.db.gz").read_bytes()))
    if keeping:
        with closing(sqlite3.connect(folder / "keeper.db")) as connection, connection:
            connection.execute("PRAGMA foreign_keys=ON")
            kept = "SELECT id FROM campaigns ORDER BY revision DESC LIMIT ?"
            connection.execute(f"DELETE FROM campaigns WHERE id NOT IN ({kept})", [keeping])
    return f"sqlite:///{folder}/keeper.db"


@pytest.fixture
async def opened():
    stores = []

    async def open_store(url):
        stores.append(Store(url))
        await stores[-1].open()
        return stores[-1]

    yield open_store
    for store in stores:
        await store.close()


async def upgrade_all(store):
    upgrader = Upgrader(store)
    for key in await upgrader.outdated():
        await upgrader.current(await store.campaign(key))


def whole_state(saved):
    game, holdings = map(json.loads, split_blocks(saved))
    if game["settlement"]:
        game["settlement"]["items"], game["settlement"]["graves"] = holdings
    return game


async def documents(store):
    async def rows(table):
        return await read(store.engine, table.select().order_by(*table.primary_key))

    def undo(saved):
        replay, state = take_first(saved)
        return json.loads(replay), whole_state(state)

    logged = [row for row in await rows(journal) if row.kind != "upgrade"]
    return {
        "states": [whole_state(row.state) for row in await rows(campaigns)],
        "desks": [json.loads(row.desk) for row in await rows(campaigns)],
        "orders": [json.loads(row.sheet) for row in await rows(orders)],
        "log": [(row.revision, row.kind, row.undone, json.loads(row.report)) for row in logged],
        "undo": [undo(row.undo) for row in logged if row.undo],
        "outbox": [tuple(row) for row in await rows(outbox)],
    }


async def test_one_step_reaches_each_document_that_holds_its_model(tmp_path, opened, detour):
    store = await opened(released(tmp_path))
    await upgrade_all(store)
    today = await documents(store)
    detour()
    upgrader = Upgrader(store)
    for key in await upgrader.outdated():
        while (await upgrader.advance(key)).version == TODAY:
            pass
    found = await documents(store)
    texts = {kind: json.dumps(each) for kind, each in found.items()}
    expected = {
        "states": "x_spirit x_bearer x_ballots x_companies x_amount x_smithy x_sortie",
        "desks": "x_letters x_dice x_deed",
        "orders": "x_leader",
        "log": "x_was x_dues",
        "undo": "x_keys x_deed x_dice x_leader x_spirit x_bearer x_ballots x_smithy",
    }
    for kind, new_names in expected.items():
        assert [name for name in new_names.split() if f'"{name}"' not in texts[kind]] == [], kind
    for field in ("holder", "votes", "dms", "drawn", "troops"):
        assert [kind for kind, text in texts.items() if f'"{field}":' in text and kind != "log"] == [], field
    assert ': "x_smithy"' in json.dumps([p["x_ballots"] for s in found["states"] for p in s["prompts"]])
    await upgrade_all(store)
    assert await documents(store) == today


def test_the_same_steps_reach_packs_and_buttons(detour, monkeypatch):
    text = "[numbers]\ndebt_limit = 7\n[buildings.forge]\nupkeep = 1\n[[tables.event.replace_rows]]\n"
    pack = deepcopy(parse(text + 'range = "1"\neffects = [{ do = "change", stat = "morale", by = 2 }]'))
    detour()
    monkeypatch.delitem(chain.UPGRADES, TODAY + 2)
    monkeypatch.setattr(chain, "VERSION", TODAY + 1)
    assert chain.upgraded_pack(pack) == {
        "pack": {"format": TODAY + 1},
        "numbers": {"x_most_debt": 7},
        "buildings": {"x_smithy": {"upkeep": 1}},
        "tables": {
            "event": {
                "replace_rows": [
                    {"range": "1", "effects": [{"do": "change", "stat": "morale", "x_amount": 2}]}
                ]
            }
        },
    }
    assert chain.upgraded_button("mine", ["3"]) == ("x_todo", ["3"])
    assert chain.upgraded_button("answer", ["5", "forge"]) == ("answer", ["5", "x_smithy"])


async def test_a_stop_inside_any_transaction_loses_nothing(tmp_path, opened, detour):
    store = await opened(url := released(tmp_path, keeping=1))
    await upgrade_all(store)
    today, stops = await documents(store), 0
    detour()

    def stop(connection):
        raise asyncio.CancelledError

    while outdated := await Upgrader(store).outdated():
        sa.event.listen(store.engine.sync_engine, "commit", stop)
        with pytest.raises(asyncio.CancelledError):
            await Upgrader(store).advance(outdated[0])
        await store.close()
        store, stops = Store(url), stops + 1
        await Upgrader(store).advance(outdated[0])
    assert stops > 4
    assert await documents(store) == today
    await store.close()


@on_both
async def test_two_processes_upgrade_a_campaign_once(tmp_path, opened, detour, database_url):
    source = await opened(url := released(tmp_path, keeping=2))
    await upgrade_all(source)
    today = await documents(source)
    await source.close()
    if url != database_url:
        await move(url, database_url)
    stores = [await opened(database_url), await opened(database_url)]
    detour()
    await asyncio.gather(*map(upgrade_all, stores))
    assert await documents(stores[0]) == today
    upgrades = await read(stores[0].engine, journal.select().where(journal.c.kind == "upgrade"))
    assert len(upgrades) == 2 * (chain.VERSION - 1)


@on_both
async def test_what_an_older_process_plays_meanwhile_is_upgraded_too(
    opened, detour, database_url, monkeypatch
):
    table = await ServiceTable(Campaigns(await opened(database_url), load_campaign_rules())).found()
    store, finish = await opened(database_url), Upgrades.finish

    async def play_first(*args):
        monkeypatch.setattr(Upgrades, "finish", finish)
        await table.play(1, SetSheet(figures={"credits": 4321}))
        await finish(*args)

    detour()
    monkeypatch.setattr(Upgrades, "finish", play_first)
    while (await Upgrader(store).advance(table.campaign.row.id)).version == TODAY:
        pass
    found = await documents(store)
    assert found["states"][0]["settlement"]["credits"] == 4321
    assert "x_was" in json.dumps(found["log"][-1])

    monkeypatch.setattr(chain, "VERSION", TODAY)
    with pytest.raises(Refusal, match="being upgraded"):
        await table.play(1, SetSheet(figures={"credits": 1}))
    assert await documents(store) == found


async def test_a_campaign_that_cannot_be_upgraded_is_left_whole_and_stops_no_other(tmp_path, opened, caplog):
    store = await opened(released(tmp_path))
    service = Campaigns(store, load_campaign_rules())
    upgrader = service.upgrader
    broken, *others = await upgrader.outdated()
    async with store.engine.begin() as connection:
        await connection.execute(
            campaigns.update().where(campaigns.c.id == broken).values(desk='{"epoch":[]}')
        )
    was = await store.campaign(broken)
    await CatchingUp(upgrader, Timekeeper(service, Mock())).do_what_is_due()
    assert others and await upgrader.outdated() == [broken]
    # Its log goes first, and the row records how far that got.
    assert (await store.campaign(broken))._replace(upgraded_through=0) == was
    assert f"Could not upgrade campaign {broken}" in caplog.text


async def test_opening_upgrades_no_campaign_and_using_one_upgrades_only_that(tmp_path, opened):
    service = Campaigns(await opened(released(tmp_path)), load_campaign_rules())
    first, *others = await service.upgrader.outdated()
    assert (await service.by_id(first)).row.version == TODAY
    assert others and await service.upgrader.outdated() == others


@on_both
async def test_a_database_with_newer_documents_is_refused(opened, database_url):
    store = await opened(database_url)
    assert await store.fact(DOCUMENTS) == str(TODAY)
    await store.set_fact(DOCUMENTS, str(TODAY + 1))
    with pytest.raises(NewerDatabase):
        await opened(database_url)
    assert await store.fact(DOCUMENTS) == str(TODAY + 1)

"""Saved states, whose items and graves are shared between revisions, and the undo data made of them."""

import random
from functools import cached_property
from itertools import islice
from typing import get_args

import pytest
from pydantic import BaseModel

from benchmarks.tables import at_phase, moves
from bot.campaigns import portable
from bot.campaigns.desk import Desk, Request
from bot.campaigns.saving import load, save, take_first, to_json
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import REPORTS
from bot.campaigns.undo import Replay
from bot.store.database import read
from bot.store.schema import journal
from bot.store.store import Store
from bot.store.writer import PRUNE_EVERY, UNDO_DEPTH
from engine.campaign.autoplay import simulate
from engine.campaign.play import play
from engine.campaign.state import State, load_rulebooks
from engine.core.copying import copied
from engine.core.dice import Dice
from engine.core.effects import Effect
from engine.core.errors import Refusal
from engine.packs.library import HUNDRED, compiled, supplied
from engine.settlement.autoplay import EVERY_WARNING
from engine.settlement.founding import SetSheet
from engine.settlement.lists import EditList
from engine.settlement.pilots import AddPilot
from engine.settlement.rulings import GiveLoot, SetItem
from tests.bot.databases import on_both
from tests.bot.service_table import ServiceTable


@pytest.fixture
async def table(database_url):
    service = Campaigns(Store(database_url), load_rulebooks())
    await service.store.open()
    table = await ServiceTable(service).found()
    await table.play(1, AddPilot(name="Elara", seat=2))
    await table.play(1, GiveLoot(loot="2 Rifle"))
    yield table
    await service.store.close()


async def stored(table):
    return load((await table.service.store.campaign(table.campaign.row.id)).state).model_dump_json()


@pytest.mark.parametrize("seed", range(3))
def test_a_copy_plays_as_the_state_would_and_never_changes_its_original(seed):
    rules, chance, reused = load_rulebooks(), random.Random(seed), set()
    plain = at_phase(2, seed)
    state = load(saved := save(plain))
    for move in islice(moves(plain, b"dice", seed), 150):
        assert state.model_dump_json() == plain.model_dump_json()
        before = state.model_dump_json()
        dropped = copied(state)
        dropped.settlement.alter(chance.choice(state.settlement.items), damage=chance.randint(50, 99))
        dropped.settlement.items.pop()
        dropped.settlement.graves.clear()
        assert load(save(dropped, (state, saved))).model_dump_json() == dropped.model_dump_json()

        copy = copied(state)
        play(copy, move[1], Dice(b"dice"), rules, move[0], EVERY_WARNING)
        assert state.model_dump_json() == before
        holdings = take_first(saved)[1]
        state, saved = copy, save(copy, (state, saved))
        reused.add(take_first(saved)[1] == holdings)
        assert load(saved).model_dump_json() == state.model_dump_json()
    assert reused == {True, False}


@pytest.mark.parametrize("books", ["settlement", "domains", "both"])
@pytest.mark.parametrize("seed", range(2))
def test_every_moment_of_a_campaign_reads_back(books, seed):
    rules, moments = compiled((supplied()[HUNDRED],)), 0
    for state, report in simulate(rules, seed, 30 if books == "settlement" else 5, books):
        assert load(save(state)).model_dump() == state.model_dump()
        assert REPORTS.validate_json(to_json(report)) == report
        moments += 1
    assert moments > 50


def test_no_stored_model_holds_more_than_its_fields_or_renames_one():
    def within(kind):
        if isinstance(kind, type) and issubclass(kind, BaseModel) and kind not in models:
            models.add(kind)
            for each in (*kind.__subclasses__(), *(field.annotation for field in kind.model_fields.values())):
                within(each)
        for part in get_args(kind):
            within(part)

    models = set()
    for root in (State, Desk, Replay, Effect):
        within(root)
    assert len(models) > 100
    for model in models:
        assert not any(
            isinstance(each, cached_property) for base in model.mro() for each in vars(base).values()
        )
        assert {name for name, field in model.model_fields.items() if field.alias or field.exclude} <= {
            "home",
            "orders",
            "shelf",
        }
        assert not (
            model.__pydantic_decorators__.field_serializers or model.__pydantic_decorators__.model_serializers
        )


def test_a_state_without_a_settlement_is_saved():
    state = State()
    assert load(save(copied(state), (state, save(state)))).model_dump_json() == state.model_dump_json()


async def test_undo_walks_back_through_changes_of_items_and_graves(table):
    history = []

    async def step(command):
        history.append((table.campaign, table.campaign.state.model_dump_json()))
        await table.play(1, command)
        assert await stored(table) == table.campaign.state.model_dump_json() != history[-1][1]

    home = table.campaign.state.settlement
    await step(SetItem(item=home.items[0].id, damage=2, defense=1, broken=True))
    await step(SetSheet(figures={"credits": 77}))
    await step(GiveLoot(loot="Longsword, Charm", pilot=home.pilots[0].id))
    await step(EditList(list="graves", adding=True, entry="Marcus"))
    grave = str(table.campaign.state.settlement.graves[0].id)
    await step(EditList(list="memorials", adding=True, entry=grave))
    await step(EditList(list="graves", adding=False, entry=grave))
    first = table.campaign.state.settlement.items[0]
    assert (first.damage, first.defense, first.broken) == (2, 1, True)
    for snapshot, was in reversed(history):
        await table.undo()
        assert await stored(table) == table.campaign.state.model_dump_json() == was
        assert snapshot.state.model_dump_json() == was


async def test_a_command_refused_half_way_through_an_item_leaves_no_trace(table):
    was, item = await stored(table), table.campaign.state.settlement.items[0]
    with pytest.raises(Refusal, match="An upgrade must be"):
        await table.play(1, SetItem(item=item.id, damage=3, defense=-1))
    assert table.service.remembered(1, by_channel=True).state.model_dump_json() == was == await stored(table)


async def test_a_command_held_half_way_through_its_loot_leaves_no_trace(table):
    was, request = await stored(table), Request(command=GiveLoot(loot="Rifle, Loot Roll"), real_dice=True)
    outcome = await table.change(1, lambda draft: draft.play(request))
    assert outcome.held and outcome.campaign.state.model_dump_json() == was == await stored(table)


async def test_an_import_whose_items_share_an_id_is_refused(table):
    home = table.campaign.state.settlement
    home.items.append(home.items[0])
    data, _ = portable.write(table.campaign, [], 1, portable.MAX_FILE)
    with pytest.raises(Refusal, match="share an id"):
        portable.read(data)


@pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
async def test_pruning_keeps_the_latest_undo_data_and_spares_other_campaigns(table):
    other = await ServiceTable(table.service).found(channel=2)
    await other.play(1, SetSheet(figures={"credits": 1}))
    played = []
    while (revision := table.campaign.row.revision) < UNDO_DEPTH + PRUNE_EVERY:
        if revision % 20:
            await table.play(1, SetSheet(figures={"credits": 1000 + revision}))
            played.append(revision + 1)
        else:
            await table.change(1, lambda draft: draft.announce("Nothing to undo"))
    query = journal.select().where(journal.c.undo.is_not(None)).order_by(journal.c.revision)
    rows = await read(table.service.store.engine, query)
    assert [row.revision for row in rows if row.campaign_id == table.campaign.row.id] == played[-UNDO_DEPTH:]
    assert sum(row.campaign_id == other.campaign.row.id for row in rows) == 1


@on_both
async def test_another_process_loads_what_was_saved(table, database_url):
    other = Campaigns(Store(database_url), load_rulebooks())
    loaded = await other.in_channel(1)
    await other.store.close()
    assert loaded.state.model_dump_json() == table.campaign.state.model_dump_json()

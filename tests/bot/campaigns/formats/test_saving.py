"""Saved states, whose items and graves are shared between revisions, and the undo data made of them."""

import random
from itertools import islice

import pytest
from msgspec import ValidationError

from benchmarks.tables import at_phase, moves
from bot.campaigns.desk import Request
from bot.campaigns.formats import exporting, importing
from bot.campaigns.formats.export import MAX_FILE
from bot.campaigns.formats.saving import load, load_again, save, take_first
from bot.campaigns.service import Campaigns
from bot.store.database import read
from bot.store.schema import journal
from bot.store.store import Store
from bot.store.writer import PRUNE_EVERY, UNDO_DEPTH
from engine.campaign.play import play
from engine.campaign.state import State, load_campaign_rules
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.saved import copied, decode, encode
from engine.settlement.autoplay import EVERY_WARNING
from engine.settlement.effects.basic import Change
from engine.settlement.founding import SetSheet
from engine.settlement.gm.corrections import GiveLoot, SetItem
from engine.settlement.gm.lists import EditList
from engine.settlement.pilots.pilots import AddPilot
from tests.bot.databases import on_both
from tests.bot.service_table import ServiceTable


@pytest.fixture
async def table(database_url):
    service = Campaigns(Store(database_url), load_campaign_rules())
    await service.store.open()
    table = await ServiceTable(service).found()
    await table.play(1, AddPilot(name="Elara", seat=2))
    await table.play(1, GiveLoot(loot="2 Rifle"))
    yield table
    await service.store.close()


async def stored(table):
    return encode(load((await table.service.store.campaign(table.campaign.row.id)).state))


@pytest.mark.parametrize("seed", range(3))
def test_a_copy_plays_as_the_state_would_and_never_changes_its_original(seed):
    rules, chance, reused = load_campaign_rules(), random.Random(seed), set()
    plain = at_phase(2, seed)
    saved, spare = save(plain)
    state = load(saved)
    for move in islice(moves(plain, b"dice", seed), 150):
        assert state == plain
        before = encode(state)
        dropped = load_again(saved, state)
        dropped.settlement.alter(chance.choice(state.settlement.items), damage=chance.randint(50, 99))
        dropped.settlement.items.pop()
        dropped.settlement.graves.clear()
        assert load(save(dropped, (state, saved)).saved) == dropped

        play(spare, move[1], Dice(b"dice"), rules, move[0], EVERY_WARNING)
        assert encode(state) == before
        holdings = take_first(saved)[1]
        state, (saved, spare) = spare, save(spare, (state, saved))
        reused.add(take_first(saved)[1] == holdings)
        assert load(saved) == state == spare
    assert reused == {True, False}


def test_a_state_without_a_settlement_is_saved():
    state = State()
    assert load(save(copied(state), (state, save(state).saved)).saved) == state


def half_a_point(turn):
    turn.state.settlement.pilots[0].morale = 2.5


def a_misspelt_field(turn):
    turn.state.settlement.pilots[0].moral = 2


def a_word_for_an_items_bonus(turn):
    turn.state.settlement.alter(turn.state.settlement.items[0], damage="two")


def a_stage_that_does_not_exist(turn):
    turn.state.stage = "siesta"


def a_number_for_a_line(turn):
    turn.say(7)


def an_unchecked_effect(turn):
    turn.state.this_phase.spoils.append(Change.model_construct(stat=7, by=1))


@pytest.mark.filterwarnings("ignore:Pydantic serializer")
@pytest.mark.parametrize(
    "slip",
    [
        half_a_point,
        a_misspelt_field,
        a_word_for_an_items_bonus,
        a_stage_that_does_not_exist,
        a_number_for_a_line,
        an_unchecked_effect,
    ],
)
async def test_a_slip_in_the_rules_is_never_stored(table, monkeypatch, slip):
    was, revision = await stored(table), table.campaign.row.revision
    with monkeypatch.context() as patch:
        patch.setattr(GiveLoot, "run", lambda _, turn: (turn.section("A slip"), slip(turn)))
        with pytest.raises((ValidationError, AttributeError)):
            await table.play(1, GiveLoot(loot="Rifle"))
    assert await table.service.store.revision(table.campaign.row.id) == revision
    assert await stored(table) == was == encode(table.service.remembered(1, by_channel=True).state)
    await table.play(1, SetSheet(figures={"credits": 77}))
    assert decode(await stored(table), State).settlement.pilots == decode(was, State).settlement.pilots


async def test_a_slip_on_the_desk_is_never_stored(table):
    with pytest.raises(ValidationError, match="epoch"):
        await table.change(1, lambda draft: setattr(draft.desk, "epoch", 1.5))
    await table.play(1, SetSheet(figures={"credits": 77}))
    assert table.campaign.desk.epoch == 0


async def test_undo_walks_back_through_changes_of_items_and_graves(table):
    history = []

    async def step(command):
        history.append((table.campaign, encode(table.campaign.state)))
        await table.play(1, command)
        assert await stored(table) == encode(table.campaign.state) != history[-1][1]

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
        assert await stored(table) == encode(table.campaign.state) == was
        assert encode(snapshot.state) == was


async def test_a_command_refused_half_way_through_an_item_leaves_no_trace(table):
    was, item = await stored(table), table.campaign.state.settlement.items[0]
    with pytest.raises(Refusal, match="An upgrade must be"):
        await table.play(1, SetItem(item=item.id, damage=3, defense=-1))
    assert encode(table.service.remembered(1, by_channel=True).state) == was == await stored(table)


async def test_a_command_held_half_way_through_its_loot_leaves_no_trace(table):
    was, request = await stored(table), Request(command=GiveLoot(loot="Rifle, Loot Roll"), real_dice=True)
    outcome = await table.change(1, lambda draft: draft.play(request))
    assert outcome.held and encode(outcome.campaign.state) == was == await stored(table)


async def test_an_import_whose_items_share_an_id_is_refused(table):
    home = table.campaign.state.settlement
    home.items.append(home.items[0])
    [data] = exporting.write(table.campaign, [], 1, MAX_FILE)
    with pytest.raises(Refusal, match="share an id"):
        importing.read(data)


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
    other = Campaigns(Store(database_url), load_campaign_rules())
    loaded = await other.in_channel(1)
    await other.store.close()
    assert encode(loaded.state) == encode(table.campaign.state)

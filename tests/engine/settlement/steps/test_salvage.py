"""The Salvage roll and the loot tables behind it."""

import pytest

from engine.core.dice.rolling import Dice
from engine.settlement.gm.corrections import GiveLoot
from engine.settlement.pages.table_rolls import roll_table
from engine.settlement.steps.mission_report import Salvage
from tests.engine.table import RULES, Table, text_of

CHARM = 19


def looted(what, *faces, seeded=False):
    table = Table(pilots=0, credits=0, scrap=0)
    table.do(GiveLoot(loot=what), *faces, seeded=seeded)
    return table


def shards(table):
    return [getattr(table.town, f"shard_t{tier}") for tier in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("stat", "faces", "purse", "items"),
    [
        (0, [1], (0, 1), []),
        (2, [1], (0, 1), []),
        (2, [2, 1], (10, 2), []),
        (2, [4, 6], (60, 2), []),
        (2, [5, 1, 1], (20, 3), []),
        (3, [6, 6, 6], (120, 3), []),
        (4, [6, 1, 1, 1, CHARM], (30, 5), ["Charm"]),
        (20, [6, 6, 6, 6, CHARM], (180, 5), ["Charm"]),
    ],
    ids=["1", "3", "4", "6", "7", "9", "10", "26"],
)
def test_salvage_rows(stat, faces, purse, items):
    table = Table("salvage", credits=0, scrap=0, salvage=stat)
    table.do(Salvage(), *faces)
    assert (table.purse, table.items, table.state.stage) == (purse, items, "upkeep")


@pytest.mark.parametrize(
    ("buildings", "scrap"), [(["mine"], 3), (["library"], 3), (["mine", "library"], 5)], ids=str
)
def test_the_top_row_needs_both_mine_and_library(buildings, scrap):
    table = Table("salvage", buildings=buildings, scrap=0)
    table.do(Salvage(), *([6, 1, 1, 1, CHARM] if scrap == 5 else [6, 1, 1]))
    assert table.town.scrap == scrap


@pytest.mark.parametrize(
    ("faces", "name"),
    [
        ((4, 5), "Rations"),
        ((6, 7), "Coolant"),
        ((8, 9), "Ammunition"),
        ((10, 11), "Basic Repair Kit"),
        ((14,), "Herbs"),
        ((15,), "Plating"),
        ((16,), "Smoke Grenade"),
        ((17,), "Grappling Hook"),
        ((18,), "Alchemical Fire"),
        ((19,), "Charm"),
    ],
)
def test_minor_loot_items(faces, name):
    for face in faces:
        assert looted("Minor Loot", face).items == [name]


@pytest.mark.parametrize(("face", "d3"), [(1, 1), (3, 3)])
def test_minor_loot_scrap(face, d3):
    assert looted("Minor Loot", face, d3).purse == (0, d3)


@pytest.mark.parametrize("face", [12, 13])
def test_minor_loot_shard(face):
    assert shards(looted("Minor Loot", face)) == [1, 0, 0, 0]


def test_minor_loot_twenty_rolls_on_the_next_table_up():
    assert shards(looted("Minor Loot", 20, 19)) == shards(looted("Loot Roll", 19)) != [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("what", "face"),
    [("Loot Roll", face) for face in range(1, 21)] + [("Legendary Roll", face) for face in range(1, 7)],
)
def test_every_face_of_the_higher_tables_gives_something(what, face):
    table = looted(what, face, seeded=True)
    assert table.items or table.town.credits > 0 or any(shards(table))


def test_each_relic_face_puts_a_different_relic_in_the_vault():
    found = [item for face in range(1, 7) for item in looted("Relic", face).town.items]
    assert len({item.name for item in found}) == 6
    assert all(item.kind == "relic" and item.text and item.holder is None for item in found)


def test_shards_rise_in_rarity():
    found = [shards(looted("Loot Roll", face, seeded=True)) for face in range(1, 21)]
    _, t2, t3, t4 = map(sum, zip(*found, strict=True))
    assert t2 > t3 > t4 > 0


@pytest.mark.parametrize(
    ("name", "faces", "expected"),
    [
        ("salvage", [3, 4], "+2 Scrap; +40 Credits"),
        ("event", [16, 5], "−5 Population"),
        ("event", [42], "Traveling Merchant"),
        ("event", [98], "+1 Instability"),
    ],
)
def test_tables_can_be_rolled_with_no_campaign(name, faces, expected):
    assert expected in text_of(*roll_table(RULES, name, Dice(b"", typed=faces)).sections)

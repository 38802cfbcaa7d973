import pytest

from engine.core.errors import Refusal
from engine.settlement.steps.mission_report import Return, Salvage, uneventful
from tests.engine.table import Table


def test_an_uneventful_return_works_in_a_new_campaign():
    table = Table()
    table.do(Return(report=uneventful(table.position)))
    assert (table.state.stage, table.town.missions, table.each("survived")) == ("salvage", 1, [1, 1])
    assert (table.purse, table.each("energy"), table.each("lost_cards")) == ((100, 3), [100, 100], [0, 0])


def test_an_uneventful_return_counts_only_the_crew_that_embarked():
    table = Table(pilots=3)
    table.fly(crew=["Ada", "Cass"])
    table.do(Return(report=uneventful(table.position)))
    assert table.each("survived") == [1, 0, 1]


def test_a_pilots_report_reaches_their_sheet_alone():
    table = Table()
    rifle, charm = table.give("Rifle", to="Ada"), table.give("Charm", to="Ada")
    table.come_home(
        Ada={
            "injuries": {"minor": 2, "severe": 1, "permanent": 1},
            "cards_lost": 7,
            "taint_gained": 3,
            "energy_left": 0,
            "threads_severed": 2,
            "broken": [rifle, charm],
        }
    )
    assert table.injuries() == ["minor", "minor", "severe", "permanent"]
    assert [table.each(stat) for stat in ("lost_cards", "taint", "energy", "threads")] == [
        [7, 0],
        [3, 0],
        [0, 100],
        [2, 0],
    ]
    assert [(item.name, item.broken) for item in table.town.items] == [("Rifle", True)]


@pytest.mark.parametrize(
    "details",
    [
        {"Ada": {"energy_left": 101}},
        {"Ada": {"energy_left": -1}},
        {"Ada": {"cards_left": 51}},
        {"Ada": {"taint_gained": 11}},
        {"Ada": {"injuries": {"minor": -1}}},
        {"conscripts_died": 1},
        {"loot": "12 unicorns"},
    ],
)
def test_an_impossible_report_is_refused(details):
    with pytest.raises(Refusal):
        Table().come_home(**details)


def test_loot_goes_to_treasury_pool_vault_and_shards_after_the_salvage_roll():
    table = Table()
    table.come_home(loot="120 Credits, Rifle, relic: Iron Halo, 2 T1 Shards, T4 Core")
    assert table.town.credits == 100
    table.do(Salvage(), 1)
    assert (table.town.credits, table.town.shard_t1, table.town.shard_t4) == (220, 2, 1)
    assert [(item.name, item.kind, item.holder) for item in table.town.items] == [
        ("Rifle", "equipment", None),
        ("Iron Halo", "relic", None),
    ]


@pytest.mark.parametrize(
    ("difficulty", "faces", "credits", "scrap", "lore", "finds"),
    [
        ("easy", [], 50, 0, 0, []),
        ("medium", [], 150, 2, 0, []),
        ("hard", [1, 2, 4, 7], 200, 7, 0, ["equipment"]),
        ("very_hard", [1], 300, 0, 1, ["relic"]),
        ("nightmare", [6], 500, 0, 0, ["relic"]),
    ],
)
def test_a_success_pays_by_difficulty(difficulty, faces, credits, scrap, lore, finds):
    table = Table(credits=0, scrap=0)
    table.fly(difficulty=difficulty)
    table.come_home()
    table.do(Salvage(), 1, *faces)
    assert (table.purse, table.town.lore) == ((credits, scrap + 1), lore)
    assert [item.kind for item in table.town.items] == finds


def test_a_failure_pays_no_reward_but_still_salvages():
    table = Table(credits=0, scrap=0)
    table.fly(difficulty="nightmare")
    table.come_home(success=False)
    table.do(Salvage(), 1)
    assert table.purse == (0, 1)


def test_a_reward_is_paid_once():
    table = Table(credits=0)
    table.fly(difficulty="easy")
    table.come_home()
    table.do(Salvage(), 1)
    table.fly(reward="none")
    table.come_home()
    table.do(Salvage(), 1)
    assert table.town.credits == 50

"""The actions of the Infirmary, Library, Market and Chapel."""

import pytest

from engine.core.errors import Refusal
from tests.engine.table import Table


@pytest.fixture
def table():
    return Table("actions", buildings=["infirmary", "library", "market", "chapel"], credits=200)


@pytest.mark.parametrize(("severity", "after"), [("minor", []), ("severe", ["minor"])])
def test_treatment(table, severity, after):
    table.act("treat", table.injure("Ada", severity))
    assert (table.injuries(), table.town.credits) == (after, 170)


def test_treatment_heals_only_the_chosen_injury(table):
    first, second = table.injure("Ada", "minor"), table.injure("Ada", "minor")
    table.act("treat", second)
    assert [injury.id for injury in table.ada.injuries] == [first]


@pytest.mark.parametrize(("face", "after"), [(1, ["permanent"]), (3, ["permanent"]), (4, []), (6, [])])
def test_surgery(table, face, after):
    table.act("surgery", table.injure("Ada", "severe"), face)
    assert (table.injuries(), table.town.credits) == (after, 100)


@pytest.mark.parametrize(
    ("action", "severity"), [("treat", "permanent"), ("surgery", "permanent"), ("surgery", "minor")]
)
def test_what_the_infirmary_cannot_do(table, action, severity):
    injury = table.injure("Ada", severity)
    with pytest.raises(Refusal):
        table.act(action, injury)


def test_research_helps_the_next_mission_only(table):
    table.act("research")
    assert table.town.credits == 150
    table.fly()
    assert "+1 to the Intelligence check" in table.said
    table.come_home()
    table.fly()
    assert "Intelligence" not in table.said


@pytest.mark.parametrize(("enemy", "briefed"), [("elves", True), ("dwarves", False)])
def test_study_records_a_tactic_and_no_lore_discovery(table, enemy, briefed):
    table.act("study", "elves")
    assert (table.town.tactics, table.town.lore, table.town.credits) == (["elves"], 0, 200)
    table.fly(faction=enemy)
    assert ("Tactic:" in table.said) is briefed


@pytest.mark.parametrize(
    ("key", "price"),
    [
        ("buckler", 50),
        ("tower_shield", 80),
        ("longsword", 70),
        ("greatsword", 120),
        ("pistol", 60),
        ("rifle", 100),
        ("repair_kit", 70),
    ],
)
def test_the_market_sells_at_a_markup_for_no_scrap(table, key, price):
    table.act("buy", key)
    assert (table.purse, [item.key for item in table.town.items]) == ((200 - price, 3), [key])


@pytest.mark.parametrize("market", ["market", "market_2", "market_3"])
@pytest.mark.parametrize(("amount", "purse"), [(1, (20, 99)), (37, (740, 63)), (100, (2000, 0))])
def test_one_action_sells_any_amount_of_scrap(market, amount, purse):
    table = Table("actions", buildings=[market], credits=0, scrap=100)
    table.act("sell_scrap", amount)
    assert table.purse == purse


@pytest.mark.parametrize("amount", ["4", "0", "-1", "1.5", "lots", "9" * 5000], ids=lambda text: text[:5])
def test_scrap_that_is_not_there_cannot_be_sold(table, amount):
    with pytest.raises(Refusal):
        table.act("sell_scrap", amount)


@pytest.mark.parametrize(
    ("name", "worth"),
    [
        ("Rations", 30),
        ("Coolant", 40),
        ("Ammunition", 35),
        ("Basic Repair Kit", 50),
        ("T1 Shard", 20),
        ("Herbs", 40),
        ("Plating", 50),
        ("Smoke Grenade", 45),
        ("Grappling Hook", 40),
        ("Alchemical Fire", 50),
        ("Charm", 30),
    ],
)
def test_minor_loot_sells_for_its_worth(table, name, worth):
    table.act("sell_loot", table.give(name) or "shard_t1")
    assert (table.town.credits, table.items, table.town.shard_t1) == (200 + worth, [], 0)


@pytest.mark.parametrize(("before", "after"), [(0, 0), (1, 0), (9, 7)])
def test_prayer_cleanses_one_pilot_and_cheers_the_one_who_prays(table, before, after):
    table.set("Bram", taint=before)
    table.act("prayer", table.bram.id)
    assert (table.bram.taint, table.each("morale"), table.town.credits) == (after, [3, 2], 200)

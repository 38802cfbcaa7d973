"""Load-outs, and loot that is used or carried."""

import pytest

from engine.core.errors import Refusal
from engine.settlement.pages.sheets import pilot_sheet, settlement_sheet
from engine.settlement.pilots.gear import deck_size, gear_options
from engine.settlement.steps.mission_report import Salvage
from tests.engine.table import RULES, Table, text_of


def without_items(*gone):
    return RULES.model_copy(update={"items": {k: v for k, v in RULES.items.items() if k not in gone}})


@pytest.fixture
def table():
    return Table("actions")


def test_a_deck_is_eighteen_cards_plus_gear_and_changing_it_costs_no_action(table):
    sword = table.give("Greatsword")
    sizes = [deck_size(table.position, table.ada)]
    for option in (
        f"take.{sword}",
        "return.longsword",
        "return.buckler",
        f"stow.{sword}",
        "borrow.longsword",
    ):
        table.gear(option)
        sizes.append(deck_size(table.position, table.ada))
    assert sizes == [27, 35, 29, 26, 18, 24]
    assert (table.items, table.state.this_phase.actions_taken) == (["Greatsword"], {})


def test_gear_that_one_pilot_holds_cannot_be_taken_by_another(table):
    rifle = table.give("Rifle", to="Ada")
    with pytest.raises(Refusal):
        table.gear(f"take.{rifle}", who="Bram")


def test_broken_gear_adds_no_cards():
    table = Table()
    table.come_home(Ada={"broken": [table.give("Rifle", to="Ada")]})
    assert deck_size(table.position, table.ada) == 27


def test_gear_cannot_change_during_a_mission(table):
    table.fly()
    with pytest.raises(Refusal, match="away"):
        table.gear("return.buckler")


def test_rations_heal_one_minor_injury(table):
    for severity in ("severe", "minor", "minor"):
        table.injure("Ada", severity)
    table.gear(f"use.{table.give('Rations')}")
    assert (table.injuries(), table.items) == (["severe", "minor"], [])


@pytest.mark.parametrize("name", ["Rations", "Herbs", "Blessed Salt", "Bonesetter's Roll"])
def test_a_supply_is_not_wasted_on_a_healthy_pilot(table, name):
    item = table.give(name)
    with pytest.raises(Refusal, match="has no"):
        table.gear(f"use.{item}")


def test_herbs_bring_a_recovery_roll_forward(table):
    table.injure("Ada", "minor")
    table.gear(f"use.{table.give('Herbs')}", 4)
    assert (table.injuries(), table.items) == ([], [])


@pytest.mark.parametrize(("days", "left"), [(7, 0), (44, 14)])
def test_herbs_take_thirty_days_off_downtime(table, days, left):
    table.set("Ada", downtime=days)
    table.gear(f"use.{table.give('Herbs')}")
    assert table.ada.downtime == left


def test_rations_are_not_wasted_on_a_severe_injury(table):
    table.injure("Ada", "severe")
    rations = table.give("Rations")
    with pytest.raises(Refusal):
        table.gear(f"use.{rations}")
    assert (table.injuries(), len(table.items)) == (["severe"], 1)


@pytest.mark.parametrize(
    ("name", "stat"),
    [("Blessed Salt", "taint"), ("Spool of Silver Thread", "threads")],
)
def test_supplies_that_mend_one_point(table, name, stat):
    table.set("Ada", **{stat: 3})
    table.gear(f"use.{table.give(name)}")
    assert (getattr(table.ada, stat), table.items) == (2, [])


@pytest.mark.parametrize(
    ("name", "effect"),
    [("Ammunition", "2 more ranged"), ("Plating", "+1 Defense"), ("Grappling Hook", "+1 Movement")],
)
def test_supplies_that_last_one_mission(table, name, effect):
    table.gear(f"use.{table.give(name)}")
    table.fly()
    assert table.said.count(effect) == 1
    table.come_home()
    table.fly()
    assert effect not in table.said


@pytest.mark.parametrize(
    ("name", "effect"),
    [
        ("Coolant", "−2 Heat"),
        ("Smoke Grenade", "2 rounds"),
        ("Alchemical Fire", "3 damage"),
        ("Charm", "one reroll"),
    ],
)
def test_carried_supplies_are_on_the_briefing(table, name, effect):
    table.gear(f"take.{table.give(name)}")
    table.fly()
    assert effect in table.said


def test_owned_items_outlive_the_tables_they_came_from(table):
    table.give("Rifle", to="Ada")
    table.give("Rations, Charm")
    table.rules = without_items("rifle", "rations", "charm")
    assert "Rations (heals one Minor Injury), Charm" in text_of(settlement_sheet(table.position))
    assert "Deck of 33: Rifle" in text_of(pilot_sheet(table.position, table.ada))
    assert "Put back Rifle" in [option.label for option in gear_options(table.position, table.ada)]
    table.fly()
    assert "Rifle" in table.said


def test_a_reward_whose_item_has_left_the_tables_does_not_stop_the_phase(table):
    table.fly(reward="Rifle, 50 Credits")
    table.rules = without_items("rifle")
    table.come_home()
    table.do(Salvage(), 1)
    assert (table.town.credits, table.state.stage) == (150, "upkeep")

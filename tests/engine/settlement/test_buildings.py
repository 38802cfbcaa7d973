import pytest

from engine.core.errors import Refusal
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import Table


def builder(buildings=(), milestones=(), **setup):
    table = Table("actions", buildings=list(buildings), **{"credits": 1000, "scrap": 10} | setup)
    table.town.milestones = list(milestones)
    return table


@pytest.mark.parametrize(
    ("key", "credits", "scrap", "at_once", "standing"),
    [
        ("forge", 100, 3, True, []),
        ("market", 50, 1, True, []),
        ("infirmary", 75, 2, True, []),
        ("chapel", 50, 2, True, []),
        ("workshop", 150, 4, False, ["forge"]),
        ("library", 100, 3, False, []),
        ("farm", 50, 1, False, []),
        ("mine", 150, 2, False, []),
        ("trading_post", 150, 3, False, []),
        ("market_2", 150, 3, False, ["market"]),
        ("market_3", 350, 6, False, ["market_2"]),
    ],
)
def test_cost_time_and_one_of_each(key, credits, scrap, at_once, standing):
    table = builder(standing, ["established", "thriving"])
    table.act("build", key)
    assert table.purse == (1000 - credits, 10 - scrap)
    assert (key in table.town.buildings) is at_once
    with pytest.raises(Refusal, match="already"):
        table.act("build", key)
    table.fly()
    table.come_home()
    assert key in table.town.buildings


@pytest.mark.parametrize(
    ("key", "setup", "reason"),
    [
        ("chapel", {"faction": "dwarves"}, "Church"),
        ("workshop", {}, "Forge"),
        ("trading_post", {}, "Established Settlement"),
        ("market_2", {"buildings": ["market"]}, "Thriving Economy"),
        ("market_2", {"milestones": ["thriving"]}, "Tier 1"),
        ("market_3", {"buildings": ["market"], "milestones": ["thriving"]}, "Tier 2"),
        ("market", {"buildings": ["market_2"]}, "replaces"),
        ("forge", {"scrap": 2}, "3 Scrap"),
    ],
)
def test_what_a_building_needs(key, setup, reason):
    with pytest.raises(Refusal, match=reason):
        builder(**setup).act("build", key)


def test_a_building_that_opens_at_once_can_be_used_at_once():
    table = builder()
    table.act("build", "market")
    table.act("sell_scrap", 1)
    assert table.purse == (970, 8)


def test_a_rising_building_cannot_be_used_yet():
    table = builder()
    table.act("build", "library")
    with pytest.raises(Refusal, match="needs the Library"):
        table.act("research")


def test_a_market_trades_during_its_upgrade_and_is_then_replaced_even_without_a_mission():
    table = builder(["market"], ["thriving"])
    table.act("build", "market_2")
    table.act("sell_scrap", 1)
    table.stay_home()
    assert (table.town.buildings, table.town.credits) == (["market_2"], 870)
    table.do(Upkeep())
    assert table.town.credits == 870 + 50 - 50


def test_losing_the_market_loses_the_work_on_its_next_tier_and_no_other():
    table = builder(["market"], ["thriving"])
    table.act("build", "market_2")
    table.act("build", "library")
    table.sheet(credits=-201)
    table.do(MoveOn())
    table.decide("sell.market")
    table.stay_home()
    assert table.town.buildings == ["library"]

"""Debt checks, bankruptcy and the Desperate Measures."""

import pytest

from engine.core.errors import NeedConfirmation, OutOfTurn, Refusal
from engine.settlement.founding import SetSheet
from engine.settlement.steps.events import Event, SettleStory
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import QUIET_DAYS, Table

HARSH_WINTER = (10, 6)


def owing(debt, **setup):
    """A table just after an upkeep of 50 has left it this far in debt."""
    table = Table("upkeep", credits=50 - debt, **setup)
    table.do(Upkeep())
    return table


@pytest.mark.parametrize(
    ("debt", "instability"), [(0, 0), (1, 1), (35, 1), (50, 1), (51, 2), (100, 2), (101, 3), (200, 4)]
)
def test_each_fifty_or_part_of_it_is_one_instability(debt, instability):
    table = owing(debt)
    assert (table.town.instability, table.state.blocker, table.state.stage) == (instability, None, "event")


@pytest.mark.parametrize(("later_debt", "instability"), [(10, 2), (100, 2), (101, 3)])
def test_a_later_check_charges_only_new_fifties(later_debt, instability):
    table = owing(60)
    table.do(Event(), QUIET_DAYS)
    table.sheet(credits=-later_debt)
    table.do(MoveOn())
    assert table.town.instability == instability


def test_clearing_the_debt_resets_the_count():
    table = owing(35)
    table.do(Event(), QUIET_DAYS)
    table.give("35 Credits")
    table.act("train", "attack")
    assert table.town.instability == 1
    table.do(MoveOn())
    assert table.town.instability == 2


@pytest.mark.parametrize(("territory", "instability"), [(-1, 1), (0, 2)])
def test_only_income_that_is_left_after_upkeep_clears_a_debt(territory, instability):
    """The debt of 30 meets an income of 80 or 79 and an upkeep of 50. Then 10 are owed."""
    table = owing(30, buildings=[])
    table.do(SetSheet(buildings=["market_2", "trading_post"], figures={"territory": territory}))
    table.skip_to("upkeep")
    table.do(Upkeep())
    table.skip_to("actions")
    table.sheet(credits=-10)
    table.do(MoveOn())
    assert table.town.instability == instability


def test_debt_is_checked_after_a_harsh_winter():
    table = owing(10)
    table.do(Event(), *HARSH_WINTER)
    assert (table.town.credits, table.town.instability) == (-60, 2)


def test_spending_to_zero_needs_no_confirmation_but_debt_does():
    table = Table("actions", credits=50)
    table.act("train", "attack", confirm=False)
    with pytest.raises(NeedConfirmation, match="debt"):
        table.act("train", "attack", confirm=False)


def test_chosen_spending_stops_at_minus_two_hundred():
    table = Table("actions", credits=-150)
    table.act("train", "attack")
    assert table.town.credits == -200
    with pytest.raises(Refusal, match="debt limit"):
        Table("actions", credits=-151).act("train", "attack")


def test_free_actions_stay_open_past_the_debt_limit():
    table = Table("actions", credits=-500)
    table.act("rest", confirm=False)
    assert table.ada.morale == 3


def test_owing_201_holds_the_phase_for_a_desperate_measure():
    table = owing(201)
    assert table.town.instability == 5
    assert table.options(table.state.blocker) == ["sell.forge", "conscription", "dark_bargain"]
    with pytest.raises(OutOfTurn, match="Desperate Measure"):
        table.do(Event(), QUIET_DAYS)


@pytest.mark.parametrize(
    ("building", "price"), [("forge", 50), ("infirmary", 37), ("chapel", 25), ("market_3", 175)]
)
def test_selling_a_building_returns_half_its_credits(building, price):
    table = owing(400, buildings=[building])
    before = table.town.credits
    table.decide(f"sell.{building}")
    assert (table.purse, table.town.buildings, table.state.stage) == ((before + price, 3), [], "event")


@pytest.mark.parametrize(("setup", "count"), [({}, 2), ({"conscription": 5}, 5)])
def test_conscripts_fly_the_next_mission_and_their_deaths_cost_population(setup, count):
    table = owing(201, **setup)
    table.decide("conscription")
    table.fly()
    assert f"Conscripts: {count}, each with 15 HP" in table.said
    with pytest.raises(Refusal, match="conscripts"):
        table.come_home(conscripts_died=count + 1)
    table.come_home(conscripts_died=count - 1)
    assert table.town.population == 41 - count
    table.fly()
    assert "Conscripts" not in table.said


def test_a_dark_bargain_pays_200_and_stays_listed_until_settled():
    table = owing(201)
    table.decide("dark_bargain")
    assert (table.town.credits, table.state.stage) == (-1, "event")
    table.stay_home()
    table.do(SettleStory(prompt=table.prompt("story").id))
    assert table.state.prompts == []


def test_at_most_one_measure_a_phase():
    table = owing(300)
    table.decide("conscription")
    table.do(Event(), *HARSH_WINTER)
    table.do(MoveOn())
    assert (table.state.blocker, table.state.stage) == (None, "care")
    table.stay_home()
    table.do(Upkeep())
    assert table.state.blocker.kind == "measure"


def test_a_harsh_winter_can_bankrupt():
    table = owing(151)
    table.do(Event(), *HARSH_WINTER)
    table.decide("dark_bargain")
    assert (table.town.credits, table.state.stage) == (-1, "actions")


def test_bankruptcy_at_the_end_of_the_actions_resumes_at_pilot_care():
    table = Table("actions", pilots=1, credits=-201)
    table.act("rest")
    table.act("rest")
    table.decide("conscription")
    assert (table.state.stage, table.town.instability) == ("care", 5)

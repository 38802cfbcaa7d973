import pytest

from engine.core.errors import OutOfTurn
from engine.settlement.steps.flow import Lapse
from engine.settlement.steps.upkeep import Upkeep, budget
from tests.engine.table import Table


def net(table):
    credits, scrap = table.purse
    table.do(Upkeep())
    return table.town.credits - credits, table.town.scrap - scrap


@pytest.mark.parametrize(
    ("building", "credits", "scrap"),
    [
        ("market", 20, 0),
        ("market_2", 50, 0),
        ("market_3", 100, 0),
        ("workshop", 10, 1),
        ("trading_post", 30, 0),
        ("mine", 0, 2),
        ("farm", 10, 0),
        ("infirmary", -5, 0),
        ("forge", 0, 0),
        ("library", 0, 0),
        ("chapel", 0, 0),
    ],
)
def test_what_each_building_adds_to_a_bill_of_fifty(building, credits, scrap):
    table = Table("upkeep", buildings=[building])
    assert net(table) == (credits - 50, scrap)
    assert table.town.food == 0


@pytest.mark.parametrize(
    ("population", "pilots", "bill"), [(9, 0, 10), (10, 0, 15), (49, 0, 30), (50, 0, 35), (40, 3, 60)]
)
def test_upkeep_counts_full_tens_and_pilots(population, pilots, bill):
    assert net(Table("upkeep", pilots=pilots, population=population)) == (-bill, 0)


def test_the_rulebooks_bill_of_eighty():
    assert net(Table("upkeep", pilots=4, population=50, buildings=["forge", "infirmary"])) == (-80, 0)


@pytest.mark.parametrize(("food", "bill"), [(2, 30), (5, 0), (9, 0)])
def test_food_is_all_eaten_and_never_makes_upkeep_a_profit(food, bill):
    table = Table("upkeep", food=food)
    assert (net(table), table.town.food) == ((-bill, 0), 0)


@pytest.mark.parametrize(("territory", "income"), [(15, 45), (-10, 20), (-30, 0), (-45, 0)])
def test_territory_changes_only_the_trading_post(territory, income):
    table = Table("upkeep", buildings=["trading_post", "market"], territory=territory)
    assert net(table) == (income + 20 - 50, 0)


def test_the_dead_and_the_corrupted_cost_nothing():
    table = Table(pilots=3)
    table.come_home(5, Bram={"died": True}, Cass={"taint_gained": 10})
    table.decide("skip")
    table.skip_to("upkeep")
    assert net(table) == (-40, 0)


def test_the_preview_is_what_is_charged_and_it_is_charged_once():
    table = Table("upkeep", buildings=["market", "farm", "infirmary"])
    for _ in range(2):
        preview = budget(table.position)
        assert (preview.income["credits"], preview.upkeep) == (20, 45)
    assert net(table) == (-25, 0)
    with pytest.raises(OutOfTurn, match="already done"):
        table.do(Upkeep())


@pytest.mark.parametrize("real_dice", [False, True])
def test_at_a_deadline_upkeep_is_paid_by_itself_unless_the_gm_rolls_real_dice(real_dice):
    table = Table("upkeep")
    table.do(Lapse(), seeded=not real_dice)
    assert table.state.this_phase.upkeep_paid == (0 if real_dice else 50)


def test_lost_income_returns_after_three_phases():
    table = Table(buildings=["trading_post"], credits=1000)
    table.fly(ignored="lose 30 income")
    table.come_home()
    table.skip_to("upkeep")
    balances = []
    for _ in range(4):
        table.idle_phase()
        balances.append(table.town.credits)
    assert balances == [950, 900, 850, 830]


@pytest.mark.parametrize(("buildings", "income"), [([], 0), (["market"], 0), (["market_2"], 20)])
def test_lost_trade_never_takes_income_below_nothing(buildings, income):
    table = Table(buildings=buildings)
    table.fly(ignored="lose 30 income")
    table.come_home()
    table.skip_to("upkeep")
    assert net(table) == (income - 50, 0)

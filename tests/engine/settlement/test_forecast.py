import pytest

from engine.campaign.autoplay import simulate_settlement
from engine.settlement.forecast import as_the_table_knows_it, live_out, next_budget, with_building
from engine.settlement.rules import Position
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import RULES, Table


def futures(state, count=30):
    return [live_out(state, RULES, bytes([seed])) for seed in range(count)]


def test_the_next_accounts_are_what_upkeep_then_charges():
    table = Table("actions", credits=500, scrap=9)
    table.act("build", "workshop")
    table.act("build", "market")
    table.choose_mission(ignored="lose 10 income")
    table.embark()
    phase, accounts = next_budget(table.position)
    assert (phase, accounts.income, accounts.upkeep) == (2, {"credits": 20, "scrap": 1}, 50)
    table.come_home()
    table.skip_to("upkeep")
    before = table.town.credits
    table.do(Upkeep())
    assert table.town.credits - before == 20 - 50


def test_a_settlement_that_cannot_pay_is_sure_of_debt_and_a_rich_one_is_safe():
    ruined = futures(Table("upkeep", credits=-190).state)
    assert all(future.debt and future.bankrupt for future in ruined)
    assert not any(
        f.debt or f.bankrupt or f.collapsed for f in futures(Table(credits=5000, population=200).state)
    )
    assert all(future.collapsed for future in futures(Table("upkeep", population=0).state))


def test_the_gms_draft_offers_are_no_part_of_a_forecast():
    table = Table("offers")
    table.offer("Secret", reward="50000 Credits", consequence="lose 1 population")
    assert all(future.credits[-1] < 50_000 for future in futures(as_the_table_knows_it(table.state)))


def test_building_first_pays_its_cost_and_changes_nothing_real():
    table = Table(credits=300)
    assert with_building(table.state, RULES, "mine").settlement.credits == 150 and table.purse == (300, 3)


@pytest.mark.parametrize("seed", range(3))
def test_a_future_can_be_played_from_any_moment(seed):
    for state, _ in simulate_settlement(RULES, seed, 4):
        [future] = futures(state, 1)
        assert len(future.credits) == 6 and future.credits[0] == state.settlement.credits
        assert next_budget(Position(state, RULES))[0] in (state.phase, state.phase + 1)

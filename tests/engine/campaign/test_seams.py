"""Where the settlement and its domain meet: the forecast, skipped months, the calendar and sieges."""

import pytest

from engine.campaign.joining import FoundBoth
from engine.campaign.play import play
from engine.campaign.state import State
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.saved import decode, encode
from engine.domains.founding import FoundDomain, RemakeWorld
from engine.domains.gm.edits import Grant
from engine.domains.gm.lists import EditWorldList
from engine.domains.planning.ordering import CancelOrder
from engine.settlement.forecast import PHASES, as_the_table_knows_it, live_out
from engine.settlement.founding import Found, SetSheet, blank
from engine.settlement.state import SettlementState, Stage
from engine.settlement.steps.actions import actions_left
from engine.settlement.steps.flow import Skip
from engine.settlement.steps.offers import GenerateOffers
from tests.engine.campaign.test_joined import ADA, Joined
from tests.engine.domains.world import GM, RULES


def futures(j):
    """As /forecast hands the state to its workers."""
    saved = encode(as_the_table_knows_it(j.state))
    return [live_out(decode(saved, SettlementState), RULES, bytes([number])) for number in range(5)]


def skip_the_month(j):
    j.reach(Stage.MONTH)
    j.do(Skip())
    j.reach(Stage.ACTIONS)


def test_the_forecast_runs_while_the_month_waits():
    j = Joined()
    j.reach(Stage.MONTH)
    assert all(len(future.credits) == PHASES + 1 for future in futures(j))


def test_the_forecast_runs_while_a_mission_could_break_a_siege():
    j = Joined()
    j.besiege()
    j.reach(Stage.OFFERS)
    j.do(GenerateOffers())
    assert all(len(future.credits) == PHASES + 1 for future in futures(j))


def test_an_action_from_a_skipped_month_does_not_pay_for_the_next_months_order():
    j = Joined()
    j.order(j.site("farm"), "collect", 1)
    j.do(CancelOrder(domain=j.own.id, key=str(j.site("farm").id)), by=ADA)
    skip_the_month(j)
    j.order(j.site("farm"), "collect", 1)
    assert (j.state.world.month, actions_left(j.position, 2)) == (2, 1)


def test_skipping_a_locked_month_leaves_the_next_one_open():
    j = Joined()
    j.reach(Stage.MONTH)
    # As after /undo of the month, or real dice that were cancelled.
    j.state.lock_orders()
    skip_the_month(j)
    assert (j.state.world.month, j.state.locked) == (2, False)


def test_correcting_the_missions_flown_in_set_up_keeps_the_month_with_the_phase():
    state = State(home=blank(RULES).settlement)
    corrections = [SetSheet(figures={"missions": flown}) for flown in (12, 2)]
    for command in (FoundBoth(founding=Found(name="Ashen Rest")), *corrections):
        play(state, command, Dice(b"test"), RULES, GM)
    assert (state.phase, state.world.month, state.after_actions) == (3, 3, Stage.MONTH)


def test_the_mission_that_breaks_a_siege_breaks_all_of_it():
    j = Joined()
    j.do(FoundDomain(name="Corve"))
    first, second = (domain for domain in j.state.world.domains.values() if not domain.shared)
    j.order(first.units[0], "siege", j.own, j.own.seat, by=GM)
    j.rival = second
    j.besiege()
    assert j.own.besieged_by == [first.id, second.id]
    (offer,) = j.state.offers
    j.reach(Stage.RETURN)
    j.state.this_phase.spoils = offer.reward
    j.reach(Stage.UPKEEP)
    assert j.home.besieged == []
    assert [army.units[0].hex for army in (first, second)] == [first.seat, second.seat]


def test_the_gm_lifts_a_siege_by_ending_the_war():
    j = Joined()
    j.besiege()
    j.do(EditWorldList(thing=f"d{j.own.id}", list="wars", adding=False, entry=str(j.rival.id)))
    assert j.home.besieged == []
    j.resolve()
    assert (j.home.besieged, j.own.relation(j.rival.id).dispute) == ([], "")


def test_a_new_world_does_not_swallow_the_actions_spent_on_orders():
    j = Joined()
    j.order(j.site("farm"), "collect", 1)
    j.do(RemakeWorld(seed=8))
    assert actions_left(j.position, 2) + j.state.sheet(j.state.shared.id).paid == 2


def test_the_settlement_cannot_take_a_rivals_name():
    j = Joined()
    with pytest.raises(Refusal, match="already"):
        j.do(SetSheet(name=j.rival.name))


def test_trouble_that_has_already_left_the_sheet_does_not_cancel_a_debts_instability():
    j = Joined()
    j.do(Grant(thing=f"d{j.own.id}", amounts="1 trouble"))
    j.do(SetSheet(figures={"instability": 0, "credits": -10}))
    j.resolve()
    assert (j.own.trouble, j.home.instability) == (0, 1)

import pytest

from engine.core.errors import NeedConfirmation, OutOfTurn, Refusal
from engine.core.questions import Answer, CloseVote
from engine.core.report import ONLOOKER, Actor
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import Lapse
from tests.engine.table import ADA, BRAM, CASS, DOV, GM, Table

MERCHANT = 50


def haggling(pilots):
    table = Table("event", pilots=pilots)
    table.do(Event(), MERCHANT)
    return table


@pytest.mark.parametrize(("players", "majority"), [(1, 1), (2, 2), (3, 2), (4, 3)])
def test_a_vote_closes_on_a_majority_of_the_players(players, majority):
    table = haggling(players)
    for voter in (ADA, BRAM, CASS, DOV)[:majority]:
        assert table.purse == (100, 3)
        table.vote(voter, "3")
    assert (table.purse, table.state.blocker) == ((190, 0), None)


def test_a_player_has_one_vote_however_many_pilots_or_clicks():
    table = haggling(2)
    table.do(AddPilot(name="Eve", seat=ADA.seat))
    table.vote(ADA, "3")
    with pytest.raises(Refusal, match="already counted"):
        table.vote(ADA, "3")
    assert table.purse == (100, 3)


def test_a_vote_can_be_changed():
    table = haggling(2)
    table.vote(ADA, "3")
    table.vote(BRAM, "1")
    table.vote(ADA, "1")
    assert table.purse == (130, 2)


def test_the_gm_breaks_a_tie_between_the_tied():
    table = haggling(2)
    table.vote(ADA, "3")
    table.vote(BRAM, "1")
    with pytest.raises(Refusal, match="leads"):
        table.decide("pass")
    table.decide("1")
    assert table.purse == (130, 2)


def test_the_gm_closes_early_on_the_leader():
    table = haggling(4)
    table.vote(ADA, "3")
    table.decide("3")
    assert table.purse == (190, 0)


@pytest.mark.parametrize(("votes", "purse"), [((), (100, 3)), (("3",), (190, 0))])
def test_at_a_deadline_a_vote_goes_to_its_leader_or_else_costs_nothing(votes, purse):
    table = haggling(3)
    for option in votes:
        table.vote(ADA, option)
    table.do(Lapse())
    assert (table.purse, table.state.blocker) == (purse, None)


def test_at_a_deadline_a_tie_waits_for_the_gm():
    table = haggling(3)
    table.vote(ADA, "3")
    table.vote(BRAM, "1")
    table.do(Lapse(), seeded=True)
    assert (table.purse, table.state.stage, bool(table.state.blocker)) == ((100, 3), "event", True)


def test_a_gm_who_is_not_a_player_does_not_close_a_vote_by_accident():
    table = haggling(2)
    with pytest.raises(NeedConfirmation):
        table.do(Answer(prompt=table.state.blocker.id, option="3"), confirm=False)


def test_one_person_can_be_gm_and_only_player():
    table = haggling(0)
    table.do(AddPilot(name="Solo", seat=GM.seat))
    table.vote(GM, "3")
    assert (table.purse, table.warnings) == ((190, 0), [])


@pytest.mark.parametrize("stranger", [ONLOOKER, Actor(99)])
def test_onlookers_have_no_vote(stranger):
    with pytest.raises(Refusal, match="watching"):
        haggling(2).vote(stranger, "3")


def test_a_player_cannot_close_a_vote():
    table = haggling(2)
    with pytest.raises(Refusal, match="Only the GM"):
        table.do(CloseVote(prompt=table.state.blocker.id, option="3"), by=ADA)


def test_a_button_from_an_earlier_phase_does_not_answer_the_same_question_now():
    table = haggling(1)
    old = Answer(prompt=table.state.blocker.id, option="1")
    table.do(old, by=ADA)
    table.stay_home()
    table.skip_to("event")
    table.do(Event(), MERCHANT)
    with pytest.raises(OutOfTurn, match="out of date"):
        table.do(old, by=ADA)

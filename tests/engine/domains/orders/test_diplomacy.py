import pytest

from engine.core.errors import Refusal
from engine.domains.orders.diplomacy import AnswerProposal, EndPact
from tests.engine.domains.world import SUCCESS, at_each_edge, face


def allied(one, other):
    assert one.own.relation(other.id).allied == other.own.relation(one.id).allied
    return one.own.relation(other.id).allied


def answer(r, pact, accept=True):
    r.do(AnswerProposal(domain=r.b.id, sender=r.a.id, pact=pact, accept=accept), by=r.b.actor)


@at_each_edge
def test_the_gms_domain_agrees_on_a_check_against_its_rulers_will(r, by, grade):
    r.order(r.a.ruler, "alliance", r.g)
    r.resolve(face(15, by))
    assert allied(r.a, r.g) == (grade in SUCCESS)
    assert bool(r.a.own.relation(r.g.id).snubbed_until) == (grade == "failure")


def test_a_failure_bars_another_try_for_three_months(r):
    r.order(r.a.ruler, "alliance", r.g)
    r.resolve(1)
    for _ in range(3):
        with pytest.raises(Refusal, match="will not hear"):
            r.order(r.a.ruler, "alliance", r.g)
        r.resolve()
    r.order(r.a.ruler, "alliance", r.g)
    r.resolve(face(15))
    assert allied(r.a, r.g)


def test_the_gms_domain_never_trades_at_a_loss(r):
    with pytest.raises(Refusal, match="at a loss"):
        r.order(r.a.ruler, "trade", r.g, "lumber", "gp", 1, 77)


@pytest.mark.parametrize(("lots", "price"), [(1, 70), (3, 210)])
def test_the_gms_domain_trades_at_an_even_price(r, lots, price):
    r.order(r.a.ruler, "trade", r.g, "lumber", "gp", lots, price)
    r.resolve(face(15))
    assert (r.a.own.amount("lumber"), r.a.spent) == (4 - lots, -price)


@pytest.mark.parametrize("accept", [True, False])
def test_a_player_answers_for_their_own_domain(r, accept):
    r.order(r.a.ruler, "alliance", r.b)
    r.resolve()
    assert ("Ash proposes" in r.told(r.b), "Ash" in r.told(r.c), allied(r.a, r.b)) == (True, False, False)
    answer(r, "alliance", accept)
    assert (allied(r.a, r.b), r.b.own.proposals) == (accept, [])


def test_proposals_from_two_domains_both_wait_for_an_answer(r):
    for side in (r.a, r.c):
        r.order(side.ruler, "alliance", r.b)
    r.resolve()
    assert [proposal.sender for proposal in r.b.own.proposals] == [r.a.id, r.c.id]


@pytest.mark.parametrize(("pact", "left"), [("alliance", (False, True)), ("trade", (True, False))])
def test_ending_one_pact_leaves_the_other(r, pact, left):
    r.edit(r.a, "allies", r.b)
    r.order(r.a.ruler, "trade", r.b, "lumber", "stone", 1, 2)
    r.resolve()
    answer(r, "trade")
    r.do(EndPact(domain=r.a.id, other=r.b.id, pact=pact), by=r.a.actor)
    assert (allied(r.a, r.b), bool(r.a.own.relation(r.b.id).trade)) == left


def test_an_unanswered_proposal_lapses_after_a_month(r):
    r.order(r.a.ruler, "alliance", r.b)
    r.resolve()
    r.resolve()
    with pytest.raises(Refusal, match="lapsed"):
        answer(r, "alliance")


def test_proposals_that_cross_and_agree_need_no_answer(r):
    r.order(r.a.ruler, "alliance", r.b)
    r.order(r.b.ruler, "alliance", r.a)
    r.resolve()
    assert (allied(r.a, r.b), r.a.own.proposals, r.b.own.proposals) == (True, [], [])


def test_a_trade_is_exchanged_while_both_can_supply_it_until_it_is_ended(r):
    r.order(r.a.ruler, "trade", r.b, "lumber", "stone", 1, 2)
    r.resolve()
    answer(r, "trade")
    for _ in range(2):
        r.resolve()
        assert r.a.own.stocks == {"food": 4, "lumber": 3, "stone": 4}
        assert r.b.own.stocks == {"food": 4, "lumber": 5}
    r.do(EndPact(domain=r.b.id, other=r.a.id, pact="trade"), by=r.b.actor)
    assert (r.a.own.relation(r.b.id).trade, r.b.own.relation(r.a.id).trade) == (None, None)


@pytest.mark.parametrize("dispute", ["wars", "grievances"])
def test_a_dispute_bars_pacts_until_it_is_resolved(r, dispute):
    r.edit(r.a, dispute, r.b)
    with pytest.raises(Refusal, match="resolved first"):
        r.order(r.a.ruler, "alliance", r.b)
    r.order(r.a.ruler, "peace", r.b)
    r.resolve()
    answer(r, "peace")
    assert (r.a.own.relation(r.b.id).dispute, r.b.own.relation(r.a.id).dispute) == ("", "")

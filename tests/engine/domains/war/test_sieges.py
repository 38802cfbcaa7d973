"""Sapping and sieges."""

import pytest

from engine.core.errors import Refusal
from engine.domains.orders.diplomacy import AnswerProposal, conclude
from engine.domains.planning.ordering import CancelOrder
from engine.domains.state import Terms
from tests.engine.domains.war.field import FOOD, armour_met, fate
from tests.engine.domains.world import at_each_edge, face

ENGINES = ("weapons", "drill", "engines")


@at_each_edge
@pytest.mark.parametrize(
    ("rock", "dc"), [("clay", 15), ("limestone", 15), ("sedimentary", 17), ("igneous", 20)]
)
def test_the_sap_table(r, by, grade, rock, dc):
    r.land("D5", rock=rock)
    walls = r.build(r.b, "fortification", "D5")
    r.order(r.a.engineer, "sap", r.b, walls)
    r.resolve(face(dc, by), *[6] * (grade in ("failure", "moderate")))
    assert walls.hits == 60 - {"moderate": 6 + 3, "hard": 8 + 3}.get(grade, 0)
    assert r.a.engineer.hits == (7 if grade == "failure" else 15)
    assert r.b.own.relation(r.a.id).dispute == "war"


def test_the_rock_under_the_walls_sets_the_dc_and_not_that_under_the_town(r):
    r.land("D4", rock="igneous")
    walls = r.build(r.b, "fortification", "D4")
    r.order(r.a.engineer, "sap", r.b, walls)
    r.resolve(face(20, -1))
    assert walls.hits == 60


@pytest.mark.parametrize(
    ("die", "status", "left"),
    [(1, "dead", 0), (2, "lost", 15), (3, "lost", 15), (4, "free", 0), (5, "free", 0), (6, "free", 7)],
)
def test_a_collapse_rolls_for_each_sapper(r, die, status, left):
    r.order(r.a.engineer, "sap", r.b, r.build(r.b, "fortification", "D5"), helpers=[r.a.scout])
    r.resolve(1, 1, 6, die)
    assert (r.a.engineer.hits, fate(r.a.scout)) == (7, (status, left, False))


def test_every_sapper_adds_damage_and_walls_with_no_hits_are_gone(r):
    walls = r.build(r.b, "fortification", "D5")
    walls.hits = 22
    with pytest.raises(Refusal, match="Engineering"):
        r.order(r.a.spy, "sap", r.b, walls)
    r.order(r.a.engineer, "sap", r.b, walls, helpers=[r.a.scout])
    r.resolve(1, 20)
    assert walls not in r.b.own.sites


def test_walls_that_sappers_have_brought_down_give_no_cover(r):
    walls = r.build(r.b, "fortification", "D4")
    walls.hits = 5
    r.unit(r.b, "D4")
    r.order(r.a.engineer, "sap", r.b, walls)
    r.order(r.unit(r.a), "attack", r.b, "D4", "day")
    r.resolve(20, 1, 1, seeded=True)
    assert (walls.hits, armour_met(r.rolled("Ash, attack")[0])) == (0, 15)


def test_walls_beyond_a_months_march_are_sapped_only_from_a_camp(r):
    """Wild hills take 9 days a hex, so the fourth is 36 days away."""
    r.land(terrain="hills")
    walls = r.build(r.b, "fortification", "D5")
    r.unit(r.a, "D4")
    with pytest.raises(Refusal, match="month's march"):
        r.order(r.a.engineer, "sap", r.b, walls)
    r.unit(r.a, "D5")
    r.order(r.a.engineer, "sap", r.b, walls)
    r.resolve(20)
    assert walls.hits == 60 - 11


def besiege(r, units=1, side=None, **kind):
    army = [r.unit(side or r.a, **kind) for _ in range(units)]
    for unit in army:
        r.order(unit, "siege", r.b, "D5")
    return army


@pytest.mark.parametrize("portal", [False, True])
def test_a_siege_stops_holdings_and_without_a_portal_markets_but_not_works(r, portal):
    if portal:
        r.build(r.b, "portal", "D5")
    r.b.own.stocks["hides"] = 1.0
    r.order(r.build(r.b, "tannery", "D5"), "collect", 1)
    r.order(r.b.farm, "collect", 2)
    r.order(r.b.market, "buy", "ore", 1)
    besiege(r)
    r.resolve()
    assert r.b.own.besieged_by == [r.a.id]
    assert r.b.own.population == 300 < r.c.own.population
    assert r.b.own.stocks == {"food": FOOD - 0.5, "leather": 1} | ({"ore": 1} if portal else {})


def test_the_besieged_cannot_work_or_build_outside_their_town(r):
    r.b.own.stocks |= {"hides": 1.0, "stone": 2.0}
    r.order(r.b.engineer, "build", "road", "D6")
    r.resolve()
    r.order(r.build(r.b, "tannery", "D6"), "collect", 1)
    besiege(r)
    r.resolve()
    assert (r.b.own.amount("leather"), r.b.own.projects[0].months_left) == (0, 1)
    with pytest.raises(Refusal, match="siege"):
        r.order(r.b.scout, "build", "trail", "D7")
    r.order(r.b.scout, "build", "trail", "D5")


def test_a_siege_stops_agreements_and_convoys_until_it_is_withdrawn(r):
    r.c.own.stocks |= {"ore": 9.0, "stone": 1.0}
    conclude(r.c.own, r.b.own, "trade", Terms(give="ore", give_amount=1, get="gp", get_amount=70), 0)
    r.order(r.unit(r.c), "transport", r.b, "stone", 1)
    (unit,) = besiege(r)
    for _ in range(2):
        r.resolve()
        assert (r.b.own.besieged_by, r.b.own.stocks) == ([r.a.id], {"food": FOOD})
    r.do(CancelOrder(domain=r.a.id, key=str(unit.id)), by=r.a.actor)
    r.resolve()
    assert (r.b.own.besieged_by, r.b.own.stocks) == ([], {"food": FOOD, "ore": 1, "stone": 1})


def test_a_loaded_convoy_does_not_leave_a_besieged_town(r):
    r.land(terrain="hills")
    r.b.own.stocks["ore"] = 4.0
    r.order(escort := r.unit(r.b), "transport", r.c, "ore", 4)
    r.resolve()
    besiege(r, 3, at="D4")
    r.resolve()
    assert (r.b.own.besieged_by, escort.hex) == ([r.a.id], "D5")


@pytest.mark.parametrize(("short_by", "fights"), [(0, False), (1, True)])
def test_three_times_the_defenders_hits_needs_no_battle(r, short_by, fights):
    r.unit(r.b)
    besiege(r, 3)[0].soldiers[0].hits -= short_by
    r.resolve(seeded=True)
    assert bool(r.rounds) == fights


def test_those_inside_can_only_sally_out(r):
    garrison = r.unit(r.b)
    army = besiege(r, 3)
    r.resolve()
    with pytest.raises(Refusal):
        r.order(garrison, "march", "D6")
    with pytest.raises(Refusal, match="siege"):
        r.order(garrison, "raid", r.a, r.a.farm)
    r.order(garrison, "attack", r.a, "D5", "day")
    r.resolve(1, 1, 1, 1, 1, 20, 1)
    assert (r.b.own.besieged_by, {unit.hex for unit in army}) == ([], {"D1"})


def test_peace_lifts_a_siege_for_good(r):
    besiege(r)
    r.resolve()
    r.order(r.a.ruler, "peace", r.b)
    r.order(r.b.ruler, "peace", r.a)
    for _ in range(2):
        r.resolve()
        assert (r.b.own.besieged_by, r.a.own.relation(r.b.id).dispute) == ([], "")


def test_a_siege_ordered_just_after_making_peace_starts_a_new_war(r):
    r.war(r.a, r.b)
    r.order(r.b.ruler, "peace", r.a)
    r.resolve()
    r.do(AnswerProposal(domain=r.a.id, sender=r.b.id, pact="peace", accept=True), by=r.a.actor)
    besiege(r)
    r.resolve()
    assert (r.b.own.besieged_by, r.a.own.relation(r.b.id).dispute) == ([r.a.id], "war")


@pytest.mark.parametrize(("gear", "left"), [(ENGINES, 60 - 3 * 15), (ENGINES[:2], 60)])
def test_unopposed_engines_deal_three_rounds_to_the_walls(r, gear, left):
    walls = r.build(r.b, "fortification", "D5")
    besiege(r, gear=gear)
    r.resolve()
    assert walls.hits == left


@pytest.mark.parametrize(("gear", "left"), [(ENGINES, 45), (ENGINES[:2], 60)])
def test_what_engines_do_in_battle_stays_on_the_walls(r, gear, left):
    walls = r.build(r.b, "fortification", "D5")
    r.unit(r.b)
    besiege(r, gear=gear)
    r.resolve(1, 1, 14, 1, 1, 10, 1)
    assert (armour_met(r.rolled("Ash, attack")[0]), walls.hits, r.b.own.besieged_by) == (20, left, [])


def test_engines_that_win_a_battle_do_not_also_bombard(r):
    """The one attack is a Failure, for half of 15. The garrison then breaks."""
    walls = r.build(r.b, "fortification", "D5")
    r.unit(r.b)
    besiege(r, level=4, gear=ENGINES)
    r.resolve(1, 1, 1, 1, 20, 1)
    assert (walls.hits, r.b.own.besieged_by) == (60 - 7, [r.a.id])


def test_besiegers_who_are_at_war_with_each_other_must_still_beat_the_garrison(r):
    r.war(r.a, r.c)
    r.unit(r.b, level=20)
    for side in (r.a, r.c):
        besiege(r, side=side)
    r.resolve(seeded=True)
    assert r.b.own.besieged_by == []


def test_an_allys_garrison_defends_a_town(r):
    r.ally(r.b, r.c)
    r.unit(r.c, "D5", level=20)
    besiege(r)
    r.resolve(seeded=True)
    assert r.b.own.besieged_by == []


def test_an_army_that_marches_home_to_a_siege_fights_it(r):
    relief = r.unit(r.b, "D8", level=20)
    besiege(r)
    r.resolve()
    r.order(relief, "march", "D5")
    r.resolve(seeded=True)
    assert r.b.own.besieged_by == []


def test_a_weak_newcomer_does_not_inherit_a_siege(r):
    r.unit(r.b, level=8)
    (first,) = besiege(r, level=30)
    r.resolve()
    r.order(first, "march", "D1")
    besiege(r, side=r.c, hits=1)
    r.resolve(seeded=True)
    assert r.b.own.besieged_by == []

"""Raids on sites, markets, agreements and convoys."""

import pytest

from engine.core.errors import Refusal
from engine.domains.gm.scenes import SetResult
from engine.domains.orders.diplomacy import conclude
from engine.domains.state import Terms
from tests.engine.domains.war.field import DRILL, FOOD, fate, hits
from tests.engine.domains.world import at_each_edge, face

HARD = 20
TAKEN = {"failure": 0, "easy": 0, "moderate": 1, "hard": 3}
MODIFIERS = {"desert": 4, "hills": -2, "moor": 2, "mountains": -4, "plains": 4, "swamp": 0}


def raiders(r, side=None):
    """Level 6: +5 to raid and AC 20. On the plains a 14 is Moderate and a 19 is Hard."""
    return r.unit(side or r.a, level=6)


def ore(r):
    return [side.own.amount("ore") for side in (r.a, r.b, r.c)]


@at_each_edge
def test_the_raid_table(r, by, grade):
    r.b.own.stocks["coin"] = 5.0
    r.order(unit := raiders(r), "raid", r.b, r.b.farm)
    r.resolve(face(19, by))
    assert r.b.own.stocks == {"food": FOOD - TAKEN[grade], "coin": 5}
    assert (r.a.own.amount("food"), unit.hex) == (FOOD - 0.5 + TAKEN[grade], "D1")
    assert r.b.own.relation(r.a.id).dispute == "grievance"


@pytest.mark.parametrize("terrain", MODIFIERS)
@pytest.mark.parametrize("forest", [False, True])
@pytest.mark.parametrize("by", [-1, 0])
def test_the_raid_terrain_modifiers(r, terrain, forest, by):
    r.land("D5", terrain=terrain, forest=forest)
    r.order(r.unit(r.a), "raid", r.b, r.b.farm)
    r.resolve(face(15 + MODIFIERS[terrain] - 4 * forest, by, DRILL))
    assert r.b.own.amount("food") == FOOD - (by == 0)


def test_the_land_at_the_site_sets_the_dc_and_not_that_at_the_town(r):
    r.land("D4", terrain="mountains")
    r.order(r.unit(r.a), "raid", r.b, r.build(r.b, "farm", "D4"))
    r.resolve(face(15 - 4, 0, DRILL))
    assert r.b.own.amount("food") == FOOD - 1


@at_each_edge
@pytest.mark.parametrize("botched", [False, True])
def test_the_guards_strike_on_the_wandering_monsters_table(r, by, grade, botched):
    r.unit(r.b, level=3)
    r.order(unit := raiders(r), "raid", r.b, r.b.farm)
    r.resolve(1 if botched else 14, face(20, by, 8 + 2 * botched), *[3] * 10 * (grade != "failure"))
    fates = {"failure": ("free", 40), "easy": ("free", 20), "moderate": ("free", 0), "hard": ("lost", 40)}
    assert fate(unit.soldiers[0])[:2] == fates[grade]


@pytest.mark.parametrize(("by", "left"), [(-6, 400), (-5, 300)])
def test_guards_strike_at_their_average_level(r, by, left):
    for level in (1, 5):
        r.unit(r.b, level=level)
    r.order(unit := raiders(r), "raid", r.b, r.b.farm)
    r.resolve(14, face(20, by, 3 + 5), *([6] * 10 if by == -5 else []))
    assert hits(unit) == left


@pytest.mark.parametrize("guard", ["patrol", "allied patrol", "bodyguard", "strangers"])
def test_who_guards_a_site(r, guard):
    if guard == "bodyguard":
        r.order(r.b.warden, "bodyguard", r.b.farm)
    elif guard == "patrol":
        r.order(r.unit(r.b), "patrol", "D6", "D5")
    else:
        r.order(r.unit(r.c), "patrol", "E5", "D5")
    if guard == "allied patrol":
        r.ally(r.b, r.c)
    elif guard == "strangers":
        r.edit(r.b, "grievances", r.c)
    r.order(unit := raiders(r), "raid", r.b, r.b.farm)
    r.resolve(14, *[9, *[6] * 10] * (guard != "strangers"))
    assert hits(unit) == (400 if guard == "strangers" else 300)


@pytest.mark.parametrize("idler", ["elsewhere", "stranger", "unconscious"])
def test_who_does_not_guard_a_site(r, idler):
    unit = r.unit(r.c if idler == "stranger" else r.b, "D6" if idler == "elsewhere" else "D5")
    if idler == "unconscious":
        for soldier in unit.soldiers:
            soldier.hits = 0
    r.order(unit := raiders(r), "raid", r.b, r.b.farm)
    r.resolve(14)
    assert hits(unit) == 400


def test_a_fortified_hex_cannot_be_raided(r):
    r.build(r.b, "fortification", "D5")
    unit = raiders(r)
    with pytest.raises(Refusal, match="fortified"):
        r.order(unit, "raid", r.b, r.b.farm)
    with pytest.raises(Refusal):
        r.order(unit, "raid_route", r.b, "D5")


def test_a_hex_that_an_ally_has_fortified_cannot_be_raided(r):
    r.ally(r.b, r.c)
    r.build(r.c, "fortification", "D5")
    with pytest.raises(Refusal, match="fortified"):
        r.order(raiders(r), "raid", r.b, r.b.farm)


def test_raiders_who_meet_split_what_is_there(r):
    r.b.own.stocks = {"ore": 4.0}
    for side in (r.a, r.c):
        r.order(raiders(r, side), "raid", r.b, r.b.town)
    r.resolve(HARD, HARD)
    assert ore(r) == [2, 0, 2]


def test_what_is_raided_on_its_way_to_market_is_not_sold(r):
    r.b.own.stocks["ore"] = 9.0
    r.order(r.b.market, "sell", "ore", 5)
    r.order(raiders(r), "raid_route", r.b, "D4")
    r.resolve(HARD)
    assert (ore(r), r.b.spent) == ([3, 4, 0], -175)


def test_raiders_take_no_more_than_was_on_its_way(r):
    r.b.own.stocks["ore"] = 9.0
    r.order(r.b.market, "sell", "ore", 2)
    r.order(raiders(r), "raid_route", r.b, "D4")
    r.resolve(HARD)
    assert (ore(r), r.b.spent) == ([2, 7, 0], 0)


def test_raiders_take_no_more_than_the_buyer_could_pay_for(r):
    r.order(r.b.market, "buy", "ore", 4)
    r.b.own.gp = 3 * 105 - 1
    r.order(raiders(r), "raid_route", r.b, "D4")
    r.resolve(HARD)
    assert ore(r) == [2, 0, 0]


def test_what_is_raided_on_its_way_from_market_is_still_paid_for(r):
    r.order(r.b.market, "buy", "ore", 4)
    r.order(raiders(r), "raid_route", r.b, "D4")
    r.resolve(HARD)
    assert (ore(r), r.b.spent) == ([3, 1, 0], 420)


def test_market_traffic_passes_only_within_one_hex(r):
    r.order(r.b.market, "buy", "ore", 4)
    r.order(raiders(r), "raid_route", r.b, "D3")
    r.resolve()
    assert ore(r) == [0, 4, 0]


def test_a_market_that_a_siege_has_shut_yields_no_goods_from_nowhere(r):
    r.order(r.unit(r.a), "siege", r.b, "D5")
    r.resolve()
    before = r.b.own.gp + r.b.own.population
    r.order(r.b.market, "buy", "ore", 3)
    r.order(unit := raiders(r), "raid_route", r.b, "D4")
    r.do(SetResult(domain=r.a.id, key=str(unit.id), grade="hard"))
    r.resolve()
    assert sum(ore(r)) * 105 == before - r.b.own.gp


def test_a_raid_on_an_agreement_takes_from_what_is_sent(r):
    r.a.own.stocks["ore"] = 6.0
    conclude(r.a.own, r.b.own, "trade", Terms(give="ore", give_amount=4, get="gp", get_amount=280), 0)
    r.order(raiders(r, r.c), "raid_route", r.a, "D3")
    r.resolve(HARD)
    assert ore(r) == [2, 1, 3]


@pytest.mark.parametrize(("victim", "where"), [("a", "F3"), ("b", "D3")], ids=["off the way", "only gp"])
def test_an_agreement_loses_only_goods_and_only_on_its_way(r, victim, where):
    r.a.own.stocks["ore"] = 6.0
    conclude(r.a.own, r.b.own, "trade", Terms(give="ore", give_amount=4, get="gp", get_amount=280), 0)
    r.order(raiders(r, r.c), "raid_route", getattr(r, victim), where)
    r.resolve()
    assert (ore(r), r.a.spent) == ([2, 4, 0], -280)


def convoy(r, lots):
    r.a.own.stocks["ore"] = float(lots)
    r.order(escort := r.unit(r.a), "transport", r.b, "ore", lots)
    return escort


@pytest.mark.parametrize("under_way", [False, True])
def test_a_raid_on_a_convoy_meets_its_escort(r, under_way):
    convoy(r, 5)
    if under_way:
        r.resolve()
    r.order(unit := raiders(r, r.c), "raid_route", r.a, "D3")
    r.resolve(HARD, 9, *[6] * 10)
    assert (ore(r), hits(unit)) == ([0, 2, 3], 300)


def test_what_is_raided_from_a_convoy_as_it_sets_out_is_not_made_up_from_the_stores(r):
    convoy(r, 5)
    r.a.own.stocks["ore"] = 9.0
    r.order(raiders(r, r.c), "raid_route", r.a, "D3")
    r.resolve(HARD, 1)
    assert ore(r) == [4, 2, 3]


@pytest.mark.parametrize(("where", "taken"), [("D4", 3), ("D5", 0)])
def test_a_convoy_is_raided_only_where_it_passes_that_month(r, where, taken):
    """Six units take 18 days a hex, so by the end of the second month it has entered three."""
    convoy(r, 6)
    r.resolve()
    r.order(raiders(r, r.c), "raid_route", r.a, where)
    r.resolve(*([HARD, 1] if taken else []))
    assert r.c.own.amount("ore") == taken


def test_an_escort_that_has_lost_everything_comes_home(r):
    escort = convoy(r, 3)
    r.resolve()
    r.order(raiders(r, r.c), "raid_route", r.a, "D4")
    r.resolve(HARD, 1)
    r.resolve()
    assert escort.hex == "D1"


def test_raiders_do_not_pass_a_ring_of_full_patrols(r):
    for name in ("D4", "D6", "C5", "C6", "E5", "E6"):
        r.order(r.unit(r.b), "patrol", name, "-")
    r.order(r.unit(r.a, level=30), "raid", r.b, r.b.farm)
    r.resolve(seeded=True)
    assert r.a.own.amount("food") == FOOD - 0.5


def test_an_empty_ambush_does_not_put_a_unit_out_of_reach(r):
    r.order(r.unit(r.b, "D3"), "raid_route", r.a, "D3", standing=True)
    r.order(r.unit(r.a), "attack", r.b, "D3", "day")
    r.resolve(seeded=True)
    assert r.rounds


def test_raiders_who_are_away_are_not_brought_to_battle_at_their_camp(r):
    r.order(r.unit(r.b, "D3"), "raid", r.c, r.c.farm)
    r.order(r.unit(r.a), "attack", r.b, "D3", "day")
    r.resolve(20)
    assert (r.rounds, r.c.own.amount("food")) == ([], FOOD - 1)

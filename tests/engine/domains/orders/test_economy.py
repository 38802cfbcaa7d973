import pytest

from engine.core.errors import Refusal
from engine.domains.gm.edits import SetFigure
from engine.domains.month.resolution import CallTime
from engine.domains.planning.steward import CallSteward
from tests.engine.domains.world import TAX, WorldTable

RESOURCES = [
    ("food", "Farm", 70, {"gp": 70}),
    ("hides", "Hunting Lodge", 70, {"food": 1}),
    ("lumber", "Lumber Camp", 70, {"food": 1}),
    ("ore", "Mine", 70, {"food": 1}),
    ("herbs", "Herb Garden", 70, {"food": 1}),
    ("stone", "Quarry", 70, {"food": 1}),
    ("leather", "Tannery", 105, {"hides": 1, "food": 0.5}),
    ("metal", "Smelter", 105, {"ore": 1, "food": 0.5}),
    ("components", "Apothecary", 105, {"herbs": 1, "food": 0.5}),
    ("goods", "Manufactory", 140, {"metal": 1, "food": 0.5}),
    ("weapons", "Weaponsmith", 140, {"metal": 1, "food": 0.5}),
    ("armour", "Armoury", 140, {"metal": 1, "food": 0.5}),
    ("coin", "Mint", 210, {"goods": 1, "food": 1}),
]


def fertile(r, side, **yields):
    r.world.hexes[side.own.seat].resources |= yields
    side.own.surveys[side.own.seat].resources |= yields


@pytest.mark.parametrize(("key", "site", "value", "inputs"), RESOURCES)
def test_a_resource_takes_exactly_its_inputs(r, key, site, value, inputs):
    fertile(r, r.a, hides=1, ore=1, herbs=1)
    r.a.own.stocks = {name: float(n) for name, n in inputs.items() if name != "gp"}
    r.order(r.site(r.a, site), "collect", 1)
    r.resolve()
    assert (r.a.own.stocks, r.a.spent) == ({key: 1}, inputs.get("gp", 0))


@pytest.mark.parametrize(("key", "value"), [(row[0], row[2]) for row in RESOURCES])
def test_the_market_pays_a_quarter_over_value_and_charges_a_half_over(r, key, value):
    r.a.own.stocks, r.b.own.stocks = {key: 4.0}, {}
    r.b.own.gp += 200
    r.order(r.a.market, "sell", key, 4)
    r.order(r.b.market, "buy", key, 2)
    r.resolve()
    assert (r.a.own.stocks, r.a.spent) == ({}, -5 * value)
    assert (r.b.own.stocks, r.b.spent) == ({key: 2}, 3 * value - 200)


def test_gp_becomes_coin_through_the_whole_chain_at_no_gain_or_loss(r):
    fertile(r, r.a, ore=1)
    r.a.own.stocks, r.a.own.population = {}, 0
    r.order(r.a.farm, "collect", 3)
    for site in ("Mine", "Smelter", "Manufactory", "Mint"):
        r.resolve()
        r.a.own.population = 0
        r.order(r.site(r.a, site), "collect", 1)
    r.resolve()
    assert (r.a.own.stocks, r.a.own.gp) == ({"coin": 1}, 500 - 210)


def test_odd_prices_round_in_the_markets_favour(r):
    r.order(r.a.market, "sell", "lumber", 1)
    r.order(r.b.market, "buy", "metal", 1)
    r.resolve()
    assert (r.a.spent, r.b.spent) == (-87, 158)


def test_a_market_takes_five_units_a_month_in_all(r):
    r.order(r.a.market, "sell", "lumber", 4)
    with pytest.raises(Refusal, match="5 units"):
        r.order(r.a.market, "sell", "food", 2)


def test_a_market_sells_up_to_twenty_of_a_resource_whatever_it_buys(r):
    r.a.own.gp = 5000
    with pytest.raises(Refusal):
        r.order(r.a.market, "buy", "ore", 21)
    r.order(r.a.market, "buy", "ore", 20)
    r.order(r.a.market, "sell", "lumber", 4)
    r.resolve()
    assert r.a.own.stocks == {"food": 4, "stone": 2, "ore": 20}


def test_what_is_made_can_be_sold_that_month_but_not_refined(r):
    r.a.own.stocks = {}
    r.order(r.a.farm, "collect", 2)
    with pytest.raises(Refusal, match="Food"):
        r.order(r.a.camp, "collect", 1)
    r.order(r.a.market, "sell", "food", 2)
    r.resolve()
    assert (r.a.own.stocks, r.a.spent) == ({}, 140 - 175)


def test_holdings_on_one_hex_share_its_yield(r):
    r.order(r.a.farm, "collect", 4)
    r.order(r.site(r.b, f"Farm at {r.a.own.seat}"), "collect", 4)
    r.resolve()
    assert [(side.own.amount("food"), side.spent) for side in (r.a, r.b)] == [(6, 140)] * 2


def test_collecting_does_what_the_stores_allow_and_a_purchase_is_all_or_nothing(r):
    r.order(r.a.camp, "collect", 2)
    r.order(r.a.market, "buy", "ore", 2)
    r.a.own.stocks, r.a.own.gp = {"food": 1.5}, 209
    r.resolve()
    assert (r.a.own.stocks, r.a.own.gp) == ({"food": 0.5, "lumber": 1}, 209 + TAX)


def test_building_is_paid_at_the_start_and_keeps_its_lead_busy_until_done(r):
    r.order(r.a.engineer, "build", "smelter", r.a.own.seat)
    r.resolve()
    assert (r.a.spent, r.a.own.stocks, len(r.a.own.sites)) == (150, {"food": 4, "lumber": 3, "stone": 1}, 4)
    with pytest.raises(Refusal, match="at work"):
        r.order(r.a.engineer, "train_xp", "next")
    r.resolve()
    assert (r.a.own.sites[-1].kind, r.a.own.projects) == ("smelter", [])
    assert "Ash has finished a new Smelter" in r.told(r.b)


def test_a_road_improves_its_hex_and_is_no_site(r):
    where = r.wilds(r.a)
    r.world.hexes[where].route = "wild"
    r.order(r.a.engineer, "build", "road", where)
    r.resolve()
    r.resolve()
    assert (r.world.hexes[where].route, len(r.a.own.sites)) == ("road", 4)


@pytest.mark.parametrize(("route", "work"), [("trail", "trail"), ("road", "trail"), ("road", "road")])
def test_a_route_is_built_only_where_it_is_an_improvement(r, route, work):
    where = r.wilds(r.a)
    r.world.hexes[where].route = route
    with pytest.raises(Refusal):
        r.order(r.a.engineer, "build", work, where)


@pytest.mark.parametrize("busy", [False, True])
def test_work_that_loses_its_engineer_waits_for_another_who_has_no_order(r, busy):
    r.a.warden.skills["engineering"] = 2
    r.order(r.a.engineer, "build", "smelter", r.a.own.seat)
    r.resolve()
    r.edit(r.a.engineer, "conditions", "dead")
    if busy:
        r.order(r.a.warden, "bodyguard", r.a.town)
    r.resolve()
    assert len(r.a.own.sites) == 4
    r.resolve()
    assert (r.a.own.sites[-1].kind == "smelter") != busy


@pytest.mark.parametrize(
    ("who", "site", "why"),
    [
        ("scout", "smelter", "engineer"),
        ("engineer", "market", "labourers"),
        ("engineer", "mine", "no longer"),
    ],
)
def test_building_needs_an_engineer_labourers_and_fitting_land(r, who, site, why):
    with pytest.raises(Refusal, match=why):
        r.order(getattr(r.a, who), "build", site, r.a.own.seat)


def test_a_site_can_take_the_last_labourers_but_no_more(r):
    r.a.own.sites, r.a.own.population = [r.a.town, r.a.farm], 20 + 20 - 1
    with pytest.raises(Refusal, match="labourers"):
        r.order(r.a.scout, "build", "farm", r.a.own.seat)
    r.a.own.population += 1
    r.order(r.a.scout, "build", "farm", r.a.own.seat)
    with pytest.raises(Refusal, match="labourers"):
        r.order(r.a.engineer, "build", "farm", r.a.own.seat)
    r.resolve()
    assert [site.kind for site in r.a.own.sites] == ["town", "farm", "farm"]


def test_a_damaged_site_has_half_its_batch_until_it_is_repaired_for_a_quarter_of_its_cost(r):
    r.a.farm.damaged = True
    with pytest.raises(Refusal):
        r.order(r.a.farm, "collect", 3)
    r.order(r.a.farm, "collect", 2)
    r.order(r.a.scout, "repair", r.a.farm)
    r.resolve()
    assert (r.a.farm.damaged, r.a.spent, r.a.own.amount("food")) == (False, 140 + 25, 6)


def test_only_a_damaged_site_is_repaired_and_only_once(r):
    r.a.farm.damaged = r.a.camp.damaged = True
    r.order(r.a.scout, "repair", r.a.farm)
    for site in (r.a.farm, r.a.market):
        with pytest.raises(Refusal):
            r.order(r.a.engineer, "repair", site)
    r.order(r.a.engineer, "repair", r.a.camp)
    r.resolve()
    assert (r.a.farm.damaged, r.a.camp.damaged) == (False, False)


def test_a_standing_order_repeats_and_others_do_not(r):
    r.order(r.a.farm, "collect", 1, standing=True)
    r.order(r.a.market, "sell", "lumber", 1)
    r.resolve()
    r.resolve()
    assert r.a.own.stocks == {"food": 6, "lumber": 3, "stone": 2}


@pytest.mark.parametrize("months", [2, 3])
def test_the_clock_stops_after_three_months_in_which_nobody_touches_their_orders(r, months):
    for _ in range(months):
        r.do(CallTime(), seeded=True)
    assert ("The clock has stopped" in r.told(r.a)) == (months == 3)


def test_a_standing_order_lapses_with_its_site_and_the_ruler_is_told(r):
    r.order(r.a.farm, "collect", 1, standing=True)
    r.edit(r.a, "sites", r.a.farm, adding=False)
    r.resolve()
    assert r.state.sheet(r.a.id).orders == []
    assert "has lapsed" in r.told(r.a)


def test_the_steward_leaves_given_orders_alone(r):
    r.order(r.a.farm, "collect", 1)
    r.do(CallSteward(domain=r.a.id), by=r.a.actor)
    sheet = r.state.sheet(r.a.id)
    assert sheet.order(str(r.a.farm.id)).picks == {"amount": "1"}
    assert sheet.order(str(r.a.camp.id)).kind == "collect"


def test_a_steward_works_the_gms_sites_unasked_and_not_a_players(r):
    r.resolve()
    start = {"food": 4, "lumber": 4, "stone": 2}
    assert r.a.own.stocks == start != r.g.own.stocks


def test_a_batch_is_refused_if_its_inputs_are_promised_elsewhere(r):
    r.a.own.gp = 3 * 70
    r.order(r.a.farm, "collect", 2)
    with pytest.raises(Refusal):
        r.order(r.a.market, "buy", "ore", 1)


def test_a_month_brings_the_head_tax_then_wages_pay_and_rations():
    r = WorldTable(upkeep=True)
    r.resolve()
    assert (r.a.spent, r.a.own.amount("food"), r.a.own.population) == (4 * 15 + 10, 3.5, 306)


def test_the_unpaid_leave_after_a_second_month():
    r = WorldTable(upkeep=True)
    for people, units in ((5, 1), (1, 0)):
        r.a.own.gp = r.a.own.population = 0
        r.resolve()
        assert (len(r.a.own.people), len(r.a.own.units)) == (people, units)


def test_a_prisoner_draws_no_wage():
    r = WorldTable(upkeep=True)
    r.give(r.b, "prisoners", r.a.spy)
    r.resolve()
    assert r.a.spent == 3 * 15 + 10


@pytest.mark.parametrize(("gp", "unpaid"), [(4 * 15, 1), (4 * 15 + 10, 0)])
def test_exactly_enough_pays_and_feeds(gp, unpaid):
    r = WorldTable(upkeep=True)
    r.a.own.gp, r.a.own.population, r.a.own.stocks = gp, 0, {"food": 0.5}
    r.resolve()
    (unit,) = r.a.own.units
    assert (r.a.own.gp, r.a.own.stocks, unit.unpaid, unit.soldiers[0].hits) == (0, {}, unpaid, 15)
    assert not any(person.unpaid for person in r.a.own.people)


def test_unfed_soldiers_lose_a_healing_surge():
    r = WorldTable(upkeep=True)
    r.a.own.stocks = {}
    r.resolve()
    assert [soldier.hits for soldier in r.a.own.units[0].soldiers] == [12] * 10


@pytest.mark.parametrize(
    ("population", "trouble", "food", "after"),
    [(300, 1, 1, (306, 0)), (300, 2, 1, (300, 1)), (300, 0, 0.5, (300, 0)), (9000, 0, 1, (9050, 0))],
)
def test_a_calm_month_removes_trouble_and_a_fed_calm_domain_grows(r, population, trouble, food, after):
    r.a.own.population, r.a.own.trouble, r.a.own.stocks = population, trouble, {"food": float(food)}
    r.resolve()
    assert (r.a.own.population, r.a.own.trouble) == after


def test_a_standing_order_at_a_damaged_site_makes_what_it_can(r):
    r.order(r.a.farm, "collect", 4, standing=True)
    r.do(SetFigure(thing=r.key(r.a.farm), figure="damaged", value=1))
    r.resolve()
    assert (r.a.own.amount("food"), len(r.state.sheet(r.a.id).orders)) == (6, 1)


def test_a_damaged_market_has_half_as_much_for_sale(r):
    r.a.market.damaged, r.a.own.gp = True, 5000
    with pytest.raises(Refusal):
        r.order(r.a.market, "buy", "food", 11)


def test_a_damaged_market_takes_half_as_much_over_all_its_lines(r):
    r.order(r.a.market, "sell", "food", 2)
    r.order(r.a.market, "sell", "lumber", 2)
    r.do(SetFigure(thing=r.key(r.a.market), figure="damaged", value=1))
    r.resolve()
    assert r.a.spent == -175


def test_orders_that_can_all_be_paid_are_taken_in_any_sequence(r):
    r.a.own.stocks = {"food": 4.0, "lumber": 1.0}
    r.order(r.a.camp, "collect", 2)
    r.order(r.a.market, "sell", "lumber", 2)
    r.order(r.a.scout, "build", "farm", r.a.own.seat)
    r.resolve()
    assert (r.a.own.stocks, len(r.a.own.sites)) == ({"food": 2}, 5)

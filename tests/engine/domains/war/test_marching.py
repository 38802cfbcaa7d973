"""Levies, upkeep, marches, patrols and convoys."""

from fractions import Fraction

import pytest

from engine.core.errors import Refusal
from engine.domains.orders.free_actions import Manage
from engine.domains.planning.sight import Land
from engine.domains.war.muster import troop_of
from engine.domains.war.travel import days_across, units_to_patrol
from tests.engine.domains.war.field import BOOK, FOOD, hits

ROUTES = ("road", "trail", "wild")
DAYS = {
    "desert": (3, 3, 3),
    "hills": (6, 6, 9),
    "moor": (3, 6, 6),
    "mountains": (9, 9, 12),
    "plains": (3, 3, 3),
    "swamp": (3, 9, 12),
}
MULTIPLIERS = {
    "desert": (1, 1, 1),
    "hills": (2, 2, 3),
    "moor": (1, 2, 2),
    "mountains": (3, 3, 4),
    "plains": (1, 1, 1),
    "swamp": (1, 3, 4),
}
PATROLS = {
    3: "1 1 2 3",
    4: "1 1 2 3",
    5: "1/2 1 3/2 2",
    6: "1/2 1 1 3/2",
    7: "1/3 1/2 1 3/2",
    8: "1/3 1/2 1 1",
    9: "1/4 1/3 1/2 1",
    12: "1/4 1/3 1/2 1",
}
HORSED = ("weapons", "drill", "horses")


@pytest.mark.parametrize("terrain", DAYS)
@pytest.mark.parametrize("forest", [False, True])
def test_the_transport_table(terrain, forest):
    days = [days_across(BOOK, Land(terrain, forest, route, "clay")) for route in ROUTES]
    assert days == [base + more * forest for base, more in zip(DAYS[terrain], (0, 6, 9), strict=True)]


@pytest.mark.parametrize("terrain", MULTIPLIERS)
@pytest.mark.parametrize("forest", [False, True])
def test_the_patrol_tables(terrain, forest):
    for route, base, more in zip(ROUTES, MULTIPLIERS[terrain], (0, 1, 2), strict=True):
        times = base + more * forest
        for speed, row in PATROLS.items():
            cells = [Fraction(cell) for cell in row.split()]
            needed = cells[times - 1] if times <= 4 else cells[3] * times / 4
            assert units_to_patrol(BOOK, Land(terrain, forest, route, "clay"), speed) == needed


@pytest.mark.parametrize(("levy", "damage", "weapons"), [("militia", 70, 0), ("peasants", 30, 1)])
def test_raising_takes_ten_people_and_disbanding_gives_back_the_survivors(r, levy, damage, weapons):
    r.a.own.stocks = {"weapons": 1.0}
    r.order(r.a.warden, "raise", levy)
    r.resolve()
    (unit,) = r.a.own.units
    troop = troop_of(BOOK, r.a.own, unit)
    assert (troop.hits, troop.ac, sum(each.damage for each in troop.fighters)) == (150, 15, damage)
    assert (r.a.own.population, r.a.own.amount("weapons"), unit.hex) == (290, weapons, "D1")
    unit.soldiers[0].status = "dead"
    r.do(Manage(domain=r.a.id, affair="disband", first=str(unit.id)), by=r.a.actor)
    assert (r.a.own.population, r.a.own.units) == (299, [])


def test_equipping_is_done_at_the_town(r):
    home, away = r.unit(r.a), r.unit(r.a, "D2")
    r.a.own.stocks["armour"] = 2.0
    with pytest.raises(Refusal, match="at the Town"):
        r.order(away, "equip", "armour")
    r.order(home, "equip", "armour")
    r.resolve()
    assert (troop_of(BOOK, r.a.own, home).ac, r.a.own.amount("armour")) == (17, 1)


def test_replacements_come_out_of_the_population(r):
    unit = r.unit(r.a)
    r.a.own.stocks["food"] = 0.5
    unit.soldiers[0].status, unit.soldiers[1].status = "dead", "lost"
    r.order(unit, "equip", "recruits")
    r.resolve()
    assert (sum(each.able for each in unit.soldiers), len(unit.soldiers), r.a.own.population) == (10, 10, 298)


def test_an_injured_soldier_deals_half_and_an_unconscious_one_nothing(r):
    unit = r.unit(r.a, level=2)
    unit.soldiers[0].injury, unit.soldiers[1].hits = 1, 0
    assert sum(each.damage for each in troop_of(BOOK, r.a.own, unit).fighters) == 4 + 8 * 8


def test_a_unit_is_paid_by_level_and_fed(r):
    r.unit(r.a, level=3)
    r.resolve()
    assert (r.a.spent, r.a.own.amount("food")) == (30, FOOD - 0.5)


def test_a_hungry_unit_loses_a_surge_and_an_unpaid_one_deserts_in_the_second_month(r):
    unit = r.unit(r.a, level=2)
    r.a.own.stocks, r.a.own.gp, r.a.own.population = {}, 0, 0
    r.resolve()
    assert (hits(unit), r.a.own.units) == (150, [unit])
    r.resolve()
    assert r.a.own.units == []


def test_a_march_goes_round_what_is_slow(r):
    r.land("D2", "D3", terrain="mountains")
    r.order(unit := r.unit(r.a), "march", "D4")
    r.resolve()
    assert unit.hex == "D4"
    assert "D2" not in r.told(r.a) and "D3" not in r.told(r.a)


def test_a_march_carries_its_spare_days_into_the_next_month(r):
    r.land(terrain="mountains")
    r.order(unit := r.unit(r.a), "march", "D6")
    r.resolve()
    assert unit.hex == "D3"
    r.resolve()
    assert (unit.hex, unit.journey) == ("D6", None)


def test_nothing_is_attacked_from_more_than_a_month_away(r):
    r.land(terrain="mountains")
    with pytest.raises(Refusal, match="month's march"):
        r.order(r.unit(r.a), "siege", r.b, "D5")


@pytest.mark.parametrize(
    ("relation", "stops_at", "fights"), [("", "D2", 0), ("ally", "D4", 0), ("war", "D3", 1)]
)
def test_a_full_patrol_stops_all_but_allies(r, relation, stops_at, fights):
    if relation:
        getattr(r, relation)(r.a, r.b)
    r.order(r.unit(r.b), "patrol", "D3", "-")
    r.order(army := r.unit(r.a, level=10), "march", "D4")
    r.resolve(seeded=True)
    assert (army.hex, bool(r.rounds)) == (stops_at, fights)


@pytest.mark.parametrize(("units", "stops_at"), [(1, "D4"), (2, "D2")])
def test_a_patrol_must_have_as_many_units_as_the_hex_needs(r, units, stops_at):
    r.land(terrain="desert")
    r.land(*(f"{column}{row}" for column in "CDE" for row in (2, 3)), terrain="mountains")
    r.land(*(f"{column}{row}" for column in "BF" for row in (1, 2, 3, 4)), terrain="mountains", forest=True)
    for _ in range(units):
        r.order(r.unit(r.b), "patrol", "D3", "-")
    r.order(army := r.unit(r.a, "D2"), "march", "D4")
    r.resolve()
    assert army.hex == stops_at


def test_a_patrol_of_exactly_the_strength_needed_closes_its_hex(r):
    """At speed 6, moor takes one whole unit."""
    r.land(terrain="moor")
    r.order(r.unit(r.b), "patrol", "D3", "-")
    r.order(army := r.unit(r.a), "march", "D4")
    r.resolve()
    assert army.hex == "D2"


def test_a_unit_covers_only_as_many_hexes_as_its_speed_allows(r):
    unit = r.unit(r.b)
    with pytest.raises(Refusal):
        r.order(unit, "patrol", "D4", "C4.D3")
    r.order(unit, "patrol", "D4", "D3")
    r.order(army := r.unit(r.a), "march", "D5")
    r.resolve()
    assert army.hex == "D2"


def test_a_patrol_has_two_more_at_contact(r):
    r.order(r.unit(r.b), "patrol", "D3", "-")
    r.order(r.unit(r.a), "attack", r.b, "D3", "day")
    r.resolve(10, 10, seeded=True)
    assert [roll.total for roll in r.rolled("contact")[:2]] == [12, 14]


def test_a_patrol_order_does_not_slip_through_a_closed_hex(r):
    r.order(r.unit(r.b), "patrol", "D3", "-", standing=True)
    r.resolve()
    r.order(unit := r.unit(r.a), "patrol", "D4", "-")
    r.resolve()
    assert unit.hex == "D2"


def test_which_enemy_a_wide_patrol_meets_does_not_depend_on_who_was_founded_first(r):
    def battlefields(r):
        r.order(r.unit(r.b, gear=HORSED), "patrol", "D4", "D3")
        for side, start, end in ((r.a, "D2", "D3"), (r.c, "E4", "D4")):
            r.war(side, r.b)
            r.order(r.unit(side, start), "march", end)
        r.resolve(seeded=True)
        return {section.title.split(",")[0] for section in r.rounds}

    assert battlefields(r) == battlefields(type(r)(cast="cba"))


def convoy(r, lots):
    r.a.own.stocks["ore"] = float(lots)
    r.order(escort := r.unit(r.a), "transport", r.b, "ore", lots)
    return escort


@pytest.mark.parametrize(("lots", "months"), [(2, 1), (3, 2), (5, 2), (6, 3)])
def test_a_convoy_takes_its_days_for_each_unit_and_the_escort_comes_home(r, lots, months):
    escort = convoy(r, lots)
    for _ in range(months):
        assert r.b.own.amount("ore") == 0
        r.resolve()
    assert (r.a.own.amount("ore"), r.b.own.amount("ore")) == (0, lots)
    r.resolve()
    assert (escort.hex, escort.journey) == ("D1", None)


def test_a_recalled_convoy_brings_its_goods_back(r):
    escort = convoy(r, 5)
    r.resolve()
    r.do(Manage(domain=r.a.id, affair="recall", first=str(escort.id)), by=r.a.actor)
    r.resolve()
    assert (escort.hex, escort.journey, r.a.own.amount("ore")) == ("D1", None, 5)


@pytest.mark.parametrize(("war", "delivered"), [(False, 2), (True, 0)])
def test_a_patrol_stops_a_convoy_only_in_war(r, war, delivered):
    if war:
        r.war(r.a, r.c)
    convoy(r, 2)
    r.order(r.unit(r.c), "patrol", "D4", "-")
    r.resolve()
    assert r.b.own.amount("ore") == delivered


def test_intel_on_a_units_actions_names_a_march_that_is_carrying_on(r):
    r.land(terrain="mountains")
    unit = r.unit(r.b)
    r.order(unit, "march", "D1")
    r.order(r.a.spy, "gather_intel", r.b, r.b.town, "p", "ls")
    r.resolve(9)
    r.order(r.a.spy, "gather_intel", r.b, unit, "o", "pl")
    r.resolve(9)
    assert r.a.own.dossiers[unit.id].facts["actions"] == "marching to D1 (month 2)"

"""Clearing hexes and healing."""

import pytest

from engine.core.errors import Refusal
from engine.domains.state import Features, Survey
from tests.engine.domains.war.field import DRILL, fate, hits
from tests.engine.domains.world import SUCCESS, at_each_edge, face

DEAD, LOST, OUT = ("dead", 0, False), ("lost", 20, False), ("free", 0, False)
INJURED, BLOODIED, SURGE, WELL = (
    ("free", 20, True),
    ("free", 10, False),
    ("free", 15, False),
    ("free", 20, False),
)
FATES = {
    "easy": [INJURED, OUT, BLOODIED, BLOODIED, SURGE, SURGE],
    "moderate": [DEAD, LOST, OUT, OUT, BLOODIED, SURGE],
    "hard": [DEAD, LOST, LOST, OUT, OUT, BLOODIED],
}
"""What each face of the d6 makes of a level 2 soldier."""
D6S = [1, 2, 3, 4, 5, 6, 6, 6, 6, 6]


def clearing(r, explored=True, level=2, gear=("weapons", "drill")):
    """Of a level 4 hex: DC 12, and monsters at +9. At level 2 the unit has +3 and AC 16."""
    r.land("D2", cleared=False, level=4)
    r.a.own.surveys["D2"] = Survey(level=4 if explored else None)
    r.order(unit := r.unit(r.a, level=level, gear=gear), "clear", "D2")
    return unit


@at_each_edge
@pytest.mark.parametrize("explored", [True, False])
def test_clear_a_hex(r, by, grade, explored):
    unit = clearing(r, explored, gear=("weapons", "drill", "armour"))
    r.resolve(face(12 if explored else 14, by, 1 + DRILL), 1, *[3] * (grade == "hard"))
    assert (r.world.hexes["D2"].cleared, r.a.own.survey("D2").cleared) == (grade in SUCCESS, grade != "easy")
    assert (r.a.spent, unit.hex) == (20 - 840 * 3 // 10 * (grade == "hard"), "D2")


@at_each_edge
@pytest.mark.parametrize("explored", [True, False])
def test_wandering_monsters(r, by, grade, explored):
    unit = clearing(r, explored, gear=("weapons", "drill", "armour"))
    r.resolve(11, face(18, by, 9 if explored else 11), *D6S * (grade != "failure"))
    assert [fate(each) for each in unit.soldiers[:6]] == FATES.get(grade, [WELL] * 6)


@pytest.mark.parametrize(("explored", "odds"), [(True, "60% success, 95%"), (False, "60% success, 90%")])
def test_the_odds_of_clearing(r, explored, odds):
    """A hex that is not explored is taken for level 1, with 2 more on its DC and on its monsters' attack."""
    unit = clearing(r, explored)
    assert r.odds(unit).startswith(f"{odds} risk of harm")


def test_a_hex_that_only_seems_cleared_reads_like_one_that_is(r):
    def seen(r, roll):
        clearing(r)
        r.resolve(roll, 1)
        return r.told(r.a), r.a.own

    assert seen(r, 1) == seen(type(r)(), 10)


@pytest.mark.parametrize(
    ("roll", "patrolled", "stands"), [(1, False, False), (1, True, True), (10, False, True)]
)
def test_a_site_in_a_hex_that_only_seemed_cleared_is_overrun(r, roll, patrolled, stands):
    unit = clearing(r)
    r.resolve(roll, 1)
    r.a.own.surveys["D2"].resources, r.a.own.stocks["lumber"] = {"food": 4}, 1.0
    r.order(r.a.engineer, "build", "farm", "D2")
    if patrolled:
        r.order(unit, "patrol", "D2", "-")
    r.resolve()
    assert any(site.hex == "D2" for site in r.a.own.sites) == r.a.own.survey("D2").cleared == stands


def test_a_lair_is_six_monsters_and_beating_it_takes_the_month_and_wins_a_parcel(r):
    unit = clearing(r, level=10)
    r.land("D2", features=Features(lair=4))
    # 160 × 1.25 on 6 × 30 hits. The brood's 6 × 10 is halved.
    r.resolve(20, 1, 20, 1)
    assert (r.world.hexes["D2"].features.lair, r.world.hexes["D2"].cleared, hits(unit)) == (0, False, 570)
    assert 100 - r.a.spent in range(84, 6 * 84 + 1, 84)
    assert "D2" not in r.told(r.b)


def test_domains_that_beat_a_lair_together_share_one_parcel(r):
    def shares(r, *sides):
        r.land("D2", cleared=False, features=Features(lair=4))
        for side in sides:
            side.own.surveys["D2"] = Survey(level=1)
            r.order(r.unit(side, level=10), "clear", "D2")
        r.resolve(20, 1, 20, 1)
        return [100 - side.spent for side in sides]

    alone = type(r)()
    (parcel,) = shares(alone, alone.a)
    assert shares(r, r.a, r.b) == [parcel // 2] * 2


def test_a_unit_that_a_lair_drives_off_learns_of_it(r):
    unit = clearing(r)
    r.land("D2", features=Features(lair=4))
    r.resolve(1, 1, 1, 1, 1, 20, 1)
    assert (unit.hex, r.world.hexes["D2"].features.lair, r.a.own.survey("D2").features.lair) == ("D1", 4, 4)


def test_a_lair_is_fought_only_by_those_sent_to_clear_it(r):
    r.land("D2", cleared=False, features=Features(lair=4))
    r.order(unit := r.unit(r.a), "march", "D2")
    r.resolve()
    assert (unit.hex, r.rounds) == ("D2", [])


def test_a_cleared_hex_cannot_be_cleared_again(r):
    r.a.own.surveys["D2"] = Survey(level=1, cleared=True)
    with pytest.raises(Refusal):
        r.order(r.unit(r.a), "clear", "D2")


def ward(r, level=2, patients=1, left=6, injury=0):
    """The scout heals at +5. The patients were hurt this month, so none recovers unaided."""
    r.a.scout.skills, r.a.own.stocks["components"] = {"heal": 5}, 1.0
    unit = r.unit(r.a, level=level)
    for soldier in unit.soldiers[:patients]:
        soldier.hits, soldier.injury, soldier.hurt_in = left, injury, 1
    return unit


@at_each_edge
@pytest.mark.parametrize(("level", "dc"), [(2, 10), (10, 10), (11, 15), (20, 15), (21, 20)])
def test_restore_hits(r, by, grade, level, dc):
    full = 10 + 5 * level
    unit = ward(r, level, left=full // 3)
    r.a.scout.skills = {"heal": dc - 10}
    r.order(r.a.scout, "restore_hits", "all")
    r.resolve(10 + by)
    change = {"failure": -(full // 4), "easy": 0, "moderate": full // 4, "hard": full // 2}[grade]
    assert (unit.soldiers[0].hits, r.a.own.amount("components")) == (full // 3 + change, 0.5)


@at_each_edge
@pytest.mark.parametrize("worsened", [0, 2])
def test_tend_injury(r, by, grade, worsened):
    patient = ward(r, injury=7).soldiers[0]
    patient.worsened = worsened
    r.order(r.a.scout, "tend_injury", "all")
    r.resolve(face(14 + worsened, by))
    assert (bool(patient.injury), patient.hits) == (grade not in SUCCESS, 6 + 5 * (grade == "hard"))
    assert patient.worsened == {"failure": worsened + 2, "easy": worsened}.get(grade, 0)


def test_each_patient_has_the_result_of_their_own_check(r):
    unit = ward(r, patients=3, injury=7)
    r.order(r.a.scout, "tend_injury", "all")
    r.resolve(face(14, -1), face(14), face(14, -6))
    assert [(each.injury, each.worsened) for each in unit.soldiers[:3]] == [(7, 0), (0, 0), (7, 2)]


def test_a_healer_treats_the_ten_worst_hurt(r):
    scratched, mauled = ward(r, patients=2, left=18), ward(r, patients=9)
    r.order(r.a.scout, "restore_hits", "all")
    r.resolve(*[5] * 10)
    assert [each.hits for each in mauled.soldiers[:9]] == [11] * 9
    assert sorted(each.hits for each in scratched.soldiers[:2]) == [18, 20]


def test_a_healer_reaches_only_the_units_within_a_months_march(r):
    """Wild hills take 9 days a hex, so the fourth is 36 days away."""
    r.land(terrain="hills")
    near, far = ward(r), ward(r)
    near.hex, far.hex = "D4", "D5"
    with pytest.raises(Refusal, match="month's march"):
        r.order(r.a.scout, "restore_hits", far)
    r.order(r.a.scout, "restore_hits", "all")
    r.resolve(5)
    assert (near.soldiers[0].hits, far.soldiers[0].hits) == (11, 6)


def test_a_unit_that_marches_out_of_reach_is_not_healed(r):
    r.land(terrain="hills")
    unit = ward(r)
    unit.hex = "D3"
    r.order(r.a.scout, "restore_hits", unit)
    r.order(unit, "march", "D6")
    r.resolve()
    assert (unit.soldiers[0].hits, r.a.own.amount("components")) == (6, 1)


def test_two_healers_share_the_patients(r):
    units = ward(r, patients=10), ward(r, patients=2)
    r.a.spy.skills = {"heal": 5}
    for healer in (r.a.scout, r.a.spy):
        r.order(healer, "restore_hits", "all")
    r.resolve(*[5] * 12)
    assert ([hits(unit) for unit in units], r.a.own.amount("components")) == ([110, 182], 0)


def test_healing_needs_the_skill_and_salves(r):
    ward(r)
    with pytest.raises(Refusal, match="Heal"):
        r.order(r.a.spy, "restore_hits", "all")
    del r.a.own.stocks["components"]
    with pytest.raises(Refusal, match="Components"):
        r.order(r.a.scout, "restore_hits", "all")

"""A level 4 place has DC 12, and attacks at +9. A level 1 party's Dungeon Response DC is 21."""

import pytest

from tests.engine.domains.world import SUCCESS, at_each_edge, face

WELL, DEAD, UNCONSCIOUS = ("free", 15, 0), ("dead", 0, 0), ("free", 0, 0)
LOST, BLOODIED, SURGE, INJURED = ("lost", 15, 0), ("free", 7, 0), ("free", 12, 0), ("free", 15, 4)


def fate(person):
    return person.status, person.hits, person.injury


def wild(by):
    return face(15, by, 9)


def depths(by):
    return face(21, by, 9)


def explore(r, sought="r", **more):
    where = r.wilds(r.a, level=4)
    r.order(r.a.scout, "explore_hex", where, sought, **more)
    return where


def delve(r, aim="tt", **more):
    where = r.wilds(r.a, dungeon=4)
    r.order(r.a.scout, "delve", where, aim, **more)
    return where


@at_each_edge
@pytest.mark.parametrize("sought", ["r", "f"])
def test_explore_a_hex(r, by, grade, sought):
    where = explore(r, sought)
    r.resolve(face(12, by), wild(-1))
    known, land = r.a.own.survey(where), r.world.hexes[where]
    truth, belief = {"r": {"ore": 3}, "f": land.features}, {"r": known.resources, "f": known.features}
    if grade == "failure":
        assert belief[sought] not in (None, truth[sought])
    else:
        learned = {"easy": "", "moderate": sought, "hard": "rf"}[grade]
        assert belief == {key: truth[key] if key in learned else None for key in "rf"}
        assert known.level == (4 if learned else None)


@at_each_edge
def test_wilderness_response(r, by, grade):
    r.a.scout.skills["nature"] = 7
    where = explore(r)
    r.resolve(5, face(17, by, 9), *[1] * (grade in SUCCESS))
    assert fate(r.a.scout) == {"moderate": LOST, "hard": DEAD}.get(grade, WELL)
    bonuses = [(edge.amount, edge.to, edge.hex, edge.until) for edge in r.a.own.edges]
    assert bonuses == [(2, "clearing", where, 2)] * (grade == "failure")
    assert (r.a.own.survey(where).resources is None) == (grade in SUCCESS)


@pytest.mark.parametrize("die", range(1, 7))
@pytest.mark.parametrize(
    ("send", "attack", "fates"),
    [
        (explore, wild(0), [LOST, INJURED, BLOODIED, BLOODIED, BLOODIED, BLOODIED]),
        (explore, wild(5), [DEAD, LOST, INJURED, BLOODIED, BLOODIED, BLOODIED]),
        (delve, depths(-1), [DEAD, LOST, UNCONSCIOUS, BLOODIED, BLOODIED, SURGE]),
        (delve, depths(0), [DEAD, DEAD, LOST, LOST, UNCONSCIOUS, BLOODIED]),
    ],
)
def test_each_face_of_the_d6_has_its_fate(r, send, attack, fates, die):
    send(r)
    r.resolve(face(12, -1), attack, die)
    assert fate(r.a.scout) == fates[die - 1]


@at_each_edge
@pytest.mark.parametrize("aim", ["tt", "mm"])
def test_explore_a_dungeon(r, by, grade, aim):
    where, results = delve(r, aim), {"moderate": 1, "hard": 2}.get(grade, 0)
    parcels = results * (aim == "tt")
    r.resolve(face(12, by), depths(-6), *[3] * parcels)
    assert (-r.a.spent, r.a.own.survey(where).mapped) == (252 * parcels, results - parcels)
    assert [bool(item.curse) for item in r.a.scout.items] == [True] * (grade == "failure")
    assert r.a.own.trouble == 0
    r.resolve()
    assert r.a.own.trouble == (grade == "failure")


@at_each_edge
def test_dungeon_response(r, by, grade):
    delve(r)
    r.resolve(face(12, -1), depths(by), *[6] * (grade in ("easy", "moderate")))
    assert fate(r.a.scout) == {"failure": WELL, "easy": SURGE, "moderate": BLOODIED, "hard": DEAD}[grade]


def test_the_odds_of_a_delve_give_the_chance_and_the_risk(r):
    """+5 meets DC 12 from a 7 up. At +9 the dungeon comes within 5 of DC 21 from a 7 up too."""
    delve(r)
    assert r.odds(r.a.scout) == "70% success, 70% risk of harm"


def test_the_worst_delver_rolls_and_the_party_faces_its_average_level(r):
    delve(r, helpers=[r.a.ruler])
    r.resolve(1, face(12, -1, 0), face(22, -1, 9), 4, 6)
    assert (r.a.spent, r.a.scout.hits, r.a.ruler.hits) == (0, 7, 19)


def test_loot_comes_home_from_a_party_that_dies(r):
    delve(r)
    r.resolve(face(12), depths(5), 1)
    assert (-r.a.spent, r.a.own.person(r.a.scout.id)) == (84, None)


def test_a_mapped_floor_adds_2(r):
    r.a.own.surveys[delve(r)].mapped = 1
    r.resolve(face(12, -2), 1, 1)
    assert -r.a.spent == 84


def test_with_nothing_left_to_map_treasure_is_found_instead(r):
    known = r.a.own.surveys[delve(r, "mm")]
    known.mapped = 3
    r.resolve(face(12, -6), 1, 1)
    assert (known.mapped, -r.a.spent) == (3, 84)


def test_the_lost_are_found_by_exploring_that_place(r):
    where = explore(r)
    r.resolve(face(12), wild(0), 1)
    r.a.engineer.skills["nature"] = 5
    r.order(r.a.engineer, "explore_hex", where, "r")
    r.resolve(face(12), wild(-1))
    assert r.a.scout.status == "free"


def test_the_lost_are_not_found_anywhere_else(r):
    r.a.engineer.status, r.a.engineer.lost_in = "lost", r.b.own.seat
    explore(r)
    r.resolve(face(12), wild(-1))
    assert r.a.engineer.status == "lost"


def test_the_hurt_recover_a_quarter_in_a_quiet_month(r):
    explore(r)
    r.resolve(face(12), wild(0), 6)
    r.resolve()
    assert r.a.scout.hits == 7 + 3


def test_a_dungeon_that_was_only_a_rumour_costs_the_month(r):
    where = delve(r)
    r.world.hexes[where].features.dungeon = 0
    r.resolve()
    assert (r.a.own.survey(where).features, fate(r.a.scout)) == (None, WELL)


def test_a_party_that_dies_while_mapping_sends_nothing_home(r):
    delve(r, "mm")
    r.resolve(face(12, 5), depths(5), seeded=True)
    assert r.a.spent == 0


def test_the_wild_is_not_fooled_by_a_fake_scout(r):
    r.edit(r.a.scout, "shams", "fake")
    explore(r)
    r.resolve(10, face(10, 0, 9), seeded=True)
    assert fate(r.a.scout) != WELL

"""An uncommon level 1 journeyman, sought among 300 people by word of mouth, has DC 12 and Will 13."""

import pytest

from engine.core.errors import Refusal
from tests.engine.domains.world import TAX, at_each_edge, face

USUAL = {"skill": "nature", "rank": "journeyman", "level": 1, "methods": "-"}


def recruit(r, **picks):
    r.order(r.a.ruler, "recruit", *(USUAL | picks).values())


def hired(r):
    return r.a.own.people[5:]


def shams(r):
    return list(r.world.secrets[r.a.id].shams.values())


@pytest.mark.parametrize(
    ("change", "modifier"),
    [
        *(({"skill": k}, n) for k, n in {"athletics": -5, "engineering": 0, "heal": 5, "arcana": 10}.items()),
        *(({"rank": k}, n) for k, n in {"apprentice": -2, "master": 5, "grand": 10}.items()),
        *(({"level": k}, n) for k, n in enumerate((0, 0, 2, 2, 5, 5, 10, 10, 15, 15, 20, 20), 1)),
        *(({"methods": k}, n) for k, n in {"n": -2, "c": -2, "t": -2, "a": -2, "ncta": -8}.items()),
        *(({"population": k}, 5) for k in (3, 10, 100)),
        *(
            ({"population": k}, n)
            for k, n in {101: 2, 500: 2, 5000: 0, 5001: -2, 10000: -2, 10001: -5}.items()
        ),
        ({"skill": "religion", "rank": "apprentice", "level": 3, "methods": "nc", "population": 50}, 11),
    ],
    ids=str,
)
@pytest.mark.parametrize("by", [-1, 0])
def test_each_modifier_moves_the_dc_to_locate(r, change, modifier, by):
    picks = dict(change)
    r.a.own.population = picks.pop("population", 501)
    skill = max(modifier, 0)
    r.a.ruler.skills["diplomacy"] = skill
    recruit(r, **picks)
    r.resolve(face(10 + modifier, by, skill), *[10, 1] * (by == 0))
    assert (len(hired(r)), shams(r)) == (by + 1, [])


@at_each_edge
def test_locate_a_specialist(r, by, grade):
    recruit(r)
    rest = {"failure": [face(13), 1, 5], "easy": [], "moderate": [face(13), 5], "hard": [5]}[grade]
    r.resolve(face(12, by), *rest)
    assert [person.wage for person in hired(r)] == {"easy": [], "hard": [9]}.get(grade, [18])
    assert shams(r) == ["fake"] * (grade == "failure")


@at_each_edge
def test_negotiation(r, by, grade):
    recruit(r)
    r.resolve(face(12), face(13, by), 5)
    wage = {"failure": 72, "easy": 36, "moderate": 18, "hard": 9}[grade]
    assert ([person.wage for person in hired(r)], r.a.spent) == ([wage], 0)
    r.resolve()
    assert r.a.own.gp == 500 + TAX + 306 - wage


@pytest.mark.parametrize(
    ("rank", "skill"), [("apprentice", 2), ("journeyman", 5), ("master", 7), ("grand", 10)]
)
def test_a_hire_has_the_skill_and_level_that_were_sought(r, rank, skill):
    r.a.ruler.skills["diplomacy"] = 10
    recruit(r, rank=rank, level=2)
    r.resolve(20, 1)
    assert [(person.skills, person.level) for person in hired(r)] == [({"nature": skill}, 2)]


def test_nobody_above_level_20_is_for_hire(r):
    recruit(r, level=20)
    with pytest.raises(Refusal):
        recruit(r, level=21)


def false_hire(r, die):
    recruit(r)
    r.resolve(face(12, -6), face(13), die, 5)
    return hired(r)[0]


@pytest.mark.parametrize(("die", "skill"), [(1, 0), (2, 2)], ids=["fake", "charlatan"])
@pytest.mark.parametrize("by", [-1, 0])
def test_a_fake_and_a_charlatan_roll_with_their_true_skill(r, die, skill, by):
    scout, where = false_hire(r, die), r.wilds(r.a)
    r.order(scout, "explore_hex", where, "r")
    r.resolve(face(10, by, skill), 1)
    assert r.a.own.survey(where).resources == ({"ore": 3} if by == 0 else None)


@pytest.mark.parametrize(
    ("die", "trouble", "stock", "paid", "stays", "masters"),
    [(3, 1, 10, 18, True, 0), (4, 0, 9, 18, True, 0), (5, 0, 10, 54, False, 0), (6, 0, 10, 18, True, 1)],
    ids=["rogue", "thief", "con artist", "spy"],
)
def test_each_other_false_hire_does_their_mischief(r, die, trouble, stock, paid, stays, masters):
    person = false_hire(r, die)
    due = r.a.own.gp + r.a.own.population
    r.resolve()
    assert (r.a.own.trouble, sum(r.a.own.stocks.values()), due - r.a.own.gp) == (trouble, stock, paid)
    assert (person in r.a.own.people, sum(len(side.own.informants) for side in r.sides)) == (stays, masters)


def test_counter_intel_uncovers_a_false_hire(r):
    person = false_hire(r, 3)
    r.order(r.a.warden, "counter_intel")
    r.resolve(face(10))
    assert (person.status, r.a.own.trouble) == ("captive", 0)


@pytest.mark.parametrize(
    ("die", "skills"), [(1, {}), (2, {"nature": 2}), (3, {"nature": 5})], ids=["fake", "charlatan", "rogue"]
)
def test_brainwashing_a_false_hire_teaches_them_nothing(r, die, skills):
    person = false_hire(r, die)
    r.order(r.a.warden, "counter_intel")
    r.resolve(face(10))
    r.order(r.a.warden, "brainwash", person)
    r.resolve(20)
    assert (person.status, person.skills, shams(r)) == ("free", skills, [])

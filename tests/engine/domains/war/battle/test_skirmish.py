"""Forces as people type them for /battle, and the estimate."""

import re

import pytest
from msgspec.structs import replace

from engine.core.errors import Refusal
from engine.core.saved import copied
from engine.domains.war.battle.skirmish import estimate
from engine.domains.war.battle.typed_forces import read_side
from tests.engine.domains.war.field import BOOK, typed
from tests.engine.domains.world import text_of

CLEAN = "30 spearmen level 2, 5 knights level 4 ac 20, skill 5, fortify"


def army(text):
    """All but the names."""
    side = read_side(BOOK, text, True)
    return replace(side, name="", troops=[replace(troop, name="") for troop in side.troops])


def test_the_clean_form():
    side = read_side(BOOK, f"Red Company: {CLEAN}", True)
    troops = [(len(t.fighters), t.level, t.ac, t.fighters[0].hits, t.fighters[0].damage) for t in side.troops]
    assert troops == [(10, 2, 16, 20, 8)] * 3 + [(5, 4, 20, 30, 10)]
    assert (side.name, side.skill, side.doctrine.stance) == ("Red Company", 5, "fortify")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.upper(),
        CLEAN.replace(", ", ","),
        CLEAN.replace(", ", "; "),
        CLEAN.replace(", ", "\n"),
        CLEAN.replace(", ", " and "),
        CLEAN.replace(", ", " & "),
        CLEAN.replace(", ", " + "),
        f"  {CLEAN.replace(' ', '  ')}.",
        "fortify, skill +5, 3 units of spearmen lvl 2, 5 knights AC 20 L4",
        "30 spearmen (level 2), 5 knights (level 4, ac 20), skill: 5, fortify",
        "30 spearmen [level 2]; 5 knights [level=4; ac=20]; skill=5; fortify",
        "30x spearmen, level 2, 5 x knights, level 4, ac 20, skill 5, fortify,",
        "level 2 spearmen x30, 5 4th-level knights with ac 20, skill 5, fortify",
    ],
)
def test_other_ways_of_writing_it(text):
    assert army(text) == army(CLEAN)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("30 spearmen / 5 knights", "30 spearmen, 5 knights"),
        ("30 spearmen. 5 knights.", "30 spearmen, 5 knights"),
        ("30 spearmen level 2 skill 5", "30 spearmen level 2, skill 5"),
        ("spearmen (30)", "30 spearmen"),
        ("spearmen: 30", "30 spearmen"),
        ("1,000 spearmen", "100 units"),
        ("30 spearmen 18 ac 20 hits", "30 spearmen ac 18 hits 20"),
        ("30 spearmen, withdraw at 50 %", "30 spearmen, withdraw at 50%"),
        ("30 level 2 spearmen", "30 spearmen level 2"),
        ("5 level 4 knights", "5 knights level 4"),
        ("spearmen: 30 level 2", "30 spearmen level 2"),
        ("30 spearmen, 2 advantages", "30 spearmen, advantage 2"),
        ("30 spearmen, advantage", "30 spearmen, advantage 1"),
        ("30 spearmen, 60 walls", "30 spearmen, walls 60"),
        ("30 spearmen, fortified", "30 spearmen, fortify"),
        ("30 spearmen, manouvre", "30 spearmen, manoeuvre"),
        ("30 spearmen, in cover", "30 spearmen, cover"),
        ("30 spearmen, on patrol", "30 spearmen, patrol"),
        ("30 spearmen, never withdraw", "30 spearmen"),
        ("30 spearmen, darkness", "30 spearmen"),
        ("30 spearmen, (fortify)", "30 spearmen, fortify"),
        ("30 spearmen level 2 fortify", "30 spearmen level 2, fortify"),
        ("30 spearmen (cornered)", "30 spearmen, cornered"),
        ("thirty spearmen", "30 spearmen"),
        ("two units of spearmen", "20 spearmen"),
        ("30 spearmen level two", "30 spearmen level 2"),
        ("a dragon level 10", "1 dragon level 10"),
        ("skill: 5, 30 spearmen", "30 spearmen, skill 5"),
        ("spearmen level: 2", "spearmen level 2"),
        ("level 2, 30 spearmen", "30 spearmen level 2"),
    ],
)
def test_a_force_is_read_as_meant_or_refused(text, meant):
    try:
        read = army(text)
    except Refusal as refusal:
        assert "“" in str(refusal), "the refusal quotes what it could not read"
    else:
        assert read == army(meant)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no soldiers"),
        ("skill 5, fortify", "no soldiers"),
        ("0 spearmen", "from 1 soldier"),
        ("101 units", "100 units"),
        ("60 units, 41 units", "100 units"),
        ("9" * 5000 + " spearmen", "100 units"),
        ("spearmen level 0", "level must be"),
        ("spearmen level 31", "level must be"),
        ("spearmen hits -3", "hits must be"),
        ("spearmen damage 1d8", "1d8"),
        ("spearmen, advantage 11", "limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        army(text)


def chances(battle):
    return [float(figure) for figure in re.findall(r"([\d.]+)%", text_of([estimate(BOOK, battle)]))]


def test_the_estimate_leaves_the_forces_alone_and_favours_the_stronger():
    battle = typed("60 knights level 10", "5 peasants, cornered")
    before = copied(battle)
    assert chances(battle) == [100, 0, 0]
    assert battle == before


def test_the_estimate_matches_odds_that_can_be_counted():
    # Nobody is hurt, and only morale ends it: each breaks on 1 to 4. Of the rounds that end it, 4 × 16 of
    # 144 go to each side and 16 to neither. Rallying lowers the last a little, and keeps the two equal.
    first, second, nobody = chances(typed("25 men damage 0, fortify", "25 men damage 0"))
    assert (first, second, nobody) == pytest.approx((44.4, 44.4, 11.1), abs=5)

"""The ten steps of strategic combat, with no map."""

import random

import pytest

from engine.core.dice.rolling import Dice
from engine.domains.war.battle.rounds import level_of, take_damage
from engine.domains.war.battle.skirmish import fight_out
from engine.domains.war.battle.state import Battle
from tests.engine.domains.war.field import BOOK, armour_met, fight_round, rolled, strengths, typed
from tests.engine.domains.world import at_each_edge

TOUGH = "10 men hits 1000"
"""Level 1: +6 to attack, AC 15, 70 damage, and DC 10 to face. Nobody falls for many rounds."""


def dealt(fought):
    """The damage of each attack, as the report gives it."""
    return [int(roll.outcome.split()[-2]) for roll in rolled([fought], "attack")]


def test_a_three_round_battle_worked_out_from_the_rulebook():
    # Red: 4 units of level 2, each of 10 × 20 hits and 10 × 8 damage, AC 16. Attack 2 + 5, +2 for the
    # advantage and +2 for the skill: +11. Contact and morale +3.
    # Blue: 5 units of level 1, each of 10 × 15 hits and 10 × 8 damage, AC 15. Attack +6, checks +0.
    # Every contact and morale DC is 10. Each side's first unit still standing takes the brunt.
    battle = typed(
        "Red: 40 spearmen level 2, skill 3, advantage 1, manoeuvre, weakest first",
        "Blue: 50 militia damage 8, fortify, weakest first",
    )
    red, blue = battle.sides

    # Contact: Red 7 + 3 = 10, so +2 to attack. Blue 9, so no +2 AC.
    # Red 7 + 13 = 20 against 15 is Hard: 320 × 1.25 = 400. The Concentrated 200 ends Blue's first unit and
    # spills 50 into the second. The Distributed 200 is 50 for each of four.
    # Blue 4 + 6 = 10 against 16 is a Failure: 400 × 0.5 = 200. That is 100 on the first, then 25 each.
    # Morale: Red 12 + 3 = 15, rallied. Blue 5, shaken.
    first = fight_round(battle, 7, 9, 7, 4, 12, 5)
    assert dealt(first) == [400, 200]
    assert (strengths(red), strengths(blue)) == ([75, 175, 175, 175], [0, 50, 100, 100, 100])
    assert (red.rallied, red.shaken, blue.rallied, blue.shaken) == (True, False, False, True)

    # Standing: Red 4 + 9 + 9 + 9 = 31, for 248 damage. Blue 4 + 7 + 7 + 7 = 25, for 200.
    # Contact: Red 2 + 3 + 2 rallied = 7, which fails. Blue 10, so AC 17.
    # Red 1 + 11 + 2 rallied + 2 shaken = 16 against 17 is Easy: 248 × 0.75 = 186. The Concentrated 93 ends
    # the second unit and spills 43 into the third. The Distributed 93 is 31 for each of three.
    # Blue 9 + 6 = 15 against 16 is Easy: 150. The first unit's 75 hits go, then 25 for each of three.
    # Morale: Red 5 + 3 + 2 = 10 and Blue 10, both steady.
    second = fight_round(battle, 2, 10, 1, 9, 5, 10)
    assert [roll.total for roll in rolled([second], "attack")] == [16, 15]
    assert dealt(second) == [186, 150]
    assert (strengths(red), strengths(blue)) == ([0, 150, 150, 150], [0, 0, 26, 69, 69])
    assert not any((red.rallied, red.shaken, blue.rallied, blue.shaken))

    # Standing: Red 3 × 8 = 24, for 192. Blue 2 + 5 + 5 = 12, for 96.
    # Contact: Red 7 + 3 = 10, so +2. Blue 3.
    # Red 2 + 13 = 15 against 15 is Moderate: 192 on 164 hits, with 28 of overkill.
    # Blue strikes as it falls: 15 + 6 = 21 against 16 is Hard, 96 × 1.25 = 120. That is 60, then 20 each.
    third = fight_round(battle, 7, 3, 2, 15)
    assert dealt(third) == [192, 120]
    assert (strengths(red), strengths(blue)) == ([0, 70, 130, 130], [0] * 5)
    assert (red.ending, blue.ending, battle.round) == ("held", "defeated", 3)


CONTACT = {
    ("fortify", "fortify"): (False, "armour"),
    ("fortify", "manoeuvre"): (True, "armour"),
    ("fortify", "withdraw"): (False, None),
    ("manoeuvre", "fortify"): (True, "attack"),
    ("manoeuvre", "manoeuvre"): (True, "attack"),
    ("manoeuvre", "withdraw"): (True, "free attack"),
    ("withdraw", "fortify"): (False, "away"),
    ("withdraw", "manoeuvre"): (True, "away"),
    ("withdraw", "withdraw"): (False, "away"),
}
"""Whether the first stance needs a check against the second, and what it wins."""


@pytest.mark.parametrize("faces", [(9, 9), (9, 10), (10, 9), (10, 10)])
@pytest.mark.parametrize("stances", CONTACT)
def test_the_contact_table(stances, faces):
    battle = typed(*(f"{TOUGH}, {stance}" for stance in stances))
    cells = CONTACT[stances], CONTACT[stances[::-1]]
    checks = [face for face, (check, _) in zip(faces, cells, strict=True) if check]
    won = [
        prize if face == 10 or not check else None for face, (check, prize) in zip(faces, cells, strict=True)
    ]
    melee = "away" not in won
    fought = [fight_round(battle, *checks, *[10] * (won.count("free attack") + 4 * melee))]
    for side, ours, theirs in zip(battle.sides, won, won[::-1], strict=True):
        blows = [(roll.total, armour_met(roll)) for roll in rolled(fought, f"{side.name}, attack")]
        assert blows == [(16 + 2 * (ours == "attack"), 15 + 2 * (theirs == "armour"))] * melee
        free = [roll.total for roll in rolled(fought, f"{side.name}, free attack")]
        assert free == [18] * (ours == "free attack")
        assert side.ending == ("" if melee else "withdrew" if ours == "away" else "held")


def test_the_pursuers_free_attack_lands_before_the_escape():
    battle = typed("10 men", "10 men, withdraw")
    fight_round(battle, 10, 10, 7)
    assert [(side.hits, side.ending) for side in battle.sides] == [(150, "held"), (80, "withdrew")]


@pytest.mark.parametrize(("level", "dc"), [(3, 10), (4, 12), (7, 14), (30, 28)])
@pytest.mark.parametrize("by", [-1, 0])
def test_contact_adds_skill_and_patrol_against_the_other_sides_level(level, dc, by):
    battle = typed("10 men, skill 6, patrol, withdraw", f"1 man level {level} hits 1 damage 0, manoeuvre")
    fight_round(battle, dc - 8 + by, 1, *[10, 10] * (by < 0))
    assert battle.sides[0].ending == ("withdrew" if by == 0 else "held")


@at_each_edge
def test_the_damage_multiplier_rounds_down(by, grade):
    battle = typed(f"{TOUGH}, fortify", TOUGH)
    fight_round(battle, 17 + by - 6, 10, 10, 10)
    assert 10_000 - battle.sides[1].hits == {"failure": 35, "easy": 52, "moderate": 70, "hard": 87}[grade]


@pytest.mark.parametrize(
    ("ours", "theirs", "darkness", "attack", "armour"),
    [
        ("advantage 2", "", False, 4, 0),
        ("skill 7", "", False, 2, 0),
        ("", "defence 3", False, 0, 6),
        ("", "cover", False, 0, 5),
        ("", "walls 60", False, 0, 5),
        ("", "walls 60, cover", False, 0, 5),
        ("", "", True, 0, 5),
        ("", "cover, defence 1", True, 0, 12),
    ],
)
def test_attack_and_defence_modifiers(ours, theirs, darkness, attack, armour):
    fought = fight_round(typed(f"{TOUGH}, fortify, {ours}", f"{TOUGH}, {theirs}", darkness), 10, 10, 10, 10)
    blow, answer = rolled([fought], "attack")
    assert (blow.total, armour_met(blow), armour_met(answer)) == (16 + attack, 17 + armour, 17 + 5 * darkness)


@at_each_edge
def test_the_morale_table(by, grade):
    battle = typed(f"{TOUGH}, fortify", TOUGH)
    attackers, defenders = battle.sides
    fought = fight_round(battle, 11, 11, 10, 10 + by, *[7] * (grade == "failure"))
    if grade == "failure":
        assert rolled([fought], "free attack")[0].total == 7 + 6 + 2
        assert (attackers.ending, defenders.ending, defenders.hits) == ("held", "routed", 10_000 - 140)
        return
    totals = [roll.total for roll in rolled([fight_round(battle, 10, 10, 10, 10)], "")]
    rallied, shaken = 2 * (grade == "hard"), 2 * (grade == "easy")
    assert (totals[0], totals[1], totals[3]) == (16 + shaken, 16 + rallied, 10 + rallied)
    assert [roll.total for roll in rolled([fight_round(battle, 10, 10, 10, 10)], "")] == [16, 16, 10, 10]


def test_a_side_that_cannot_flee_surrenders_and_is_spared_the_free_attack():
    battle = typed(f"{TOUGH}, fortify", f"{TOUGH}, cornered, withdraw")
    fight_round(battle, 11, 11, 10, 4)
    assert [(side.ending, side.hits) for side in battle.sides] == [("held", 9930), ("surrendered", 9930)]


def test_both_sides_can_fall_together():
    battle = typed("10 men hits 1, fortify", "10 men hits 1")
    fight_round(battle, 1, 1)
    assert [side.ending for side in battle.sides] == ["defeated", "defeated"]


def test_both_withdraw_after_twenty_rounds():
    battle = typed(f"{TOUGH}, fortify", TOUGH)
    assert len(fight_out(BOOK, battle, Dice(b"", [10] * 80))) == 20
    assert [side.ending for side in battle.sides] == ["withdrew", "withdrew"]


def test_the_level_is_averaged_over_the_soldiers_still_fighting():
    side = typed("20 men, 5 knights level 9, weakest first", TOUGH).sides[0]
    assert level_of(side) == (20 + 45) // 25
    for fighter in side.troops[0].fighters:
        fighter.hits = 0
    assert level_of(side) == (10 + 45) // 15


def test_an_odd_point_is_concentrated_and_the_worst_hurt_fall_first():
    side = typed("20 men", TOUGH).sides[0]
    side.front, side.troops[1].fighters[9].hits = [1], 4
    take_damage(side, 21)
    assert strengths(side) == [150 - 5, 139 - 11 - 5]
    assert sorted(fighter.hits for fighter in side.troops[1].fighters)[:3] == [0, 3, 15]


@pytest.mark.parametrize(("engines", "left"), [("", 20), ("siege 16", 8), ("siege 40", 0)])
def test_only_engines_harm_walls_and_a_breach_ends_the_cover(engines, left):
    battle = typed(f"{TOUGH} {engines}, fortify", f"{TOUGH}, walls 20")
    fight_round(battle, 11, 11, 10, 10)
    assert battle.sides[1].walls == left
    assert armour_met(rolled([fight_round(battle, 11, 11, 10, 10)], "attack")[0]) == 17 + 5 * bool(left)


def test_a_doctrine_withdraws_once_below_its_share_of_hits():
    battle = typed("10 men damage 1, fortify", "10 men hits 2 damage 0, withdraw at 50%")
    for left in (10, 5):
        fight_round(battle, 11 if left == 10 else 1, 10, 10, 10)
        assert (battle.sides[1].hits, battle.over) == (left, False)
    fight_round(battle)
    assert battle.sides[1].ending == "withdrew"


def any_battle(seed):
    luck = random.Random(seed)
    traits = "skill 9, advantage 1, defence 2, cover, walls 30, patrol, cornered, fortify, manoeuvre"
    traits += ", withdraw, withdraw at 50%, weakest first"

    def side():
        troops = [
            f"{luck.randint(1, 25)} men level {luck.randint(1, 6)} damage {luck.randint(0, 12)}"
            f" siege {luck.choice((0, 15))} hits {luck.choice((1, 15, 40, 500))}"
            for _ in range(luck.randint(1, 3))
        ]
        return ", ".join(troops + luck.sample(traits.split(", "), luck.randint(0, 4)))

    return typed(side(), side(), luck.random() < 0.2)


@pytest.mark.parametrize("seed", range(60))
def test_every_battle_ends_and_damage_is_wasted_only_on_a_unit_that_falls(seed):
    battle = any_battle(seed)
    for _ in range(20):
        troops = [troop for side in battle.sides for troop in side.troops if troop.hits]
        before = sum(troop.hits for troop in troops)
        damage = sum(dealt(fight_round(battle, seed=b"%d" % seed)))
        wasted = damage - (before - sum(troop.hits for troop in troops))
        assert wasted == 0 if all(troop.hits for troop in troops) else wasted >= 0
        if battle.over:
            break
    assert all(side.ending and (side.ending == "defeated") == (not side.hits) for side in battle.sides)
    assert [side.ending for side in battle.sides] != ["held", "held"]


@pytest.mark.parametrize("seed", range(60))
def test_swapping_the_sides_mirrors_the_result(seed):
    battle, other = any_battle(seed), any_battle(seed)
    mirror = Battle(sides=other.sides[::-1], darkness=other.darkness)
    for each in (battle, mirror):
        fight_out(BOOK, each, Dice(b"%d" % seed))
    assert (mirror.sides[::-1], mirror.round) == (battle.sides, battle.round)

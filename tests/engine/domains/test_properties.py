"""What holds in every month, however it is played."""

import random
import re
from collections import Counter
from fractions import Fraction

import pytest

from engine.core.report import Changed, Rolled
from engine.core.saved import copied, encode
from engine.domains.autoplay import AutoRuler
from engine.domains.pages.sheets import SHEETS
from engine.domains.planning.difficulty import guess, odds_of
from engine.domains.planning.plan import Plan
from tests.engine.domains.world import RULES, WorldTable, face, text_of

VALUES = {
    "gp": 1,
    **dict.fromkeys(("food", "hides", "lumber", "ore", "herbs", "stone"), 70),
    **dict.fromkeys(("leather", "metal", "components"), 105),
    **dict.fromkeys(("goods", "weapons", "armour"), 140),
    "coin": 210,
}


def give_random_orders(r, ruler):
    for side in (r.a, r.b, r.c):
        for command in ruler.month(r.position, side.id, sites_too=True):
            r.do(command, by=side.actor)


def holdings(r):
    return {(side.id, key): side.own.amount(key) for side in r.sides for key in VALUES}


def worth(r, *sides):
    return sum(side.own.amount(key) * value for side in sides for key, value in VALUES.items())


@pytest.mark.parametrize("seed", range(3))
def test_random_play_stays_sound_and_the_report_explains_every_change(seed):
    r, ruler = WorldTable(upkeep=True, seed=b"%d" % seed), AutoRuler(seed, careful=False)
    for side in r.sides:
        side.own.doctrine.by_hand = False
    for _ in range(8):
        give_random_orders(r, ruler)
        held = holdings(r)
        r.resolve(seeded=True)
        for line in (line for section in r.report.sections for line in section.lines):
            if isinstance(line, Changed) and line.stat in VALUES:
                assert held[line.subject, line.stat] == line.before
                held[line.subject, line.stat] = line.after
        assert held == holdings(r)
    assert copied(r.state).domains == r.world


@pytest.mark.parametrize("seed", range(10))
def test_theft_trade_and_production_keep_the_worlds_worth(seed):
    r, luck = WorldTable(seed=b"%d" % seed), random.Random(seed)
    players = [r.a, r.b, r.c]
    for side in players:
        side.own.stocks = {key: luck.randrange(4, 9) / 2 for key in VALUES if key != "gp"}
        works = r.site(side, luck.choice(("Tannery", "Smelter", "Mint", "Armoury")))
        r.order(works, "collect", 1)
        r.order(side.farm, "collect", luck.randint(1, 4))
        r.order(side.spy, "theft", luck.choice([s for s in players if s is not side]), "food")
    r.order(r.a.ruler, "trade", r.b, "ore", "coin", 2, 1)
    r.order(r.b.ruler, "trade", r.a, "coin", "ore", 1, 2)
    before = worth(r, *players)
    r.resolve(*(luck.randint(9, 20) for _ in players))
    assert worth(r, *players) == before + 3 * 300


@pytest.mark.parametrize("seed", range(4))
def test_the_sequence_in_which_orders_arrive_changes_nothing(seed):
    def month(shuffle):
        r = WorldTable(upkeep=True, seed=b"%d" % seed)
        r.give(r.c, "intel", r.a.spy)
        orders = [
            (r.a.spy, "theft", r.b, "food"),
            (r.b.spy, "sabotage", r.a, r.a.farm),
            (r.c.spy, "assassinate", r.a, r.a.spy),
            (r.b.warden, "bodyguard", r.b.town),
            (r.a.warden, "counter_intel"),
            (r.a.ruler, "alliance", r.c),
            (r.c.ruler, "alliance", r.a),
            (r.b.ruler, "recruit", "nature", "apprentice", 1, "n"),
        ]
        for side in (r.a, r.b, r.c):
            orders += [(side.farm, "collect", 2), (side.camp, "collect", 2), (side.market, "sell", "food", 2)]
            orders += [(side.scout, "explore_hex", r.wilds(side), "r")]
            orders += [(side.engineer, "build", "quarry", side.own.seat)]
        random.Random(shuffle).shuffle(orders)
        for order in orders:
            r.order(*order)
        r.resolve(seeded=True)
        return encode(r.state), r.state.orders, r.report

    assert month(1) == month(2) == month(3)


def all_that_is_seen(r):
    return r.told(r.a) + text_of(draw(r.sight(r.a)) for _, draw in SHEETS.values())


@pytest.mark.parametrize("die", range(1, 7))
def test_a_false_hire_reads_exactly_like_a_true_one(die):
    def seen(*faces):
        r = WorldTable()
        r.order(r.a.ruler, "recruit", "nature", "journeyman", 1, "-")
        r.resolve(*faces)
        return all_that_is_seen(r), r.a.own

    assert seen(face(12, -6), 10, die, 3) == seen(face(12), 10, 3)


def test_bad_leads_read_exactly_like_finding_nobody():
    def seen(roll):
        r = WorldTable()
        r.c.spy.planted_in = r.a.id
        r.order(r.a.warden, "counter_intel")
        r.resolve(roll)
        return all_that_is_seen(r), r.a.own

    assert seen(face(15, -6)) == seen(face(15, -1))


@pytest.mark.parametrize("seed", range(5))
def test_a_false_survey_reads_exactly_like_a_true_one_of_such_a_hex(seed):
    lied, true = WorldTable(seed=b"%d" % seed), WorldTable(seed=b"%d" % seed)
    where = lied.wilds(lied.a, level=4)
    lied.order(lied.a.scout, "explore_hex", where, "r")
    lied.resolve(1, 3)
    lie, land = lied.a.own.survey(where), true.world.hexes[where]
    land.level, land.resources, land.features = lie.level, lie.resources, lie.features or land.features
    true.order(true.a.scout, "explore_hex", where, "r")
    true.resolve(20 if lie.features else 7, 3)
    assert all_that_is_seen(lied) == all_that_is_seen(true)


@pytest.mark.parametrize("seed", range(5))
def test_a_wrong_accusation_reads_exactly_like_a_true_one(seed):
    def question(r, roll):
        r.give(r.a, "prisoners", r.b.spy)
        r.order(r.a.warden, "reveal_spies", r.b.spy)
        r.resolve(roll)
        return all_that_is_seen(r)

    lied, true = WorldTable(seed=b"%d" % seed), WorldTable(seed=b"%d" % seed)
    lie, accused = question(lied, 1), lied.a.own.prisoners[-1]
    true.give(true.sides[accused.master - 1], "informants", true.a.own.person(accused.id))
    assert lie == question(true, face(13))


def interrogate(seed, roll, target, *picks):
    r = WorldTable(seed=b"%d" % seed)
    r.give(r.a, "prisoners", r.b.spy)
    r.order(r.a.warden, "reveal_info", r.b.spy, r.b, getattr(r.b, target), *picks)
    r.resolve(roll)
    return r


@pytest.mark.parametrize("seed", range(5))
def test_false_information_has_the_shape_of_true_information(seed):
    def shape(roll):
        r = interrogate(seed, roll, "ruler", "l", "at")
        assert not any(isinstance(line, Rolled) for s in r.report.seen_by(r.a.actor) for line in s.lines)
        return re.sub(r"\d+|human\b|dwarf|elf|halfling", "_", all_that_is_seen(r))

    assert shape(1) in (shape(face(13)), shape(face(13, 5)))


def test_a_lie_does_not_contradict_what_everyone_knows():
    r = interrogate(0, 1, "farm", "l", "ps")
    assert r.a.own.dossiers[r.b.farm.id].level == 4


def outlying_farm(r):
    return r.a.spy, "gather_intel", r.b, r.site(r.b, f"Farm at {r.wilds(r.b)}"), "l", "ps"


def known_hex(r):
    where = r.wilds(r.a, level=5)
    r.a.own.surveys[where].level = 5
    return r.a.scout, "explore_hex", where, "r"


def alerted_target(r):
    r.give(r.a, "intel", r.b.scout)
    r.order(r.a.spy, "assassinate", r.b, r.b.scout)
    r.resolve(1)
    return r.a.spy, "assassinate", r.b, r.b.scout


@pytest.mark.parametrize(
    "scene",
    [
        pytest.param(lambda r: (r.a.spy, "theft", r.b, "any"), id="theft"),
        pytest.param(lambda r: (r.a.spy, "sabotage", r.b, r.b.market), id="sabotage"),
        pytest.param(lambda r: (r.a.spy, "cause_trouble", r.b, r.b.farm), id="cause trouble"),
        pytest.param(lambda r: (r.a.ruler, "force_labour", r.a.farm), id="force labour"),
        pytest.param(lambda r: (r.a.ruler, "alliance", r.g), id="alliance"),
        pytest.param(lambda r: (r.a.ruler, "recruit", "heal", "master", 3, "nc"), id="recruit"),
        pytest.param(lambda r: (r.a.scout, "delve", r.wilds(r.a, dungeon=7), "tt"), id="delve"),
        known_hex,
        outlying_farm,
        alerted_target,
    ],
)
def test_the_menus_odds_match_the_rolls_when_the_domain_knows_the_truth(scene):
    grades = Counter()
    for roll in range(1, 21):
        r = WorldTable()
        r.order(*scene(r))
        plan = Plan.of(r.sight(r.a), r.state.sheet(r.a.id).orders[0])
        check = RULES.domains.checks[plan.checks[0]]
        odds = odds_of(plan, check, guess(plan))
        r.resolve(roll, seeded=True)
        grades[next(each.outcome for each in r.report.rolls if each.label == check.name).lower()] += 1
    assert odds == {grade: Fraction(grades[grade], 20) for grade in odds}

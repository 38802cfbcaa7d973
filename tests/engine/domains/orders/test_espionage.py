"""A Town is level 7 (DC 14), a Farm level 4 (DC 12, Will 16), and a level 1 person has Will 13."""

import pytest

from engine.core.errors import Refusal
from engine.domains.gm.scenes import GiveLeave
from engine.domains.orders.free_actions import Manage
from engine.domains.state import Item
from tests.engine.domains.world import SUCCESS, WorldTable, at_each_edge, face

TOWN = 14


def edges(side):
    return [(edge.amount, edge.until) for edge in side.own.edges]


def revealed(r):
    """Whether Birch knows of Ash's spy. The grievance and the report have to agree."""
    named = r.a.spy.name + " of Ash" in r.told(r.b)
    assert named == (r.b.own.relation(r.a.id).dispute == "grievance") == (r.a.spy.id in r.b.own.dossiers)
    return named


def send_assassin(r, assassin, target, **more):
    r.give(r.side_of(assassin), "intel", target)
    r.order(assassin, "assassinate", r.side_of(target), target, **more)


@at_each_edge
def test_gain_access(r, by, grade):
    send_assassin(r, r.a.spy, r.b.ruler)
    # The strike falls 2 short of a critical hit, which only the Hard approach makes up.
    r.resolve(face(TOWN, by), *{"moderate": [face(10, -2), 1], "hard": [face(10, -2)]}.get(grade, []))
    assert r.b.ruler.hits == {"moderate": 21, "hard": 14}.get(grade, 25)
    assert ("Someone tried to kill" in r.told(r.b)) == (grade == "failure")
    assert edges(r.b) == [(-2, 2)] * (grade == "failure")


@at_each_edge
def test_slay_target(r, by, grade):
    r.a.spy.skills["stealth"] = 2
    send_assassin(r, r.a.spy, r.b.scout)
    r.resolve(face(TOWN, 0, 2), face(10, by, 2), *[4] * (grade == "easy"))
    assert (r.b.scout.hits, r.b.scout.injury, r.b.scout in r.b.own.people) == {
        "failure": (15, 0, True),
        "easy": (8, 0, True),
        "moderate": (4, 1, True),
        "hard": (0, 0, False),
    }[grade]
    assert ("Someone tried to kill" in r.told(r.b)) == (grade == "failure")
    assert "Ash" not in r.told(r.b)


def test_a_coup_de_grace_short_of_half_full_hits_only_maims(r):
    send_assassin(r, r.a.spy, r.b.ruler)
    r.resolve(face(TOWN), face(10, 5))
    assert (r.b.ruler.hits, r.b.ruler.injury, r.b.ruler.status) == (14, 1, "free")


@pytest.mark.parametrize(("level", "status"), [(4, "free"), (5, "dead")])
def test_a_coup_de_grace_of_exactly_half_full_hits_kills(r, level, status):
    r.a.spy.level, r.b.scout.level, r.b.scout.hits = level, 4, 30
    send_assassin(r, r.a.spy, r.b.scout)
    r.resolve(face(TOWN), face(12, 5))
    assert r.b.scout.status == status


def items(trait, *bonuses):
    return [Item(id=n, name=f"Charm {n}", level=1, trait=trait, bonus=b) for n, b in enumerate(bonuses, 100)]


@pytest.mark.parametrize(
    ("what", "has", "more"),
    [
        ("powers", ("Jab", "Trip"), 2),
        ("feats", ("brutal",), 1),
        ("feats", ("nimble",), 0),
        ("items", items("damage", 1, 2), 2),
        ("items", items("damage", 3, -1, -1), 1),
        ("items", items("will", 2), 0),
        ("adjustments", {"damage": 3}, 3),
    ],
)
def test_powers_feats_the_best_item_and_every_curse_count_towards_damage(r, what, has, more):
    setattr(r.a.spy, what, has)
    send_assassin(r, r.a.spy, r.b.ruler)
    r.resolve(face(TOWN), face(10))
    assert r.b.ruler.hits == 25 - (8 + 2 + 1) - more


@pytest.mark.parametrize(("months", "dc"), [(0, TOWN + 2), (1, TOWN)])
@pytest.mark.parametrize("by", [-1, 0])
def test_a_botched_assassination_adds_2_to_the_dc_for_a_month(r, months, dc, by):
    send_assassin(r, r.a.spy, r.b.ruler)
    r.resolve(1)
    for _ in range(months):
        r.resolve()
    r.order(r.a.spy, "assassinate", r.b, r.b.ruler)
    assert r.odds(r.a.spy).startswith({16: "50%", 14: "60%"}[dc])
    r.resolve(face(dc, by), *([20] if by == 0 else []))
    assert r.b.ruler.hits == (14 if by == 0 else 25)


def test_a_botched_assassination_puts_only_its_target_on_guard(r):
    send_assassin(r, r.a.spy, r.b.ruler)
    r.resolve(1)
    assert robs(r, face(TOWN))


def test_a_slain_ruler_has_a_level_1_heir(r):
    r.b.ruler.hits = 11
    send_assassin(r, r.a.spy, r.b.ruler)
    r.resolve(face(TOWN), face(10))
    heir = r.b.own.person(r.b.own.head)
    assert (heir.level, r.b.own.person(r.b.ruler.id)) == (1, None)
    assert f"{heir.name} now rules Birch" in r.told(r.c)


def test_two_assassins_kill_each_other(r):
    send_assassin(r, r.a.spy, r.b.spy)
    send_assassin(r, r.b.spy, r.a.spy)
    r.resolve(*[face(TOWN), face(10, 5)] * 2)
    assert (r.a.own.person(r.a.spy.id), r.b.own.person(r.b.spy.id)) == (None, None)


def test_an_assassin_does_not_find_a_target_who_is_lost(r):
    send_assassin(r, r.a.spy, r.b.scout)
    r.b.scout.status, r.b.scout.lost_in = "lost", r.b.own.seat
    r.resolve()
    assert "nowhere to be found" in r.told(r.a)


@pytest.mark.parametrize(("lead", "helper"), [(5, 2), (2, 5)])
@pytest.mark.parametrize("by", [-1, 0])
def test_the_worst_assassin_gets_in_and_the_best_strikes(r, lead, helper, by):
    r.a.spy.skills["stealth"], r.a.scout.skills["stealth"] = lead, helper
    send_assassin(r, r.a.spy, r.b.ruler, helpers=[r.a.scout])
    strike = [1, face(10)] if by == 0 else []
    r.resolve(1, face(TOWN, by, 2), *strike)
    assert r.b.ruler.hits == (14 if by == 0 else 25)


def test_the_assassin_who_strikes_deals_their_own_damage(r):
    r.a.scout.skills["stealth"], r.a.scout.level = 7, 3
    send_assassin(r, r.a.spy, r.b.ruler, helpers=[r.a.scout])
    r.resolve(1, face(TOWN), 1, face(10, 0, 7))
    assert r.b.ruler.hits == 25 - (8 + 2 + 3)


@pytest.mark.parametrize("allowed", [None, False, True])
def test_an_assassination_without_intel_needs_the_gms_leave(r, allowed):
    r.order(r.a.spy, "assassinate", r.b, r.b.ruler)
    if allowed is not None:
        r.do(GiveLeave(domain=r.a.id, key=str(r.a.spy.id), allowed=allowed))
    r.resolve(*[face(TOWN), face(10)] * bool(allowed))
    assert r.b.ruler.hits == (14 if allowed else 25)


def test_espionage_needs_a_fitting_skill(r):
    with pytest.raises(Refusal, match="needs"):
        r.order(r.a.scout, "theft", r.b, "any")


def guarded_theft(r):
    r.order(r.b.warden, "bodyguard", r.b.town)
    r.order(r.a.spy, "theft", r.b, "food")


@at_each_edge
def test_uncover_spy(r, by, grade):
    guarded_theft(r)
    # The capture falls 2 short, which only catching the spy in the act makes up.
    r.resolve(face(15, by), *([face(15, -2), 1] if grade in SUCCESS else [face(15)]))
    assert revealed(r) == (grade in SUCCESS)
    assert r.b.own.amount("food") == (4 if grade in SUCCESS else 3)
    assert r.a.spy.status == ("captive" if grade == "hard" else "free")
    assert r.secret_edges(r.a) == [(2, 2)] * (grade == "failure")


@at_each_edge
def test_capture_spy(r, by, grade):
    guarded_theft(r)
    r.resolve(face(15), face(15, by), *[2] * (grade in ("easy", "moderate")))
    assert (r.a.spy.hits, r.a.spy.injury, r.a.spy.status) == {
        "failure": (15, 0, "free"),
        "easy": (10, 0, "free"),
        "moderate": (10, 0, "captive"),
        "hard": (4, 1, "captive"),
    }[grade]
    assert [each.id for each in r.b.own.prisoners] == [r.a.spy.id] * (grade in SUCCESS)


def test_a_guard_sets_the_dc_and_one_who_sees_nothing_reports_nothing(r):
    guarded_theft(r)
    r.resolve(face(15, -1), face(15, -1))
    quiet = WorldTable()
    quiet.order(quiet.b.warden, "bodyguard", quiet.b.town)
    quiet.resolve()
    assert r.told(r.b) == quiet.told(quiet.b)


def test_a_bodyguard_protects_only_their_own_ward(r):
    r.order(r.b.warden, "bodyguard", r.b.camp)
    r.order(r.a.spy, "sabotage", r.b, r.b.farm)
    r.resolve(face(TOWN))
    assert r.b.farm.damaged


@pytest.mark.parametrize("by", [-1, 0])
def test_two_guards_of_one_target_are_a_team_under_the_better(r, by):
    r.b.scout.skills["perception"] = 8
    r.order(r.b.scout, "bodyguard", r.b.town)
    r.order(r.b.warden, "bodyguard", r.b.town)
    assert robs(r, 1, face(15, -1, 8), face(10 + 8, by)) == (by == 0)


def test_a_guards_helper_who_is_unconscious_lends_no_skill(r):
    r.b.scout.skills["perception"] = 8
    r.order(r.b.warden, "bodyguard", r.b.town, helpers=[r.b.scout])
    r.b.scout.hits = 0
    assert robs(r, face(15, -1), face(15))


def test_a_bodyguard_can_guard_another_person_but_not_themselves(r):
    with pytest.raises(Refusal):
        r.order(r.b.warden, "bodyguard", r.b.warden)
    r.order(r.b.warden, "bodyguard", r.b.ruler)
    send_assassin(r, r.a.spy, r.b.ruler)
    r.resolve(face(15), face(15, -6))
    assert (revealed(r), r.b.ruler.hits) == (True, 25)


def test_a_bribed_guard_lets_the_spy_by(r):
    r.give(r.a, "informants", r.b.warden)
    guarded_theft(r)
    r.resolve(face(TOWN))
    assert r.b.own.amount("food") == 3


@at_each_edge
def test_bribe(r, by, grade):
    r.give(r.a, "intel", r.b.scout)
    r.order(r.a.spy, "bribe", r.b, r.b.scout)
    r.resolve(face(13, by))
    assert [each.fee for each in r.a.own.informants] == {"moderate": [35], "hard": [0]}.get(grade, [])
    assert (r.a.spent, revealed(r)) == (70, grade == "failure")
    assert ("Birch has 800 gp" in r.told(r.a)) == (grade in SUCCESS)


@pytest.mark.parametrize("by", [-1, 0])
def test_a_feat_and_an_item_add_to_will(r, by):
    r.b.scout.feats, r.b.scout.items = ("stubborn",), items("will", 2)
    r.give(r.a, "intel", r.b.scout)
    r.order(r.a.spy, "bribe", r.b, r.b.scout)
    r.resolve(face(13 + 1 + 2, by))
    assert bool(r.a.own.informants) == (by == 0)


@pytest.mark.parametrize(("gp", "left", "informants"), [(35, 0, 1), (34, 34, 0)])
def test_a_bribe_is_paid_each_month_or_lapses_at_once(r, gp, left, informants):
    r.give(r.a, "informants", r.b.scout)
    r.a.own.informants[0].fee, r.a.own.gp, r.a.own.population = 35, gp, 0
    r.resolve()
    assert (r.a.own.gp, len(r.a.own.informants)) == (left, informants)


def test_a_ruler_cannot_be_bribed(r):
    with pytest.raises(Refusal):
        r.order(r.a.spy, "bribe", r.b, r.b.ruler)


def test_each_bribe_has_its_own_terms(r):
    for target, by in ((r.b.scout, 5), (r.b.engineer, 0)):
        r.give(r.a, "intel", target)
        r.order(r.a.spy, "bribe", r.b, target)
        r.resolve(face(13, by))
    assert [(each.id, each.fee) for each in r.a.own.informants] == [(r.b.scout.id, 0), (r.b.engineer.id, 35)]


@at_each_edge
def test_cause_trouble(r, by, grade):
    r.order(r.b.farm, "collect", 2, standing=True)
    r.order(r.a.spy, "cause_trouble", r.b, r.b.farm)
    r.resolve(face(16, by))
    food = 4 if grade in SUCCESS else 6
    assert (r.b.own.amount("food"), revealed(r)) == (food, grade == "failure")
    assert edges(r.a) == [(2, 2)] * (grade == "hard")
    r.resolve()
    assert (r.b.own.amount("food"), edges(r.a)) == (food + 2, [])


@at_each_edge
def test_force_labour(r, by, grade):
    r.order(r.a.farm, "collect", 3)
    r.order(r.a.ruler, "force_labour", r.a.farm)
    r.resolve(face(16, by))
    assert (r.a.own.amount("food") - 4, r.a.spent, r.a.own.trouble) == {
        "failure": (0, 0, 2),
        "easy": (3, 210, 1),
        "moderate": (4.5, 210, 1),
        "hard": (6, 210, 1),
    }[grade]


def test_each_site_is_driven_only_once_a_month(r):
    r.a.warden.skills["leadership"] = 5
    r.order(r.a.ruler, "force_labour", r.a.farm)
    with pytest.raises(Refusal, match="already being driven"):
        r.order(r.a.warden, "force_labour", r.a.farm)
    r.order(r.a.warden, "force_labour", r.a.camp)
    r.resolve(20, 20)
    assert r.a.own.trouble == 2


@pytest.mark.parametrize("by", [-1, 0])
def test_forced_labour_opens_its_site_to_espionage(r, by):
    r.order(r.b.ruler, "force_labour", r.b.farm)
    r.resolve(face(16, -1))
    r.order(r.a.spy, "sabotage", r.b, r.b.farm)
    r.resolve(face(12 - 2 - 1, by))
    assert r.b.farm.damaged == (by == 0)


@at_each_edge
def test_sabotage(r, by, grade):
    r.order(r.b.farm, "collect", 2)
    r.order(r.a.spy, "sabotage", r.b, r.b.farm, method="Fire")
    r.resolve(face(12, by))
    assert (r.b.farm.damaged, r.b.farm in r.b.own.sites) == (grade == "moderate", grade != "hard")
    assert (r.b.own.amount("food"), revealed(r)) == (4 if grade in SUCCESS else 6, grade == "failure")


@pytest.mark.parametrize(
    ("level", "dc"),
    [(1, 10), (3, 10), (4, 12), (6, 12), (7, 14), (10, 16), (13, 18), (21, 22), (27, 26), (28, 28), (30, 28)],
)
@pytest.mark.parametrize("by", [-1, 0])
def test_the_tier_dc_rises_by_2_every_three_levels(r, level, dc, by):
    r.b.farm.level, r.a.spy.skills["stealth"] = level, 8
    r.order(r.a.spy, "sabotage", r.b, r.b.farm)
    r.resolve(face(dc, by, 8))
    assert r.b.farm.damaged == (by == 0)


def test_sabotage_of_a_fortification_is_void_without_the_gms_leave(r):
    walls = r.site(r.b, "Fortification")
    r.order(r.a.spy, "sabotage", r.b, walls, method="A torch")
    r.resolve()
    assert (walls.damaged, "had not given leave" in r.told(r.a)) == (False, True)


def test_sabotaged_walls_have_half_their_hits_until_they_are_repaired(r):
    walls = r.site(r.b, "Fortification")
    r.order(r.a.spy, "sabotage", r.b, walls, method="Blasting powder")
    r.do(GiveLeave(domain=r.a.id, key=str(r.a.spy.id), allowed=True))
    r.resolve(face(18))
    assert walls.hits == 30
    r.order(r.b.engineer, "repair", walls)
    r.resolve()
    assert walls.hits == 60


@at_each_edge
def test_theft(r, by, grade):
    r.order(r.a.spy, "theft", r.b, "lumber")
    r.resolve(face(TOWN, by))
    taken = {"moderate": 1, "hard": 3}.get(grade, 0)
    assert (r.a.own.amount("lumber"), r.b.own.amount("lumber")) == (4 + taken, 4 - taken)
    assert (revealed(r), edges(r.a)) == (grade == "failure", [(-2, 2)] * (grade == "failure"))


def test_a_thief_takes_what_was_named_and_then_the_dearest(r):
    r.b.own.stocks = {"stone": 1.0, "food": 9.0, "goods": 9.0}
    r.order(r.a.spy, "theft", r.b, "stone")
    r.resolve(face(TOWN, 5))
    assert (r.b.own.stocks, r.b.spent) == ({"food": 9, "goods": 8}, 0)


def test_thieves_who_meet_split_the_goods(r):
    r.b.own.stocks = {"ore": 3.0}
    for side in (r.a, r.c):
        r.order(side.spy, "theft", r.b, "ore")
    r.resolve(face(TOWN, 5), face(TOWN, 5))
    assert [side.own.amount("ore") for side in (r.a, r.b, r.c)] == [1.5, 0, 1.5]


def robs(r, *faces, helpers=()):
    before = r.b.own.amount("food")
    r.order(r.a.spy, "theft", r.b, "food", helpers=helpers)
    r.resolve(*faces)
    return r.b.own.amount("food") < before


@pytest.mark.parametrize(("trouble", "dc"), [(1, 13), (5, 9), (8, 9)])
@pytest.mark.parametrize("by", [-1, 0])
def test_trouble_helps_spies_by_at_most_5(r, trouble, dc, by):
    r.b.own.trouble = trouble
    assert robs(r, face(dc, by)) == (by == 0)


@pytest.mark.parametrize(("walls", "dc"), [(4, TOWN), (10, 16)])
@pytest.mark.parametrize("by", [-1, 0])
def test_the_better_of_a_town_and_its_walls_sets_the_dc(r, walls, dc, by):
    fortification = r.site(r.b, "Fortification")
    fortification.hex, fortification.level = r.b.own.seat, walls
    assert robs(r, face(dc, by)) == (by == 0)


def test_walls_shelter_only_their_own_hex(r):
    r.site(r.b, "Fortification").hex = r.wilds(r.b)
    assert robs(r, face(TOWN))


@pytest.mark.parametrize(
    ("what", "has", "modifier"),
    [("injury", 1, 3), ("items", items("stealth", 2), 7), ("stats", {"Dexterity": [1]}, 6)],
)
@pytest.mark.parametrize("by", [-1, 0])
def test_an_injury_an_item_and_a_trained_stat_change_a_check(r, what, has, modifier, by):
    setattr(r.a.spy, what, has)
    assert robs(r, face(TOWN, by, modifier)) == (by == 0)


def test_the_odds_count_the_skill_a_helper_and_the_walls(r):
    r.order(r.a.spy, "theft", r.b, "food")
    assert r.odds(r.a.spy) == "60% success if unguarded"
    r.site(r.b, "Fortification")
    assert r.odds(r.a.spy) == "40% success if unguarded"
    # At +4 a helper reaches 10 three times in four, and their +2 is worth 10%.
    r.a.scout.skills["stealth"] = r.a.engineer.skills["stealth"] = 4
    r.order(r.a.spy, "theft", r.b, "food", helpers=[r.a.scout, r.a.engineer])
    assert r.odds(r.a.spy) == "55% success if unguarded"


def test_the_odds_use_a_level_only_once_it_is_known(r):
    """A Farm's usual Will is 16, and this one's is 18."""
    r.b.farm.level = 6
    r.order(r.a.spy, "cause_trouble", r.b, r.b.farm)
    assert r.odds(r.a.spy) == "50% success if level 4 and unguarded"
    r.order(r.a.spy, "gather_intel", r.b, r.b.farm, "l", "po")
    r.resolve(face(TOWN))
    r.order(r.a.spy, "cause_trouble", r.b, r.b.farm)
    assert r.odds(r.a.spy) == "40% success if unguarded"


@pytest.mark.parametrize(("aid", "bonus"), [((7,), 0), ((8,), 2), ((8, 7, 20), 4), ((8, 8, 8, 8), 8)])
@pytest.mark.parametrize("by", [-1, 0])
def test_each_helper_who_reaches_10_adds_2(r, aid, bonus, by):
    r.a.spy.skills["stealth"] = 3
    helpers = [r.a.ruler, r.a.warden, r.a.scout, r.a.engineer][: len(aid)]
    for helper in helpers:
        helper.skills["stealth"] = 2
    assert robs(r, *aid, face(TOWN - bonus, by, 3), helpers=helpers) == (by == 0)


def test_a_fifth_helper_is_refused(r):
    r.edit(r.a, "people", "Sixth")
    with pytest.raises(Refusal, match="at most 4"):
        r.order(r.a.scout, "explore_hex", r.wilds(r.a), "r", helpers=r.a.own.people[:3] + r.a.own.people[4:])


def test_a_standing_order_keeps_its_helpers(r):
    r.a.scout.skills["stealth"] = 2
    r.order(r.a.spy, "theft", r.b, "food", helpers=[r.a.scout], standing=True)
    for _ in range(2):
        r.resolve(8, face(TOWN - 2))
    assert r.b.own.amount("food") == 2


def test_a_penalty_for_next_month_lasts_through_one_resolution(r):
    assert [robs(r, roll) for roll in (1, face(TOWN, 1), face(TOWN))] == [False, False, True]


@at_each_edge
def test_infiltrate(r, by, grade):
    r.order(r.a.spy, "infiltrate", r.b)
    r.resolve(face(TOWN, by))
    assert r.a.spy.planted_in == (r.b.id if grade in SUCCESS else None)
    assert edges(r.a) == {"failure": [(-2, 2)], "hard": [(2, 2)]}.get(grade, [])
    assert revealed(r) == (grade == "failure")


@pytest.mark.parametrize(("victim", "stays"), [("b", True), ("c", False)])
def test_a_planted_spy_stays_only_while_they_work_against_that_domain(r, victim, stays):
    r.a.spy.planted_in = r.b.id
    r.order(r.a.spy, "theft", getattr(r, victim), "food")
    r.resolve(face(TOWN))
    assert ("Birch has 800 gp" in r.told(r.a)) == stays


def facts(side, asset):
    dossier = side.own.dossiers.get(asset.id)
    return dossier.facts if dossier else {}


@at_each_edge
def test_gather_intel(r, by, grade):
    r.order(r.a.spy, "gather_intel", r.b, r.b.farm, "l", "po")
    r.resolve(face(TOWN, by))
    learned = {"moderate": ["level"], "hard": ["level", "population", "actions"]}.get(grade, [])
    assert list(facts(r.a, r.b.farm)) == learned
    assert (revealed(r), edges(r.a)) == (grade == "failure", [(-2, 2)] * (grade == "failure"))


@pytest.mark.parametrize(
    ("target", "picks", "name", "fact"),
    [
        ("farm", ("p", "ls"), "population", "20 labourers"),
        ("farm", ("l", "ps"), "level", "4"),
        ("farm", ("s", "pl"), "skills", "nobody stands guard"),
        ("farm", ("a", "pl"), "special abilities", "4 Food"),
        ("farm", ("o", "pl"), "actions", "Collect Resources: 2 Food"),
        ("ruler", ("l", "sa"), "level", "3"),
        ("ruler", ("s", "la"), "skills", "Diplomacy +5"),
        ("ruler", ("a", "ls"), "special abilities", "Will 15, AC 17"),
        ("ruler", ("t", "ls"), "type", "natural humanoid"),
        ("ruler", ("o", "ls"), "actions", "Create Alliance"),
    ],
)
def test_each_pick_of_intel_gives_that_fact(r, target, picks, name, fact):
    r.order(r.b.farm, "collect", 2)
    r.order(r.b.ruler, "alliance", r.c)
    r.order(r.a.spy, "gather_intel", r.b, getattr(r.b, target), *picks)
    r.resolve(face(TOWN))
    assert fact in facts(r.a, getattr(r.b, target))[name].split(" (month")[0]


def test_intel_on_defences_counts_feats(r):
    r.b.ruler.feats = ("nimble",)
    r.order(r.a.spy, "gather_intel", r.b, r.b.ruler, "a", "ls")
    r.resolve(face(TOWN))
    assert "Will 15, AC 18" in facts(r.a, r.b.ruler)["special abilities"]


def two_agents(r):
    """In Ash: an informant who hides at +0, and a planted spy who hides at +5."""
    r.give(r.b, "informants", r.a.scout)
    r.c.spy.planted_in = r.a.id


def held(side):
    return [prisoner.id for prisoner in side.own.prisoners]


@at_each_edge
def test_counter_intel(r, by, grade):
    two_agents(r)
    r.a.warden.skills["insight"] = 2
    r.order(r.a.warden, "counter_intel")
    r.resolve(face(10, by, 2))
    assert held(r.a) == [r.a.scout.id, r.c.spy.id][: {"moderate": 1, "hard": 2}.get(grade, 0)]
    assert r.secret_edges(r.a) == [(-2, None)] * (grade == "failure")


def test_bad_leads_last_until_a_counter_intel_succeeds(r):
    r.c.spy.planted_in = r.a.id
    for roll, penalties in ((face(15, -6), 1), (face(17, -1), 1), (face(17), 0)):
        r.order(r.a.warden, "counter_intel")
        r.resolve(roll)
        assert len(r.secret_edges(r.a)) == penalties


@at_each_edge
def test_brainwash(r, by, grade):
    r.give(r.a, "prisoners", r.b.spy)
    r.order(r.a.warden, "brainwash", r.b.spy)
    r.resolve(face(13, by))
    cells = [(each.immune, each.pacified) for each in r.a.own.prisoners]
    assert cells == [(grade == "failure", grade == "moderate")] * (grade != "hard")
    assert r.side_of(r.b.spy) is (r.a if grade == "hard" else r.b)
    if grade == "failure":
        with pytest.raises(Refusal, match="never be turned"):
            r.order(r.a.warden, "brainwash", r.b.spy)


def pacify(r, person):
    r.give(r.b, "prisoners", person)
    r.order(r.b.warden, "brainwash", person)
    r.resolve(face(13))
    r.do(Manage(domain=r.b.id, affair="release", first=str(person.id)), by=r.b.actor)


def test_a_brainwashed_spy_never_succeeds_against_their_captor(r):
    pacify(r, r.a.spy)
    assert not robs(r, 20)


@at_each_edge
def test_reveal_information(r, by, grade):
    r.give(r.a, "prisoners", r.b.spy)
    r.order(r.a.warden, "reveal_info", r.b.spy, r.b, r.b.ruler, "l", "st")
    r.resolve(face(13, by))
    counts = {"failure": (1, 3), "easy": (0,), "moderate": (1,), "hard": (3,)}
    assert len(facts(r.a, r.b.ruler)) in counts[grade]
    assert grade == "easy" or (r.a.own.dossiers[r.b.ruler.id].level == 3) == (grade in SUCCESS)
    assert r.secret_edges(r.a) == [(-2, None)] * (grade == "failure")


@at_each_edge
def test_reveal_spies(r, by, grade):
    two_agents(r)
    r.give(r.a, "prisoners", r.b.spy)
    r.order(r.a.warden, "reveal_spies", r.b.spy)
    r.resolve(face(13, by))
    if grade == "failure":
        assert held(r.a)[1:] in ([r.a.spy.id], [r.a.engineer.id])
    else:
        assert held(r.a)[1:] == [r.a.scout.id, r.c.spy.id][: {"easy": 0, "moderate": 1, "hard": 2}[grade]]
    assert r.secret_edges(r.a) == [(-2, None)] * (grade == "failure")


def either_way(scene):
    """What comes of a scene between two domains, with each in turn as the one founded first."""
    first, second = WorldTable(), WorldTable()
    return scene(first, first.a, first.c), scene(second, second.c, second.a)


def in_turn(*rolls):
    return [roll for _, roll in sorted(rolls, key=lambda each: each[0].id)]


def test_counter_intel_finds_a_spy_who_leaves_in_the_same_stage_whoever_was_founded_first():
    def scene(r, hunter, master):
        master.spy.planted_in = hunter.id
        r.order(hunter.warden, "counter_intel")
        r.order(master.spy, "theft", r.b, "any")
        r.resolve(*in_turn((hunter, 20), (master, face(TOWN, -1))))
        return master.spy.status

    assert either_way(scene) == ("captive", "captive")


def test_a_prisoner_cannot_name_a_spy_who_arrives_in_the_same_stage():
    def scene(r, hunter, master):
        r.give(hunter, "prisoners", r.b.spy)
        r.order(hunter.warden, "reveal_spies", r.b.spy)
        r.order(master.spy, "infiltrate", hunter)
        r.resolve(*in_turn((hunter, 20), (master, face(TOWN))))
        return master.spy.status

    assert either_way(scene) == ("free", "free")


def test_intel_does_not_depend_on_who_was_founded_first():
    def scene(r, watcher, saboteur):
        r.order(watcher.spy, "gather_intel", r.b, r.b.farm, "a", "pl")
        r.order(saboteur.spy, "sabotage", r.b, r.b.farm)
        r.resolve(*in_turn((watcher, face(TOWN)), (saboteur, face(12))))
        return facts(watcher, r.b.farm)

    one, other = either_way(scene)
    assert one == other


def test_a_brainwashed_helper_does_not_strike_their_captor(r):
    pacify(r, r.a.spy)
    r.a.scout.skills["stealth"] = 2
    send_assassin(r, r.a.scout, r.b.scout, helpers=[r.a.spy])
    r.resolve(20, 20)
    assert "There is no way in" in r.told(r.a) and r.b.scout.hits == 15


def test_thieves_who_meet_make_up_their_haul_from_what_is_left(r):
    r.b.own.stocks = {"ore": 1.0, "hides": 20.0}
    for side in (r.a, r.c):
        r.order(side.spy, "theft", r.b, "ore")
    r.resolve(face(TOWN), face(TOWN))
    assert r.b.own.stocks == {"hides": 19}


def test_a_dead_informant_is_not_paid(r):
    r.give(r.a, "informants", r.b.scout)
    r.a.own.informants[0].fee = 35
    r.edit(r.b.scout, "conditions", "dead")
    r.resolve()
    assert r.a.spent == 0


def test_a_watch_that_is_reported_as_not_kept_stops_nobody(r):
    r.b.scout.skills["perception"] = 5
    r.order(r.b.warden, "bodyguard", r.b.town, helpers=[r.b.scout])
    r.order(r.a.spy, "theft", r.b, "food")
    r.b.warden.hits = 0
    r.resolve(face(15), seeded=True)
    assert not ("Not carried out" in r.told(r.b) and "is found, and stopped" in r.told(r.b))


@pytest.mark.parametrize(("by", "serves"), [(-1, True), (0, False)], ids=["easy", "moderate"])
def test_a_moderate_brainwashing_of_your_own_means_they_will_not_work_for_you(r, by, serves):
    r.give(r.b, "informants", r.a.scout)
    r.order(r.a.warden, "counter_intel")
    r.resolve(face(10))
    r.order(r.a.warden, "brainwash", r.a.scout)
    r.resolve(face(13, by))
    r.do(Manage(domain=r.a.id, affair="release", first=str(r.a.scout.id)), by=r.a.actor)
    assert (r.a.scout in r.a.own.people, r.a.own.prisoners) == (serves, [])

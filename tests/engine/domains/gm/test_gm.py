"""The GM's actions, results and edits, and what a ruler does between months."""

import pytest

from engine.core.errors import Refusal
from engine.domains.gm.editable import find_target
from engine.domains.gm.edits import Grant, RemoveDomain, Rename, SetFigure, SetHex
from engine.domains.gm.lists import LISTS
from engine.domains.gm.scenes import EnterAction, SetResult, read_amounts
from engine.domains.map.hexes import read_hex
from engine.domains.month.resolution import ResolveMonth
from engine.domains.orders.free_actions import Manage
from engine.domains.planning.ordering import CancelOrder, GiveOrder
from engine.domains.state import Person, Unit
from tests.engine.domains.world import RULES, SUCCESS, at_each_edge, face


@at_each_edge
def test_an_entered_action_always_pays_and_gains_on_a_success(r, by, grade):
    action = {"what": "Hold a fair", "dc": 15, "skill": "diplomacy", "amounts": "lose 50 gp, gain 2 ore"}
    r.do(EnterAction(domain=r.a.id, lead=r.a.ruler.id, **action))
    r.resolve(face(15, by))
    assert (r.a.spent, r.a.own.amount("ore")) == (50, 2 * (grade in SUCCESS))


def test_an_entered_action_with_no_dc_just_happens(r):
    r.do(EnterAction(domain=r.a.id, what="A gift", amounts="40 gp"))
    r.resolve()
    assert r.a.spent == -40


def test_a_set_result_replaces_the_roll_and_its_ruler_cannot_withdraw_it(r):
    r.order(r.a.spy, "theft", r.b, "food")
    r.do(SetResult(domain=r.a.id, key=str(r.a.spy.id), grade="hard"))
    assert r.told(r.a) == ""
    with pytest.raises(Refusal, match="only the GM"):
        r.do(CancelOrder(domain=r.a.id, key=str(r.a.spy.id)), by=r.a.actor)
    r.resolve()
    assert r.b.own.amount("food") == 1


def test_a_set_result_does_not_stand_with_its_order(r):
    r.order(r.a.spy, "theft", r.b, "food", standing=True)
    r.do(SetResult(domain=r.a.id, key=str(r.a.spy.id), grade="moderate"))
    r.resolve()
    r.resolve(face(14, -1))
    assert r.b.own.amount("food") == 3


@pytest.mark.parametrize(
    "command",
    [
        ResolveMonth(),
        Grant(thing="d2", amounts="5 gp"),
        SetFigure(thing="d2", figure="gp", value=1),
        Rename(thing="d2", name="Elm"),
        SetHex(hex="A1", cleared=True),
        RemoveDomain(domain=3),
        EnterAction(domain=2, what="A gift"),
        SetResult(domain=2, key="1", grade="hard"),
        GiveOrder(domain=3, kind="counter_intel", lead=1),
        Manage(domain=3, affair="dismiss", first="1"),
    ],
    ids=lambda command: command.do,
)
def test_a_player_cannot_act_as_the_gm_or_for_a_rival(r, command):
    with pytest.raises(Refusal, match=r"Only the GM|belongs to"):
        r.do(command, by=r.a.actor)


@pytest.mark.parametrize(
    ("thing", "figure", "value", "read"),
    [
        ("own", "gp", 7, lambda it: it.gp),
        ("own", "ore", 3, lambda it: it.stocks["ore"]),
        ("scout", "hits", 4, lambda it: it.hits),
        ("scout", "full", 40, lambda it: it.hits),
        ("scout", "arcana", 9, lambda it: it.skills["arcana"]),
        ("farm", "level", 9, lambda it: it.level),
    ],
)
def test_a_set_figure_is_told_only_to_its_owner(r, thing, figure, value, read):
    it = getattr(r.a, thing)
    r.do(SetFigure(thing=r.key(r.a if thing == "own" else it), figure=figure, value=value))
    assert (read(it), bool(r.told(r.a)), r.told(r.b)) == (value, True, "")


@pytest.mark.parametrize(("figure", "value"), [("hits", 16), ("level", 31), ("level", 1), ("gp", 5)])
def test_a_figure_that_is_out_of_range_unchanged_or_unknown_is_refused(r, figure, value):
    with pytest.raises(Refusal):
        r.do(SetFigure(thing=r.key(r.a.scout), figure=figure, value=value))


def test_an_amount_after_a_loss_and_a_comma_is_ambiguous(r):
    with pytest.raises(Refusal, match="“2 stone” lost or gained"):
        r.do(Grant(thing=r.key(r.a), amounts="lose 50 gp, 2 stone"))


def test_a_grant_adds_and_takes_but_never_below_nothing(r):
    r.do(Grant(thing=r.key(r.a), amounts="50 gp, 1½ food, lose 2 stone"))
    assert (r.a.own.gp, r.a.own.stocks) == (550, {"food": 5.5, "lumber": 4})
    with pytest.raises(Refusal, match="only 4 Lumber"):
        r.do(Grant(thing=r.key(r.a), amounts="-5 lumber"))


@pytest.mark.parametrize(("thing", "public"), [("ruler", True), ("farm", True), ("spy", False)])
def test_a_new_name_is_public_only_if_the_old_one_was(r, thing, public):
    r.do(Rename(thing=r.key(getattr(r.a, thing)), name="Newname"))
    assert (getattr(r.a, thing).name, "Newname" in r.told(r.b)) == ("Newname", public)


def test_a_hidden_feature_is_told_only_to_the_domain_it_is_revealed_to(r):
    r.do(SetHex(hex="A1", sight="A buried bell", reveal_to=r.a.id))
    assert ("bell" in r.told(r.a), "bell" in r.told(r.b)) == (True, False)
    assert r.a.own.survey("A1").features.sight == "A buried bell"


@pytest.mark.parametrize("key", [key for key, listing in LISTS.items() if listing.add])
def test_what_is_added_to_a_list_can_be_removed_and_the_month_still_resolves(r, key):
    r.edit(r.a, "units", "Pikes")
    owner = {Person: r.a.scout, Unit: r.a.own.units[0]}.get(LISTS[key].of, r.a)

    def listed(adding=False):
        return LISTS[key].choices(r.position, find_target(r.world, r.key(owner)), adding)

    before = listed()
    r.edit(owner, key, list(listed(adding=True) or ["Quarry"])[-1])
    assert bool(r.told(r.a)) == (key != "shams")
    (added,) = listed().keys() - before.keys()
    r.edit(owner, key, added, adding=False)
    assert listed() == before
    r.resolve()


def test_a_removed_domain_frees_its_prisoners_and_voids_orders_against_it(r):
    r.give(r.b, "prisoners", r.a.scout)
    r.give(r.a, "prisoners", r.b.spy)
    r.edit(r.a, "allies", r.b)
    r.order(r.a.spy, "theft", r.b, "any", standing=True)
    r.order(r.a.warden, "brainwash", r.b.spy)
    r.do(RemoveDomain(domain=r.b.id))
    r.resolve()
    assert (r.a.scout.status, r.a.own.prisoners, r.a.own.relations) == ("free", [], {})
    assert r.told(r.a).count("Not carried out") == 2


def manage(r, affair, first, second=""):
    first, second = (str(getattr(each, "id", each)) for each in (first, second))
    r.do(Manage(domain=r.a.id, affair=affair, first=first, second=second), by=r.a.actor)


def bearing(r, person):
    r.edit(r.a, "items", "cloak")
    manage(r, "item", r.a.own.items[0], person)
    return person.items[0]


def test_an_item_that_is_handed_over_adds_to_its_bearers_checks(r):
    bearing(r, r.a.spy)
    r.order(r.a.spy, "theft", r.b, "food")
    r.resolve(face(14, -1))
    assert (r.a.own.items, r.b.own.amount("food")) == ([], 3)


def test_a_cursed_item_cannot_be_put_down(r):
    item = bearing(r, r.a.spy)
    item.curse = "it hums"
    with pytest.raises(Refusal, match="cursed"):
        manage(r, "item", item, "vault")


def test_the_dismissed_leave_their_gear_and_a_ruler_cannot_be_dismissed(r):
    item = bearing(r, r.a.spy)
    manage(r, "dismiss", r.a.spy)
    assert (r.a.own.person(r.a.spy.id), r.a.own.items) == (None, [item])
    with pytest.raises(Refusal):
        manage(r, "dismiss", r.a.ruler)


def test_a_released_prisoner_goes_home_and_their_ruler_is_told(r):
    r.give(r.a, "prisoners", r.b.spy)
    manage(r, "release", r.b.spy)
    assert (r.b.spy.status, r.a.own.prisoners, "free" in r.told(r.b), r.told(r.c)) == ("free", [], True, "")


def test_abandoned_work_refunds_nothing(r):
    r.order(r.a.engineer, "build", "smelter", r.a.own.seat)
    r.resolve()
    manage(r, "abandon", r.a.engineer)
    assert (r.a.own.projects, r.a.spent) == ([], 150)


def test_dismissing_someone_who_is_lost_does_not_bring_their_gear_home(r):
    bearing(r, r.a.scout)
    r.edit(r.a.scout, "conditions", "lost")
    manage(r, "dismiss", r.a.scout)
    assert r.a.own.items == []


def test_work_that_needs_an_engineer_does_not_finish_without_one(r):
    r.order(r.a.engineer, "build", "smelter", r.a.own.seat)
    r.resolve()
    manage(r, "dismiss", r.a.engineer)
    r.resolve()
    assert len(r.a.own.sites) == 4


@pytest.mark.parametrize(
    ("typed", "amounts"),
    [
        ("50gp", {"gp": 50}),
        ("1,500 Gold.", {"gp": 1500}),
        ("1½ food, 1 1/2 ore; 0.5 hides & 2,5 stone", {"food": 1.5, "ore": 1.5, "hides": 0.5, "stone": 2.5}),
        ("Food +2, wood: −1", {"food": 2, "lumber": -1}),
        ("pay 20 gp and get 3 units of armor", {"gp": -20, "armour": 3}),
        ("2x herbs\n1 components\n1 weapon", {"herbs": 2, "components": 1, "weapons": 1}),
        ("10 people + 1 trouble", {"population": 10, "trouble": 1}),
        (".5 food", {"food": 0.5}),
        ("lose 50 gp and 2 stone", {"gp": -50, "stone": -2}),
    ],
)
def test_amounts_are_read_as_people_type_them(typed, amounts):
    assert read_amounts(RULES.domains, typed) == amounts


@pytest.mark.parametrize("typed", ["", "food", "50", "1.5 gp", "2.25 food", "3 dragons", "9" * 5000 + " gp"])
def test_amounts_that_cannot_be_read_are_refused(typed):
    with pytest.raises(Refusal):
        read_amounts(RULES.domains, typed)


@pytest.mark.parametrize("typed", ["C4", " c4 ", "c 04", "4c", "hex C-4", "(C,4)", "#C4."])
def test_a_hex_is_read_as_people_type_it(typed):
    assert read_hex(typed) == "C4"


@pytest.mark.parametrize("typed", ["", "C", "44", "C4D", "the hills"])
def test_what_is_no_hex_is_refused(typed):
    with pytest.raises(Refusal, match="not a hex"):
        read_hex(typed)

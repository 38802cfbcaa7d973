import pytest

from engine.core.errors import Refusal
from engine.domains.gm.scenes import SetResult
from engine.domains.orders.free_actions import Manage
from engine.domains.orders.training import talent_key
from tests.engine.domains.world import at_each_edge, face

MONTHS = (3, 4, 5, 6, 7, 12, 18, 24, 30, 36, 66, 96, 120, 150)
COSTS = (315, 455, 595, 735, 875, 1365, 2275, 2975, 3675, 4375, 7875, 11375, 14875, 18375)


def craft(r, level=1, maker_level=20):
    r.site(r.a, "Workshop")
    r.a.engineer.level, r.a.own.stocks = maker_level, {"components": 200.0, "weapons": 1.0}
    r.order(r.a.engineer, "craft", "engineering", "blade", level, name="Edge", purpose="To guard")


@pytest.mark.parametrize("level", range(1, 15))
def test_each_level_of_item_takes_its_months_and_components(r, level):
    craft(r, level)
    r.resolve()
    assert (200 - r.a.own.amount("components")) * 105 + r.a.spent == COSTS[level - 1]
    assert (r.a.own.projects[0].months_left, r.a.own.amount("weapons")) == (MONTHS[level - 1] - 1, 0.5)


@pytest.mark.parametrize(("level", "maker_level"), [(3, 2), (15, 20)])
def test_an_item_is_no_higher_than_its_maker_or_the_table(r, level, maker_level):
    with pytest.raises(Refusal):
        craft(r, level, maker_level)


def test_crafting_needs_a_fitting_place(r):
    with pytest.raises(Refusal, match="Workshop"):
        r.order(r.a.engineer, "craft", "engineering", "blade", 1, name="Edge")


@at_each_edge
def test_craft_a_magic_item(r, by, grade):
    craft(r, 4)
    for _ in range(5):
        r.resolve()
    r.resolve(face(12, by))
    made = [
        (item.name, item.bonus, bool(item.curse), item.purpose == "To guard") for item in r.a.own.every_item
    ]
    assert (made, r.a.own.projects) == (
        {
            "failure": [("Edge", -1, True, False)],
            "easy": [],
            "moderate": [("Edge", 1, False, True)],
            "hard": [("Edge", 2, False, True)],
        }[grade],
        [],
    )


@pytest.mark.parametrize(
    ("level", "bonus", "powers"),
    [(1, 1, ""), (5, 1, "4 Mundane"), (6, 2, ""), (9, 2, "2 Heroic"), (11, 3, ""), (14, 3, "2 Paragon")],
)
def test_an_items_level_sets_its_bonus_and_its_powers(r, level, bonus, powers):
    craft(r, level)
    r.resolve()
    r.a.own.projects[0].months_left = 1
    r.do(SetResult(domain=r.a.id, key=f"w{r.a.engineer.id}", grade="moderate"))
    r.resolve()
    assert [(item.bonus, item.powers) for item in r.a.own.items] == [(bonus, powers)]


def test_the_gm_can_set_the_result_of_long_work(r):
    craft(r)
    r.resolve()
    r.do(SetResult(domain=r.a.id, key=f"w{r.a.engineer.id}", grade="hard"))
    r.resolve()
    r.resolve()
    assert [item.bonus for item in r.a.own.items] == [2]


def test_crafting_ends_with_its_maker(r):
    craft(r)
    r.resolve()
    r.edit(r.a.engineer, "conditions", "dead")
    r.resolve()
    assert (r.a.own.projects, r.a.own.every_item) == ([], [])


@pytest.mark.parametrize(("conscious", "made"), [(True, 1), (False, 0)])
def test_a_crafters_helper_aids_the_last_months_check_if_they_can(r, conscious, made):
    craft(r)
    r.a.scout.skills["engineering"] = 2
    r.order(r.a.engineer, "craft", "engineering", "blade", 1, helpers=[r.a.scout], name="Edge")
    r.resolve()
    r.resolve()
    if not conscious:
        r.a.scout.hits = 0
    r.resolve(*([20] if conscious else []), face(10, -2))
    assert len(r.a.own.items) == made


@pytest.mark.parametrize("lacking", ["maker", "workshop"])
def test_crafting_waits_without_its_maker_or_its_place(r, lacking):
    craft(r)
    r.resolve()
    if lacking == "maker":
        r.a.engineer.hits = 0
    else:
        r.edit(r.a, "sites", r.a.own.sites[-1], adding=False)
    r.resolve()
    assert r.a.own.projects[0].months_left == MONTHS[0] - 1


@pytest.mark.parametrize(
    ("level", "price"),
    [
        *((level, 1800 if level == 6 else cost * 8 // 7) for level, cost in enumerate(COSTS, 1)),
        *{15: 25_000, 16: 45_000, 20: 125_000, 29: 2_625_000}.items(),
    ],
)
def test_a_parcel_is_a_d6_of_tenths_of_its_levels_price(r, level, price):
    r.a.scout.level = level
    r.a.own.gp += price
    r.order(r.a.scout, "train_xp", "next")
    r.resolve(3)
    assert r.a.spent + price == price * 3 // 10


def test_as_many_months_of_training_as_their_level_raise_it(r):
    r.order(r.a.ruler, "train_xp", "next", standing=True)
    for level in (3, 3, 4):
        r.resolve(1)
        assert r.a.ruler.level == level
    assert (r.a.ruler.hits, r.a.ruler.skills) == (30, {"diplomacy": 6, "leadership": 6})


def test_nobody_trains_past_level_30(r):
    r.a.scout.level, r.a.own.gp = 30, 10_000_000
    with pytest.raises(Refusal):
        r.order(r.a.scout, "train_xp", "next")


def test_training_that_rolls_too_dear_costs_and_gives_nothing(r):
    r.a.own.gp = 100
    r.order(r.a.scout, "train_xp", "next")
    r.resolve(3)
    assert (r.a.scout.level, r.a.own.gp) == (1, 400)


def test_a_stat_takes_two_parcels_once_in_each_tier(r):
    r.order(r.a.scout, "train_stat", "Wisdom")
    r.resolve(1, 2)
    assert (r.a.spent, r.a.scout.stats) == (108, {"Wisdom": [1]})
    r.a.scout.level, r.a.own.gp = 10, 50_000
    with pytest.raises(Refusal):
        r.order(r.a.scout, "train_stat", "Wisdom")
    r.a.scout.level = 11
    r.order(r.a.scout, "train_stat", "Wisdom")
    r.resolve(1, 1)
    assert r.a.scout.stats == {"Wisdom": [1, 2]}


def test_a_skill_is_trained_into_an_empty_slot_and_takes_the_teachers_month(r):
    with pytest.raises(Refusal, match="no empty skill slot"):
        r.order(r.a.scout, "train_skill", "skill/stealth", r.a.spy)
    r.order(r.a.engineer, "train_skill", "skill/stealth", r.a.spy)
    with pytest.raises(Refusal, match="busy"):
        r.order(r.a.spy, "counter_intel")
    r.resolve(2)
    assert (r.a.engineer.skills, r.a.spent) == ({"engineering": 5, "stealth": 2}, 72)


def test_level_4_brings_a_third_slot(r):
    r.a.scout.level = 3
    with pytest.raises(Refusal, match="no empty skill slot"):
        r.order(r.a.scout, "train_skill", "skill/stealth", r.a.spy)
    r.a.scout.level = 4
    r.order(r.a.scout, "train_skill", "skill/stealth", r.a.spy)
    r.resolve(1)
    assert len(r.a.scout.skills) == 3


def test_someone_with_an_order_cannot_teach(r):
    r.order(r.a.spy, "counter_intel")
    with pytest.raises(Refusal):
        r.order(r.a.engineer, "train_skill", "skill/stealth", r.a.spy)


def test_learning_heals_nobody(r):
    r.a.engineer.hits, r.a.engineer.hurt_in = 5, 1
    r.order(r.a.engineer, "retrain", "skill/athletics", "skill/engineering")
    r.resolve()
    assert r.a.engineer.hits == 5


def research_power(r):
    workshop = r.site(r.a, "Workshop")
    r.a.own.stocks = {"components": 2.0}
    r.order(r.a.warden, "research_power", "warfare", 1, name="Cleave")
    return workshop


def test_a_power_is_researched_for_a_parcel_of_components_and_then_trained(r):
    research_power(r)
    r.resolve(4)
    assert (r.a.own.stocks, -r.a.spent, r.a.warden.powers) == ({}, 210 - 144, ())
    r.order(r.a.warden, "train_power", talent_key(r.a.warden.researched[0]), "-")
    r.resolve(1)
    assert (r.a.warden.powers, r.a.warden.researched) == (("Cleave (level 1 martial exploit)",), ())


def test_retraining_a_power_keeps_the_others(r):
    r.a.warden.powers, r.a.warden.researched = ("Jab", "Trip"), ("power/Cleave",)
    r.order(r.a.warden, "retrain", talent_key("power/Cleave"), talent_key("power/Jab"))
    r.resolve()
    assert r.a.warden.powers == ("Trip", "Cleave")


@pytest.mark.parametrize(
    ("kind", "new", "old", "skills", "feats"),
    [
        ("skill", "stealth", "engineering", {"stealth": 5}, ("nimble",)),
        ("feat", "brutal", "nimble", {"engineering": 5}, ("brutal",)),
    ],
)
def test_a_researched_skill_or_feat_is_swapped_in_at_any_time(r, kind, new, old, skills, feats):
    pupil = r.a.engineer
    r.a.spy.feats, pupil.feats = ("brutal",), ("nimble",)
    r.order(pupil, f"research_{kind}", f"{kind}/{new}", r.a.spy)
    r.resolve()
    assert (pupil.skills, pupil.feats, r.a.spent) == ({"engineering": 5}, ("nimble",), 0)
    swap = Manage(domain=r.a.id, affair="swap", first=f"{pupil.id}/{kind}/{new}", second=f"{kind}/{old}")
    r.do(swap, by=r.a.actor)
    assert (pupil.skills, pupil.feats) == (skills, feats)


def test_retraining_swaps_only_for_what_is_open_to_them(r):
    with pytest.raises(Refusal):
        r.order(r.a.engineer, "retrain", "skill/arcana", "skill/engineering")
    for new, old in (("athletics", "engineering"), ("engineering", "athletics")):
        r.order(r.a.engineer, "retrain", f"skill/{new}", f"skill/{old}")
        r.resolve()
        assert r.a.engineer.skills == {new: 5}


def test_no_power_is_researched_in_a_workshop_that_has_stopped(r):
    r.order(r.b.spy, "sabotage", r.a, research_power(r))
    r.resolve(face(14), seeded=True)
    assert r.a.warden.researched == ()


@pytest.mark.parametrize(
    ("known", "gained"), [((), ("Cleave (level 1 martial exploit)",)), (("Jab", "Trip"), ())]
)
def test_a_new_level_puts_a_researched_power_into_an_empty_slot(r, known, gained):
    r.a.warden.powers = known
    research_power(r)
    r.resolve(4)
    r.order(r.a.warden, "train_xp", "next")
    r.resolve(1)
    assert (r.a.warden.level, r.a.warden.powers) == (2, known + gained)
    assert len(r.a.warden.researched) == 1 - len(gained)


def test_a_planted_spy_who_spends_the_month_teaching_has_come_home(r):
    r.a.spy.planted_in = r.b.id
    r.order(r.a.engineer, "research_skill", "skill/stealth", r.a.spy)
    r.resolve()
    assert (r.a.engineer.researched, r.a.spy.planted_in) == (("skill/stealth",), None)

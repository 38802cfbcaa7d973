import pytest

from engine.core.errors import NeedConfirmation, Refusal
from tests.engine.table import Table

GEAR = [
    ("buckler", "Buckler Shield", 3, (30, 1), (15, 1)),
    ("tower_shield", "Tower Shield", 4, (60, 2), (30, 1)),
    ("longsword", "Longsword", 6, (50, 2), (25, 1)),
    ("greatsword", "Greatsword", 8, (100, 3), (50, 2)),
    ("pistol", "Pistol", 4, (40, 1), (20, 1)),
    ("rifle", "Rifle", 6, (80, 2), (40, 1)),
    ("repair_kit", "Repair Kit", 3, (50, 2), (25, 1)),
]


@pytest.fixture
def table():
    return Table("actions", credits=500, scrap=10)


def spent(table):
    return 500 - table.town.credits, 10 - table.town.scrap


@pytest.mark.parametrize(("key", "name", "cards", "cost"), [row[:4] for row in GEAR])
def test_craft(table, key, name, cards, cost):
    table.act("craft", key)
    assert spent(table) == cost
    assert [(item.name, item.cards, item.holder) for item in table.town.items] == [(name, cards, None)]


@pytest.mark.parametrize(("name", "cost"), [(row[1], row[4]) for row in GEAR])
def test_repair_costs_half_rounded_up(table, name, cost):
    item = table.give(name, to="Ada")
    table.skip_to("return")
    table.come_home(Ada={"broken": [item]})
    table.skip_to("actions")
    table.act("repair", item)
    assert (spent(table), table.town.items[0].broken) == (cost, False)


@pytest.mark.parametrize(("cards", "cost"), [(2, (15, 1)), (9, (50, 2))])
def test_gear_that_the_gm_made_up_is_repaired_as_the_nearest_in_size(table, cards, cost):
    item = table.give(f"gear: Bone Flail ({cards} cards)", to="Ada")
    table.skip_to("return")
    table.come_home(Ada={"broken": [item]})
    table.skip_to("actions")
    table.act("repair", item)
    assert spent(table) == cost


def test_only_the_gear_that_is_reported_broken_is(table):
    rifle, _ = table.give("Rifle", to="Ada"), table.give("Pistol", to="Ada")
    table.skip_to("return")
    table.come_home(Ada={"broken": [rifle]})
    assert [item.broken for item in table.town.items] == [True, False]


@pytest.mark.parametrize(("bonus", "expected"), [("damage", (1, 0)), ("defense", (0, 1))])
def test_upgrade(table, bonus, expected):
    table.act("upgrade", f"{table.give('Rifle')}.{bonus}")
    rifle = table.town.items[0]
    assert (spent(table), (rifle.damage, rifle.defense)) == ((100, 2), expected)


def test_loaned_gear_cannot_be_upgraded(table):
    with pytest.raises(Refusal, match="no gear"):
        table.act("upgrade", "longsword.damage")


@pytest.mark.parametrize(("lost", "left"), [(3, 0), (5, 0), (6, 1)])
def test_field_repair_brings_back_five_cards(table, lost, left):
    table.set("Ada", lost_cards=lost)
    table.act("field_repair", table.ada.id)
    assert (spent(table), table.ada.lost_cards) == ((0, 3), left)


def test_field_repair_is_once_a_phase_for_the_whole_settlement(table):
    table.set("Ada", lost_cards=5)
    table.set("Bram", lost_cards=5)
    table.act("field_repair", table.ada.id)
    with pytest.raises(Refusal, match="already used"):
        table.act("field_repair", table.bram.id, who="Bram")
    table.stay_home()
    table.skip_to("actions")
    table.act("field_repair", table.bram.id, who="Bram")
    assert table.each("lost_cards") == [0, 0]


@pytest.mark.parametrize(
    ("shard", "energy", "taint", "days", "credits"),
    [
        ("shard_t1", 15, 5, 1, 0),
        ("shard_t2", 25, 6, 3, 0),
        ("shard_t3", 50, 7, 7, 0),
        ("shard_t4", 100, 0, 14, 100),
    ],
)
def test_refinement_from_ten_energy_and_four_taint(table, shard, energy, taint, days, credits):
    table.sheet(**{shard: 1})
    table.set("Ada", energy=10, taint=4)
    table.act("refine", shard, confirm=False)
    assert (table.ada.energy, table.ada.taint, table.ada.downtime) == (energy, taint, days)
    assert (spent(table), getattr(table.town, shard)) == ((credits, 0), 0)
    with pytest.raises(Refusal, match="no shards"):
        table.act("refine", shard)


@pytest.mark.parametrize(
    ("shard", "taint"), [("shard_t1", 9), ("shard_t2", 8), ("shard_t3", 7), ("shard_t3", 9)]
)
def test_refining_to_ten_taint_warns_first(table, shard, taint):
    table.sheet(**{shard: 1})
    table.set("Ada", taint=taint)
    with pytest.raises(NeedConfirmation, match="Corrupted"):
        table.act("refine", shard, confirm=False)
    table.act("refine", shard)
    assert (table.ada.taint, table.ada.corrupted) == (10, True)


@pytest.mark.parametrize(
    ("technician", "face", "threads", "credits"),
    [
        (2, 1, 1, 0),
        (2, 9, 1, 0),
        (2, 10, 0, 50),
        (2, 20, 0, 50),
        (0, 11, 1, 0),
        (0, 12, 0, 50),
        (-5, 1, 1, 0),
    ],
)
def test_the_repair_check_takes_a_week_and_charges_only_on_success(technician, face, threads, credits):
    table = Table("actions", credits=500, scrap=10, technician=technician)
    table.set("Ada", threads=1)
    table.act("threads", 1, face)
    assert (table.ada.threads, table.ada.downtime, spent(table)) == (threads, 7, (credits, 0))
    assert table.state.this_phase.actions_taken == {table.ada.seat: 1}


def test_each_thread_costs_fifty(table):
    table.set("Ada", threads=4)
    table.act("threads", 3, 10)
    assert (table.ada.threads, spent(table)) == (1, (150, 0))


@pytest.mark.parametrize(("threads", "warned"), [(2, False), (3, True)])
def test_threads_that_would_bring_debt_ask_first(table, threads, warned):
    table.sheet(credits=100)
    table.set("Ada", threads=threads)
    table.act("threads", threads, 10)
    assert (bool(table.warnings), table.town.credits) == (warned, 100 - 50 * threads)


@pytest.mark.parametrize(("days_before", "flies"), [(16, True), (17, False)])
def test_downtime_past_thirty_days_misses_one_mission(table, days_before, flies):
    table.sheet(shard_t4=1)
    table.set("Ada", downtime=days_before)
    table.act("refine", "shard_t4")
    assert bool(table.warnings) is not flies
    table.fly()
    assert table.each("flying") == [flies, True]
    table.come_home(crew=["Bram"])
    table.fly()
    assert table.each("flying") == [True, True]


def test_a_phase_takes_thirty_days_off_downtime(table):
    table.set("Ada", downtime=44)
    table.set("Bram", downtime=7)
    table.fly()
    assert table.each("downtime") == [14, 0]

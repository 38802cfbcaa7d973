"""Recovery, Grit and Corruption."""

import pytest

from engine.core.errors import Refusal
from engine.settlement.steps.care import Care
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import MoveOn
from tests.engine.table import ADA, Table


def care(table, *faces):
    table.skip_to("care")
    table.do(Care(), *faces)


def lose_cass(table, consequence, **report):
    table.come_home(consequence, Cass={"died": True}, **report)
    table.decide("skip")


@pytest.mark.parametrize(("face", "after"), [(1, ["minor"]), (3, ["minor"]), (4, []), (6, [])])
def test_recovery_rolls_only_for_minor_injuries(face, after):
    table = Table()
    table.come_home(Ada={"injuries": {"severe": 1, "permanent": 1, "minor": 1}})
    care(table, face)
    assert (table.injuries(), table.state.stage) == (["severe", "permanent", *after], "offers")


def test_each_minor_injury_has_its_own_roll_each_phase():
    table = Table()
    first, _ = table.injure("Ada", "minor"), table.injure("Ada", "minor")
    care(table, 3, 4)
    assert [injury.id for injury in table.ada.injuries] == [first]
    table.stay_home()
    care(table, 4)
    assert table.injuries() == []


def test_an_injury_from_this_phases_event_rolls_too():
    table = Table("event", pilots=1)
    table.do(Event(), 16, 1)
    table.do(MoveOn())
    table.do(Care(), 4)
    assert table.injuries() == []


@pytest.mark.parametrize(
    ("cards", "faces", "grit"),
    [(5, [1], 0), (5, [4], 0), (5, [5], 1), (0, [6], 1), (6, [], 0), (None, [], 0)],
)
def test_grit_for_nearly_dying(cards, faces, grit):
    table = Table()
    table.come_home(Ada={"cards_left": cards})
    care(table, *faces)
    assert table.each("grit") == [grit, 0]


@pytest.mark.parametrize(("face", "grit"), [(1, 0), (5, 0), (6, 1)])
def test_grit_for_seeing_a_death_is_for_the_same_crew_only(face, grit):
    table = Table(pilots=3)
    lose_cass(table, 1, crew=["Ada", "Cass"])
    care(table, face)
    assert table.each("grit") == [grit, 0]


def test_grit_for_a_boss_needs_no_roll_and_comes_once():
    table = Table()
    table.come_home(crew=["Ada"], boss=True)
    care(table)
    table.stay_home()
    care(table)
    assert table.each("grit") == [1, 0]


@pytest.mark.parametrize(
    ("taint", "faces", "grit"), [(9, [1], 0), (9, [4], 0), (9, [5], 1), (9, [6], 1), (8, [], 0), (10, [], 0)]
)
def test_grit_for_reaching_nine_taint(taint, faces, grit):
    table = Table()
    table.come_home(Ada={"taint_gained": taint})
    care(table, *faces)
    assert table.ada.grit == grit


def test_nine_taint_is_checked_again_only_when_it_rises_to_nine_again():
    table = Table(buildings=["forge", "chapel"], shard_t2=1)
    table.come_home(Ada={"taint_gained": 9})
    care(table, 1)
    table.stay_home()
    care(table)
    table.stay_home()
    table.skip_to("actions")
    table.act("prayer", table.ada.id)
    table.act("refine", "shard_t2")
    care(table, 5)
    assert table.ada.grit == 1


def test_the_veteran_point_comes_with_the_tenth_mission_and_only_then():
    table = Table()
    table.set("Ada", survived=8)
    grit = []
    for _ in range(3):
        table.come_home()
        care(table)
        grit.append(table.ada.grit)
        table.fly()
    assert grit == [0, 1, 1]


@pytest.mark.parametrize(("faces", "grit"), [((1, 1, 1), 1), ((5, 1, 1), 2), ((1, 6, 5), 3), ((5, 6), 3)])
def test_every_trigger_is_rolled_separately_up_to_three(faces, grit):
    table = Table(pilots=3)
    lose_cass(table, 1, crew=["Ada", "Cass"], boss=True, Ada={"cards_left": 2, "taint_gained": 9})
    care(table, *faces)
    assert table.ada.grit == grit


@pytest.mark.parametrize(("faces", "grit"), [((4, 5), 1), ((3, 5), 0)])
def test_the_martyrs_bonus_is_spent_by_the_first_roll(faces, grit):
    table = Table(pilots=3)
    lose_cass(table, 5, crew=["Ada", "Cass"], Ada={"cards_left": 2})
    care(table, *faces)
    assert table.ada.grit == grit


def test_a_martyrs_bonus_is_each_pilots_own():
    table = Table(pilots=3)
    lose_cass(table, 5, Ada={"cards_left": 2}, Bram={"cards_left": 2})
    care(table, 4, 4, 1, 1)
    assert table.each("grit") == [1, 1]


def test_a_martyrs_bonus_outlasts_another_pilots_death():
    table = Table(pilots=4)
    lose_cass(table, 5, crew=["Cass"])
    table.fly()
    table.come_home(1, crew=["Dov"], Dov={"died": True})
    table.decide("skip")
    table.fly()
    table.come_home(Ada={"cards_left": 1})
    care(table, 4)
    assert table.ada.grit == 1


def test_the_martyrs_bonus_outlasts_missions_and_automatic_grit():
    table = Table(pilots=3)
    lose_cass(table, 5, crew=["Cass"])
    table.fly()
    table.come_home(boss=True)
    care(table)
    table.fly()
    table.come_home(Ada={"cards_left": 1})
    care(table, 4)
    assert table.each("grit") == [2, 1]


def test_a_corrupted_pilot_cannot_act_or_deploy():
    table = Table("actions")
    table.set("Ada", taint=10)
    with pytest.raises(Refusal, match="Corrupted"):
        table.act("rest")
    table.fly()
    assert table.each("flying") == [False, True]


@pytest.mark.parametrize(
    ("fate", "roster"), [("redeemed", ["Ada", "Bram"]), ("lost", ["Bram"]), ("mercy", ["Bram"])]
)
def test_only_the_gm_decides_the_fate_of_the_corrupted(fate, roster):
    table = Table()
    table.come_home(Ada={"taint_gained": 10})
    with pytest.raises(Refusal, match="Only the GM"):
        table.answer("fate", fate, by=ADA)
    table.answer("fate", fate)
    assert [pilot.name for pilot in table.town.active] == table.each("name") == roster
    assert table.state.prompts_of("fate") == []

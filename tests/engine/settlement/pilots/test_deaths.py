import pytest

from engine.core.errors import OutOfTurn, Refusal
from engine.settlement.pages.sheets import memorial_sheet
from engine.settlement.steps.care import Care
from engine.settlement.steps.mission_report import Salvage
from tests.engine.table import TODAY, Table, text_of

DIED = {"died": True}


@pytest.fixture
def table():
    table = Table(pilots=3)
    table.give("Greatsword", to="Cass")
    return table


def test_the_dead_leave_the_roster_with_a_date_and_cost_everyone_morale(table):
    table.come_home(1, crew=["Ada", "Cass"], Cass=DIED)
    assert table.each("name") == ["Ada", "Bram"]
    assert table.each("morale") == [1, 1]
    assert [(grave.name, grave.date) for grave in table.town.graves] == [("Cass", TODAY)]
    assert TODAY in text_of(memorial_sheet(table.position))


@pytest.mark.parametrize("face", [1, 2])
def test_grief_costs_a_settler_and_morale_on_the_next_mission_only(table, face):
    table.come_home(face, Cass=DIED)
    table.decide("skip")
    assert (table.town.population, table.town.stability) == (39, 0)
    table.fly()
    assert table.said.count("Morale 0 this mission") == 2
    table.come_home()
    table.fly()
    assert "this mission" not in table.said
    assert table.each("morale") == [1, 1]


@pytest.mark.parametrize(("faces", "credits"), [((3, 1, 1), 80), ((4, 6, 6), -20)])
def test_equipment_lost_destroys_gear_and_takes_credits(table, faces, credits):
    table.come_home(*faces, Cass=DIED)
    assert (table.items, table.town.credits, table.town.population) == ([], credits, 40)


def test_the_gm_can_make_equipment_lost_take_only_the_gear(table):
    table.sheet(lost_gear_costs=0)
    table.come_home(3, Cass=DIED)
    assert (table.items, table.town.credits) == ([], 100)


def test_equipment_lost_does_not_stop_at_the_debt_limit(table):
    table.sheet(credits=-190)
    table.come_home(3, 6, 6, Cass=DIED)
    assert table.town.credits == -310


@pytest.mark.parametrize("face", [1, 2, 5, 6])
def test_gear_otherwise_returns_to_the_pool_and_loans_do_not(table, face):
    table.come_home(face, Cass=DIED)
    assert [(item.name, item.holder) for item in table.town.items] == [("Greatsword", None)]


@pytest.mark.parametrize("face", [5, 6])
def test_a_martyr_gives_stability_and_one_to_each_pilots_grit_check(table, face):
    table.come_home(face, Cass=DIED)
    table.decide("skip")
    assert (table.town.stability, table.town.population) == (1, 40)
    table.skip_to("care")
    table.do(Care(), 5, 4)
    assert table.each("grit") == [1, 0]


def test_two_martyrs_add_up_on_one_line(table):
    table.come_home(5, Cass=DIED, Bram=DIED)
    table.decide("skip", 6)
    table.decide("skip")
    assert [(m.name, m.amount, m.text) for m in table.town.modifiers] == [
        ("Martyr", 2, "+2 to the next Grit check")
    ]


@pytest.mark.parametrize(
    ("choice", "credits", "morale", "stability", "honoured"),
    [("hold", 50, [2, 2], 1, True), ("skip", 100, [1, 1], 0, False)],
)
def test_memorial(table, choice, credits, morale, stability, honoured):
    table.come_home(1, Cass=DIED)
    table.decide(choice)
    assert (table.town.credits, table.town.stability) == (credits, stability)
    assert table.each("morale") == morale
    assert table.town.graves[0].honoured is honoured


def test_salvage_waits_for_the_memorial_vote(table):
    table.come_home(1, Cass=DIED)
    with pytest.raises(OutOfTurn, match="Memorial for Cass"):
        table.do(Salvage(), 1)


def test_a_memorial_cannot_pass_the_debt_limit(table):
    table.sheet(credits=-151)
    table.come_home(1, Cass=DIED)
    with pytest.raises(Refusal, match="debt limit"):
        table.decide("hold")


def test_all_the_dead_are_marked_first_and_then_mourned_one_by_one(table):
    table.come_home(1, Bram=DIED, Cass=DIED)
    assert (table.each("name"), table.ada.morale) == (["Ada"], 1)
    table.decide("hold", 6)
    assert (table.ada.morale, table.state.blocker.title) == (1, "Memorial for Cass")
    table.decide("skip")
    assert (table.town.population, table.town.stability, table.state.stage) == (39, 2, "salvage")
    assert [grave.honoured for grave in table.town.graves] == [True, False]


def test_a_total_wipe_leaves_a_phase_that_can_go_on():
    table = Table(pilots=1)
    table.come_home(5, Ada=DIED)
    table.decide("skip")
    table.do(Salvage(), 1)
    assert (table.town.pilots, table.state.stage) == ([], "upkeep")
    assert table.prompt("new_pilot").seat == 2

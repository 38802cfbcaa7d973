"""The starting sheet, and pilots joining."""

import pytest

from engine.core.errors import Refusal
from engine.core.names import match
from engine.settlement.founding import BeginAtMission, SetSheet
from engine.settlement.pages.sheets import settlement_sheet
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps.care import Care
from tests.engine.table import ADA, CASS, Table


def test_the_usual_start():
    table = Table()
    town, ada = table.town, table.ada
    assert (town.population, table.purse, town.salvage, town.buildings) == (40, (100, 3), 2, ["forge"])
    assert (town.food, town.instability, town.stability, town.technician) == (0, 0, 0, 2)
    assert (ada.morale, ada.grit, ada.taint, ada.energy) == (2, 0, 0, 100)
    assert sorted(ada.loans) == ["buckler", "longsword"]


@pytest.mark.parametrize(
    "change",
    [
        {"figures": {"population": -1}},
        {"figures": {"scrap": -1}},
        {"figures": {"instability": -1}},
        {"figures": {"luck": 1}},
        {"buildings": ["market", "market_2"]},
        {"buildings": ["forge", "forge"]},
        {"buildings": ["castle"]},
        {"buildings": ["chapel"], "faction": "elves"},
        {"faction": "bandits"},
        {"name": " "},
    ],
    ids=str,
)
def test_an_impossible_sheet_is_refused(change):
    with pytest.raises(Refusal):
        Table().do(SetSheet(**change))


@pytest.mark.parametrize(
    ("stat", "value"),
    [("morale", 11), ("grit", 4), ("taint", 11), ("energy", 101), ("attack", 4), ("morale", -1)],
)
def test_a_pilots_stats_keep_their_ranges(stat, value):
    with pytest.raises(Refusal, match="must be from"):
        Table().set("Ada", **{stat: value})


def test_a_campaign_can_begin_with_the_choice_of_a_mission():
    table = Table()
    table.do(BeginAtMission())
    assert table.state.stage == "offers"
    table.fly()
    table.come_home()
    assert (table.state.phase, table.town.missions) == (1, 1)
    with pytest.raises(Refusal, match="already begun"):
        table.do(BeginAtMission())


def test_copying_a_paper_sheet_earns_no_grit():
    table = Table()
    table.set("Ada", taint=9, survived=12)
    table.come_home()
    table.skip_to("care")
    table.do(Care())
    assert table.ada.grit == 0


def test_a_newcomer_joins_freely_but_a_second_pilot_needs_the_gm():
    table = Table()
    table.do(AddPilot(name="Cass", seat=CASS.seat), by=CASS)
    with pytest.raises(Refusal, match="Ask the GM"):
        table.do(AddPilot(name="Eve", seat=CASS.seat), by=CASS)
    table.do(AddPilot(name="Eve", seat=CASS.seat))
    assert (table.each("seat"), table.state.players) == ([2, 3, 4, 4], [2, 3, 4])


def test_a_player_whose_pilot_died_starts_again_at_grit_zero():
    table = Table()
    table.set("Ada", grit=3)
    table.come_home(1, Ada={"died": True})
    table.do(AddPilot(name="Eve", seat=ADA.seat), by=ADA)
    assert (table.pilot("Eve").grit, table.state.prompts_of("new_pilot")) == (0, [])


@pytest.mark.parametrize("name", ["ada", " ADA ", "Adà"])
def test_two_living_pilots_cannot_share_a_name(name):
    with pytest.raises(Refusal, match="already a pilot"):
        Table().do(AddPilot(name=name, seat=9))


@pytest.mark.parametrize("name", ["Jean-Luc", "O’Neil", "カイ", "🦀", "_", "---"])
def test_any_name_that_is_accepted_can_be_found_again(name):
    table = Table()
    try:
        table.do(AddPilot(name=name, seat=9))
    except Refusal:
        assert not any(letter.isalnum() for letter in name)
    else:
        assert match(name, table.each("name"), str, "pilot") == name


def test_markup_in_a_name_is_kept_as_typed():
    table, name = Table(), "@everyone <@&1> **x** [a](b)"
    table.do(SetSheet(name=name))
    assert settlement_sheet(table.position).title == name


def test_a_mark_that_makes_another_letter_makes_another_name():
    table = Table(pilots=0)
    for name in ("カイ", "ガイ"):
        table.do(AddPilot(name=name, seat=9))
    assert match("ガイ", table.each("name"), str, "pilot") == "ガイ"

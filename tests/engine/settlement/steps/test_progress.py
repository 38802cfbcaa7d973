"""Milestones, pacing, collapse and the end of a campaign."""

import pytest

from engine.core.errors import NeedConfirmation, OutOfTurn, Refusal
from engine.settlement.pages.sheets import settlement_sheet
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps.care import Care
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.mission_report import Salvage
from engine.settlement.steps.progress import EndCampaign, pacing
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import ADA, QUIET_DAYS, Table, text_of

THREE = ["forge", "market_3", "chapel"]


def end_a_step(table):
    table.skip_to("event")
    table.do(Event(), QUIET_DAYS)
    return table


@pytest.mark.parametrize(
    ("setup", "earned"),
    [
        ({"population": 50, "buildings": THREE}, ["established"]),
        ({"population": 49, "buildings": THREE}, []),
        ({"population": 50, "buildings": THREE[:2]}, []),
        ({"lore": 3, "buildings": ["library"]}, ["researchers"]),
        ({"lore": 2, "buildings": ["library"]}, []),
        ({"lore": 3}, []),
    ],
)
def test_milestones_of_the_sheet(setup, earned):
    assert end_a_step(Table(**setup)).town.milestones == earned


@pytest.mark.parametrize(("grit", "earned"), [((2, 2), ["veterans"]), ((3, 2), ["veterans"]), ((3, 1), [])])
def test_veteran_squad(grit, earned):
    table = Table()
    table.set("Ada", grit=grit[0])
    table.set("Bram", grit=grit[1])
    assert end_a_step(table).town.milestones == earned


@pytest.mark.parametrize(
    ("stage", "finish"),
    [
        ("salvage", lambda table: table.do(Salvage(), 1)),
        ("upkeep", lambda table: table.do(Upkeep())),
        ("actions", lambda table: table.do(MoveOn())),
        ("care", lambda table: table.do(Care())),
        ("offers", lambda table: table.fly()),
    ],
)
def test_every_step_ends_with_a_check_and_a_milestone_is_kept(stage, finish):
    table = Table(stage, population=50, buildings=THREE)
    finish(table)
    table.sheet(population=10)
    assert end_a_step(table).town.milestones == ["established"]


@pytest.mark.parametrize(("credits", "phases", "earned"), [(200, 3, True), (199, 3, False), (900, 2, False)])
def test_thriving_economy(credits, phases, earned):
    table = Table("upkeep", buildings=["market_2"], credits=credits)
    for _ in range(phases):
        table.idle_phase()
    assert ("thriving" in table.town.milestones) is earned


def test_an_empty_treasury_is_no_debt():
    table = Table("upkeep", buildings=["market_2"], credits=0)
    table.idle_phase()
    table.idle_phase()
    table.sheet(credits=200)
    table.idle_phase()
    assert "thriving" in table.town.milestones


def test_one_debt_check_in_the_red_restarts_the_three_phases():
    table = Table("upkeep", buildings=["market_2"], credits=0)
    table.idle_phase()
    table.idle_phase()
    table.sheet(credits=-1)
    table.do(Upkeep())
    table.sheet(credits=900)
    table.do(Event(), QUIET_DAYS)
    table.do(MoveOn())
    table.stay_home()
    earned = []
    for _ in range(3):
        table.idle_phase()
        earned.append("thriving" in table.town.milestones)
    assert earned == [False, False, True]


@pytest.mark.parametrize(("fifth", "morale", "recruit"), [("hold", 3, 3), ("skip", 1, 2)])
def test_martyrs_rest_counts_memorials_and_lifts_later_recruits(fifth, morale, recruit):
    table = Table(pilots=1, credits=1000)
    for choice in ["hold"] * 4 + [fifth]:
        table.do(AddPilot(name="Doomed", seat=ADA.seat))
        table.skip_to("return")
        table.come_home(1, Doomed={"died": True})
        table.decide(choice)
        table.do(Salvage(), 1)
    end_a_step(table).do(AddPilot(name="Eve", seat=ADA.seat))
    assert table.each("morale") == [morale, recruit]


@pytest.mark.parametrize(("flown", "before", "after"), [(18, 5, 5), (19, 5, 3), (19, 1, 0)])
def test_unbreakable_takes_two_instability_off_once_after_the_twentieth_mission(flown, before, after):
    table = Table(missions=flown, instability=before)
    table.come_home()
    table.do(Salvage(), 1)
    assert end_a_step(table).town.instability == after


@pytest.mark.parametrize(
    ("mission", "stage"),
    [(1, "Early"), (5, "Early"), (6, "Mid"), (15, "Mid"), (16, "Late"), (19, "Late"), (20, "Endgame")],
)
def test_pacing(mission, stage):
    assert pacing(Table(missions=mission - 1).position).name.startswith(stage)


@pytest.mark.parametrize(
    ("figures", "collapses"),
    [
        ({"population": 0}, True),
        ({"population": 1}, False),
        ({"instability": 20}, True),
        ({"instability": 19}, False),
        ({"instability": 23, "stability": 3}, True),
        ({"instability": 23, "stability": 4}, False),
    ],
)
def test_collapse(figures, collapses):
    assert bool(end_a_step(Table(**figures)).state.prompts_of("collapse")) is collapses


def test_the_gm_confirms_a_collapse_and_the_record_is_kept():
    table = end_a_step(Table(instability=20))
    with pytest.raises(OutOfTurn, match="Collapse"):
        table.act("rest")
    with pytest.raises(Refusal, match="Only the GM"):
        table.answer("collapse", "end", by=ADA)
    table.answer("collapse", "end")
    assert (table.state.stage, table.state.prompts, table.each("name")) == ("ended", [], ["Ada", "Bram"])
    assert "collapsed" in text_of(settlement_sheet(table.position))


@pytest.mark.parametrize(("verdict", "stage", "phase"), [("reprieve", "return", 2), ("end", "ended", 1)])
def test_an_ignored_offer_can_bring_collapse_at_the_gate(verdict, stage, phase):
    table = Table(instability=18)
    table.fly(ignored="Instability +2")
    table.answer("collapse", verdict)
    assert (table.state.stage, table.state.phase) == (stage, phase)


def test_ending_the_campaign_is_confirmed_and_final():
    table = Table()
    with pytest.raises(NeedConfirmation):
        table.do(EndCampaign(), confirm=False)
    table.do(EndCampaign())
    assert table.state.ending == "The GM has closed the book."
    for command in (Salvage(), AddPilot(name="Late", seat=9), EndCampaign()):
        with pytest.raises(Refusal, match="has ended"):
            table.do(command)

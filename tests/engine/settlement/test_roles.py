"""Who may do what, and in which order."""

import pytest

from engine.core.errors import OutOfTurn, Refusal
from engine.core.report import ONLOOKER, Actor
from engine.settlement import founding
from engine.settlement.gm import corrections, lists
from engine.settlement.pilots.bargains import PayExchange
from engine.settlement.pilots.gear import HandleGear
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps import embark, events, flow, offers
from engine.settlement.steps.actions import Act, Pass
from engine.settlement.steps.care import Care
from engine.settlement.steps.events import Event
from engine.settlement.steps.mission_report import MissionReport, Return, Salvage
from engine.settlement.steps.progress import EndCampaign
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import ADA, BRAM, GM, Table

ADAS_ID = Table().ada.id
GM_ONLY = [
    founding.Found(name="Again"),
    founding.SetSheet(figures={"credits": 999}),
    founding.BeginAtMission(),
    AddPilot(name="Eve", seat=9),
    Return(report=MissionReport()),
    events.SettleStory(prompt=1),
    corrections.SetPilotStat(pilot=ADAS_ID, stat="grit", value=3),
    corrections.GiveLoot(loot="Rifle"),
    lists.EditList(list="items", adding=False, entry="1"),
    corrections.AddInjury(pilot=ADAS_ID, severity="minor"),
    lists.EditList(list="injuries", adding=False, entry="1", pilot=ADAS_ID),
    flow.MoveOn(),
    offers.GenerateOffers(),
    offers.WriteOffer(name="Mine"),
    offers.AmendOffer(offer=1),
    offers.RemoveOffer(offer=1),
    offers.OpenVote(),
    offers.WithdrawOffers(),
    embark.Embark(),
    EndCampaign(),
]
ADAS_CHOICES = [
    Act(pilot=ADAS_ID, action="rest"),
    Pass(pilot=ADAS_ID),
    HandleGear(pilot=ADAS_ID, option="return.buckler"),
    PayExchange(pilot=ADAS_ID),
]
STEPS = {
    "return": Return(report=MissionReport()),
    "salvage": Salvage(),
    "upkeep": Upkeep(),
    "event": Event(),
    "actions": Act(pilot=ADAS_ID, action="rest"),
    "care": Care(),
    "offers": offers.GenerateOffers(),
    "deploy": embark.Embark(),
}


@pytest.mark.parametrize("command", GM_ONLY, ids=lambda command: command.do)
def test_a_player_cannot_do_the_gms_part(command):
    with pytest.raises(Refusal, match="Only the GM"):
        Table().do(command, by=ADA)


@pytest.mark.parametrize("stranger", [ONLOOKER, Actor(99)])
@pytest.mark.parametrize("stage", STEPS)
def test_an_onlooker_cannot_play_any_step(stranger, stage):
    with pytest.raises(Refusal, match="watching"):
        Table(stage).do(STEPS[stage], by=stranger)


@pytest.mark.parametrize("command", ADAS_CHOICES, ids=lambda command: command.do)
def test_a_pilots_choices_are_not_another_players(command):
    table = Table("actions", credits=500)
    table.set("Ada", owed=500)
    with pytest.raises(Refusal, match="Ada's player"):
        table.do(command, by=BRAM)
    table.do(command, by=GM)
    assert table.report.on_behalf_of == ADA.seat


def test_a_player_cannot_deploy_anothers_pilot():
    table = Table()
    table.choose_mission()
    with pytest.raises(Refusal, match="another player"):
        table.answer("deploy", "fly", about="Ada", by=BRAM)


@pytest.mark.parametrize("stage", STEPS)
def test_every_other_step_is_out_of_turn(stage):
    table, order = Table(stage), list(STEPS)
    for other in order:
        if other != stage:
            words = "already done" if order.index(other) < order.index(stage) else "First comes"
            with pytest.raises(OutOfTurn, match=words):
                table.do(STEPS[other])

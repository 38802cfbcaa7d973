"""Rules that only a pack can bring into play."""

import pytest

from engine.core.errors import Refusal
from engine.packs.checks.checking import check
from engine.settlement.effects.delayed import OfferMission
from engine.settlement.effects.questions import Vote
from engine.settlement.measures import has_building
from engine.settlement.pages.reference import pages
from engine.settlement.rules import Choice
from engine.settlement.steps.actions import targets
from tests.engine.table import Table, text_of


def with_cost(action, cost, **sheet):
    table = Table("actions", buildings=["forge", "market"], **sheet)
    table.rules = check(f"[actions.{action}]\ncost = {{ {cost} }}")
    return table


def test_an_actions_cost_and_its_menus_price_make_one_bill():
    table = with_cost("craft", "credits = 7", credits=45, scrap=5)
    pistol = next(o for o in targets(table.position, table.ada, "craft") if o.key == "pistol")
    assert pistol.detail.startswith("Costs 47 Credits")
    table.act("craft", "pistol")
    assert table.town.credits == -2
    assert "goes into debt" in table.warnings[0]


def test_scrap_that_is_sold_cannot_also_pay_for_the_sale():
    table = with_cost("sell_scrap", "scrap = 1", scrap=100)
    with pytest.raises(Refusal, match="needs 101 Scrap"):
        table.act("sell_scrap", 100)
    table.act("sell_scrap", 99)
    assert table.town.scrap == 0


def test_a_tier_counts_as_those_below_it_but_a_building_not_as_what_it_needs():
    position = Table(buildings=["market_2", "workshop"]).position
    owned = [key for key in position.rules.buildings if has_building(position, key)]
    assert owned == ["workshop", "market", "market_2"]


def test_a_mission_promised_after_a_vote_is_offered_once_the_crew_has_left():
    table = Table()
    table.choose_mission()
    wait = Vote(title="Raiders", choices=[Choice(key="wait", label="Wait")])
    table.state.offers[-1].consequence = [wait, OfferMission(name="Reckoning")]
    table.embark()
    table.decide("wait")
    assert (table.state.stage, table.state.mission.name) == ("return", "Chosen")
    assert [offer.name for offer in table.state.offers] == ["Reckoning"]


def test_a_split_band_has_one_page():
    table = Table()
    table.rules = check('[[tables.event.replace_rows]]\nrange = "30"\nname = "Ill Wind"')
    [quiet] = [page for page in pages(table.position) if page.title == "Quiet Days (event)"]
    assert "–29, 31–" in text_of(quiet)

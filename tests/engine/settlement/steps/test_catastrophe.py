import pytest

from engine.core.errors import Refusal
from engine.settlement.steps.events import Event
from engine.settlement.steps.offers import GenerateOffers, OpenVote, RemoveOffer
from tests.engine.table import Table


def attacked(face=1, **setup):
    table = Table("event", **setup)
    table.do(Event(), face)
    return table


def at_the_vote():
    table = attacked(pilots=3)
    table.skip_to("offers")
    defence, other = table.state.offers[0].id, table.offer("Elsewhere")
    table.do(OpenVote())
    return table, defence, other


@pytest.mark.parametrize("face", [1, 5])
def test_the_table_chooses_the_building_to_lose(face):
    table = attacked(face, buildings=["forge", "market"])
    assert table.options(table.state.blocker) == ["forge", "market"]
    table.decide("market")
    assert (table.town.buildings, table.purse, table.state.stage) == (["forge"], (100, 3), "actions")


@pytest.mark.parametrize("buildings", [[], ["forge"]], ids=str)
def test_with_nothing_to_choose_there_is_no_vote(buildings):
    table = attacked(buildings=buildings)
    assert (table.town.buildings, table.state.stage) == ([], "actions")
    assert [offer.type for offer in table.state.offers] == ["defense"]


def test_defending_with_everyone_saves_the_population():
    table, defence, _ = at_the_vote()
    table.decide(defence)
    table.embark()
    assert (table.town.population, table.state.offers) == (40, [])


def test_one_able_pilot_at_home_loses_the_population_after_a_warning():
    table, defence, _ = at_the_vote()
    table.decide(defence)
    table.embark(3, 4, crew=["Ada", "Bram"])
    assert (table.town.population, len(table.warnings)) == (33, 1)


@pytest.mark.parametrize("unable", [{"taint": 10}, {"downtime": 31}])
def test_a_pilot_who_cannot_deploy_is_not_missed(unable):
    table, defence, _ = at_the_vote()
    table.set("Cass", **unable)
    table.decide(defence)
    table.embark()
    assert table.town.population == 40


def test_flying_elsewhere_loses_the_population_at_embark():
    table, _, other = at_the_vote()
    table.decide(other)
    assert table.town.population == 40
    table.embark(6, 6)
    assert table.town.population == 28


def test_staying_home_loses_the_population():
    table, _, _ = at_the_vote()
    table.decide("home", 1, 1)
    assert table.town.population == 38


def test_the_defence_stays_on_offer():
    table = attacked()
    table.skip_to("offers")
    defence = table.state.offers[0].id
    with pytest.raises(Refusal):
        table.do(RemoveOffer(offer=defence))
    table.do(GenerateOffers())
    assert str(defence) in table.options(table.state.blocker)

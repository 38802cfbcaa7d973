import pytest

from engine.core.errors import Refusal
from engine.settlement.steps.offers import GenerateOffers, OpenVote, RemoveOffer, WithdrawOffers
from tests.engine.table import Table

OPEN_TYPES = {"skirmish", "objective", "escort", "defense", "exploration"}


@pytest.fixture
def table():
    return Table("offers")


def generated(milestones=(), **setup):
    for seed in range(25):
        table = Table("offers", pilots=0, seed=bytes([seed]), **setup)
        table.town.milestones = list(milestones)
        table.do(GenerateOffers())
        yield table.state.offers


def test_a_generated_set_has_two_or_three_offers_and_one_consequence():
    for offers in generated():
        assert len(offers) in (2, 3)
        assert sum(bool(offer.consequence) for offer in offers) == 1
        assert all(offer.reward and offer.terrain and offer.faction != "church" for offer in offers)


def test_some_generated_offers_pay_in_settlers():
    rewards = [effect for offers in generated() for offer in offers for effect in offer.reward]
    assert any(getattr(effect, "stat", "") == "population" for effect in rewards)


@pytest.mark.parametrize(
    ("milestones", "unlocked"), [([], set()), (["veterans"], {"boss"}), (["researchers"], {"engine_core"})]
)
def test_only_unlocked_types_are_generated(milestones, unlocked):
    assert {offer.type for offers in generated(milestones) for offer in offers} == OPEN_TYPES | unlocked


def test_generated_offers_grow_harder_with_the_campaign():
    early, late = ({o.difficulty for offers in generated(missions=n) for o in offers} for n in (0, 19))
    assert "easy" in early - late
    assert "nightmare" in late - early


@pytest.mark.parametrize(
    ("kind", "milestone"), [("boss", "Veteran Squad"), ("engine_core", "Engine Researchers")]
)
def test_a_locked_type_cannot_be_written(table, kind, milestone):
    with pytest.raises(Refusal, match=milestone):
        table.offer("Too soon", type=kind)


def test_a_written_offer_is_shown_whole(table):
    table.offer(
        "Salt Road",
        type="escort",
        difficulty="hard",
        faction="nomads",
        terrain="Dunes",
        reward="75 Credits",
        consequence="2d6 population",
        crew=3,
    )
    table.offer("Other")
    table.do(OpenVote())
    for words in (
        "Salt Road",
        "Hard Escort",
        "Dunes",
        "Nomad Clans",
        "+75 Credits",
        "−2d6 Population",
        "3 or more",
    ):
        assert words in table.said


def test_the_gm_offers_no_fewer_than_two_and_no_more_than_three(table):
    first = table.offer("One")
    with pytest.raises(Refusal, match="at least 2"):
        table.do(OpenVote())
    table.offer("Two")
    table.offer("Three")
    with pytest.raises(Refusal, match="already 3"):
        table.offer("Four")
    table.do(RemoveOffer(offer=first))
    table.offer("Four")
    assert [offer.name for offer in table.state.offers] == ["Two", "Three", "Four"]


def test_generating_keeps_what_the_gm_wrote_and_adds_no_second_consequence(table):
    table.offer("Mine", consequence="Instability +2")
    table.do(GenerateOffers())
    assert [offer.name for offer in table.state.offers if offer.consequence] == ["Mine"]


def test_only_the_offers_not_taken_strike_and_only_at_embark(table):
    table.choose_mission(consequence="lose 2d6 population", ignored="Instability +2")
    assert table.town.instability == 0
    table.embark()
    assert (table.town.instability, table.town.population) == (2, 40)


def test_staying_home_ignores_every_offer_and_flies_no_mission(table):
    table.offer("One", consequence="lose 2d6 population")
    table.offer("Two", consequence="Instability +2")
    table.do(OpenVote())
    table.decide("home", 3, 4)
    assert (table.town.population, table.town.instability, table.town.missions) == (33, 2, 0)
    assert (table.state.phase, table.state.stage) == (2, "upkeep")


def test_withdrawing_the_offers_clears_the_mission_and_the_crew(table):
    table.choose_mission()
    table.answer("deploy", "fly", about="Ada")
    table.do(WithdrawOffers())
    assert (table.state.stage, table.state.mission, table.state.prompts) == ("offers", None, [])
    assert table.each("deploy") == [None, None]

"""The crew, its decks and the briefing."""

import pytest

from engine.core.errors import NeedConfirmation, Refusal
from engine.settlement.steps.embark import Embark, Reconsider
from engine.settlement.steps.flow import Lapse
from tests.engine.table import ADA, Table


def with_deck(cards):
    table = Table()
    table.choose_mission()
    table.gear("return.longsword")
    table.gear("return.buckler")
    table.give(f"gear: Test Rig ({cards - 18} cards)", to="Ada")
    return table


def test_embarking_ends_the_phase():
    table = Table()
    table.fly()
    assert (table.state.phase, table.state.stage, table.state.mission.name) == (2, "return", "Chosen")
    assert table.state.prompts == []


@pytest.mark.parametrize(("minimum", "crew"), [(None, ["Ada"]), (3, ["Ada", "Bram"]), (1, [])])
def test_too_small_a_crew_is_refused(minimum, crew):
    table = Table(pilots=3)
    table.choose_mission(crew=minimum)
    with pytest.raises(Refusal, match=f"needs {minimum or 2} pilot"):
        table.embark(crew=crew)


@pytest.mark.parametrize(("pilots", "minimum"), [(1, None), (2, 4)])
def test_the_minimum_crew_is_never_more_than_can_deploy(pilots, minimum):
    table = Table(pilots=pilots)
    table.choose_mission(crew=minimum)
    table.embark()
    assert table.state.stage == "return"


def test_nobody_cannot_embark():
    table = Table(pilots=0)
    with pytest.raises(Refusal, match="Nobody can fly"):
        table.fly()


@pytest.mark.parametrize("cards", [26, 50])
def test_a_deck_at_either_limit_flies(cards):
    table = with_deck(cards)
    table.embark()
    assert f"Deck of {cards}" in table.said


@pytest.mark.parametrize("cards", [25, 51])
def test_a_deck_past_either_limit_does_not(cards):
    with pytest.raises(Refusal, match=f"{cards} cards"):
        with_deck(cards).answer("deploy", "fly", about="Ada")


def test_the_deck_is_checked_again_at_embark():
    table = Table()
    table.choose_mission()
    table.answer("deploy", "fly", about="Ada")
    table.gear("return.buckler")
    with pytest.raises(Refusal, match="24 cards"):
        table.embark()


def test_a_pilot_who_has_not_answered_stays_home_after_a_warning():
    table = Table()
    table.choose_mission(crew=1)
    table.answer("deploy", "fly", about="Ada")
    with pytest.raises(NeedConfirmation, match="Bram"):
        table.do(Embark(), confirm=False)
    table.do(Embark())
    assert table.each("flying") == [True, False]


def test_at_a_deadline_a_silent_pilot_stays_home():
    table = Table(pilots=3)
    table.choose_mission()
    for name in ("Ada", "Bram"):
        table.answer("deploy", "fly", about=name)
    table.do(Lapse())
    assert (table.state.phase, table.each("flying")) == (2, [True, True, False])


def test_a_player_can_reconsider():
    table = Table()
    table.choose_mission()
    table.answer("deploy", "stay", about="Ada")
    table.do(Reconsider(pilot=table.ada.id), by=ADA)
    table.embark()
    assert table.ada.flying


def test_the_briefing_holds_all_that_matters_in_a_mission_for_those_who_fly():
    table = Table(pilots=3)
    table.set("Ada", morale=7, grit=1, taint=4, energy=55, attack=2, trauma=1, threads=3, lost_cards=6)
    table.injure("Ada", "severe")
    table.injure("Ada", "permanent")
    table.injure("Bram", "minor")
    table.give("Rifle, relic: Iron Halo", to="Ada")
    table.fly(crew=["Ada", "Bram"])
    ada, _, bram = table.said.partition("\nBram\n")
    expected = [
        "Morale 7",
        "Grit 1",
        "Taint 4",
        "Energy 55",
        "Attack +2",
        "+1 to Willpower Saves",
        "Trauma Wounds 1",
        "Severed threads 3",
        "Lost cards 6",
        "−1 SP",
        "−1 to all rolls",
        "Deck of 33",
        "Iron Halo",
    ]
    assert [words for words in expected if words not in ada] == []
    assert "(Minor)" in bram
    assert "Penalties" not in bram
    assert "Cass" not in table.said.partition("Briefing")[2]

import pytest

from engine.core.errors import OutOfTurn, Refusal
from engine.settlement.pages.sheets import settlement_sheet
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps.events import Event, SettleStory
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import ADA, BRAM, GM, Table, text_of


def event(*faces, **setup):
    table = Table("event", **setup)
    table.do(Event(), *faces)
    return table


@pytest.mark.parametrize(
    ("faces", "population"), [((6, 1, 1), 39), ((15, 2, 6), 34), ((6, 3), 40), ((15, 6), 40)]
)
def test_harsh_winter_charges_upkeep_again_and_may_kill(faces, population):
    table = Table("upkeep", credits=200, buildings=["farm", "market"])
    table.do(Upkeep())
    assert table.town.credits == 180
    table.do(Event(), *faces)
    assert (table.town.credits, table.town.population) == (140, population)


@pytest.mark.parametrize(("faces", "population", "ill"), [((16, 1, 1), 39, "Ada"), ((25, 6, 2), 34, "Bram")])
def test_sickness(faces, population, ill):
    table = event(*faces)
    assert table.town.population == population
    injuries = [(p.name, injury.name, injury.severity) for p in table.town.pilots for injury in p.injuries]
    assert injuries == [(ill, "Plague Survivor", "minor")]


def test_sickness_with_no_pilots_takes_only_population_and_stops_at_zero():
    assert event(20, 6, pilots=0, population=3).town.population == 0


@pytest.mark.parametrize("face", [26, 40])
def test_quiet_days(face):
    table = event(face)
    assert (table.town, table.state.stage) == (Table().town, "actions")


@pytest.mark.parametrize("face", [41, 55])
@pytest.mark.parametrize(
    ("deal", "purse", "items"),
    [("pass", (100, 3), []), ("1", (130, 2), []), ("3", (190, 0), []), ("pistol", (40, 3), ["Pistol"])],
)
def test_the_merchant_makes_one_deal_with_no_market_and_no_action(face, deal, purse, items):
    table = event(face)
    table.decide(deal)
    assert (table.purse, table.items) == (purse, items)
    assert (table.state.blocker, table.state.stage) == (None, "actions")
    assert table.state.this_phase.actions_taken == {}


def test_the_merchant_does_not_buy_scrap_that_is_not_there():
    with pytest.raises(Refusal):
        event(41).decide("4")


@pytest.mark.parametrize(
    ("faces", "population", "recruits"), [((56, 1, 1), 41, 0), ((65, 6, 5), 46, 0), ((56, 2, 6), 42, 1)]
)
def test_new_arrivals(faces, population, recruits):
    table = event(*faces)
    assert (table.town.population, len(table.state.prompts_of("recruit"))) == (population, recruits)


def test_one_player_can_take_on_the_skilled_refugee():
    table = event(60, 1, 6)
    offer = table.prompt("recruit").id
    table.do(AddPilot(name="Eve", seat=ADA.seat, refugee=offer), by=ADA)
    assert (table.pilot("Eve").grit, table.pilot("Eve").seat) == (0, ADA.seat)
    with pytest.raises(OutOfTurn):
        table.do(AddPilot(name="Fen", seat=BRAM.seat, refugee=offer), by=BRAM)


@pytest.mark.parametrize("face", [66, 75])
def test_festival_lifts_morale_up_to_ten_and_passes_over_the_corrupted(face):
    table = Table("event", pilots=3)
    table.set("Bram", morale=10)
    table.set("Cass", taint=10)
    table.do(Event(), face)
    assert (table.each("morale"), table.town.stability) == ([3, 10, 2], 1)


@pytest.mark.parametrize(
    ("faces", "credits", "kinds"),
    [
        ((76, 1, 1), 110, []),
        ((85, 6, 4), 160, []),
        ((76, 2, 5, 1), 120, ["relic"]),
        ((85, 3, 6, 6), 130, ["relic"]),
    ],
)
def test_discovery(faces, credits, kinds):
    table = event(*faces)
    assert (table.purse, [item.kind for item in table.town.items]) == ((credits, 5), kinds)


@pytest.mark.parametrize(
    ("face", "title"),
    [(86, "Faction Envoy"), (92, "Faction Envoy"), (100, "Secret Revealed"), (0, "Secret Revealed")],
)
def test_stories_stay_listed_until_the_gm_settles_them(face, title):
    table = event(face)
    story = table.prompt("story")
    assert (story.title, story.asks, table.state.stage) == (title, "gm", "actions")
    table.stay_home()
    assert title in text_of(settlement_sheet(table.position))
    table.do(SettleStory(prompt=story.id, told="A pact is signed.", secret="It is forged."))
    assert title not in text_of(settlement_sheet(table.position))
    assert "A pact is signed." in text_of(*table.report.seen_by(ADA))
    assert "forged" not in text_of(*table.report.seen_by(ADA))
    assert "forged" in text_of(*table.report.seen_by(GM))


@pytest.mark.parametrize("face", [93, 97])
@pytest.mark.parametrize(
    ("building", "purse"), [("infirmary", (62, 2)), ("library", (50, 1)), ("market", (75, 2))]
)
def test_breakthrough_halves_one_build_rounded_up(face, building, purse):
    table = event(face)
    table.act("build", f"{building}+")
    assert table.purse == purse
    with pytest.raises(Refusal):
        table.act("build", "farm+")


def test_a_breakthrough_keeps_until_it_is_used():
    table = event(95)
    table.act("build", "market")
    table.fly()
    table.come_home()
    table.skip_to("actions")
    table.act("build", "chapel+")
    assert table.purse == (25, 1)


@pytest.mark.parametrize("face", [98, 99])
@pytest.mark.parametrize(
    ("grit", "save", "taint"), [(0, 1, 1), (0, 3, 1), (0, 4, 0), (2, 1, 1), (2, 2, 0), (3, 1, 0), (3, 6, 0)]
)
def test_engine_pulse_is_saved_against_with_grit_and_not_willpower(face, grit, save, taint):
    table = Table("event", pilots=1)
    table.set("Ada", grit=grit, willpower=3)
    table.do(Event(), face, save)
    assert (table.ada.taint, table.town.instability) == (taint, 1)


def test_engine_pulse_changes_only_those_it_can():
    table = Table(pilots=4)
    table.come_home(5, Cass={"taint_gained": 10}, Dov={"died": True})
    table.decide("skip")
    table.bram.bargain = "efficient_form"
    table.skip_to("event")
    table.do(Event(), 98, 1, 1)
    assert table.each("taint") == [1, 0, 10]

import pytest

from engine.core.errors import NeedConfirmation, Refusal
from engine.settlement.pilots.bargains import AllowBargains, PayExchange
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps.care import Care
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.progress import EndCampaign
from tests.engine.table import ADA, BRAM, GM, Table

BARGAINS = {
    "shortening": ("church", ["+1 SP"]),
    "compact_form": ("dwarves", ["+2 SP", "Component Damage"]),
    "efficient_form": ("ossuarium", ["+1 SP", "immune to Taint"]),
    "root_grafting": ("elves", ["+1 SP", "1 card", "1 more SP"]),
    "glamour_pact": ("wyrd", ["+1 SP", "Illusion"]),
    "wyrd_infusion": ("wyrd", ["+1 SP", "1 less Heat"]),
    "desert_forged": ("nomads", ["+1 SP", "+1 Initiative", "heat"]),
    "flesh_equity": ("exchange", ["+1 SP"]),
    "final_metamorphosis": ("vestige", ["+1 SP", "2 Biomass", "−2 to NPC"]),
    "neural_integration": ("emergent", ["+1 SP", "1 extra card", "−1 to all rolls"]),
}


def offered(faction="church", grit=2, **setup):
    table = Table("care", faction=faction, **setup)
    table.set("Ada", grit=grit)
    table.do(Care())
    return table


def changed(key, **setup):
    table = offered(BARGAINS[key][0], **setup)
    table.answer("bargain", key)
    return table


def after_mission(table, *faces, crew=None):
    table.fly()
    table.come_home(crew=crew)
    table.skip_to("care")
    table.do(Care(), *faces)


@pytest.mark.parametrize("key", BARGAINS)
def test_each_bargain_takes_its_players_confirmed_consent_and_is_briefed(key):
    faction, briefed = BARGAINS[key]
    table = offered(faction)
    own = {other for other, (owner, _) in BARGAINS.items() if owner == faction}
    assert set(table.options(table.prompt("bargain"))) == own | {"decline", "never"}
    for stranger in (GM, BRAM):
        with pytest.raises(Refusal):
            table.answer("bargain", key, by=stranger)
    with pytest.raises(NeedConfirmation, match="The price"):
        table.answer("bargain", key, confirm=False)
    table.answer("bargain", key)
    assert (table.ada.bargain, table.state.stage) == (key, "offers")
    table.fly(*[6] * (key == "final_metamorphosis"))
    assert [words for words in briefed if words not in table.said] == []


@pytest.mark.parametrize(("grit", "stage"), [(1, "offers"), (2, "bargains"), (3, "bargains")])
def test_a_bargain_needs_grit_two(grit, stage):
    assert offered(grit=grit).state.stage == stage


def test_the_bargain_is_the_pilots_factions_not_the_settlements():
    table = Table("care")
    table.do(AddPilot(name="Eve", seat=9, faction="elves"))
    table.set("Eve", grit=2)
    table.do(Care())
    assert table.options(table.prompt("bargain")) == ["decline", "root_grafting", "never"]


@pytest.mark.parametrize(("answer", "again"), [("decline", 1), ("never", 0), ("wyrd_infusion", 0)])
def test_who_is_asked_again(answer, again):
    table = offered("wyrd")
    table.answer("bargain", answer)
    table.stay_home()
    table.skip_to("care")
    table.do(Care())
    assert len(table.state.prompts_of("bargain")) == again


def test_only_the_player_turns_offers_back_on():
    table = offered()
    table.answer("bargain", "never")
    with pytest.raises(Refusal):
        table.do(AllowBargains(pilot=table.ada.id, offer=True))
    table.do(AllowBargains(pilot=table.ada.id, offer=True), by=ADA)
    assert not table.ada.refuses_bargains


def test_silence_is_not_consent():
    table = offered()
    assert table.prompt("bargain").default == "decline"
    table.do(MoveOn())
    assert (table.ada.bargain, table.state.stage) == (None, "offers")


def test_the_chapel_performs_the_churchs_bargain_on_the_same_terms():
    table = Table("actions", buildings=["chapel"])
    with pytest.raises(Refusal, match="Grit 2"):
        table.act("bargain", "shortening")
    table.set("Ada", grit=2)
    with pytest.raises(Refusal, match="own player"):
        table.act("bargain", "shortening", by=GM)
    table.act("bargain", "shortening")
    assert (table.ada.bargain, len(table.warnings)) == ("shortening", 1)
    with pytest.raises(Refusal, match="already"):
        table.act("bargain", "shortening")


def test_the_chapel_does_not_serve_other_factions():
    table = Table("actions", buildings=["chapel"])
    table.do(AddPilot(name="Eve", seat=9, faction="elves"))
    table.set("Eve", grit=2)
    for key in ("shortening", "root_grafting"):
        with pytest.raises(Refusal, match="Church"):
            table.act("bargain", key, who="Eve")


def test_efficient_form_costs_two_morale_and_stops_taint():
    table = changed("efficient_form", shard_t3=1)
    assert table.each("morale") == [0, 2]
    table.fly()
    table.come_home(Ada={"taint_gained": 10, "energy_left": 0})
    table.skip_to("actions")
    table.act("refine", "shard_t3")
    assert (table.ada.taint, table.ada.energy) == (0, 40)


@pytest.mark.parametrize(("face", "trauma"), [(1, 1), (2, 1), (3, 0), (6, 0)])
def test_the_madness_save(face, trauma):
    table = changed("glamour_pact")
    after_mission(table, face)
    assert table.ada.trauma == trauma


def test_each_mission_leaves_a_mutation_that_changes_no_stat():
    table = changed("wyrd_infusion")
    before = {
        key: getattr(table.ada, key) for key in ("morale", "grit", "taint", "energy", "trauma", "injuries")
    }
    for face in range(1, 11):
        table.ada.survived = 0
        after_mission(table, face)
        assert len(table.ada.mutations) == face
    assert {key: getattr(table.ada, key) for key in before} == before


@pytest.mark.parametrize("key", ["glamour_pact", "wyrd_infusion", "flesh_equity"])
def test_a_pilot_who_did_not_fly_has_no_running_cost_or_pay(key):
    table = changed(key)
    after_mission(table, crew=["Bram"])
    assert (table.ada.trauma, table.ada.mutations, table.town.credits) == (0, {}, 100)


@pytest.mark.parametrize(("face", "feral"), [(1, True), (2, True), (3, False), (6, False)])
def test_the_feral_save(face, feral):
    table = changed("final_metamorphosis")
    table.fly(face)
    assert ("nearest target" in table.said.partition("Briefing")[2]) is feral


@pytest.mark.parametrize(
    ("orders", "faces", "credits", "damage"),
    [("fly", [], 95, None), ("unpaid", [1], 100, 1), ("unpaid", [6], 100, 6), ("stay", [], 100, None)],
)
def test_coolant_is_paid_for_or_hurts(orders, faces, credits, damage):
    table = changed("desert_forged", pilots=3)
    table.choose_mission()
    table.answer("deploy", orders, about="Ada")
    table.embark(*faces)
    briefing = table.said.partition("Briefing")[2]
    assert table.town.credits == credits
    assert f"starts with {damage} damage" in briefing if damage else "starts with" not in briefing


def test_flesh_equity_pays_ten_a_mission_and_is_owed_five_hundred():
    table = changed("flesh_equity")
    assert (table.ada.owed, table.town.credits) == (500, 100)
    after_mission(table)
    table.do(PayExchange(pilot=table.ada.id, amount=60), by=ADA)
    assert (table.ada.owed, table.town.credits) == (440, 50)


@pytest.mark.parametrize(("amount", "credits"), [(0, 900), (-5, 900), (501, 900), (None, 299)])
def test_payments_the_exchange_does_not_take(amount, credits):
    table = changed("flesh_equity", credits=credits)
    with pytest.raises(Refusal):
        table.do(PayExchange(pilot=table.ada.id, amount=amount), by=ADA)


@pytest.mark.parametrize(("credits", "left", "fates"), [(500, 0, []), (499, 499, ["repossessed"])])
def test_the_debt_is_called_in_when_the_campaign_ends(credits, left, fates):
    table = changed("flesh_equity", credits=credits)
    table.do(EndCampaign())
    assert (table.town.credits, [grave.fate for grave in table.town.graves]) == (left, fates)

"""A settlement that is also a domain. Expected values are from the ruling on playing both."""

import os

import pytest

from engine.campaign.autoplay import simulate
from engine.campaign.crossings import OpenDiplomacy
from engine.campaign.integrity import first_problem
from engine.campaign.joining import TurnOnDomains
from engine.campaign.play import play
from engine.campaign.state import Position, State
from engine.core.dice.rolling import Dice
from engine.core.errors import OutOfTurn, Overridable, Refusal
from engine.core.report import ONLOOKER, Actor, Changed
from engine.core.saved import copied
from engine.domains.founding import FoundDomain
from engine.domains.gm.edits import Grant
from engine.domains.gm.lists import EditWorldList
from engine.domains.gm.scenes import SetResult
from engine.domains.month.resolution import ResolveMonth
from engine.domains.orders.diplomacy import AnswerProposal
from engine.domains.planning.ordering import CancelOrder, GiveOrder
from engine.domains.planning.steward import CallSteward
from engine.settlement.autoplay import EVERY_WARNING
from engine.settlement.founding import Found, SetSheet, blank
from engine.settlement.gm.corrections import SetPilotStat
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.state import Stage
from engine.settlement.steps.actions import actions_left, closed
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import MoveOn, Skip
from engine.settlement.steps.offers import GenerateOffers
from engine.settlement.steps.upkeep import budget
from tests.engine.domains.world import GM, RULES, text_of

ADA, BEN = Actor(2), Actor(3)


def problem(state):
    return first_problem(Position(copied(state), RULES), range(10))


class Joined:
    def __init__(self, buildings=("farm", "mine", "market", "trading_post"), stage=Stage.ACTIONS):
        self.state = State(home=blank(RULES).settlement)
        self.do(Found(name="Ashen Rest", figures={"credits": 1000}))
        self.do(SetSheet(buildings=list(buildings)))
        for actor, name in ((ADA, "Elara"), (BEN, "Thane")):
            self.do(AddPilot(name=name, seat=actor.seat), by=actor)
        self.reach(stage)
        self.do(TurnOnDomains(seed=7))
        self.home, self.own = self.state.settlement, self.state.shared
        self.rival = next(domain for domain in self.state.world.domains.values() if not domain.shared)
        self.position = Position(self.state, RULES)

    def do(self, command, *faces, by=GM):
        self.report = play(
            self.state, command, Dice(b"test", faces, roll_rest=True), RULES, by, EVERY_WARNING
        )

    def reach(self, stage):
        while self.state.stage is not stage:
            self.do(MoveOn() if self.state.stage is Stage.ACTIONS else Skip())

    def order(self, lead, kind, *picks, by=ADA, standing=False):
        domain = self.own if self.own.asset(lead.id) else self.rival
        picks = [str(getattr(pick, "id", pick)) for pick in picks]
        self.do(GiveOrder(domain=domain.id, kind=kind, lead=lead.id, picks=picks, standing=standing), by=by)

    def site(self, kind):
        return next(site for site in self.own.sites if site.kind == kind)

    def resolve(self, *faces):
        self.reach(Stage.MONTH)
        self.do(ResolveMonth(), *faces)
        assert problem(self.state) == ""

    def besiege(self):
        self.order(self.rival.units[0], "siege", self.own, self.own.seat, by=GM)
        self.resolve()


def test_turning_domains_on_changes_nothing_on_the_sheet_and_an_idle_month_is_free():
    j = Joined()
    j.resolve()
    assert (j.home.credits, j.home.population, j.own.gp, j.own.population) == (1000, 40, 1000, 40)


def test_the_month_comes_after_the_actions_and_before_pilot_care():
    j = Joined()
    with pytest.raises(OutOfTurn):
        j.do(ResolveMonth())
    j.resolve()
    assert (j.state.stage, j.state.phase, j.state.world.month) == (Stage.CARE, 1, 2)
    with pytest.raises(OutOfTurn):
        j.do(ResolveMonth())


@pytest.mark.parametrize(
    ("stage", "month"), [(Stage.RETURN, 1), (Stage.EVENT, 1), (Stage.CARE, 2), (Stage.OFFERS, 2)]
)
def test_domains_can_be_turned_on_at_any_step(stage, month):
    j = Joined(stage=stage)
    j.reach(Stage.MONTH)
    assert (j.state.phase, j.state.world.month) == (month, month)


def test_one_treasury_pays_for_both_halves_and_the_ledger_says_so():
    j = Joined()
    j.order(j.site("farm"), "collect", 2)
    j.order(j.site("market"), "sell", "food", 2, by=BEN)
    j.resolve()
    moved = [
        x
        for s in j.report.seen_by(ONLOOKER)
        for x in s.lines
        if isinstance(x, Changed) and x.stat == "credits"
    ]
    assert (j.home.credits, j.home.food, [(x.before, x.after) for x in moved]) == (1035, 0, [(1000, 1035)])
    j.do(SetSheet(figures={"credits": -20}))
    assert j.own.gp == -20


def test_raising_a_unit_takes_the_settlements_people():
    j = Joined()
    j.order(j.own.people[0], "raise", "peasants")
    j.resolve()
    assert (j.home.population, j.home.credits, len(j.own.units)) == (30, 990, 1)


def test_each_settler_counts_as_ten_labourers():
    """The sites take 190 labourers, and a Farm takes 20 more."""
    j = Joined()
    j.do(Grant(thing=f"d{j.own.id}", amounts="1 lumber"))
    j.do(SetSheet(figures={"population": 20}))
    with pytest.raises(Refusal, match="labourers"):
        j.order(j.own.people[4], "build", "farm", j.own.seat)
    j.do(SetSheet(figures={"population": 21}))
    j.order(j.own.people[4], "build", "farm", j.own.seat)
    j.resolve()
    assert [site.kind for site in j.own.sites].count("farm") == 2


def test_an_action_buys_one_new_order_and_changing_it_is_free():
    j = Joined()
    j.order(j.site("farm"), "collect", 1)
    j.order(j.site("farm"), "collect", 2)
    j.do(CancelOrder(domain=j.own.id, key=str(j.site("farm").id)), by=ADA)
    j.order(j.own.people[2], "counter_intel")
    assert (actions_left(j.position, 2), actions_left(j.position, 3)) == (1, 2)
    j.order(j.site("farm"), "collect", 1)
    with pytest.raises(Overridable, match="used all their actions"):
        j.order(j.own.people[1], "counter_intel")


def test_nobody_orders_the_settlement_about_without_an_action():
    j = Joined()
    with pytest.raises(Refusal, match="no steward"):
        j.do(CallSteward(domain=j.own.id), by=ADA)
    j.do(SetPilotStat(pilot=j.home.pilots[0].id, stat="taint", value=10))
    with pytest.raises(Refusal, match="no pilot who can act"):
        j.order(j.site("farm"), "collect", 1)


def test_changing_one_of_two_bought_orders_does_not_buy_a_third():
    j = Joined()
    j.order(j.site("farm"), "collect", 1)
    j.order(j.own.people[2], "counter_intel")
    j.order(j.site("farm"), "collect", 2)
    j.order(j.own.people[1], "counter_intel", by=BEN)
    assert (actions_left(j.position, 2), actions_left(j.position, 3)) == (0, 1)


def test_an_order_that_the_gm_gives_does_not_use_up_an_action_already_spent():
    j = Joined()
    j.order(j.own.people[2], "counter_intel", by=GM)
    j.order(j.site("farm"), "collect", 1)
    j.do(CancelOrder(domain=j.own.id, key=str(j.site("farm").id)), by=ADA)
    j.order(j.own.people[1], "counter_intel")
    assert actions_left(j.position, 2) == 1


def test_a_standing_order_carries_on_free_but_changing_it_takes_an_action():
    j = Joined()
    j.order(j.site("farm"), "collect", 1, standing=True)
    j.resolve()
    with pytest.raises(OutOfTurn):
        j.order(j.site("farm"), "collect", 2)
    j.reach(Stage.ACTIONS)
    assert (len(j.state.sheet(j.own.id).orders), actions_left(j.position, 2)) == (1, 2)
    j.order(j.site("farm"), "collect", 2)
    assert actions_left(j.position, 2) == 1


def test_trouble_is_instability_for_as_long_as_it_lasts():
    j = Joined()
    j.do(SetSheet(figures={"instability": 1}))
    j.order(j.own.people[0], "force_labour", j.site("farm"))
    j.resolve(1)
    seen = [j.home.instability]
    for _ in range(3):
        j.resolve()
        seen.append(j.home.instability)
    assert seen == [3, 2, 1, 1]


def test_the_settlements_market_serves_both_and_is_lost_to_both():
    j = Joined(buildings=[])
    assert all(site.kind != "market" for site in j.own.sites)
    j.do(SetSheet(buildings=["market"]))
    j.order(j.rival.people[1], "sabotage", j.own, j.site("market"), by=GM)
    j.do(SetResult(domain=j.rival.id, key=str(j.rival.people[1].id), grade="hard"))
    j.resolve()
    assert (j.home.buildings, [site.kind for site in j.own.sites if site.kind == "market"]) == ([], [])


@pytest.mark.parametrize(("portal", "credits"), [(False, 0), (True, 20 + 30)])
def test_a_siege_stops_the_farm_and_mine_and_without_a_portal_trade(portal, credits):
    j = Joined()
    if portal:
        j.do(EditWorldList(thing=f"d{j.own.id}", list="sites", adding=True, entry="Portal"))
    assert budget(j.position).income == {"credits": 50, "food": 1, "scrap": 2}
    j.besiege()
    selling = next(key for key, action in RULES.actions.items() if action.building == "market")
    assert (budget(j.position).income, "siege" in closed(j.position, selling)) == (
        {"credits": credits},
        not portal,
    )


def test_a_siege_becomes_an_offer_whose_reward_breaks_it():
    j = Joined()
    j.besiege()
    j.reach(Stage.OFFERS)
    j.do(GenerateOffers())
    offer = next(offer for offer in j.state.offers if j.rival.name in offer.name)
    assert len(j.state.offers) == 3
    assert ("population", "2d6") in [(each.stat, each.by) for each in offer.reward if each.do == "change"]
    j.do(Skip())
    j.state.this_phase.spoils = offer.reward
    j.reach(Stage.UPKEEP)
    assert (j.own.besieged_by, j.rival.units[0].hex, j.state.sheet(j.rival.id).orders) == (
        [],
        j.rival.seat,
        [],
    )
    assert budget(j.position).income["scrap"] == 2


def test_a_raid_becomes_an_offer_that_recovers_what_was_taken():
    j = Joined()
    j.do(Grant(thing=f"d{j.own.id}", amounts="5 metal"))
    j.order(j.rival.units[0], "raid", j.own, j.own.town, by=GM)
    j.do(SetResult(domain=j.rival.id, key=str(j.rival.units[0].id), grade="hard"))
    j.resolve()
    (offer,) = j.state.offers
    assert (offer.reward[-1].by, j.own.amount("metal")) == (3 * 105, 2)
    assert offer.name not in text_of(j.report.seen_by(ADA))


def second_rival(j):
    j.do(FoundDomain(name="Corve"))
    return next(domain for domain in j.state.world.domains.values() if domain.name == "Corve")


def raid(j, raider, grade):
    unit, picks = raider.units[0], [str(j.own.id), str(j.own.town.id)]
    j.do(GiveOrder(domain=raider.id, kind="raid", lead=unit.id, picks=picks))
    j.do(SetResult(domain=raider.id, key=str(unit.id), grade=grade))


def test_a_siege_is_a_worse_attack_than_any_raid():
    j = Joined()
    j.do(Grant(thing=f"d{j.own.id}", amounts="5 metal"))
    raid(j, second_rival(j), "hard")
    j.besiege()
    assert (j.own.amount("metal"), [offer.name for offer in j.state.offers]) == (
        2,
        [f"Break the Siege by {j.rival.name}"],
    )


@pytest.mark.parametrize(("first", "second"), [("moderate", "hard"), ("hard", "moderate")])
def test_of_two_raids_the_one_that_took_more_becomes_the_offer(first, second):
    j = Joined()
    j.do(Grant(thing=f"d{j.own.id}", amounts="5 metal"))
    raid(j, j.rival, first)
    raid(j, second_rival(j), second)
    j.resolve()
    (offer,) = j.state.offers
    assert (offer.reward[-1].by, "Corve" in offer.name) == (3 * 105, second == "hard")


def test_a_faction_envoy_opens_diplomacy():
    j = Joined(stage=Stage.EVENT)
    j.do(Event(), 90)
    j.do(OpenDiplomacy(prompt=j.state.prompts_of("story")[0].id, sender=j.rival.id))
    j.do(AnswerProposal(domain=j.own.id, sender=j.rival.id, pact="alliance", accept=True), by=BEN)
    assert (j.rival.relation(j.own.id).allied, j.state.prompts_of("story"), actions_left(j.position, 3)) == (
        True,
        [],
        2,
    )


@pytest.mark.parametrize(("listing", "pact"), [("wars", "peace"), ("allies", "trade")])
def test_an_enemys_envoy_offers_peace_and_an_allys_offers_trade(listing, pact):
    j = Joined(stage=Stage.EVENT)
    j.do(EditWorldList(thing=f"d{j.own.id}", list=listing, adding=True, entry=str(j.rival.id)))
    j.do(Event(), 90)
    j.do(OpenDiplomacy(prompt=j.state.prompts_of("story")[0].id, sender=j.rival.id))
    assert [proposal.pact for proposal in j.own.proposals] == [pact]


@pytest.mark.parametrize(("event", "from_home"), [(100, False), (90, True)])
def test_only_an_envoy_from_another_domain_opens_diplomacy(event, from_home):
    j = Joined(stage=Stage.EVENT)
    j.do(Event(), event)
    sender = j.own if from_home else j.rival
    with pytest.raises(Refusal, match="Only a Faction Envoy"):
        j.do(OpenDiplomacy(prompt=j.state.prompts_of("story")[0].id, sender=sender.id))


def test_players_share_the_one_domain():
    j = Joined()
    j.do(AddPilot(name="Kael", seat=4), by=Actor(4))
    assert j.own.rulers == [2, 3, 4]
    with pytest.raises(Refusal, match="share the settlement"):
        j.do(FoundDomain(name="Mine", seat=2), by=ADA)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KEEPER_TEST_SEEDS", 4))))
def test_a_simulated_campaign_runs_to_its_end_with_one_treasury(seed):
    credits = 0
    for state, report in simulate(RULES, seed, 24, "both"):
        for line in (line for section in report.sections for line in section.lines):
            if isinstance(line, Changed) and line.stat == "credits":
                credits += line.after - line.before
        assert credits == state.settlement.credits == (state.shared.gp if state.shared else credits)
    assert state.ending or (state.phase, state.world.month) == (25, 25)
    assert problem(state) == ""

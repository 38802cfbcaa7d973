"""Where one rulebook's story becomes the other's: an envoy's visit, and an attack to be answered."""

from typing import Literal

from engine.campaign.state import Turn
from engine.core.effects import Call
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT
from engine.core.questions import open_prompt
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.domains.orders.diplomacy import proposal_text
from engine.domains.people import harm, hits_at
from engine.domains.state import Domain, Pact, Proposal, Terms
from engine.settlement.effects.basic import Change
from engine.settlement.effects.questions import Story
from engine.settlement.steps.mission_report import break_siege
from engine.settlement.steps.offers import add_offer, gm_offers


def is_envoy(prompt: Prompt) -> bool:
    return isinstance(prompt.origin, Story) and prompt.origin.envoy


class OpenDiplomacy(Command):
    """The envoy turns out to come from a domain, with a proposal that the players can answer for free."""

    do: Literal["open_diplomacy"] = "open_diplomacy"
    log_group = "affairs"
    prompt: int
    sender: int

    def run(self, turn: Turn) -> None:
        turn.require_gm("say who sent the envoy")
        state, prompt = turn.state, open_prompt(turn, self.prompt, "story")
        own, sender = state.shared, state.world.domains.get(self.sender)
        if own is None or sender is None or sender is own or not is_envoy(prompt):
            raise Refusal("Only a Faction Envoy from another domain can open diplomacy.")
        relation = own.relation(sender.id)
        domain_rules = turn.rules.domains
        pact: Pact = "alliance"
        terms = None
        if relation.dispute:
            pact = "peace"
        elif relation.allied:
            pact = "trade"
            ware = max(sender.stocks, key=sender.stocks.__getitem__, default="food")
            terms = Terms(give="gp", give_amount=domain_rules.value(ware), get=ware, get_amount=1)
        proposal = Proposal(sender=sender.id, pact=pact, terms=terms, month=state.world.month)
        own.proposals = [*(p for p in own.proposals if (p.sender, p.pact) != (sender.id, pact)), proposal]
        relation.snubbed_until = 0
        state.prompts.remove(prompt)
        turn.section(f"The envoy is from {sender.name}")
        offer = proposal_text(domain_rules, proposal)
        turn.say(f"They propose {offer}. Any player can answer in /order, at no action.")


def rout_besiegers(turn: Turn, own: Domain) -> None:
    """Once a mission has broken the siege."""
    state = turn.state
    besiegers, own.besieged_by, state.this_phase.siege_broken = own.besieged_by, [], False
    if besiegers:
        turn.section("The siege is broken", tone="good")
    for enemy in (state.world.domains[key] for key in besiegers):
        for unit in (unit for unit in enemy.units if unit.hex == own.seat):
            for soldier in (soldier for soldier in unit.soldiers if soldier.able):
                harm(soldier, hits_at(turn.rules.domains, unit.level), "bloodied", state.world.month)
            unit.hex = enemy.seat
            state.orders[enemy.id] = state.sheet(enemy.id).without(str(unit.id))
        turn.say(f"The army of {enemy.name} goes home bloodied.")


def offer_reprisals(turn: Turn, own: Domain) -> None:
    """The month's worst attack joins the GM's draft offers, where it can be changed or removed."""
    wrongs, own.wrongs = [each for each in own.wrongs if each.by in turn.state.world.domains], []
    if not wrongs or len(gm_offers(turn)) >= turn.rules.numbers.most_offers:
        return
    worst = max(wrongs, key=lambda wrong: (wrong.kind == "siege", wrong.worth))
    threat, enemy = turn.rules.reprisals[worst.kind], turn.state.world.domains[worst.by]
    offer = add_offer(
        turn, threat.name.replace("{}", enemy.name)[:NAME_LIMIT], threat.type, threat.difficulty
    )
    offer.terrain, offer.consequence = threat.terrain, list(threat.consequence)
    # It keeps a generated offer of its type off the list, so it has to pay that one's bonus.
    offer.reward = [*offer.reward, *turn.rules.mission_types[threat.type].bonus]
    if worst.kind == "siege":
        prize = [Call(name=break_siege.name, text="the siege is broken")]
        offer.reward = [*offer.reward, *prize]
    elif worst.worth:
        offer.reward = [*offer.reward, Change(stat="credits", by=worst.worth)]
    turn.section("A mission suggests itself", audience="gm")
    turn.say("will be among your offers in Step 6. /mission can change or remove it then.", offer.name)

"""Alliances, trade agreements, grievances and peace."""

from collections.abc import Iterator
from functools import partial
from math import ceil
from typing import Literal, cast

from engine.core.effects import Task, procedure
from engine.core.errors import OutOfTurn, Refusal
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.planning.ordering import RulerCommand, audience_of
from engine.domains.planning.plan import NO_RIVAL, Plan, asks, never
from engine.domains.planning.sight import Neighbour, Sight
from engine.domains.rules import DomainRules, Turn
from engine.domains.state import Domain, Pact, Proposal, Relation, Terms

MOST_LOTS = 10
PRICE_PERCENTS = (50, 75, 90, 100, 110, 125, 150, 200)
PACTS: dict[Pact, str] = {"alliance": "an alliance", "trade": "a trade agreement", "peace": "peace"}


def between(one: Domain, other: Domain) -> tuple[Relation, Relation]:
    """Each side's relation to the other, stored in its domain so that changes are saved."""
    return one.relations.setdefault(other.id, Relation()), other.relations.setdefault(one.id, Relation())


def terms_text(rules: DomainRules, terms: Terms) -> str:
    give, get = rules.amounts({terms.give: terms.give_amount}), rules.amounts({terms.get: terms.get_amount})
    return f"you give {give} and get {get} each month"


def proposal_text(rules: DomainRules, proposal: Proposal) -> str:
    return PACTS[proposal.pact] + (f": {terms_text(rules, proposal.terms)}" if proposal.terms else "")


def obstacle_to(pact: Pact, relation: Relation) -> str:
    if pact == "peace":
        return "" if relation.dispute else "you have no dispute with anyone"
    if relation.dispute:
        return f"the {relation.dispute} between you must be resolved first"
    return "you are already allies" if pact == "alliance" and relation.allied else ""


def add_grievance(month: Month, victim: Domain, offender: Domain) -> None:
    """A spy who is found out leaves a grievance, which bars new pacts until it is resolved."""
    if not victim.relation(offender.id).dispute:
        for relation in between(victim, offender):
            relation.dispute = "grievance"
        month.tell(victim, f"You now have a grievance against {offender.name}.")
        month.tell(offender, f"{victim.name} now has a grievance against you.")


def conclude(one: Domain, other: Domain, pact: Pact, terms: Terms | None, month: int) -> str:
    """Returns the public news of it, if there is any. `terms` are as `one` gives and gets."""
    ours, theirs = between(one, other)
    first, second = sorted((one.name, other.name))
    if pact == "alliance":
        ours.allied = theirs.allied = True
        return f"{first} and {second} are now allies."
    if pact == "trade":
        ours.trade, theirs.trade = terms, terms.reversed() if terms else None
        return ""
    for side, foe in ((one, other), (other, one)):
        side.besieged_by = [key for key in side.besieged_by if key != foe.id]
    ours.peace_in = theirs.peace_in = month
    was_war, ours.dispute, theirs.dispute = ours.dispute == "war", "", ""
    return f"{first} and {second} have made peace." if was_war else ""


def _partners(plan: Plan, pact: Pact) -> Iterator[Option]:
    for rival in plan.sight.rivals(plan.picks.get("rival")):
        relation = plan.own.relation(rival.id)
        reason = obstacle_to(pact, relation)
        if not reason and relation.snubbed_until >= plan.sight.month:
            reason = f"{rival.name} will not hear you until month {relation.snubbed_until + 1}"
        option = never(rival.id, rival.name, reason, relation.dispute)
        if not reason and any(o.kind == plan.key and o.picks.get("rival") == option.key for o in plan.others):
            option.blocked = "another envoy is already going"
        yield option


asks("would_be_ally", "rival", "With whom?", NO_RIVAL)(partial(_partners, pact="alliance"))
asks("trading_partner", "rival", "With whom?", NO_RIVAL)(partial(_partners, pact="trade"))
asks("disputant", "rival", "With whom?", NO_RIVAL)(partial(_partners, pact="peace"))


@asks("export", "give", "What will you send?", wording="")
def ask_export(plan: Plan) -> Iterator[Option]:
    return (Option(key, plan.rules.name_of(key)) for key in (*plan.rules.resources, "gp"))


@asks("import", "get", "What do you want for it?", wording="")
def ask_import(plan: Plan) -> Iterator[Option]:
    return (option for option in ask_export(plan) if option.key != plan.picks["give"])


def _sides(plan: Plan) -> tuple[str, str]:
    """The side that is counted first, which is never gp, and the side that prices it."""
    give, get = plan.picks["give"], plan.picks["get"]
    return (get, give) if give == "gp" else (give, get)


def terms_of(plan: Plan) -> Terms | None:
    if "give" not in plan.picks:
        return None
    counted, priced = _sides(plan)
    amounts = {counted: plan.number("lots"), priced: plan.number("price")}
    give, get = plan.picks["give"], plan.picks["get"]
    return Terms(give=give, give_amount=amounts[give], get=get, get_amount=amounts[get])


@asks("trade_lots", "lots", "How much a month?", wording="")
def ask_trade_lots(plan: Plan) -> Iterator[Option]:
    name = plan.rules.name_of(_sides(plan)[0])
    return (Option(str(lots), f"{lots} {name}") for lots in range(1, MOST_LOTS + 1))


def _unfair(plan: Plan, rival: Neighbour | None, terms: Terms) -> str:
    losing = plan.rules.value(terms.give) * terms.give_amount < plan.rules.value(terms.get) * terms.get_amount
    return f"{rival.name} will not hear of a trade at a loss" if rival and not rival.played and losing else ""


@asks("trade_price", "price", "In return for how much?")
def ask_trade_price(plan: Plan) -> Iterator[Option]:
    rules, (counted, priced) = plan.rules, _sides(plan)
    worth = rules.value(counted) * plan.number("lots")
    in_gp = (ceil(worth * percent / 100) for percent in PRICE_PERCENTS)
    for amount in in_gp if priced == "gp" else range(1, 2 * MOST_LOTS + 1):
        terms = terms_of(plan.with_pick("price", str(amount)))
        assert terms is not None
        sides = ((terms.give, terms.give_amount), (terms.get, terms.get_amount))
        label = " for ".join(rules.amounts({key: n}) for key, n in sides)
        worths = " for ".join(f"{rules.value(key) * n} gp" for key, n in sides)
        yield never(amount, label, _unfair(plan, plan.sight.neighbour(plan.number("rival")), terms), worths)


def _pact(attempt: Attempt) -> Pact:
    return cast(Pact, attempt.order.kind)


@procedure("propose", own_order_only=True)
def propose(attempt: Attempt, task: Task) -> None:
    """Send a proposal to a player. If they have proposed the same, it is agreed at once."""
    month, domain, them, terms = attempt.month, attempt.domain, attempt.them, terms_of(attempt.plan)
    if not them.rulers:
        return
    pact = _pact(attempt)
    crossing = [p for p in domain.proposals if (p.sender, p.pact, p.terms) == (them.id, pact, terms)]
    them.proposals = [p for p in them.proposals if (p.sender, p.pact) != (domain.id, pact)]
    attempt.say(f"The proposal is delivered to {them.name}.")
    if crossing:
        domain.proposals.remove(crossing[0])
        month.public += filter(None, [conclude(domain, them, pact, terms, month.number)])
        for one, other in ((domain, them), (them, domain)):
            month.tell(one, f"{other.name} proposed {PACTS[pact]} too, so it is agreed.")
        return
    proposal = Proposal(sender=domain.id, pact=pact, terms=terms and terms.reversed(), month=month.number)
    them.proposals.append(proposal)

    def announce() -> None:
        if proposal in them.proposals:
            month.tell(
                them, f"{domain.name} proposes {proposal_text(month.rules, proposal)}. Answer in /order."
            )

    month.afterwards.append(announce)


@procedure("agree", own_order_only=True)
def agree(attempt: Attempt, task: Task) -> None:
    news = conclude(
        attempt.domain, attempt.them, _pact(attempt), terms_of(attempt.plan), attempt.month.number
    )
    attempt.month.public += filter(None, [news])


@procedure("snub")
def snub(attempt: Attempt, task: Task) -> None:
    ours, _ = between(attempt.domain, attempt.them)
    ours.snubbed_until = attempt.month.number + attempt.rules.numbers.snub_months


def _exchange(month: Month, one: Domain, other: Domain, terms: Terms) -> None:
    sides = ((one, other, terms), (other, one, terms.reversed()))
    due = {
        giver.id: each.give_amount - giver.waylaid.get(f"trade {taker.id}", 0) for giver, taker, each in sides
    }
    short = [giver for giver, _, each in sides if giver.amount(each.give) < due[giver.id]]
    for giver, taker, each in sides:
        if one.besieged_by or other.besieged_by:
            month.tell(giver, f"Nothing was traded with {taker.name}, because of the siege.")
        elif not short:
            month.change(giver, each.give, -due[giver.id], f"to {taker.name}")
            month.deliver(taker, each.give, due[giver.id], f"from {giver.name}")
            if lost := each.give_amount - due[giver.id]:
                month.tell(
                    taker,
                    f"Raiders took {month.rules.amounts({each.give: lost})} on its way from {giver.name}.",
                )
        else:
            cause = "you" if giver in short else "they"
            month.tell(giver, f"Nothing was traded with {taker.name}, because {cause} could not supply it.")


def keep_agreements(month: Month) -> None:
    agreements = [
        (domain, month.world.domains[key], relation.trade)
        for domain in month.domains
        for key, relation in domain.relations.items()
        if relation.trade and key > domain.id
    ]
    for agreement in month.by_lot(agreements, lambda each: f"trade {month.number} {each[0].id} {each[1].id}"):
        _exchange(month, *agreement)


def _tell_both(turn: Turn, one: Domain, other: Domain, title: str, news: str = "") -> None:
    turn.section(title, audience=audience_of(one, other))
    if news:
        turn.section("News", audience="table")
        turn.say(news)


class AnswerProposal(RulerCommand):
    do: Literal["answer_proposal"] = "answer_proposal"
    sender: int
    pact: Pact
    accept: bool

    def rule(self, turn: Turn, sight: Sight) -> None:
        own = sight.own
        proposal = next((p for p in own.proposals if (p.sender, p.pact) == (self.sender, self.pact)), None)
        if proposal is None:
            raise OutOfTurn("That proposal has been answered, or has lapsed.")
        sender = turn.state.world.domains[self.sender]
        if self.accept and (reason := obstacle_to(self.pact, own.relation(sender.id))):
            raise Refusal(f"That cannot be accepted now: {reason.replace(' with anyone', '')}.")
        own.proposals.remove(proposal)
        news = conclude(own, sender, self.pact, proposal.terms, sight.month) if self.accept else ""
        verb = "accepts" if self.accept else "declines"
        _tell_both(turn, own, sender, f"{own.name} {verb} {PACTS[self.pact]} with {sender.name}", news)


class EndPact(RulerCommand):
    do: Literal["end_pact"] = "end_pact"
    other: int
    pact: Literal["alliance", "trade"]

    def rule(self, turn: Turn, sight: Sight) -> None:
        own, relation = sight.own, sight.own.relation(self.other)
        if not (relation.allied if self.pact == "alliance" else relation.trade):
            raise Refusal("There is no such pact to end.")
        other = turn.state.world.domains[self.other]
        turn.confirm(f"This ends {PACTS[self.pact]} with {other.name}, who will be told.")
        for each in between(own, other):
            if self.pact == "alliance":
                each.allied = False
            else:
                each.trade = None
        news = f"{own.name} and {other.name} are no longer allies." if self.pact == "alliance" else ""
        _tell_both(turn, own, other, f"{own.name} ends {PACTS[self.pact]} with {other.name}", news)


def at_war(one: Domain, other: Domain) -> bool:
    return one.relation(other.id).dispute == "war"

"""The truth about what an order is up against: its target, its guards and the agents at home."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from engine.core.registry import Registry
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.people import will
from engine.domains.planning.difficulty import SHELTERS, Opposition
from engine.domains.planning.order_sheets import Order
from engine.domains.state import Asset, Domain, Person, Site


class Agent(NamedTuple):
    person: Person
    home: Domain
    master: Domain | None


def agents(month: Month) -> dict[int, list[Agent]]:
    """Everyone who is working against each domain from inside it, the worst hidden first."""
    found: dict[int, dict[int, Agent]] = defaultdict(dict)
    for domain in month.domains:
        for key in month.secrets(domain).shams:
            if person := domain.person(key):
                found[domain.id].setdefault(key, Agent(person, domain, None))
        for person in domain.people:
            if person.planted_in is not None:
                found[person.planted_in][person.id] = Agent(person, domain, domain)
        for informant in domain.informants:
            home = month.world.domains.get(informant.home)
            if home and (person := home.person(informant.id)):
                found[home.id][person.id] = Agent(person, home, domain)
    hiding = month.rules.defences.hiding

    def how_hidden(agent: Agent) -> tuple[int, int]:
        return month.true_skill(agent.home, agent.person, hiding), agent.person.id

    return {
        key: sorted((agent for agent in each.values() if agent.person.status == "free"), key=how_hidden)
        for key, each in found.items()
    }


def spares(month: Month, home: Domain, person: int, other: Domain) -> bool:
    return other.id in month.secrets(home).spares.get(person, ())


def bodyguards_of(month: Month, domain: Domain, asset: Asset, against: Domain) -> Order | None:
    """All the bodyguards of an asset as one team, without those whom the intruder has bought or turned."""
    orders = [
        order
        for order in month.turn.state.sheet(domain.id).orders
        if month.rules.orders[order.kind].stage == "guard" and order.picks.get("target") == str(asset.id)
        if (lead := domain.person(order.lead)) and lead.able
    ]
    bought = {informant.id for informant in against.informants}
    guards = [
        person
        for order in orders
        for key in order.people
        if (person := domain.person(key)) and person.able and not domain.project_of(key)
        if key not in bought and not spares(month, domain, key, against)
    ]
    if not guards:
        return None
    skills = month.rules.orders[orders[0].kind].skills
    guards.sort(key=lambda person: -month.true_skill(domain, person, skills))
    helpers = [person.id for person in guards[1 : 1 + month.rules.numbers.most_helpers]]
    results = {check: grade for order in orders for check, grade in order.results.items()}
    return replace(orders[0], lead=guards[0].id, helpers=tuple(helpers), results=results)


def opposition_of(month: Month, domain: Domain, asset: Asset) -> Opposition:
    where = domain.seat if isinstance(asset, Person) else asset.hex
    shelters = [site.level for site in domain.sites if site.hex == where and site.kind in SHELTERS]
    opposition = Opposition(
        asset.level, place=max(shelters, default=asset.level if isinstance(asset, Site) else 1)
    )
    if isinstance(asset, Person):
        defences = month.rules.defences
        opposition.will = will(month.rules, asset)
        opposition.hiding = month.true_skill(domain, asset, defences.hiding)
        opposition.fleeing = month.true_skill(domain, asset, defences.fleeing)
        if asset.skills.keys() & set(defences.secrecy):
            opposition.secrecy = month.true_skill(domain, asset, defences.secrecy)
    return opposition


AIMS: Registry[Callable[[Attempt], str]] = Registry()
"""What an order can name in place of `take_aim`."""


def take_aim(attempt: Attempt) -> str:
    """Find the order's target and its true opposition. Returns why not, if the target is not there."""
    month, plan, picks, rival = attempt.month, attempt.plan, attempt.plan.picks, attempt.rival
    if plan.kind.aim:
        return AIMS[plan.kind.aim](attempt)
    if "prisoner" in picks:
        prisoner = attempt.domain.prisoner(plan.number("prisoner"))
        assert prisoner is not None
        home = month.world.domains[prisoner.home]
        attempt.opposition = opposition_of(month, home, home.person(prisoner.id) or home.town)
        attempt.target = rival.asset(plan.number("target")) if rival else home.person(prisoner.id)
    elif "level" in picks:
        attempt.opposition = Opposition(plan.number("level"))
    elif "hex" in picks:
        attempt.opposition = Opposition(month.world.hexes[picks["hex"]].level)
    elif "dungeon" in picks:
        attempt.opposition = Opposition(month.world.hexes[picks["dungeon"]].features.dungeon)
        if not attempt.opposition.level:
            attempt.domain.surveys[picks["dungeon"]].features = None
            return "there is no dungeon there, so the report of it was false"
    elif rival or "target" in picks:
        owner = rival or attempt.domain
        usual = owner.town if plan.kind.intrudes else owner.person(owner.head) or owner.town
        target = owner.asset(plan.number("target")) if "target" in picks else usual
        if target is None or (isinstance(target, Person) and target.status != "free" and plan.kind.intrudes):
            return "the target was nowhere to be found"
        attempt.target, attempt.opposition = target, opposition_of(month, owner, target)
    elif plan.kind.counts_as == "espionage":
        inside = month.for_this_stage(agents).get(attempt.domain.id)
        attempt.opposition = (
            opposition_of(month, inside[0].home, inside[0].person) if inside else Opposition(hiding=0)
        )
    return ""

"""What a domain learns of others, true or false, from spies, prisoners, informants and lookouts."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from engine.core.effects import Task, procedure
from engine.core.names import counted, listing, signed
from engine.core.questions import Option
from engine.core.saved import copied
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.month.targeting import bodyguards_of
from engine.domains.orders.building import purpose_of
from engine.domains.people import armour_class, best_skill, damage_dice, skill_list, will
from engine.domains.planning.plan import Plan, asks
from engine.domains.rules import DomainRules
from engine.domains.state import Asset, Domain, Person, Site, Unit
from engine.domains.war.muster import unit_ac, unit_skill, unit_speed

FACTS = {
    "p": "population",
    "l": "level",
    "s": "skills",
    "a": "special abilities",
    "t": "type",
    "o": "actions",
}
_HINTS = {
    "p": "Who is there. A Town's names its specialists",
    "o": "Its order this month",
    "l": "Sets the DCs",
}


def _facts_of(plan: Plan) -> str:
    target, rival = plan.number("target"), plan.sight.neighbour(plan.number("rival"))
    dossier = plan.own.dossiers.get(target)
    is_person = (rival and rival.head == target) or (dossier and dossier.what == "person")
    return "lsato" if is_person else "plsao"


@asks("first_fact", "fact", "What do you most want to know?")
def ask_first_fact(plan: Plan) -> Iterator[Option]:
    return (Option(key, FACTS[key].capitalize(), detail=_HINTS.get(key, "")) for key in _facts_of(plan))


@asks("more_facts", "facts", "And on a Hard result, also…", wording="")
def ask_more_facts(plan: Plan) -> Iterator[Option]:
    for pair in combinations(_facts_of(plan).replace(plan.picks["fact"], ""), 2):
        yield Option("".join(pair), listing(FACTS[key] for key in pair).capitalize())


def _present(owner: Domain, site: Site) -> list[Person | Unit]:
    people = [
        p for p in owner.people if p.status == "free" and p.planted_in is None and site.hex == owner.seat
    ]
    return [*people, *(unit for unit in owner.units if unit.hex == site.hex)]


def _about_person(rules: DomainRules, person: Person) -> dict[str, str]:
    gifts = [
        *person.powers,
        *(rules.feats[key].name for key in person.feats),
        *(i.name for i in person.items),
    ]
    defences = (
        f"Will {will(rules, person)}, AC {armour_class(rules, person)}, damage {damage_dice(rules, person)}"
    )
    return {
        "s": skill_list(rules, person) or "none",
        "a": "; ".join(filter(None, (listing(gifts, most=8), defences))),
        "t": f"natural humanoid, {person.ancestry}, {person.title}",
    }


def _about_site(rules: DomainRules, owner: Domain, site: Site, watch: int | None) -> dict[str, str]:
    kind = rules.sites[site.kind]
    here = listing((each.name for each in _present(owner, site)), most=15)
    stores = rules.amounts({"gp": owner.gp, **owner.stocks}) or "nothing"
    state = f" {site.hits} hits." if kind.hits else ""
    if site.damaged:
        state += " It is damaged."
    labourers = f"{kind.workers} labourers, of " if kind.workers else ""
    present = f". Here: {here}" if here else ""
    return {
        "p": f"{labourers}{owner.population} in the domain{present}",
        "s": "nobody stands guard" if watch is None else f"guarded, at {signed(watch)}",
        "a": f"its stores hold {stores}" if site.kind == "town" else purpose_of(rules, kind) + state,
    }


def _about_unit(rules: DomainRules, unit: Unit) -> dict[str, str]:
    fit = sum(soldier.able for soldier in unit.soldiers)
    return {
        "p": f"{counted(fit, 'soldier')} fit to fight, at {unit.hex}",
        "s": f"drill {signed(unit_skill(rules, unit))}",
        "a": listing(
            [
                f"AC {unit_ac(rules, unit)}",
                f"speed {unit_speed(rules, unit)}",
                *(rules.war.gear[key].name for key in unit.gear),
            ]
        ),
    }


def _file(
    attempt: Attempt, count: int, owner: Domain, asset: Asset, doing: list[str], watch: int | None
) -> None:
    rules, picks = attempt.rules, attempt.plan.picks
    if isinstance(asset, Person):
        facts = _about_person(rules, asset)
    elif isinstance(asset, Site):
        facts = _about_site(rules, owner, asset, watch)
    else:
        facts = _about_unit(rules, asset)
    facts |= {"l": str(asset.level), "o": listing(doing, most=4) or "none"}
    dossier = attempt.domain.dossier_on(owner, asset)
    for key in (picks["fact"] + picks["facts"])[:count]:
        dossier.facts[FACTS[key]] = f"{facts[key].rstrip('.')} (month {attempt.month.number})"
        attempt.say(facts[key], f"{asset.name}, {FACTS[key]}")
        if key == "l":
            dossier.level = asset.level
        if key == "p" and isinstance(asset, Site):
            for each in _present(owner, asset):
                attempt.domain.dossier_on(owner, each)


@procedure("no_intel")
def no_intel(attempt: Attempt, task: Task) -> None:
    attempt.say("The prisoner tells you nothing.")


@procedure("intel")
def intel(attempt: Attempt, task: Task, count: int) -> None:
    month, owner, asset = attempt.month, attempt.them, attempt.target
    if asset is None:
        no_intel.run(attempt, task)
        return
    orders = [*month.turn.state.sheet(owner.id).orders, *(project.order for project in owner.projects)]
    watch = bodyguards_of(month, owner, asset, attempt.domain)
    guard = owner.person(watch.lead) if watch else None
    skill = best_skill(month.rules, guard, month.rules.defences.watching)[1] if guard else None
    doing = [order.text for order in orders if asset.id in order.people]
    if not doing and isinstance(asset, Unit) and (journey := asset.journey) and journey.route:
        # A journey carries on without an order.
        doing = [f"{'escorting a convoy' if journey.lots else 'marching'} to {journey.route[-1]}"]
    _file(attempt, count, owner, asset, doing, skill)


@procedure("false_intel")
def false_intel(attempt: Attempt, task: Task) -> None:
    """A false report, which is the true kind of report on an altered copy of the target."""
    rules, asset = attempt.rules, attempt.target
    if asset is None:
        no_intel.run(attempt, task)
        return

    def skewed(figure: float) -> int:
        return int(figure * attempt.choose("skew", (0.5, 0.7, 1.4, 2)))

    them = attempt.them
    stocks = {key: float(skewed(amount + 1)) for key, amount in them.stocks.items()}
    owner = replace(them, gp=skewed(them.gp), population=skewed(them.population), stocks=stocks)
    decoy = copied(asset)
    # Everyone can look up the level of a kind of site, so a lie leaves that alone.
    levels = [n for n in range(max(asset.level - 2, 1), asset.level + 3) if n != asset.level]
    decoy.level = asset.level if isinstance(asset, Site) else attempt.choose("level", levels)
    if isinstance(decoy, Person):
        unknown = [key for key in rules.skills if key not in decoy.skills] or list(rules.skills)
        decoy.skills = {attempt.choose("skill", unknown): rank for rank in decoy.skills.values()}
        decoy.ancestry = attempt.choose(
            "ancestry", [a for a in rules.names["ancestry"] if a != decoy.ancestry]
        )
    elif isinstance(decoy, Unit):
        decoy.soldiers = decoy.soldiers[: attempt.choose("soldiers", range(3, 10))]
    sheet = attempt.month.turn.state.sheet(them.id)
    others = [
        o.text for o in sheet.orders if asset.id not in o.people and type(them.asset(o.lead)) is type(asset)
    ]
    doing = [attempt.choose("doing", others)] if others and isinstance(asset, Person) else []
    guarded = bodyguards_of(attempt.month, them, asset, attempt.domain)
    watch = None if guarded else attempt.choose("watch", (2, 5, 7))
    _file(attempt, attempt.choose("count", (1, 3)), owner, decoy, doing, watch)


@procedure("plant")
def plant(attempt: Attempt, task: Task) -> None:
    attempt.plan.person.planted_in = attempt.them.id
    attempt.say(
        f"{attempt.lead_name} stays there until given an order that is not against {attempt.them.name}."
    )


def lose_informants(month: Month, domain: Domain) -> None:
    for informant in list(domain.informants):
        home = month.world.domains.get(informant.home)
        person = home.person(informant.id) if home else None
        if person is None or person.status != "free":
            domain.informants.remove(informant)
            month.tell(domain, f"Your informant {informant.name} has gone silent.")


def hear_from_agents(month: Month, domain: Domain) -> None:
    lose_informants(month, domain)
    sources: dict[int, list[str]] = {}
    for informant in domain.informants:
        sources.setdefault(informant.home, []).append(informant.name)
    for person in domain.people:
        if person.planted_in in month.world.domains and person.status == "free":
            sources.setdefault(person.planted_in or 0, []).append(person.name)
    for key, names in sources.items():
        owner = month.world.domains[key]
        household = _present(owner, owner.town)
        for each in household:
            domain.dossier_on(owner, each)
        stores = month.rules.amounts({"gp": owner.gp, **owner.stocks}) or "nothing"
        seen = listing((each.name for each in household), most=15) or "nobody"
        month.tell(
            domain,
            f"From {listing(names)}: {owner.name} has {stores}, population {owner.population} and Trouble "
            f"{owner.trouble}. In its Town: {seen}.",
        )


def report_sightings(month: Month) -> None:
    """Strangers under arms are plain to see from a site, a camp or a patrol."""
    camped: dict[str, list[tuple[Domain, Unit]]] = defaultdict(list)
    for owner in month.domains:
        for unit in (unit for unit in owner.units if unit.fit):
            camped[unit.hex].append((owner, unit))
    for domain in month.domains:
        watched = {s.hex for s in domain.sites} | {
            name for u in domain.units if u.fit for name in (u.hex, *u.patrolling)
        }
        for owner, unit in (
            each for name in sorted(watched) for each in camped.get(name, ()) if each[0] is not domain
        ):
            domain.dossier_on(owner, unit)
            month.tell(domain, f"{unit.name} of {owner.name} is at {unit.hex}.")

"""The menus from which espionage picks its targets."""

from collections.abc import Iterator

from engine.core.names import number
from engine.core.questions import Option
from engine.domains.map.hexes import distance
from engine.domains.planning.plan import COSTS, NO_RIVAL, Plan, asks, never
from engine.domains.state import Amounts


@asks("rival", "rival", "In which domain?", NO_RIVAL)
def ask_rival(plan: Plan) -> Iterator[Option]:
    for rival in plan.sight.rivals(plan.picks.get("rival")):
        allied = ", your ally" if plan.own.relation(rival.id).allied else ""
        yield Option(
            str(rival.id), rival.name, detail=f"{distance(rival.seat, plan.own.seat)} hexes away{allied}"
        )


def known_of(plan: Plan, what: str) -> dict[int, str]:
    """The names of the rival's people or units that this domain has heard of."""
    rival = plan.sight.neighbour(plan.number("rival"))
    assert rival is not None
    known = {key: d.name for key, d in plan.own.dossiers.items() if d.owner == rival.id and d.what == what}
    if what == "person" and rival.head_name:
        known.pop(rival.head, None)
        return {rival.head: f"{rival.head_name}, its ruler"} | known
    return known


@asks("studied_person", "target", "Who?", "you know of nobody there")
def ask_studied_person(plan: Plan) -> Iterator[Option]:
    for key, name in known_of(plan, "person").items():
        studied = key in plan.own.dossiers and plan.own.dossiers[key].facts
        warning = f"{plan.kind.name} needs intel on {name}, or else the GM's leave"
        yield Option(str(key), name, warning="" if studied else warning)


@asks(
    "bribable_person",
    "target",
    "Who?",
    "you know none of their specialists, whom Gather Intel on the Town's population names",
)
def ask_bribable_person(plan: Plan) -> Iterator[Option]:
    rival = plan.sight.neighbour(plan.number("rival"))
    bought = {str(informant.id) for informant in plan.own.informants if not informant.fee}
    return (o for o in ask_studied_person(plan) if rival and o.key not in (str(rival.head), *bought))


@COSTS.register("bribe")
def cost_of_bribe(plan: Plan) -> Amounts:
    return {"gp": plan.rules.numbers.bribe}


@asks("staffed_site", "target", "Which site?", "they have no site with labourers")
def ask_staffed_site(plan: Plan) -> Iterator[Option]:
    sites = plan.sight.landmarks(plan.number("rival"))
    return (Option(str(site.id), site.name) for site in sites if plan.rules.sites[site.kind].workers)


@asks("breakable_site", "target", "Which site?", "they have no site but their Town")
def ask_breakable_site(plan: Plan) -> Iterator[Option]:
    for site in plan.sight.landmarks(plan.number("rival"))[1:]:
        warning = f"The GM must accept the method before the {site.name} can be sabotaged"
        yield Option(str(site.id), site.name, warning=warning if site.kind == "fortification" else "")


@asks("rival_asset", "target", "On whom or what?")
def ask_rival_asset(plan: Plan) -> Iterator[Option]:
    sites = {site.id: site.name for site in plan.sight.landmarks(plan.number("rival"))}
    for key, name in (sites | known_of(plan, "person") | known_of(plan, "unit")).items():
        dossier = plan.own.dossiers.get(key)
        yield Option(
            str(key), name, detail=f"Known: {', '.join(dossier.facts)}" if dossier and dossier.facts else ""
        )


@asks("ward", "target", "Guard whom or what?")
def ask_ward(plan: Plan) -> Iterator[Option]:
    stores = "Guards the stores against Theft, and the domain against Infiltrate"
    for site in plan.own.sites:
        yield Option(str(site.id), site.name, detail=stores if site is plan.own.town else "")
    yield from (
        Option(str(p.id), p.name) for p in plan.own.people if p.id != plan.lead and p.status == "free"
    )


@asks("own_producer", "target", "Which site?", "you have no site that makes anything")
def ask_own_producer(plan: Plan) -> Iterator[Option]:
    for site in plan.own.sites:
        if plan.rules.sites[site.kind].makes:
            driven = any(o.kind == plan.key and o.picks.get("target") == str(site.id) for o in plan.others)
            idle = "It has no order to collect yet" if plan.sight.sheet.order(str(site.id)) is None else ""
            blocked = "it is already being driven" if driven else ""
            yield Option(str(site.id), site.name, detail=idle, blocked=blocked)


@asks("loot", "loot", "What first?", wording="{} first")
def ask_loot(plan: Plan) -> Iterator[Option]:
    yield Option("any", "the dearest things")
    for key, resource in plan.rules.resources.items():
        yield Option(key, resource.name, detail=f"worth {number(resource.value)} gp a unit")


@asks("prisoner", "prisoner", "Which prisoner?", "you hold no prisoner")
def ask_prisoner(plan: Plan) -> Iterator[Option]:
    return (Option(str(prisoner.id), prisoner.name) for prisoner in plan.own.prisoners)


@asks("pliable_prisoner", "prisoner", "Which prisoner?", "you hold no prisoner")
def ask_pliable_prisoner(plan: Plan) -> Iterator[Option]:
    for each in plan.own.prisoners:
        yield never(each.id, each.name, f"{each.name} can never be turned" if each.immune else "")


@asks(
    "prisoners_master", "rival", "About which domain?", "no prisoner served another domain", wording="on {}"
)
def ask_prisoners_master(plan: Plan) -> Iterator[Option]:
    prisoner = plan.own.prisoner(plan.number("prisoner"))
    if prisoner and (master := plan.sight.neighbour(prisoner.master)):
        yield Option(str(master.id), master.name)

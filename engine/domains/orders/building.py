"""Building and repairing."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from engine.core.effects import Task, procedure
from engine.core.names import counted
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.people import Taken, new_id
from engine.domains.planning.plan import COSTS, Plan, asks, never
from engine.domains.rules import DomainRules, SiteType, Turn
from engine.domains.state import Amounts, Domain, Project, Route, Site

MAX_SITES = 100
ROUTES: tuple[Route, ...] = get_args(Route)


def raise_site(
    turn: Turn, domain: Domain, key: str, where: str, purpose: str, taken: Taken | None = None
) -> Site:
    kind, taken = turn.rules.sites[key], taken or Taken(domain)
    site = Site(
        id=new_id(turn, domain, purpose, taken),
        kind=key,
        name=taken.sites.unused(f"{kind.name} at {where}"),
        hex=where,
        level=kind.level,
        hits=kind.hits,
    )
    domain.sites.append(site)
    return site


def rising(domain: Domain) -> list[Project]:
    return [project for project in domain.projects if "site" in project.order.picks]


def free_hands(rules: DomainRules, domain: Domain) -> int:
    kinds = [site.kind for site in domain.sites] + [project.order.picks["site"] for project in rising(domain)]
    # A settlement counts its people by the household.
    hands = domain.population * (rules.numbers.settlers_worth if domain.shared else 1)
    return hands - sum(rules.sites[kind].workers for kind in kinds)


def purpose_of(rules: DomainRules, kind: SiteType) -> str:
    if not kind.makes:
        return kind.text
    inputs = rules.amounts(rules.resources[kind.makes].inputs)
    return f"Makes up to {kind.batch} {rules.name_of(kind.makes)} a month, each from {inputs}."


@asks("site_kind", "site", "Build what?")
def ask_site_kind(plan: Plan) -> Iterator[Option]:
    rules, own = plan.rules, plan.own
    hands = free_hands(rules, own)
    promised = sum(rules.sites[order.picks["site"]].workers for order in plan.others if "site" in order.picks)
    for key, kind in rules.sites.items():
        if kind.months and plan.picks.get("site", key) == key:
            detail = (
                f"{rules.amounts(kind.cost)} · {counted(kind.months, 'month')} · {purpose_of(rules, kind)}"
            )
            crowded = f"needs {kind.workers} labourers, and {max(hands - promised, 0)} are free"
            if kind.engineer and "engineering" not in plan.person.skills:
                yield never(key, kind.name, "needs an engineer")
            elif not kind.route and len(own.sites) + len(own.projects) >= MAX_SITES:
                yield never(key, kind.name, f"a domain can have at most {MAX_SITES} sites")
            else:
                short = bool(kind.workers) and kind.workers > hands - promised
                yield Option(key, kind.name, detail=detail, blocked=crowded if short else "")


def _cut_off(domain: Domain, where: str) -> bool:
    return bool(domain.besieged_by) and where != domain.seat


@asks("plot", "plot", "Where?", "you know of no cleared hex that suits it", wording="at {}")
def ask_plot(plan: Plan) -> Iterator[Option]:
    sight, key = plan.sight, plan.picks["site"]
    kind = plan.rules.sites[key]
    drawn = Counter(site.hex for site in plan.own.sites if site.kind == key)
    # A holding is best put where others of its kind are not already taking the yield.
    for name in sorted(sight.reach, key=drawn.__getitem__):
        survey, land = plan.own.survey(name), sight.land(name)
        barred = "the siege bars the way" if _cut_off(plan.own, name) else ""
        yields = (survey.resources or {}).get(kind.makes, 0)
        if kind.route:
            if ROUTES.index(land.route) < ROUTES.index(kind.route):
                yield never(name, name, barred, sight.describe_land(name))
        elif survey.cleared and (yields or not plan.rules.is_holding(key)):
            left = max(yields - drawn[name] * kind.batch, 0)
            about = (
                f"yields {yields} a month, {left} of it untapped"
                if plan.rules.is_holding(key)
                else sight.describe_land(name)
            )
            yield never(name, name, barred, about)


@COSTS.register("building")
def cost_of_building(plan: Plan) -> Amounts:
    return plan.rules.sites[plan.picks["site"]].cost


@procedure("break_ground")
def break_ground(attempt: Attempt, task: Task) -> None:
    months = attempt.rules.sites[attempt.plan.picks["site"]].months
    attempt.domain.projects.append(Project(order=attempt.order, months_left=months))
    attempt.say(f"Ground is broken, at a cost of {attempt.rules.amounts(attempt.plan.cost)}.")


def _finish(month: Month, domain: Domain, project: Project) -> None:
    key, where = project.order.picks["site"], project.order.picks["plot"]
    kind, land = month.rules.sites[key], month.world.hexes[where]
    if kind.route:
        land.route = max(land.route, kind.route, key=ROUTES.index)
    else:
        raise_site(month.turn, domain, key, where, f"site {month.number} {project.order.key}")
    month.tell(domain, f"The {kind.name} at {where} is finished.")
    month.public.append(f"{domain.name} has finished a new {kind.name} at {where}.")


def _hand_over(month: Month, domain: Domain, project: Project) -> None:
    """Work that has lost its engineer waits for the month, and is then taken up by any who has no order."""
    busy = {key for order in month.turn.state.sheet(domain.id).orders for key in order.people}
    idle = (p for p in domain.people if p.able and p.id not in busy and not domain.project_of(p.id))
    if heir := next((person for person in idle if "engineering" in person.skills), None):
        project.order = replace(project.order, lead=heir.id, key=str(heir.id))
    outcome = f"{heir.name} takes it over" if heir else "It waits for one who has no order"
    month.tell(domain, f"{project.order.text} had no engineer this month. {outcome}.")


def build_on(month: Month) -> None:
    for domain in month.domains:
        for project in rising(domain):
            if _cut_off(domain, project.order.picks["plot"]):
                month.tell(domain, f"{project.order.text} waits for the siege to end.")
                continue
            lead = domain.person(project.order.lead)
            if month.rules.sites[project.order.picks["site"]].engineer and not (lead and lead.able):
                _hand_over(month, domain, project)
                continue
            project.months_left -= 1
            if project.months_left > 0:
                month.tell(domain, f"{project.order.text} has {counted(project.months_left, 'month')} to go.")
            else:
                domain.projects.remove(project)
                _finish(month, domain, project)


@asks("damaged_site", "target", "Repair what?", "nothing is damaged")
def ask_damaged_site(plan: Plan) -> Iterator[Option]:
    for site in plan.own.sites:
        if site.damaged or site.hits < plan.rules.sites[site.kind].hits:
            taken = any(o.kind == plan.key and o.picks.get("target") == str(site.id) for o in plan.others)
            yield Option(str(site.id), site.name, blocked="it is already being repaired" if taken else "")


@COSTS.register("repair")
def cost_of_repair(plan: Plan) -> Amounts:
    site = plan.own.site(plan.number("target"))
    full = plan.rules.sites[site.kind].cost.get("gp", 0) if site else 0
    return {"gp": int(full) * plan.rules.numbers.repair_percent // 100}


@procedure("repair")
def repair(attempt: Attempt, task: Task) -> None:
    site = attempt.site
    site.damaged, site.hits = False, attempt.rules.sites[site.kind].hits
    attempt.say(f"The {site.name} is sound again.")

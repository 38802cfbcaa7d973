"""Clearing a hex, and what happens to sites in one that only seemed cleared."""

from collections.abc import Iterator

from engine.core.effects import Task, procedure
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.month.payment import roll_parcel
from engine.domains.month.targeting import AIMS
from engine.domains.orders.exploration import survey_text
from engine.domains.planning.difficulty import SHELTERS, Opposition
from engine.domains.planning.plan import Plan, asks
from engine.domains.state import Survey
from engine.domains.war.patrols import full_patrols
from engine.domains.war.travel import in_range


@asks("wild_hex", "hex", "Which hex?", "no hex that needs clearing is within reach")
def ask_wild_hex(plan: Plan) -> Iterator[Option]:
    sight, wanted = plan.sight, plan.picks.get("hex")
    near = in_range(plan, wanted)
    wild = [name for name in sight.reach if name in near and not plan.own.survey(name).cleared]
    for name in sorted(wild, key=lambda name: not plan.own.survey(name).level):
        yield Option(name, name, detail=survey_text(plan.rules, plan.own.survey(name)))


@AIMS.register("clearing")
def aim_clearing(attempt: Attempt) -> str:
    unit, where = attempt.plan.unit, attempt.plan.picks["hex"]
    land = attempt.month.world.hexes[where]
    if unit.fought_in == attempt.month.number or land.features.lair:
        return (
            "its month went on a battle" if unit.fought_in == attempt.month.number else "it never got there"
        )
    attempt.opposition = Opposition(land.level, extra=attempt.plan.unexplored_penalty)
    return "" if unit.hex == where else "it never got there"


@procedure("pacify_hex")
def pacify_hex(attempt: Attempt, task: Task, cleared: str) -> None:
    where = attempt.plan.picks["hex"]
    attempt.month.world.hexes[where].cleared |= cleared == "yes"
    if cleared != "no":
        attempt.domain.surveys.setdefault(where, Survey()).cleared = True
    attempt.open_with(f"{where} is still infested." if cleared == "no" else f"{where} is cleared.")


@procedure("find_hoard")
def find_hoard(attempt: Attempt, task: Task) -> None:
    attempt.month.deliver(attempt.domain, "gp", roll_parcel(attempt, attempt.opposition.level), "treasure")


def overrun(month: Month) -> None:
    for domain in month.domains:
        for site in [site for site in domain.sites if site.kind not in SHELTERS]:
            if not month.world.hexes[site.hex].cleared and not full_patrols(month).get(site.hex):
                domain.sites.remove(site)
                domain.surveys.setdefault(site.hex, Survey()).cleared = False
                month.tell(domain, f"Monsters have overrun the {site.name}. The hex was never truly cleared.")
                month.public.append(f"The {site.name}, of {domain.name}, lies in ruins.")

"""A healer's month: ten patients, and a check for each."""

from collections.abc import Iterator
from functools import partial

from engine.core.effects import Task, procedure
from engine.core.names import counted
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.targeting import AIMS
from engine.domains.people import Victim, full_hits, soldiers_of
from engine.domains.planning.difficulty import DCS, Opposition
from engine.domains.planning.plan import COSTS, Plan, asks, never
from engine.domains.state import Amounts
from engine.domains.war.travel import near_town

EVERYONE, HOUSEHOLD = "all", "people"


def _wards(plan: Plan, injured: bool) -> dict[str, tuple[str, list[Victim]]]:
    """Each group's name and its patients, the worst hurt first."""
    rules, own = plan.rules, plan.own
    people = [Victim(p.name, p, full_hits(rules, p), p.level) for p in own.people]
    near = (unit for unit in own.units if near_town(plan.sight, unit.hex))
    units = {str(unit.id): (unit.name, soldiers_of(rules, unit, named=True)) for unit in near}
    everyone = [*people, *(soldier for _, soldiers in units.values() for soldier in soldiers)]
    groups = {EVERYONE: ("whoever is worst", everyone), HOUSEHOLD: ("the specialists", people), **units}

    def ailing(group: list[Victim]) -> list[Victim]:
        hurt = (
            v
            for v in group
            if v.body.status == "free" and (v.body.injury if injured else v.body.hits < v.full_hits)
        )
        return sorted(hurt, key=lambda each: each.body.hits / each.full_hits)

    return {key: (name, ailing(group)) for key, (name, group) in groups.items()}


def _offer(plan: Plan, injured: bool) -> Iterator[Option]:
    wards = _wards(plan, injured)
    for key, (name, patients) in wards.items():
        blocked = "" if patients else "nobody needs it"
        yield Option(key, name, detail=f"{len(patients)} in need", blocked=blocked)
    for unit in (unit for unit in plan.own.units if str(unit.id) not in wards):
        yield never(unit.id, unit.name, "the unit is more than a month's march from the Town")


asks("wounded", "wounded", "Whom?")(partial(_offer, injured=False))
asks("injured", "injured", "Whom?")(partial(_offer, injured=True))


@COSTS.register("salves")
def cost_of_salves(plan: Plan) -> Amounts:
    return {"components": plan.rules.war.salves}


@DCS.register("tier")
def _restore_dc(plan: Plan, opposition: Opposition) -> int:
    return plan.rules.war.restore_dcs[(opposition.level - 1) // plan.rules.numbers.levels_per_tier]


@AIMS.register("patients")
def aim_patients(attempt: Attempt) -> str:
    """Two healers share the work, and never treat one complaint twice."""
    picks, treated = attempt.plan.picks, attempt.month.pool("treated", set[tuple[int, str]])
    role = "injured" if "injured" in picks else "wounded"
    waiting = [
        each
        for each in _wards(attempt.plan, role == "injured")[picks[role]][1]
        if (id(each.body), role) not in treated
    ]
    attempt.party = waiting[: attempt.rules.war.patients]
    treated.update((id(each.body), role) for each in attempt.party)
    attempt.party_opposition = [
        Opposition(v.body.injury, extra=v.body.worsened) if role == "injured" else Opposition(v.level)
        for v in attempt.party
    ]
    if left := len(waiting) - len(attempt.party):
        attempt.say(f"{counted(left, 'patient')} must wait for another month.")
    return "" if waiting else "nobody needed it"


@procedure("restore")
def restore(attempt: Attempt, task: Task, parts: int) -> None:
    patient = attempt.party[task.target or 0]
    patient.body.hits = min(patient.body.hits + patient.full_hits // parts, patient.full_hits)


@procedure("worsen")
def worsen(attempt: Attempt, task: Task) -> None:
    attempt.party[task.target or 0].body.worsened += attempt.rules.war.worsening


@procedure("mend_injury")
def mend_injury(attempt: Attempt, task: Task) -> None:
    body = attempt.party[task.target or 0].body
    body.injury = body.worsened = 0

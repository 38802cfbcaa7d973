"""Recruiting a specialist."""

from collections.abc import Iterator
from itertools import combinations

from engine.core.effects import Task, procedure
from engine.core.names import listing, signed
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.payment import roll_parcel
from engine.domains.people import MAX_PEOPLE, make_person, skill_list
from engine.domains.planning.difficulty import DCS, Opposition
from engine.domains.planning.plan import COSTS, Plan, asks, never
from engine.domains.state import Amounts, Informant

HIGHEST_HIRE = 20
WAGE_PARTS = 20
NO_METHOD = "-"


def step(steps: list[tuple[int, int]], figure: int) -> int:
    return next((dc for least, dc in reversed(steps) if figure >= least), steps[0][1])


@DCS.register("locate")
def _locate_dc(plan: Plan, opposition: Opposition) -> int:
    rules, tables = plan.rules, plan.rules.recruiting
    return (
        rules.numbers.locate_dc
        + tables.rarities[rules.skills[plan.picks["skill"]].rarity].dc
        + tables.ranks[plan.picks["rank"]].dc
        + step(tables.steps["level"], plan.number("level"))
        + sum(tables.methods[key].dc for key in plan.picks["methods"].strip(NO_METHOD))
        + step(tables.steps["population"], plan.own.population)
    )


@asks("wanted_skill", "skill", "With which skill?")
def ask_wanted_skill(plan: Plan) -> Iterator[Option]:
    full = f"a domain can have at most {MAX_PEOPLE} specialists" if len(plan.own.people) >= MAX_PEOPLE else ""
    for key, skill in plan.rules.skills.items():
        rarity = plan.rules.recruiting.rarities[skill.rarity]
        yield never(key, f"{skill.trade} ({skill.name})", full, f"{rarity.name}: DC {signed(rarity.dc)}")


@asks("rank", "rank", "How skilled?")
def ask_rank(plan: Plan) -> Iterator[Option]:
    for key, rank in plan.rules.recruiting.ranks.items():
        yield Option(key, f"{rank.name} {signed(rank.skill)}", detail=f"DC {signed(rank.dc)}")


@asks("hire_level", "level", "Of what level?")
def ask_hire_level(plan: Plan) -> Iterator[Option]:
    treasure = plan.rules.treasure
    for level in range(1, HIGHEST_HIRE + 1):
        usual = treasure.price(level) * (treasure.parcel_die + 1) // (2 * treasure.parcel_parts * 10)
        dc = signed(step(plan.rules.recruiting.steps["level"], level))
        yield Option(
            str(level), f"Level {level}", detail=f"DC {dc} · a fair wage is about {usual} gp a month"
        )


@asks("methods", "methods", "How will you look?")
def ask_methods(plan: Plan) -> Iterator[Option]:
    methods = plan.rules.recruiting.methods
    yield Option(NO_METHOD, "Word of mouth")
    for count in range(1, len(methods) + 1):
        for keys in combinations(methods, count):
            yield Option("".join(keys), listing(methods[key].name for key in keys))


@COSTS.register("advertising")
def cost_of_advertising(plan: Plan) -> Amounts:
    return {
        "gp": sum(plan.rules.recruiting.methods[key].gp for key in plan.picks["methods"].strip(NO_METHOD))
    }


@procedure("found_nobody")
def found_nobody(attempt: Attempt, task: Task) -> None:
    attempt.say("Nobody suitable is found.")


@procedure("found_someone")
def found_someone(attempt: Attempt, task: Task) -> None:
    attempt.open_with("A specialist is found.")


@procedure("found_admirer")
def found_admirer(attempt: Attempt, task: Task) -> None:
    attempt.open_with("A specialist is found who wants to serve you, and asks little.")


@procedure("sham", anywhere=True)
def sham(attempt: Attempt, task: Task, kind: str) -> None:
    attempt.sham = kind


@procedure("hire")
def hire(attempt: Attempt, task: Task, twentieths: int) -> None:
    month, plan, rules, domain = attempt.month, attempt.plan, attempt.rules, attempt.domain
    skill, level = plan.picks["skill"], plan.number("level")
    wage = max(roll_parcel(attempt, level) * twentieths // WAGE_PARTS, 1)
    skills = {skill: rules.recruiting.ranks[plan.picks["rank"]].skill}
    person = make_person(attempt, domain, attempt.purpose, rules.skills[skill].trade, level, skills, wage)
    person.hired_in = month.number
    attempt.say(f"level {level}, {skill_list(rules, person)}, {wage} gp a month", f"{person.name} joins you")
    if not attempt.sham:
        return
    month.secrets(domain).shams[person.id] = attempt.sham
    attempt.confide(f"{person.name} {rules.shams[attempt.sham].text}.")
    rivals = [each for each in month.domains if each is not domain] if rules.shams[attempt.sham].spies else []
    if rivals:
        master = attempt.choose("master", rivals)
        master.informants.append(
            Informant(id=person.id, name=person.name, home=domain.id, since=month.number)
        )
        month.tell(master, f"{person.name}, who owes you a favour, has been hired by {domain.name}.")

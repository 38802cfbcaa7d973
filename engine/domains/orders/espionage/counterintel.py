"""Uncovering the agents inside a domain, and turning its prisoners."""

from engine.core.effects import Task, procedure
from engine.domains.month.attempt import Attempt
from engine.domains.month.targeting import Agent, agents
from engine.domains.orders.espionage.operations import unmask
from engine.domains.people import MAX_PEOPLE, unused
from engine.domains.roster import imprison, remove_person, set_free
from engine.domains.state import Edge, Prisoner


@procedure("mislead")
def mislead(attempt: Attempt, task: Task, penalty: int) -> None:
    edges = attempt.month.secrets(attempt.domain).edges
    attempt.month.afterwards.append(
        lambda: edges.append(Edge(why="false leads", amount=-penalty, until=None))
    )


def _arrest(attempt: Attempt, agent: Agent) -> None:
    month, domain, (person, home, master) = attempt.month, attempt.domain, agent
    sham = month.secrets(home).shams.get(person.id)
    if master or not sham:
        crime = f"has been working for {master.name if master else 'an unknown master'}"
    else:
        crime = f"is a {month.rules.shams[sham].name}, who {month.rules.shams[sham].text}"
    attempt.say(f"{person.name} {crime}, and is now your prisoner.")
    if home is not domain:
        unmask(month, person, home, domain)
        month.tell(home, f"{person.name} has been uncovered, and is a prisoner of {domain.name}.")
    imprison(domain, home, person, master.id if master else None)


@procedure("uncover")
def uncover(attempt: Attempt, task: Task, many: str) -> None:
    inside = attempt.month.for_this_stage(agents).get(attempt.domain.id, [])
    if many != "none":
        secrets = attempt.month.secrets(attempt.domain)
        secrets.edges[:] = [edge for edge in secrets.edges if edge.until is not None]

    def make_arrests() -> None:
        at_large = [agent for agent in inside if agent.person.status == "free"]
        found = at_large[: {"none": 0, "one": 1}.get(many)]
        for agent in found:
            _arrest(attempt, agent)
        if not found:
            attempt.say("No agent is found.")

    attempt.month.afterwards.append(make_arrests)


@procedure("accuse")
def accuse(attempt: Attempt, task: Task) -> None:
    month, domain = attempt.month, attempt.domain
    guilty = {agent.person.id for agent in month.for_this_stage(agents).get(domain.id, [])}
    spared = {domain.head, *attempt.order.people, *guilty}

    def make_the_arrest() -> None:
        loyal = [person for person in domain.people if person.status == "free" and person.id not in spared]
        rivals = [each for each in month.domains if each is not domain]
        if not loyal:
            attempt.say("No agent is found.")
            return
        person = attempt.choose("accused", loyal)
        _arrest(attempt, Agent(person, domain, attempt.choose("master", rivals) if rivals else None))
        attempt.confide(f"{person.name} is innocent.")

    month.afterwards.append(make_the_arrest)


def _prisoner(attempt: Attempt) -> Prisoner | None:
    """None when another interrogator has just turned them."""
    return attempt.domain.prisoner(attempt.plan.number("prisoner"))


@procedure("harden")
def harden(attempt: Attempt, task: Task) -> None:
    if prisoner := _prisoner(attempt):
        prisoner.immune = True


@procedure("pacify")
def pacify(attempt: Attempt, task: Task) -> None:
    if (prisoner := _prisoner(attempt)) and not prisoner.pacified:
        prisoner.pacified = True
        secrets = attempt.month.secrets(attempt.month.world.domains[prisoner.home])
        secrets.spares.setdefault(prisoner.id, []).append(attempt.domain.id)
        if prisoner.home == attempt.domain.id:
            secrets.shams.pop(prisoner.id, None)


@procedure("convert")
def convert(attempt: Attempt, task: Task) -> None:
    month, domain, person, prisoner = attempt.month, attempt.domain, attempt.victim, _prisoner(attempt)
    if prisoner is None:
        return
    if prisoner.home != domain.id and len(domain.people) >= MAX_PEOPLE:
        attempt.say(f"But a domain can have only {MAX_PEOPLE} specialists, so they stay in the cells.")
        return
    home = month.world.domains[prisoner.home]
    # Their loyalty is now real, but a skill that they only claimed is not.
    shortfall = month.shortfall(home, person)
    person.skills = {key: rank - shortfall for key, rank in person.skills.items() if rank > shortfall}
    month.secrets(home).shams.pop(person.id, None)
    if home is domain:
        set_free(month.world, domain, prisoner)
    else:
        remove_person(month.world, home, person)
        person.status = "free"
        month.tell(home, f"{person.name} has gone over to {domain.name}.")
        person.name = unused(person.name, (each.name for each in domain.people))
        person.hired_in, person.unpaid = month.number, 0
        domain.people.append(person)
        domain.dossiers.pop(person.id, None)

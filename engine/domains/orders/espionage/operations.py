"""Bodyguards, blades, bribes, sabotage and theft."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.core.effects import Task, procedure
from engine.core.report import Changed
from engine.domains.month.attempt import Attempt
from engine.domains.month.checks import roll_check
from engine.domains.month.ledger import Month
from engine.domains.month.targeting import bodyguards_of, opposition_of
from engine.domains.orders.diplomacy import add_grievance
from engine.domains.people import damage_bonus, damage_dice, full_hits
from engine.domains.roster import imprison
from engine.domains.rules import DomainRules
from engine.domains.state import Domain, Edge, Informant, Person


def intrude(attempt: Attempt) -> tuple[list[Attempt], bool]:
    """Weigh the target's defences, and let its bodyguards answer. Says whether they stop the attempt."""
    month, them, target, spy = attempt.month, attempt.them, attempt.target, attempt.plan.person
    assert target is not None
    attempt.shifts += [(e.why, e.amount) for e in them.edges if e.to == "intruders" and e.asset == target.id]
    if them.trouble:
        attempt.shifts.append(("their Trouble", min(them.trouble, month.rules.numbers.most_trouble_bonus)))
    order = bodyguards_of(month, them, target, attempt.domain)
    if order is None:
        return [], False
    guard = Attempt(month, them, order)
    guard.purpose += f" against {attempt.purpose}"
    guard.rival, guard.target = attempt.domain, spy
    guard.opposition = opposition_of(month, attempt.domain, spy)
    guard.confide(f"{spy.name} of {attempt.domain.name} comes, for {attempt.order.text}.")
    attempt.opposition.guard = month.true_skill(them, guard.plan.person, month.rules.defences.watching)
    stopped = roll_check(guard, guard.plan.kind.reactions[0]).stops
    if stopped:
        attempt.say(f"A bodyguard finds {spy.name}, and the attempt comes to nothing.")
        guard.open_with(
            f"{spy.name} of {attempt.domain.name} is found, and stopped: {attempt.plan.kind.name}."
        )
    return [guard], stopped


@procedure("stand_watch")
def stand_watch(attempt: Attempt, task: Task) -> None:
    attempt.say("The watch is kept.")


def unmask(month: Month, spy: Person, master: Domain, victim: Domain) -> None:
    victim.dossier_on(master, spy)
    spy.planted_in = None
    add_grievance(month, victim, master)


@procedure("spot_spy")
def spot_spy(guard: Attempt, task: Task) -> None:
    unmask(guard.month, guard.victim, guard.them, guard.domain)


@procedure("reveal_spy")
def reveal_spy(attempt: Attempt, task: Task) -> None:
    spy, target = attempt.roller or attempt.plan.person, attempt.target
    assert target is not None
    unmask(attempt.month, spy, attempt.domain, attempt.them)
    caught = (
        f"{spy.name} of {attempt.domain.name} was found out: {attempt.plan.kind.name}, against {target.name}."
    )
    attempt.month.tell(attempt.them, caught)


def _next_month(attempt: Attempt) -> int:
    return attempt.month.number + 1


@procedure("exposed", anywhere=True)
def exposed(attempt: Attempt, task: Task, penalty: int) -> None:
    attempt.domain.edges.append(Edge(why="spy revealed", amount=-penalty, until=_next_month(attempt)))


@procedure("opening")
def opening(attempt: Attempt, task: Task, bonus: int) -> None:
    edge = Edge(why="a way in", amount=bonus, until=_next_month(attempt), rival=attempt.them.id)
    attempt.domain.edges.append(edge)


@procedure("embolden")
def embolden(guard: Attempt, task: Task, bonus: int) -> None:
    edge = Edge(why="slipped a guard", amount=bonus, until=_next_month(guard), asset=guard.victim.id)
    guard.month.secrets(guard.them).edges.append(edge)


@procedure("alert")
def alert(attempt: Attempt, task: Task, bonus: int) -> None:
    victim, until = attempt.victim, _next_month(attempt)
    attempt.them.edges.append(
        Edge(why="on guard", amount=-bonus, until=until, to="intruders", asset=victim.id)
    )
    attempt.domain.dossier_on(attempt.them, victim).wary = (until, bonus)
    attempt.month.tell(attempt.them, f"Someone tried to kill {victim.name}, who is unhurt and now on guard.")


@procedure("strike")
def strike(attempt: Attempt, task: Task, blow: str) -> None:
    rules, victim, striker = attempt.rules, attempt.victim, attempt.roller or attempt.plan.person
    if blow == "normal":
        rolled = attempt.roll(damage_dice(rules, striker), "damage", "Damage")
        attempt.add(rolled)
        damage = rolled.total
    else:
        damage = rules.numbers.damage_die + damage_bonus(rules, striker)
        attempt.say(str(damage), "Damage, the most possible")
    before, full = victim.hits, full_hits(rules, victim)
    victim.hits, victim.hurt_in = max(before - damage, 0), attempt.month.number
    if not victim.hits or (blow == "coup" and damage * 2 >= full):
        victim.status, victim.hits = "dead", 0
    elif blow != "normal":
        victim.injury = max(victim.injury, striker.level)
    attempt.entry.secret.append(Changed("hits", f"{victim.name}'s hits", before, victim.hits, "neutral"))
    by = "a bodyguard" if attempt.plan.kind.stage == "guard" else "an assassin"
    attempt.month.tell(attempt.them, f"{victim.name} took {damage} damage from {by}.")

    def tell_the_end() -> None:
        if victim.status == "dead":
            end = "dead"
        else:
            end = "wounded" if blow == "normal" else "maimed"
        attempt.say(f"{victim.name} is {end}.")
        if end != "wounded" and f"{victim.name} is {end}." not in attempt.month.news[attempt.them.id]:
            attempt.month.tell(attempt.them, f"{victim.name} is {end}.")
        if end == "dead":
            attempt.domain.dossiers.pop(victim.id, None)

    attempt.month.afterwards.append(tell_the_end)


@procedure("capture")
def capture(guard: Attempt, task: Task) -> None:
    def lock_up() -> None:
        if guard.victim.status == "free":
            imprison(guard.domain, guard.them, guard.victim, guard.them.id)
            guard.say(f"{guard.victim.name} is your prisoner.")
            guard.month.tell(guard.them, f"{guard.victim.name} is a prisoner of {guard.domain.name}.")

    guard.month.afterwards.append(lock_up)


@procedure("suborn")
def suborn(attempt: Attempt, task: Task, terms: str) -> None:
    domain, victim = attempt.domain, attempt.victim
    fee = attempt.rules.numbers.retainer if terms == "paid" else 0
    fee = min([fee, *(each.fee for each in domain.informants if each.id == victim.id)])
    domain.informants = [each for each in domain.informants if each.id != victim.id]
    domain.informants.append(
        Informant(id=victim.id, name=victim.name, home=attempt.them.id, fee=fee, since=attempt.month.number)
    )
    price = f", for {fee} gp a month" if fee else ""
    attempt.say(f"{victim.name} will report to you{price}.")


@procedure("down_tools")
def down_tools(attempt: Attempt, task: Task) -> None:
    attempt.site.pace = 0
    attempt.month.tell(attempt.them, f"The labourers of the {attempt.site.name} would not work this month.")


@procedure("trouble", anywhere=True)
def trouble(attempt: Attempt, task: Task, amount: int) -> None:
    attempt.month.deliver(attempt.domain, "trouble", amount, attempt.plan.kind.name)


@procedure("resent")
def resent(attempt: Attempt, task: Task, bonus: int) -> None:
    edge = Edge(why="resentful labourers", amount=bonus, until=_next_month(attempt), to="intruders")
    edge.asset = attempt.site.id
    attempt.domain.edges.append(edge)


@procedure("drive")
def drive(attempt: Attempt, task: Task, percent: int) -> None:
    """Set the site's pace, unless its work has been stopped this month."""
    attempt.site.pace = percent if attempt.site.pace else 0


@procedure("damage_site")
def damage_site(attempt: Attempt, task: Task) -> None:
    site = attempt.site
    site.damaged, site.pace, site.hits = True, 0, -(-site.hits // 2)
    attempt.month.tell(attempt.them, f"The {site.name} was sabotaged. It stood idle, and needs repair.")


@procedure("destroy_site")
def destroy_site(attempt: Attempt, task: Task) -> None:
    site, them = attempt.site, attempt.them
    if site in them.sites:
        them.sites.remove(site)
        attempt.month.tell(them, f"The {site.name} was destroyed by sabotage.")
        attempt.month.public.append(f"The {site.name}, of {them.name}, lies in ruins.")


def pilfer(rules: DomainRules, stocks: Mapping[str, float], worth: float, first: str = "") -> dict[str, int]:
    """The half units that make up to this worth: the wanted resource, then the dearest."""
    taken, left = {}, int(2 * worth)
    for key in sorted(stocks, key=lambda key: (key != first, -rules.value(key), key)):
        if halves := min(int(stocks[key] * 2), left // rules.value(key)):
            taken[key], left = halves, left - halves * rules.value(key)
    return taken


@dataclass(slots=True)
class Theft:
    attempt: Attempt
    worth: int
    haul: dict[str, float] = field(default_factory=dict)

    def take_a_half(self) -> bool:
        attempt, rules = self.attempt, self.attempt.rules
        left = self.worth - sum(rules.value(key) * amount for key, amount in self.haul.items())
        key = next(iter(pilfer(rules, attempt.them.stocks, left, attempt.plan.picks["loot"])), None)
        if key:
            attempt.month.change(attempt.them, key, -0.5, "missing from the stores")
            attempt.month.deliver(attempt.domain, key, 0.5, "stolen")
            self.haul[key] = self.haul.get(key, 0) + 0.5
        return key is not None


@procedure("steal")
def steal(attempt: Attempt, task: Task, worth: int) -> None:
    attempt.month.pool("thefts", list[Theft]).append(Theft(attempt, worth))


def share_the_loot(month: Month) -> None:
    """Half a unit at a time and in turn, so that thieves who meet split what is there."""
    thefts = busy = month.by_lot(month.pool("thefts", list[Theft]), lambda theft: theft.attempt.purpose)
    while busy:
        busy = [theft for theft in busy if theft.take_a_half()]
    for theft in thefts:
        theft.attempt.say(
            month.rules.amounts(theft.haul) or "nothing, for there was nothing to carry off", "Taken"
        )

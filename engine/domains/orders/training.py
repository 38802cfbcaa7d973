"""Research, retraining and training. A talent is a skill, a power or a feat, written like `skill/heal`."""

from collections.abc import Iterable, Iterator
from zlib import crc32

from engine.core.effects import Task, procedure
from engine.core.errors import Refusal
from engine.core.names import counted
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.orders.crafting import ask_art
from engine.domains.people import MAX_LEVEL, full_hits, slots
from engine.domains.planning.menus import engaged, unfit
from engine.domains.planning.plan import Plan, asks, never
from engine.domains.rules import DomainRules
from engine.domains.state import Domain, Person

MAX_RESEARCHED = 50
UNTAUGHT = "-"


def talents(person: Person, kind: str = "") -> list[str]:
    known = {"skill": tuple(person.skills), "power": person.powers, "feat": person.feats}
    return [f"{each}/{name}" for each, names in known.items() if kind in ("", each) for name in names]


def kind_of(talent: str) -> str:
    return talent.partition("/")[0]


def talent_name(rules: DomainRules, talent: str) -> str:
    kind, _, key = talent.partition("/")
    if kind == "power":
        return key
    return rules.skills[key].name if kind == "skill" else rules.feats[key].name


def talent_key(talent: str) -> str:
    """Short and plain enough for a button, whatever a power is called."""
    return f"power/{crc32(talent.encode()):x}" if kind_of(talent) == "power" else talent


def talent_from(domain: Domain, key: str) -> str:
    if kind_of(key) != "power":
        return key
    every = (
        t for person in domain.people for t in (*talents(person), *person.researched, *person.once_known)
    )
    found = next((talent for talent in every if talent_key(talent) == key), None)
    if found is None:
        raise Refusal("Nobody knows that power any more.")
    return found


def offer(rules: DomainRules, candidates: Iterable[str], person: Person | None = None) -> Iterator[Option]:
    """Each once, without those that the person already has."""
    known = talents(person) if person else []
    for talent in dict.fromkeys(candidates):
        if talent not in known:
            yield Option(talent_key(talent), talent_name(rules, talent), detail=kind_of(talent).title())


def _taught(plan: Plan, kind: str) -> list[str]:
    return [
        talent for person in plan.own.people if person.status == "free" for talent in talents(person, kind)
    ]


def _unstudied(plan: Plan, kind: str) -> Iterator[Option]:
    return offer(plan.rules, (t for t in _taught(plan, kind) if t not in plan.person.researched), plan.person)


@asks("taught_skill", "talent", "Study which skill?", "nobody can teach them a new skill")
def ask_taught_skill(plan: Plan) -> Iterator[Option]:
    return _unstudied(plan, "skill")


@asks("taught_feat", "talent", "Study which feat?", "nobody can teach them a new feat")
def ask_taught_feat(plan: Plan) -> Iterator[Option]:
    return _unstudied(plan, "feat")


@asks("teacher", "teacher", "Who teaches?", "nobody can teach it", wording="taught by {}")
def ask_teacher(plan: Plan) -> Iterator[Option]:
    for person in plan.own.people:
        if plan.picks["talent"] in map(talent_key, talents(person)):
            option = never(person.id, person.name, unfit(plan.sight, person), "It takes their month too")
            option.blocked = option.blocked or engaged(plan, person)
            yield option


@asks("tutor", "teacher", "Who teaches?", "nobody can teach it", wording="taught by {}")
def ask_tutor(plan: Plan) -> Iterator[Option]:
    if plan.picks["talent"] in map(talent_key, plan.person.researched):
        return iter([Option(UNTAUGHT, "their own research")])
    return ask_teacher(plan)


def _for_a_slot(plan: Plan, kind: str) -> Iterator[Option]:
    person = plan.person
    full = len(talents(person, kind)) >= slots(plan.rules, person)
    candidates = [*(t for t in person.researched if kind_of(t) == kind), *_taught(plan, kind)]
    for option in offer(plan.rules, candidates, person):
        yield never(option.key, option.label, f"they have no empty {kind} slot" if full else "")


@asks("slot_skill", "talent", "Which skill?", "no new skill is researched, or known to a teacher")
def ask_slot_skill(plan: Plan) -> Iterator[Option]:
    return _for_a_slot(plan, "skill")


@asks("slot_power", "talent", "Which power?", "no new power is researched, or known to a teacher")
def ask_slot_power(plan: Plan) -> Iterator[Option]:
    return _for_a_slot(plan, "power")


@asks("open_talent", "talent", "Take up what?", "nothing else is open to them")
def ask_open_talent(plan: Plan) -> Iterator[Option]:
    common = (f"skill/{key}" for key, skill in plan.rules.skills.items() if skill.rarity == "common")
    return offer(plan.rules, (*plan.person.researched, *plan.person.once_known, *common), plan.person)


@asks(
    "old_talent",
    "old",
    "In place of what?",
    "they have nothing of that kind to give up",
    wording="in place of {}",
)
def ask_old_talent(plan: Plan) -> Iterator[Option]:
    return offer(plan.rules, talents(plan.person, kind_of(plan.picks["talent"])))


@asks("power_source", "art", "What kind of power?")
def ask_power_source(plan: Plan) -> Iterator[Option]:
    full = len(plan.person.researched) >= MAX_RESEARCHED
    no_room = f"they can hold {MAX_RESEARCHED} pieces of research" if full else ""
    for option in ask_art(plan):
        yield never(option.key, plan.rules.skills[option.key].power.capitalize(), option.blocked or no_room)


@asks("power_level", "level", "Of what level?")
def ask_power_level(plan: Plan) -> Iterator[Option]:
    return (Option(str(level), f"Level {level}") for level in range(1, plan.person.level + 1))


@asks("next_level", "goal", "Towards which level?", "they are at the highest level")
def ask_next_level(plan: Plan) -> Iterator[Option]:
    person = plan.person
    if person.level < MAX_LEVEL:
        yield Option(
            "next", f"{counted(person.level - person.experience, 'month')} to level {person.level + 1}"
        )


def _tier(rules: DomainRules, person: Person) -> int:
    return (person.level - 1) // rules.numbers.levels_per_tier + 1


@asks("stat", "stat", "Which stat?", "every stat has been trained in this tier")
def ask_stat(plan: Plan) -> Iterator[Option]:
    rules, person = plan.rules, plan.person
    for stat in rules.stats:
        if _tier(rules, person) not in person.stats.get(stat, ()):
            helps = ", ".join(
                rules.skills[key].name for key in person.skills if rules.skills[key].stat == stat
            )
            yield Option(
                stat, stat, detail=f"Adds to their {helps}" if helps else "Adds to none of their skills"
            )


def take_up(rules: DomainRules, person: Person, new: str, old: str | None = None) -> str:
    """Learn a talent, in place of another if one is named. A skill keeps the rank of the one it replaces."""
    kind, _, key = new.partition("/")
    given_up = old.partition("/")[2] if old else None
    if kind == "skill":
        lowest = min(rank.skill for rank in rules.recruiting.ranks.values())
        person.skills[key] = person.skills.pop(given_up) if given_up else lowest
    elif kind == "power":
        person.powers = (*(each for each in person.powers if each != given_up), key)
    else:
        person.feats = (*(each for each in person.feats if each != given_up), key)
    person.researched = tuple(talent for talent in person.researched if talent != new)
    person.once_known = tuple(t for t in person.once_known if t not in (new, old)) + ((old,) if old else ())
    person.hits = min(person.hits, full_hits(rules, person))
    return f"{person.name} now has {talent_name(rules, new)}" + (
        f", in place of {talent_name(rules, old)}." if old else "."
    )


def _talent(attempt: Attempt, role: str = "talent") -> str:
    return talent_from(attempt.domain, attempt.plan.picks[role])


@procedure("study")
def study(attempt: Attempt, task: Task) -> None:
    person, talent = attempt.plan.person, _talent(attempt)
    person.researched += (talent,)
    attempt.say(
        f"{person.name} can now swap in {talent_name(attempt.rules, talent)} at any time, from /domain."
    )


@procedure("research_power")
def research_power(attempt: Attempt, task: Task) -> None:
    plan, person = attempt.plan, attempt.plan.person
    source = plan.rules.skills[plan.picks["art"]].power
    name = f"{attempt.order.words['name']} (level {plan.number('level')} {source})"
    if f"power/{name}" not in (*person.researched, *talents(person)):
        person.researched += (f"power/{name}",)
    attempt.say(
        f"{person.name} has worked out {name}, to take up at a new level, or by Train a Power or Retrain."
    )


@procedure("retrain")
def retrain(attempt: Attempt, task: Task) -> None:
    attempt.say(take_up(attempt.rules, attempt.plan.person, _talent(attempt), _talent(attempt, "old")))


@procedure("learn")
def learn(attempt: Attempt, task: Task) -> None:
    attempt.say(take_up(attempt.rules, attempt.plan.person, _talent(attempt)))


@procedure("gain_experience")
def gain_experience(attempt: Attempt, task: Task) -> None:
    person, numbers = attempt.plan.person, attempt.rules.numbers
    person.experience += 1
    if person.experience < person.level:
        attempt.say(f"{person.name} has trained {person.experience} of the {person.level} months needed.")
        return
    person.level, person.experience = person.level + 1, 0
    person.hits += numbers.hits_per_level
    if person.level % numbers.levels_per_skill_point == 0:
        person.skills = {key: rank + 1 for key, rank in person.skills.items()}
        attempt.say(f"{person.name} reaches level {person.level}, and each skill rises by 1.")
    else:
        attempt.say(f"{person.name} reaches level {person.level}.")
    power = next((talent for talent in person.researched if kind_of(talent) == "power"), None)
    if power and len(person.powers) < slots(attempt.rules, person):
        attempt.say(take_up(attempt.rules, person, power))


@procedure("raise_stat")
def raise_stat(attempt: Attempt, task: Task) -> None:
    person, stat = attempt.plan.person, attempt.plan.picks["stat"]
    person.stats.setdefault(stat, []).append(_tier(attempt.rules, person))
    attempt.say(f"{person.name}'s {stat} rises by 1.")

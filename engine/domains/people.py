"""What follows from a person's level, skills and gear, and what harm does to them."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from engine.core.dice.notation import MAX_NUMBER
from engine.core.names import fold, signed
from engine.domains.rules import DomainRules, Turn
from engine.domains.state import Body, Domain, Person, Unit

MAX_LEVEL = 30
MAX_PEOPLE = 100
ID_SPAN = 1_000_000
TRAITS = {"hits": "full hits", "damage": "damage", "will": "Will", "ac": "AC"}
Fate = Literal["dead", "lost", "unconscious", "injured", "bloodied", "surge"]


class Victim(NamedTuple):
    """A person or a soldier, as someone who can be harmed or healed."""

    name: str
    body: Body
    full_hits: int
    level: int = 1


def soldiers_of(rules: DomainRules, unit: Unit, named: bool = False) -> list[Victim]:
    full, name = hits_at(rules, unit.level), f"{unit.name}, soldier" if named else "Soldier"
    return [Victim(f"{name} {n}", body, full, unit.level) for n, body in enumerate(unit.soldiers, 1)]


class Names:
    """Hands out names, and numbers one that is in use."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._folded = set(map(fold, taken))
        self._tried: dict[str, int] = {}

    def unused(self, name: str) -> str:
        number = self._tried.get(name, 1)
        while fold(found := name if number == 1 else f"{name} {number}") in self._folded:
            number += 1
        self._tried[name] = number
        self._folded.add(fold(found))
        return found


def unused(name: str, taken: Iterable[str]) -> str:
    return Names(taken).unused(name)


class Taken:
    """The ids and names in use in a domain. Whoever makes many things shares one, so as to look only once."""

    def __init__(self, domain: Domain) -> None:
        self.ids = {each.id for each in domain.parts}
        self.words = {word for each in domain.people for word in each.name.split()}
        self.people = Names(each.name for each in domain.people)
        self.sites = Names(each.name for each in domain.sites)
        self.units = Names(each.name for each in domain.units)


def new_id(turn: Turn, domain: Domain, purpose: str, taken: Taken | None = None) -> int:
    """Drawn, not counted, so that an id says nothing of how much else has been made."""
    ids = (taken or Taken(domain)).ids
    while (key := domain.id * ID_SPAN + turn.pick(f"id {domain.id} {purpose}", range(ID_SPAN))) in ids:
        pass
    ids.add(key)
    return key


def make_person(
    turn: Turn,
    domain: Domain,
    purpose: str,
    title: str,
    level: int,
    skills: Mapping[str, int],
    wage: int = 0,
    taken: Taken | None = None,
) -> Person:
    rules, names, taken = turn.rules, turn.rules.names, taken or Taken(domain)
    purpose = f"person {domain.id} {purpose}"
    parts = ([n for n in each if n not in taken.words] or each for each in (names["given"], names["family"]))
    name = taken.people.unused(" ".join(turn.pick(purpose, part) for part in parts))
    taken.words.update(name.split())
    person = Person(
        id=new_id(turn, domain, purpose, taken),
        name=name,
        title=title,
        ancestry=turn.pick(purpose, names["ancestry"]),
        level=level,
        skills=dict(skills),
        feats=(turn.pick(purpose, list(rules.feats)),),
        wage=wage,
        hits=0,
    )
    person.hits = full_hits(rules, person)
    domain.people.append(person)
    return person


def make_unit(
    turn: Turn, domain: Domain, purpose: str, name: str, level: int = 1, taken: Taken | None = None
) -> Unit:
    rules, taken = turn.rules, taken or Taken(domain)
    unit = Unit(
        id=new_id(turn, domain, purpose, taken),
        name=taken.units.unused(name),
        hex=domain.seat,
        level=level,
        soldiers=[Body(hits=hits_at(rules, level)) for _ in range(rules.numbers.unit_size)],
    )
    domain.units.append(unit)
    return unit


def bonus_to(rules: DomainRules, person: Person, trait: str) -> int:
    feats = sum(rules.feats[key].bonus for key in person.feats if rules.feats[key].trait == trait)
    # Only the best item counts, so that one hoard cannot make someone unbeatable. Every curse counts.
    items = [item.bonus for item in person.items if item.trait == trait]
    return feats + max([0, *items]) + sum(n for n in items if n < 0) + person.adjustments.get(trait, 0)


def hits_at(rules: DomainRules, level: int) -> int:
    return rules.numbers.hits + rules.numbers.hits_per_level * level


def full_hits(rules: DomainRules, person: Person) -> int:
    return max(hits_at(rules, person.level) + bonus_to(rules, person, "hits"), 1)


def will(rules: DomainRules, person: Person) -> int:
    return rules.numbers.will + person.level + bonus_to(rules, person, "will")


def armour_class(rules: DomainRules, person: Person) -> int:
    return rules.numbers.ac + person.level + bonus_to(rules, person, "ac")


def damage_bonus(rules: DomainRules, person: Person) -> int:
    bonus = rules.numbers.damage + person.level + len(person.powers) + bonus_to(rules, person, "damage")
    return min(max(bonus, 0), MAX_NUMBER)


def damage_dice(rules: DomainRules, person: Person) -> str:
    return f"1d{rules.numbers.damage_die}+{damage_bonus(rules, person)}"


def slots(rules: DomainRules, person: Person) -> int:
    return rules.numbers.slots + person.level // rules.numbers.levels_per_slot


def skill_modifier(rules: DomainRules, person: Person, key: str) -> int:
    stat = len(person.stats.get(rules.skills[key].stat, ()))
    return person.skills.get(key, 0) + stat + bonus_to(rules, person, key)


def best_skill(rules: DomainRules, person: Person, skills: Iterable[str]) -> tuple[str, int]:
    """The name and modifier of the best of these skills, less any injury."""
    modifiers = {key: skill_modifier(rules, person, key) for key in skills}
    key = max(modifiers, key=lambda each: (modifiers[each], each in person.skills), default="")
    name = rules.skills[key].name if key in person.skills or modifiers.get(key) else "untrained"
    if person.injury:
        return f"{name}, injured", modifiers.get(key, 0) - rules.numbers.injury_penalty
    return name, modifiers.get(key, 0)


def skill_list(rules: DomainRules, person: Person) -> str:
    return ", ".join(
        f"{rules.skills[k].name} {signed(skill_modifier(rules, person, k))}" for k in person.skills
    )


def condition(body: Body, full: int) -> str:
    """Empty for someone who is well."""
    if body.status != "free":
        return f"lost in {body.lost_in}" if body.status == "lost" else body.status
    states = []
    if not body.hits:
        states.append("unconscious")
    elif body.hits * 2 <= full:
        states.append("bloodied")
    if body.injury:
        states.append("injured")
    return ", ".join(states)


def harm(body: Body, full: int, fate: Fate, month: int, level: int = 1, where: str = "") -> None:
    body.hurt_in = month
    match fate:
        case "dead":
            body.status, body.hits, body.lost_in = "dead", 0, where
        case "lost":
            body.status, body.lost_in = "lost", where
        case "unconscious":
            body.hits = 0
        case "injured":
            body.injury = max(body.injury, level)
        case "bloodied":
            body.hits = min(body.hits, full // 2)
        case "surge":
            body.hits = max(body.hits - full // 4, 0)

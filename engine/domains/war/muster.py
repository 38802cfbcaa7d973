"""What a unit's level and gear make of it."""

from engine.domains.people import hits_at
from engine.domains.rules import DomainRules, Gear
from engine.domains.state import Domain, Unit
from engine.domains.war.battle.state import Fighter, Troop


def _gear(rules: DomainRules, unit: Unit) -> list[Gear]:
    return [rules.war.gear[key] for key in unit.gear]


def unit_speed(rules: DomainRules, unit: Unit) -> int:
    return max(unit.speed + sum(each.speed for each in _gear(rules, unit)), 1)


def unit_ac(rules: DomainRules, unit: Unit) -> int:
    return rules.numbers.ac + unit.level + sum(each.ac for each in _gear(rules, unit))


def unit_skill(rules: DomainRules, unit: Unit) -> int:
    return unit.level // rules.numbers.levels_per_skill_point + sum(each.skill for each in _gear(rules, unit))


def soldier_damage(rules: DomainRules, level: int) -> int:
    """The average of what a person of that level deals, rounded down."""
    return (rules.numbers.damage_die + 1) // 2 + rules.numbers.damage + level


def troop_of(rules: DomainRules, domain: Domain, unit: Unit) -> Troop:
    damage = soldier_damage(rules, unit.level) // (1 if any(each.arms for each in _gear(rules, unit)) else 2)
    return Troop(
        name=unit.name,
        level=unit.level,
        ac=unit_ac(rules, unit),
        speed=unit_speed(rules, unit),
        siege=sum(each.siege for each in _gear(rules, unit)),
        fighters=[
            Fighter(hits=soldier.hits, damage=damage // (2 if soldier.injury else 1), place=place)
            for place, soldier in enumerate(unit.soldiers)
            if soldier.able
        ],
        owner=domain.id,
        unit=unit.id,
    )


def plain_troop(rules: DomainRules, name: str, level: int, size: int) -> Troop:
    fighters = [Fighter(hits=hits_at(rules, level), damage=soldier_damage(rules, level)) for _ in range(size)]
    return Troop(name=name, level=level, ac=rules.numbers.ac + level, fighters=fighters)

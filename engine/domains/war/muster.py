"""What a unit's level and gear make of it."""

from engine.domains.people import hits_at
from engine.domains.rules import DomainRules, Gear
from engine.domains.state import Domain, Unit
from engine.domains.war.battle.state import Fighter, Troop


def _gear(book: DomainRules, unit: Unit) -> list[Gear]:
    return [book.war.gear[key] for key in unit.gear]


def unit_speed(book: DomainRules, unit: Unit) -> int:
    return max(unit.speed + sum(each.speed for each in _gear(book, unit)), 1)


def unit_ac(book: DomainRules, unit: Unit) -> int:
    return book.numbers.ac + unit.level + sum(each.ac for each in _gear(book, unit))


def unit_skill(book: DomainRules, unit: Unit) -> int:
    return unit.level // book.numbers.levels_per_skill_point + sum(each.skill for each in _gear(book, unit))


def soldier_damage(book: DomainRules, level: int) -> int:
    """The average of what a person of that level deals, rounded down."""
    return (book.numbers.damage_die + 1) // 2 + book.numbers.damage + level


def troop_of(book: DomainRules, domain: Domain, unit: Unit) -> Troop:
    damage = soldier_damage(book, unit.level) // (1 if any(each.arms for each in _gear(book, unit)) else 2)
    return Troop(
        name=unit.name,
        level=unit.level,
        ac=unit_ac(book, unit),
        speed=unit_speed(book, unit),
        siege=sum(each.siege for each in _gear(book, unit)),
        fighters=[
            Fighter(hits=soldier.hits, damage=damage // (2 if soldier.injury else 1), place=place)
            for place, soldier in enumerate(unit.soldiers)
            if soldier.able
        ],
        owner=domain.id,
        unit=unit.id,
    )


def plain_troop(book: DomainRules, name: str, level: int, size: int) -> Troop:
    fighters = [Fighter(hits=hits_at(book, level), damage=soldier_damage(book, level)) for _ in range(size)]
    return Troop(name=name, level=level, ac=book.numbers.ac + level, fighters=fighters)

"""Loading `tables/domains` and checking that everything it names exists."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from engine.core.content import TABLES, effects_in, load_rules
from engine.core.effects import PROCEDURES
from engine.domains.month.grades import GRADES
from engine.domains.month.targeting import AIMS
from engine.domains.people import TRAITS
from engine.domains.planning.difficulty import DCS
from engine.domains.planning.plan import ASKS, COSTS
from engine.domains.rules import DomainRules


@cache
def load_domain_rules(folder: Path = TABLES / "domains") -> DomainRules:
    return load_rules(DomainRules, folder, references, catalogues)


def catalogues(rules: DomainRules) -> dict[str, Collection[str]]:
    named = (
        "tables",
        "resources",
        "sites",
        "skills",
        "stats",
        "feats",
        "shams",
        "terrains",
        "orders",
        "checks",
        "items",
    )
    return {
        **{name: getattr(rules, name) for name in named},
        "amounts": {"gp", "population", "trouble", *rules.resources},
        "traits": {*TRAITS, *rules.skills},
        "rarities": rules.recruiting.rarities,
        "ranks": rules.recruiting.ranks,
        "procedures": PROCEDURES,
        "bonuses": (),
        "asks": ASKS,
        "aims": AIMS,
        "gear": rules.war.gear,
        "levies": rules.war.levies,
        "rocks": rules.war.rocks,
        "costs": COSTS,
        "dcs": {"fixed", *DCS},
    }


def references(rules: DomainRules) -> Iterator[tuple[str, str]]:
    for effect in effects_in(rules):
        yield from effect.references()
    for kind in rules.orders.values():
        yield from (("skills", key) for key in kind.skills)
        yield from (*(("asks", key) for key in kind.asks), *(("amounts", key) for key in kind.price))
        yield from (("checks", key) for key in (*kind.checks, *kind.reactions))
        yield from (("costs", kind.cost), ("aims", kind.aim), ("amounts", kind.paid_in))
    for check in rules.checks.values():
        yield "dcs", check.dc
        yield from (("checks", check.outcome(grade).then) for grade in GRADES)
    for site in rules.sites.values():
        yield from (("resources", site.makes), *(("amounts", key) for key in site.cost))
    for skill in rules.skills.values():
        yield from (("stats", skill.stat), ("rarities", skill.rarity), ("sites", skill.place))
    yield from (("amounts", key) for resource in rules.resources.values() for key in resource.inputs)
    yield from (("resources", key) for terrain in rules.terrains.values() for key in terrain.offers)
    yield from (("rocks", key) for terrain in rules.terrains.values() for key in terrain.rocks)
    yield from (("gear", key) for levy in rules.war.levies.values() for key in levy.gear)
    yield from (("traits", each.trait) for each in rules.items.values())
    yield from (("sites", key) for key in rules.start.sites)
    yield from (("traits", each.trait) for each in rules.feats.values())
    yield from (("resources", each.base) for each in rules.items.values())
    yield from (("amounts", key) for each in rules.war.levies.values() for key in each.cost)
    yield from (("amounts", key) for each in rules.war.gear.values() for key in each.cost)
    start, defences = rules.start, [key for _, keys in rules.defences for key in keys]
    yield from (
        ("resources", key) for key in (*start.stocks, *start.land, *start.nearby, rules.wilds.forest_offers)
    )
    yield from (("skills", key) for key in (*defences, *rules.war.command_skills))
    yield from (("skills", key) for each in start.people for key in each.skills)
    yield from (("bonuses", table.bonus) for table in rules.tables.values())

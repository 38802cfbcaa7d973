"""Loading `tables/settlement` and checking that everything it names exists."""

from collections import ChainMap
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from engine.core.content import TABLES, effects_in, load_rules
from engine.core.effects import PROCEDURES
from engine.core.tables import BONUSES
from engine.settlement.measures import MEASURES, YES_OR_NO, measurable
from engine.settlement.rules import SettlementRules
from engine.settlement.steps.action_menus import MENUS
from engine.settlement.systems.bonuses import CHECK, MERCHANT
from engine.settlement.systems.integrity import named_by_rules


@cache
def load_settlement_rules() -> SettlementRules:
    return load_rules(SettlementRules, TABLES / "settlement", references, catalogues)


def catalogues(rules: SettlementRules) -> dict[str, Collection[str]]:
    """The keys that exist, for each kind of thing that a table or a saved state can name."""
    named = (
        "tables",
        "items",
        "buildings",
        "factions",
        "milestones",
        "difficulties",
        "bargains",
        "mission_types",
        "lists",
        "entries",
    )
    return {
        **{name: getattr(rules, name) for name in named},
        "stats": ChainMap(rules.stats, rules.pilot_stats),
        "settlement_figures": rules.stats,
        "pilot_figures": rules.pilot_stats,
        "rolls": ChainMap[str, Any](rules.tables, {CHECK: None}),
        "prices": ChainMap[str, Any](rules.actions, {MERCHANT: None}),
        "measures": ChainMap[str, Any](MEASURES, YES_OR_NO, *measurable(rules)),
        "costs": rules.stats,
        "procedures": PROCEDURES,
        "bonuses": BONUSES,
        "menus": MENUS,
    }


def references(rules: SettlementRules) -> Iterator[tuple[str, str]]:
    for effect in effects_in([part for name, part in rules if name != "domains"]):
        yield from effect.references()
    yield from named_by_rules(rules)
    for building in rules.buildings.values():
        yield from (("buildings", building.needs), ("factions", building.faction))
        yield "milestones", building.milestone
        yield from (("costs", key) for key in (*building.cost, *building.income))
    for action in rules.actions.values():
        yield from (("buildings", action.building), ("menus", action.menu))
    tolls = [bargain.toll for bargain in rules.bargains.values() if bargain.toll]
    for priced in (
        rules.actions.values(),
        rules.items.values(),
        rules.refinements.values(),
        rules.desperate_measures,
        rules.fates,
        tolls,
    ):
        yield from (("costs", key) for each in priced for key in each.cost)
    for threat in (rules.threat, *rules.reprisals.values()):
        yield from (("mission_types", threat.type), ("difficulties", threat.difficulty))
    yield from (("buildings", key) for key in rules.start.buildings)
    yield from (("bonuses", table.bonus) for table in rules.tables.values())
    yield from (("factions", bargain.faction) for bargain in rules.bargains.values())
    yield from (("milestones", kind.milestone) for kind in rules.mission_types.values())
    yield from (("measures", key) for milestone in rules.milestones.values() for key in milestone.at_least)
    yield from (("difficulties", key) for stage in rules.pacing for key in stage.difficulties)

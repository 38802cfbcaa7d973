"""Loading `tables/settlement` and checking that everything it names exists."""

from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path

from engine.core.content import TABLES, check_references, effects_in, read_tables
from engine.core.effects import PROCEDURES
from engine.core.tables import BONUSES
from engine.settlement.menus import MENUS
from engine.settlement.rules import Rules
from engine.settlement.stats import MEASURES

FOLDER = TABLES / "settlement"


@cache
def load_rules(folder: Path = FOLDER) -> Rules:
    rules = Rules.model_validate(read_tables(folder))
    check_references(_references(rules), catalogues(rules))
    return rules


def catalogues(rules: Rules) -> dict[str, Container[str]]:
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
    )
    return {
        **{name: getattr(rules, name) for name in named},
        "stats": rules.stats | rules.pilot_stats,
        "measures": {*MEASURES, *rules.buildings, *rules.stats},
        "costs": rules.stats,
        "procedures": PROCEDURES,
        "bonuses": BONUSES,
        "menus": MENUS,
    }


def _references(rules: Rules) -> Iterator[tuple[str, str]]:
    for effect in effects_in(rules):
        yield from effect.references()
    for building in rules.buildings.values():
        yield from (("buildings", building.needs), ("factions", building.faction))
        yield "milestones", building.milestone
        yield from (("stats", key) for key in (*building.cost, *building.income))
    for action in rules.actions.values():
        yield from (("buildings", action.building), ("menus", action.menu))
    yield from (("bonuses", table.bonus) for table in rules.tables.values())
    yield from (("factions", bargain.faction) for bargain in rules.bargains.values())
    yield from (("milestones", kind.milestone) for kind in rules.mission_types.values())
    yield from (("measures", key) for milestone in rules.milestones.values() for key in milestone.at_least)
    yield from (("difficulties", key) for stage in rules.pacing for key in stage.difficulties)

"""Reading and writing a figure, whether it is built in or a pack has added it."""

from engine.settlement.rules import SettlementRules, Stat
from engine.settlement.state import Grave, Pilot, Settlement

SHEET_FIELDS = frozenset((*Settlement.__struct_fields__, *Pilot.__struct_fields__))
"""A built-in figure is one of these, so an added one cannot be."""


def stats_of(rules: SettlementRules, sheet: Settlement | Pilot | Grave) -> dict[str, Stat]:
    return rules.stats if isinstance(sheet, Settlement) else rules.pilot_stats


def figure(rules: SettlementRules, sheet: Settlement | Pilot | Grave, key: str) -> int:
    """An added figure is stored once it has changed. A grave keeps few of the built-in ones."""
    if key in SHEET_FIELDS:
        return getattr(sheet, key, 0)
    return sheet.figures.get(key, stats_of(rules, sheet)[key].start)


def set_figure(sheet: Settlement | Pilot, key: str, value: int) -> None:
    if key in SHEET_FIELDS:
        setattr(sheet, key, value)
    else:
        sheet.figures[key] = value


def stats_on(rules: SettlementRules, sheet: Settlement | Pilot) -> dict[str, Stat]:
    """Those in force, and those that a removed pack has left on this sheet."""
    stats = stats_of(rules, sheet)
    return stats | {key: stats[key] for key in sheet.figures}


def added(stats: dict[str, Stat]) -> dict[str, Stat]:
    if SHEET_FIELDS.issuperset(stats):
        return {}
    return {key: stat for key, stat in stats.items() if key not in SHEET_FIELDS}


def keep_figures(settlement: Settlement, before: SettlementRules, after: SettlementRules) -> None:
    """A new starting value is for new pilots, so store each figure that it would move."""
    sheets: list[Settlement | Pilot] = [settlement, *settlement.pilots]
    for sheet in sheets:
        for key, stat in added(stats_of(before, sheet)).items():
            if stats_of(after, sheet).get(key, stat).start != stat.start:
                sheet.figures.setdefault(key, stat.start)

"""What /rules lists for an action whose cost depends on what it is aimed at."""

from engine.core.names import counted, signed
from engine.settlement.costs import cost_text
from engine.settlement.rules import SettlementRules


def construction(rules: SettlementRules) -> dict[str, str]:
    return {building.name: cost_text(rules, building.cost) for building in rules.buildings.values()}


def craftable(rules: SettlementRules) -> dict[str, str]:
    return {item.name: cost_text(rules, item.cost) for item in rules.items.values() if item.cost}


def for_sale(rules: SettlementRules) -> dict[str, str]:
    gear, markup = (item for item in rules.items.values() if item.cost), rules.numbers.market_markup
    return {item.name: f"{item.cost.get('credits', 0) + markup} Credits" for item in gear}


def scrap_lots(rules: SettlementRules) -> dict[str, str]:
    return {"Price": f"{rules.numbers.market_scrap_price} Credits for each Scrap"}


def shards(rules: SettlementRules) -> dict[str, str]:
    return {
        r.name: f"+{r.energy} Energy, {signed(r.taint)} Taint, {counted(r.days, 'day')}"
        + (f", {cost_text(rules, r.cost)}" if r.cost else "")
        for r in rules.refinements.values()
    }

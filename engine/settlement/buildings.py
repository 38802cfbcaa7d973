"""Raising, opening and losing buildings."""

from collections.abc import Iterator

from engine.core.effects import Task, later, procedure
from engine.core.questions import Option
from engine.settlement.costs import charged, cost_text, share
from engine.settlement.measures import has_building
from engine.settlement.rules import Building, Position, SettlementRules, Turn


def summary(rules: SettlementRules, building: Building) -> str:
    parts = [building.text] if building.text else []
    if building.income:
        parts.append(f"{cost_text(rules, building.income)} a phase")
    if building.salvage:
        parts.append(f"+{building.salvage} Salvage")
    if building.upkeep:
        parts.append(f"{building.upkeep} upkeep")
    return ", ".join(parts)


def _obstacle(position: Position, building: Building) -> str:
    settlement, rules = position.state.settlement, position.rules
    if building.faction and building.faction != settlement.faction:
        return f"only for a {rules.factions[building.faction].name} settlement"
    if building.needs and not has_building(position, building.needs):
        return f"needs the {rules.buildings[building.needs].name} first"
    if building.milestone and building.milestone not in settlement.milestones:
        return f"needs the {rules.milestones[building.milestone].name} milestone"
    return ""


def _already(position: Position, key: str, sites: dict[str, str]) -> str:
    """`sites` has the site of each building that stands or is rising."""
    rules = position.rules
    if key in position.state.settlement.rising:
        return "already being built"
    site = rules.site(key)
    for other, its_site in sites.items():
        if its_site == site and not rules.rises_from(key, other):
            return "already built" if other == key else f"the {rules.buildings[other].name} replaces it"
    return ""


def construction(position: Position) -> Iterator[Option]:
    """Each building, and each again at a discount while a Breakthrough is held."""
    settlement = position.state.settlement
    discounts = settlement.modifiers_of("build_percent")
    sites = {key: position.rules.site(key) for key in (*settlement.buildings, *settlement.rising)}
    for key, building in position.rules.buildings.items():
        already = _already(position, key, sites)
        blocked = already or _obstacle(position, building)
        detail = summary(position.rules, building) + (" · opens next phase" if building.time else "")
        then = [later(start_building, key)]
        if discounts and not blocked:
            label = f"{building.name} with the {discounts[0].name}"
            cost = share(building.cost, discounts[0].amount)
            yield charged(position, Option(f"{key}+", label, [later(spend_discount), *then], detail), cost)
        option = Option(key, building.name, then, detail, blocked, final=bool(already))
        yield charged(position, option, building.cost)


@procedure("spend_discount")
def spend_discount(turn: Turn, task: Task) -> None:
    settlement = turn.state.settlement
    settlement.modifiers.remove(settlement.modifiers_of("build_percent")[0])


@procedure("start_building")
def start_building(turn: Turn, task: Task, key: str) -> None:
    building = turn.rules.buildings[key]
    if building.time:
        opens = turn.state.settlement.rising[key] = turn.state.phase + building.time
        turn.say(f"Work begins on the {building.name}. It opens in phase {opens}.")
    else:
        open_building(turn, key)


def open_building(turn: Turn, key: str) -> None:
    settlement, site = turn.state.settlement, turn.rules.site(key)
    settlement.rising.pop(key, None)
    settlement.buildings = [other for other in settlement.buildings if turn.rules.site(other) != site]
    settlement.buildings.append(key)
    turn.say(f"The {turn.rules.buildings[key].name} is open.")


def open_finished(turn: Turn) -> None:
    for key, opens in list(turn.state.settlement.rising.items()):
        if opens <= turn.state.phase:
            open_building(turn, key)


@procedure("demolish")
def demolish(turn: Turn, task: Task, key: str) -> None:
    """Work on a higher tier is lost with the building under it."""
    settlement = turn.state.settlement
    settlement.buildings.remove(key)
    turn.say(f"The {turn.rules.buildings[key].name} is gone.")
    for other in list(settlement.rising):
        if turn.rules.site(other) == turn.rules.site(key):
            del settlement.rising[other]
            turn.say(f"So is the work on the {turn.rules.buildings[other].name}.")

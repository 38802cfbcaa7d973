"""Pages for looking things up, made from the tables in force: the rules and the odds."""

from collections.abc import Iterator

from engine.core.effects import describe
from engine.core.names import counted
from engine.core.pages import Page, page, rolled_tables, tables_and_rulings
from engine.core.report import Note
from engine.core.tables import Row
from engine.settlement.buildings import summary
from engine.settlement.costs import cost_text
from engine.settlement.measures import measure_name
from engine.settlement.rules import Position, SettlementRules
from engine.settlement.steps.action_menus import menu_of
from engine.settlement.systems.pages import system_pages

GLOSSARY = "What the words mean"


def _ranges(rows: list[Row]) -> str:
    return ", ".join(row.range.replace("-", "–") for row in rows)


def _event_pages(rules: SettlementRules) -> Iterator[Page]:
    """One for each name, since a pack can split a band or use a name twice."""
    events: dict[str, list[Row]] = {}
    for row in rules.tables["event"].rows:
        events.setdefault(row.name, []).append(row)
    for name, rows in events.items():
        outcomes: dict[str, list[Row]] = {}
        for row in rows:
            outcomes.setdefault(describe(row.effects, rules) or "none", []).append(row)
        facts = {"Rolled on": _ranges(rows)}
        for effect, alike in outcomes.items():
            facts["Effect" if len(outcomes) == 1 else f"Effect on {_ranges(alike)}"] = effect
        yield page(name, "event", rows[0].flavour, facts, *rolled_tables(rules, rows))


def _glossary(rules: SettlementRules) -> Iterator[Page]:
    meanings = {term.title: " ".join(term.lines(rules.numbers)) for term in rules.terms.values()}
    yield page(GLOSSARY, "glossary", "", meanings)
    yield from (page(word, "term", "", {}, Note(meaning)) for word, meaning in meanings.items())


def pages(position: Position) -> Iterator[Page]:
    rules = position.rules
    yield from _glossary(rules)
    for action in rules.actions.values():
        facts = {
            "Needs": rules.buildings[action.building].name if action.building else "",
            "Costs": cost_text(rules, action.cost),
            "Limit": "once a phase for the whole settlement" if action.once_a_phase else "",
        }
        facts |= menu_of(action).prices(rules)
        yield page(action.name, "action", action.text, facts, *rolled_tables(rules, action))
    for key, building in rules.buildings.items():
        needs = []
        if building.needs:
            needs.append(rules.buildings[building.needs].name)
        if building.milestone:
            needs.append(f"the {rules.milestones[building.milestone].name} milestone")
        if building.faction:
            needs.append(f"a {rules.factions[building.faction].name} settlement")
        facts = {
            "Costs": cost_text(rules, building.cost),
            "Opens": f"{counted(building.time, 'phase')} later" if building.time else "at once",
            "Needs": ", ".join(needs),
            "Actions": ", ".join(
                a.name for a in rules.actions.values() if a.building and rules.counts_as(key, a.building)
            ),
        }
        yield page(building.name, "building", summary(rules, building), facts)
    yield from _event_pages(rules)
    for bargain in rules.bargains.values():
        facts = {
            "For": f"{rules.factions[bargain.faction].name} pilots with Grit {rules.numbers.bargain_grit}+",
            "In a mission": bargain.in_mission,
        }
        running = [*bargain.before_mission, *bargain.after_mission]
        yield page(bargain.name, "bargain", bargain.price, facts, *rolled_tables(rules, running))
    for choice in rules.desperate_measures:
        facts = {"When": "the settlement is bankrupt", "Effect": describe(choice.effects, rules)}
        yield page(choice.label, "Desperate Measure", "", facts)
    for item in rules.items.values():
        facts = {
            "Cards": str(item.cards or ""),
            "To craft": cost_text(rules, item.cost),
            "Sells for": f"{item.worth} Credits" if item.worth else "",
            "On loan": "always" if item.on_loan else "",
        }
        yield page(item.name, item.kind, item.text, facts)
    for milestone in rules.milestones.values():
        needed = ", ".join(f"{measure_name(rules, key)} {least}" for key, least in milestone.at_least.items())
        yield page(milestone.name, "milestone", milestone.unlocks, {"Needs": needed})
    yield from system_pages(rules)
    yield from tables_and_rulings(rules)

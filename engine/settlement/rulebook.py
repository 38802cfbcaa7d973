"""Pages for looking things up, made from the tables in force: the rules and the odds."""

from collections.abc import Iterator

from engine.core.effects import Effect, describe
from engine.core.names import counted, signed
from engine.core.notation import pretty
from engine.core.odds import percent, row_odds
from engine.core.report import Heading, Line, Note, Section
from engine.core.tables import BONUSES, RollOn, Table
from engine.settlement.buildings import summary
from engine.settlement.costs import cost_text
from engine.settlement.effects import describe_with_odds
from engine.settlement.rules import Action, Position, Rules, effects_in
from engine.settlement.stats import measure_name


def odds_sheet(position: Position, key: str, subject: int | None = None) -> Section:
    table = position.rules.tables[key]
    bonuses = BONUSES[table.bonus](position, subject) if table.bonus else ()
    roll = " ".join([pretty(table.dice), *(f"{signed(n)[0]} {name} {abs(n)}" for name, n in bonuses)])
    lines: list[Line] = []
    for row, chance in row_odds(position, table, subject):
        effects = describe_with_odds(row.effects, position.rules)
        outcome = ": ".join(dict.fromkeys(filter(None, (row.name, effects)))) or "nothing"
        exact = f" ({chance})" if (chance * 1000).denominator > 1 else ""
        lines.append(Note(f"{row.range.replace('-', '–')} → {outcome}", percent(chance) + exact))
    return Section(
        f"Odds: {position.state.label(table.name, subject)}", f"Rolled with {roll}.", lines, "neutral"
    )


def _table_lines(rules: Rules, table: Table) -> Iterator[Line]:
    yield Heading(f"{table.name}, on {pretty(table.dice)}{' plus its bonus' if table.bonus else ''}")
    for row in table.rows:
        outcome = ": ".join(dict.fromkeys(filter(None, (row.name, describe(row.effects, rules)))))
        yield Note(outcome or "nothing", row.range.replace("-", "–"))


def _page(rules: Rules, title: str, flavour: str, facts: dict[str, str], *effects: list[Effect]) -> Section:
    lines: list[Line] = [Note(text, label) for label, text in facts.items() if text]
    for key in dict.fromkeys(e.table for e in effects_in(list(effects)) if isinstance(e, RollOn)):
        lines += _table_lines(rules, rules.tables[key])
    return Section(title, flavour, lines, "neutral")


def _prices(rules: Rules, action: Action) -> dict[str, str]:
    """The price list of an action whose cost depends on what it is aimed at."""
    numbers = rules.numbers
    gear = {item.name: item.cost for item in rules.items.values() if item.cost}
    lists = {
        "craftable": {name: cost_text(rules, cost) for name, cost in gear.items()},
        "for_sale": {
            n: f"{cost.get('credits', 0) + numbers.market_markup} Credits" for n, cost in gear.items()
        },
        "scrap_lots": {"Price": f"{numbers.market_scrap_price} Credits for each Scrap"},
        "construction": {
            building.name: cost_text(rules, building.cost) for building in rules.buildings.values()
        },
        "shards": {
            r.name: f"+{r.energy} Energy, {signed(r.taint)} Taint, {counted(r.days, 'day')}"
            + (f", {cost_text(rules, r.cost)}" if r.cost else "")
            for r in rules.refinements.values()
        },
    }
    return lists.get(action.menu, {})


def pages(position: Position) -> Iterator[Section]:
    """Every page of the rules. Each title ends with its kind, so that titles are distinct."""
    rules = position.rules
    for action in rules.actions.values():
        facts = {
            "Needs": rules.buildings[action.building].name if action.building else "",
            "Costs": cost_text(rules, action.cost),
            "Limit": "once a phase for the whole settlement" * action.once_a_phase,
        }
        facts |= _prices(rules, action)
        yield _page(
            rules, f"{action.name} (action)", action.text, facts, action.effects, action.target_effects
        )
    for key, building in rules.buildings.items():
        needs = (
            building.needs and rules.buildings[building.needs].name,
            building.milestone and f"the {rules.milestones[building.milestone].name} milestone",
            building.faction and f"a {rules.factions[building.faction].name} settlement",
        )
        facts = {
            "Costs": cost_text(rules, building.cost),
            "Opens": f"{counted(building.time, 'phase')} later" if building.time else "at once",
            "Needs": ", ".join(filter(None, needs)),
            "Actions": ", ".join(a.name for a in rules.actions.values() if a.building == rules.site(key)),
        }
        yield _page(rules, f"{building.name} (building)", summary(rules, building), facts)
    for row in rules.tables["event"].rows:
        facts = {"Rolled on": row.range.replace("-", "–"), "Effect": describe(row.effects, rules) or "none"}
        yield _page(rules, f"{row.name} (event)", row.flavour, facts, row.effects)
    for bargain in rules.bargains.values():
        facts = {
            "For": f"{rules.factions[bargain.faction].name} pilots with Grit {rules.numbers.bargain_grit}+",
            "In a mission": bargain.in_mission,
        }
        running = bargain.before_mission, bargain.after_mission
        yield _page(rules, f"{bargain.name} (bargain)", bargain.price, facts, *running)
    for choice in rules.desperate_measures:
        facts = {"When": "the settlement is bankrupt", "Effect": describe(choice.effects, rules)}
        yield _page(rules, f"{choice.label} (Desperate Measure)", "", facts)
    for item in rules.items.values():
        facts = {
            "Cards": str(item.cards or ""),
            "To craft": cost_text(rules, item.cost),
            "Sells for": f"{item.worth} Credits" if item.worth else "",
            "On loan": "always" * item.on_loan,
        }
        yield _page(rules, f"{item.name} ({item.kind})", item.text, facts)
    for milestone in rules.milestones.values():
        needed = ", ".join(f"{measure_name(rules, key)} {least}" for key, least in milestone.at_least.items())
        yield _page(rules, f"{milestone.name} (milestone)", milestone.unlocks, {"Needs": needed})
    for table in rules.tables.values():
        yield Section(f"{table.name} (table)", lines=list(_table_lines(rules, table)), tone="neutral")
    for ruling in rules.rulings:
        text = ruling.text.format_map(vars(rules.numbers))
        yield Section(
            f"{ruling.title} (ruling)", lines=[Note(line) for line in text.splitlines()], tone="neutral"
        )

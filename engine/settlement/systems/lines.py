"""What added figures and lasting lists put on sheets and briefings."""

from collections.abc import Iterator

from engine.core.dice.rolling import Bonus
from engine.core.names import number
from engine.core.report import Note
from engine.settlement.rules import Position, SettlementRules
from engine.settlement.state import Pilot, Settlement
from engine.settlement.systems.bonuses import bonuses_to, terms
from engine.settlement.systems.figures import added, figure, stats_on
from engine.settlement.systems.lasting import entry_summary, held_in, lists_on


def added_figures(rules: SettlementRules, sheet: Settlement | Pilot) -> list[str]:
    """A pilot's skills have a line of their own."""
    shown = added(stats_on(rules, sheet))
    return [
        f"{stat.name} {number(figure(rules, sheet, key))}"
        for key, stat in shown.items()
        if not (stat.trainable and isinstance(sheet, Pilot))
    ]


def list_lines(rules: SettlementRules, sheet: Settlement | Pilot) -> Iterator[Note]:
    """Each list that has anything in it, and then what its entries do."""
    for key, lasting in lists_on(rules, sheet).items() if sheet.entries else ():
        entries = [rules.entries[each] for each in held_in(rules, sheet, key)]
        if entries:
            room = f" {len(entries)}/{lasting.limit}" if lasting.limit else ""
            yield Note(", ".join(entry.name for entry in entries), lasting.name + room)
        for entry in entries:
            if summary := entry_summary(rules, entry):
                yield Note(summary, entry.name)


def mission_bonuses(position: Position, pilot: Pilot, key: str) -> list[Bonus]:
    return bonuses_to(position.rules.entries, position.state.settlement, "briefing", key, pilot.id)


def workings(position: Position, pilot: Pilot) -> Iterator[Note]:
    """Each figure that is different in a mission, added up. Morale has its place in the first line."""
    settlement, rules = position.state.settlement, position.rules
    keys = [key for each in (*settlement.entries, *pilot.entries) for key in rules.entries[each].briefing]
    keys += added(rules.pilot_stats)
    for key in dict.fromkeys(keys):
        bonuses = mission_bonuses(position, pilot, key)
        bonuses += [(m.name, m.amount) for m in settlement.modifiers_of(key, pilot.id) if m.amount]
        if bonuses and key != "morale":
            usual = figure(rules, pilot, key)
            total = usual + sum(amount for _, amount in bonuses)
            label = f"{rules.pilot_stats[key].name} in a mission"
            yield Note(f"{number(usual)} {terms(bonuses)} = {number(total)}", label)

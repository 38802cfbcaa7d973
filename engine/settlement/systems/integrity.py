"""What declarations and sheets name, and whether a sheet fits the declarations."""

from collections.abc import Iterator

from engine.settlement.rules import Position, SettlementRules
from engine.settlement.state import SETTLEMENT, Grave, Pilot, Settlement
from engine.settlement.systems.asking import Ask
from engine.settlement.systems.conditions import tested
from engine.settlement.systems.figures import SHEET_FIELDS

References = Iterator[tuple[str, str]]


def named_by_rules(rules: SettlementRules) -> References:
    for entry in rules.entries.values():
        yield "lists", entry.list
        yield from (("rolls", key) for key in entry.rolls)
        yield from (("prices", key) for key in entry.prices)
        yield from (("pilot_figures", key) for key in entry.briefing)
    for trigger in rules.triggers.values():
        yield from (("measures", key) for key in tested(trigger))


def _sheets(settlement: Settlement) -> list[Settlement | Pilot | Grave]:
    return [settlement, *settlement.pilots, *settlement.graves]


def named_by_sheets(settlement: Settlement) -> References:
    for sheet in _sheets(settlement):
        kind = "settlement_figures" if sheet is settlement else "pilot_figures"
        yield from ((kind, key) for key in sheet.figures)
        yield from (("entries", key) for key in sheet.entries)


def misfits(position: Position) -> Iterator[str]:
    """What is not defined at all is reported with the other references."""
    settlement, rules = position.state.settlement, position.rules
    for sheet in _sheets(settlement):
        for key in SHEET_FIELDS.intersection(sheet.figures):
            yield f"{sheet.name}'s sheet has {key} twice"
        if len(set(sheet.entries)) < len(sheet.entries):
            yield f"{sheet.name}'s sheet has an entry twice"
        for entry in filter(None, map(rules.entries.get, sheet.entries)):
            of_settlement = rules.lists[entry.list].of == "settlement"
            if of_settlement != (sheet is settlement) and not isinstance(sheet, Grave):
                yield f"{sheet.name} has {entry.name}, which belongs on another kind of sheet"
    for prompt in position.state.prompts_of("player_choice"):
        if not isinstance(prompt.origin, Ask) or prompt.seat is None:
            yield "a question to a player has no choices, or no player"
    living = {SETTLEMENT, *(pilot.id for pilot in settlement.pilots)}
    if not living.issuperset((*settlement.fired, *settlement.watched, *settlement.crossed)):
        yield "a trigger remembers a pilot who is not on the roster"
    watching = {key for key, trigger in rules.triggers.items() if trigger.when == "crossing"}
    if not all(watching.issuperset(keys) for keys in settlement.crossed.values()):
        yield "a crossing is waiting for a trigger that does not exist"

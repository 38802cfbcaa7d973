"""Whether the figures, lists, triggers and questions that a pack declares could work."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from engine.campaign.state import CampaignRules, load_campaign_rules
from engine.core.content import placed
from engine.core.names import fold, listing
from engine.core.tables import Table
from engine.packs.checks.placement import Found, reached_without_a_pilot
from engine.packs.problems import Path, nearest
from engine.settlement.gm.lists import HAPPENED, LISTS
from engine.settlement.measures import MEASURES, YES_OR_NO, is_of_pilot, measure_name
from engine.settlement.rules import SettlementRules
from engine.settlement.steps.action_menus import menu_of
from engine.settlement.systems.asking import Ask
from engine.settlement.systems.bonuses import MERCHANT
from engine.settlement.systems.conditions import tested
from engine.settlement.systems.declarations import Trigger
from engine.settlement.systems.figures import SHEET_FIELDS, added
from engine.settlement.systems.lasting import AddEntry, RemoveEntry

COUNTED_MOMENTS = ("return", "upkeep", "care", "embark")
SEPARATORS = re.compile("[,;:·|]")
"""What the paper forms and lists of loot are split on."""


def _declared(rules: SettlementRules) -> dict[str, Mapping[str, Any]]:
    """All that packs have added and a condition can test, by the part of the rules that it is in."""
    usual = load_campaign_rules()
    return {
        "stats": {key: stat for key, stat in rules.stats.items() if key not in usual.stats},
        "pilot_stats": {key: s for key, s in rules.pilot_stats.items() if key not in usual.pilot_stats},
        "lists": rules.lists,
        "entries": rules.entries,
        "report_questions": rules.report_questions,
    }


def shared_keys(rules: SettlementRules) -> Found:
    """A condition or a change would not know which was meant."""
    taken = dict.fromkeys((*SHEET_FIELDS, *MEASURES, *YES_OR_NO), "a built-in name")
    taken |= dict.fromkeys(rules.buildings, "the key of a building")
    for part, declared in _declared(rules).items():
        for key in declared:
            if key in taken:
                yield (part, key), f"“{key}” is already {taken[key]}. Give this another key"
            taken.setdefault(key, f"a key under {part}")


def _shared_names(rules: SettlementRules) -> Found:
    """Whoever typed the name would not know which they had got."""
    declared, usual = _declared(rules), load_campaign_rules()
    built_in = [rules.stat(key) for key in (*usual.stats, *usual.pilot_stats)]
    figures = {fold(name) for stat in built_in for name in (stat.name, *stat.aliases)}
    loot = {fold(item.name) for item in rules.items.values()}
    lists = {fold(each.name) for each in (*LISTS.values(), HAPPENED)}
    for part in ("stats", "pilot_stats"):
        for key, stat in declared[part].items():
            names = {fold(name) for name in (stat.name, *stat.aliases)}
            if names & figures or (part == "stats" and names & loot):
                yield (part, key, "name"), "another figure, or an item, already goes by that name or alias"
            figures |= names
    for key, lasting in rules.lists.items():
        if fold(lasting.name) in lists | figures:
            yield ("lists", key, "name"), f"another list, or a figure, is already called {lasting.name}"
        lists.add(fold(lasting.name))
    seen = Counter[tuple[str, str]]()
    for key, entry in rules.entries.items():
        seen[entry.list, fold(entry.name)] += 1
        if seen[entry.list, fold(entry.name)] > 1 or fold(entry.name) == "none":
            yield ("entries", key, "name"), f"“{entry.name}” already has a meaning in its list"
    asked = Counter[tuple[str, str]]()
    for key, question in rules.report_questions.items():
        asked[question.of, fold(question.name)] += 1
        if asked[question.of, fold(question.name)] > 1:
            yield ("report_questions", key, "name"), f"the report already asks “{question.name}”"
    for part in ("stats", "pilot_stats", "lists", "entries"):
        for key, each in declared[part].items():
            if found := SEPARATORS.search(each.name):
                yield (part, key, "name"), f"it cannot hold “{found[0]}”, which separates things in forms"


def _bad_starts(rules: SettlementRules) -> Found:
    for part, sheet in (("stats", "settlement"), ("pilot_stats", "pilot")):
        stats = getattr(rules, part)
        new = added(stats)
        for key, stat in stats.items():
            if key not in new and "start" in stat.model_fields_set:
                yield (part, key, "start"), f"a built-in figure's start goes under [start.{sheet}]"
            elif key in new and key in getattr(rules.start, sheet):
                yield ("start", sheet, key), f"an added figure's start goes with it, under [{part}.{key}]"
            elif key in new and not -(10**9) <= stat.min <= stat.start <= stat.max <= 10**9:
                yield (part, key), f"{stat.name} starts at {stat.start}, outside {stat.min} to {stat.max}"


def _idle_prices(rules: SettlementRules) -> Found:
    for key, entry in rules.entries.items():
        for action in (rules.actions[each] for each in entry.prices if each != MERCHANT):
            if not action.cost.get("credits") and not menu_of(action).priced:
                yield ("entries", key, "prices"), f"{action.name} costs no Credits, so it has no price"


def _span(rules: SettlementRules, key: str) -> tuple[int, int] | None:
    """The least and the most that a condition can find, where those are known."""
    if stat := rules.stats.get(key) or rules.pilot_stats.get(key):
        return stat.min, stat.max
    if key in YES_OR_NO or key in rules.entries or key in rules.buildings:
        return 0, 1
    if key in rules.report_questions:
        return 0, rules.report_questions[key].max
    if key in rules.lists and (limit := rules.lists[key].limit):
        return 0, limit
    return None


def _bad_trigger(rules: SettlementRules, trigger: Trigger) -> Iterator[tuple[str, str]]:
    """Each fault, with the field that it is in."""
    if trigger.every and trigger.when not in COUNTED_MOMENTS:
        yield "every", f"it works only when the moment is {listing(COUNTED_MOMENTS, 'or')}"
    if trigger.when == "crossing" and not tested(trigger):
        yield "when", "a crossing needs an “at_least” or a “below” to cross"
    for key in trigger.at_least.keys() & trigger.below.keys():
        if trigger.at_least[key] >= trigger.below[key]:
            yield "below", f"{measure_name(rules, key)} can never be both that high and that low"
    for field in ("at_least", "below"):
        for key, figure in getattr(trigger, field).items():
            name, span = measure_name(rules, key), _span(rules, key)
            if trigger.of == "settlement" and is_of_pilot(rules, key):
                yield field, f'{name} is a pilot\'s, so the trigger needs of = "pilot"'
            elif span and (figure > span[1] if field == "at_least" else figure <= span[0]):
                yield field, f"{name} runs from {span[0]} to {span[1]}, so this can never hold"
            elif span and field == "at_least" and figure <= span[0]:
                yield field, f"{name} is never under {span[0]}, so this tests nothing. Did you mean “below”?"


def _bad_question(ask: Ask) -> str:
    choices = {choice.key: choice for choice in ask.choices}
    if not 2 <= len(ask.choices) <= 25 or len(choices) < len(ask.choices):
        return "a question needs from 2 to 25 choices, each with its own key"
    if ask.default not in choices:
        return f"its default is not one of its choices.{nearest(ask.default, choices)}"
    if any(choices[ask.default].cost.values()):
        return "its default must have no cost, since a deadline chooses it"
    return ""


def _bad_uses(rules: CampaignRules) -> Found:
    for key, trigger in rules.triggers.items():
        yield from ((("triggers", key, field), cause) for field, cause in _bad_trigger(rules, trigger))
    for key, milestone in rules.milestones.items():
        for each in milestone.at_least:
            if is_of_pilot(rules, each):
                cause = f"{measure_name(rules, each)} is a pilot's, and a milestone is the settlement's"
                yield ("milestones", key, "at_least"), cause
    for path, effect in placed(rules):
        if isinstance(effect, Ask) and (cause := _bad_question(effect)):
            yield path, cause
    death: Path = ("sequences", "death")
    for path, effect in reached_without_a_pilot(rules, [death]):
        if isinstance(effect, Ask | AddEntry | RemoveEntry) and effect.wants_pilot(rules):
            yield path, "this needs a living pilot. Put it inside each_pilot or random_pilot"


def unworkable(rules: CampaignRules) -> Found:
    """For rules in which everything that is named exists."""
    return chain(_shared_names(rules), _bad_starts(rules), _idle_prices(rules), _bad_uses(rules))


def with_bonuses_marked(rules: SettlementRules) -> dict[str, Table]:
    """The tables, for the checks on dice: one that an entry adds to can come to any of its rows."""
    boosted = {key for entry in rules.entries.values() for key in entry.rolls}
    return {
        key: table.model_copy(update={"bonus": "entries"}) if key in boosted else table
        for key, table in rules.tables.items()
    }

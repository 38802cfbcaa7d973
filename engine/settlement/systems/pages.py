"""The pages of /rules for what packs declare."""

from collections.abc import Iterator

from engine.core.content import effects_in
from engine.core.effects import describe
from engine.core.names import counted, number
from engine.core.pages import Page, page, rolled_tables
from engine.core.report import Note
from engine.settlement.costs import price_tag
from engine.settlement.effects.questions import Vote
from engine.settlement.rules import SettlementRules
from engine.settlement.systems.asking import Ask
from engine.settlement.systems.conditions import worded
from engine.settlement.systems.declarations import Moment, Trigger
from engine.settlement.systems.figures import added
from engine.settlement.systems.lasting import entry_summary

_WHOSE = {"pilot": "each pilot", "settlement": "the settlement", "crew": "the whole crew"}
_WHEN: dict[Moment, str] = {
    "joining": "as a pilot joins",
    "return": "on the return from a mission",
    "upkeep": "after upkeep",
    "care": "in pilot care",
    "embark": "as the crew embarks",
    "death": "after a pilot's death",
    "crossing": "as soon as its condition comes to hold",
}


def _trigger_facts(rules: SettlementRules, trigger: Trigger) -> dict[str, str]:
    often = []
    if trigger.every:
        often.append(f"every {counted(trigger.every, 'mission')}")
    if trigger.once:
        often.append("only once")
    return {
        "When": ", ".join([_WHEN[trigger.when], *often]),
        "For": _WHOSE[trigger.of],
        "Only with": worded(rules, trigger),
        "Effect": describe(trigger.effects, rules),
    }


def _choice_lines(rules: SettlementRules, trigger: Trigger) -> Iterator[Note]:
    for effect in effects_in(trigger.effects):
        if isinstance(effect, Ask | Vote):
            for choice in effect.choices:
                parts = (price_tag(rules, choice.cost), describe(choice.effects, rules))
                yield Note(" · ".join(filter(None, parts)) or "nothing happens", choice.label)


def _figure_pages(rules: SettlementRules) -> Iterator[Page]:
    for owner, stats in (("settlement", rules.stats), ("pilot", rules.pilot_stats)):
        for stat in added(stats).values():
            facts = {
                "For": _WHOSE[owner],
                "Starts at": number(stat.start),
                "Range": f"{number(stat.min)} to {number(stat.max)}",
            }
            yield page(stat.name, "figure", stat.text, facts)


def _list_pages(rules: SettlementRules) -> Iterator[Page]:
    listed: dict[str, list[Note]] = {}
    for entry in rules.entries.values():
        summary = entry_summary(rules, entry)
        listed.setdefault(entry.list, []).append(Note(summary, entry.name) if summary else Note(entry.name))
        yield page(entry.name, "entry", "", {"Under": rules.lists[entry.list].name, "Effect": summary})
    for key, lasting in rules.lists.items():
        facts = {"For": _WHOSE[lasting.of], "Limit": str(lasting.limit or "")}
        yield page(lasting.name, "list", lasting.text, facts, *listed.get(key, ()))


def system_pages(rules: SettlementRules) -> Iterator[Page]:
    yield from _figure_pages(rules)
    yield from _list_pages(rules)
    for trigger in rules.triggers.values():
        choices = _choice_lines(rules, trigger)
        tables = rolled_tables(rules, trigger.effects)
        yield page(trigger.name, "trigger", trigger.text, _trigger_facts(rules, trigger), *choices, *tables)
    for question in rules.report_questions.values():
        answer = "yes or no" if question.yes_or_no else f"a number from 0 to {question.max}"
        yield page(question.name, "report question", "", {"For": _WHOSE[question.of], "Answer": answer})

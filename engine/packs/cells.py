"""The Effects cell of a spreadsheet: plain words where they will do, and inline TOML for anything."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from engine.core.effects import Effect
from engine.core.errors import Refusal
from engine.core.names import match
from engine.core.tables import RollOn
from engine.settlement.effects.basic import Change, EachPilot, RandomPilot
from engine.settlement.effects.injuries import Injure
from engine.settlement.effects.items import Give
from engine.settlement.effects.loot_lists import read_effects
from engine.settlement.rules import SettlementRules

_WHO = re.compile(r"(?P<who>each|every|all|random|a random|one|the|that)? ?pilots? ?:(?P<rest>.*)", re.I)
_ROLL = re.compile(r"roll(?: again)? on:? (?:the )?(?P<table>.+?)(?: table)?", re.I)
_INJURY = re.compile(r"(?:an? )?(minor|severe|permanent) injury", re.I)
_FIGURE = re.compile(
    r"(?:(?P<verb>lose|gain)s? )?(?P<sign>[-+]?) ?(?P<amount>\d*d\d+|\d{1,7}) (?P<stat>.+)", re.I | re.ASCII
)


def plain(effect: Effect) -> dict[str, Any]:
    """As it would be written in TOML."""

    def tagged(value: Any, saved: Any) -> Any:
        if isinstance(value, list):
            return [tagged(*pair) for pair in zip(value, saved, strict=True)]
        if not isinstance(saved, dict) or isinstance(value, dict):
            return saved
        fields = {key: tagged(getattr(value, key), part) for key, part in saved.items()}
        return {"do": value.do, **fields} if isinstance(value, Effect) else fields

    found: dict[str, Any] = tagged(effect, effect.model_dump(mode="json", exclude_defaults=True))
    return found


def _roll_on(rules: SettlementRules, typed: str, own: tuple[str, str]) -> Effect:
    names = {key: table.name for key, table in rules.tables.items()} | {own[0]: own[1]}
    return RollOn(table=match(typed, names, names.__getitem__, "table"))


def _for_a_pilot(rules: SettlementRules, text: str, own: tuple[str, str]) -> Iterator[Effect]:
    for part in filter(None, map(str.strip, re.split(r",| and ", text.replace("−", "-").replace("–", "-")))):
        if found := _INJURY.fullmatch(part):
            yield Injure.model_validate({"severity": found[1].lower()})
        elif found := _ROLL.fullmatch(part):
            yield _roll_on(rules, found["table"], own)
        elif found := _FIGURE.fullmatch(part):
            key = match(
                found["stat"], rules.pilot_stats, lambda each: rules.pilot_stats[each].name, "pilot's number"
            )
            by = found["amount"].lower()
            if found["sign"] == "-" or (found["verb"] or "").lower() == "lose":
                by = f"-{by}"
            yield Change.model_validate({"stat": key, "by": by if "d" in by else int(by)})
        else:
            like = "1 Morale, lose 2 Energy, Minor Injury"
            raise Refusal(f"I cannot read “{part[:60]}”. For a pilot, write such as: {like}")


def read_cell(rules: SettlementRules, text: str, own: tuple[str, str]) -> list[Any]:
    """`own` is the key and name of the table that the cell is in."""
    if text.startswith(("[", "{")):
        try:
            value = tomllib.loads(f"effects = {text}")["effects"]
        except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
            raise Refusal(f"Effects that start with a bracket must be TOML, but: {str(error)[:80]}") from None
        return value if isinstance(value, list) else [value]
    effects: list[Effect] = []
    # A semicolon inside a quoted story does not end a clause.
    for clause in filter(
        None, (each.strip(" .") for each in re.findall(r'(?:"[^"]*"|“[^”]*”|[^;\n])+', text))
    ):
        if found := _WHO.fullmatch(clause):
            inner, who = list(_for_a_pilot(rules, found["rest"], own)), (found["who"] or "the").lower()
            wrapper = EachPilot if who in ("each", "every", "all") else RandomPilot
            effects += inner if who in ("the", "that") else [wrapper(effects=inner)]
        elif found := _ROLL.fullmatch(clause):
            effects.append(_roll_on(rules, found["table"], own))
        elif clause.lower() not in ("-", "–", "—", "no effect"):
            effects += read_effects(rules, clause)
    return [plain(effect) for effect in effects]


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(part)}" for key, part in value.items()) + " }"
    return (
        f"[{', '.join(map(_inline, value))}]"
        if isinstance(value, list)
        else json.dumps(value, ensure_ascii=False)
    )


def _in_words(rules: SettlementRules, effect: Effect) -> str:
    match effect:
        case Change():
            by = str(effect.by)
            amount = f"lose {by[1:]}" if by.startswith("-") else by
            words = f"{amount} {rules.stat(effect.stat).name}"
            return f"pilot: {words}" if effect.stat in rules.pilot_stats else words
        case Give():
            return rules.item(effect.item).name
        case Injure():
            return f"pilot: {effect.severity.title()} Injury"
        case RollOn():
            return f"roll on {rules.tables[effect.table].name}"
        case EachPilot() | RandomPilot():
            inner = ", ".join(_in_words(rules, each).removeprefix("pilot: ") for each in effect.effects)
            return f"{'each' if isinstance(effect, EachPilot) else 'random'} pilot: {inner}"
    return "?"


def write_cell(rules: SettlementRules | None, effects: list[Effect], own: tuple[str, str]) -> str:
    """Words only if they read back as just the same effects."""
    exact = [plain(effect) for effect in effects]
    try:
        words = "; ".join(_in_words(rules, effect) for effect in effects) if rules else ""
        if not effects or (rules and read_cell(rules, words, own) == exact):
            return words
    except Refusal:
        pass
    return _inline(exact)

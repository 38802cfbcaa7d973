"""Lasting lists on the paper forms, each as a line like `Scars: Limp, Keen Eye`."""

import re
from collections.abc import Iterator

from engine.core.errors import Refusal
from engine.core.names import fold, match
from engine.settlement.rules import SettlementRules, Turn
from engine.settlement.state import Pilot, Settlement
from engine.settlement.systems.lasting import held_in, lists_on, offered_in


def written_lists(rules: SettlementRules, sheet: Settlement | Pilot) -> Iterator[str]:
    for key, lasting in lists_on(rules, sheet).items():
        names = ", ".join(rules.entries[each].name for each in held_in(rules, sheet, key))
        yield f"{lasting.name}: {names or 'none'}"


def _copy_list(turn: Turn, sheet: Settlement | Pilot, key: str, typed: str) -> None:
    rules, lasting = turn.rules, turn.rules.lists[key]
    held = held_in(rules, sheet, key)
    known = dict.fromkeys((*offered_in(rules, key), *held))
    names = [name for name in re.split("[,;·|]", typed) if fold(name) not in ("", "none")]
    what = f"entry for {lasting.name}"
    wanted = list(dict.fromkeys(match(n, known, lambda each: rules.entries[each].name, what) for n in names))
    if wanted == held:
        return
    if lasting.limit is not None and len(wanted) > lasting.limit:
        raise Refusal(f"{lasting.name} has {len(wanted)} entries, and the limit is {lasting.limit}.")
    sheet.entries = [each for each in sheet.entries if each not in held] + wanted
    turn.say(", ".join(rules.entries[each].name for each in wanted) or "none", lasting.name)


def copy_lists(turn: Turn, sheet: Settlement | Pilot, text: str) -> str:
    """Replace each list that a line names. Returns the other lines."""
    keys = {fold(lasting.name): key for key, lasting in lists_on(turn.rules, sheet).items()}
    others = []
    for line in text.splitlines():
        name, _, typed = line.partition(":")
        if fold(name) in keys:
            _copy_list(turn, sheet, keys[fold(name)], typed)
        else:
            others.append(line)
    return "\n".join(others)

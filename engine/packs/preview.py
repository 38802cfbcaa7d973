"""What a pack changes, in words."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from engine.core.content import effects_in
from engine.core.names import counted, listing
from engine.core.tables import RollOn, Row
from engine.packs.library import compiled
from engine.packs.merging import MERGED_BY, WHOLE

SHOWN = 20
_ENTRY = {
    "actions": "action",
    "buildings": "building",
    "items": "item",
    "tables": "table",
    "orders": "domain order",
    "stats": "settlement figure",
    "pilot_stats": "pilot figure",
    "entries": "entry",
}


def _short(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{amount} {key}" for key, amount in value.items())[:60] or "nothing"
    if isinstance(value, list):
        return "1 entry" if len(value) == 1 else f"{len(value)} entries"
    return str(value)[:60]


def _words(key: str) -> str:
    return key.replace("_", " ")


def _rows(name: str, before: list[Row], after: list[Row]) -> str:
    # With as many rows as before, a row that has only moved has changed too.
    ignored = set() if len(after) == len(before) else {"range"}
    old = {row.model_dump_json(exclude=ignored) for row in before}
    new = [row for row in after if row.model_dump_json(exclude=ignored) not in old]
    named = listing((f"{row.range} {row.name}".strip() for row in new), most=5)
    summary = f"Changes {len(new)} of the {counted(len(after), 'row')} of {name}"
    return f"{summary}: {named}" if named else summary


def _opened(value: Any) -> Any:
    """One level at a time, since dumping all of the rules would stop every other thread."""
    return dict(value) if isinstance(value, BaseModel) else value


def _differences(before: Any, after: Any, path: tuple[str, ...], names: tuple[str, ...]) -> Iterator[str]:
    if before is after or before == after:
        return
    before, after = _opened(before), _opened(after)
    key, where = path[-1], " › ".join(names)
    if key == "rows" and isinstance(before, list):
        yield _rows(names[-2], before, after)
    elif key in MERGED_BY and isinstance(before, list):
        old = {getattr(each, MERGED_BY[key]).casefold(): each for each in before}
        for each in after:
            title = getattr(each, MERGED_BY[key])
            if each != old.get(title.casefold()):
                yield f"{'Changes' if title.casefold() in old else 'Adds to'} {_words(key)}: {title}"
    elif isinstance(after, dict) and before is None and "name" in after:
        yield f"Adds {_ENTRY.get(path[-2], _words(path[-2]).removesuffix('s'))} {after['name']}"
    elif isinstance(after, dict) and key not in WHOLE:
        for name, part in after.items():
            label = getattr(part, "name", name)
            yield from _differences(
                (before or {}).get(name), part, (*path, name), (*names, _words(str(label)))
            )
    elif isinstance(after, list) or len(str(after)) > 40:
        yield f"Changes {where}"
    else:
        was = "none" if before is None else _short(before)
        yield f"{where[0].upper()}{where[1:]}: {was} → {_short(after)}"


def changes(before: tuple[str, ...], after: tuple[str, ...]) -> list[str]:
    """From one stack of packs to another. A default that is only spelled out is no change."""
    old, new = compiled(before), compiled(after)
    lines = [
        line for key, part in new for line in _differences(getattr(old, key), part, (key,), (_words(key),))
    ]
    rolled = {effect.table for effect in effects_in(new) if isinstance(effect, RollOn)}
    idle = [table.name for key, table in new.tables.items() if key not in old.tables and key not in rolled]
    shown = [f"• {line}" for line in lines[:SHOWN]] or ["It changes nothing that is in force now."]
    if len(lines) > SHOWN:
        shown.append(f"… and {counted(len(lines) - SHOWN, 'more change')}")
    if idle:
        hint = "To replace a table instead, name it with the table option."
        shown.append(f"Nothing rolls on {listing(idle, 'or', most=5)} yet. {hint}")
    return shown

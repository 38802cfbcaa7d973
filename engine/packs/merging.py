"""Laying a pack over the rules beneath it."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from typing import Any

from engine.core.content import TABLES, read_tables
from engine.packs.document import Document, parse, read_range
from engine.packs.problems import refuse

WHOLE = ("cost", "income", "at_least", "below", "inputs", "stocks", "words", "land", "nearby", "price")
"""Tables that are one value, and so are replaced and not merged."""
MERGED_BY = {"rulings": "title", "desperate_measures": "key", "fates": "key", "pacing": "name"}
"""Lists whose entries are replaced or added one at a time."""
OVERLAY = "replace_rows"


@cache
def built_in() -> Document:
    return {**read_tables(TABLES / "settlement"), "domains": read_tables(TABLES / "domains")}


def bounds(row: Any) -> tuple[int, int]:
    text = read_range(str(row.get("range"))) if isinstance(row, dict) else None
    if text is None:
        raise refuse('Each row needs a range, like range = "1-5".', OVERLAY)
    low, _, high = text.rstrip("+").partition("-")
    return int(low), 10**9 if text.endswith("+") else int(high or low)


def _ranged(row: Document, low: int, high: int) -> Document:
    if high >= 10**9:
        return row | {"range": f"{low}+"}
    return row | {"range": str(low) if low == high else f"{low}-{high}"}


def _joined(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """In order, with those that overlap made one."""
    joined: list[tuple[int, int]] = []
    for low, high in sorted(span for span in spans if span[0] <= span[1]):
        if joined and low <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        else:
            joined.append((low, high))
    return joined


def _overlay(rows: list[Document], new: Any) -> list[Document]:
    """The old rows keep what the new ones leave of their ranges."""
    new = new if isinstance(new, list) else [new]
    taken = _joined(map(bounds, new))
    kept = []
    for row in rows:
        start, end = bounds(row)
        at = bisect_left(taken, start, key=lambda span: span[1])
        while at < len(taken) and taken[at][0] <= end:
            low, high = taken[at]
            if start < low:
                kept.append(_ranged(row, start, low - 1))
            start, at = high + 1, at + 1
        if start <= end:
            kept.append(_ranged(row, start, end))
    return sorted([*kept, *new], key=bounds)


def merge(below: Any, above: Any, name: str = "") -> Any:
    """Neither is changed. Tables merge key by key, and other values replace what was there."""
    if isinstance(above, dict) and name not in WHOLE:
        below = below if isinstance(below, dict) else {}
        merged = below | {
            key: merge(below.get(key), part, key) for key, part in above.items() if key != OVERLAY
        }
        if OVERLAY in above:
            merged["rows"] = _overlay(
                merged.get("rows") if isinstance(merged.get("rows"), list) else [], above[OVERLAY]
            )
        return merged
    if name in MERGED_BY and isinstance(below, list) and isinstance(above, list):
        key = MERGED_BY[name]
        if all(isinstance(each, dict) and isinstance(each.get(key), str) for each in above):
            entries = {each[key].casefold(): each for each in below}
            for each in above:
                entries[each[key].casefold()] = entries.get(each[key].casefold(), {}) | each
            return list(entries.values())
    return above


def stacked(texts: Iterable[str]) -> Document:
    merged = built_in()
    for document in map(parse, texts):
        merged = merge(merged, {key: part for key, part in document.items() if key != "pack"})
    return merged

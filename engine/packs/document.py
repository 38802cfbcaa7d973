"""A pack's text as plain data, within the limits, however its keys and ranges were spelled."""

import pickle
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from engine.core.names import NAME_LIMIT, tidy
from engine.packs.problems import BadPack, Path, Problem, place_of, refuse, walk
from engine.upgrades.chain import VERSION, CannotUpgrade, upgraded_pack

Document = dict[str, Any]
MAX_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_FIGURE = 1_000_000
MAX_ENTRIES = 1000
KEY = re.compile(r"[a-z0-9_]{1,24}")
TEXT_LIMITS = {
    "label": 80,
    "flavour": 500,
    "text": 500,
    "price": 300,
    "in_mission": 300,
    "tactic": 300,
    "unlocks": 300,
}
OTHER_TEXT, RULING_TEXT = 100, 2500
_NAMING = (
    "do",
    "stat",
    "table",
    "item",
    "severity",
    "to",
    "tone",
    "building",
    "needs",
    "faction",
    "milestone",
    "menu",
    "type",
    "difficulty",
    "kind",
    "until",
    "key",
    "default",
    "entry",
    "list",
    "of",
    "per",
    "when",
)
GIVES = "gives"
_WORDS = ("name", "title", "dice", "key", "default", *TEXT_LIMITS)
"""Elsewhere, digits in quotation marks are a number."""
_RANGE = re.compile(r"([0-9]{1,6})(?: ?(?:[-–—−‐‑]|to|\.\.) ?([0-9]{1,6})| ?(\+|or more|and up))?", re.I)


def check_size(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise refuse(f"{what} is {size // 1024:,} KiB, and the limit is {MAX_BYTES // 1024} KiB.")


def decode(data: bytes) -> str:
    check_size(len(data))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        how = "Save it again as “CSV UTF-8” in Excel, or with the encoding UTF-8 in Notepad."
        raise refuse(f"The file is not UTF-8 text. {how}")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_range(typed: str) -> str | None:
    """From such as `1-5`, `01–05`, `96-00` or `10+`. Percentile dice show 100 as 00."""
    found = _RANGE.fullmatch(tidy(typed))
    if found is None:
        return None
    low, high = (100 if each == "00" else int(each) for each in (found[1], found[2] or found[1]))
    if found[3]:
        return f"{low}+"
    return str(low) if low == high else f"{low}-{high}"


def _key(text: str) -> str:
    return text if KEY.fullmatch(text) else re.sub(r"[\s-]+", "_", text.strip().lower())


def _spelled_plainly(value: Any, path: Path, problems: list[tuple[Path, str]]) -> Any:
    name = path[-1] if path else ""
    if len(path) > MAX_DEPTH:
        raise refuse(
            f"It is nested more than {MAX_DEPTH} deep, which is the limit.", ".".join(map(str, path[:4]))
        )
    if isinstance(value, dict):
        plain = {
            _key(key): _spelled_plainly(part, (*path, _key(key)), problems) for key, part in value.items()
        }
        if len(plain) < len(value):
            problems.append((path, "two of its keys differ only in case or spacing"))
        return plain
    if isinstance(value, list):
        return [_spelled_plainly(part, (*path, n), problems) for n, part in enumerate(value)]
    if name == "range":
        if spelled := read_range(str(value)):
            return spelled
        problems.append((path, f'“{value}” is not a range. Write it like "1-5", "7" or "10+"'))
        return str(value)
    if not isinstance(value, str):
        return value
    if name not in _WORDS and re.fullmatch(r"[-+]?[0-9]{1,99}", value.strip()):
        return int(value)
    if name in _NAMING and (path[0] != "domains" or name in ("do", "tone", "table")):
        return _key(value)
    return "\n".join(map(tidy, value.strip().splitlines())) if "rulings" in path else tidy(value)


def _spell_out_gives(document: Document, problems: list[tuple[Path, str]]) -> None:
    """A table's `gives` is short for a row for each face, which adds that entry to its list."""
    tables = document.get("tables")
    for key, table in tables.items() if isinstance(tables, dict) else ():
        if not isinstance(table, dict) or GIVES not in table:
            continue
        entries, path = table.pop(GIVES), ("tables", key, GIVES)
        if not isinstance(entries, list) or not entries or not all(isinstance(e, str) for e in entries):
            problems.append((path, 'it must be a list of the keys of entries, like ["limp", "keen_eye"]'))
        elif "rows" in table:
            problems.append((path, "it takes the place of “rows”, so a table cannot have both"))
        else:
            table.setdefault("dice", f"1d{len(entries)}")
            table["rows"] = [
                {"range": str(face), "effects": [{"do": "add", "entry": _key(entry)}]}
                for face, entry in enumerate(entries, 1)
            ]


def _past_limits(document: Document) -> Iterator[tuple[Path, str]]:
    for path, value in walk(document):
        name = path[-1] if path else ""
        if isinstance(name, str) and path and not KEY.fullmatch(name):
            yield path, "a key can have only 1 to 24 letters, digits and underscores"
        if isinstance(value, str):
            limit = NAME_LIMIT if name == "name" else TEXT_LIMITS.get(str(name), OTHER_TEXT)
            if "rulings" in path and name == "text":
                limit = RULING_TEXT
            elif name in ("by", "dice"):
                limit = 200
            if len(value) > limit:
                yield path, f"it has {len(value)} characters, too long for Discord. The limit is {limit}"
            elif name in ("key", "default") and not KEY.fullmatch(value):
                yield path, "a key can have only 1 to 24 letters, digits and underscores"
        elif isinstance(value, int | float) and not abs(value) <= MAX_FIGURE and name not in ("min", "max"):
            yield path, f"a number can be at most {MAX_FIGURE:,}"
        elif isinstance(value, list | dict) and len(value) > MAX_ENTRIES:
            yield path, f"it has {len(value):,} entries, and the limit is {MAX_ENTRIES:,}"


def _upgraded(document: Document) -> Document:
    about = document.get("pack")
    stated = about.get("format", 1) if isinstance(about, dict) else 1
    if type(stated) is not int or stated < 1:
        raise refuse(f"it must be a whole number from 1 to {VERSION}, or be left out.", "pack.format")
    if stated > VERSION:
        raise refuse(
            f"It is in format {stated}, which is for a newer Keeper. This one reads up to format {VERSION}. "
            "Ask whoever hosts it to upgrade."
        )
    try:
        return upgraded_pack(document)
    except CannotUpgrade as error:
        raise refuse(f"{error}.", "pack.format") from None


def _read(text: str) -> Document:
    try:
        raw = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).rstrip(")").rpartition(" (at ")
        quotes = " Its quotation marks must be straight ones." if re.search(r"=\s*[“‘]", text) else ""
        raise refuse(f"This is not TOML: {cause.lower()}.{quotes}", where) from None
    except (RecursionError, ValueError):
        raise refuse("It is nested too deeply, or holds an enormous number.") from None
    problems: list[tuple[Path, str]] = []
    document = _upgraded(_spelled_plainly(raw, (), problems))
    _spell_out_gives(document, problems)
    if problems := [*problems, *_past_limits(document)]:
        raise BadPack(Problem(place_of(document, path), f"{cause}.") for path, cause in problems)
    return document


def nested(path: tuple[str, ...], value: Any) -> Document:
    """A document that holds only this value, at this place."""
    return {path[0]: nested(path[1:], value) if path[1:] else value}


def with_format(document: Document) -> Document:
    """For a pack that Keeper writes, so that a later version knows which upgrades it needs."""
    about = document.get("pack", {}) | {"format": VERSION}
    return {"pack": about} | {key: part for key, part in document.items() if key != "pack"}


@lru_cache(maxsize=64)
def _pickled(text: str) -> bytes:
    """About the size of the text, where the data is 20 times that, and the cycle collector would walk it."""
    return pickle.dumps(_read(text))


def parse(text: str) -> Document:
    document: Document = pickle.loads(_pickled(text))
    return document


def title_of(document: Document) -> str:
    about = document.get("pack")
    return str(about.get("name", "")) if isinstance(about, dict) else ""

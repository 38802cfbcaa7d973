"""Cleaning and matching the names that people type."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from engine.core.errors import Refusal

T = TypeVar("T")

NAME_LIMIT = 50
REASON_LIMIT = 200
NOTE_LIMIT = 500
# Joiners hold emoji and some scripts together; other invisible characters can reorder a message.
_JOINERS = "\u200c\u200d"
# Only these marks are accents. In other scripts a mark can make a different letter.
_ACCENTS = re.compile("[\u0300-\u036f]")
_LOOKALIKES = str.maketrans("’‘–—-_", "''    ")


def tidy(text: str) -> str:
    """One line, with single spaces and no control or direction characters."""
    text = unicodedata.normalize("NFC", text)
    if not text.isprintable():
        text = "".join(
            each
            for each in text
            if each.isspace() or each in _JOINERS or unicodedata.category(each) not in ("Cc", "Cf", "Cs")
        )
    return " ".join(text.split())


def clean(text: str, what: str, limit: int = NAME_LIMIT) -> str:
    """The tidied text, refused when empty or too long."""
    text = tidy(text)
    if not text.strip(_JOINERS + " "):
        raise Refusal(f"The {what} is empty. Type at least one visible character.")
    if len(text) > limit:
        raise Refusal(f"The {what} has {len(text)} characters, and the limit is {limit}. Shorten it.")
    return text


def clean_reason(text: str) -> str:
    return clean(text, "reason", REASON_LIMIT) if text.strip() else ""


@lru_cache(maxsize=2048)
def fold(text: str) -> str:
    """The form in which names are compared: no case, accents or stray spaces."""
    letters = unicodedata.normalize("NFKD", tidy(text).translate(_LOOKALIKES)).casefold()
    return " ".join(_ACCENTS.sub("", letters).split()) or tidy(text)


def search(typed: str, candidates: Iterable[T], name: Callable[[T], str]) -> list[T]:
    """The candidates whose name holds the typed text, those that start with it first."""
    wanted = fold(typed)
    found = [candidate for candidate in candidates if wanted in fold(name(candidate))]
    return sorted(found, key=lambda candidate: not fold(name(candidate)).startswith(wanted))


def match(typed: str, candidates: Iterable[T], name: Callable[[T], str], what: str) -> T:
    """The one candidate that is meant. An exact match beats a partial one."""
    candidates = list(candidates)
    wanted = fold(typed)
    found = search(typed, candidates, name) if wanted else []
    for candidate in found:
        if fold(name(candidate)) == wanted:
            return candidate
    names = list(dict.fromkeys(map(name, found)))
    if len(names) == 1:
        return found[0]
    shown = tidy(typed)[:NAME_LIMIT]
    if names:
        raise Refusal(f"“{shown}” could be {listing(names, 'or', most=6)}. Type more of the name.")
    known = {fold(name(candidate)): name(candidate) for candidate in candidates}
    if near := get_close_matches(wanted, known, n=1):
        raise Refusal(f"There is no {what} called “{shown}”. Did you mean {known[near[0]]}?")
    hint = f" Choose from {listing(known.values(), 'or', most=10)}." if known else ""
    raise Refusal(f"There is no {what} called “{shown}”.{hint}")


def listing(words: Iterable[str], joiner: str = "and", most: int | None = None) -> str:
    """`A, B and C`, with any beyond `most` counted instead of named."""
    words = list(words)
    if most is not None and len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def number(value: float) -> str:
    """Whole, or with the half that a stock can have."""
    whole, half = divmod(abs(value), 1)
    digits = f"{int(whole) or ''}½" if half else str(int(whole))
    return f"−{digits}" if value < 0 else digits


def signed(value: float) -> str:
    return f"+{number(value)}" if value >= 0 else number(value)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"

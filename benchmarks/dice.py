"""Rolls with their text, beside the `d20` package. Both have parsed each expression before."""

import time
from collections.abc import Callable
from itertools import count

import d20

from engine.core.dice.rolling import Dice

EXPRESSIONS = ("1d20+5", "2d6", "1d6*10", "1d100", "4d6kh3", "3d6+2d4-1")
LAPS = 3000


def _rate(roll: Callable[[str], str]) -> float:
    for expression in EXPRESSIONS:
        roll(expression)
    start = time.perf_counter()
    for expression in EXPRESSIONS * LAPS:
        roll(expression)
    return len(EXPRESSIONS) * LAPS / (time.perf_counter() - start)


def keeper(seed: int) -> float:
    """As a command rolls: with dice of its own, and a keyed hash for each face."""
    secret, keys = str(seed).encode(), count()
    return _rate(lambda expression: str(Dice(secret).roll(expression, f"1|roll|{next(keys)}", "Roll")))


def package() -> float:
    return _rate(lambda expression: str(d20.roll(expression)))

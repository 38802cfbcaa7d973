"""Hex geometry. A hex is named like `C4`, and every second column sits half a hex lower."""

import re
from functools import lru_cache
from string import ascii_uppercase

from engine.core.errors import Refusal

Cube = tuple[int, int, int]


def hex_name(column: int, row: int) -> str:
    first, second = divmod(column, 26)
    return f"{ascii_uppercase[first - 1] if first else ''}{ascii_uppercase[second]}{row + 1}"


@lru_cache(maxsize=4096)
def place(name: str) -> tuple[int, int]:
    """The column and row, from 0."""
    letters = name.rstrip("0123456789")
    column = 0
    for letter in letters:
        column = column * 26 + ascii_uppercase.index(letter) + 1
    return column - 1, int(name[len(letters) :]) - 1


def read_hex(typed: str) -> str:
    """From such as `C4`, `c 04`, `4c` or `hex C-4`."""
    text = re.sub(r"^hex\b|[\s,.:/()#-]", "", typed.strip().lower())
    if not re.fullmatch(r"[a-z]{1,2}[0-9]{1,3}|[0-9]{1,3}[a-z]{1,2}", text):
        raise Refusal(f"“{typed[:20]}” is not a hex. Write its column and row as on /map, such as C4.")
    return re.sub("[0-9]", "", text).upper() + str(int(re.sub("[a-z]", "", text)))


def _cube(name: str) -> Cube:
    column, row = place(name)
    slant = row - column // 2
    return column, slant, -column - slant


def distance(one: str, other: str) -> int:
    return max(abs(a - b) for a, b in zip(_cube(one), _cube(other), strict=True))


@lru_cache(maxsize=4096)
def around(name: str, radius: int = 1) -> tuple[str, ...]:
    """Every hex within the radius, nearest first, itself included. Some may lie past the map's far edges."""
    column, row = place(name)
    columns, rows = (range(max(middle - radius, 0), middle + radius + 1) for middle in (column, row))
    near = ((distance(name, hex_name(c, r)), hex_name(c, r)) for c in columns for r in rows)
    return tuple(each for steps, each in sorted(near) if steps <= radius)


def line(start: str, end: str) -> list[str]:
    """A shortest walk, with both ends."""
    walk = [start]
    while walk[-1] != end:
        walk.append(min(around(walk[-1]), key=lambda step: distance(step, end)))
    return walk

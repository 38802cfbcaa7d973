"""What is wrong with a pack, and where."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from pydantic import BaseModel

from engine.core.errors import Refusal
from engine.core.names import counted, tidy

Path = tuple[str | int, ...]
SHOWN = 12
MOST_COMPARED = 500


class Problem(NamedTuple):
    place: str
    cause: str

    def __str__(self) -> str:
        return tidy(f"{self.place[:120]}: {self.cause[:260]}" if self.place else self.cause[:400])


class BadPack(Refusal):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))
        lines = [f"• {problem}" for problem in self.problems[:SHOWN]]
        if len(self.problems) > SHOWN:
            lines.append(f"… and {len(self.problems) - SHOWN} more.")
        super().__init__(
            "\n".join([f"That pack is refused whole, for {counted(len(self.problems), 'problem')}:", *lines])
        )


def refuse(cause: str, place: str = "") -> BadPack:
    return BadPack([Problem(place, cause)])


def nearest(name: str, known: Iterable[str]) -> str:
    names = [str(each) for each in known]
    if len(names) > MOST_COMPARED:
        names = [each for each in names if each[:2] == name[:2]][:MOST_COMPARED]
    near = get_close_matches(name[:60], names, n=1, cutoff=0.5)
    return f" Did you mean {near[0]}?" if near else ""


def walk(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every value inside parsed TOML, with the way to it."""
    yield path, value
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(part, (*path, key))


def part_at(rules: Any, path: Path) -> Any:
    for step in path:
        rules = getattr(rules, str(step)) if isinstance(rules, BaseModel) else rules[step]
    return rules


def place_of(document: Any, path: Path) -> str:
    """Such as `tables.event, row 26-30, effect 2, stat`."""
    words, listed = "", False
    for before, step in zip((None, *path), path, strict=False):
        inside = isinstance(document, dict) or (isinstance(document, list) and isinstance(step, int))
        try:
            document = document[step] if inside else None
        except LookupError:
            document = None
        if isinstance(step, int):
            label = (
                next((document[key] for key in ("range", "key", "title") if key in document), None)
                if isinstance(document, dict) and "do" not in document
                else None
            )
            words = words.removesuffix(str(before)).rstrip("., ")
            words += f", {str(before).removesuffix('s')} {label or step + 1}"
            listed = True
        else:
            words += f"{', ' if listed else '.'}{step}"
    return words.lstrip("., ")

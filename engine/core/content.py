"""Reading a folder of tables, and checking that everything they name exists."""

import tomllib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict
from pydantic import BaseModel

from engine.core.effects import Effect

TABLES = Path(__file__).parents[2] / "tables"
R = TypeVar("R", bound=BaseModel)
Place = tuple[str | int, ...]
Reference = tuple[str, str]
"""The name of a catalogue, and a key that should be in it."""
Catalogues = Mapping[str, Container[str]]


def read_tables(folder: Path) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for path in sorted(folder.glob("*.toml")):
        for key, value in tomllib.loads(path.read_text("utf-8")).items():
            merged[key] = merged[key] | value if key in merged else value
    return merged


def load_rules(
    model: type[R],
    folder: Path,
    references: Callable[[R], Iterable[Reference]],
    catalogues: Callable[[R], Catalogues],
) -> R:
    rules = model.model_validate(read_tables(folder))
    if missing := {
        f"{key} in {kind}" for kind, key in undefined(references(rules), catalogues(rules)) if key
    }:
        raise ValueError(f"The tables name things that do not exist: {', '.join(sorted(missing))}")
    return rules


def undefined(references: Iterable[Reference], known: Catalogues) -> Iterator[Reference]:
    """An empty key is among them, though in a table it only means that nothing is named."""
    return ((kind, key) for kind, key in references if key not in known[kind])


def unknown_names(references: Iterable[Reference], known: Catalogues) -> Iterator[str]:
    """As problems of a saved state."""
    for kind, key in undefined(references, known):
        yield f"it names “{key[:40]}”, which is not among this Keeper's {kind.replace('_', ' ')}"


def placed(value: object, path: Place = ()) -> Iterator[tuple[Place, Effect]]:
    """Every effect anywhere inside a piece of the rules or the state, with the keys that lead to it."""
    if isinstance(value, Effect):
        yield path, value
    parts: Iterable[tuple[str | int, object]] = ()
    if isinstance(value, BaseModel):
        parts = value
    elif isinstance(value, Struct):
        parts = asdict(value).items()
    elif isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, list):
        parts = enumerate(value)
    for key, part in parts:
        if isinstance(part, BaseModel | Struct | list | dict):
            yield from placed(part, (*path, key))


def effects_in(value: object) -> Iterator[Effect]:
    return (effect for _, effect in placed(value))

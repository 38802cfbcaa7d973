"""Reading a folder of tables, and checking that everything they name exists."""

import tomllib
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from pydantic import BaseModel

from engine.core.effects import Effect

TABLES = Path(__file__).parents[2] / "tables"
Place = tuple[str | int, ...]


def read_tables(folder: Path) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for path in sorted(folder.glob("*.toml")):
        for key, value in tomllib.loads(path.read_text("utf-8")).items():
            merged[key] = merged[key] | value if key in merged else value
    return merged


def check_references(references: Iterable[tuple[str, str]], known: Mapping[str, Container[str]]) -> None:
    if missing := sorted({f"{key} in {kind}" for kind, key in references if key and key not in known[kind]}):
        raise ValueError(f"The tables name things that do not exist: {', '.join(missing)}")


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

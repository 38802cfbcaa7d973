"""Reading a folder of tables, and checking that everything they name exists."""

import tomllib
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from engine.core.effects import Effect

TABLES = Path(__file__).parents[2] / "tables"


def read_tables(folder: Path) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for path in sorted(folder.glob("*.toml")):
        for key, value in tomllib.loads(path.read_text("utf-8")).items():
            merged[key] = merged[key] | value if key in merged else value
    return merged


def check_references(references: Iterable[tuple[str, str]], known: Mapping[str, Container[str]]) -> None:
    if missing := sorted({f"{key} in {kind}" for kind, key in references if key and key not in known[kind]}):
        raise ValueError(f"The tables name things that do not exist: {', '.join(missing)}")


def effects_in(value: object) -> Iterator[Effect]:
    """Every effect anywhere inside a piece of the rules."""
    if isinstance(value, Effect):
        yield value
    if isinstance(value, BaseModel):
        value = [field for _, field in value]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from effects_in(part)

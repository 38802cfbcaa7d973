"""What each version's documents can name, and finding the models inside a document by it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

FOLDER = Path(__file__).parent / "names"
Fields = dict[str, Any]
"""One model, as JSON has it."""
Type = str | list[Any]
"""A name such as `int` or `Pilot`, or `list`, `dict`, `tuple`, `union` or `one of` before its parts."""


class Field(msgspec.Struct, omit_defaults=True):
    type: Type
    default: Any = msgspec.UNSET


class Family(msgspec.Struct):
    """Models that can stand in the same place, and are told apart by one field."""

    field: str
    members: dict[str, str]


class Names(msgspec.Struct):
    models: dict[str, dict[str, Field]]
    families: dict[str, Family]
    keys: dict[str, list[str]]
    """The keys of each table, the kinds of question, and so on."""
    calls: dict[str, dict[str, list[Field]]]
    """The arguments of each procedure, button and form."""
    numbers: dict[str, dict[str, int]]
    """What buttons hold as a number."""

    def models_in(self, value: object, kind: Type) -> Iterator[tuple[str, Fields]]:
        """Each model in a document. Parts of the wrong shape are left for its reader to refuse."""
        if isinstance(kind, list):
            for part, part_kind in _parts(value, kind):
                yield from self.models_in(part, part_kind)
            return
        if not isinstance(value, dict):
            return
        if family := self.families.get(kind):
            kind = family.members.get(str(value.get(family.field)), "")
        if kind in self.models:
            yield kind, value
            for name, field in self.models[kind].items():
                if isinstance(value.get(name), dict | list):
                    yield from self.models_in(value[name], field.type)

    def within(self, root: str) -> set[str]:
        """The models that a document of this kind can hold."""
        found: set[str] = set()
        waiting: list[Type] = [root]
        while waiting:
            kind = waiting.pop()
            if isinstance(kind, list):
                waiting += [] if kind[0] == "one of" else kind[1:]
            elif kind in self.families:
                waiting += self.families[kind].members.values()
            elif kind in self.models and kind not in found:
                found.add(kind)
                waiting += [field.type for field in self.models[kind].values()]
        return found


def _parts(value: object, kind: list[Any]) -> list[tuple[object, Type]]:
    match kind, value:
        case ["union", *options], _:
            return [(value, option) for option in options]
        case ["list", item], list(items):
            return [(each, item) for each in items]
        case ["tuple", *members], list(items):
            return list(zip(items, members, strict=False))
        case ["dict", _, item], dict(entries):
            return [(each, item) for each in entries.values()]
    return []


@cache
def names(version: int) -> Names:
    return msgspec.json.decode((FOLDER / f"{version}.json").read_bytes(), type=Names)

"""What an upgrade is made of. A step calls models and fields what the version before it called them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from engine.upgrades.snapshots import Fields, Names

Edit = tuple[str, Callable[[Fields], None]]
"""A model, and what to do to each one."""


@dataclass(frozen=True)
class RenameField:
    model: str
    old: str
    new: str

    def edits(self) -> Iterator[Edit]:
        yield self.model, self._rename

    def _rename(self, fields: Fields) -> None:
        if self.old in fields:
            fields[self.new] = fields.pop(self.old)


@dataclass(frozen=True)
class AddField:
    """For a field that has no default, or whose default is not what older campaigns should have."""

    model: str
    name: str
    value: object

    def edits(self) -> Iterator[Edit]:
        yield self.model, self._add

    def _add(self, fields: Fields) -> None:
        fields.setdefault(self.name, deepcopy(self.value))


@dataclass(frozen=True)
class DropField:
    model: str
    name: str

    def edits(self) -> Iterator[Edit]:
        yield self.model, lambda fields: fields.pop(self.name, None)


@dataclass(frozen=True)
class RenameValue:
    """A procedure, tag, verb, kind of question or table key, at places such as `Settlement.buildings`.

    A place may hold the name, a list of names, or a dict with names as its keys or values.
    """

    old: str
    new: str
    places: Sequence[str]

    def edits(self) -> Iterator[Edit]:
        for place in self.places:
            model, _, field = place.rpartition(".")
            yield model, partial(self._rename, field)

    def _rename(self, field: str, fields: Fields) -> None:
        value = fields.get(field)
        if isinstance(value, list):
            fields[field] = [self._renamed(each) for each in value]
        elif isinstance(value, dict):
            fields[field] = {self._renamed(key): self._renamed(each) for key, each in value.items()}
        elif value == self.old:
            fields[field] = self.new

    def _renamed(self, value: object) -> object:
        return self.new if value == self.old else value


@dataclass(frozen=True)
class Rewrite:
    """Any other change. `covers` lists the fields and names whose change it deals with."""

    model: str
    rewrite: Callable[[Fields], None]
    covers: Sequence[str] = ()

    def edits(self) -> Iterator[Edit]:
        yield self.model, self.rewrite


Step = RenameField | AddField | DropField | RenameValue | Rewrite


class Upgrade:
    """From one version to the next. It has no steps when the next only adds what has a default."""

    def __init__(self, *steps: Step) -> None:
        self.steps = steps
        # Fields are renamed last, since the other steps know them by their old names.
        in_order = sorted(steps, key=lambda step: isinstance(step, RenameField))
        self.edits = [edit for step in in_order for edit in step.edits()]

    def touches(self, root: str, before: Names) -> bool:
        return bool(self.edits) and not before.within(root).isdisjoint(model for model, _ in self.edits)

    def apply(self, document: object, root: str, before: Names) -> None:
        # All are found first, since a step can rename the field that leads to another's model.
        found: dict[str, list[Fields]] = defaultdict(list)
        for model, fields in before.models_in(document, root):
            found[model].append(fields)
        for model, edit in self.edits:
            for fields in found[model]:
                edit(fields)

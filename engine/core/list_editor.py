"""A list that the GM can add to and remove from, on a sheet of any rulebook."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

from engine.core.errors import Refusal
from engine.core.names import clean
from engine.core.report import Note
from engine.core.turn import G, Position, R, Turn

Owner = TypeVar("Owner")
Entries = dict[str, str]
"""Labels by key."""


def names_of(catalogue: Mapping[str, Any], keys: Iterable[str]) -> Entries:
    return {key: catalogue[key].name for key in keys}


@dataclass(frozen=True)
class ListEditor(ABC, Generic[G, R, Owner]):
    """A rulebook's subclass gives its limits and its words. A refusal's words may hold {name} and {most}."""

    most_entries: ClassVar[int]
    longest_entry: ClassVar[int]
    when_full: ClassVar[str]
    when_not_offered: ClassVar[str]
    when_not_held: ClassVar[str]

    name: str
    entries: Callable[[Position[G, R], Owner], Entries]
    remove: Callable[[Turn[G, R], Owner, str], object]
    add: Callable[[Turn[G, R], Owner, str], object] | None = None
    candidates: Callable[[Position[G, R], Owner], Entries] | None = None
    """What can be added. Without it, any words can."""

    @abstractmethod
    def require_fit(self, owner: Owner, adding: bool) -> None:
        """Refuse an owner who has no such list, or an addition to a list that takes none."""

    @abstractmethod
    def note(self, label: str, adding: bool) -> Note:
        """What the report says of an edit."""

    def choices(self, position: Position[G, R], owner: Owner, adding: bool) -> Entries | None:
        """What can be added or removed, or None where any words will do."""
        self.require_fit(owner, adding)
        lister = self.candidates if adding else self.entries
        return lister(position, owner) if lister else None

    def edit(self, turn: Turn[G, R], owner: Owner, adding: bool, entry: str) -> None:
        """`entry` is one of the `choices`, or the words of a new entry."""
        offered = self.choices(turn, owner, adding)
        if offered is not None and entry not in offered:
            raise Refusal((self.when_not_offered if adding else self.when_not_held).format(name=self.name))
        if adding and len(self.entries(turn, owner)) >= self.most_entries:
            raise Refusal(self.when_full.format(name=self.name, most=self.most_entries))
        if offered is None:
            entry = clean(entry, "entry", self.longest_entry)
        turn.add(self.note(offered[entry] if offered else entry, adding))
        change = self.add if adding and self.add else self.remove
        change(turn, owner, entry)

    @classmethod
    def of_keys(
        cls,
        name: str,
        catalogue: Callable[[Position[G, R]], Mapping[str, Any]],
        holder: Callable[[Position[G, R], Owner], object],
        field: str,
        **more: Any,
    ) -> Self:
        """The holder's `field` is a list or tuple of keys from one of the rules' catalogues."""

        def held(position: Position[G, R], owner: Owner) -> Any:
            return getattr(holder(position, owner), field)

        def store(turn: Turn[G, R], owner: Owner, keys: Iterable[str]) -> None:
            setattr(holder(turn, owner), field, type(held(turn, owner))(keys))

        def candidates(position: Position[G, R], owner: Owner) -> Entries:
            keys = held(position, owner)
            return {key: each.name for key, each in catalogue(position).items() if key not in keys}

        return cls(
            name,
            lambda position, owner: names_of(catalogue(position), held(position, owner)),
            lambda turn, owner, key: store(turn, owner, [each for each in held(turn, owner) if each != key]),
            more.pop("add", lambda turn, owner, key: store(turn, owner, [*held(turn, owner), key])),
            more.pop("candidates", candidates),
            **more,
        )

    @classmethod
    def of_records(
        cls,
        name: str,
        held: Callable[[Position[G, R], Owner], list[Any]],
        label: Callable[[Position[G, R], Any], str],
        **more: Any,
    ) -> Self:
        """Each record is keyed by its id, or else by its label."""

        def key_of(position: Position[G, R], record: Any) -> str:
            return str(getattr(record, "id", label(position, record)))[:90]

        def entries(position: Position[G, R], owner: Owner) -> Entries:
            return {key_of(position, each): label(position, each) for each in held(position, owner)}

        def remove(turn: Turn[G, R], owner: Owner, key: str) -> None:
            records = held(turn, owner)
            records.remove(next(each for each in records if key_of(turn, each) == key))

        return cls(name, entries, remove, **more)

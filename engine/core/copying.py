"""Private copies of a state, which every command needs. Whatever cannot change is shared."""

from collections.abc import Callable
from copy import deepcopy
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from engine.core.effects import Task
from engine.core.state import Saved
from engine.core.tagged import Frozen

M = TypeVar("M", bound=Saved)
_Copier = Callable[[Any], Any]


def copied(model: M) -> M:
    """A deep copy that follows the fields' types. It is several times as fast as parsing the JSON again."""
    kind = type(model)
    fields = model.__dict__.copy()
    for name, copy in _changeable(kind):
        fields[name] = copy(fields[name])
    # As pydantic's own `__copy__`, but the names of the fields that were set are shared too.
    twin = kind.__new__(kind)
    twin.__dict__ = fields
    twin.__pydantic_fields_set__ = model.__pydantic_fields_set__
    twin.__pydantic_extra__ = twin.__pydantic_private__ = None
    return twin


@cache
def _changeable(kind: type[Saved]) -> list[tuple[str, _Copier]]:
    return [(name, copy) for name, field in kind.model_fields.items() if (copy := _copier(field.annotation))]


def _copier(kind: Any) -> _Copier | None:
    """None for a type whose values can be shared."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _copier(parts[0])
    if origin is list:
        item = _copier(parts[0])
        return list.copy if item is None else lambda values: list(map(item, values))
    if origin is dict:
        value = _copier(parts[1])
        return dict.copy if value is None else lambda values: {k: value(v) for k, v in values.items()}
    if origin is Literal or (origin in (tuple, Union, UnionType) and not any(map(_copier, parts))):
        return None
    if origin is tuple and len(set(parts)) == 1 and (member := _copier(parts[0])):
        return lambda values: tuple(map(member, values))
    if origin in (Union, UnionType) and parts[1:] == (NoneType,) and (present := _copier(parts[0])):
        return lambda maybe: None if maybe is None else present(maybe)
    if isinstance(kind, type) and issubclass(kind, Saved):
        return copied
    if isinstance(kind, type) and issubclass(kind, int | float | str | NoneType | Enum | Task | Frozen):
        return None
    return deepcopy

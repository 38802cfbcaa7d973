"""Saved models, and their JSON. Reading checks every field, so a model that reads back is sound.

Making or changing a model checks nothing and copies nothing: give it lists and dicts of its own.
"""

from functools import cache
from typing import Any, TypeVar

import msgspec
from pydantic import ValidationError

from engine.core.tagged import Tagged

T = TypeVar("T")


class Saved(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """A change to one needs an upgrade in `engine/upgrades`.

    JSON has no cycles, so the cycle collector passes them by. One that held itself would never be freed.
    """


class SavedFrozen(msgspec.Struct, forbid_unknown_fields=True, frozen=True, gc=False):
    """A saved model that copies of a state can share."""


def _write_tagged(value: object) -> object:
    if not isinstance(value, Tagged):
        raise TypeError(f"A {type(value).__name__} cannot be saved")
    return value.model_dump()


def _read_tagged(family: type[Tagged], saved: object) -> object:
    """Effects and commands are pydantic models, since packs and forms are checked against them."""
    try:
        return family.load(saved)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


encode = msgspec.json.Encoder(enc_hook=_write_tagged).encode


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_read_tagged)


def decode(saved: bytes | str | msgspec.Raw, kind: type[T]) -> T:
    """Raises `msgspec.ValidationError`, which names the field."""
    value: T = _decoder(kind).decode(saved)  # type: ignore[arg-type]
    return value


def copied(model: T) -> T:
    return decode(encode(model), type(model))

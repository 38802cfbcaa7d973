"""A state as it is stored: two LZ4 blocks of JSON, the first with its length before it.

The first is the game. The second is the settlement's holdings, its items and graves, which pile up over a
long campaign and seldom change. It is reused until they do, so a command costs as much at phase 200 as at 2.
Orders and packs have rows of their own.
"""

from typing import Generic, NamedTuple, TypeVar

from lz4.block import compress, decompress
from msgspec.structs import replace

from engine.campaign.state import State
from engine.core.saved import decode, encode
from engine.settlement.state import Grave, Item

T = TypeVar("T")
_LENGTH = 4


class Holdings(NamedTuple):
    items: list[Item]
    graves: list[Grave]


class Written(NamedTuple, Generic[T]):
    saved: bytes
    copy: T
    """What it was read back as."""


def written(model: T) -> Written[T]:
    """Its JSON, once that has been read back. Whatever is stored goes through here or `save`."""
    saved = encode(model)
    return Written(saved, decode(saved, type(model)))


def put_before(document: bytes, rest: bytes) -> bytes:
    part: bytes = compress(document)
    return len(part).to_bytes(_LENGTH) + part + rest


def _end(saved: bytes) -> int:
    return _LENGTH + int.from_bytes(saved[:_LENGTH])


def take_first(saved: bytes) -> tuple[bytes, bytes]:
    """The JSON of the first part, and the parts that follow it."""
    return decompress(saved[_LENGTH : _end(saved)]), saved[_end(saved) :]


def split_blocks(saved: bytes) -> tuple[bytes, bytes]:
    """The JSON of a state's game and of its holdings."""
    game, holdings = take_first(saved)
    return game, decompress(holdings)


def join_blocks(game: bytes, holdings: bytes) -> bytes:
    return put_before(game, compress(holdings))


def json_size(saved: bytes) -> int:
    """Without unpacking it, since each block begins with its own size."""
    starts = _LENGTH, _end(saved)
    return sum(int.from_bytes(saved[start : start + _LENGTH], "little") for start in starts)


def _holdings(state: State) -> Holdings:
    return Holdings(state.home.items, state.home.graves) if state.home else Holdings([], [])


def _with_holdings(game: State, holdings: Holdings) -> State:
    if game.home:
        game.home.items, game.home.graves = list(holdings.items), list(holdings.graves)
    return game


def save(state: State, earlier: tuple[State, bytes] | None = None) -> Written[State]:
    """`earlier` is the state that this one was copied from, and how that was saved."""
    holdings = _holdings(state)
    if earlier and _holdings(earlier[0]) == holdings:
        block = earlier[1][_end(earlier[1]) :]
    else:
        document = encode(holdings)
        decode(document, Holdings)
        block = compress(document)
    home = state.home and replace(state.home, items=[], graves=[])
    game = written(replace(state, home=home, orders={}, shelf={}))
    return Written(put_before(game.saved, block), _with_holdings(game.copy, holdings))


def load(saved: bytes) -> State:
    game, holdings = split_blocks(saved)
    return _with_holdings(decode(game, State), decode(holdings, Holdings))


def load_again(saved: bytes, loaded: State) -> State:
    """A private copy of a state that is in memory. It shares the items and graves, which are frozen."""
    return _with_holdings(decode(take_first(saved)[0], State), _holdings(loaded))

"""A state as it is stored: two LZ4 blocks of JSON, the first with its length before it.

The first is the game. The second is the settlement's holdings, its items and graves, which pile up over a
long campaign and seldom change. It is reused until they do, so a command costs as much at phase 200 as at 2.
"""

from lz4.block import compress, decompress
from msgspec.json import Encoder
from pydantic import TypeAdapter

from engine.campaign.state import State
from engine.settlement.state import Grave, Item

_Holdings = tuple[list[Item], list[Grave]]
_HOLDINGS = TypeAdapter(_Holdings)
_LENGTH = 4

to_json = Encoder(enc_hook=vars).encode
"""Writes a model's `__dict__`, in a third of pydantic's time. So a saved model can cache nothing there."""


def put_before(value: object, rest: bytes) -> bytes:
    part: bytes = compress(to_json(value))
    return len(part).to_bytes(_LENGTH) + part + rest


def _end(saved: bytes) -> int:
    return _LENGTH + int.from_bytes(saved[:_LENGTH])


def take_first(saved: bytes) -> tuple[bytes, bytes]:
    """The JSON of the first part, and the parts that follow it."""
    return decompress(saved[_LENGTH : _end(saved)]), saved[_end(saved) :]


def _holdings(state: State) -> _Holdings:
    return (state.home.items, state.home.graves) if state.home else ([], [])


def save(state: State, earlier: tuple[State, bytes] | None = None) -> bytes:
    """`earlier` is the state that this one was copied from, and how that was saved."""
    if earlier and _holdings(earlier[0]) == _holdings(state):
        holdings = earlier[1][_end(earlier[1]) :]
    else:
        holdings = compress(to_json(_holdings(state)))
    # Orders and packs have rows of their own.
    game = {key: value for key, value in vars(state).items() if key not in ("home", "orders", "shelf")}
    game["settlement"] = state.home and vars(state.home) | {"items": [], "graves": []}
    return put_before(game, holdings)


def load(saved: bytes) -> State:
    game, holdings = take_first(saved)
    state = State.model_validate_json(game)
    if state.home:
        state.home.items, state.home.graves = _HOLDINGS.validate_json(decompress(holdings))
    return state

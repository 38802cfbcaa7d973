"""A state as it is stored: two zlib streams of JSON, end to end.

The first is the game. The second is the settlement's holdings, its items and graves, which pile up over a
long campaign and seldom change. They are frozen, so a copy shares them, and their stream is reused until they
do change. That is why a command costs no more at phase 200 than at phase 2.
"""

import zlib

from pydantic import TypeAdapter

from engine.campaign.state import State
from engine.settlement.state import Grave, Item

_Holdings = tuple[list[Item], list[Grave]]
_HOLDINGS = TypeAdapter(_Holdings)
_APART = {"home": {"items", "graves"}}


def compressed(data: bytes) -> bytes:
    return zlib.compress(data, level=1)


def first_stream(saved: bytes) -> tuple[bytes, bytes]:
    """What the first stream holds, and the streams that follow it."""
    reader = zlib.decompressobj()
    return reader.decompress(saved), reader.unused_data


def _holdings(state: State) -> _Holdings:
    return (state.home.items, state.home.graves) if state.home else ([], [])


def _with_holdings(game: bytes, holdings: _Holdings) -> State:
    state = State.model_validate_json(game)
    if state.home:
        state.home.items, state.home.graves = list(holdings[0]), list(holdings[1])
    return state


def _game(state: State) -> bytes:
    return compressed(state.model_dump_json(exclude=_APART).encode())


def save(state: State) -> bytes:
    return _game(state) + compressed(_HOLDINGS.dump_json(_holdings(state)))


def load(saved: bytes) -> State:
    game, rest = first_stream(saved)
    return _with_holdings(game, _HOLDINGS.validate_json(zlib.decompress(rest)))


class Copy:
    """A private copy of a saved state, without its orders or its shelf. Parsing beats a deep copy."""

    def __init__(self, original: State, saved: bytes) -> None:
        game, self._saved_holdings = first_stream(saved)
        self._holdings = _holdings(original)
        self.state = _with_holdings(game, self._holdings)

    def save(self) -> bytes:
        unchanged = _holdings(self.state) == self._holdings
        return _game(self.state) + self._saved_holdings if unchanged else save(self.state)

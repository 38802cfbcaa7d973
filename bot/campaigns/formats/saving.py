"""A state as it is stored: two LZ4 blocks of JSON, the first with its length before it.

The first is the game. The second is the settlement's holdings, its items and graves, which pile up over a
long campaign and seldom change. It is reused until they do, so a command costs as much at phase 200 as at 2.
Orders and packs have rows of their own.
"""

from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from lz4.block import compress, decompress
from msgspec import Raw
from msgspec.structs import replace

from engine.campaign.state import State
from engine.core.report import Report, Section
from engine.core.saved import decode, encode
from engine.domains.state import Domain
from engine.settlement.state import Grave, Item

T = TypeVar("T")
_LENGTH = 4
WHOLE_JSON = 2_000_000


class Holdings(NamedTuple):
    items: list[Item]
    graves: list[Grave]


class Written(NamedTuple, Generic[T]):
    saved: bytes
    copy: T
    """What it was read back as."""


def written(model: T) -> Written[T]:
    """Its JSON, once that has been read back. Whatever is stored is read back first."""
    saved = encode(model)
    return Written(saved, decode(saved, type(model)))


def _emptied(document: bytes | Raw, path: list[str]) -> tuple[bytes | Raw, dict[int, Raw]]:
    """The document with nothing in the table at `path`, and what was there."""
    if not path:
        return Raw(b"{}"), decode(document, dict[int, Raw])
    fields = decode(document, dict[str, Raw]) if document != Raw(b"null") else None
    if fields is None:
        return document, {}
    rest, entries = _emptied(fields[path[0]], path[1:])
    return encode(fields | {path[0]: Raw(rest)}), entries


def read_by_domain(document: bytes, kind: type[T], table: str, entry: type) -> T:
    """A long document is read a domain at a time, since no other thread can run during one `decode`."""
    if len(document) <= WHOLE_JSON:
        return decode(document, kind)
    rest, entries = _emptied(document, table.split("."))
    model = decode(rest, kind)
    for domain, saved in entries.items():
        attrgetter(table)(model)[domain] = decode(saved, entry)
    return model


def read_report(document: bytes | str) -> Report:
    """A long one is read a section at a time, for the same reason."""
    if len(document) <= WHOLE_JSON:
        return decode(document, Report)
    fields = decode(document, dict[str, Raw])
    sections = decode(fields.pop("sections"), list[Raw])
    report = decode(encode(fields), Report)
    report.sections = [decode(section, Section) for section in sections]
    return report


def _read_game(document: bytes) -> State:
    return read_by_domain(document, State, "domains.domains", Domain)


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
        block = compress(written(holdings).saved)
    home = state.home and replace(state.home, items=[], graves=[])
    game = encode(replace(state, home=home, orders={}, shelf={}))
    return Written(put_before(game, block), _with_holdings(_read_game(game), holdings))


def load(saved: bytes) -> State:
    game, holdings = split_blocks(saved)
    return _with_holdings(_read_game(game), decode(holdings, Holdings))


def load_again(saved: bytes, loaded: State) -> State:
    """A private copy of a state that is in memory. It shares the items and graves, which are frozen."""
    return _with_holdings(_read_game(take_first(saved)[0]), _holdings(loaded))

"""Writing a campaign's export."""

import gzip
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, islice

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from bot.campaigns.desk import Desk
from bot.campaigns.formats.export import (
    APART,
    FORMAT,
    MAX_GAME,
    MAX_UNPACKED,
    MEBIBYTE,
    Export,
    LogEntry,
    LogPart,
    Settings,
)
from bot.campaigns.formats.exported_seats import exported_seats
from bot.campaigns.formats.importing import Imported
from bot.campaigns.snapshot import Snapshot
from bot.store.rows import Entry
from engine.campaign.state import State
from engine.core.errors import Refusal
from engine.core.saved import encode
from engine.upgrades.chain import VERSION

ANY_SERVER = 10 * MEBIBYTE
"""What anyone can upload. An interaction's own limit may come from its user's Nitro or its server's boost."""
_AROUND_A_REPORT = 300
"""More than the bytes of an entry's other keys, and enough to keep the parts within `MAX_ENTRIES`."""


def write(campaign: Snapshot | Imported, log: Iterable[Entry], by: int, limit: int) -> list[bytes]:
    """One file, or else its parts. Each is gzipped when it would not fit in `limit` bytes."""
    export, limit = _without_log(campaign.state, campaign.desk, by), min(limit, ANY_SERVER)
    stretches = _stretches(log, MAX_UNPACKED - MAX_GAME)
    first = list(islice(stretches, 2))
    if len(first) == 1:
        with suppress(TooLarge):
            return [_file(replace(export, log=first[0]), limit)]
    key = secrets.token_hex(8)
    rest: list[bytes] = []

    def add(entries: list[LogEntry]) -> None:
        try:
            rest.append(_file(LogPart(FORMAT, VERSION, key, len(rest) + 2, entries), limit))
        except TooLarge:
            if len(entries) <= 1:
                raise
            add(entries[: len(entries) // 2])
            add(entries[len(entries) // 2 :])

    for stretch in chain(first, stretches):
        add(stretch)
    return [_file(replace(export, id=key, parts=len(rest) + 1), limit), *rest]


def _without_log(state: State, desk: Desk, by: int) -> Export:
    game = msgspec.json.decode(encode(replace(state, home=None, domains=None, orders={}, shelf={})))
    return Export(
        format=FORMAT,
        version=VERSION,
        settlement=state.home,
        domains=state.domains,
        orders=state.orders,
        packs={pack.digest: state.shelf[pack.digest] for pack in state.packs},
        game={key: value for key, value in game.items() if key not in (*APART, "shelf")},
        seats=exported_seats(desk),
        exported_by=by,
        settings=msgspec.convert(desk, Settings, from_attributes=True),
        draft=desk.draft,
        log=[],
    )


def _stretches(log: Iterable[Entry], most: int) -> Iterator[list[LogEntry]]:
    """As much as an import takes in one file. There is always one, even if it is empty."""
    stretch: list[LogEntry] = []
    size = 0
    for entry in map(_logged, log):
        more = len(entry.report) + _AROUND_A_REPORT
        if size + more > most:
            yield stretch
            stretch, size = [], 0
        stretch.append(entry)
        size += more
    yield stretch


def _logged(entry: Entry) -> LogEntry:
    at = datetime.fromtimestamp(entry.at, UTC)
    return LogEntry(at, entry.phase, entry.seat, entry.kind, entry.undone, Raw(entry.report.encode()))


def _file(document: Export | LogPart, limit: int) -> bytes:
    return fit(encode(document), "json", limit)[0]


class TooLarge(Refusal):
    pass


def fit(data: bytes, ending: str, limit: int) -> tuple[bytes, str]:
    if len(data) > limit:
        data, ending = gzip.compress(data, compresslevel=6, mtime=0), f"{ending}.gz"
    if len(data) > limit:
        raise TooLarge(
            f"Even compressed, the file is past this server's upload limit of {limit // MEBIBYTE} MiB."
        )
    return data, ending

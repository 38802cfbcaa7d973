"""Writing a campaign's export."""

import gzip
from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from bot.campaigns.formats.export import (
    APART,
    MEBIBYTE,
    Export,
    LogEntry,
    Settings,
)
from bot.campaigns.formats.exported_seats import exported_seats
from bot.campaigns.snapshot import Snapshot
from bot.store.rows import Entry
from engine.core.errors import Refusal
from engine.core.saved import encode
from engine.upgrades.chain import VERSION


def write(campaign: Snapshot, log: Iterable[Entry], by: int, limit: int) -> tuple[bytes, str]:
    """The file and its ending. It is gzipped when it would not fit in `limit` bytes."""
    state, desk = campaign.state, campaign.desk
    game = msgspec.json.decode(encode(replace(state, home=None, domains=None, orders={}, shelf={})))
    export = Export(
        format="keeper-campaign",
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
        log=[_logged(entry) for entry in log],
    )
    return fit(encode(export), "json", limit)


def _logged(entry: Entry) -> LogEntry:
    at = datetime.fromtimestamp(entry.at, UTC)
    return LogEntry(at, entry.phase, entry.seat, entry.kind, entry.undone, Raw(entry.report))


def fit(data: bytes, ending: str, limit: int) -> tuple[bytes, str]:
    if len(data) > limit:
        data, ending = gzip.compress(data, compresslevel=6, mtime=0), f"{ending}.gz"
    if len(data) > limit:
        raise Refusal(
            f"Even compressed, the file is past this server's upload limit of {limit // MEBIBYTE} MiB."
        )
    return data, ending

"""Campaigns and exports at the limits in docs/data.md, for the benchmarks and the tests.

`CAMPAIGNS` are for `Campaigns.adopt`. Each of `AT_THE_LIMITS` is the files of one import that Keeper
accepts, and each of `PAST_THE_LIMITS` one that it refuses.
"""

import gzip
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count, cycle

import msgspec
from msgspec import Raw

from benchmarks.large_packs import pack_of_items
from bot.campaigns.desk import Desk, Seat
from bot.campaigns.formats import exporting
from bot.campaigns.formats.export import MAX_ENTRIES, MAX_FILES, MAX_GAME, MAX_REPORT, MAX_UNPACKED, MEBIBYTE
from bot.campaigns.formats.importing import Imported
from bot.campaigns.snapshot import journal_entry
from bot.store.packed_log import PackedLog
from bot.store.rows import Entry
from engine.campaign.autoplay import Simulation, simulate
from engine.campaign.state import PackRef, State, load_campaign_rules
from engine.core.report import Note, Report, Section
from engine.core.saved import copied, encode
from engine.domains.founding import MAX_DOMAINS, FoundWorld
from engine.packs.commands import MAX_PACKS
from engine.packs.library import digest_of
from engine.settlement.autoplay import GM
from engine.settlement.state import Item

GM_SEAT = 1
NEARLY = 0.97


@cache
def _played() -> tuple[State, list[Report]]:
    played = list(simulate(load_campaign_rules(), 1, 4, "settlement"))
    return played[-1][0], [report for _, report in played if report.sections]


def _entry(revision: int, report: Report) -> Entry:
    return journal_entry(0, revision, None, 1_700_000_000 + revision, 1, GM_SEAT, "act", report)


def _log(size: float) -> Iterator[Entry]:
    """Real reports over and over, until they come to this many bytes."""
    entries = [_entry(0, report) for report in _played()[1]]
    for revision, entry in zip(count(1), cycle(entries)):
        size -= len(entry.report)
        if size < 0:
            return
        yield entry._replace(revision=revision, at=entry.at + revision)


def campaign_of(state: State | None = None, log: Iterable[Entry] = ()) -> Imported:
    seats = {seat: Seat(user=None, name=f"Player {seat}", gm=seat == GM_SEAT) for seat in range(1, 6)}
    return Imported(state or copied(_played()[0]), Desk(seats=seats), GM_SEAT, PackedLog(log))


def long_log(size: float) -> Imported:
    return campaign_of(log=_log(size))


def many_items(items: int) -> Imported:
    state = copied(_played()[0])
    state.settlement.items += [Item(state.new_id(), "rifle", "Rifle", "equipment") for _ in range(items)]
    return campaign_of(state)


def largest_game() -> Imported:
    item = Item(100_000, "rifle", "Rifle", "equipment")
    return many_items(int(NEARLY * MAX_GAME / len(encode(item))))


def largest_world() -> Imported:
    table = Simulation(load_campaign_rules(), 1, State())
    table.play(GM, FoundWorld(name="The Marches", seed=1, rivals=MAX_DOMAINS))
    return campaign_of(table.state)


def most_packs() -> Imported:
    state = copied(_played()[0])
    for number in range(MAX_PACKS):
        text = pack_of_items(number)
        state.packs.append(PackRef(name=f"Items {number}", digest=digest_of(text)))
        state.shelf[digest_of(text)] = text
    return campaign_of(state)


def longest_entry() -> Imported:
    note = Note("A soldier strikes another soldier, and is struck in turn.")
    lines = int(NEARLY * MAX_REPORT / len(encode(note)))
    report = Report([Section("A long battle", lines=[note for _ in range(lines)])])
    return campaign_of(log=[_entry(1, report)])


def exported(campaign: Imported) -> list[bytes]:
    return exporting.write(campaign, campaign.log, GM_SEAT, exporting.ANY_SERVER)


def one_file(**changes: object) -> list[bytes]:
    """A small export with these keys replaced, gzipped whatever its size."""
    document = msgspec.json.decode(exported(campaign_of())[0]) | changes
    return [gzip.compress(encode(document), compresslevel=6)]


def _saying(report: object) -> Raw:
    entry = {"at": "2026-01-01T00:00:00Z", "phase": 1, "seat": None, "kind": "act", "undone": False}
    return Raw(encode(entry | {"report": report}))


def most_entries() -> list[bytes]:
    """The shortest that Keeper writes, to fill one file."""
    entry = _saying(Report([Section("")]))
    return one_file(log=[entry for _ in range(int(NEARLY * MAX_UNPACKED / len(entry)))])


def bare_sections(entries: int) -> list[bytes]:
    """About 100 KB that unpack to nearly a file's limit, and to eight times that with their defaults."""
    section = Raw(b'{"title":""}')
    each = int(NEARLY * MAX_UNPACKED / entries / (len(section) + 1))
    entry = _saying({"sections": [section for _ in range(each)]})
    return one_file(log=[entry for _ in range(entries)])


def empty_lists() -> list[bytes]:
    """The JSON that takes the most memory to parse, where a game should be."""
    empty = Raw(b"[]")
    return one_file(draft=[empty for _ in range(int(NEARLY * MAX_GAME / 3))])


CAMPAIGNS: dict[str, Callable[[], Imported]] = {
    "the longest log in one file": lambda: long_log(30 * MEBIBYTE),
    "a log in ten parts": lambda: long_log((MAX_FILES - 1) * 30 * MEBIBYTE),
    "the longest entry": longest_entry,
    "the largest game": largest_game,
    "100 domains": largest_world,
    "the most packs": most_packs,
}


def _exporting(make: Callable[[], Imported]) -> Callable[[], list[bytes]]:
    return lambda: exported(make())


AT_THE_LIMITS = {name: _exporting(make) for name, make in CAMPAIGNS.items()}
AT_THE_LIMITS["the most entries in one file"] = most_entries

PAST_THE_LIMITS: dict[str, Callable[[], list[bytes]]] = {
    "spaces": lambda: [gzip.compress(bytes(MEBIBYTE).replace(b"\0", b" ")) * 1000],
    "too many entries": lambda: one_file(log=[Raw(b"{}")] * (10 * MAX_ENTRIES)),
    "bare sections in one entry": lambda: bare_sections(1),
    "bare sections in four entries": lambda: bare_sections(4),
    "bare sections in many entries": lambda: bare_sections(5000),
    "empty lists": empty_lists,
}

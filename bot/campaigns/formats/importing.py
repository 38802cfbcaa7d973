"""Reading an export, which may be damaged or made up."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import asdict
from pydantic import ValidationError

from bot.campaigns.desk import Desk
from bot.campaigns.formats.export import APART, MAX_REPORT, MEBIBYTE, Export, LogEntry
from bot.campaigns.formats.export_files import Damaged, naming_damage, open_files
from bot.campaigns.formats.exported_seats import imported_seats
from bot.campaigns.snapshot import journal_entry
from bot.store.packed_log import PackedLog
from bot.store.rows import Entry, Log
from engine.campaign.integrity import first_problem, tidy_names
from engine.campaign.state import CampaignRules, Position, State
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT, tidy
from engine.core.report import Report
from engine.core.saved import decode, encode
from engine.packs.checks.checking import check_all
from engine.packs.commands import MAX_PACKS, in_force
from engine.packs.document import check_size as check_pack_size
from engine.packs.library import digest_of, rules_for
from engine.packs.problems import BadPack
from engine.upgrades.chain import is_outdated, upgrade
from engine.upgrades.snapshots import names


@dataclass(frozen=True, slots=True)
class Imported:
    state: State
    desk: Desk
    """With every seat empty."""
    gm_seat: int
    log: Log
    """Numbered from 1, and not yet given a campaign."""
    parts_left_out: int = 0
    """Those with the oldest of the log, when there were too many to upload."""


def _upgrade(document: dict[str, Any]) -> None:
    """The state is put together for it, so that a step sees what it would see in the database."""
    game = document.get("game")
    if not isinstance(game, dict):
        raise Damaged("it has no game")
    stored_with_it = [key for key in ("settlement", "domains") if key in document]
    game |= {key: document.pop(key) for key in stored_with_it}
    upgrade(document, "Export", document["version"])
    document |= {key: game.pop(key) for key in stored_with_it}


def _rules_of(state: State, texts: dict[str, str]) -> CampaignRules:
    """Its packs are checked as if they were being added, since nothing says where the file has been."""
    if len(state.packs) > MAX_PACKS or any(pack.digest not in texts for pack in state.packs):
        raise Damaged("it names too many packs, or one that it does not hold")
    state.shelf = {pack.digest: texts[pack.digest] for pack in state.packs}
    try:
        for pack in state.packs:
            check_pack_size(len(texts[pack.digest]))
            if digest_of(texts[pack.digest]) != pack.digest or not 0 < len(pack.name) <= NAME_LIMIT:
                raise Damaged(f"its pack “{pack.name[:NAME_LIMIT]}” has been altered")
        check_all(in_force(state))
        return rules_for(state)
    except (BadPack, ValidationError) as error:
        cause = error.problems[0] if isinstance(error, BadPack) else "another one needs what was removed"
        raise Damaged(f"one of its packs is refused ({cause})") from None


def _require_figures(document: dict[str, Any], rules: CampaignRules) -> None:
    """A figure that has been cut from the file would be read as 0. Its version may not have had them all."""
    known = names(document["version"]).models
    if home := document["settlement"]:
        sheets = [(home, rules.stats.keys() & known["Settlement"])]
        sheets += [(pilot, rules.pilot_stats.keys() & known["Pilot"]) for pilot in home.get("pilots", [])]
        for sheet, stats in sheets:
            if missing := sorted(stats - sheet.keys()):
                raise Damaged(f"{tidy(sheet['name'])[:NAME_LIMIT]}'s sheet has no {missing[0]}")


def _seats_named(entry: LogEntry, report: Report) -> set[int | None]:
    named = {entry.seat, report.on_behalf_of, *(section.seat for section in report.sections)}
    named.update(seat for s in report.sections if isinstance(s.audience, list) for seat in s.audience)
    return named - {None}


def _entry(saved: Raw, version: int) -> tuple[LogEntry, Report]:
    if len(saved) > MAX_REPORT:
        raise Refusal(f"An entry of that log is over {MAX_REPORT // MEBIBYTE} MiB, which is the limit.")
    text = bytes(saved)
    if is_outdated("LogEntry", version):
        fields = msgspec.json.decode(text)
        upgrade(fields, "LogEntry", version)
        text = encode(fields)
    entry = decode(text, LogEntry)
    return entry, decode(bytes(entry.report), Report)


def _require_written_out(size: int, in_the_file: int) -> None:
    """Keeper writes every field. A file that leaves them out could fill the database from a few bytes."""
    if size > 2 * in_the_file + MEBIBYTE:
        raise Damaged("most of its fields are missing")


def _log(entries: list[Raw], version: int, seats: Collection[int]) -> Iterator[Entry]:
    known, size, in_the_file = set(seats), 0, 0
    for revision, saved in enumerate(entries, start=1):
        try:
            entry, report = _entry(saved, version)
        except ValueError as error:
            raise ValueError(f"in entry {revision} of its log, {error}") from None
        size, in_the_file = size + len(encode(report)), in_the_file + len(saved)
        _require_written_out(size, in_the_file)
        if not _seats_named(entry, report) <= known:
            raise Damaged("its log names a seat that is not in its list of seats")
        at = entry.at.timestamp()
        stored = journal_entry(0, revision, None, at, entry.phase, entry.seat, entry.kind, report)
        yield stored._replace(undone=entry.undone)


def read(*files: bytes) -> Imported:
    """An export, or its parts in any order."""
    document, entries, left_out = open_files(files)
    with naming_damage():
        _upgrade(document)
        text = encode(document)
        export = decode(text, Export)
        state = decode(encode(export.game | {key: getattr(export, key) for key in APART}), State)
    _require_written_out(len(encode(state)), len(text))
    tidy_names(state)
    rules = _rules_of(state, export.packs)
    _require_figures(document, rules)
    if cause := first_problem(Position(state, rules), export.seats):
        raise Damaged(cause)
    if export.exported_by not in export.seats:
        raise Damaged("it was exported by a seat that is not in its list of seats")
    with naming_damage():
        log = PackedLog(_log(entries, export.version, export.seats))
    desk = Desk(seats=imported_seats(export.seats), draft=export.draft, **asdict(export.settings))
    return Imported(state, desk, export.exported_by, log, left_out)

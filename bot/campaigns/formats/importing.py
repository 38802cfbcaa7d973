"""Reading an export, which may be damaged or made up."""

import gzip
import io
import json
import zlib
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import asdict
from pydantic import ValidationError

from bot.campaigns.desk import Desk
from bot.campaigns.formats.export import (
    APART,
    FORMAT,
    MAX_FILE,
    MAX_UNPACKED,
    MEBIBYTE,
    Export,
)
from bot.campaigns.formats.exported_seats import imported_seats
from bot.campaigns.snapshot import journal_entry
from bot.store.rows import Entry
from engine.campaign.integrity import first_problem, tidy_names
from engine.campaign.state import Position, Rulebooks, State
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT, tidy
from engine.core.report import Report
from engine.core.saved import decode, encode
from engine.packs.checking import check_all
from engine.packs.commands import MAX_PACKS, in_force
from engine.packs.document import check_size as check_pack_size
from engine.packs.library import digest_of, rules_for
from engine.packs.problems import BadPack
from engine.upgrades.chain import VERSION, CannotUpgrade, upgrade
from engine.upgrades.snapshots import names


@dataclass(frozen=True, slots=True)
class Imported:
    state: State
    desk: Desk
    """With every seat empty."""
    gm_seat: int
    log: list[Entry]
    """Numbered from 1, and not yet given a campaign."""


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise Refusal(f"That file is {size / MEBIBYTE:.0f} MiB, and the limit is {MAX_FILE // MEBIBYTE} MiB.")


def damaged(cause: str) -> Refusal:
    return Refusal(f"That file is damaged: {cause}. Nothing was imported. Export the campaign again.")


def _document(data: bytes) -> dict[str, Any]:
    check_size(len(data))
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED + 1)
        if len(data) > MAX_UNPACKED:
            raise Refusal(
                f"That file unpacks to more than {MAX_UNPACKED // MEBIBYTE} MiB, which is the limit."
            )
        document = json.loads(data)
    except (OSError, EOFError, zlib.error):
        raise damaged("its compression is cut short or corrupt") from None
    except json.JSONDecodeError as error:
        raise damaged(f"it is not JSON from line {error.lineno}, column {error.colno} on") from None
    except UnicodeDecodeError:
        raise damaged("it is not UTF-8 text") from None
    except (RecursionError, ValueError):
        raise damaged("it is nested too deeply, or holds an enormous number") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal("That is not a Keeper campaign. Use the file that /campaign export gives.")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise damaged("its version is not a whole number from 1 up")
    if version > VERSION:
        raise Refusal(
            f"That file is from a newer Keeper (format {version}; this one reads {VERSION}). "
            "Ask whoever hosts Keeper to upgrade it."
        )
    return document


def _upgrade(document: dict[str, Any]) -> None:
    """The state is put together for it, so that a step sees what it would see in the database."""
    game = document.get("game")
    if not isinstance(game, dict):
        raise damaged("it has no game")
    stored_with_it = [key for key in ("settlement", "domains") if key in document]
    game |= {key: document.pop(key) for key in stored_with_it}
    try:
        upgrade(document, "Export", document["version"])
    except CannotUpgrade as error:
        raise damaged(str(error)) from None
    document |= {key: game.pop(key) for key in stored_with_it}


def _rules_of(state: State, texts: dict[str, str]) -> Rulebooks:
    """Its packs are checked as if they were being added, since nothing says where the file has been."""
    if len(state.packs) > MAX_PACKS or any(pack.digest not in texts for pack in state.packs):
        raise damaged("it names too many packs, or one that it does not hold")
    state.shelf = {pack.digest: texts[pack.digest] for pack in state.packs}
    try:
        for pack in state.packs:
            check_pack_size(len(texts[pack.digest]))
            if digest_of(texts[pack.digest]) != pack.digest or not 0 < len(pack.name) <= NAME_LIMIT:
                raise damaged(f"its pack “{pack.name[:NAME_LIMIT]}” has been altered")
        check_all(in_force(state))
        return rules_for(state)
    except (BadPack, ValidationError) as error:
        cause = error.problems[0] if isinstance(error, BadPack) else "another one needs what was removed"
        raise damaged(f"one of its packs is refused ({cause})") from None


def _require_figures(document: dict[str, Any], rules: Rulebooks) -> None:
    """A figure that has been cut from the file would be read as 0. Its version may not have had them all."""
    known = names(document["version"]).models
    if home := document["settlement"]:
        sheets = [(home, rules.stats.keys() & known["Settlement"])]
        sheets += [(pilot, rules.pilot_stats.keys() & known["Pilot"]) for pilot in home.get("pilots", [])]
        for sheet, stats in sheets:
            if missing := sorted(stats - sheet.keys()):
                raise damaged(f"{tidy(sheet['name'])[:NAME_LIMIT]}'s sheet has no {missing[0]}")


def read(data: bytes) -> Imported:
    document = _document(data)
    try:
        _upgrade(document)
        export = decode(encode(document), Export)
        state = decode(encode(export.game | {key: getattr(export, key) for key in APART}), State)
        reports = [decode(bytes(entry.report), Report) for entry in export.log]
    except msgspec.ValidationError as error:
        raise damaged(tidy(str(error))[:250]) from None
    except (ValueError, RecursionError):
        raise damaged("it holds broken characters or is nested too deeply") from None
    tidy_names(state)
    rules = _rules_of(state, export.packs)
    _require_figures(document, rules)
    if cause := first_problem(Position(state, rules), export.seats):
        raise damaged(cause)
    named: set[int | None] = {export.exported_by, *(entry.seat for entry in export.log)}
    for report in reports:
        named |= {report.on_behalf_of, *(section.seat for section in report.sections)}
        named.update(seat for s in report.sections if isinstance(s.audience, list) for seat in s.audience)
    if not named - {None} <= set(export.seats):
        raise damaged("its log names a seat that is not in its list of seats")
    log = [
        journal_entry(0, revision, None, e.at.timestamp(), e.phase, e.seat, e.kind, report)._replace(
            undone=e.undone
        )
        for revision, (e, report) in enumerate(zip(export.log, reports, strict=True), start=1)
    ]
    desk = Desk(seats=imported_seats(export.seats), draft=export.draft, **asdict(export.settings))
    return Imported(state, desk, export.exported_by, log)

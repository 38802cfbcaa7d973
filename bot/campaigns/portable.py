"""The export file: a whole campaign, with no Discord ids and no seed. docs/data.md describes it."""

import gzip
import io
import json
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field, ValidationError

from bot.campaigns.deadline import LONGEST, SHORTEST
from bot.campaigns.desk import Desk, Seat
from bot.campaigns.snapshot import Snapshot, journal_entry
from bot.store.rows import Entry
from engine.campaign.integrity import first_problem, tidy_names
from engine.campaign.state import Position, Rulebooks, State
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT, tidy
from engine.core.report import Report
from engine.core.state import Saved
from engine.domains.orders import Sheet
from engine.domains.state import World
from engine.packs.checking import check_all
from engine.packs.commands import MAX_PACKS, in_force
from engine.packs.document import check_size as check_pack_size
from engine.packs.library import digest_of, rules_for
from engine.packs.problems import BadPack
from engine.settlement.homecoming import MissionReport
from engine.settlement.state import Settlement

FORMAT, VERSION = "keeper-campaign", 1
MEBIBYTE = 1024 * 1024
MAX_FILE = 25 * MEBIBYTE
MAX_UNPACKED = 64 * MEBIBYTE
MAX_ENTRIES = 100_000
MAX_SEATS = 1000
APART = ("settlement", "domains", "orders")
"""The parts of the state that the file has at its top level."""

SeatNumber = Annotated[int, Field(ge=1, le=1_000_000)]


class SavedSeat(Saved):
    name: str = Field(max_length=100)
    gm: bool = False


class Settings(Saved):
    ask_for_dice: bool
    players_type_dice: bool
    open_to_join: bool
    time_allowed: int | None = Field(ge=SHORTEST, le=LONGEST)


class _About(Saved):
    at: AwareDatetime
    phase: int = Field(ge=0, le=1_000_000)
    seat: SeatNumber | None
    kind: str = Field(max_length=50)
    undone: bool


class LogEntry(_About):
    report: Report


class Export(Saved):
    format: Literal["keeper-campaign"]
    version: Literal[1]
    settlement: Settlement | None
    domains: World | None = None
    orders: dict[int, Sheet] = {}
    packs: dict[str, str] = Field(default={}, max_length=MAX_PACKS)
    """The text of each of the game's packs, by its digest."""
    game: dict[str, Any]
    """The rest of the state."""
    seats: dict[SeatNumber, SavedSeat] = Field(max_length=MAX_SEATS)
    exported_by: SeatNumber
    settings: Settings
    draft: MissionReport | None
    log: list[LogEntry] = Field(max_length=MAX_ENTRIES)


def write(campaign: Snapshot, log: list[Entry], by: int, limit: int) -> tuple[bytes, str]:
    """The file and its ending. It is gzipped when it would not fit in `limit` bytes."""
    desk = campaign.desk
    export = Export(
        format="keeper-campaign",
        version=1,
        settlement=campaign.state.home,
        domains=campaign.state.domains,
        orders=campaign.state.orders,
        packs={pack.digest: campaign.state.shelf[pack.digest] for pack in campaign.state.packs},
        game=campaign.state.model_dump(mode="json", exclude={"home", "domains"}),
        seats={number: SavedSeat(name=seat.name, gm=seat.gm) for number, seat in desk.seats.items()},
        exported_by=by,
        settings=Settings(**desk.model_dump(include=set(Settings.model_fields))),
        draft=desk.draft,
        log=[],
    )
    document = _with(export.model_dump_json(exclude={"log"}), "log", f"[{','.join(map(_logged, log))}]")
    return fit(document.encode(), "json", limit)


def _with(saved: str, key: str, value: str) -> str:
    """Adds to an object's JSON. Reports are JSON already, and parsing them would be most of the work."""
    return f'{saved[:-1]},"{key}":{value}}}'


def _logged(entry: Entry) -> str:
    at = datetime.fromtimestamp(entry.at, UTC)
    about = _About(at=at, phase=entry.phase, seat=entry.seat, kind=entry.kind, undone=entry.undone)
    return _with(about.model_dump_json(), "report", entry.report)


def fit(data: bytes, ending: str, limit: int) -> tuple[bytes, str]:
    if len(data) > limit:
        data, ending = gzip.compress(data, compresslevel=6, mtime=0), f"{ending}.gz"
    if len(data) > limit:
        raise Refusal(
            f"Even compressed, the file is past this server's upload limit of {limit // MEBIBYTE} MiB."
        )
    return data, ending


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
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise Refusal(
            f"That file is from a newer Keeper (format {version}; this one reads {VERSION}). "
            "Ask whoever hosts Keeper to upgrade it."
        )
    return document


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


def read(data: bytes) -> Imported:
    try:
        export = Export.model_validate(_document(data))
        state = State.model_validate(export.game | {key: getattr(export, key) for key in APART})
        # Saving proves that it holds no text which UTF-8 cannot.
        export.model_dump_json()
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise damaged(tidy(f"at {place[:100]}, {first['msg'][:150].lower()}")) from None
    except (ValueError, RecursionError):
        raise damaged("it holds broken characters or is nested too deeply") from None
    tidy_names(state)
    if cause := first_problem(Position(state, _rules_of(state, export.packs)), export.seats):
        raise damaged(cause)
    named: set[int | None] = {export.exported_by}
    for entry in export.log:
        named |= {entry.seat, entry.report.on_behalf_of, *(section.seat for section in entry.report.sections)}
        named.update(
            seat for s in entry.report.sections if isinstance(s.audience, list) for seat in s.audience
        )
    if not named - {None} <= set(export.seats):
        raise damaged("its log names a seat that is not in its list of seats")
    seats = {
        number: Seat(user=None, name=tidy(seat.name) or "A player") for number, seat in export.seats.items()
    }
    log = [
        journal_entry(0, revision, None, e.at.timestamp(), e.phase, e.seat, e.kind, e.report)._replace(
            undone=e.undone
        )
        for revision, e in enumerate(export.log, start=1)
    ]
    return Imported(
        state, Desk(seats=seats, draft=export.draft, **dict(export.settings)), export.exported_by, log
    )

"""The export file: a whole campaign, with no Discord ids and no seed. docs/data.md describes it."""

from datetime import datetime
from typing import Annotated, Any, Final, Literal

from msgspec import Meta, Raw

from bot.campaigns.deadline import LONGEST, SHORTEST
from bot.campaigns.formats.exported_seats import SavedSeat
from engine.core.saved import Saved
from engine.domains.planning.order_sheets import Sheet
from engine.domains.state import World
from engine.packs.commands import MAX_PACKS
from engine.settlement.integrity import MAX_PHASE
from engine.settlement.state import Settlement
from engine.settlement.steps.mission_report import MissionReport

FORMAT: Final = "keeper-campaign"
MEBIBYTE = 1024 * 1024
MAX_FILES = 10
MAX_FILE = 25 * MEBIBYTE
MAX_UNPACKED = 64 * MEBIBYTE
"""Of one file. Version 1 had no parts, so a large file may unpack to `MAX_GROWTH` times its size."""
MAX_GROWTH = 50
MAX_IN_ALL = MAX_FILES * MAX_UNPACKED
MAX_GAME = 16 * MEBIBYTE
"""All but the log."""
MAX_REPORT = 16 * MEBIBYTE
MAX_ENTRIES = 1_000_000
MAX_SEATS = 10_000
APART = ("settlement", "domains", "orders")
"""The parts of the state that the file has at its top level."""

SeatNumber = Annotated[int, Meta(ge=1, le=1_000_000)]


class Settings(Saved):
    ask_for_dice: bool
    players_type_dice: bool
    open_to_join: bool
    time_allowed: Annotated[int, Meta(ge=SHORTEST, le=LONGEST)] | None


class LogEntry(Saved):
    at: Annotated[datetime, Meta(tz=True)]
    phase: Annotated[int, Meta(ge=0, lt=MAX_PHASE)]
    seat: SeatNumber | None
    kind: Annotated[str, Meta(max_length=50)]
    undone: bool
    report: Raw
    """A `Report`. It is JSON already, and parsing it would be most of the work of an export."""


class Export(Saved, kw_only=True):
    format: Literal["keeper-campaign"]
    version: int
    settlement: Settlement | None
    domains: World | None = None
    orders: dict[int, Sheet] = {}
    packs: Annotated[dict[str, str], Meta(max_length=MAX_PACKS)] = {}
    """The text of each of the game's packs, by its digest."""
    game: dict[str, Any]
    """The rest of the state."""
    seats: Annotated[dict[SeatNumber, SavedSeat], Meta(max_length=MAX_SEATS)]
    exported_by: SeatNumber
    settings: Settings
    draft: MissionReport | None
    id: str = ""
    """Shared by the parts of one export."""
    parts: int = 1
    log: list[LogEntry]
    """Empty when there are more parts."""


class LogPart(Saved):
    """A stretch of a log that is too long for one file. The oldest is part 2."""

    format: Literal["keeper-campaign"]
    version: int
    id: str
    part: int
    log: list[LogEntry]

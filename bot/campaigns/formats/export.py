"""The export file: a whole campaign, with no Discord ids and no seed. docs/data.md describes it."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Raw

from bot.campaigns.deadline import LONGEST, SHORTEST
from bot.campaigns.formats.exported_seats import SavedSeat
from engine.core.saved import Saved
from engine.domains.orders import Sheet
from engine.domains.state import World
from engine.packs.commands import MAX_PACKS
from engine.settlement.homecoming import MissionReport
from engine.settlement.state import Settlement

FORMAT = "keeper-campaign"
MEBIBYTE = 1024 * 1024
MAX_FILE = 25 * MEBIBYTE
MAX_UNPACKED = 64 * MEBIBYTE
MAX_ENTRIES = 100_000
MAX_SEATS = 1000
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
    phase: Annotated[int, Meta(ge=0, le=1_000_000)]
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
    log: Annotated[list[LogEntry], Meta(max_length=MAX_ENTRIES)]

"""The seats as an export holds them, with no Discord ids."""

from typing import Annotated

from msgspec import Meta

from bot.campaigns.desk import Desk, Holder, Seat
from engine.core.names import tidy
from engine.core.saved import Saved

MAX_EARLIER = 1000
"""Far above `seating.MAX_HOLDERS`, since each import can add one more."""


class SavedHolder(Saved):
    name: Annotated[str, Meta(max_length=100)]
    gm: bool = False
    claimed: bool = False


class SavedSeat(SavedHolder):
    earlier: Annotated[list[SavedHolder], Meta(max_length=MAX_EARLIER)] = []


def exported_seats(desk: Desk) -> dict[int, SavedSeat]:
    return {
        number: SavedSeat(
            seat.name, seat.gm, seat.claimed, [SavedHolder(h.name, h.gm, h.claimed) for h in seat.earlier]
        )
        for number, seat in desk.seats.items()
    }


def _name(saved: SavedHolder) -> str:
    return tidy(saved.name) or "A player"


def imported_seats(saved: dict[int, SavedSeat]) -> dict[int, Seat]:
    """Nobody holds any of them yet. A co-GM's role waits with their seat."""
    return {
        number: Seat(
            user=None,
            name=_name(seat),
            gm=seat.gm,
            claimed=seat.claimed and bool(seat.earlier),
            earlier=[Holder(None, _name(h), h.gm, h.claimed) for h in seat.earlier],
        )
        for number, seat in saved.items()
    }

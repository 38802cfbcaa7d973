"""The seats as an export holds them, with no Discord ids."""

from typing import Annotated

from msgspec import Meta

from bot.campaigns.desk import Desk, Seat
from engine.core.names import tidy
from engine.core.saved import Saved


class SavedSeat(Saved):
    name: Annotated[str, Meta(max_length=100)]
    gm: bool = False


def exported_seats(desk: Desk) -> dict[int, SavedSeat]:
    return {number: SavedSeat(name=seat.name, gm=seat.gm) for number, seat in desk.seats.items()}


def imported_seats(saved: dict[int, SavedSeat]) -> dict[int, Seat]:
    """Nobody holds any of them yet."""
    return {number: Seat(user=None, name=tidy(seat.name) or "A player") for number, seat in saved.items()}

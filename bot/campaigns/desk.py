"""What a campaign keeps outside its game state: who holds each seat, settings and unfinished input."""

from typing import Literal

from engine.core.report import ONLOOKER, Actor
from engine.core.saved import Saved
from engine.core.turn import AnyCommand
from engine.settlement.homecoming import MissionReport

KEEPER = 0
"""The seat number under which a deadline's own request is held."""

Need = Literal["confirmation", "dice", "gm_dice", "override"]


class Seat(Saved):
    user: int | None
    name: str
    gm: bool = False
    dms: bool = True
    left: bool = False


class Request(Saved):
    """A command with the dice and the confirmations given for it so far."""

    command: AnyCommand
    faces: list[int] = []
    real_dice: bool = False
    roll_rest: bool = False
    accepted: list[str] = []


class Held(Saved):
    """A request that has changed nothing yet, because it needs confirming, more dice or the GM's leave."""

    id: int
    seat: int
    stamp: str
    request: Request
    needs: Need
    text: str


class Deadline(Saved):
    moment: str
    """What the table was waiting on when it was set."""
    due: float
    reminded: bool = False


class Desk(Saved):
    seats: dict[int, Seat] = {}
    epoch: int = 0
    """Raising it puts every button that has been sent out of date."""
    ask_for_dice: bool = False
    players_type_dice: bool = False
    open_to_join: bool = True
    time_allowed: int | None = None
    """Seconds for each choice, when the campaign has deadlines."""
    paused_at: float | None = None
    deadline: Deadline | None = None
    rerolls: dict[str, int] = {}
    """How often the GM has had each die rerolled, by its key."""
    shelved: list[str] = []
    """The digests of the packs that are stored for it, with the longest out of use first."""
    previewed: list[str] = []
    """Those of them that have never been in use, and go when their Confirm button does."""
    draft: MissionReport | None = None
    held: dict[int, Held] = {}
    """At most one for each seat."""

    def seat_of(self, user: int) -> int | None:
        for number, seat in self.seats.items():
            if seat.user == user:
                return number
        return None

    def actor(self, user: int) -> Actor:
        return self.actor_at(self.seat_of(user))

    def actor_at(self, seat: int | None) -> Actor:
        if seat == KEEPER:
            return Actor(gm=True)
        return ONLOOKER if seat is None else Actor(seat, self.seats[seat].gm)

    def seat_for(self, user: int, name: str) -> int:
        """The user's seat, made if they have none."""
        number = self.seat_of(user)
        if number is None:
            number = max(self.seats, default=0) + 1
            self.seats[number] = Seat(user=user, name=name)
        return number

    @property
    def users(self) -> list[int]:
        return [seat.user for seat in self.seats.values() if seat.user is not None]

    @property
    def gms(self) -> list[int]:
        return [number for number, seat in self.seats.items() if seat.gm]

    @property
    def rolls_for_gm(self) -> list[Held]:
        return [held for held in self.held.values() if held.needs == "gm_dice"]

    def may_type_dice(self, actor: Actor) -> bool:
        return actor.gm or (self.players_type_dice and actor.seat is not None)

"""What a campaign keeps outside its game state: who holds each seat, settings and unfinished input."""

from collections.abc import Iterator
from typing import Literal

from engine.core.names import fold
from engine.core.report import ONLOOKER, Actor
from engine.core.saved import Saved
from engine.core.turn import AnyCommand
from engine.settlement.steps.mission_report import MissionReport

KEEPER = 0
"""The seat number under which a deadline's own request is held."""
FORMER = "A former player"

Need = Literal["confirmation", "dice", "gm_dice", "override"]


class Holder(Saved):
    """Who holds a seat, or once did. The log names them by their place among the seat's holders."""

    user: int | None
    """None for a name that came with an import, and after erasure."""
    name: str
    gm: bool = False
    claimed: bool = False
    """They took the seat over from an imported name, which is presumed to be theirs."""


class Seat(Holder):
    dms: bool = True
    left: bool = False
    earlier: list[Holder] = []
    """Oldest first."""

    @property
    def holder(self) -> int:
        """The present one's place."""
        return len(self.earlier)

    def held_by(self, holder: int) -> Holder:
        return self.earlier[holder] if 0 <= holder < len(self.earlier) else self

    def pass_to(self, user: int | None, name: str) -> None:
        self.earlier.append(Holder(self.user, self.name, self.gm, self.claimed))
        self.claimed = self.user is None and user is not None
        self.user, self.name, self.dms = user, name, True


class Claim(Saved):
    """Someone's request for an empty seat, until a GM answers it."""

    id: int
    seat: int
    user: int
    name: str
    username: str
    """Unique on Discord, where anyone can take another's display name."""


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
    question: int = 0
    """The id of the question that was holding the table up, if any was."""
    moot: bool = False
    """The warning in `text` has stopped being true, and it is asked whether to go on without it."""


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
    recount_due: bool = False
    """An upgrade has found a vote that may be decided, and the timekeeper has yet to count it."""
    rerolls: dict[str, int] = {}
    """How often the GM has had each die rerolled, by its key."""
    shelved: list[str] = []
    """The digests of the packs that are stored for it, with the longest out of use first."""
    previewed: list[str] = []
    """Those of them that have never been in use, and go when their Confirm button does."""
    draft: MissionReport | None = None
    held: dict[int, Held] = {}
    """At most one for each seat."""
    claims: list[Claim] = []
    """At most one for each user."""

    def seat_of(self, user: int) -> int | None:
        for number, seat in self.seats.items():
            if seat.user == user:
                return number
        return None

    def seat_held_by(self, person: Holder) -> int | None:
        """Where someone sits now, if anywhere. An imported name holds its seat until that is claimed."""
        if person.user is not None:
            return self.seat_of(person.user)
        return next((key for key, seat in self.seats.items() if seat is person and not seat.left), None)

    def holders(self) -> Iterator[tuple[int, int, Holder]]:
        """Everyone who holds a seat or once did, each after that seat and their place in it."""
        for number, seat in self.seats.items():
            for place, holder in enumerate((*seat.earlier, seat)):
                yield number, place, holder

    def claim_of(self, user: int) -> Claim | None:
        return next((claim for claim in self.claims if claim.user == user), None)

    def empty_gm_seat(self, name: str) -> int | None:
        """The seat that an import keeps for a GM of this name."""
        for number, seat in self.seats.items():
            if seat.gm and seat.user is None and fold(seat.name) == fold(name):
                return number
        return None

    def seat_first_gm(self, usual: int, user: int, name: str) -> None:
        """For a new or imported campaign. A co-GM who imports it gets their own seat."""
        seat = self.seats[usual]
        if fold(seat.name) != fold(name):
            seat = self.seats[self.empty_gm_seat(name) or usual]
        if seat.name and fold(seat.name) != fold(name):
            seat.pass_to(user, name)
        seat.user, seat.name, seat.gm = user, name, True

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
        """Everyone whose id is kept, so that each can find the campaign to leave it."""
        found = [seat.user for seat in self.seats.values()]
        found += [holder.user for seat in self.seats.values() for holder in seat.earlier]
        found += [claim.user for claim in self.claims]
        return [user for user in dict.fromkeys(found) if user is not None]

    @property
    def gms(self) -> list[int]:
        return [number for number, seat in self.seats.items() if seat.gm and seat.user is not None]

    @property
    def rolls_for_gm(self) -> list[Held]:
        return [held for held in self.held.values() if held.needs == "gm_dice"]

    def may_type_dice(self, actor: Actor) -> bool:
        return actor.gm or (self.players_type_dice and actor.seat is not None)

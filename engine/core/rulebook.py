"""What the bot asks of the rules that a campaign plays, without knowing which they are."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

from engine.core.report import Actor, Section
from engine.core.state import Prompt
from engine.core.turn import Command


class Wait(NamedTuple):
    key: str
    """Tells a new wait from one that has only got shorter."""
    title: str
    seats: list[int]
    """Those whom the channel may name."""
    prompt: Prompt | None = None
    holds_phase: bool = True
    anyone: bool = False
    """The GM is told, but any player can press the button."""
    secret: bool = False
    """What is chosen is kept from the table."""
    commanders: tuple[int, ...] = ()
    """Those whom a battle waits for. Who they are is a secret."""

    @property
    def everyone(self) -> tuple[int, ...]:
        return (*self.seats, *self.commanders)

    def private_to(self, seat: int) -> bool:
        return self.secret or (self.prompt is not None and self.prompt.seat == seat)


class Rulebook(Protocol):
    """It is made for one position, and only reads it."""

    no_undo: str = ""
    """Why a player can undo nothing at all, if that is so."""

    def waits(self, gms: list[int]) -> list[Wait]:
        """Whom the table is waiting for."""

    def deadline_for(self, real_dice: bool) -> str | None:
        """A key for what a deadline would be for. None while only the GM can move the table on."""

    def at_deadline(self, rolling: list[int]) -> Command:
        """What Keeper plays when time is up. The seats in `rolling` wait for the GM's dice."""

    def check_undo(self, command: Command | None, rolled: bool) -> None:
        """Refuse unless a player may take back the last command, which is None if it was not theirs."""

    def problems(self, seats: Collection[int] | None) -> Iterator[str]:
        """What is wrong with a state that came from outside. Read only the first."""

    def sheets(self, viewer: Actor) -> Iterator[Section]:
        """Those that end a chronicle."""

    def played_by(self, seat: int) -> list[str]:
        """The names of the seat's pilots and domains."""

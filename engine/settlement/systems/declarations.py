"""The shape of what a pack declares. docs/systems.md describes each for GMs."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.effects import AnyEffect
from engine.core.tagged import Few, Frozen

Owner = Literal["pilot", "settlement"]
Moment = Literal["joining", "return", "upkeep", "care", "embark", "death", "crossing"]


class LastingList(Frozen):
    name: str
    text: str = ""
    of: Owner = "pilot"
    limit: Few | None = None


class ListEntry(Frozen):
    name: str
    list: str
    text: str = ""
    rolls: dict[str, int] = {}
    """Added to a table's roll, by its key, or with `check` to /check."""
    prices: dict[str, Annotated[int, Field(ge=-100, le=1000)]] = {}
    """Percent added to the Credits that an action costs, by its key, or with `merchant` to the merchant's."""
    briefing: dict[str, int] = {}
    """Added to a pilot's figure in missions, by its key."""


class Trigger(Frozen):
    name: str
    text: str = ""
    when: Moment
    of: Owner = "pilot"
    at_least: dict[str, int] = {}
    below: dict[str, int] = {}
    every: Few | None = None
    """Counted in missions."""
    once: bool = False
    effects: list[AnyEffect] = Field(min_length=1)


class ReportQuestion(Frozen):
    name: str
    of: Literal["pilot", "crew"] = "pilot"
    max: Annotated[int, Field(ge=1, le=1000)] = 1
    """1 makes it a yes or a no."""

    @property
    def yes_or_no(self) -> bool:
        return self.max == 1

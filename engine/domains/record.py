"""What a month has come to so far. It is saved only while the month waits on a battle."""

from typing import NamedTuple

from pydantic import Field

from engine.core.report import Line
from engine.core.state import Saved


class Entry(NamedTuple):
    """What one order came to."""

    heading: str
    told: list[Line]
    secret: list[Line]
    site: str = ""
    """Set for a site's own order, which is told in a line and not under its heading."""


class Record(Saved):
    entries: dict[int, list[Entry]] = Field(default_factory=dict)
    news: dict[int, list[str]] = Field(default_factory=dict)
    confided: dict[int, list[Line]] = Field(default_factory=dict)
    public: list[str] = Field(default_factory=list)
    accounts: dict[int, dict[str, dict[str, float]]] = Field(default_factory=dict)
    """By domain, then by what changed, then by why."""

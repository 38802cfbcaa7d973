"""What a month has come to so far. It is saved only while the month waits on a battle."""

from typing import NamedTuple

from engine.core.report import Line
from engine.core.saved import Saved


class Entry(NamedTuple):
    """What one order came to."""

    heading: str
    told: list[Line]
    secret: list[Line]
    site: str = ""
    """Set for a site's own order, which is told in a line and not under its heading."""


class Record(Saved):
    entries: dict[int, list[Entry]] = {}
    news: dict[int, list[str]] = {}
    confided: dict[int, list[Line]] = {}
    public: list[str] = []
    accounts: dict[int, dict[str, dict[str, float]]] = {}
    """By domain, then by what changed, then by why."""

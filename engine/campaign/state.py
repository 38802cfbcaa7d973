"""The saved state and the rules of a campaign, whichever rulebooks it plays."""

from functools import cache
from typing import Literal

from engine.core import turn
from engine.domains.content import load_book
from engine.domains.rules import Book
from engine.domains.state import Realm
from engine.settlement.content import load_rules
from engine.settlement.rules import Rules
from engine.settlement.state import Campaign

Books = Literal["settlement", "domains"]


class State(Campaign, Realm):
    @property
    def name(self) -> str:
        return self.home.name if self.home else self.world.name

    @property
    def period(self) -> str:
        """What this campaign counts its time in."""
        return "phase" if self.home else "month"

    @property
    def way_in(self) -> str:
        return super().way_in if self.home else "Press Found a domain on /month."


class Rulebooks(Rules):
    domains: Book


@cache
def load_rulebooks() -> Rulebooks:
    return Rulebooks(**dict(load_rules()), domains=load_book())


Position = turn.Position[State, Rulebooks]
Turn = turn.Turn[State, Rulebooks]

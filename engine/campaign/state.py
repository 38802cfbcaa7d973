"""The saved state and the rules of a campaign, whichever rulebooks it plays."""

from functools import cache
from typing import Literal

from engine.core import turn
from engine.core.errors import OutOfTurn
from engine.core.saved import Saved
from engine.domains.content import load_book
from engine.domains.orders import Sheet
from engine.domains.rules import Book
from engine.domains.state import Domain, Realm, World
from engine.settlement.content import load_rules
from engine.settlement.rules import Rules
from engine.settlement.state import Campaign, Stage

Books = Literal["settlement", "domains", "both"]


class PackRef(Saved):
    name: str
    digest: str
    removed: bool = False
    """It is kept only to define what is still owned or under way."""

    def as_removed(self) -> "PackRef":
        return PackRef(name=self.name, digest=self.digest, removed=True)


class State(Campaign, Realm):
    domains: World | None = None
    orders: dict[int, Sheet] = {}
    """Each domain's orders. They are stored apart, so that giving one does not rewrite the world."""
    packs: list[PackRef] = []
    shelf: dict[str, str] = {}
    """The text of each pack that the campaign has had, by its digest. They are stored apart."""

    @property
    def name(self) -> str:
        return self.home.name if self.home else self.world.name

    @property
    def period(self) -> str:
        """What this campaign counts its time in."""
        return "phase" if self.home else "month"

    @property
    def shared(self) -> Domain | None:
        """The settlement's own domain, in a campaign that plays both rulebooks."""
        if self.domains is None or self.home is None:
            return None
        return next((domain for domain in self.domains.domains.values() if domain.shared), None)

    @property
    def after_actions(self) -> Stage:
        return Stage.MONTH if self.domains and self.domains.month <= self.phase else Stage.CARE

    def require_month_due(self) -> None:
        if self.home and (self.stage is not Stage.MONTH or self.blocker):
            raise OutOfTurn("Not now. The month is resolved after the actions of Step 4, before Pilot Care.")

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

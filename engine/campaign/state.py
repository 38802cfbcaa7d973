"""The saved state and the rules of a campaign, whichever rulebooks it plays."""

from functools import cache
from typing import Literal

from msgspec.structs import replace

from engine.core import turn
from engine.core.errors import OutOfTurn, Refusal
from engine.core.saved import Saved
from engine.domains.content import load_domain_rules
from engine.domains.planning.order_sheets import BLANK, Sheet
from engine.domains.rules import DomainRules
from engine.domains.state import Domain, World
from engine.settlement.content import load_settlement_rules
from engine.settlement.rules import SettlementRules
from engine.settlement.state import SettlementState, Stage

RulebookChoice = Literal["settlement", "domains", "both"]


class PackRef(Saved):
    name: str
    digest: str
    removed: bool = False
    """It is kept only to define what is still owned or under way."""


class State(SettlementState):
    """It also has all that `DomainState` asks for."""

    domains: World | None = None
    orders: dict[int, Sheet] = {}
    """Each domain's orders. They are stored apart, so that giving one does not rewrite the world."""
    packs: list[PackRef] = []
    shelf: dict[str, str] = {}
    """The text of each pack that the campaign has had, by its digest. They are stored apart."""

    @property
    def world(self) -> World:
        if self.domains is None:
            raise Refusal(
                "This campaign does not play domains. Its GM can turn them on with /campaign domains."
            )
        return self.domains

    def ruled_by(self, seat: int | None) -> list[Domain]:
        return self.domains.ruled_by(seat) if self.domains else []

    def keep_orders(self, orders: dict[int, Sheet]) -> None:
        """Those of the domains that there are."""
        domains = self.domains.domains if self.domains else {}
        self.orders = {key: sheet for key, sheet in orders.items() if key in domains}

    def sheet(self, domain: int) -> Sheet:
        return self.orders.get(domain) or BLANK

    @property
    def mid_battle(self) -> bool:
        return bool(self.domains and self.domains.battles)

    @property
    def locked(self) -> bool:
        return any(sheet.locked for sheet in self.orders.values())

    def lock_orders(self) -> None:
        sheets = {key: self.sheet(key) for key in self.world.domains}
        self.orders = {key: s if s.locked else replace(s, locked=True) for key, s in sheets.items()}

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

    @property
    def setting_up(self) -> bool:
        """A world is in play as soon as it is made."""
        return self.home is not None and not self.begun

    @property
    def in_month(self) -> bool:
        """Whether the month is what comes next."""
        return self.home is None or (self.stage is Stage.MONTH and not self.blocker)

    def require_month_due(self) -> None:
        if not self.in_month:
            raise OutOfTurn("Not now. The month is resolved after the actions of Step 4, before Pilot Care.")

    @property
    def way_in(self) -> str:
        return "Join with /pilot add." if self.home else "Press Found a domain on /month."


class CampaignRules(SettlementRules):
    domains: DomainRules


@cache
def load_campaign_rules() -> CampaignRules:
    return CampaignRules(**dict(load_settlement_rules()), domains=load_domain_rules())


Position = turn.Position[State, CampaignRules]
Turn = turn.Turn[State, CampaignRules]

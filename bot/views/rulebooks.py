"""The screens and words that differ by rulebook, in one table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain

from bot.campaigns.snapshot import Snapshot
from bot.views.common.screen import Row, Screen
from bot.views.domains import help as domain_help
from bot.views.domains import month, orders
from bot.views.settlement import board as phase
from bot.views.settlement import help as settlement_help
from bot.views.settlement import prompts, setup
from engine.campaign.rulebook import JoinedRulebook
from engine.campaign.state import CampaignRules
from engine.core.names import number
from engine.core.pages import Page
from engine.core.questions import Option
from engine.core.report import Actor, LogGroup, Section
from engine.core.rulebook import Rulebook
from engine.core.tables import Table
from engine.domains.pages import reference as domain_pages
from engine.domains.rulebook import DomainRulebook
from engine.domains.rules import Check
from engine.packs.library import supplied
from engine.settlement.pages import reference as settlement_pages
from engine.settlement.rulebook import SettlementRulebook
from engine.settlement.rules import Position


@dataclass(frozen=True)
class Treasury:
    title: str
    stat: str
    """The one that its ledger follows."""
    carried_from: tuple[str, int] | None = None
    """The stat and subject of the shared domain's own accounts."""


@dataclass(frozen=True)
class Views:
    board: Callable[[Snapshot, int], Screen]
    board_rows: Callable[[Snapshot], list[Row]]
    help: Callable[[Snapshot, Actor], Screen]
    setup: Callable[[Snapshot], Screen]
    pages: Callable[[Position, CampaignRules], Iterable[Page]]
    """For /rules."""
    tables: Callable[[CampaignRules], Mapping[str, Table | Check]]
    """For /odds."""
    trial: Callable[[Snapshot], Iterable[Section | Screen]]
    """What an import draws, besides the board and the closing sheets, to see that it can."""
    treasury: Callable[[Snapshot], Treasury]
    log_groups: list[LogGroup]
    """Besides those of every campaign."""
    steps: list[Option]
    """What the GM can reopen."""
    packs: Callable[[], Iterable[str]]
    """Keeper's own, to offer."""
    switches_note: str
    deadline_for: str
    at_deadline: str
    footer_board: bool
    """Whether a footer can stand in for the board between choices."""
    letters: bool
    """Whether results have secret parts, so that the campaign is also played in DMs."""


def _credits(campaign: Snapshot) -> Treasury:
    title, shared = (
        f"The treasury: {number(campaign.state.settlement.credits)} Credits",
        campaign.state.shared,
    )
    return Treasury(title, "credits", ("gp", shared.id) if shared else None)


def _domain_tables(rules: CampaignRules) -> dict[str, Table | Check]:
    return {
        **{f"table {key}": table for key, table in rules.domains.tables.items()},
        **{f"check {key}": check for key, check in rules.domains.checks.items()},
    }


SETTLEMENT = Views(
    board=phase.phase_board,
    board_rows=phase.phase_rows,
    help=settlement_help.help_panel,
    setup=setup.setup_panel,
    pages=lambda position, rules: settlement_pages.pages(position),
    tables=lambda rules: rules.tables,
    trial=prompts.every_panel,
    treasury=_credits,
    log_groups=["returns", "upkeep", "events", "actions", "gear", "care", "answers", "missions"],
    steps=phase.STEPS,
    packs=supplied,
    switches_note="Starting values change the sheet only until play begins.",
    deadline_for="choice",
    at_deadline="a silent player Rests, abstains, declines or stays home",
    footer_board=True,
    letters=False,
)
DOMAINS = Views(
    board=lambda campaign, page: month.month_board(campaign),
    board_rows=month.month_rows,
    help=domain_help.help_panel,
    setup=month.setup_panel,
    pages=lambda position, rules: domain_pages.pages(rules.domains),
    tables=_domain_tables,
    trial=orders.every_panel,
    treasury=lambda campaign: Treasury("The treasury, in gp", "gp"),
    log_groups=["months", "orders", "affairs"],
    steps=[month.ORDERS_STEP],
    packs=list,
    switches_note="",
    deadline_for="month",
    at_deadline="the month is resolved with the orders as they stand",
    footer_board=False,
    letters=True,
)
JOINED = replace(
    SETTLEMENT,
    pages=lambda position, rules: [*SETTLEMENT.pages(position, rules), *DOMAINS.pages(position, rules)],
    tables=lambda rules: {**SETTLEMENT.tables(rules), **DOMAINS.tables(rules)},
    trial=lambda campaign: chain(SETTLEMENT.trial(campaign), DOMAINS.trial(campaign)),
    log_groups=[*SETTLEMENT.log_groups, *DOMAINS.log_groups],
    steps=[*SETTLEMENT.steps, *DOMAINS.steps],
    letters=True,
)
VIEWS: dict[type[Rulebook], Views] = {
    SettlementRulebook: SETTLEMENT,
    DomainRulebook: DOMAINS,
    JoinedRulebook: JOINED,
}


def views_of(campaign: Snapshot | None) -> Views:
    """With no campaign, every rule can be looked up."""
    return JOINED if campaign is None else VIEWS[type(campaign.rulebook)]


def board(campaign: Snapshot, page: int = 0) -> Screen:
    return views_of(campaign).board(campaign, page)


def setup_panel(campaign: Snapshot) -> Screen:
    return views_of(campaign).setup(campaign)

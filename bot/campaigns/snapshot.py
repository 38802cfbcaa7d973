"""A campaign at one revision."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from bot.campaigns.desk import Desk
from bot.campaigns.formats.saving import json_size, read_report
from bot.store.rows import CampaignRow, Entry
from engine.campaign.rulebook import rulebook_of
from engine.campaign.state import Position, State
from engine.core.report import Actor, Report
from engine.core.saved import encode
from engine.domains import rules as domain_rules
from engine.packs.library import has_large_packs, rules_for
from engine.settlement.state import Stage

LARGE_JSON, MANY_ORDERS = 500_000, 1000
"""Past these, going through a state or a report is too much for the event loop."""
STAGE_NUMBERS = {
    Stage.RETURN: 0,
    Stage.SALVAGE: 1,
    Stage.UPKEEP: 2,
    Stage.EVENT: 3,
    Stage.ACTIONS: 4,
    Stage.MONTH: 5,
    Stage.CARE: 6,
    Stage.BARGAINS: 7,
    Stage.OFFERS: 8,
    Stage.VOTE: 9,
    Stage.DEPLOY: 10,
    Stage.ENDED: 11,
}
"""Posted buttons hold these, so a new stage takes a new number wherever it comes."""


def stamp_of(state: State, desk: Desk) -> str:
    """The moment that a button belongs to."""
    return f"{desk.epoch}.{state.phase}.{STAGE_NUMBERS[state.stage]}"


class Snapshot(Position):
    """Shared between readers, so nothing may change its state or desk. A `Draft` has copies to change."""

    def __init__(self, row: CampaignRow, state: State, desk: Desk) -> None:
        super().__init__(state, rules_for(state))
        self.row = row
        self.desk = desk
        self.rulebook = rulebook_of(state, self.rules)
        self.spare_state: State | None = None
        self.spare_desk: Desk | None = None
        """The copies that were read back before its commit. The next draft takes them."""

    @cached_property
    def domain_position(self) -> domain_rules.Position:
        """The same state, under the domain rules."""
        return domain_rules.Position(self.state, self.rules.domains)

    @property
    def large(self) -> bool:
        state = self.state
        orders = sum(len(sheet.orders) for sheet in state.orders.values())
        return json_size(self.row.state) > LARGE_JSON or orders > MANY_ORDERS or has_large_packs(state)

    @cached_property
    def stamp(self) -> str:
        return stamp_of(self.state, self.desk)

    def same_epoch(self, stamp: str) -> bool:
        return stamp.partition(".")[0] == str(self.desk.epoch)

    def seat_name(self, seat: int | None) -> str:
        return "Keeper" if seat is None else self.desk.seats[seat].name

    def holder_name(self, seat: int | None, holder: int) -> str:
        """Who held the seat when something was logged."""
        return "Keeper" if seat is None else self.desk.seats[seat].held_by(holder).name

    @property
    def unclaimed(self) -> list[int]:
        """Players' and co-GMs' seats that an import left empty."""
        empty = [(number, seat) for number, seat in self.desk.seats.items() if seat.user is None]
        return [number for number, seat in empty if seat.gm or number in self.state.players]


def are_long(entries: Iterable[Entry]) -> bool:
    return sum(len(entry.report) + len(entry.undo or b"") for entry in entries) > LARGE_JSON


@lru_cache(maxsize=4)
def shared_report(saved: str) -> Report:
    """For reading only. Every ruler is sent a part of one month's report, which is parsed once."""
    return read_report(saved)


def journal_entry(
    campaign_id: int,
    revision: int,
    interaction_id: int | None,
    at: float,
    phase: int,
    seat: int | None,
    kind: str,
    report: Report,
) -> Entry:
    saved = encode(report)
    # Whatever is stored is read back first.
    read_report(saved)
    audiences = dict.fromkeys(
        each
        for s in report.sections
        for each in ([s.audience] if isinstance(s.audience, str) else ["gm", *s.audience])
    )
    return Entry(
        *(campaign_id, revision, interaction_id, at, phase, seat, kind),
        report=saved.decode(),
        audience=_between_spaces(audiences),
        subjects=_between_spaces(report.subjects),
    )


def _between_spaces(things: Iterable[object]) -> str:
    return "".join(f" {thing} " for thing in things)


def audiences_of(viewer: Actor) -> tuple[str, ...] | None:
    """What a journal filter needs in order to leave out all that this viewer may not see."""
    return None if viewer.gm else ("table", str(viewer.seat))

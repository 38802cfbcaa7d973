"""A campaign at one revision."""

from functools import cached_property

from pydantic import TypeAdapter

from bot.campaigns.desk import Desk
from bot.store.rows import CampaignRow
from engine.core.report import Report
from engine.settlement.rules import Position, Rules
from engine.settlement.state import Campaign, Stage

REPORTS = TypeAdapter(Report)
_STAGE_NUMBERS = {stage: number for number, stage in enumerate(Stage)}


def stamp_of(state: Campaign, desk: Desk) -> str:
    """The moment that a button belongs to."""
    return f"{desk.epoch}.{state.phase}.{_STAGE_NUMBERS[state.stage]}"


class Snapshot(Position):
    """Shared between readers, so nothing may change it. A `Draft` has copies to change."""

    def __init__(self, row: CampaignRow, state: Campaign, desk: Desk, rules: Rules) -> None:
        super().__init__(state, rules)
        self.row = row
        self.desk = desk

    @classmethod
    def parse(cls, row: CampaignRow, rules: Rules) -> "Snapshot":
        return cls(row, Campaign.model_validate_json(row.state), Desk.model_validate_json(row.desk), rules)

    @cached_property
    def stamp(self) -> str:
        return stamp_of(self.state, self.desk)

    def same_epoch(self, stamp: str) -> bool:
        return stamp.partition(".")[0] == str(self.desk.epoch)

    def seat_name(self, seat: int | None) -> str:
        return "Keeper" if seat is None else self.desk.seats[seat].name

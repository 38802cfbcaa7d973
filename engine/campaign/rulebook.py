"""Which rulebook a campaign plays, and the answers of one that plays both."""

from collections.abc import Collection, Iterator

from engine.campaign.state import CampaignRules, State
from engine.core.errors import Refusal
from engine.core.report import Actor, Section
from engine.core.rulebook import Rulebook, Wait
from engine.core.turn import Command, Position
from engine.domains.planning.ordering import GiveOrder
from engine.domains.rulebook import DomainRulebook
from engine.settlement.rulebook import SettlementRulebook


class JoinedRulebook(SettlementRulebook):
    """The settlement's phase, with a month after its actions."""

    actions = (*SettlementRulebook.actions, GiveOrder)

    def __init__(self, state: State, rules: CampaignRules) -> None:
        super().__init__(Position(state, rules))
        self.state = state
        self.domains = DomainRulebook(Position(state, rules.domains))

    def choices(self, gms: list[int]) -> Iterator[Wait]:
        yield from super().choices(gms)
        yield from self.domains.choices(gms)

    def deadline_for(self, real_dice: bool) -> str | None:
        return self.domains.month_or_battles() if self.state.in_month else super().deadline_for(real_dice)

    def at_deadline(self, rolling: list[int]) -> Command:
        return self.domains.at_deadline(rolling) if self.state.in_month else super().at_deadline(rolling)

    def check_undo(self, command: Command | None, rolled: bool) -> None:
        if isinstance(command, self.actions) and self.state.locked:
            raise Refusal("This month's orders are locked, so only the GM can undo what led to them.")
        super().check_undo(command, rolled)

    def problems(self, seats: Collection[int] | None) -> Iterator[str]:
        yield from super().problems(seats)
        yield from self.domains.problems(seats)

    def sheets(self, viewer: Actor) -> Iterator[Section]:
        yield from super().sheets(viewer)
        yield from self.domains.sheets(viewer)

    def played_by(self, seat: int) -> list[str]:
        return [*super().played_by(seat), *self.domains.played_by(seat)]


def rulebook_of(state: State, rules: CampaignRules) -> Rulebook:
    if state.home is None:
        return DomainRulebook(Position(state, rules.domains))
    if state.domains is None:
        return SettlementRulebook(Position(state, rules))
    return JoinedRulebook(state, rules)

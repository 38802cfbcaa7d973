"""The sheets that end a chronicle."""

from collections.abc import Iterator

from engine.campaign.state import Position
from engine.core import turn
from engine.core.report import Actor, Section
from engine.domains.pages.sheets import SHEETS, gazetteer
from engine.domains.planning.sight import Commons, Sight
from engine.settlement.pages.sheets import memorial_sheet, settlement_sheet


def closing_sheets(position: Position, viewer: Actor) -> Iterator[Section]:
    state = position.state
    if state.home:
        yield from (settlement_sheet(position), memorial_sheet(position))
    if state.domains:
        domain_position = turn.Position(state, position.rules.domains)
        yield gazetteer(Commons(domain_position))
        for domain in state.domains.domains.values() if viewer.gm else state.domains.ruled_by(viewer.seat):
            # The GM has every domain's own sheets, so has no need of what each knows of the rest.
            tabs = [draw for key, (_, draw) in SHEETS.items() if not (viewer.gm and key == "rivals")]
            yield from (draw(Sight(domain_position, domain.id)) for draw in tabs)

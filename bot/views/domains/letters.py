"""The secret part of a report, for one reader, a message at a time."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card, pack, section_embeds
from bot.views.common.results import with_name
from bot.views.common.screen import PRIMARY, Screen, button, paged, route
from bot.views.common.status import deadline_line
from bot.views.domains.sheets import leave_panel
from engine.core.report import Actor, Report, Section
from engine.domains.month.resolution import awaiting_leave


def secrets_for(report: Report, viewer: Actor) -> list[Section]:
    return [section for section in report.seen_by(viewer) if section.audience != "table"]


def letter(campaign: Snapshot, report: Report, at: float, viewer: Actor, page: int = 0) -> Screen:
    state, sections, ruling = (
        campaign.state,
        secrets_for(report, viewer),
        bool(campaign.state.ruled_by(viewer.seat)),
    )
    if (
        viewer.gm
        and not report.month
        and any(each.audience == "gm" for each in sections)
        and awaiting_leave(campaign.domain_position)
    ):
        return leave_panel(campaign)
    if ruling:
        # A GM who also rules reads their own domain's report first.
        sections.sort(key=lambda each: each.audience == "gm" or viewer.seat not in each.audience)
    embeds = [embed for section in sections for embed in section_embeds(with_name(campaign, section))]
    ordering = ruling and not (state.ending or state.locked or state.home)
    if ordering and (deadline := deadline_line(campaign)):
        embeds.insert(0, card(f"Orders for month {state.world.month}"))
        embeds[0].description = deadline
    nothing = card("Nothing was written for you", "/domain shows how things stand.")
    shown, arrows = paged(
        pack(embeds or [nothing]), page, lambda to: route(campaign, "letter", at, to), size=1
    )
    buttons = [button("Give orders", route(campaign, "orders"), PRIMARY)] if ordering else []
    return Screen(shown[0], [arrows, buttons])

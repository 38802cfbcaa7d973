"""The secret part of a report, for one reader, a message at a time."""

from bot.campaigns.snapshot import Snapshot
from bot.views.embeds import card, pack, section_embeds
from bot.views.results import with_name
from bot.views.screen import PRIMARY, Screen, button, paged, route
from engine.core.report import Actor, Report, Section


def secrets_for(report: Report, viewer: Actor) -> list[Section]:
    return [section for section in report.seen_by(viewer) if section.audience != "table"]


def letter(campaign: Snapshot, report: Report, at: float, viewer: Actor, page: int = 0) -> Screen:
    # A GM who also rules reads their own domain's report first.
    sections = sorted(
        secrets_for(report, viewer), key=lambda s: s.audience == "gm" or viewer.seat not in s.audience
    )
    if not campaign.ruled_by(viewer.seat):
        sections = secrets_for(report, viewer)
    embeds = [embed for section in sections for embed in section_embeds(with_name(campaign, section))]
    messages = pack(embeds or [card("Nothing was written for you")])
    shown, arrows = paged(messages, page, lambda to: route(campaign, "letter", at, to), size=1)
    rules = bool(campaign.ruled_by(viewer.seat)) and not (
        campaign.state.ending or campaign.state.locked or campaign.state.home
    )
    return Screen(shown[0], [arrows, [button("Give orders", route(campaign, "orders"), PRIMARY)] * rules])

"""/me: everything that waits for one person."""

from collections.abc import Callable

from bot.campaigns.snapshot import Snapshot
from bot.campaigns.waiting import waits
from bot.views.common.embeds import card
from bot.views.common.screen import PRIMARY, ROW_SIZE, Screen, button, paged, route
from bot.views.common.status import deadline_line
from bot.views.common.text import escape
from engine.core.names import listing
from engine.domains.month.resolution import awaiting_leave


def waiting_on(campaign: Snapshot, seat: int | None) -> list[str]:
    # Not one of the waits, since those can ping, and a ping would tell the table of a plot.
    asked = seat in campaign.desk.gms and awaiting_leave(campaign.domain_position)
    things = [wait.title for wait in waits(campaign) if seat in wait.everyone]
    return [*things, "Your leave for an order, in /gm override"] if asked else things


def agenda(campaigns: list[Snapshot], user: int, page: int, turn_to: Callable[[int], str]) -> Screen:
    due = [(campaign, waiting_on(campaign, campaign.desk.seat_of(user))) for campaign in campaigns]
    due = [(campaign, things) for campaign, things in due if things]
    if not due:
        calm = (
            "Nothing waits for you in any of your campaigns." if campaigns else "You are in no campaign yet."
        )
        return Screen([card("All quiet", calm)])
    shown, arrows = paged(due, page, turn_to, ROW_SIZE)
    embed = card("Waiting for you")
    embed.description = "\n\n".join(
        f"**{escape(campaign.state.name)}** in <#{campaign.row.channel_id}>\n"
        f"{escape(listing(things, most=4))}\n{deadline_line(campaign)}".strip()
        for campaign, things in shown
    )
    opening = [button(campaign.state.name, route(campaign, "attend"), PRIMARY) for campaign, _ in shown]
    return Screen([embed], [opening, arrows])

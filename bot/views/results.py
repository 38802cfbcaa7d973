"""What the channel is told: results, followed by the board or a line of it."""

from collections.abc import Iterable

import discord
from msgspec.structs import replace

from bot.campaigns.snapshot import Snapshot
from bot.views.board import board, board_rows, waiting_for
from bot.views.embeds import pack, section_embeds
from bot.views.screen import Screen
from engine.core.report import ONLOOKER, Actor, Report, Section


def title_of(campaign: Snapshot, section: Section) -> str:
    return section.title if section.seat is None else f"{section.title} {campaign.seat_name(section.seat)}"


def with_name(campaign: Snapshot, section: Section) -> Section:
    return section if section.seat is None else replace(section, title=title_of(campaign, section))


def report_embeds(campaign: Snapshot, report: Report, seat: int | None, viewer: Actor) -> list[discord.Embed]:
    embeds = [
        embed for section in report.seen_by(viewer) for embed in section_embeds(with_name(campaign, section))
    ]
    if embeds and report.on_behalf_of is not None:
        embeds[0].set_author(
            name=f"{campaign.seat_name(seat)}, for {campaign.seat_name(report.on_behalf_of)}"
        )
    return embeds


def announcement(
    campaign: Snapshot, reports: Iterable[tuple[Report, int | None]], pings: Iterable[int]
) -> list[Screen]:
    """The messages for these results, each given with the seat that caused it."""
    reports = list(reports)
    embeds = [embed for report, seat in reports for embed in report_embeds(campaign, report, seat, ONLOOKER)]
    users = [user for seat in pings if (user := campaign.desk.seats[seat].user)]
    state = campaign.state
    if (
        users
        or not embeds
        or state.blocker
        or not (state.home and state.begun)
        or any(r.show_board for r, _ in reports)
    ):
        whole = board(campaign)
        embeds, rows = embeds + whole.embeds, whole.rows
    else:
        # Between one player's choice and the next, a footer keeps the channel short on a phone.
        footer = " · ".join(filter(None, (embeds[-1].footer.text, waiting_for(campaign))))
        embeds[-1].set_footer(text=footer or None)
        rows = [row[:1] for row in board_rows(campaign)[:1]]
        if (
            campaign.desk.rolls_for_gm
            or campaign.unclaimed
            or any(prompt.seat is None for prompt in state.prompts)
        ):
            rows = board_rows(campaign)
    *earlier, last = pack(embeds)
    return [*map(Screen, earlier), Screen(last, rows, users)]

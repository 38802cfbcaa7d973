"""What the channel is told: results, followed by the board or a line of it."""

from collections.abc import Iterable

import discord
from msgspec.structs import replace

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import (
    MESSAGE_EMBEDS,
    MESSAGE_LIMIT,
    MESSAGE_TEXT,
    card,
    embed_width,
    most_width,
    pack,
    section_embeds,
)
from bot.views.common.screen import MESSAGE_PINGS, Screen
from bot.views.common.text import clip, width
from bot.views.rulebooks import board, views_of
from bot.views.settlement.board import BOARD_TEXT, waiting_for
from engine.core.report import ONLOOKER, Actor, Report, Section

NAMES_ROOM = 256
BOARD_ROOM = BOARD_TEXT + 400
"""With its title, the campaign's name and the treasury."""


def title_of(campaign: Snapshot, section: Section) -> str:
    if section.seat is None:
        return section.title
    return f"{section.title} {campaign.holder_name(section.seat, section.holder)}"


def who_acted(campaign: Snapshot, report: Report, seat: int | None) -> str:
    name = campaign.holder_name(seat, report.by_holder or 0)
    if report.by_holder is None and report.rerolled:
        # Format 1 logged a reroll under the seat whose roll it was.
        return f"The GM, for {name}"
    if report.on_behalf_of is None:
        return name
    return f"{name}, for {campaign.holder_name(report.on_behalf_of, report.for_holder)}"


def with_name(campaign: Snapshot, section: Section) -> Section:
    return section if section.seat is None else replace(section, title=title_of(campaign, section))


def report_embeds(campaign: Snapshot, report: Report, seat: int | None, viewer: Actor) -> list[discord.Embed]:
    embeds = [
        embed for section in report.seen_by(viewer) for embed in section_embeds(with_name(campaign, section))
    ]
    if embeds and report.on_behalf_of is not None:
        embeds[0].set_author(name=who_acted(campaign, report, seat))
    return embeds


def _names_people(report: Report) -> bool:
    return report.on_behalf_of is not None or any(section.seat is not None for section in report.sections)


def _room_for(embed: discord.Embed) -> int:
    """The most that it can take, whatever the people named in its title and above it are called."""
    names = 2 * NAMES_ROOM if embed.author.name else NAMES_ROOM
    return names + width(f"{embed.description or ''}{embed.footer.text or ''}")


def _needs_board(campaign: Snapshot, reports: list[tuple[Report, int | None]]) -> bool:
    state = campaign.state
    footer_will_do = views_of(campaign).footer_board and state.begun and not state.blocker
    return not footer_will_do or any(r.show_board for r, _ in reports)


def _short_ending(campaign: Snapshot, last: Screen) -> None:
    """Between one player's choice and the next, a footer keeps the channel short on a phone."""
    embed = last.embeds[-1]
    room = MESSAGE_LIMIT - min(most_width(last.embeds), MESSAGE_TEXT)
    waiting = clip(waiting_for(campaign), room - len(" · "))
    embed.set_footer(text=" · ".join(filter(None, (embed.footer.text, waiting))) or None)
    last.rows = views_of(campaign).board_rows(campaign)
    unaddressed = any(prompt.seat is None for prompt in campaign.state.prompts)
    if not (campaign.desk.rolls_for_gm or campaign.unclaimed or unaddressed):
        last.rows = [row[:1] for row in last.rows[:1]]


def announcement(
    campaign: Snapshot, reports: Iterable[tuple[Report, int | None]], pings: Iterable[int]
) -> list[Screen]:
    """The messages for these results, each given with the seat that caused it.

    Where one message ends depends only on the reports and the number of pings, so a later try matches.
    """
    reports, seats = list(reports), list(pings)
    embeds = [embed for report, seat in reports for embed in report_embeds(campaign, report, seat, ONLOOKER)]
    measure = _room_for if any(_names_people(report) for report, _ in reports) else embed_width
    screens = [Screen(each) for each in pack(embeds, measure) if each]
    groups = [
        [user for seat in seats[start : start + MESSAGE_PINGS] if (user := campaign.desk.seats[seat].user)]
        for start in range(0, len(seats), MESSAGE_PINGS)
    ]
    if screens and not any(groups) and not _needs_board(campaign, reports):
        _short_ending(campaign, screens[-1])
        return screens
    screens += [Screen([card("The board below is for you too")], pings=users) for users in groups[1:]]
    whole = board(campaign)
    whole.pings = groups[0] if groups else []
    if screens and not groups[1:]:
        last = screens[-1].embeds
        if len(last) < MESSAGE_EMBEDS and sum(map(measure, last)) + BOARD_ROOM <= MESSAGE_TEXT:
            whole.embeds[:0] = screens.pop().embeds
    return [*screens, whole]

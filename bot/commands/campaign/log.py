"""/log and /chronicle."""

from collections.abc import Iterable
from typing import Literal

import discord
from discord import app_commands

from bot.campaigns.formats.exporting import fit
from bot.campaigns.snapshot import audiences_of, shared_report
from bot.commands.settlement.lookups import living_and_dead
from bot.interactions.clicks import on_click
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Asking, Count, Name, suggests
from bot.store.journal import Filter
from bot.store.rows import Entry
from bot.views.campaign.chronicle import chronicle as write_chronicle
from bot.views.campaign.chronicle import file_name
from bot.views.campaign.log import (
    GROUPS,
    PAGE_ENTRIES,
    dice_tally,
    entries_page,
    groups_in,
    kinds_in,
    ledger_page,
    visible,
)
from bot.views.common.embeds import card, pack, section_embeds
from bot.views.common.results import with_name
from bot.views.common.screen import Screen, paged, route
from bot.views.common.sheets import sheet_page
from bot.views.rulebooks import views_of
from engine.core.errors import Refusal
from engine.core.names import match

View = Literal["entries", "treasury", "dice"]
ANY = -1
NOT_LOGGED = "That entry is not in the log."


def _names(asking: Asking) -> list[str]:
    return list(dict.fromkeys(living_and_dead(asking.found).values()))


@slash_command(
    description="Who did what, with the dice. Or the treasury line by line, or a tally of the dice"
)
@app_commands.describe(
    view="What to show", phase="Only this phase or month", pilot="Only this pilot", kind="Only this kind"
)
@app_commands.autocomplete(
    pilot=suggests(_names), kind=suggests(lambda asking: groups_in(asking.found).values())
)
async def log(
    context: Context,
    view: View = "entries",
    phase: Count | None = None,
    pilot: Name | None = None,
    kind: Name | None = None,
) -> None:
    everyone = living_and_dead(context.campaign)
    subject = ANY
    if pilot:
        subject = await context.work_out(lambda: match(pilot, everyone, everyone.__getitem__, "pilot"))
    names = groups_in(context.campaign)
    group = list(GROUPS).index(match(kind, names, names.__getitem__, "kind of entry")) if kind else ANY
    await show_log(context, view, ANY if phase is None else phase, subject, group, 0)


@on_click("log", "anyone", lasting=True)
async def show_log(context: Context, view: View, phase: int, subject: int, group: int, page: int) -> None:
    campaign, viewer, journal = context.campaign, context.actor, context.client.campaigns.store.journal
    money = views_of(campaign).treasury(campaign).stat
    which = Filter(
        audiences_of(viewer),
        phase=None if phase == ANY else phase,
        subject=None if subject == ANY else subject,
        subject_name=campaign.state.name_of(subject),
        kinds=None if group == ANY else kinds_in(list(GROUPS)[group]),
        holding={"entries": "", "treasury": f'"stat":"{money}"', "dice": '"kind":"rolled"'}[view],
        with_undone=view == "entries",
    )

    def turn_to(to: int) -> str:
        return route(campaign, "log", view, phase, subject, group, to)

    if view == "dice":
        tally = await context.through_log(which, lambda entries: dice_tally(viewer, entries))
        await context.show(sheet_page(tally, page, turn_to))
        return
    size, draw = (PAGE_ENTRIES, entries_page) if view == "entries" else (2 * PAGE_ENTRIES, ledger_page)
    entries = await journal.latest(campaign.row.id, which, page * size, size + 1)
    await context.draw(lambda: draw(campaign, viewer, entries, page, turn_to), entries)


def _in_full(context: Context, entry: Entry) -> list[list[discord.Embed]]:
    sections = visible(shared_report(entry.report), context.actor)
    if not sections:
        raise Refusal(NOT_LOGGED)
    return pack(embed for each in sections for embed in section_embeds(with_name(context.campaign, each)))


@on_click("log_entry", "anyone", lasting=True)
async def show_entry(context: Context, at: float, page: int | None = None) -> None:
    campaign = context.campaign
    which = Filter(audiences_of(context.actor))
    entry = await context.client.campaigns.store.journal.made_at(campaign.row.id, which, at)
    if entry is None:
        raise Refusal(NOT_LOGGED)
    messages = await context.work_out(lambda: _in_full(context, entry), [entry])
    shown, arrows = paged(messages, page or 0, lambda to: route(campaign, "log_entry", at, to), size=1)
    await (context.reply.private if page is None else context.show)(Screen(shown[0], [arrows]))


@slash_command(description="The whole campaign so far, as a Markdown file")
async def chronicle(context: Context) -> None:
    campaign, viewer = context.campaign, context.actor

    def write(entries: Iterable[Entry]) -> tuple[bytes, str]:
        return fit(write_chronicle(campaign, viewer, entries), "md", context.interaction.filesize_limit)

    data, ending = await context.through_log(Filter(audiences_of(viewer), with_undone=False), write)
    note = "It includes your GM's notes." if viewer.gm else ""
    embed = card(f"The chronicle of {campaign.state.name}", note)
    await context.show(Screen([embed], files={file_name(campaign, "chronicle", ending): data}))

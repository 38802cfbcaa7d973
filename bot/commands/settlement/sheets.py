"""Commands that only look: the board and the sheets."""

from collections.abc import Callable

from bot.interactions.clicks import on_click
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.membership import still_open_to_user
from bot.views.common.agenda import agenda, waiting_on
from bot.views.common.embeds import card, pack
from bot.views.common.prompts import has_panel, seat_panel, signed_by
from bot.views.common.screen import Screen, button, route
from bot.views.common.sheets import sheet_page
from bot.views.rulebooks import board
from engine.core.names import listing
from engine.core.report import Section
from engine.settlement.pages.sheets import memorial_sheet, pilot_sheet, settlement_sheet
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.rules import Position

_SHEETS: dict[str, Callable[[Position], Section]] = {
    "settlement": settlement_sheet,
    "memorial": memorial_sheet,
}


@slash_command(description="Show where the table stands and what comes next")
async def phase(context: Context) -> None:
    screen = board(context.campaign)
    await (context.reply.private if context.actor.seat is None else context.reply.public)(screen)


@on_click("page", "anyone", lasting=True)
async def show_sheet(context: Context, sheet: str, page: int = 0) -> None:
    campaign = context.campaign
    await context.draw(
        lambda: sheet_page(_SHEETS[sheet](campaign), page, lambda to: route(campaign, "page", sheet, to))
    )


@on_click("pilot", "anyone", lasting=True)
async def show_pilot(context: Context, pilot_id: int, page: int = 0) -> None:
    campaign = context.campaign
    pilot = find_pilot(campaign, pilot_id)
    screen = sheet_page(pilot_sheet(campaign, pilot), page, lambda to: route(campaign, "pilot", pilot_id, to))
    if context.actor.gm or context.actor.seat == pilot.seat:
        screen.rows.append([button("Gear and loot", route(campaign, "gear", pilot_id))])
    await context.show(screen)


@slash_command(description="Show the settlement's sheet")
async def settlement(context: Context) -> None:
    await show_sheet(context, "settlement")


@slash_command(description="Show the memorial wall")
async def memorial(context: Context) -> None:
    await show_sheet(context, "memorial")


@slash_command(description="All that waits for you. In a DM, across all your campaigns")
async def me(context: Context) -> None:
    await (attend_to if context.found else show_agenda)(context)


@on_click("agenda", "anyone")
async def show_agenda(context: Context, page: int = 0) -> None:
    user = context.interaction.user.id
    seated = await context.client.campaigns.seated_in(user, context.interaction.guild_id)
    playing = [campaign for campaign in seated if campaign.row.channel_id is not None]
    if context.reply.in_dm:
        playing = await still_open_to_user(context, playing)
    screen = agenda(playing, user, page, lambda to: route(None, "agenda", to))
    # A campaign's buttons work in its own channel and in DMs, so elsewhere the links must do.
    await context.show(screen if context.reply.in_dm else Screen(screen.embeds, screen.rows[1:]))


@on_click("attend", lasting=True)
async def attend_to(context: Context) -> None:
    campaign, seat = context.campaign, context.require_seat()
    things, own, home = waiting_on(campaign, seat), has_panel(campaign, seat), campaign.state.home
    pilots = [pilot for pilot in home.pilots if pilot.seat == seat] if home else []
    if not things and pilots and not context.reply.in_dm:
        await show_pilot(context, pilots[0].id)
        return
    screen = (
        signed_by(campaign, seat_panel(campaign, seat))
        if own and not campaign.state.blocker
        else board(campaign)
    )
    if things[1:] or (things and campaign.state.domains and not own):
        screen.embeds = pack([card("Waiting for you", listing(things, most=8)), *screen.embeds])[-1]
    await context.reply.private(screen)

"""Commands that only look: the board and the sheets."""

from collections.abc import Callable

from discord import app_commands

from bot.commands.clicks import on_click
from bot.commands.context import Context
from bot.commands.guard import answered
from bot.views.board import board
from bot.views.prompts import prompts_for, seat_panel
from bot.views.screen import button, route
from bot.views.sheets import sheet_page
from engine.core.report import Section
from engine.settlement.pilots import find_pilot
from engine.settlement.rules import Position
from engine.settlement.sheets import memorial_sheet, pilot_sheet, settlement_sheet

_SHEETS: dict[str, Callable[[Position], Section]] = {
    "settlement": settlement_sheet,
    "memorial": memorial_sheet,
}


@app_commands.command(description="Show where the table stands and what comes next")
@answered
async def phase(context: Context) -> None:
    screen = board(context.campaign)
    await (context.reply.private if context.actor.seat is None else context.reply.public)(screen)


@on_click("page", "anyone", lasting=True)
async def show_sheet(context: Context, sheet: str, page: int = 0) -> None:
    campaign = context.campaign
    await context.show(
        sheet_page(_SHEETS[sheet](campaign), page, lambda to: route(campaign, "page", sheet, to))
    )


@on_click("pilot", "anyone", lasting=True)
async def show_pilot(context: Context, pilot_id: int, page: int = 0) -> None:
    campaign = context.campaign
    pilot = find_pilot(campaign, pilot_id)
    screen = sheet_page(pilot_sheet(campaign, pilot), page, lambda to: route(campaign, "pilot", pilot_id, to))
    if context.actor.gm or context.actor.seat == pilot.seat:
        screen.rows.append([button("Gear and loot", route(campaign, "gear", pilot_id))])
    await context.show(screen)


@app_commands.command(description="Show the settlement's sheet")
@answered
async def settlement(context: Context) -> None:
    await show_sheet(context, "settlement")


@app_commands.command(description="Show the memorial wall")
@answered
async def memorial(context: Context) -> None:
    await show_sheet(context, "memorial")


@app_commands.command(description="Show what is waiting for you, or else your pilot")
@answered
async def me(context: Context) -> None:
    campaign, seat = context.campaign, context.require_seat()
    own = [pilot for pilot in campaign.state.settlement.pilots if pilot.seat == seat]
    if prompts_for(campaign, seat):
        await context.show(seat_panel(campaign, seat))
    elif own and not campaign.state.blocker:
        await show_pilot(context, own[0].id)
    else:
        await context.show(board(campaign))

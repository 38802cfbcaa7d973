"""Moving a campaign in from paper, from the set-up panel."""

from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.views.common.screen import MENU_SIZE
from bot.views.settlement.paper_import import listed_milestones, paper_panel, pilot_form, settlement_form
from engine.settlement.gm.paper_import import CopyMilestones, CopyPilot, CopySettlement
from engine.settlement.pages.sheets import pilot_sheet, settlement_sheet
from engine.settlement.pilots.pilots import find_pilot


@on_click("paper", "gm")
async def open_panel(context: Context, page: int = 0) -> None:
    await context.show(paper_panel(context.campaign, page))


@on_click("copy_settlement", "gm")
async def ask_for_settlement(context: Context) -> None:
    await context.reply.form(settlement_form(context.campaign))


@on_form("copy_settlement", "gm")
async def copy_settlement(context: Context) -> None:
    await context.play(
        CopySettlement.model_validate(context.fields),
        then=lambda now: paper_panel(now, copied=settlement_sheet(now)),
    )


@on_click("copy_milestones", "gm")
async def copy_milestones(context: Context, *ticked: str) -> None:
    # What the menu could not show was not unticked.
    listed = listed_milestones(context.campaign)
    unlisted = [key for key in context.campaign.state.settlement.milestones if key not in listed]
    await context.play(CopyMilestones(earned=[*unlisted, *ticked]), then=paper_panel)


@on_click("copy_pilot", "gm")
async def ask_for_pilot(context: Context, pilot_id: int) -> None:
    await context.reply.form(pilot_form(context.campaign, find_pilot(context.campaign, pilot_id)))


@on_form("copy_pilot", "gm")
async def copy_pilot(context: Context, pilot_id: int) -> None:
    campaign, fields = context.campaign, context.fields
    page = campaign.state.settlement.pilots.index(find_pilot(campaign, pilot_id)) // MENU_SIZE
    await context.play(
        CopyPilot.model_validate(fields | {"pilot": pilot_id, "bargain": fields.get("bargain") == "yes"}),
        then=lambda now: paper_panel(now, page, pilot_sheet(now, find_pilot(now, pilot_id))),
    )

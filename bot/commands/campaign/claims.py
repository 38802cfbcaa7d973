"""Claiming a seat after an import, and the GM's answer."""

from bot.campaigns.seats import claims
from bot.campaigns.snapshot import Snapshot
from bot.interactions.clicks import on_click
from bot.interactions.confirming import confirm
from bot.interactions.context import Context
from bot.views.campaign.seats import claim_menu, claims_panel, own_claim_panel
from bot.views.common.embeds import card
from bot.views.common.screen import Screen
from engine.core.errors import Refusal


async def _show_free_seats(context: Context, page: int) -> None:
    campaign = context.campaign
    if context.actor.seat in campaign.state.players:
        raise Refusal("You already have a seat. If it is the wrong one, /campaign leave can give it back.")
    if not campaign.unclaimed:
        raise Refusal(f"Every seat is taken. {campaign.state.way_in}")
    own = campaign.desk.claim_of(context.interaction.user.id)
    await context.show(own_claim_panel(campaign, own) if own else claim_menu(campaign, page))


@on_click("claim", "anyone", lasting=True)
async def claim(context: Context, seat: int | None = None, page: int = 0) -> None:
    if not seat:
        await _show_free_seats(context, page)
        return

    def waiting(campaign: Snapshot) -> Screen:
        own = campaign.desk.claim_of(context.interaction.user.id)
        return own_claim_panel(campaign, own) if own else Screen([card("The seat is yours")])

    await context.change(lambda draft: claims.ask(draft, seat, context.interaction.user.name), waiting)


@on_click("withdraw_claim", "anyone")
async def withdraw(context: Context, campaign_id: int) -> None:
    """Finds its campaign itself, since an archived one has no channel to be clicked in."""
    context.found = await context.client.campaigns.by_id(campaign_id)
    done = card("Your claim is withdrawn", "The seat is as it was.")
    await context.change(claims.withdraw, lambda _: Screen([done]))


@on_click("claims", "gm", lasting=True)
async def show_claims(context: Context, page: int = 0) -> None:
    await context.show(claims_panel(context.campaign, page))


@on_click("answer_claim", "gm", lasting=True)
async def answer(context: Context, claim_id: int, approved: bool) -> None:
    await confirm(
        context,
        lambda campaign: any(each.id == claim_id for each in campaign.desk.claims),
        lambda draft: claims.answer(draft, claim_id, approved),
        claims_panel,
        then=claims_panel,
    )

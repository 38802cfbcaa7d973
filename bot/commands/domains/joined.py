"""What only a campaign that plays both rulebooks needs: turning domains on, and an envoy's errand."""

from discord import app_commands

from bot.commands.gm.world import Seed
from bot.interactions.clicks import on_click
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.views.common.embeds import card
from bot.views.common.screen import Screen, option_menu, route
from engine.campaign.crossings import OpenDiplomacy
from engine.campaign.joining import TurnOnDomains
from engine.core.questions import Option, open_prompt
from engine.domains.founding import MAX_DOMAINS


@slash_command(description="GM: make the settlement a domain on a map, with rivals, orders and war")
@app_commands.describe(
    rivals="How many other domains there are", seed="The same seed gives the same map. Keep it secret"
)
async def domains(
    context: Context, rivals: app_commands.Range[int, 0, MAX_DOMAINS - 1] = 2, seed: Seed | None = None
) -> None:
    await context.play(TurnOnDomains(seed=seed, rivals=rivals))


@on_click("envoys", "gm", lasting=True)
async def ask_who_sent(context: Context, prompt_id: int, page: int = 0) -> None:
    campaign = context.campaign
    open_prompt(campaign, prompt_id)
    senders = [Option(str(d.id), d.name) for d in campaign.state.world.domains.values() if not d.shared]
    about = "They propose peace, an alliance or trade, as things stand. /gm domain founds another sender."
    rows = option_menu(
        "Who sent the envoy?",
        senders,
        route(campaign, "envoy", prompt_id),
        page,
        lambda to: route(campaign, "envoys", prompt_id, to),
    )
    await context.show(Screen([card("Open diplomacy", about)], rows))


@on_click("envoy", "gm", lasting=True)
async def open_diplomacy(context: Context, prompt_id: int, sender: int) -> None:
    await context.play(OpenDiplomacy(prompt=prompt_id, sender=sender))

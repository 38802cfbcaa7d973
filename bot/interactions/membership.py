"""A DM reaches a campaign only while its user is on the campaign's server."""

from bot.campaigns.snapshot import Snapshot
from bot.delivery.faults import DISCORD_FAULTS
from bot.delivery.members import is_member, unseat
from bot.interactions.context import Context
from engine.core.errors import Refusal


async def _is_on_server(context: Context, guild_id: int) -> bool:
    try:
        return await is_member(context.client, guild_id, context.interaction.user.id)
    except DISCORD_FAULTS:
        raise Refusal(
            "Discord would not say whether you are on that campaign's server. "
            "Try again, or use the campaign's channel."
        ) from None


async def unseat_absent(context: Context, campaign: Snapshot, user: int) -> bool:
    """So that the table does not wait for them. Its only GM keeps the seat."""
    client = context.client
    if campaign.desk.gms == [campaign.desk.seat_of(user)]:
        return False
    outcome = await unseat(client.campaigns, campaign, user)
    client.courier.deliver(outcome.owed)
    client.timekeeper.watch(outcome)
    return True


async def require_member(context: Context, campaign: Snapshot) -> None:
    """Whoever has gone leaves the campaign too."""
    if await _is_on_server(context, campaign.row.guild_id):
        return
    context.forget()
    gone = f"You are no longer on the server where {campaign.state.name} is played"
    if await unseat_absent(context, campaign, context.interaction.user.id):
        raise Refusal(f"{gone}, so you have left it, and your Discord id and name are erased from it.")
    raise Refusal(f"{gone}. Its managers can take it over with /campaign recover.")


async def still_open_to_user(context: Context, campaigns: list[Snapshot]) -> list[Snapshot]:
    """Those on servers that the user is still on. They leave the others."""
    servers = {campaign.row.guild_id for campaign in campaigns}
    present = {guild_id for guild_id in servers if await _is_on_server(context, guild_id)}
    for campaign in campaigns:
        if campaign.row.guild_id not in present:
            await unseat_absent(context, campaign, context.interaction.user.id)
    return [campaign for campaign in campaigns if campaign.row.guild_id in present]

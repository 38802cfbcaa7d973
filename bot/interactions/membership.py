"""A DM reaches a campaign only while its user is on the campaign's server."""

from bot.campaigns.snapshot import Snapshot
from bot.delivery.faults import DISCORD_FAULTS
from bot.delivery.members import is_member, unseat
from bot.interactions.context import Context
from engine.core.errors import Refusal


async def require_member(context: Context, campaign: Snapshot) -> None:
    """Whoever has gone leaves the campaign too, so that the table does not wait for them."""
    client, user = context.client, context.interaction.user.id
    try:
        if await is_member(client, campaign.row.guild_id, user):
            return
    except DISCORD_FAULTS:
        raise Refusal(
            "Discord would not say whether you are on that campaign's server. "
            "Try again, or use the campaign's channel."
        ) from None
    context.forget()
    gone = f"You are no longer on the server where {campaign.state.name} is played"
    if campaign.desk.gms == [campaign.desk.seat_of(user)]:
        raise Refusal(f"{gone}. Its managers can take it over with /campaign recover.")
    outcome = await unseat(client.campaigns, campaign, user)
    client.courier.deliver(outcome.owed)
    client.timekeeper.watch(outcome)
    raise Refusal(f"{gone}, so you have left it, and your Discord id and name are erased from it.")

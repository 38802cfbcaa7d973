"""Whether someone is still on a campaign's server.

Discord tells of a member's going only under a privileged intent, and a DM's interaction names no server.
Fetching one member needs no intent. An interaction in the server is proof enough, and costs no call.
"""

import discord

from bot.campaigns.changing import Outcome
from bot.campaigns.draft import Caller
from bot.campaigns.seats import seating
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot

UNKNOWN_MEMBER = 10007


async def is_member(client: discord.Client, guild_id: int, user: int) -> bool:
    """Any other answer than Discord's own no is raised, so that an outage unseats nobody."""
    # DMs come to the first shard, whose process may not hold the server.
    guild = client.get_guild(guild_id) or await client.fetch_guild(guild_id, with_counts=False)
    try:
        await guild.fetch_member(user)
    except discord.NotFound as error:
        if error.code != UNKNOWN_MEMBER:
            raise
        return False
    return True


async def unseat(campaigns: Campaigns, campaign: Snapshot, user: int) -> Outcome:
    keeper = Caller(0, "Keeper", discord.utils.utcnow(), in_channel=False)
    return await campaigns.change(campaign, keeper, lambda draft: seating.remove_absent(draft, user))

"""The bot: its parts, its start and its orderly stop."""

import asyncio
import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, cast

import discord

from bot.campaigns.service import Campaigns
from bot.commands.tree import Tree
from bot.delivery.catching_up import CatchingUp
from bot.delivery.courier import Courier
from bot.delivery.timekeeper import Timekeeper
from bot.interactions.clicks import dispatch
from bot.interactions.context import KeeperClient
from bot.store.store import Store
from bot.workers.workshop import Workshop
from engine.campaign.state import load_campaign_rules

DRAIN_SECONDS = 25
PERMISSIONS = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)


class Keeper(KeeperClient):
    def __init__(self, database_url: str, shard_count: int | None, shards: Sequence[int]) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
            shard_ids=cast(list[int], list(shards) or None),
        )
        self.tree = Tree(self)
        self.campaigns = Campaigns(Store(database_url), load_campaign_rules())
        self.courier = Courier(self, self.campaigns)
        self.timekeeper = Timekeeper(self.campaigns, self.courier)
        self.catching_up = CatchingUp(self.campaigns.upgrader, self.timekeeper)
        self.workshop = Workshop()
        self.in_hand = set()
        self.closing = False

    async def setup_hook(self) -> None:
        await self.campaigns.store.open()
        if self._serves(0):
            await self._sync_if_changed()
            self.catching_up.sweep()
        self.courier.sweep()

    def _serves(self, guild_id: int) -> bool:
        return not self.shard_ids or (guild_id >> 22) % (self.shard_count or 1) in self.shard_ids

    async def _sync_if_changed(self) -> None:
        """Discord limits how many commands a bot may create in a day."""
        commands = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = sha256(json.dumps([self.application_id, commands], sort_keys=True).encode()).hexdigest()
        if await self.campaigns.store.fact("commands") != digest:
            await self.tree.sync()
            await self.campaigns.store.set_fact("commands", digest)

    async def on_ready(self) -> None:
        """A server may have removed or re-added the bot while it was down. An outage removes no server."""
        known = set(filter(self._serves, await self.campaigns.store.guilds()))
        present = {guild.id for guild in self.guilds}
        await self.timekeeper.servers_changed(present=known & present, gone=known - present)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.timekeeper.servers_changed(present=[guild.id])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.timekeeper.servers_changed(gone=[guild.id])

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        await dispatch(interaction)

    @property
    def invite_url(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def close(self) -> None:
        """Finish the interactions in hand and the messages owed for them, then let go of everything."""
        self.closing = True
        try:
            async with asyncio.timeout(DRAIN_SECONDS):
                if self.in_hand:
                    await asyncio.wait(self.in_hand)
                await self.catching_up.close()
                await self.timekeeper.close()
                await self.courier.close()
        except TimeoutError:
            pass  # What is still owed stays in the outbox for the next start.
        await super().close()
        await self.campaigns.store.close()


def create_bot(database_url: str, shard_count: int | None = 1, shards: Sequence[int] = ()) -> Keeper:
    """The bot, not yet started. It migrates the database and syncs its commands on start."""
    return Keeper(database_url, shard_count, shards)

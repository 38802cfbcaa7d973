"""Posting in one channel, so that a second try adds nothing and a refused message holds up no other."""

import logging
from dataclasses import replace
from hashlib import blake2b

import discord

from bot.delivery import faults
from bot.store.outbox import Outbox
from bot.views.common.screen import Screen

CLOSED = 0
"""Stored in place of a user's DM channel while the last DM to them has failed for good."""
log = logging.getLogger(__name__)


class Poster:
    def __init__(self, client: discord.Client, channel_id: int) -> None:
        self._channel = client.get_partial_messageable(channel_id)
        self.has_posted = False

    async def post(self, screen: Screen, identity: str) -> None:
        """Post a message, or as much of it as Discord takes. Raises what is wrong with the channel.

        `identity` must be the same at each try of this message, and belong to no other.
        """
        try:
            await self._send(screen, identity)
        except discord.HTTPException as error:
            if not faults.may_be_the_message(error):
                raise
            log.warning("Discord refused a message in channel %s: %s", self._channel.id, error)
            if len(screen.embeds) == 1:
                await self._withhold(screen, identity)
                return
            *earlier, last = screen.embeds
            pieces = [*(Screen([embed]) for embed in earlier), replace(screen, embeds=[last])]
            for number, piece in enumerate(pieces):
                await self.post(piece, f"{identity} piece {number}")

    async def _withhold(self, screen: Screen, identity: str) -> None:
        """Post a notice in its place, without the buttons or the pings if they are what is refused."""
        notices = [faults.withheld(screen.rows, screen.pings)]
        if any(screen.rows):
            notices.append(faults.withheld([], screen.pings))
        if screen.pings:
            notices.append(faults.withheld([], []))
        for notice in notices:
            try:
                await self._send(notice, f"{identity} withheld")
            except discord.HTTPException as error:
                # An unknown refusal that even a bare notice meets is about the channel after all.
                unknown = error.code not in faults.CONTENT_REFUSED
                if not faults.may_be_the_message(error) or (unknown and notice is notices[-1]):
                    raise
            else:
                return

    async def _send(self, screen: Screen, identity: str) -> None:
        # For a few minutes, Discord answers a repeated nonce with the earlier message.
        nonce = blake2b(f"{self._channel.id} {identity}".encode(), digest_size=12).hexdigest()
        try:
            await self._channel.send(**screen.payload(), nonce=nonce)
        except discord.NotFound as error:
            if error.code != faults.ALREADY_DELETED:
                raise
        self.has_posted = True


async def send_dm(client: discord.Client, outbox: Outbox, user: int, screen: Screen, identity: str) -> None:
    known = await outbox.dm_channel(user)
    channel_id = known or (await client.create_dm(discord.Object(user))).id
    await Poster(client, channel_id).post(screen, identity)
    if channel_id != known:
        await outbox.remember_dm_channel(user, channel_id)

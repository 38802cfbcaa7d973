"""Answering one interaction exactly once, in time, and as privately as it should be."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.delivery.faults import DISCORD_FAULTS
from bot.views.common.embeds import BOARD_COLOUR, card
from bot.views.common.screen import Screen

DEFER_SECONDS = 1.5
log = logging.getLogger(__name__)


class Reply:
    def __init__(self, interaction: discord.Interaction[Any], check: Callable[[], Awaitable[None]]) -> None:
        """`check` runs before anything is said, and raises if it should not be."""
        self._interaction = interaction
        self._check = check
        self._lock = asyncio.Lock()
        self._timer = asyncio.get_running_loop().call_later(DEFER_SECONDS, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        self._thinking = False
        self.deferred = False
        message = interaction.message
        self.in_dm = interaction.guild_id is None
        self.on_panel = message is not None and (self.in_dm or message.flags.ephemeral)
        """The click was on a message that only the user sees."""
        self.on_public = message is not None and not self.on_panel

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        async with self._lock:
            if self._interaction.response.is_done():
                return
            # Privately, because nobody knows yet whether the answer is an error.
            thinking = self._interaction.message is None
            try:
                await self._interaction.response.defer(ephemeral=True, thinking=thinking)
            except DISCORD_FAULTS as error:
                log.warning("Could not defer interaction %s: %s", self._interaction.id, error)
            else:
                self._thinking, self.deferred = thinking, True

    async def finish(self) -> None:
        self._timer.cancel()
        if self._deferring is not None:
            await self._deferring

    async def private(self, screen: Screen) -> None:
        """A new message for the user alone."""
        await self._check()
        async with self._lock:
            await self._send(screen, ephemeral=True)

    async def public(self, screen: Screen) -> None:
        """A new message for the channel."""
        await self._check()
        async with self._lock:
            if self._thinking:
                # The first follow-up would replace the private placeholder, and stay private.
                await self._send(Screen([card("Done")]), ephemeral=True)
            await self._send(screen, ephemeral=False)

    async def _send(self, screen: Screen, ephemeral: bool) -> None:
        interaction = self._interaction
        if self._thinking:
            await interaction.edit_original_response(**screen.payload(edit=True))
            self._thinking = False
        elif interaction.response.is_done():
            await interaction.followup.send(**screen.payload(), ephemeral=ephemeral)
        else:
            await interaction.response.send_message(**screen.payload(), ephemeral=ephemeral)

    async def update(self, screen: Screen) -> None:
        """Rewrite the message that was clicked."""
        await self._check()
        async with self._lock:
            if self._interaction.response.is_done():
                await self._interaction.edit_original_response(**screen.payload(edit=True))
            else:
                await self._interaction.response.edit_message(**screen.payload(edit=True))

    async def panel(self, screen: Screen) -> None:
        """In place of the user's own panel, or else as a new one."""
        await (self.update(screen) if self.on_panel else self.private(screen))

    @property
    def bare_board(self) -> int:
        """The id of the public message that was clicked, if it holds nothing but a board. Otherwise 0."""
        message = self._interaction.message
        return message.id if message and self.on_public and not self.without_board() else 0

    def without_board(self) -> list[discord.Embed]:
        """The embeds of the clicked message that are history, not its board."""
        message = self._interaction.message
        embeds = message.embeds if message else []
        return [embed for embed in embeds if embed.colour is None or embed.colour.value != BOARD_COLOUR]

    async def form(self, modal: discord.ui.Modal) -> None:
        await self._check()
        async with self._lock:
            if not self._interaction.response.is_done():
                await self._interaction.response.send_modal(modal)
                return
        await self.private(Screen([card("That took too long to open", "Please press the button again.")]))

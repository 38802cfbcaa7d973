"""A result that its own interaction's reply posts, and how to learn afterwards whether it did."""

from dataclasses import dataclass

import discord

from bot.delivery import faults
from bot.delivery.reply import Reply
from bot.store.rows import Entry, Owed
from bot.views.common.screen import Screen

Words = tuple[tuple[str | None, str | None], ...]
"""The title and the description of each embed of a message."""


@dataclass(slots=True)
class DirectReply:
    owed: Owed
    posted: int = 0
    complete: bool = False
    in_doubt: bool = False
    """Discord may have posted one message more than `posted` says."""

    async def post(self, reply: Reply, screens: list[Screen]) -> None:
        """Leaves a message that Discord refuses, and those after it, to the courier."""
        for screen in screens:
            # An edit notifies nobody.
            rewrites = self.owed.reply and not self.posted and not screen.pings
            self.in_doubt = True
            try:
                await (reply.update(screen) if rewrites else reply.public(screen))
            except discord.HTTPException as error:
                self.in_doubt = not faults.is_refusal(error) or error.code == faults.ALREADY_ANSWERED
                if error.code in faults.CONTENT_REFUSED:
                    return
                raise
            self.posted, self.in_doubt = self.posted + 1, False
        self.complete = True


def _words(embeds: list[discord.Embed]) -> Words:
    return tuple((embed.title, embed.description) for embed in embeds)


async def count_posted(channel: discord.PartialMessageable, row: Owed, entry: Entry, first: Screen) -> int:
    """How many of a result's messages its reply is seen to have posted. `first` is the first of them."""
    # A set, since discord.py may post a follow-up twice when it is answered with a 5xx.
    made = {
        _words(message.embeds)
        async for message in channel.history(after=discord.Object(entry.interaction_id or 0))
        if message.interaction_metadata
        and message.interaction_metadata.id == entry.interaction_id
        and not message.flags.ephemeral
    }
    if row.reply and not first.pings:
        # A rewritten message does not say which interaction rewrote it, but it held only a board before.
        clicked = await channel.fetch_message(row.reply)
        if _words(clicked.embeds[:1]) == _words(first.embeds[:1]):
            return len(made) + 1
    return len(made)

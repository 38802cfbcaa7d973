"""What Discord's errors mean for a message, and what to tell people about them."""

import aiohttp
import discord

from bot.views.common.embeds import card
from bot.views.common.screen import Row, Screen

DISCORD_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
"""What a call to Discord can raise through no fault of Keeper's. A dropped connection is no OSError."""
DMS_CLOSED = (50007, 50278)
CONTENT_REFUSED = (20009, 40005, 50006, 50035, 200000, 200001, 240000)
"""A malformed message, or one that a filter or AutoMod blocks. It would be refused again."""
ALREADY_ANSWERED = 40060
"""Also what discord.py's second try of a reply is told, when the first arrived and its answer did not."""
ALREADY_DELETED = 10008
"""The answer to a repeated nonce, when someone has deleted the first message."""
PATIENT_ATTEMPTS = 2
"""How often a message is put off before Keeper makes do with a worse way of sending it."""

_ELSEWHERE = "/campaign restore in another channel takes the campaign there."
_PERMISSIONS = "Give Keeper View Channel, Send Messages and Embed Links there."
_LOCKED = "The thread is locked. Unlock it."
CHANNEL_ADVICE = {
    10003: f"The channel has been deleted. {_ELSEWHERE}",
    50001: _PERMISSIONS,
    50013: f"{_PERMISSIONS} In a thread it needs Send Messages in Threads.",
    50083: _LOCKED,
    160005: _LOCKED,
}


def code_of(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_refusal(error: Exception) -> bool:
    """Discord said no, as opposed to being busy or out of reach."""
    return isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429


def may_be_the_message(error: discord.HTTPException) -> bool:
    """A refusal that is not known to be about the channel, the recipient or Keeper's own token."""
    elsewhere = error.code in CHANNEL_ADVICE or error.code in DMS_CLOSED or error.status == 401
    return is_refusal(error) and not elsewhere


def cannot_post(code: int) -> Screen:
    kept = "Nothing is lost: Keeper keeps trying, and /log has every result."
    return Screen([card("Keeper cannot post in the campaign's channel", CHANNEL_ADVICE[code], kept)])


def withheld(rows: list[Row], pings: list[int]) -> Screen:
    """Its text holds nothing that anyone typed, since that may be what was refused."""
    advice = "It is saved. /log has it, and /phase shows where the table stands."
    return Screen([card("Discord would not take a result", advice)], rows, pings)

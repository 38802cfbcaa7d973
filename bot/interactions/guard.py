"""Wraps every handler, so that no interaction goes unanswered whatever goes wrong."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

import discord
from discord import app_commands
from discord.utils import MISSING

from bot.campaigns.service import AlreadyApplied, Stale
from bot.delivery.faults import DISCORD_FAULTS
from bot.interactions.context import Context, NoCampaign
from bot.views.common.embeds import card, pack, refusal_card
from bot.views.common.prompts import has_panel, seat_panel
from bot.views.common.screen import PRIMARY, Screen, button, route
from bot.views.rulebooks import board
from engine.core.errors import OutOfTurn, Refusal

SlashCommand = app_commands.Command[Any, ..., Any]
log = logging.getLogger(__name__)


def _command(interaction: discord.Interaction[Any]) -> str:
    return interaction.command.qualified_name if interaction.command else "click"


async def attend(interaction: discord.Interaction[Any], work: Callable[[Context], Awaitable[None]]) -> None:
    context = Context(interaction)
    done = asyncio.get_running_loop().create_future()
    context.client.in_hand.add(done)
    began, failed = time.monotonic(), False
    try:
        try:
            await _work_or_refuse(context, work)
        except Stale:
            context.forget()
            await _work_or_refuse(context, work)
    except Exception:
        failed = True
        await _apologise(context)
    finally:
        if context.client.observe:
            context.client.observe(_command(interaction), time.monotonic() - began, failed)
        await context.reply.finish()
        # A context and its reply refer to each other, so its campaign would wait for the cycle collector.
        context.forget()
        context.client.in_hand.discard(done)
        done.set_result(None)


async def _work_or_refuse(context: Context, work: Callable[[Context], Awaitable[None]]) -> None:
    try:
        if context.client.closing:
            raise Refusal("Keeper is restarting. Nothing has changed; try again in a moment.")
        if context.client.pace:
            context.client.pace.admit(context.interaction.user.id, context.server)
        await work(context)
    except AlreadyApplied:
        log.info("Interaction %s was already applied", context.interaction.id)
    except Refusal as refusal:
        await _explain(context, refusal)


def slash_command(
    *, description: str, name: str = MISSING, extras: dict[Any, Any] = MISSING
) -> Callable[[Callable[..., Awaitable[None]]], SlashCommand]:
    """Make a slash command from a handler, which gets the channel's campaign if it has one."""

    def declare(handler: Callable[..., Awaitable[None]]) -> SlashCommand:
        @wraps(handler)
        async def callback(interaction: discord.Interaction[Any], /, **options: Any) -> None:
            async def work(context: Context) -> None:
                if interaction.guild_id and interaction.channel_id:
                    context.found = await context.load(interaction.channel_id, by_channel=True)
                await handler(context, **options)

            await attend(interaction, work)

        return app_commands.command(name=name, description=description, extras=extras)(callback)

    return declare


def start_button() -> list[Any]:
    return [button("Start a campaign", route(None, "start"), PRIMARY)]


async def _explain(context: Context, refusal: Refusal) -> None:
    if isinstance(refusal, NoCampaign) and not context.reply.in_dm:
        await context.reply.private(Screen([card("No campaign here", str(refusal))], [start_button()]))
    elif isinstance(refusal, OutOfTurn) and context.found:
        # The copy in hand may be the very one that a faster click has just outdated.
        campaign = await context.client.campaigns.by_id(context.found.row.id) or context.found
        seat = campaign.desk.seat_of(context.interaction.user.id)
        own = context.reply.in_dm or (context.reply.on_panel and has_panel(campaign, seat))
        screen = seat_panel(campaign, seat) if own else board(campaign)
        screen.embeds = pack([refusal_card(str(refusal)), *screen.embeds])[0]
        await context.show(screen)
    else:
        await context.reply.private(Screen([refusal_card(str(refusal))]))


async def _apologise(context: Context) -> None:
    reference = f"{context.interaction.id:x}"
    about = {
        "reference": reference,
        "command": _command(context.interaction),
        "guild": context.interaction.guild_id,
        "campaign": context.found and context.found.row.id,
    }
    log.exception("Interaction failed, reference %s", reference, extra=about)
    context.forget()
    outcome = "Your change was saved: see /phase." if context.applied else "Nothing was changed. Try again."
    advice = f"If it keeps happening, give whoever hosts Keeper the reference {reference}."
    try:
        await context.reply.private(
            Screen([card("Something went wrong in Keeper", outcome, advice, tone="bad")])
        )
    except DISCORD_FAULTS as error:
        log.warning("Could not report the failure %s: %s", reference, error)

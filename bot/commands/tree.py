"""Every slash command, and where each may be used."""

from typing import Any

import discord
from discord import app_commands

from bot.commands import (
    actions,
    battle,
    campaign,
    claims,
    custody,
    deadlines,
    dice,
    gm,
    gm_lists,
    homecoming,
    joined,
    log,
    missions,
    month,
    orders,
    outlook,
    packs,
    paper,
    pilots,
    prompts,
    realm,
    reference,
    seats,
    sheets,
    steering,
    steps,
    undo,
    world,
)
from bot.commands.context import Context
from bot.commands.guard import attend
from engine.core.errors import Refusal

# Importing these registers their click handlers, and their subcommands of /campaign and /gm.
__all__ = [
    "Tree",
    "claims",
    "custody",
    "gm_lists",
    "joined",
    "paper",
    "prompts",
    "seats",
    "steering",
    "world",
]

AnyCommand = app_commands.Command[Any, ..., Any] | app_commands.Group

IN_SERVERS: list[AnyCommand] = [
    campaign.group,
    pilots.group,
    sheets.phase,
    homecoming.return_,
    steps.upkeep,
    actions.action,
    actions.gear,
    steps.care,
    missions.mission,
    sheets.settlement,
    sheets.memorial,
    month.month,
    undo.undo,
    log.log,
    log.chronicle,
    outlook.forecast,
    outlook.history,
    deadlines.group,
    pilots.dms,
    gm.group,
    packs.group,
]
ANYWHERE: list[AnyCommand] = [
    steps.salvage,
    steps.event,
    dice.roll,
    dice.check,
    battle.battle,
    orders.order,
    realm.domain,
    realm.map_,
    sheets.me,
    reference.rules,
    reference.odds,
    reference.help_,
]


class Tree(app_commands.CommandTree[Any]):
    def __init__(self, client: discord.Client) -> None:
        super().__init__(client, allowed_installs=app_commands.AppInstallationType(guild=True, user=False))
        for command in (*IN_SERVERS, *ANYWHERE):
            command.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=command in ANYWHERE, private_channel=False
            )
            self.add_command(command)

    async def on_error(
        self, interaction: discord.Interaction[Any], error: app_commands.AppCommandError
    ) -> None:
        """Handlers answer their own errors, so this sees only what went wrong before one ran."""

        async def explain(context: Context) -> None:
            if isinstance(error, app_commands.TransformerError):
                raise Refusal(
                    "Keeper cannot use that. Pick a member of this server, or a text channel "
                    "or open thread that Keeper can see."
                )
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("That command has changed. Reload Discord and try again.")
            raise error

        await attend(interaction, explain)

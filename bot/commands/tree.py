"""Every slash command, and where each may be used."""

import logging
from typing import Any

import discord
from discord import app_commands

from bot.commands import actions, campaign, dice, gm, homecoming, missions, pilots, prompts, sheets, steps
from bot.commands.context import Context
from bot.commands.guard import attend
from engine.core.errors import Refusal

# `prompts` has click handlers but no slash command.
__all__ = ["Tree", "prompts"]

AnyCommand = app_commands.Command[Any, ..., Any] | app_commands.Group
log = logging.getLogger(__name__)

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
    sheets.me,
    pilots.dms,
    gm.group,
]
ANYWHERE: list[AnyCommand] = [steps.salvage, steps.event, dice.roll]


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
                raise Refusal("One of those options is not usable. A player must be a member of this server.")
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("That command has changed. Reload Discord and try again.")
            raise error

        await attend(interaction, explain)

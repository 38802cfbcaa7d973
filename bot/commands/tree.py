"""Every slash command, and where each may be used."""

from typing import Any

import discord
from discord import app_commands

from bot.commands import dice, prompts, reference
from bot.commands.campaign import claims, deadlines, log, packs, seats, setup, transfer, undo
from bot.commands.domains import battle, joined, month, orders
from bot.commands.domains import sheets as domain_sheets
from bot.commands.gm import flow, lists, paper_import, world
from bot.commands.gm import sheets as gm_sheets
from bot.commands.settlement import actions, forecast, mission_report, missions, pilots, sheets, steps
from bot.interactions.context import Context
from bot.interactions.guard import attend
from engine.core.errors import Refusal

# Importing these registers their click handlers, and their subcommands of /campaign and /gm.
__all__ = [
    "Tree",
    "claims",
    "flow",
    "joined",
    "lists",
    "paper_import",
    "prompts",
    "seats",
    "transfer",
    "world",
]

AnyCommand = app_commands.Command[Any, ..., Any] | app_commands.Group

IN_SERVERS: list[AnyCommand] = [
    setup.group,
    pilots.group,
    sheets.phase,
    mission_report.return_,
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
    forecast.forecast,
    forecast.history,
    deadlines.group,
    pilots.dms,
    gm_sheets.group,
    packs.group,
]
ANYWHERE: list[AnyCommand] = [
    steps.salvage,
    steps.event,
    dice.roll,
    dice.check,
    battle.battle,
    orders.order,
    domain_sheets.domain,
    domain_sheets.map_,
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

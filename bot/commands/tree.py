"""Every slash command, and where each may be used."""

from typing import Any

import discord
from discord import app_commands

from bot.commands import dice, reference
from bot.commands.campaign import deadlines, log, packs, seats, setup, transfer, undo
from bot.commands.domains import battle, joined, month, orders
from bot.commands.domains import sheets as domain_sheets
from bot.commands.gm import flow, lists, world
from bot.commands.gm import sheets as gm_sheets
from bot.commands.settlement import actions, forecast, mission_report, missions, pilots, sheets, steps
from bot.interactions.context import Context
from bot.interactions.guard import SlashCommand, attend
from engine.core.errors import Refusal
from engine.core.registry import import_all

# Click handlers register themselves, and some are in modules that have no slash command.
import_all("bot.commands")

AnyCommand = SlashCommand | app_commands.Group


def group(name: str, description: str, *commands: SlashCommand) -> app_commands.Group:
    parent = app_commands.Group(name=name, description=description)
    for command in commands:
        parent.add_command(command)
    return parent


IN_SERVERS: list[AnyCommand] = [
    group(
        "campaign",
        "Start and run this channel's campaign",
        setup.create,
        setup.setup,
        setup.end,
        transfer.export,
        transfer.import_,
        transfer.move,
        transfer.archive,
        transfer.restore,
        transfer.delete,
        joined.domains,
        seats.leave,
        seats.recover,
    ),
    group("pilot", "Create and look after pilots", pilots.add, pilots.show, pilots.pay, pilots.bargains),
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
    group(
        "deadline",
        "Time limits for play by post",
        deadlines.set_,
        deadlines.pause,
        deadlines.resume,
        deadlines.off,
    ),
    pilots.dms,
    group(
        "gm",
        "The GM's corrections and rulings",
        gm_sheets.set_,
        gm_sheets.give,
        gm_sheets.injure,
        gm_sheets.item,
        gm_sheets.rename,
        lists.add,
        lists.remove,
        world.world,
        world.domain,
        world.hex_,
        world.order_,
        world.result,
        seats.cogm,
        seats.hand,
        seats.retire,
        seats.seat,
        seats.dismiss,
        flow.skip,
        flow.reopen,
        flow.override,
        flow.story,
        flow.act,
        flow.vote,
    ),
    group(
        "pack",
        "House rules: add, list, export and remove content packs",
        packs.add,
        packs.list_,
        packs.remove,
        packs.export,
        packs.switches,
    ),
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

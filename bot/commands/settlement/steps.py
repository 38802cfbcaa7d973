"""The steps that take one press: /salvage, /upkeep, /event and /care."""

from discord import app_commands

from bot.commands.dice import roll_without_campaign
from bot.interactions.clicks import on_click
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import FACES_HELP, Faces
from engine.core.turn import Command
from engine.settlement.steps.care import Care
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.mission_report import Salvage
from engine.settlement.steps.offers import GenerateOffers, OpenVote, WithdrawOffers
from engine.settlement.steps.upkeep import Upkeep


@slash_command(description="Step 1: roll for salvage and share out the loot")
@app_commands.describe(dice=FACES_HELP)
async def salvage(context: Context, dice: Faces | None = None) -> None:
    await (
        context.play(Salvage(), dice) if context.found else roll_without_campaign(context, "salvage", dice)
    )


@slash_command(description="Step 2: collect income and pay upkeep")
@on_click("upkeep")
async def upkeep(context: Context) -> None:
    await context.play(Upkeep())


@slash_command(description="Step 3: roll the settlement event")
@app_commands.describe(dice=FACES_HELP)
async def event(context: Context, dice: Faces | None = None) -> None:
    await (context.play(Event(), dice) if context.found else roll_without_campaign(context, "event", dice))


@slash_command(description="Step 5: roll for recovery and Grit, and offer Flesh Bargains")
@app_commands.describe(
    dice="Faces of real dice: recoveries, then Grit checks. Type one to be asked for the rest"
)
async def care(context: Context, dice: Faces | None = None) -> None:
    await context.play(Care(), dice)


def _button_plays(verb: str, command: Command) -> None:
    @on_click(verb)
    async def press(context: Context) -> None:
        await context.play(command)


_button_plays("salvage", Salvage())
_button_plays("event", Event())
_button_plays("care", Care())
_button_plays("move_on", MoveOn())
_button_plays("generate", GenerateOffers())
_button_plays("open_vote", OpenVote())
_button_plays("withdraw", WithdrawOffers())

"""Rolls that save nothing: /roll, /check, and the tables where there is no campaign."""

import secrets

from discord import app_commands

from bot.commands.settlement.lookups import any_pilot, check_bonuses
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.interactions.guard import slash_command, start_button
from bot.interactions.lookups import Faces, Name, Text
from bot.views.common.embeds import card, section_embeds
from bot.views.common.forms import faces_form
from bot.views.common.prompts import dice_card
from bot.views.common.screen import PRIMARY, Screen, button, route
from engine.core.dice.rolling import Dice, read_faces
from engine.core.errors import NeedDice, Refusal
from engine.core.names import clean, number, tidy
from engine.core.report import Section
from engine.domains.pages.reference import single_check
from engine.settlement.pages.table_rolls import roll_table


@slash_command(description="Roll any dice, such as 2d6+3, d100 or 4d6kh3")
@app_commands.describe(
    dice="What to roll", label="What it is for", faces="Faces of real dice, to have them added up instead"
)
async def roll(context: Context, dice: Text, label: Name | None = None, faces: Faces | None = None) -> None:
    source = Dice(secrets.token_bytes(32), read_faces(faces) if faces else ())
    name = clean(label, "label") if label else "Roll"
    try:
        rolled = source.roll(tidy(dice), "", name)
    except NeedDice as need:
        raise Refusal(
            f"The faces run out with {need.count}d{need.sides} to go. Type one for each die."
        ) from None
    source.check_all_used()
    section = Section(f"{name}: {number(rolled.total)}", lines=[rolled])
    await context.reply.public(Screen(section_embeds(section)))


@slash_command(description="Roll 1d20 against a DC, and grade it Failure, Easy, Moderate or Hard")
@app_commands.describe(
    dc="The DC",
    modifier="What is added to the die",
    dice="The face of a real d20",
    pilot="Whose bonuses to use, if not your own",
)
@app_commands.autocomplete(pilot=any_pilot)
async def check(
    context: Context,
    dc: app_commands.Range[int, -100, 1000],
    modifier: app_commands.Range[int, -1000, 1000] = 0,
    dice: Faces | None = None,
    pilot: Name | None = None,
) -> None:
    source = Dice(secrets.token_bytes(32), read_faces(dice) if dice else ())
    section = single_check(context.rules.domains, source, dc, modifier, check_bonuses(context, pilot))
    source.check_all_used()
    await context.reply.public(Screen(section_embeds(section)))


async def roll_without_campaign(
    context: Context, table: str, typed: str | None, roll_rest: bool = False
) -> None:
    faces = read_faces(typed) if typed else []
    try:
        report = roll_table(context.rules, table, Dice(secrets.token_bytes(32), faces, roll_rest=roll_rest))
    except NeedDice as need:
        # With nowhere to save them, the faces so far ride in the buttons.
        so_far = " ".join(map(str, faces))
        buttons = [
            button("Enter dice", route(None, "loose_faces", table, so_far, need.count, need.sides), PRIMARY),
            button("Roll the rest", route(None, "loose", table, so_far)),
        ]
        await context.show(Screen([dice_card(str(need), faces)], [buttons]))
        return
    embeds = [embed for section in report.sections for embed in section_embeds(section)]
    embeds[-1].set_author(name="No campaign here, so nothing is saved")
    screen = Screen(embeds, [] if context.reply.in_dm else [start_button()])
    if context.reply.on_panel:
        await context.reply.update(Screen([card("Done")]))
    await context.reply.public(screen)


@on_click("loose", "anyone")
async def roll_the_rest(context: Context, table: str, so_far: str) -> None:
    await roll_without_campaign(context, table, so_far, roll_rest=True)


@on_click("loose_faces", "anyone")
async def ask_for_faces(context: Context, table: str, so_far: str, count: int, sides: int) -> None:
    await context.reply.form(faces_form(route(None, "loose", table, so_far), f"{count}d{sides}"))


@on_form("loose", "anyone")
async def add_faces(context: Context, table: str, so_far: str) -> None:
    await roll_without_campaign(context, table, f"{so_far} {context.fields['faces']}")

"""/campaign: creating a campaign, setting it up and ending it."""

from typing import Literal

import discord
from discord import app_commands

from bot.campaigns.draft import Draft
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Count, Figure, Name, key_of, playable_factions, read_number
from bot.views.campaign.setup import DICE_MODES
from bot.views.common.embeds import card
from bot.views.common.forms import form, menu_field, text_field
from bot.views.common.screen import Screen, choice, route
from bot.views.rulebooks import board, setup_panel
from bot.views.settlement.setup import SHEET_FIGURES, faction_choices, listed_buildings
from engine.campaign.joining import FoundBoth, Founding
from engine.campaign.state import RulebookChoice
from engine.core.errors import Refusal
from engine.core.names import listing
from engine.domains.founding import FoundWorld
from engine.packs.commands import FoundWithPack
from engine.packs.library import HUNDRED
from engine.settlement.founding import BeginAtMission, Found, SetSheet
from engine.settlement.steps.progress import EndCampaign


def require_may_start(context: Context) -> tuple[int, int]:
    """The server and channel, once it is clear that this user and Keeper can both work there."""
    interaction = context.interaction
    if interaction.guild_id is None or interaction.channel_id is None:
        raise Refusal("A campaign lives in a server's channel or thread. Try it there.")
    if not interaction.permissions.manage_guild:
        raise Refusal("Starting a campaign takes the Manage Server permission. Ask someone who has it.")
    require_may_post(interaction.app_permissions, isinstance(interaction.channel, discord.Thread))
    return interaction.guild_id, interaction.channel_id


def require_may_post(allowed: discord.Permissions, in_thread: bool) -> None:
    needed = {"View Channel": allowed.view_channel, "Embed Links": allowed.embed_links}
    if in_thread:
        needed["Send Messages in Threads"] = allowed.send_messages_in_threads
    else:
        needed["Send Messages"] = allowed.send_messages
    if missing := listing(name for name, granted in needed.items() if not granted):
        raise Refusal(f"Keeper cannot post in that channel. Give it {missing} there, then try again.")


async def _found(context: Context, rulebook_choice: str, events: str, settlement: Found) -> None:
    place = require_may_start(context)
    founding: Founding | FoundWithPack
    if rulebook_choice == "domains":
        founding = FoundWorld(name=settlement.name)
    else:
        plain = FoundBoth(founding=settlement) if rulebook_choice == "both" else settlement
        founding = FoundWithPack(founding=plain, pack=HUNDRED) if events == "hundred" else plain
    await context.present(await context.client.campaigns.create(*place, context.caller, founding))


@slash_command(description="Start a campaign in this channel, with you as its GM")
@app_commands.describe(
    name="The name of the settlement, or of the world",
    rules="What it plays: a Penance settlement unless you choose otherwise",
    events="The printed table of twelve, or a hundred different events",
    credits="Starting Credits",
    scrap="Starting Scrap",
    population="Starting population",
    faction="The settlement's faction",
    salvage="The Salvage stat, before buildings",
    missions="Missions already flown, for a campaign that is moving in from paper",
)
@app_commands.autocomplete(faction=playable_factions)
async def create(
    context: Context,
    name: Name,
    credits: Figure | None = None,
    scrap: Count | None = None,
    population: Count | None = None,
    faction: Name | None = None,
    salvage: Count | None = None,
    missions: Count | None = None,
    rules: RulebookChoice = "settlement",
    events: Literal["printed", "hundred"] = "printed",
) -> None:
    given = zip(SHEET_FIGURES, (credits, scrap, population, salvage, missions), strict=True)
    figures = {key: value for key, value in given if value is not None}
    key = key_of(faction, context.rules.playable, "faction") if faction else None
    if rules == "domains" and (figures or key or events != "printed"):
        raise Refusal("Those options are a settlement's. Leave them out, and change any domain with /gm set.")
    await _found(context, rules, events, Found(name=name, faction=key, figures=figures))


@on_click("start", "anyone")
async def ask_to_start(context: Context) -> None:
    require_may_start(context)
    factions = faction_choices(context.rules, context.rules.start.faction)
    name = text_field("name", "The name of the settlement or world", required=True)
    rulebook_choice = menu_field(
        "rules",
        "What it plays",
        [
            choice("A Penance settlement", "settlement", chosen=True),
            choice("Rival domains", "domains"),
            choice("A settlement that is also a domain", "both"),
        ],
    )
    tables = [
        choice("The printed twelve", "printed", chosen=True),
        choice("A hundred different events", "hundred"),
    ]
    events = menu_field("events", "A settlement's events", tables)
    await context.reply.form(
        form(
            "Start a campaign",
            route(None, "start"),
            name,
            rulebook_choice,
            events,
            menu_field("faction", "A settlement's faction", factions),
        )
    )


@on_form("start", "anyone")
async def start(context: Context) -> None:
    name, faction = context.fields["name"], context.fields["faction"] or None
    await _found(
        context, context.fields["rules"], context.fields["events"], Found(name=name, faction=faction)
    )


@slash_command(description="GM: faction, sheet, buildings, real dice and who may join")
@on_click("setup", "gm", lasting=True)
async def setup(context: Context) -> None:
    context.require_gm("set the campaign up")
    await context.show(setup_panel(context.campaign))


@on_click("faction", "gm")
async def set_faction(context: Context, faction: str) -> None:
    await context.play(SetSheet(faction=faction), then=setup_panel)


@on_click("buildings", "gm")
async def set_buildings(context: Context, *buildings: str) -> None:
    # What the menu could not show was not unticked.
    listed = {*listed_buildings(context.rules), *buildings}
    unlisted = [key for key in context.campaign.state.settlement.buildings if key not in listed]
    await context.play(SetSheet(buildings=[*unlisted, *buildings]), then=setup_panel)


@on_click("sheet", "gm")
async def ask_for_sheet(context: Context) -> None:
    settlement, stats = context.campaign.state.settlement, context.rules.stats
    fields = [text_field(key, stats[key].name, getattr(settlement, key), limit=12) for key in SHEET_FIGURES]
    await context.reply.form(form("The settlement's sheet", route(context.campaign, "sheet"), *fields))


@on_form("sheet", "gm")
async def set_sheet(context: Context) -> None:
    typed = {key: read_number(context.fields[key], context.rules.stats[key].name) for key in SHEET_FIGURES}
    figures = {key: value for key, value in typed.items() if value is not None}
    await context.play(SetSheet(figures=figures), then=setup_panel)


@on_click("dice", "gm", lasting=True)
async def set_dice(context: Context, mode: str) -> None:
    def edit(draft: Draft) -> None:
        label, draft.desk.ask_for_dice, draft.desk.players_type_dice = DICE_MODES[mode]
        if not draft.state.setting_up:
            draft.announce("Dice", f"{label}.")

    await context.change(edit, setup_panel)


@on_click("joining", "gm", lasting=True)
async def set_joining(context: Context, is_open: bool) -> None:
    def edit(draft: Draft) -> None:
        draft.desk.open_to_join = is_open

    await context.change(edit, setup_panel)


@on_click("begin", "gm")
async def begin_at_mission(context: Context) -> None:
    await context.play(BeginAtMission())


@on_click("board", "gm", lasting=True)
async def finish_setup(context: Context) -> None:
    await context.show(Screen([card("Saved", "/campaign setup opens this again.")]))
    await context.reply.public(board(context.campaign))


@slash_command(description="GM: end the campaign, keeping its record")
async def end(context: Context) -> None:
    await context.play(EndCampaign())

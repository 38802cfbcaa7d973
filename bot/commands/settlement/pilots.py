"""/pilot and /dms: joining, and a pilot's affairs outside the steps."""

import discord
from discord import app_commands

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.seats.seating import require_may_join
from bot.commands.settlement import sheets
from bot.commands.settlement.lookups import any_pilot, own_pilots, pilot_named
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context, display_name
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Count, Name, key_of, playable_factions, require_person
from bot.views.common.embeds import card
from bot.views.common.forms import form, menu_field, text_field
from bot.views.common.screen import Screen, route
from bot.views.settlement.setup import faction_choices
from engine.settlement.pilots.bargains import AllowBargains, PayExchange
from engine.settlement.pilots.pilots import AddPilot, pilot_factions


async def _add(
    context: Context, name: str, player: discord.abc.User, faction: str | None, refugee: int | None = None
) -> None:
    def edit(draft: Draft) -> None:
        require_may_join(draft, "add your pilot with /pilot add")
        if player.id != draft.caller.user:
            draft.require_gm("add a pilot for someone else")
        seat = draft.desk.seat_for(player.id, display_name(player))
        draft.play(Request(command=AddPilot(name=name, seat=seat, faction=faction, refugee=refugee)))

    require_person(player)
    await context.change(edit)


@slash_command(description="Join with a new pilot, or as GM add one for a player")
@app_commands.describe(
    name="The pilot's name",
    player="GM: whose pilot it is",
    faction="The pilot's faction, if not the settlement's",
)
@app_commands.autocomplete(faction=playable_factions)
async def add(
    context: Context, name: Name, player: discord.Member | None = None, faction: Name | None = None
) -> None:
    key = key_of(faction, pilot_factions(context.campaign), "faction") if faction else None
    await _add(context, name, player or context.interaction.user, key)


@on_click("join", "anyone", lasting=True)
async def ask_for_pilot(context: Context, *refugee: int) -> None:
    factions = faction_choices(context.rules, context.campaign.state.settlement.faction)
    fields = text_field("name", "Name", required=True), menu_field("faction", "Faction", factions)
    await context.reply.form(form("A new pilot", route(context.campaign, "join", *refugee), *fields))


@on_form("join", "anyone", lasting=True)
async def join(context: Context, refugee: int | None = None) -> None:
    fields = context.fields
    await _add(context, fields["name"], context.interaction.user, fields["faction"] or None, refugee)


@slash_command(description="Show a pilot's sheet")
@app_commands.describe(pilot="Whose sheet, if not your own")
@app_commands.autocomplete(pilot=any_pilot)
async def show(context: Context, pilot: Name | None = None) -> None:
    await sheets.show_pilot(context, pilot_named(context, pilot).id)


@slash_command(description="Pay off a Flesh Equity debt from the treasury")
@app_commands.describe(
    amount="Credits to pay, if not all of it", pilot="Whose debt, if you have several pilots"
)
@app_commands.autocomplete(pilot=own_pilots)
async def pay(context: Context, amount: Count | None = None, pilot: Name | None = None) -> None:
    await context.play(PayExchange(pilot=pilot_named(context, pilot).id, amount=amount))


@slash_command(description="Choose whether your pilot is offered Flesh Bargains")
@app_commands.describe(offer="Whether to be asked", pilot="Which pilot, if you have several")
@app_commands.autocomplete(pilot=own_pilots)
async def bargains(context: Context, offer: bool, pilot: Name | None = None) -> None:
    await context.play(AllowBargains(pilot=pilot_named(context, pilot).id, offer=offer))


@slash_command(description="Choose whether this campaign's questions reach you by DM")
@app_commands.describe(on="False opens them in the channel instead, where only you see them")
async def dms(context: Context, on: bool) -> None:
    seat = context.require_seat()

    def edit(draft: Draft) -> None:
        draft.desk.seats[seat].dms = on

    where = "by DM" if on else "in this channel: you are mentioned, and Open shows them to you alone"
    title = f"DMs are {'on' if on else 'off'}"
    await context.change(edit, lambda _: Screen([card(title, f"Your choices will arrive {where}.")]))

"""Who sits at the table: claiming, leaving, recovering, and the GM's say in it."""

import discord
from discord import app_commands

from bot.campaigns import seating
from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.commands import campaign, gm
from bot.commands.clicks import on_click
from bot.commands.context import Context, KeeperClient, display_name
from bot.commands.gm import WHY, Reason
from bot.commands.guard import answered
from bot.commands.lookups import (
    Name,
    any_pilot,
    any_seat,
    campaign_options,
    find_option,
    pilot_named,
    require_person,
    seat_named,
    seat_options,
    suggestions,
)
from bot.views.embeds import card
from bot.views.screen import DANGER, Screen, button, option_choice, route, select
from engine.core.errors import Refusal
from engine.core.questions import Option
from engine.settlement.roster import HandPilot, Retire

UNKNOWN_MEMBER = 10007


@on_click("claim", "anyone", lasting=True)
async def claim(context: Context, seat: int | None = None) -> None:
    user, found = context.interaction.user, context.campaign
    if seat is not None:
        await context.change(lambda draft: seating.occupy(draft, seat, user.id, display_name(user)))
        return
    playing = context.actor.seat in found.state.players
    if playing or not found.unclaimed:
        raise Refusal("You already have a seat." if playing else f"Every seat is taken. {found.state.way_in}")
    free = [option_choice(option) for option in seat_options(found) if int(option.key) in found.unclaimed]
    embed = card("Claim your seat", "The table is told who takes which.")
    await context.show(Screen([embed], [select("Which is yours?", route(found, "claim"), free)]))


async def _own_campaigns(interaction: discord.Interaction[KeeperClient]) -> list[Option]:
    return campaign_options(
        await interaction.client.campaigns.seated_in(interaction.user.id, interaction.guild_id)
    )


async def _suggest_own(
    interaction: discord.Interaction[KeeperClient], typed: str
) -> list[app_commands.Choice[str]]:
    return await suggestions(typed, _own_campaigns(interaction))


@campaign.group.command(description="Leave this campaign and have your Discord id erased from it")
@app_commands.describe(name="Another of your campaigns on this server, such as an archived one")
@app_commands.autocomplete(name=_suggest_own)
@answered
async def leave(context: Context, name: Name | None = None) -> None:
    if name or context.found is None:
        own = await _own_campaigns(context.interaction)
        if not name and len(own) != 1:
            raise Refusal("There is no campaign here. To leave one elsewhere, pick it with the name option.")
        key = find_option(name, own, "campaign of yours").key if name else own[0].key
        context.found = await context.client.campaigns.by_id(int(key, 16))
    await _ask_to_vacate(context, context.require_seat(), f"Leave {context.campaign.state.name}?")


async def _ask_to_vacate(context: Context, seat: int, title: str) -> None:
    text = (
        "The seat's Discord id and name are erased, and it stops playing. What it played stays with the GM."
    )
    await context.show(
        Screen(
            [card(title, text)],
            [[button("Confirm", route(None, "vacate", context.campaign.row.id, seat), DANGER)]],
        )
    )


@on_click("vacate", "anyone")
async def vacate(context: Context, campaign_id: int, seat: int) -> None:
    """Finds its campaign itself, since an archived one has no channel to be clicked in."""
    context.found = await context.client.campaigns.by_id(campaign_id)
    context.require_seat()
    await context.change(lambda draft: seating.vacate(draft, seat))


@campaign.group.command(description="Server manager: take over a campaign whose GM has left the server")
@answered
async def recover(context: Context) -> None:
    guild, desk = context.interaction.guild, context.campaign.desk
    if guild is None or not context.interaction.permissions.manage_guild:
        raise Refusal("Recovering a campaign takes the Manage Server permission.")
    gone = set()
    for user in filter(None, (desk.seats[seat].user for seat in desk.gms)):
        try:
            await guild.fetch_member(user)
        except discord.NotFound as error:
            if error.code != UNKNOWN_MEMBER:
                raise
            gone.add(user)
    await context.change(lambda draft: seating.recover(draft, gone))


@gm.group.command(description="GM: add a co-GM, or remove one")
@app_commands.describe(member="Who", remove="Take the role away instead")
@answered
async def cogm(context: Context, member: discord.Member | discord.User, remove: bool = False) -> None:
    require_person(member)
    await context.change(lambda draft: seating.set_gm(draft, member.id, display_name(member), not remove))


@gm.group.command(description="GM: hand a pilot to another player")
@app_commands.describe(pilot="Which pilot", player="Their new player", reason=WHY)
@app_commands.autocomplete(pilot=any_pilot)
@answered
async def hand(context: Context, pilot: Name, player: discord.Member, reason: Reason | None = None) -> None:
    require_person(player)
    handed = pilot_named(context, pilot).id

    def edit(draft: Draft) -> None:
        draft.require_gm("hand a pilot over")
        seat = draft.desk.seat_for(player.id, display_name(player))
        draft.play(Request(command=HandPilot(pilot=handed, seat=seat, reason=reason or "")))

    await context.change(edit)


@gm.group.command(description="GM: retire a pilot from the roster")
@app_commands.describe(pilot="Which pilot", reason=WHY)
@app_commands.autocomplete(pilot=any_pilot)
@answered
async def retire(context: Context, pilot: Name, reason: Reason | None = None) -> None:
    await context.play(Retire(pilot=pilot_named(context, pilot).id, reason=reason or ""))


@gm.group.command(description="GM: give a player's seat, with its pilots and vote, to someone else")
@app_commands.describe(player="Whose seat", member="Who takes it")
@app_commands.autocomplete(player=any_seat)
@answered
async def seat(context: Context, player: Name, member: discord.Member) -> None:
    context.require_gm("give out seats")
    require_person(member)
    number = seat_named(context, player)
    await context.change(lambda draft: seating.occupy(draft, number, member.id, display_name(member)))


@gm.group.command(description="GM: remove a player who has gone, erasing their Discord id")
@app_commands.describe(player="Who")
@app_commands.autocomplete(player=any_seat)
@answered
async def dismiss(context: Context, player: Name) -> None:
    context.require_gm("remove a player")
    number = seat_named(context, player)
    await _ask_to_vacate(context, number, f"Remove {context.campaign.seat_name(number)}?")

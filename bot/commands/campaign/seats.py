"""Who sits at the table: leaving, recovering, and the GM's say in it."""

from collections.abc import Callable

import discord
from discord import app_commands

from bot.campaigns.desk import FORMER, Holder, Request
from bot.campaigns.draft import Draft
from bot.campaigns.seats import claims, seating
from bot.campaigns.snapshot import Snapshot
from bot.commands.gm.sheets import WHY, Reason
from bot.commands.settlement.lookups import any_pilot, pilot_named
from bot.delivery.members import is_member
from bot.interactions.clicks import on_click
from bot.interactions.confirming import confirm
from bot.interactions.context import Context, KeeperClient, display_name
from bot.interactions.guard import slash_command
from bot.interactions.lookups import (
    PICKED,
    Name,
    any_seat,
    campaign_options,
    find_option,
    mentioned,
    require_person,
    seat_named,
    seat_options,
    suggester,
    suggests,
)
from bot.interactions.membership import unseat_absent
from bot.views.campaign.seats import Leaver, leaving_panel, own_claim_panel
from bot.views.common.help import how_to_join
from engine.core.errors import Refusal
from engine.core.names import fold
from engine.core.questions import Option
from engine.settlement.pilots.roster import HandPilot, Retire


async def _own_campaigns(interaction: discord.Interaction[KeeperClient]) -> list[Option]:
    return campaign_options(
        await interaction.client.campaigns.naming(interaction.user.id, interaction.guild_id)
    )


@slash_command(description="Leave this campaign and have your Discord id erased from it")
@app_commands.describe(name="Another of your campaigns on this server, such as an archived one")
@app_commands.autocomplete(name=suggester(lambda interaction, _: _own_campaigns(interaction)))
async def leave(context: Context, name: Name | None = None) -> None:
    if name or context.found is None:
        own = await _own_campaigns(context.interaction)
        if not name and len(own) != 1:
            raise Refusal("There is no campaign here. To leave one elsewhere, pick it with the name option.")
        key = find_option(name, own, "campaign of yours").key if name else own[0].key
        context.found = await context.client.campaigns.by_id(int(key, 16))
    found, user = context.campaign, context.interaction.user.id
    leaver, claim = _place_of(found, user), found.desk.claim_of(user)
    if leaver:
        await context.show(leaving_panel(leaver, user))
    elif claim:
        await context.show(own_claim_panel(found, claim))
    else:
        raise Refusal(how_to_join(found))


def _place_of(found: Snapshot, user: int) -> Leaver | None:
    places = (
        Leaver(found, seat, place) for seat, place, holder in found.desk.holders() if holder.user == user
    )
    return next(places, None)


async def _give_up(
    context: Context,
    campaign_id: int,
    seat: int,
    holder: int,
    shown: str,
    edit: Callable[[Draft, Holder], None],
) -> None:
    """Finds its campaign itself, since an archived one has no channel to be clicked in."""
    context.found = await context.client.campaigns.by_id(campaign_id)
    user = context.interaction.user.id

    def leaver_in(found: Snapshot) -> Leaver:
        leaver = Leaver(found, seat, holder if shown else found.desk.seats[seat].holder)
        if leaver.person.user == user or found.desk.actor(user).gm:
            return leaver
        if not shown and (own := _place_of(found, user)):
            return own
        raise Refusal("That is not yours, or you have already left. Only the GM can remove a player.")

    await confirm(
        context,
        lambda found: leaver_in(found).shown == shown,
        lambda draft: edit(draft, draft.desk.seats[seat].held_by(holder)),
        lambda found: leaving_panel(leaver_in(found), user),
    )


@on_click("vacate", "anyone")
async def vacate(context: Context, campaign_id: int, seat: int, holder: int = 0, shown: str = "") -> None:
    """A button of format 1 names only the seat, so it leads to a new one."""
    await _give_up(context, campaign_id, seat, holder, shown, seating.remove)


@on_click("give_back", "anyone")
async def give_back(context: Context, campaign_id: int, seat: int, holder: int, shown: str) -> None:
    await _give_up(context, campaign_id, seat, holder, shown, claims.give_back)


@slash_command(description="Server manager: take over a campaign whose GM has left the server")
async def recover(context: Context) -> None:
    guild, desk = context.interaction.guild, context.campaign.desk
    if guild is None or not context.interaction.permissions.manage_guild:
        raise Refusal("Recovering a campaign takes the Manage Server permission.")
    gone = set()
    for user in filter(None, (desk.seats[seat].user for seat in desk.gms)):
        if not await is_member(context.client, guild.id, user):
            gone.add(user)
    await context.change(lambda draft: seating.recover(draft, gone))
    for user in sorted(gone):
        if desk.seat_of(user) in context.campaign.state.players:
            await unseat_absent(context, context.campaign, user)


@slash_command(description="GM: add a co-GM, or remove one")
@app_commands.describe(member="Who", remove="Take the role away instead")
async def cogm(context: Context, member: discord.Member | discord.User, remove: bool = False) -> None:
    require_person(member)
    await context.change(lambda draft: seating.set_gm(draft, member.id, display_name(member), not remove))


@slash_command(description="GM: hand a pilot to another player")
@app_commands.describe(pilot="Which pilot", player="Their new player", reason=WHY)
@app_commands.autocomplete(pilot=any_pilot)
async def hand(context: Context, pilot: Name, player: discord.Member, reason: Reason = "") -> None:
    require_person(player)
    handed = pilot_named(context, pilot).id

    def edit(draft: Draft) -> None:
        draft.require_gm("hand a pilot over")
        seat = draft.desk.seat_for(player.id, display_name(player))
        draft.play(Request(command=HandPilot(pilot=handed, seat=seat, reason=reason)))

    await context.change(edit)


@slash_command(description="GM: retire a pilot from the roster")
@app_commands.describe(pilot="Which pilot", reason=WHY)
@app_commands.autocomplete(pilot=any_pilot)
async def retire(context: Context, pilot: Name, reason: Reason = "") -> None:
    await context.play(Retire(pilot=pilot_named(context, pilot).id, reason=reason))


@slash_command(description="GM: give a player's seat, with its pilots and vote, to someone else")
@app_commands.describe(player="Whose seat", member="Who takes it")
@app_commands.autocomplete(player=any_seat)
async def seat(context: Context, player: Name, member: discord.Member) -> None:
    context.require_gm("give out seats")
    require_person(member)
    number = seat_named(context, player)
    await context.change(lambda draft: seating.occupy(draft, number, member.id, display_name(member)))


def _unseated(found: Snapshot) -> list[Option]:
    """Those whom only the log still names, by a key of their seat and their place in it."""
    desk, people = found.desk, {}
    seated = {desk.seats[number].name for number in found.unclaimed}
    seated |= {seat.name for seat in desk.seats.values() if seat.user is not None}
    for number, place, holder in desk.holders():
        if holder.user is None:
            gone = holder.name != FORMER and holder.name not in seated
        else:
            gone = desk.seat_of(holder.user) is None
        if gone:
            people[holder.user or holder.name] = Option(f"{number}.{place}", holder.name, detail="no seat")
    return list(people.values())


def _leaver_named(context: Context, typed: str) -> Leaver:
    found, unseated = context.campaign, _unseated(context.campaign)
    if (user := mentioned(typed)) and (leaver := _place_of(found, user)):
        return leaver
    everyone = [*seat_options(found), *unseated]
    # A name in full must not be taken for a part of a seated player's.
    if any(
        typed == PICKED + each.key or fold(typed.removeprefix("@")) == fold(each.label) for each in unseated
    ):
        seat, _, place = find_option(typed.removeprefix("@"), everyone, "player").key.partition(".")
        if place:
            return Leaver(found, int(seat), int(place))
    number = seat_named(context, typed)
    return Leaver(found, number, found.desk.seats[number].holder)


@slash_command(description="GM: remove a player who has gone, erasing their Discord id, or take a claim back")
@app_commands.describe(player="Who")
@app_commands.autocomplete(
    player=suggests(lambda asking: [*seat_options(asking.campaign), *_unseated(asking.campaign)])
)
async def dismiss(context: Context, player: Name) -> None:
    context.require_gm("remove a player")
    await context.show(leaving_panel(_leaver_named(context, player), context.interaction.user.id))

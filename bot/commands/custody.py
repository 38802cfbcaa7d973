"""/campaign export, import, move, archive, restore and delete."""

from collections.abc import Iterable

import discord
from discord import app_commands

from bot.campaigns.draft import Draft
from bot.campaigns.formats import exporting, importing
from bot.campaigns.formats.export import MAX_FILE
from bot.campaigns.service import OCCUPIED
from bot.campaigns.snapshot import Snapshot
from bot.commands.campaign import group, require_may_post, require_may_start
from bot.commands.clicks import on_click
from bot.commands.context import Context, KeeperClient
from bot.commands.guard import answered
from bot.commands.lookups import Name, campaign_options, download, find_option, suggestions
from bot.store.journal import Filter
from bot.store.rows import CampaignRow
from bot.views.board import board
from bot.views.chronicle import file_name
from bot.views.embeds import card, section_embeds
from bot.views.orders import orders_panel
from bot.views.prompts import prompt_panel
from bot.views.screen import DANGER, Screen, button, route
from engine.campaign.integrity import try_a_month
from engine.campaign.sheets import closing_sheets
from engine.core.errors import Refusal
from engine.core.questions import Option
from engine.core.report import Actor
from engine.domains.sheets import rivals, secrets
from engine.domains.sight import Sight
from engine.settlement.sheets import pilot_sheet


async def _export(context: Context, campaign: Snapshot) -> dict[str, bytes]:
    context.require_gm("take the campaign's export, because it holds their secrets")
    seat, limit = context.require_seat(), min(context.interaction.filesize_limit, MAX_FILE)
    data, ending = await context.through_log(
        Filter(), lambda log: exporting.write(campaign, log, seat, limit)
    )
    return {file_name(campaign, f"{campaign.state.period}-{campaign.state.phase}", ending): data}


@group.command(description="GM: get the whole campaign as a file, privately")
@answered
async def export(context: Context) -> None:
    text = "Save this file now: Discord does not keep private replies. /campaign import reads it anywhere."
    await context.show(
        Screen([card("The campaign's export", text)], files=await _export(context, context.campaign))
    )


async def _confirm_with_export(context: Context, title: str, text: str, custom_id: str) -> None:
    """The button rides on the message that carries the export, so it exists only once that is delivered."""
    embed = card(title, text, "The campaign's export is attached. Save it before you confirm.")
    files = await _export(context, context.campaign)
    await context.show(Screen([embed], [[button("Confirm", custom_id, DANGER)]], files=files))


def _read(data: bytes) -> importing.Imported:
    """Also draws every screen once, since a file can be well formed and still make no sense."""
    imported = importing.read(data)
    trial = Snapshot(CampaignRow(0, 0, 0, 0, b"", "", b""), imported.state, imported.desk)
    try:
        board(trial)
        for prompt in trial.state.prompts:
            prompt_panel(trial, prompt)
        home, world = trial.state.home, trial.state.domains
        sheets = [
            *closing_sheets(trial, Actor(gm=True)),
            *(pilot_sheet(trial, p) for p in (home.pilots if home else ())),
        ]
        for key in world.domains if world else ():
            orders_panel(trial, key)
            sheets += [rivals(Sight(trial.realm, key)), secrets(trial.realm, key)]
        for sheet in sheets:
            section_embeds(sheet)
        try_a_month(trial)
    except (Refusal, LookupError, AssertionError, StopIteration, TypeError, ValueError, ArithmeticError):
        raise importing.damaged("one of its open questions, orders or sheets does not fit the rest") from None
    return imported


@group.command(name="import", description="Bring a campaign in from an export, with you as its GM")
@app_commands.describe(file="The file from /campaign export")
@answered
async def import_(context: Context, file: discord.Attachment) -> None:
    place = require_may_start(context)
    if context.found:
        raise Refusal(OCCUPIED)
    importing.check_size(file.size)
    imported = await context.off_loop(_read, await download(file))
    outcome = await context.client.campaigns.adopt(*place, context.caller, imported)
    text = (
        "Players press Claim a seat on the board, and hear nothing until they do. The dice have a new seed."
    )
    paused = "Deadlines are paused until /deadline resume." * bool(imported.desk.time_allowed)
    await context.present(outcome, lambda _: Screen([card("Imported", text, paused)]))


async def _require_free(context: Context, channel_id: int) -> None:
    if await context.client.campaigns.in_channel(channel_id):
        raise Refusal(OCCUPIED)


def _relocate(draft: Draft, channel_id: int | None, title: str) -> None:
    draft.channel_id = channel_id
    draft.desk.epoch += 1
    draft.desk.held.clear()
    draft.desk.deadline = None
    draft.report.show_board = True
    draft.announce(title)


async def _check_destination(context: Context, channel_id: int) -> None:
    guild, user = context.interaction.guild, context.interaction.user
    channel = guild.get_channel_or_thread(channel_id) if guild else None
    if guild is None or channel is None or not isinstance(user, discord.Member):
        raise Refusal("Keeper cannot see that channel. If it is an archived thread, post in it first.")
    in_thread = isinstance(channel, discord.Thread)
    theirs = channel.permissions_for(user)
    if not (theirs.send_messages_in_threads if in_thread else theirs.send_messages):
        raise Refusal("You cannot post in that channel, so the campaign cannot go there.")
    require_may_post(channel.permissions_for(guild.me), in_thread)
    await _require_free(context, channel_id)


@group.command(description="GM: move the campaign to another channel or thread")
@app_commands.describe(channel="Where it goes")
@answered
async def move(context: Context, channel: discord.TextChannel | discord.Thread) -> None:
    context.require_gm("move the campaign")
    await _check_destination(context, channel.id)
    text = f"Play goes on in #{channel.name}, where anyone who can read it sees the results."
    await _confirm_with_export(
        context, "Move the campaign?", text, route(context.campaign, "move", channel.id)
    )


@on_click("move", "gm", lasting=True)
async def confirm_move(context: Context, channel_id: int) -> None:
    await _check_destination(context, channel_id)
    await context.change(lambda draft: _relocate(draft, channel_id, "The campaign moves here"))
    notice = card("The campaign has moved")
    notice.description = f"Play goes on in <#{channel_id}>."
    await context.reply.public(Screen([notice]))


@group.command(description="GM: put the campaign away, freeing the channel")
@answered
async def archive(context: Context) -> None:
    text = (
        "Play and deadlines stop, and the channel is freed. /campaign restore brings it back on this server."
    )
    await _confirm_with_export(context, "Archive the campaign?", text, route(context.campaign, "archive"))


@on_click("archive", "gm", lasting=True)
async def confirm_archive(context: Context) -> None:
    await context.change(lambda draft: _relocate(draft, None, "The campaign is archived"))
    await context.reply.public(
        Screen([card("The campaign is archived", "/campaign restore brings it back.")])
    )


async def _restorable(interaction: discord.Interaction[KeeperClient]) -> Iterable[Option]:
    """A GM's campaigns on this server that have no channel, or lost it. A manager sees every archive too."""
    campaigns, guild_id = interaction.client.campaigns, interaction.guild_id or 0
    own = await campaigns.seated_in(interaction.user.id, guild_id)
    found = {each.row.id: each for each in own if each.desk.actor(interaction.user.id).gm}
    if interaction.permissions.manage_guild:
        found |= {each.row.id: each for each in await campaigns.archived(guild_id)}
    guild = interaction.guild
    return campaign_options(
        each
        for each in found.values()
        if not (guild and guild.get_channel_or_thread(each.row.channel_id or 0))
    )


async def _suggest_restorable(
    interaction: discord.Interaction[KeeperClient], typed: str
) -> list[app_commands.Choice[str]]:
    return await suggestions(typed, _restorable(interaction))


async def _fetch_restorable(context: Context, typed: str) -> Snapshot:
    interaction = context.interaction
    require_may_post(interaction.app_permissions, isinstance(interaction.channel, discord.Thread))
    await _require_free(context, interaction.channel_id or 0)
    key = find_option(typed, await _restorable(interaction), "campaign of yours to restore").key
    context.found = await context.client.campaigns.by_id(int(key, 16))
    return context.campaign


@group.command(description="GM: bring an archived campaign, or one whose channel is gone, to this channel")
@app_commands.describe(name="Which campaign")
@app_commands.autocomplete(name=_suggest_restorable)
@answered
async def restore(context: Context, name: Name) -> None:
    campaign = await _fetch_restorable(context, name)
    title, text = (
        f"Restore {campaign.state.name} here?",
        f"It goes on from {campaign.state.period} {campaign.state.phase}.",
    )
    custom_id = route(None, "restore", f"{campaign.row.id:x}")
    if context.actor.gm:
        await _confirm_with_export(context, title, text, custom_id)
    else:
        await context.show(Screen([card(title, text)], [[button("Confirm", custom_id, DANGER)]]))


@on_click("restore", "anyone")
async def confirm_restore(context: Context, key: str) -> None:
    await _fetch_restorable(context, f"#{key}")
    await context.change(
        lambda draft: _relocate(draft, context.interaction.channel_id, "The campaign is restored")
    )


@group.command(description="GM: delete the campaign for good, after taking its export")
@answered
async def delete(context: Context) -> None:
    text = "Its sheets, log and seats are erased from Keeper. Only the export can bring it back."
    custom_id = route(context.campaign, "delete", context.campaign.row.revision)
    await _confirm_with_export(context, "Delete the campaign?", text, custom_id)


@on_click("delete", "gm", lasting=True)
async def confirm_delete(context: Context, revision: int) -> None:
    name = context.campaign.state.name
    if not await context.client.campaigns.delete(context.campaign.row.id, revision):
        raise Refusal(
            "The campaign has changed since that export. Use /campaign delete again for a fresh one."
        )
    context.forget()
    context.applied = True
    # The clicked message keeps the export, which is now the only copy.
    await context.reply.public(Screen([card(f"{name} has been deleted", "Its GM has the export.")]))

"""/campaign export, import, move, archive, restore and delete."""

from collections.abc import Iterable

import discord
from discord import app_commands

from bot.campaigns.draft import Draft
from bot.campaigns.formats.export import MAX_FILES
from bot.campaigns.formats.export_files import is_gzip
from bot.campaigns.service import OCCUPIED
from bot.campaigns.snapshot import Snapshot
from bot.commands.campaign.export_jobs import Written, read_export, write_export
from bot.commands.campaign.setup import require_may_post, require_may_start
from bot.delivery.members import is_member
from bot.interactions.clicks import on_click
from bot.interactions.context import Context, KeeperClient
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Name, campaign_options, find_option, suggester
from bot.views.campaign.chronicle import file_name
from bot.views.common.embeds import card
from bot.views.common.prompts import with_notice
from bot.views.common.screen import DANGER, Screen, button, route
from bot.workers.workshop import TookTooLong
from engine.core.errors import Refusal
from engine.core.names import counted
from engine.core.questions import Option

SAVE_IT = "The campaign's export is attached. Save it before you confirm."
IF_GM_IS_GONE = "If its GM has left the server, /campaign recover makes you GM, and you can then delete it."


async def _show_with_export(context: Context, screen: Screen, files: list[bytes]) -> None:
    """A part to a message, since Discord also limits each request. The screen comes with the last."""
    campaign = context.campaign
    moment = f"{campaign.state.period}-{campaign.state.phase}"
    for number, data in enumerate(files, start=1):
        about = f"{moment}-part-{number}-of-{len(files)}" if len(files) > 1 else moment
        attached = {file_name(campaign, about, "json.gz" if is_gzip(data) else "json"): data}
        part = card(
            f"The export, part {number} of {len(files)}", "Save every part. An import needs them all."
        )
        if number < len(files):
            await context.reply.private(Screen([part], files=attached))
            continue
        screen.files = attached
        if len(files) > 1:
            screen.embeds.insert(0, part)
    await context.show(screen)


def _require_gm(context: Context) -> None:
    context.require_gm("take the campaign's export, because it holds their secrets")


@slash_command(description="GM: get the whole campaign as a file, privately")
async def export(context: Context) -> None:
    _require_gm(context)
    text = "Save this file now: Discord does not keep private replies. /campaign import reads it anywhere."
    files, problem = await write_export(context)
    if problem:
        raise Refusal(problem)
    await _show_with_export(context, Screen([card("The campaign's export", text)]), files)


async def _try_to_export(context: Context, read_back: bool = False) -> Written:
    """An export that can never be made must not leave the GM stuck. Being busy is no such cause."""
    _require_gm(context)
    try:
        return await write_export(context, read_back)
    except TookTooLong as refusal:
        return Written([], str(refusal))


async def _confirm_with_export(context: Context, title: str, text: str, custom_id: str) -> None:
    """The button rides on the message that carries the export, so it exists only once that is delivered."""
    files, problem = await _try_to_export(context)
    note = SAVE_IT if files else f"There is no export this time, but this step erases nothing. {problem}"
    screen = Screen([card(title, text, note)], [[button("Confirm", custom_id, DANGER)]])
    await _show_with_export(context, screen, files)


@slash_command(name="import", description="Bring a campaign in from an export, with you as its GM")
@app_commands.describe(
    file="The file from /campaign export",
    **{f"part{number}": "Another part, if the export has several" for number in range(2, MAX_FILES + 1)},
)
async def import_(
    context: Context,
    file: discord.Attachment,
    part2: discord.Attachment | None = None,
    part3: discord.Attachment | None = None,
    part4: discord.Attachment | None = None,
    part5: discord.Attachment | None = None,
    part6: discord.Attachment | None = None,
    part7: discord.Attachment | None = None,
    part8: discord.Attachment | None = None,
    part9: discord.Attachment | None = None,
    part10: discord.Attachment | None = None,
) -> None:
    place = require_may_start(context)
    if context.found:
        raise Refusal(OCCUPIED)
    parts = filter(None, (part2, part3, part4, part5, part6, part7, part8, part9, part10))
    imported = await read_export(context, [file, *parts])
    outcome = await context.client.campaigns.adopt(*place, context.caller, imported)
    notes = [
        "Players and co-GMs press Claim a seat on the board, and hear nothing until you approve.",
        "The dice have a new seed.",
    ]
    if imported.desk.time_allowed:
        notes.append("Deadlines are paused until /deadline resume.")
    if imported.parts_left_out:
        left_out = counted(imported.parts_left_out, "part")
        notes.append(f"The oldest of the log is only in the {left_out} that did not fit. Keep them all.")
    await context.present(outcome, lambda _: Screen([card("Imported", *notes)]))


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


@slash_command(description="GM: move the campaign to another channel or thread")
@app_commands.describe(channel="Where it goes")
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


@slash_command(description="GM: put the campaign away, freeing the channel")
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
    """The campaigns here that have no channel, or seem to have lost it: a GM's own, and for a manager all."""
    campaigns, guild, user = interaction.client.campaigns, interaction.guild, interaction.user.id

    def is_gone(channel_id: int | None) -> bool:
        return not (guild and guild.get_channel_or_thread(channel_id or 0))

    own = await campaigns.seated_in(user, interaction.guild_id or 0)
    found = [each for each in own if each.desk.actor(user).gm and is_gone(each.row.channel_id)]
    if guild and interaction.permissions.manage_guild:
        found += await campaigns.homeless(guild.id, is_gone)
    return campaign_options({each.row.id: each for each in found}.values())


async def _require_deleted(context: Context, channel_id: int) -> None:
    """An archived thread only seems to be gone, and its table may not want anyone else to read it."""
    try:
        await context.client.fetch_channel(channel_id)
    except discord.NotFound:
        return
    except discord.Forbidden:
        pass
    raise Refusal(
        "That campaign's channel or thread still exists, so only its GM can bring it here. "
        "If they have left the server, use /campaign recover there."
    )


async def _require_gms_gone(context: Context) -> None:
    """The campaign may have been played where this manager could not read it."""
    campaign = context.campaign
    for seat in campaign.desk.gms:
        if await is_member(context.client, campaign.row.guild_id, campaign.desk.seats[seat].user or 0):
            raise Refusal("That campaign has a GM who is still on this server, so only they can restore it.")


async def _fetch_restorable(context: Context, typed: str) -> Snapshot:
    interaction = context.interaction
    require_may_post(interaction.app_permissions, isinstance(interaction.channel, discord.Thread))
    await _require_free(context, interaction.channel_id or 0)
    key = find_option(typed, await _restorable(interaction), "campaign of yours to restore").key
    context.found = await context.client.campaigns.by_id(int(key, 16))
    if not context.actor.gm:
        if channel_id := context.campaign.row.channel_id:
            await _require_deleted(context, channel_id)
        await _require_gms_gone(context)
    return context.campaign


@slash_command(description="GM: bring an archived campaign, or one whose channel is gone, to this channel")
@app_commands.describe(name="Which campaign")
@app_commands.autocomplete(name=suggester(lambda interaction, _: _restorable(interaction)))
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
        seen = "Anyone who can read this channel will see its sheets and log, but none of its secrets."
        embed = card(title, text, seen, IF_GM_IS_GONE)
        await context.show(Screen([embed], [[button("Confirm", custom_id, DANGER)]]))


@on_click("restore", "anyone")
async def confirm_restore(context: Context, key: str) -> None:
    await _fetch_restorable(context, f"#{key}")
    await context.change(
        lambda draft: _relocate(draft, context.interaction.channel_id, "The campaign is restored")
    )


@slash_command(description="GM: delete the campaign for good, after taking its export")
async def delete(context: Context) -> None:
    if context.interaction.permissions.manage_guild and not context.actor.gm:
        if context.found:
            raise Refusal(f"Only the GM can delete the campaign. {IF_GM_IS_GONE}")
        raise Refusal("There is no campaign here. One that has no channel needs /campaign restore first.")
    await _ask_to_delete(context)


async def _ask_to_delete(context: Context, again: bool = False) -> None:
    files, problem = await _try_to_export(context, read_back=True)
    custom_id = route(context.campaign, "delete", context.campaign.row.revision)
    if problem:
        embed = card(
            "Deleting this campaign would lose it",
            f"Its export {'failed a trial import' if files else 'could not be made'}. {problem}",
            "Nothing has been deleted. /campaign archive frees the channel and erases nothing.",
            tone="bad",
        )
        screen = Screen([embed], [[button("Delete it anyway", custom_id, DANGER)]])
    else:
        text = "Its sheets, log and seats are erased from Keeper. Only the export can bring it back."
        embed = card("Delete the campaign?", text, SAVE_IT)
        screen = Screen([embed], [[button("Confirm", custom_id, DANGER)]])
    await _show_with_export(context, with_notice(screen) if again else screen, files)


@on_click("delete", "gm", lasting=True)
async def confirm_delete(context: Context, revision: int) -> None:
    name = context.campaign.state.name
    if not await context.client.campaigns.delete(context.campaign.row.id, revision):
        context.found = await context.client.campaigns.by_id(context.campaign.row.id)
        await _ask_to_delete(context, again=True)
        return
    context.forget()
    context.applied = True
    # The clicked message keeps the export, which is now the only copy.
    await context.reply.public(Screen([card(f"{name} has been deleted")]))

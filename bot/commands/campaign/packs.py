"""/pack: a campaign's house rules."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import discord
from discord import app_commands

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.snapshot import Snapshot
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Asking, Name, download, find_option, read_number, suggests
from bot.views.campaign.chronicle import plain_name
from bot.views.campaign.packs import packs_panel, switches_panel
from bot.views.common.embeds import card
from bot.views.common.forms import form, text_field
from bot.views.common.screen import Screen, route
from engine.campaign.state import CampaignRules
from engine.core.errors import Refusal
from engine.core.names import fold, match
from engine.core.questions import Option
from engine.packs import files
from engine.packs.checks.checking import check
from engine.packs.commands import (
    SWITCHES,
    AddPack,
    RemovePack,
    SetSwitch,
    add_supplied,
    beneath,
    in_force,
    plays,
)
from engine.packs.document import check_size
from engine.packs.library import digest_of, supplied
from engine.packs.merging import built_in
from engine.packs.spreadsheet import table_names, write_table


def _plays(campaign: Snapshot | None, path: tuple[str, ...]) -> bool:
    return campaign is None or plays(campaign.state, path)


def _tables(asking: Asking) -> list[str]:
    return [table.name for path, table in table_names(asking.rules).items() if _plays(asking.found, path)]


@slash_command(description="GM: add house rules from a TOML or CSV file. You see what they change first")
@app_commands.describe(
    file="A pack as TOML, or one roll table as CSV",
    table="For a CSV: the table that it replaces, if its title or file name does not say",
    name="Or a pack that comes with Keeper",
)
@app_commands.autocomplete(table=suggests(_tables), name=suggests(lambda _: supplied()))
async def add(
    context: Context,
    file: discord.Attachment | None = None,
    table: Name | None = None,
    name: Name | None = None,
) -> None:
    context.require_gm("add a pack")
    if file is None:
        await (
            add_own(context, match(name, supplied(), str, "pack that comes with Keeper"))
            if name
            else show(context)
        )
        return
    check_size(file.size)
    data, state = await download(file), context.campaign.state

    def read() -> tuple[str, str]:
        title, text = files.read_file(data, file.filename, in_force(state), table or "")
        # Off the event loop. The command checks it again, from the cache.
        check(text, beneath(state, name or title))
        return name or title, text

    title, text = await context.off_loop(read)

    def edit(draft: Draft) -> None:
        draft.shelve(digest_of(text), text)
        draft.play(Request(command=AddPack(name=title, digest=digest_of(text))))

    await context.change(edit)


@on_click("pack_add", "gm", lasting=True)
async def add_own(context: Context, name: str) -> None:
    await context.play(add_supplied(name))


@on_click("packs", "anyone", lasting=True)
async def show(context: Context) -> None:
    await context.show(await context.off_loop(packs_panel, context.campaign, context.actor))


@slash_command(name="list", description="Show this campaign's house rules")
async def list_(context: Context) -> None:
    await show(context)


def _own(campaign: Snapshot | None) -> list[Option]:
    return [
        Option(pack.digest, pack.name)
        for pack in (campaign.state.packs if campaign else ())
        if not pack.removed
    ]


@on_click("pack_remove", "gm", lasting=True)
async def remove_picked(context: Context, digest: str) -> None:
    await context.play(RemovePack(name=find_option(f"#{digest}", _own(context.campaign), "pack").label))


@slash_command(description="GM: remove a pack. What is already owned stays")
@app_commands.describe(name="Which pack")
@app_commands.autocomplete(name=suggests(lambda asking: _own(asking.found)))
async def remove(context: Context, name: Name) -> None:
    context.require_gm("remove a pack")
    await remove_picked(context, find_option(name, _own(context.campaign), "pack in this campaign").key)


class Offered(NamedTuple):
    name: str
    kind: str
    ending: str
    write: Callable[[], bytes]


def _exports(campaign: Snapshot | None, rules: CampaignRules) -> dict[str, Offered]:
    """By label."""
    texts = in_force(campaign.state) if campaign else ()
    found = [
        Offered(name, "pack", "toml", partial(files.write_supplied, text))
        for name, text in supplied().items()
    ]
    for pack in _own(campaign):
        if campaign and campaign.state.shelf[pack.key] != supplied().get(pack.label):
            found.append(Offered(pack.label, "pack", "toml", campaign.state.shelf[pack.key].encode))
    for path, table in table_names(rules).items():
        if _plays(campaign, path):
            found.append(Offered(table.name, "table", "csv", partial(write_table, rules, path)))
    for path in files.sections(built_in()):
        if _plays(campaign, path):
            name = " ".join(path).replace("_", " ").capitalize()
            found.append(Offered(name, "rules", "toml", partial(files.write_section, texts, path)))
    return {f"{each.name} ({each.kind})": each for each in found}


@slash_command(
    description="Get a pack, a roll table as CSV, or any part of the rules as a file to start from"
)
@app_commands.describe(what="Which pack, table or part of the rules")
@app_commands.autocomplete(what=suggests(lambda asking: _exports(asking.found, asking.rules)))
async def export(context: Context, what: Name) -> None:
    exports = _exports(context.found, context.rules)
    bare = [
        name for name in exports if fold(exports[name].name) in (fold(what), fold(what).removesuffix("s"))
    ]
    name = bare[0] if bare else match(what, exports, str, "pack, table or part of the rules")
    chosen = exports[name]
    embed = card(
        name, "Change it, then give it to /pack add. Keep only what you change, unless it is a table."
    )
    file_name = f"{plain_name(chosen.name)}.{chosen.ending}"
    await context.show(Screen([embed], files={file_name: await context.off_loop(chosen.write)}))


@slash_command(
    description="GM: set actions per player, starting values, the debt limit and more, with no file"
)
@on_click("switches", "gm", lasting=True)
async def switches(context: Context) -> None:
    context.require_gm("change a house rule")
    await context.show(switches_panel(context.campaign))


@on_click("switch", "gm", lasting=True)
async def ask_for_value(context: Context, key: str) -> None:
    switch = SWITCHES[key]
    field = text_field("value", switch.name, switch.value(context.rules), limit=12, required=True)
    await context.reply.form(form("A house rule", route(context.campaign, "switch", key), field))


@on_form("switch", "gm", lasting=True)
async def set_switch(context: Context, key: str) -> None:
    value = read_number(context.fields["value"], SWITCHES[key].name)
    if value is None:
        raise Refusal("Nothing was typed, so nothing has changed.")
    await context.play(SetSwitch(key=key, value=value), then=switches_panel)

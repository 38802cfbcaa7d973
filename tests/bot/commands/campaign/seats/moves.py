"""Changes of seat as people make them, and looking at what they leave behind."""

import json
import sqlite3
from contextlib import closing

import msgspec
from lz4.block import decompress

from bot.campaigns.formats.saving import take_first
from tests.bot.commands.domains.marches import export, shown
from tests.bot.server import Server, controls


async def imported(server, data=None):
    """Another server, where people with the same names have yet to claim their seats."""
    far = Server(server.env, server.database_url)
    await far.gm.slash("campaign import", file=("a.json", data or await export(server)))
    return far


async def ask_for(person, name):
    menu = await person.click("Claim a seat", await person.slash("phase"))
    return await person.pick("Which is yours", name, on=menu)


async def claims(gm):
    return await gm.click("GM: answer claims", await gm.slash("phase"))


async def claim(server, person, name):
    await ask_for(person, name)
    return await server.gm.click("Approve", await claims(server.gm))


async def leave(person, button="Confirm"):
    return await person.click(button, await person.slash("campaign leave"))


async def dismiss(server, name, button="Confirm"):
    return await server.gm.click(button, await server.gm.slash("gm dismiss", player=name))


async def bylines(person, **options):
    """Who each entry of the log is credited to, by its title."""
    page, found = shown(await person.slash("log", **options)), {}
    while True:
        found = {embed.title: embed.footer.text.partition(" · ")[2] for embed in page.embeds} | found
        if not any(each.get("label") == "Older" and not each["disabled"] for each in controls(page)):
            return found
        page = shown(await person.click("Older", page))


async def chronicle(person):
    return (await (await person.slash("chronicle")).response.attachments[0].read()).decode()


def _connect(server):
    return closing(sqlite3.connect(server.database_url.removeprefix("sqlite:///")))


def _unpacked(saved, documents):
    parts = []
    for _ in range(documents):
        document, saved = take_first(saved)
        parts.append(document)
    return b"".join([*parts, decompress(saved)]).decode()


def everything_stored(server):
    """Every row of every table, with the compressed ones unpacked."""
    with _connect(server) as database:
        states = [_unpacked(state, 1) for (state,) in database.execute("SELECT state FROM campaigns")]
        undos = database.execute("SELECT undo FROM journal WHERE undo IS NOT NULL")
        return "\n".join([*database.iterdump(), *states, *(_unpacked(undo, 2) for (undo,) in undos)])


async def store_as_format_1(server, edit=lambda desk: None, state=None):
    """Leave the campaign as 0.1.0 would have, for the next start to upgrade."""
    campaign = await server.campaign()
    desk = msgspec.to_builtins(campaign.desk, str_keys=True)
    del desk["claims"], desk["recount_due"]
    for seat in desk["seats"].values():
        del seat["earlier"], seat["claimed"]
    edit(desk)
    await server.env.bot.campaigns.store.writer.flush()
    with _connect(server) as database, database:
        database.execute(
            "UPDATE campaigns SET version = 1, desk = ?, state = ?, wake_at = NULL WHERE id = ?",
            (json.dumps(desk), state or campaign.row.state, campaign.row.id),
        )
    await server.restart()


async def press_old(person, on, custom_id):
    """A button as 0.1.0 posted it, on a private message."""
    message, backend = shown(on), person.server.env.backend
    row = {"type": 1, "components": [{"type": 2, "style": 4, "label": "Old", "custom_id": custom_id}]}
    backend.edit_message(message.channel_id, message.id, {"components": [row]})
    return await person.click("Old", message)

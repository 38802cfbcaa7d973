"""What the table is shown of a fight with a lair does not depend on whose fight it is."""

import re

import pytest

from tests.bot.commands.domains import marches
from tests.bot.commands.domains.marches import DOMAINS, domain, give, shown, world
from tests.bot.server import Server, labels, said, text


async def attack_a_lair(server, name):
    ruler, own = getattr(server, name), await domain(server, DOMAINS[name])
    await give(ruler, "Town Militia", "Clear a Hex")
    [order] = await marches.orders(server, own.name)
    await server.gm.slash("gm set", of=order.picks["hex"], stat="Lair level", value=1)
    await server.gm.slash("gm hex", hex=order.picks["hex"], unit=f"Town Militia ({own.name})")
    for each in (server.ada, server.ben):
        await marches.ready(each)
    await marches.resolve(server)
    assert (await world(server)).battles
    return ruler


def transcript(server):
    """With whom each message pings, and whose interaction Discord shows above it."""
    names = {str(getattr(server, name).id): name for name in ("gm", "ada", "ben")}
    lines = []
    for message in server.public:
        caller = message.interaction_metadata.user.name if message.interaction_metadata else ""
        lines.append((re.sub(r"\d{9,}", lambda id: names.get(id[0], ""), text(message)), caller))
    # Messages for different seats race each other.
    return sorted(lines)


@pytest.mark.parametrize("dms", ["off", "closed", "off for one"])
async def test_the_table_cannot_tell_who_fights_a_lair(server, dms, monkeypatch):
    monkeypatch.setattr("bot.campaigns.service.secrets.token_bytes", bytes)
    seen = []
    for each, name in ((server, "ada"), (Server(server.env, server.database_url), "ben")):
        await marches.begin(each, rivals=0)
        await each.gm.slash("deadline set", length="3d")
        for person in (each.ada,) if dms == "off for one" else (each.ada, each.ben):
            if dms == "closed":
                marches.close_dms(each, person)
            else:
                await person.slash("dms", on=False)
        ruler = await attack_a_lair(each, name)
        assert ruler.member.mention in each.latest.content
        await each.env.advance_time(2.9 * 24 * 3600)
        assert "A reminder" in text(each.latest)
        panel = await ruler.click("My battle")
        if dms == "off":
            # The last choice comes from a command's own panel, whose replies Discord would sign.
            panel = await ruler.slash("battle")
        await ruler.click("Follow my doctrine from here", shown(panel))
        assert (await world(each)).month == 2
        log = said(await each.onlooker.slash("log", kind="Months"))
        seen.append((transcript(each), log))
    assert seen[0] == seen[1]


async def test_nobody_is_pinged_for_a_battle_when_every_ruler_takes_dms(server):
    await marches.begin(server, rivals=0)
    await attack_a_lair(server, "ada")
    assert "Manoeuvre" in labels(server.ada.dm) and not server.latest.content

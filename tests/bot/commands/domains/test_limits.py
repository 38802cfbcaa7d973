"""Hostile names, the longest names and the fullest worlds."""

import json

import pytest

from engine.core.names import NAME_LIMIT
from tests.bot.commands.domains.marches import (
    LEADS,
    begin,
    choose,
    confirmed,
    domain,
    export,
    found,
    give,
    offered,
    orders,
    pages,
    person_of,
    read_all,
    resolve,
    within_limits,
    world,
)
from tests.bot.limits import check_message, units
from tests.bot.server import Server, labels, replies, said, text

HOSTILE = "@everyone **x** [a](b)"
LOOKS = ("month", "order", "domain", "map", "log", "me", "help")


def long_name(number):
    return f"{number:03}".ljust(NAME_LIMIT, "🐉")


def check_all(server):
    for message in (*server.public, *server.gm.dms, *server.ada.dms):
        rows = [row.to_dict() for row in message.components]
        check_message(message.content, [embed.to_dict() for embed in message.embeds], rows)


async def test_hostile_names_stay_text(server):
    gm, ada = server.gm, server.ada
    await begin(server, rulers=0)
    await found(server, ada, HOSTILE)
    await found(server, server.ben, "Brack")
    for title in ("spy", "ruler"):
        await gm.slash(
            "gm rename", of=(await person_of(server, HOSTILE, title)).name, name=f"{HOSTILE} {title}"
        )
    results = [await gm.slash("gm order", domain=HOSTILE, action=HOSTILE)]
    results += [
        await give(ada, "Spy", "Assassinate", "Brack"),
        await give(server.ben, "Ruler", "Alliance", HOSTILE),
    ]
    results += [await gm.slash("gm override"), await resolve(server), await gm.slash("undo")]
    results += [await person.slash(command) for command in LOOKS for person in (ada, server.ben)]
    results += [
        await server.ben.slash("domain", name=HOSTILE),
        await server.ben.slash("order", domain=HOSTILE),
    ]
    messages = [*server.public, *ada.dms, *server.ben.dms, *gm.dms, *(m for r in results for m in replies(r))]
    assert HOSTILE in text(*server.public).replace("\u200b", "")
    for message in messages:
        assert "everyone" not in (message.content or "")
        for embed in message.embeds:
            assert "**x**" not in f"{embed.title}{embed.description}"
            assert "[a](b)" not in (embed.description or "").replace("\\[a", "")


@pytest.mark.simcord(settle_timeout=120)
async def test_a_hundred_domains_with_the_longest_names_fit(server):
    gm, ada = server.gm, server.ada
    await begin(server, rulers=1, rivals=99)
    assert "world is full" in said(await found(server, server.ben, "Brack"))
    file = json.loads(await export(server))
    for number, each in enumerate(file["domains"]["domains"].values()):
        each["name"] = each["people"][0]["name"] = long_name(number)
    far = Server(server.env, server.database_url)
    gm, ada = far.gm, far.ada
    await gm.slash("campaign import", file=("full.json", json.dumps(file).encode()))
    await ada.pick("Which is yours", "ada", on=await ada.click("Claim a seat"))
    await gm.click("Approve", await gm.click("GM: answer claims"))
    for command in LOOKS:
        for person in (gm, ada):
            within_limits(await person.slash(command))
    within_limits(await far.onlooker.slash("domain"))
    within_limits(await ada.click("Rivals", await ada.slash("domain")))
    within_limits(await gm.click("Whole map", await gm.slash("map")))
    within_limits(await give(ada, "Spy", "Assassinate"))
    within_limits(await give(ada, "Scout", "Create Trade Agreement"))
    within_limits(await gm.slash("gm override"))
    suggested = await gm.suggest("gm set", "of")
    assert len(suggested) == 25 and all(units(choice["name"]) <= 100 for choice in suggested)
    report = await read_all(gm, within_limits(await resolve(far)))
    assert all(f"{long_name(number)}, month 1" in report for number in range(100))
    within_limits(await gm.slash("undo"))
    check_all(far)


@pytest.fixture
async def crowded(server):
    """Aldmark with 100 specialists of the longest names, each with an order."""
    await begin(server, rulers=1)
    await give(server.ada, "Warden", "Counter-Intel")
    file = json.loads(await export(server))
    own = next(each for each in file["domains"]["domains"].values() if each["rulers"])
    sheet = file["orders"][str(own["id"])]["orders"]
    warden = next(each for each in own["people"] if each["id"] == sheet[0]["lead"])
    taken = {each["id"] for each in (*own["people"], *own["sites"], *own["units"])}
    keys = [key for key in range(warden["id"], warden["id"] + 200) if key not in taken]
    for number, key in enumerate(keys[: 100 - len(own["people"])]):
        own["people"].append(warden | {"id": key, "name": long_name(number), "wage": 0})
        sheet.append(sheet[0] | {"key": str(key), "lead": key, "lead_name": long_name(number)})
    far = Server(server.env, server.database_url)
    assert "Imported" in said(
        await far.gm.slash("campaign import", file=("full.json", json.dumps(file).encode()))
    )
    await far.ada.pick("Which is yours", "ada", on=await far.ada.click("Claim a seat"))
    await far.gm.click("Approve", await far.gm.click("GM: answer claims"))
    return far


async def test_a_hundred_specialists_can_all_be_reached_and_reported_on(crowded):
    gm, ada = crowded.gm, crowded.ada
    assert "limit" in said(await gm.slash("gm add", of="Aldmark", list="Specialists", entry="One more"))
    leads = [label async for page in pages(ada, await ada.slash("order")) for label in offered(page)]
    assert len(leads) >= 103
    within_limits(
        await ada.click("Helpers and odds", within_limits(await give(ada, "Scout", "Explore a Hex")))
    )
    within_limits(await ada.pick(LEADS, "Spy", on=await ada.slash("order")))
    within_limits(await choose(ada, await ada.slash("domain"), "Dismiss"))
    assert long_name(94) in await read_all(
        ada, within_limits(await ada.click("People", await ada.slash("domain")))
    )
    assert (
        len(await orders(crowded, "Aldmark")) == 97 and len((await domain(crowded, "Aldmark")).people) == 100
    )
    within_limits(await resolve(crowded))
    assert long_name(94) in await read_all(ada, ada.dm)
    check_all(crowded)


async def test_a_long_sheet_of_orders_can_be_read_to_its_total(crowded):
    ada = crowded.ada
    await ada.click("Ask the steward", await ada.slash("order"))
    sheet = await ada.slash("order")
    assert "Ready" in labels(sheet.response)
    assert "In all" in await read_all(ada, sheet)


async def test_any_of_many_alliances_can_be_ended(server):
    await begin(server, rulers=1, rivals=26)
    allies = [each for each in (await world(server)).domains.values() if not each.rulers]
    for ally in allies:
        await server.gm.slash("gm add", of="Aldmark", list="Allies", entry=ally.name)
    more = within_limits(await server.ada.click("Page 1 of 2: next", await server.ada.slash("domain")))
    await confirmed(server.ada, await server.ada.pick("Manage", f"with {allies[-1].name}", on=more))
    assert not (await domain(server, "Aldmark")).relation(allies[-1].id).allied

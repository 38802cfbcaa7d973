"""Exporting and importing a world, and leaving, ending and archiving its campaign."""

import json

import pytest

from tests.bot.commands.domains.marches import (
    LEADS,
    begin,
    domain,
    export,
    give,
    menus,
    orders,
    person_of,
    ready,
    resolve,
    undo,
    world,
)
from tests.bot.server import Server, labels, said, text


async def imported(server, data):
    far = Server(server.env, server.database_url)
    return far, await far.gm.slash("campaign import", file=("marches.json", data))


async def test_an_import_keeps_the_orders_and_secrets_and_who_may_read_them(server):
    await begin(server)
    await give(server.ben, "Spy", "Theft", "Aldmark")
    await resolve(server)
    spy = await person_of(server, "Aldmark", "spy")
    await server.gm.slash("gm add", of=spy.name, list="False hire", entry="charlatan")
    await server.ada.click("Repeat monthly", await give(server.ada, "Farm"))
    await give(server.ben, "Spy", "Assassinate", "Aldmark")
    assert "Only the GM" in said(await server.ada.slash("campaign export"))
    far, _ = await imported(server, await export(server))
    assert (await far.campaign()).state == (await server.campaign()).state
    await far.restart()
    assert await orders(far, "Brack") == await orders(server, "Brack") != []

    await far.dev.pick("Which is yours", "ada", on=await far.dev.click("Claim a seat"))
    await far.gm.click("Approve", await far.gm.click("GM: answer claims"))
    assert "standing" in text(far.dev.dm)
    assert "Aldmark, month 1" in said(await far.dev.click("My report"))
    chronicle = (await (await far.dev.slash("chronicle")).response.attachments[0].read()).decode()
    assert "Assassinate" not in chronicle and "harlatan" not in chronicle
    await resolve(far)
    assert "Aldmark, month 2" in text(far.dev.dm) and not far.ben.dms


@pytest.mark.parametrize("change", ["undo", "remove", "redraw", "leave", "lose the lead"])
async def test_an_export_imports_whatever_has_just_happened(server, change):
    gm = server.gm
    await begin(server)
    await resolve(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    await give(server.ben, "Farm")
    if change == "undo":
        await undo(server)
    elif change == "remove":
        await gm.click("Confirm", await gm.slash("gm domain", name="Brack", remove=True))
    elif change == "redraw":
        await gm.click("Confirm", await gm.slash("gm world"))
    elif change == "leave":
        await server.ben.click("Confirm", await server.ben.slash("campaign leave"))
    else:
        await gm.slash("gm remove", of="Brack", list="Sites", entry="Farm")
    far, result = await imported(server, await export(server))
    assert "Imported" in said(result) and (await far.campaign()).state == (await server.campaign()).state


def aldmark(file):
    return next(each for each in file["domains"]["domains"].values() if each["name"] == "Aldmark")


def its_order(file):
    return file["orders"][str(aldmark(file)["id"])]["orders"][0]


DAMAGE = {
    "no world": lambda file: file.update(domains=None),
    "no map": lambda file: file["domains"].update(hexes={}),
    "a hole in the map": lambda file: file["domains"]["hexes"].pop("B2"),
    "unknown terrain": lambda file: file["domains"]["hexes"]["A1"].update(terrain="lava"),
    "no town": lambda file: aldmark(file).update(sites=[]),
    "town off the map": lambda file: aldmark(file).update(seat="Z99"),
    "unknown ruler": lambda file: aldmark(file).update(rulers=[77]),
    "unknown resource": lambda file: aldmark(file)["stocks"].update(spice=1),
    "endless stock": lambda file: aldmark(file)["stocks"].update(food=float("inf")),
    "unknown skill": lambda file: aldmark(file)["people"][0]["skills"].update(juggling=1),
    "unknown order": lambda file: its_order(file).update(kind="conquer"),
    "unknown site in an order": lambda file: its_order(file)["picks"].update(site="moat"),
    "unknown false hire": lambda file: file["domains"].update(secrets={"1": {"shams": {"1": "ghost"}}}),
}


async def test_damaged_files_are_refused_and_nothing_is_imported(server):
    await begin(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    data, far = await export(server), Server(server.env, server.database_url)
    for name, damage in DAMAGE.items():
        file = json.loads(data)
        damage(file)
        result = await far.gm.slash("campaign import", file=("marches.json", json.dumps(file).encode()))
        assert "damaged" in said(result) and await far.campaign() is None, name


async def test_an_order_with_an_unanswered_menu_is_imported_and_not_carried_out(server):
    await begin(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    file = json.loads(await export(server))
    its_order(file).update(picks={})
    far, result = await imported(server, json.dumps(file).encode())
    assert "Imported" in said(result)
    await resolve(far)
    assert (await far.campaign()).state.world.month == 2


async def test_a_ruler_who_leaves_hands_their_domain_to_the_gm(server):
    ben = server.ben
    await begin(server)
    await give(ben, "Farm")
    await ready(server.ada)
    await ben.click("Confirm", await ben.slash("campaign leave"))
    assert not (await domain(server, "Brack")).rulers and "Everyone is ready" in text(server.latest)
    assert "cannot reach" in said(await ben.pick(LEADS, "Farm", on=ben.dm))
    dms = len(ben.dms)
    await resolve(server)
    await undo(server)
    assert len(ben.dms) == dms and not (await domain(server, "Brack")).rulers


async def test_an_ended_campaign_can_be_read_but_not_played(server):
    gm, ada = server.gm, server.ada
    await begin(server)
    sheet = await give(ada, "Farm")
    await gm.click("Confirm", await gm.slash("campaign end"))
    assert "has ended" in text(server.latest) and "GM: resolve" not in labels(server.latest)
    await ada.click("Repeat monthly", sheet)
    assert not (await orders(server, "Aldmark"))[0].standing and not menus(await ada.slash("order"))
    assert "500 gp" in said(await ada.slash("domain"))
    assert "ended" in said(await gm.slash("month", dice="4"))
    await undo(server)
    await resolve(server)
    assert "Made 1 Food" in text(ada.dm)


async def test_an_archived_campaign_stops_its_clock_and_comes_back_with_its_orders(server):
    gm, ada = server.gm, server.ada
    await begin(server)
    await gm.slash("deadline set", length="1h")
    await give(ada, "Farm")
    await gm.click("Confirm", await gm.slash("campaign archive"))
    await server.env.advance_time(86_400)
    assert "archived" in said(await ada.click("Ready", ada.dms[0]))
    await gm.click("Confirm", await gm.slash("campaign restore", name="The Marches"))
    assert (await world(server)).month == 1 and "Collect Resources" in text(ada.dm)

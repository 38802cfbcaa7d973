"""House rules, as a GM and the players meet them."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.bot.commands.domains import marches
from tests.bot.server import Server, labels, said, text
from tests.engine.packs.guide import BREWERY, FAIRS, SCAVENGE


async def add(server, pack, name="pack.toml", **options):
    preview = await server.gm.slash("pack add", file=(name, pack.encode()), **options)
    assert "Confirm" in labels(preview.response), said(preview)
    return await server.gm.click("Confirm", preview)


async def switch(server, name, value):
    asked = await server.gm.pick("Change", name, on=await server.gm.slash("pack switches"))
    return await server.gm.fill(asked, value=value)


async def sour_batch(server):
    await server.found(players=1, credits=500)
    await add(server, BREWERY)
    await server.reach("event")
    await server.gm.slash("event", dice="28")
    assert "The Sour Batch" in text(*server.public[-2:])
    return server.latest


async def next_event(server):
    await server.reach("vote")
    await server.gm.slash("gm skip")
    while await server.stage() != "return":
        await marches.confirmed(server.gm, await server.gm.slash("gm skip"))
    await server.reach("event")
    await server.gm.slash("event", dice="35")


async def test_the_gm_sees_what_a_pack_changes_before_it_applies(server):
    await server.found(players=1)
    file = ("brewery.toml", BREWERY.encode())
    assert "Only the GM" in said(await server.ada.slash("pack add", file=file))
    preview = await server.gm.slash("pack add", file=file)
    assert preview.response.ephemeral and "debt limit: 200 → 300" in said(preview)
    assert "as printed" in said(await server.ada.slash("pack list"))
    await server.restart()
    await server.gm.click("Confirm", preview)
    assert "Adds building Brewery" in text(server.latest)
    assert "Beer, and what comes of it" in said(await server.ada.slash("pack list"))
    assert "Nobody flies drunk" in said(await server.ada.slash("rules", topic="Drink"))
    assert "already has" in said(await server.gm.slash("pack add", file=file))


async def test_a_building_an_action_and_an_event_from_a_pack_alone(server):
    ada = server.ada
    ballot = await sour_batch(server)
    before = (await server.sheet()).credits
    await ada.click("Sell it", ballot)
    assert "Brewery" in said(await ada.slash("action", what="Brew"))
    await ada.slash("action", what="Build", target="Brewery")
    await ada.slash("action", what="Brew")
    sheet = await server.sheet()
    assert (sheet.credits, [item.name for item in sheet.items]) == (before + 40 - 60 - 10, ["Cask of Ale"])
    await next_event(server)
    assert (await server.sheet()).population == 40 - 3
    assert "Brewery" in text(*server.public[-4:]) and "The Flux" in text(*server.public[-2:])


async def test_other_campaigns_keep_the_printed_rules(server):
    await server.found(players=0)
    await add(server, BREWERY)
    far = Server(server.env, server.database_url)
    await far.found(players=0)
    assert "Sour Batch" in said(await server.gm.slash("odds", table="event"))
    assert "Sour Batch" not in said(await far.gm.slash("odds", table="event"))


async def test_removing_a_pack_keeps_what_is_owned_and_under_way(server):
    ballot = await sour_batch(server)
    await server.gm.slash("gm give", loot="Cask of Ale")
    await server.gm.slash("gm add", list="Buildings", entry="Brewery")
    await server.gm.slash("pack remove", name="brewery")
    await server.restart()
    await server.ada.click("Sell it", ballot)
    assert "Brew" not in [each["name"] for each in await server.ada.suggest("action", "what")]
    assert "Brewery" in (sheet := said(await server.ada.slash("settlement"))) and "Cask of Ale" in sheet
    morale = (await server.pilot("Elara")).morale
    await server.ada.click("Gear and loot", server.ada.dm)
    await server.ada.pick("Take", "Use Cask of Ale", on=server.ada.dm)
    assert (await server.pilot("Elara")).morale == morale + 2
    await next_event(server)
    assert (await server.sheet()).population == 40 - 3


async def test_adding_and_removing_can_be_undone(server):
    await server.found(players=0)
    await add(server, BREWERY)
    await server.gm.pick("Remove a pack", "The Brewery", on=await server.gm.slash("pack list"))
    for limit in (200, 300, 200):
        assert f"Debt limit: {limit}" in said(await server.gm.slash("pack switches"))
        await marches.confirmed(server.gm, await server.gm.slash("undo"))


async def test_a_new_version_replaces_the_old_and_a_pack_that_is_built_on_stays(server):
    await server.found(players=0)
    await add(server, BREWERY)
    await add(server, BREWERY.replace("debt_limit = 300", ""))
    assert "Debt limit: 200" in said(await server.gm.slash("pack switches"))
    await add(server, "[buildings.brewery]\nupkeep = 3", "Dear ale.toml")
    assert "builds on The Brewery" in said(await server.gm.slash("pack remove", name="The Brewery"))


async def test_packs_travel_in_an_export(server):
    await sour_batch(server)
    data = await marches.export(server)
    far = Server(server.env, server.database_url)
    damaged = data.replace(b"debt_limit = 300", b"debt_limit = -30")
    assert damaged != data and "pack" in said(await far.gm.slash("campaign import", file=("a.json", damaged)))
    await far.gm.slash("campaign import", file=("a.json", data))
    await far.restart()
    assert "Sour Batch" in said(await far.gm.slash("odds", table="event"))
    back = (await far.gm.slash("pack export", what="The Brewery")).response.attachments[0]
    assert (await back.read()).decode() == BREWERY and BREWERY in json.loads(data)["packs"].values()


async def test_a_table_goes_out_to_a_spreadsheet_and_comes_back_changed(server):
    await server.found(players=1)
    file = (await server.gm.slash("pack export", what="events")).response.attachments[0]
    edited = (
        (await file.read()).decode().replace("Quiet Days,", "Long Rain,").replace("it.,,", "it.,3 Scrap,")
    )
    await add(server, edited, file.filename)
    await add(server, SCAVENGE, "Book1.csv")
    await server.reach("actions")
    assert "Long Rain" in text(*server.public[-2:]) and (await server.sheet()).scrap == 3 + 1 + 3
    await server.gm.slash("action", what="Scavenge", pilot="Elara", dice="7 3")
    assert [injury.severity for injury in (await server.pilot("Elara")).injuries] == ["minor"]


async def test_switches_need_no_file(server):
    await server.found(players=1)
    assert "Only the GM" in said(await server.ada.slash("pack switches"))
    assert "cannot be 0" in said(await switch(server, "Actions for each", "0"))
    await switch(server, "Actions for each", "3")
    await switch(server, "Starting Credits", "1,000")
    assert (await server.sheet()).credits == 1000
    await server.reach("actions")
    assert "3 actions left" in text(server.ada.dm)
    credits = (await server.sheet()).credits
    await switch(server, "Starting Credits", "5")
    assert (await server.sheet()).credits == credits


async def test_the_hundred_events_are_offered_at_creation(server):
    await server.found(players=1, events="hundred")
    await server.reach("event")
    await server.gm.slash("event", dice="2")
    assert "The Lamp-Oil Fire" in text(*server.public[-2:])
    for command, options in (("odds", {"table": "event"}), ("rules", {"topic": "Event (table)"})):
        assert "Sappers" in said(marches.within_limits(await server.ada.slash(command, **options)))


async def test_a_domain_order_from_a_pack_alone(server):
    await marches.begin(server, rulers=1)
    await marches.resolve(server)
    idle = await marches.domain(server, "Aldmark")
    await marches.undo(server)
    await server.gm.click("Confirm", await server.gm.slash("gm reopen"))
    await add(server, FAIRS)
    await marches.give(server.ada, idle.people[0].name, "Hold a Fair")
    outcomes = []
    for face in ("1", "20"):
        await marches.confirmed(server.gm, await server.gm.slash("month", dice=face))
        after = await marches.domain(server, "Aldmark")
        outcomes.append((after.trouble, "fair at Aldmark" in text(*server.public[-2:])))
        if face == "1":
            assert after.gp == idle.gp - 20
        await marches.undo(server)
    assert outcomes == [(1, False), (0, True)]


async def test_keeper_check_gives_the_same_answer_offline(server, tmp_path):
    await server.found(players=0)
    file = tmp_path / "brewery.toml"
    for pack, status in ((BREWERY, 0), (BREWERY.replace('item = "cask"', 'item = "casc"'), 1)):
        file.write_text(pack, "utf-8")
        offline = CliRunner().invoke(app, ["check", str(file)])
        answer = said(await server.gm.slash("pack add", file=(file.name, pack.encode())))
        lines = offline.output.splitlines()[1:]
        assert offline.exit_code == status and lines and all(line in answer for line in lines)
    assert (await server.campaign()).state.packs == []


async def test_a_packs_text_stays_text(server):
    await server.found(players=0)
    await add(server, BREWERY.replace("Beer, and", "@everyone [x](http://a.b) **and**"))
    assert "\\*\\*and" in server.latest.embeds[0].description and not server.latest.mention_everyone


@pytest.mark.simcord(settle_timeout=120)
async def test_the_forecast_plays_by_the_house_rules(server, few_futures):
    await server.found(players=1)
    await add(server, "[numbers]\nbase_upkeep = 9000\ncollapse_at = 5")
    forecast = said(await server.ada.slash("forecast"))
    assert "Upkeep: 9030 Credits" in forecast and "Debt 100%" in forecast


async def test_a_bargain_a_faction_and_a_desperate_measure_from_a_pack(server):
    pack = """
    [factions.cult]
    name = "Ember Cult"
    [bargains.brand]
    name = "The Brand"
    faction = "cult"
    price = "It never cools."
    in_mission = "+1 SP"
    taken = [{ do = "change", stat = "morale", by = 3 }]
    [[desperate_measures]]
    key = "bells"
    label = "Sell the bells"
    effects = [{ do = "change", stat = "credits", by = 900 }]
    """
    await server.found(players=0, credits=-190)
    await add(server, pack)
    await server.ada.slash("pilot add", name="Elara", faction="Ember Cult")
    await server.gm.slash("gm set", stat="grit", value=3, pilot="Elara")
    await server.reach("upkeep")
    await server.gm.slash("upkeep")
    await server.ada.click("Sell the bells")
    assert (await server.sheet()).credits == -190 - 40 + 900
    await server.reach("bargains")
    assert "The Brand" in text(server.ada.dm)

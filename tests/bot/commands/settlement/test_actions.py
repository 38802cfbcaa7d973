from tests.bot.server import labels, menu, said, text


async def test_an_action_by_slash_command_with_suggestions(server):
    ada = server.ada
    await server.found(players=2, credits=400, scrap=9)
    await server.reach("actions")
    craft, *_ = await ada.suggest("action", "what", "cra")
    [rifle] = await ada.suggest("action", "target", "rif", what=craft["value"])
    assert "80 Credits + 2 Scrap" in rifle["name"]
    await ada.slash("action", what=craft["value"], target=rifle["value"])
    await ada.slash("action", what=" TRAIN ", target="will")
    assert [item.name for item in (await server.sheet()).items] == ["Rifle"]
    assert (await server.pilot("Elara")).willpower == 1
    assert "used all their actions" in said(await ada.slash("action", what="rest"))


async def test_every_name_has_suggestions(server):
    await server.found(players=2)
    await server.gm.slash("gm give", loot="Rifle")
    await server.gm.slash("gm injure", pilot="Thane", severity="minor", name="Sore Foot")
    for command, option, typed, filled, expected in [
        ("campaign create", "faction", "elv", {}, "Thornveil Elves"),
        ("pilot show", "pilot", "tha", {}, "Thane"),
        ("gear", "what", "rif", {"pilot": "Elara"}, "Take Rifle"),
        ("mission", "type", "esc", {}, "Escort"),
        ("mission", "terrain", "rui", {}, "Ruins"),
        ("gm set", "stat", "tai", {}, "Taint"),
        ("gm remove", "entry", "", {"list": "items"}, "Rifle"),
        ("gm remove", "entry", "", {"list": "injuries", "pilot": "thane"}, "Sore Foot"),
        ("gm vote", "player", "b", {}, "ben · Thane"),
        ("rules", "topic", "surg", {}, "Surgery (action)"),
        ("odds", "table", "scav", {}, "Scavenge"),
        ("log", "pilot", "ela", {}, "Elara"),
    ]:
        assert (await server.gm.suggest(command, option, typed, **filled))[0]["name"].startswith(expected)
    assert await server.gm.suggest("gm remove", "entry", "", list="injuries", pilot="nobody") == []


async def test_what_cannot_be_done_is_shown_with_its_reason_and_costs_nothing(server):
    ada = server.ada
    await server.found(players=2, credits=500, scrap=0)
    await server.reach("actions")
    offered = {o["label"]: o["description"] for o in menu(ada.dm, "More actions")["options"]}
    assert offered["🚫 Surgery"] == "Needs the Infirmary"
    before = (await server.campaign()).row.state
    assert "needs 2 Scrap, and the settlement has 1" in said(
        await ada.slash("action", what="craft", target="rifle")
    )
    assert "needs the Infirmary" in said(await ada.slash("action", what="surgery"))
    assert (await server.campaign()).row.state == before


async def test_going_into_debt_is_confirmed_and_can_be_cancelled(server):
    ada = server.ada
    await server.found(players=1, credits=50)
    await server.reach("actions")
    asked = await ada.slash("action", what="train", target="attack")
    assert asked.response.ephemeral and "Credits 10 → −40" in said(asked)
    await ada.click("Cancel", asked)
    assert (await server.sheet()).credits == 10
    asked = await ada.slash("action", what="train", target="attack")
    await server.gm.slash("gm set", stat="credits", value=-100)
    assert "Credits −100 → −150" in said(await ada.click("Confirm", asked))
    await ada.click("Confirm", asked)
    assert (await server.sheet()).credits == -150


async def test_any_amount_of_scrap_can_be_sold(server):
    ada = server.ada
    await server.found(players=2, buildings=["Tier 1"], credits=30, scrap=99)
    await server.reach("actions")
    await ada.slash("action", what="sell scrap", target="37")
    await ada.pick("More actions", "Sell Scrap", on=(panel := await ada.slash("action")))
    await ada.fill(await ada.click("Another amount", panel), amount="11")
    sheet = await server.sheet()
    assert (sheet.scrap, sheet.credits) == (100 - 48, 48 * 20)


async def test_gear_and_loot_cost_no_action(server):
    ada = server.ada
    await server.found(players=1)
    await server.gm.slash("gm give", loot="Greatsword, Rations")
    await server.gm.slash("gm injure", pilot="Elara", severity="minor")
    await server.reach("actions")
    await ada.click("Gear and loot", ada.dm)
    await ada.pick("Take", "Take Greatsword", on=ada.dm)
    await ada.pick("Take", "Use Rations", on=ada.dm)
    await ada.click("Done", ada.dm)
    assert "2 actions left" in text(ada.dm) and "Deck of 35" in text(ada.dm)
    assert (await server.pilot("Elara")).injuries == []


async def test_a_bond_is_noted_on_the_pilots_sheet(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    await ada.fill(await ada.pick("More actions", "note a bond", on=ada.dm), bond="Thane")
    await ada.slash("action", what="socialize", target="the smith")
    assert "Bonds: Thane, the smith" in said(await server.onlooker.slash("pilot show", pilot="elara"))


async def test_two_actions_are_shared_between_a_players_pilots(server):
    ada = server.ada
    await server.found(players=2)
    await server.gm.slash("pilot add", name="Oda", player=ada.member)
    await server.reach("actions")
    assert "Elara or Oda" in said(await ada.slash("action", what="rest"))
    await ada.click("Rest", ada.dm)
    await ada.pick("another pilot", "Oda", on=ada.dm)
    await ada.click("Rest", ada.dm)
    assert [pilot.morale for pilot in (await server.sheet()).pilots] == [3, 2, 3]
    assert labels(ada.dm) == []


async def test_a_bargain_needs_the_players_own_confirmed_consent(server):
    gm, ada = server.gm, server.ada
    await server.found(players=0, credits=900)
    await ada.slash("pilot add", name="Elara", faction="exchange")
    await gm.slash("gm set", stat="grit", value=2, pilot="Elara")
    await server.reach("bargains")
    proxy = await gm.pick("Answer one", "Flesh Bargain", on=await gm.click("Open"))
    assert "Not even the GM" in said(await gm.click("Flesh Equity", proxy))
    await ada.click("Flesh Equity", ada.dm)
    assert "cannot be reversed" in text(ada.dm) and (await server.pilot("Elara")).bargain is None
    await ada.click("Confirm", ada.dm)
    assert "takes Flesh Equity" in text(server.latest)
    assert "Exchange 500 → 380" in said(await ada.slash("pilot pay", amount=120))

"""What someone who has not read the rulebook is told, where they need it."""

from tests.bot.server import labels, said, text


async def test_help_offers_a_player_only_their_own_buttons_and_explains_the_words(server):
    await server.found(players=1)
    assert "Report the mission" in labels((await server.gm.slash("help")).response)
    await server.reach("actions")
    shown = await server.ada.slash("help")
    assert labels(shown.response) == ["Open", "What the words mean"]
    words = said(await server.ada.click("What the words mean", shown))
    assert "Deck: " in words and "must hold 26 to 50" in words
    assert "At 20 more than Stability" in said(await server.ada.slash("rules", topic="instability"))
    assert "each turn" in said(await server.ada.slash("rules", topic="SP"))


async def test_the_ballot_shows_what_each_mission_pays_and_what_ignoring_it_costs(server):
    await server.found(players=2)
    await server.reach("offers")
    await server.gm.slash("mission", name="Raid", difficulty="Hard", consequence="lose 2d6 population")
    await server.gm.click("Generate offers", await server.gm.slash("phase"))
    board = said(await server.ada.slash("phase"))
    assert "Raid: Hard Skirmish · +200 Credits, +3d6 Scrap, Loot roll · if ignored, −2d6 Population" in board


async def test_gear_that_nobody_holds_is_pointed_out_until_it_is_taken(server):
    ada = server.ada
    await server.found(players=1)
    await server.reach("actions")
    await ada.pick("Choose", "Pistol", on=await ada.pick("More actions", "Craft", on=ada.dm))
    assert "Free to take: Pistol" in text(ada.dm)
    await server.reach("deploy")
    assert "Free to take: Pistol" in text(ada.dm)
    await ada.pick("Take", "Take Pistol", on=await ada.click("Gear and loot", ada.dm))
    assert "Deck of 31" in text(ada.dm) and "Free to take" not in text(ada.dm)


async def test_a_won_boss_fight_gives_its_grit_without_the_gm_remembering(server):
    await server.found(players=1)
    await server.gm.slash("gm add", list="Milestones", entry="Veteran Squad")
    await server.reach("offers")
    await server.gm.slash("mission", name="The Abbot", type="Boss Fight")
    await server.gm.click("Generate offers", await server.gm.slash("phase"))
    await server.reach("deploy")
    await server.ada.click("Fly", server.ada.dm)
    await server.reach("offers")
    assert (await server.pilot("Elara")).grit == 1

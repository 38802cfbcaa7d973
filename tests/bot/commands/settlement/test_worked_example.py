"""The author's worked example, through slash commands and DM clicks. Every figure is from its table."""

from tests.bot.server import said, text


async def test_the_worked_example(server):
    gm, elara, thane, kael, marcus = server.gm, *server.players

    async def figures():
        sheet = await server.sheet()
        return sheet.credits, sheet.scrap, sheet.instability

    buildings = ("Market (Tier 1)", "Workshop", "Forge", "Infirmary", "Chapel")
    await server.found(buildings=buildings, faction="church", population=40, credits=80, scrap=0, salvage=2)
    await gm.slash("gm give", loot="Greatsword, Tower Shield", pilot="marcus")
    await gm.pick("Dice", "players type their own", on=await gm.slash("campaign setup"))

    draft = await gm.slash("return")
    await gm.pick("Outcome", "Failure", on=draft)
    await gm.pick("die", "Marcus", on=draft)
    for name, injured, numbers in (
        ("Thane", True, {}),
        ("Kael", True, {"taint_gained": "2"}),
        ("Elara", False, {"cards_left": "4"}),
    ):
        await gm.pick("Injuries", name, on=draft)
        if injured:
            await gm.click("Add Minor Injury", draft)
        await gm.fill(await gm.click("Cards, Taint, Energy, threads", draft), **numbers)
        await gm.click("Back to the report", draft)
    await gm.click("Confirm", draft)
    await gm.fill(await gm.click("Enter dice", draft), faces="4")
    assert await figures() == (80, 0, 0)
    await gm.fill(await gm.click("Enter dice", draft), faces="3 4")
    assert await figures() == (10, 0, 0)
    assert "Destroyed: Greatsword and Tower Shield" in text(server.latest)
    assert (await server.sheet()).items == []
    assert [pilot.morale for pilot in (await server.sheet()).pilots] == [1, 1, 1]

    ballot = server.latest
    for voter in (elara, thane, marcus):
        warning = await voter.click("Hold a memorial", ballot)
        assert "10 → −40" in said(warning)
        await voter.click("Confirm", warning)
    sheet = await server.sheet()
    assert await figures() == (-40, 0, 0)
    assert ([pilot.morale for pilot in sheet.pilots], sheet.stability) == ([2, 2, 2], 1)

    salvage = said(await gm.slash("salvage", dice="3 4"))
    assert "🎲 3 + Salvage 2 = 5" in salvage and "🎲 4 × 10 = 40" in salvage and "Credits −40 → 0" in salvage
    assert await figures() == (0, 2, 0)

    upkeep = said(await gm.slash("upkeep"))
    for line in (
        "Income: 30 Credits + 1 Scrap",
        "Upkeep: 65",
        "Base: 10",
        "Population 40: 20",
        "3 pilots: 30",
    ):
        assert line in upkeep
    assert await figures() == (-35, 3, 1)

    assert "Traveling Merchant" in said(await gm.slash("event", dice="42"))
    ballot = server.latest
    for voter in (elara, thane, kael):
        await voter.pick("Choose", "Sell 3 Scrap", on=ballot)
    assert await figures() == (55, 0, 1)

    await elara.click("Socialize", elara.dm)
    await elara.pick("More actions", "Train", on=elara.dm)
    await elara.pick("Choose", "Willpower", on=elara.dm)
    assert await figures() == (5, 0, 1)
    assert "Elara's Willpower 0 → 1" in text(server.latest)

    await thane.click("Rest", thane.dm)
    await thane.pick("More actions", "Craft Equipment", on=thane.dm)
    assert "needs 2 Scrap" in said(await thane.pick("Choose", "Longsword", on=thane.dm))
    panel = next(message for message in thane.dms if not message.flags.ephemeral)
    await thane.click("Back", panel)
    await thane.click("Scavenge", panel)
    await thane.fill(await thane.click("Enter dice", panel), faces="5")
    assert await figures() == (5, 1, 1)

    await kael.pick("More actions", "Treat Injuries", on=kael.dm)
    await kael.pick("Choose", "Kael's", on=kael.dm)
    await kael.click("Confirm", kael.dm)
    await kael.pick("More actions", "Prayer", on=kael.dm)
    await kael.pick("Choose", "Kael", on=kael.dm)
    assert await figures() == (-25, 1, 2)

    await gm.slash("care", dice="3 6 1 1 1")
    pilots = (await server.sheet()).pilots
    assert [(len(pilot.injuries), pilot.grit) for pilot in pilots] == [(0, 1), (1, 0), (0, 0)]
    assert await figures() == (-25, 1, 2)

    await gm.slash("mission", name="The Caravan", type="escort", difficulty="medium")
    await gm.click("Open the vote", await gm.slash("mission", name="The Camp", difficulty="hard"))
    ballot = server.latest
    for voter in (elara, thane, kael):
        await voter.click("The Caravan", ballot)
    for player in (elara, thane, kael):
        await player.click("Fly", player.dm)
    briefing = text(server.latest)
    assert "Medium Escort" in briefing and all(name in briefing for name in ("Elara", "Thane", "Kael"))
    assert await figures() == (-25, 1, 2)
    pilots = (await server.sheet()).pilots
    assert [(pilot.morale, pilot.taint) for pilot in pilots] == [(3, 0)] * 3
    assert "Marcus: Killed in action" in said(await marcus.slash("memorial"))

import pytest

from tests.bot.server import labels, said, text


async def test_with_no_campaign_the_tables_just_roll(server):
    rolled = await server.ada.slash("salvage", dice="3, 4")
    assert "🎲 3 + Salvage 2 = 5" in said(rolled) and "+2 Scrap; +40 Credits" in said(rolled)
    assert "nothing is saved" in said(rolled) and labels(rolled.response) == ["Start a campaign"]
    assert "Event" in said(await server.ada.slash("event"))
    assert "Salvage" in said(await server.ada.member.user.slash("salvage"))
    assert await server.campaign() is None


async def test_with_no_campaign_more_dice_are_asked_for(server):
    ada = server.ada
    asked = await ada.slash("event", dice="6")
    await ada.fill(await ada.click("Enter dice", asked), faces="2")
    await ada.fill(await ada.click("Enter dice", asked), faces="5")
    assert "Harsh Winter" in text(server.latest) and "−5 Population" in text(server.latest)
    await ada.click("Roll the rest", await ada.slash("event", dice="80"))
    assert "Discovery" in text(server.latest)


async def test_typed_dice_are_asked_for_until_there_are_enough_then_applied_once(server):
    gm = server.gm
    await server.found(players=0, salvage=4)
    await server.reach("salvage")
    asked = await gm.slash("salvage", dice="6")
    assert "3d6 for Credits" in said(asked) and (await server.sheet()).scrap == 3
    assert "needs a d6" in said(await gm.fill(await gm.click("Enter dice", asked), faces="1 2 7"))
    await gm.fill(await gm.click("Enter dice", asked), faces="1 2")
    await server.restart()
    await gm.fill(await gm.click("Enter dice", asked), faces="3 19")
    sheet = await server.sheet()
    assert (sheet.scrap, sheet.credits, [item.name for item in sheet.items]) == (8, 160, ["Charm"])
    assert "Real dice, typed in" in text(server.latest)


async def test_only_the_typed_rolls_are_marked(server):
    await server.found(players=0)
    await server.reach("salvage")
    await server.gm.click("Roll the rest", await server.gm.slash("salvage", dice="3"))
    marked = [line for line in text(server.latest).splitlines() if "🎲" in line]
    assert ["✍️" in line for line in marked] == [True, False]


@pytest.mark.parametrize(
    ("typed", "cause"), [("1 4", "this takes 1"), ("7", "1 to 6"), ("three", "not the face")]
)
async def test_wrong_faces_change_nothing(server, typed, cause):
    await server.found(players=0)
    await server.reach("salvage")
    assert cause in said(await server.gm.slash("salvage", dice=typed))
    assert await server.stage() == "salvage"


async def test_players_type_dice_only_when_the_gm_allows(server):
    await server.found(players=1)
    await server.reach("actions")
    assert "Only the GM can type" in said(await server.ada.slash("action", what="scavenge", dice="6 6"))
    await server.gm.pick("Dice", "anyone may type", on=await server.gm.slash("campaign setup"))
    assert "🎲 6 × 10 = 60" in said(await server.ada.slash("action", what="scavenge", dice="6 6"))


async def test_the_gm_types_a_players_roll_when_the_table_always_uses_real_dice(server):
    gm, ada = server.gm, server.ada
    await server.found(players=2)
    await server.reach("actions")
    await gm.pick("Dice", "the GM types them", on=await gm.slash("campaign setup"))
    await ada.click("Scavenge", ada.dm)
    assert labels(ada.dm) == ["Cancel"] and server.latest.content == gm.member.mention
    assert "Only the GM" in said(await server.ben.click("GM: enter dice"))
    await gm.fill(await gm.click("Enter dice", await gm.click("GM: enter dice")), faces="4")
    assert "Elara's Scavenge (1d6): 🎲 4 ✍️" in text(server.latest)
    assert "1 action left" in said(await ada.slash("me"))


async def test_roll(server):
    assert "Stealth: 14" in said(
        await server.ada.slash("roll", dice="2D20kh1 + 3", label="Stealth", faces="4 11")
    )
    assert "limit is 1,000 dice" in said(await server.ada.slash("roll", dice="9999999d999999999"))
    assert "1d6 to go" in said(await server.ada.slash("roll", dice="2d6", faces="4"))


async def test_the_largest_roll_shows_its_total_and_shortens_the_detail(server):
    rolled = await server.ada.slash("roll", dice="1000d1000000", label="*" * 50)
    total = rolled.response.embeds[0].title.rpartition(" ")[2]
    assert 1000 <= int(total) <= 10**9 and said(rolled).endswith(f"… = {total}")

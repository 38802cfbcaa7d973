from bot.store.journal import Filter
from tests.bot.server import labels, said, text


async def undo(person, button="Confirm"):
    return await person.click(button, await person.slash("undo"))


async def test_undo_says_what_it_will_take_back_then_does(server):
    await server.found(players=1)
    await server.reach("upkeep")
    before = (await server.campaign()).state
    await server.gm.slash("upkeep")
    asked = await server.gm.slash("undo")
    assert asked.response.embeds[-1].title == "Undo this?"
    assert asked.response.ephemeral and "Credits 100 → 60" in said(asked) and await server.stage() == "event"
    await server.restart()
    await server.gm.click("Confirm", asked)
    assert (await server.campaign()).state == before
    assert "Undone: Income and upkeep" in text(server.latest) and "Credits 60 → 100" in text(server.latest)


async def test_repeating_gives_the_same_dice_and_a_reroll_is_announced(server):
    async def event_face():
        return next(line for line in text(*server.public[-2:]).splitlines()[::-1] if "(1d100)" in line)

    await server.found(players=1)
    await server.reach("event")
    await server.gm.slash("event")
    first = await event_face()
    await undo(server.gm)
    await server.gm.slash("event")
    assert await event_face() == first
    faces = set()
    for _ in range(6):
        await undo(server.gm, "Reroll it")
        assert "The GM orders a reroll" in text(server.latest)
        faces.add(last := await event_face())
    assert len(faces) > 1
    await undo(server.gm)
    await server.gm.slash("event")
    assert await event_face() == last


async def test_a_player_undoes_only_their_own_last_action_and_only_without_dice(server):
    ada, ben = server.ada, server.ben
    await server.found(players=2)
    await server.reach("actions")
    assert "only your own action" in said(await ada.slash("undo"))
    await ada.click("Rest", ada.dm)
    assert "only your own action" in said(await ben.slash("undo"))
    assert "watching" in said(await server.onlooker.slash("undo"))
    asked = await ada.slash("undo")
    assert labels(asked.response) == ["Confirm"]
    await ada.click("Confirm", asked)
    assert (await server.pilot("Elara")).morale == 2
    await ada.click("Rest", ada.dm)
    asked = await ada.slash("undo")
    await ben.click("Scavenge", ben.dm)
    assert "only your own action" in said(await ada.click("Confirm", asked))
    assert "rolled dice" in said(await ben.slash("undo"))


async def test_undo_issues_fresh_prompts_and_old_buttons_are_refused(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    old = ada.dm
    await server.ben.click("Rest", server.ben.dm)
    await undo(server.gm)
    assert len(ada.dms) == 2
    assert "out of date" in said(await ada.click("Rest", old))
    assert (await server.pilot("Elara")).morale == 2


async def test_a_confirmation_takes_back_only_what_it_showed(server):
    await server.found(players=0)
    await server.reach("upkeep")
    asked = await server.gm.slash("undo")
    await server.gm.slash("upkeep")
    assert "Not applied" in said(await server.gm.click("Confirm", asked))
    assert await server.stage() == "event"


async def test_an_undone_report_comes_back_as_the_draft(server):
    gm = server.gm
    await server.found(players=2)
    draft = await gm.slash("return")
    await gm.pick("die", "Thane", on=draft)
    await gm.click("Confirm", draft)
    await undo(gm)
    assert "Thane: killed" in said(await gm.slash("return")) and await server.pilot("Thane")


async def test_undo_cancels_what_has_not_been_sent(server):
    await server.found(players=2)
    await server.reach("actions")
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=503)
    await server.ada.click("Rest", server.ada.dm)
    await undo(server.gm)
    await server.env.advance_time(600)
    assert "Morale 2 → 3" not in text(*server.public)


async def test_the_founding_cannot_be_undone_but_the_ending_can(server):
    await server.found(players=0)
    assert "nothing left to undo" in said(await server.gm.slash("undo"))
    await server.gm.click("Confirm", await server.gm.slash("campaign end"))
    await undo(server.gm)
    assert await server.stage() == "return"
    log = await server.env.bot.campaigns.store.journal.all((await server.campaign()).row.id, Filter())
    assert [(entry.kind, entry.undone) for entry in log[1:]] == [("end_campaign", True), ("undo", False)]


async def test_a_draft_never_reaches_another_missions_report(server):
    gm = server.gm
    await server.found(players=2)
    await gm.pick("die", "Elara", on=await gm.slash("return"))
    for _ in range(6):
        await gm.click("Confirm", await gm.slash("gm skip"))
    assert "killed" not in said(await gm.slash("return"))


async def test_rerolling_twice_replays_a_players_vote_as_theirs(server):
    gm = server.gm
    await server.found(players=1)
    await server.reach("offers")
    await gm.slash("mission", name="One", consequence="lose 2d6 population")
    await gm.click("Open the vote", await gm.slash("mission", name="Two"))
    await server.ada.click("Stay home")
    for _ in range(2):
        await undo(gm, "Reroll it")
        assert await server.stage() == "upkeep" and 28 <= (await server.sheet()).population <= 38
    assert "reroll: The GM orders" not in text(*server.public)


async def test_a_player_who_left_does_not_come_back_with_an_undo(server):
    ada, ben = server.ada, server.ben
    await server.found(players=2)
    await server.reach("actions")
    await ada.click("Rest", ada.dm)
    await ben.click("Confirm", await ben.slash("campaign leave"))
    await undo(server.gm)
    assert (await server.pilot("Elara")).morale == 2
    assert "former" not in text(server.latest) and "Claim a seat" not in labels(server.latest)


async def test_an_undone_pilot_is_out_of_the_game_and_out_of_their_successors_log(server):
    await server.found(players=1)
    await undo(server.gm)
    await server.ben.slash("pilot add", name="Thane")
    assert "Elara" not in said(await server.gm.slash("log", pilot="Thane"))
    await server.gm.click("Close joining", await server.gm.slash("campaign setup"))
    assert "Joining is closed" in said(await server.ada.slash("pilot add", name="Elara"))


async def test_a_pilots_name_does_not_make_their_action_a_reroll(server):
    await server.found(players=2)
    await server.gm.slash("gm rename", pilot="Elara", name="The GM orders a reroll")
    await server.reach("actions")
    await server.ada.click("Rest", server.ada.dm)
    await undo(server.gm)
    assert "Undone: The GM orders a reroll: Rest" in text(*server.public)

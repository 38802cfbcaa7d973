import pytest

from tests.bot.server import labels, said, text


async def test_an_uneventful_mission_is_return_and_confirm(server):
    await server.found(players=0)
    await server.gm.click("Confirm", await server.gm.slash("return"))
    assert "success" in text(server.latest) and "Roll salvage" in labels(server.latest)


async def test_a_phase_of_four_players_fits_its_budget(server):
    gm, players = server.gm, server.players
    await server.found()
    for phase in (1, 2):
        server.interactions, calls = 0, len(server.env.http_requests)
        await gm.click("Confirm", await gm.slash("return"))
        await gm.click("Roll salvage")
        await gm.click("Pay upkeep")
        # The merchant, because its vote makes the longest of the usual phases.
        await gm.slash("event", dice="42")
        ballot = server.latest
        for player in players[:3]:
            await player.pick("Choose", "No deal", on=ballot)
        for player in players:
            await player.click("Rest", player.dm)
            await player.click("Scavenge", player.dm)
        await gm.click("Tend the pilots")
        await gm.click("Generate offers")
        ballot = server.latest
        for player in players[:3]:
            await player.click(labels(ballot)[0], ballot)
        for player in players:
            await player.click("Fly", player.dm)
        assert f"Phase {phase + 1} · Step 1" in text(server.latest)
        assert server.interactions <= 25
    assert len(server.rate_limited_calls(calls)) <= 32


@pytest.mark.parametrize("command", ["salvage", "upkeep", "event", "action", "care", "mission"])
async def test_a_step_out_of_turn_says_what_comes_first_and_offers_the_button(server, command):
    await server.found(players=1)
    refused = await server.gm.slash(command)
    assert refused.response.ephemeral and "First comes the GM's report" in said(refused)
    assert "A saved draft" in said(await server.gm.click("Report the mission", refused))


async def test_roles_are_checked_on_commands_and_clicks(server):
    await server.found(players=2)
    assert "Only the GM" in said(await server.ada.slash("return"))
    assert "Only the GM" in said(await server.ada.click("Report the mission"))
    assert "Only the GM" in said(await server.ada.click("Set up"))
    assert "Only the GM" in said(await server.ada.slash("gm set", stat="credits", value=999))
    await server.reach("salvage")
    assert "watching" in said(await server.onlooker.click("Roll salvage"))
    assert "watching" in said(await server.onlooker.slash("salvage"))
    await server.ada.click("Roll salvage")
    await server.reach("actions")
    assert "belongs to Elara's player" in said(await server.ben.slash("action", what="rest", pilot="Elara"))
    assert "Only the GM" in said(await server.ben.click("GM: move on"))
    assert "gwen, for ada" in said(await server.gm.slash("action", what="rest", pilot="Elara"))


async def test_the_draft_report_is_saved_and_every_part_of_it_applies(server):
    gm = server.gm
    await server.found(players=3)
    await gm.slash("gm give", loot="Rifle", pilot="Elara")
    draft = await gm.slash("return")
    await gm.pick("Outcome", "Success, and a boss", on=draft)
    await gm.pick("Who flew", "Elara", "Thane", on=draft)
    assert "Did you mean Pistol" in said(await gm.fill(await gm.click("Loot", draft), loot="pistle"))
    await gm.fill(await gm.click("Loot", draft), loot="40 credits; Pistol; relic: Iron Halo; 2 t1 shards")
    await gm.pick("Injuries", "Elara", on=draft)
    await gm.click("Add Severe Injury", draft)
    await gm.pick("Gear broken", "Rifle", on=draft)
    numbers = await gm.click("Cards, Taint, Energy, threads", draft)
    assert "from 0 to 100" in said(await gm.fill(numbers, energy_left="101"))
    numbers = await gm.click("Cards, Taint, Energy, threads", draft)
    await gm.fill(numbers, cards_lost="6", taint_gained="3", energy_left="55", threads_severed="2")

    await server.restart()
    await gm.click("Confirm", await gm.slash("return"))
    await gm.slash("salvage", dice="1")
    elara, sheet = await server.pilot("Elara"), await server.sheet()
    assert (elara.lost_cards, elara.taint, elara.energy, elara.threads) == (6, 3, 55, 2)
    assert [injury.severity for injury in elara.injuries] == ["severe"]
    assert (sheet.credits, sheet.shard_t1) == (140, 2)
    assert [str(item) for item in sheet.items] == ["Rifle (broken)", "Pistol", "Iron Halo"]
    await server.reach("offers")
    assert [pilot.grit for pilot in (await server.sheet()).pilots] == [1, 1, 0]


async def test_a_vote_shows_its_tally_in_place_and_the_gm_breaks_a_tie(server):
    await server.found(players=2)
    await server.reach("vote")
    ballot, messages = server.latest, len(server.public)
    first, second = labels(ballot)[:2]
    await server.ada.click(first, ballot)
    assert len(server.public) == messages and "🗳️ ada" in text(server.latest)
    assert "already counted" in said(await server.ada.click(first, ballot))
    await server.ben.click(second, ballot)
    assert "a tie" in text(server.latest) and server.latest.content == server.gm.member.mention
    await server.gm.pick("Choose", second, on=await server.gm.click("GM: close the vote"))
    assert (await server.campaign()).state.mission.name == second


async def test_the_gm_writes_offers_with_forms(server):
    gm = server.gm
    await server.found(players=2)
    await server.reach("offers")
    panel = await gm.click("Write offers")
    assert "Veteran Squad" in said(
        await gm.fill(await gm.click("Write an offer", panel), name="X", type=["boss"])
    )
    for name in ("Raid the Camp", "Wrong One", "Guard the Road"):
        await gm.fill(await gm.click("Write an offer", panel), name=name, difficulty=["easy"])
    await gm.pick("Remove", "Wrong One", on=panel)
    await gm.fill(await gm.pick("Set a reward", "Raid", on=panel), consequence="lose 3 population", crew="1")
    assert "Raid the Camp" not in said(await server.ada.slash("mission")) + text(*server.public)
    await gm.click("Open the vote", panel)
    ballot = server.latest
    for player in server.players[:2]:
        await player.click("Guard the Road", ballot)
    await server.ada.click("Fly", server.ada.dm)
    await server.ben.click("Stay home", server.ben.dm)
    assert "needs 2 pilots, and has 1" in said(await gm.click("GM: embark now"))
    orders = await server.ben.pick("Answer or change", "Thane", on=await server.ben.slash("mission"))
    assert "Population 40 → 37" in said(await server.ben.click("Fly", orders))


async def test_a_story_waits_for_the_gm_and_their_note_stays_private(server):
    await server.found(players=1)
    await server.reach("event")
    await server.gm.slash("event", dice="00")
    assert "Decide what" not in text(*server.public)
    assert "for the GM" in said(await server.ada.click("GM: Secret Revealed"))
    await server.reach("offers")
    assert "Secret Revealed" in said(await server.ada.slash("settlement"))
    form = await server.gm.click("Settle", await server.gm.click("GM: Secret Revealed"))
    settled = await server.gm.fill(form, told="A door under the well.", secret="It is a trap.")
    assert "It is a trap" in text(settled.response) and settled.response.ephemeral
    assert "A door under the well" in text(*server.public) and "trap" not in text(*server.public)


async def test_all_pilots_dead_is_no_dead_end(server):
    await server.found(players=1)
    draft = await server.gm.slash("return")
    await server.gm.pick("die", "Elara", on=draft)
    await server.gm.click("Confirm", draft)
    await server.ada.click("No memorial")
    await server.reach("actions")
    assert "No pilot is able to act" in text(server.latest)
    await server.ada.fill(await server.ada.click("Create a pilot", server.ada.dm), name="Oda")
    await server.ada.click("Rest", server.ada.dm)
    assert "Oda: Rest" in text(server.latest)


async def test_one_person_can_be_the_gm_and_the_only_player(server):
    gm = server.gm
    await server.found(players=0)
    await gm.slash("pilot add", name="Solo")
    await server.reach("actions")
    await gm.click("Pass", gm.dm)
    await server.reach("vote")
    await gm.click(labels(server.latest)[0])
    await gm.click("Fly", gm.dm)
    assert "Briefing" in text(server.latest)


async def test_the_gm_confirms_a_collapse(server):
    await server.found(players=1, population=0)
    await server.reach("salvage")
    await server.gm.slash("salvage", dice="1")
    assert "waiting on this first: Collapse" in said(await server.ada.slash("upkeep"))
    ending = await server.gm.click("End the campaign", await server.gm.click("GM: Collapse"))
    await server.gm.click("Confirm", ending)
    assert await server.stage() == "ended"

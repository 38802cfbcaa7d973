from tests.bot.server import labels, said


async def played(server):
    await server.found(players=2)
    await server.reach("salvage")
    await server.gm.slash("salvage", dice="3 4")
    await server.reach("actions")
    await server.gm.slash("action", what="train", target="attack", pilot="Thane")
    await server.gm.click("Confirm", await server.gm.slash("undo"))
    await server.ada.click("Scavenge", server.ada.dm)


async def test_the_log_pages_through_who_did_what_with_undone_entries_marked(server):
    await played(server)
    log = await server.onlooker.slash("log")
    assert log.response.ephemeral and said(log).index("Elara: Scavenge") < said(log).index("🎲 3 + Salvage 2")
    assert "↩️ Undone: ~~Thane: Train, Attack~~" in said(log) and "Phase 1 · gwen, for ben" in said(log)
    await server.onlooker.click("Older", log)
    assert "Ashen Rest is founded" in said(log) and "Scavenge" not in said(log)


async def test_filters(server):
    await played(server)
    by_pilot = said(await server.ada.slash("log", pilot="thane"))
    assert "Thane: Train" in by_pilot and "Scavenge" not in by_pilot
    by_kind = said(await server.ada.slash("log", kind="upkeep"))
    assert "Income and upkeep" in by_kind and "Salvage" not in by_kind
    assert "Nothing matches" in said(await server.ada.slash("log", phase=2))


async def test_the_treasury_is_explained_line_by_line(server):
    await played(server)
    await server.gm.click("Confirm", await server.gm.slash("undo"))
    lines = said(await server.ada.slash("log", view="treasury")).splitlines()
    assert lines[:2] == ["The treasury: 90 Credits", "Phase 1"]
    assert [line.split("`")[1].strip() for line in lines[2:-1]] == ["−50", "+40", "+100"]


async def test_the_faces_are_tallied_against_what_is_expected(server):
    await played(server)
    tally = said(await server.ada.slash("log", view="dice"))
    assert "d6, real dice: 2 rolled" in tally and "3.50, where 3.5 is expected" in tally
    assert (
        "1 ×0 · 2 ×0 · 3 ×1 · 4 ×1 · 5 ×0 · 6 ×0" in tally
        and "21–30 ×1" in tally
        and "d6, by Keeper" in tally
    )


async def test_a_long_entry_opens_in_full(server):
    await server.found()
    await server.reach("deploy")
    for player in server.players:
        await player.click("Fly", player.dm)
    log = await server.ada.slash("log")
    assert "Deck of 27" in said(await server.ada.pick("in full", "Marcus's orders", on=log))


async def test_secrets_are_in_the_log_and_chronicle_for_the_gm_alone(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1, name="Rest <b>&amp; #1")
    await server.reach("event")
    await gm.slash("event", dice="90")
    await gm.fill(
        await gm.click("Settle", await gm.slash("gm story")), told="They bring gifts.", secret="Poison."
    )
    await server.reach("offers")
    before = said(await ada.slash("log"))
    await gm.slash("mission", name="Ambush")
    assert said(await ada.slash("log")) == before and "Ambush" in said(await gm.slash("log"))
    for person, knows in ((gm, True), (ada, False), (server.onlooker, False)):
        [file] = (await person.slash("chronicle")).response.attachments
        story = (await file.read()).decode()
        assert "They bring gifts" in story and ("Poison" in story) == knows
        assert ("Poison" in said(await person.slash("log", kind="events"))) == knows
    assert file.filename == "rest-b-amp-1-chronicle.md"
    assert story.startswith("# The chronicle of Rest \\<b\\>\\&amp; \\#1\n\n## Phase 1")
    assert labels((await ada.slash("log", phase=9)).response) == []

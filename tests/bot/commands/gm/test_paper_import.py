"""Moving a campaign in from paper."""

import pytest

from tests.bot.server import labels, said


async def open_panel(server):
    return await server.gm.click("Move in from paper", await server.gm.slash("campaign setup"))


async def moving_in(server, players=2):
    await server.found(players, buildings=("Forge", "Infirmary", "Tier 1"), missions=9)
    return await open_panel(server)


async def copy_settlement(server, panel, **typed):
    return await server.gm.fill(await server.gm.click("Copy the settlement", panel), **typed)


async def copy_pilot(server, panel, name, **typed):
    return await server.gm.fill(await server.gm.pick("Copy a pilot", name, on=panel), **typed)


async def test_each_sheet_is_one_form_and_the_table_is_not_told(server):
    panel = await moving_in(server)
    posted = len(server.public)
    await copy_settlement(
        server,
        panel,
        figures="Credits 1,200\npopulation: 57\nStability 2, Instability 3\nT1 Shards 2",
        stores="Rifle, relic: Iron Halo",
        fallen="Marcus, 6 missions, Grit 1, memorial\nOda",
    )
    for words in ("Credits 1200", "Instability 3 · Stability 2", "T1 Shards 2", "Iron Halo", "✓ Established"):
        assert words in said(panel)
    await copy_pilot(
        server,
        panel,
        "Elara",
        figures="Grit 2\nTaint 9\nWillpower +1\nmissions 8",
        injuries="Crushed Hand (Severe)\npermanent: Lost Eye, minor injury",
        gear="Greatsword, Tower Shield",
        bonds="Thane",
    )
    for words in ("8 missions survived", "Grit 2 · Taint 9", "Willpower +1", "Bonds: Thane", "(Minor)"):
        assert words in said(panel)
    assert "Crushed Hand (Severe), Lost Eye (Permanent)" in said(panel)
    assert "Deck of 30: Greatsword, Tower Shield\n" in said(panel)
    await copy_pilot(server, panel, "Thane", gear="Pistol")
    assert "Deck of 31: Pistol, Buckler Shield (loan)" in said(panel)
    assert said(await server.ada.slash("memorial")).splitlines()[1:] == [
        "Marcus: Killed in action. 6 missions survived, Grit 1. Honoured with a memorial.",
        "Oda: Killed in action.",
    ]
    assert len(server.public) == posted
    assert "enter it under Loot" in said(await server.gm.slash("return"))
    await server.reach("salvage")
    assert "Move in from paper" not in labels((await server.gm.slash("campaign setup")).response)


@pytest.mark.parametrize(
    "typed", ["-70 Credits\r\n2 scrap", "CREDITS\t−70 · Scrap = 2", "\ncredits:-70;; 2 Scrap,"]
)
async def test_numbers_are_read_as_people_write_them(server, typed):
    await copy_settlement(server, await moving_in(server), figures=typed)
    sheet = await server.sheet()
    assert (sheet.credits, sheet.scrap) == (-70, 2)


async def test_only_new_debt_costs_instability(server):
    await copy_settlement(server, await moving_in(server), figures="Credits −70\nInstability 2")
    await server.reach("event")
    sheet = await server.sheet()
    # Income 20, and upkeep 10 + 20 + 20 + 5: a third 50 is begun.
    assert (sheet.credits, sheet.instability) == (-105, 3)


async def test_milestones_on_paper_are_kept_and_give_nothing_twice(server):
    panel = await moving_in(server)
    await server.gm.pick("Milestones", "Thriving", on=panel)
    await copy_settlement(server, panel, fallen="\n".join(f"Martyr {n}, memorial" for n in range(5)))
    await server.reach("event")
    assert (await server.sheet()).milestones == ["thriving", "martyrs_rest"]
    assert (await server.pilot("Elara")).morale == 2


async def test_an_unspent_breakthrough_halves_a_building_and_work_in_hand_opens(server):
    await copy_settlement(server, await moving_in(server), in_force="breakthrough", figures="Credits 235")
    await server.gm.slash("gm add", list="Under construction", entry="Workshop")
    await server.reach("actions")
    assert "workshop" in (await server.sheet()).buildings
    menu = await server.ada.pick("More actions", "Build", on=server.ada.dm)
    await server.ada.pick("Choose", "Mine with", on=menu)
    assert (await server.sheet()).credits == 235 + 30 - 55 - 150 // 2


async def test_a_bargain_on_paper_needs_its_player_and_is_not_paid_for_again(server):
    await server.found(players=0, missions=9)
    await server.ada.slash("pilot add", name="Vex", faction="The Exchange")
    panel = await open_panel(server)
    await copy_pilot(server, panel, "Vex", figures="Debt to the Exchange 120", bargain=["yes"])
    assert (await server.pilot("Vex")).bargain is None
    await server.ada.click("Confirm", await server.ada.click("Flesh Equity", server.ada.dm))
    vex = await server.pilot("Vex")
    assert (vex.bargain, vex.owed) == ("flesh_equity", 120)


async def test_a_slip_is_named_and_nothing_is_copied(server):
    panel = await moving_in(server, players=1)
    before = (await server.campaign()).row.state
    for typed, words in (
        ({"figures": "Morale 5\nGrit 4"}, "Grit must be from 0 to 3"),
        ({"figures": "Grit two"}, "cannot read “Grit two”"),
        ({"figures": "Tiant 2"}, "Did you mean Taint?"),
        ({"gear": "Rifle", "injuries": "Bad knee"}, "Minor, Severe or Permanent"),
        ({}, "nothing has changed"),
    ):
        assert words in said(await copy_pilot(server, panel, "Elara", **typed))
    assert "each of the dead a line" in said(await copy_settlement(server, panel, fallen="Marcus, Oda"))
    assert (await server.campaign()).row.state == before


@pytest.mark.parametrize("rules", ["settlement", "both"])
async def test_the_phase_follows_the_missions_flown(server, rules):
    await server.found(players=1, rules=rules)
    panel = await open_panel(server)
    await copy_settlement(server, panel, figures="Missions flown 9")
    assert "opens phase 10" in said(panel)
    assert "Stability: 4" in said(await server.gm.slash("gm set", stat="Stability", value=4))

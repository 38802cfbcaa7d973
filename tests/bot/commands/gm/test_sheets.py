import discord
import pytest
from msgspec.structs import asdict

from engine.settlement.content import load_settlement_rules
from tests.bot.server import labels, said, text


async def test_every_number_on_every_sheet_can_be_set_with_a_reason(server):
    await server.found(players=1)
    await server.reach("salvage")
    rules, sheet, elara = load_settlement_rules(), await server.sheet(), await server.pilot("Elara")
    for owner, stats, whose in ((sheet, rules.stats, {}), (elara, rules.pilot_stats, {"pilot": "Elara"})):
        assert {key for key, value in asdict(owner).items() if type(value) is int} - {"id", "seat"} == set(
            stats
        )
        for key, stat in stats.items():
            value = 0 if getattr(owner, key) == 1 else 1
            result = await server.gm.slash(
                "gm set", stat=stat.name, value=value, reason="from paper", **whose
            )
            assert "from paper" in said(result) and not result.response.ephemeral
            assert getattr(await (server.pilot("Elara") if whose else server.sheet()), key) == value
    assert "from 0 to 3" in said(await server.gm.slash("gm set", stat="grit", value=4, pilot="Elara"))


@pytest.mark.parametrize(
    ("name", "entry", "command", "shown"),
    [
        ("buildings", "mine", "settlement", "Mine: 2 Scrap"),
        ("under construction", "farm", "settlement", "Farm: opens in phase 1"),
        ("milestones", "veteran", "settlement", "✓ Veteran Squad"),
        ("tactics", "bandits", "settlement", "Against Bandits"),
        ("modifiers", "+1 to ambush", "settlement", "+1 to ambush"),
        ("memorial wall", "Old Tam", "memorial", "Old Tam"),
        ("bonds", "the smith", "pilot show", "Bonds: the smith"),
        ("mutations", "Gills", "pilot show", "Mutations: Gills"),
    ],
)
async def test_lists_can_be_added_to_and_removed_from(server, name, entry, command, shown):
    await server.found(players=1)
    whose = {"pilot": "Elara"} if command == "pilot show" else {}
    await server.gm.slash("gm add", list=name, entry=entry, **whose)
    assert shown in said(await server.ada.slash(command))
    await server.gm.slash("gm remove", list=name, entry=entry, **whose)
    assert shown not in said(await server.ada.slash(command))


async def test_items_injuries_names_and_a_bargain_from_paper(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1)
    await gm.slash("gm give", loot="Rifle, Charm", pilot="Elara")
    await gm.slash("gm item", item="rifle", damage=2, broken=True)
    await gm.slash("gm remove", list="items", entry="charm")
    await gm.slash("gm injure", pilot="Elara", severity="severe", name="Bad Knee")
    await gm.slash("gm remove", list="injuries", entry="knee", pilot="Elara")
    await gm.slash("gm remove", list="gear on loan", entry="buckler", pilot="Elara")
    await gm.slash("gm rename", name="Oda", faction="elves", pilot="Elara")
    await gm.slash("gm add", list="flesh bargain", entry="offer", pilot="Oda")
    assert (await server.pilot("Oda")).bargain is None
    await ada.click("Root-Grafting", ada.dm)
    await ada.click("Confirm", ada.dm)
    sheet = said(await ada.slash("pilot show"))
    assert "Deck of 24: Rifle (+2 damage, broken), Longsword (loan)" in sheet and "Root-Grafting" in sheet
    assert "Knee" not in sheet


async def test_skipping_and_reopening_steps(server):
    gm = server.gm

    async def confirmed(command, **options):
        return said(await gm.click("Confirm", await gm.slash(command, **options)))

    await server.found(players=1)
    stages = []
    for _ in range(6):
        assert "played on paper" in await confirmed("gm skip", reason="played on paper")
        stages.append(await server.stage())
    assert stages == ["upkeep", "event", "actions", "care", "offers", "return"]
    assert ((await server.campaign()).state.phase, (await server.sheet()).credits) == (2, 100)
    await server.reach("care")
    assert "not got past that" in said(await gm.slash("gm reopen", step="mission"))
    await confirmed("gm reopen", step="actions")
    await server.ada.click("Rest", server.ada.dm)
    assert (await server.pilot("Elara")).morale == 3


async def test_skipping_a_question_goes_on_with_what_it_interrupted(server):
    gm = server.gm
    await server.found(players=3)
    draft = await gm.slash("return")
    await gm.pick("die", "Elara", "Thane", on=draft)
    await gm.click("Confirm", draft)
    await gm.click("Confirm", await gm.slash("gm skip"))
    assert "Thane is killed in action" in text(server.latest)


async def test_the_gm_overrides_a_players_refusal(server):
    gm, ada = server.gm, server.ada
    await server.found(players=2, credits=300)
    await server.reach("actions")
    assert "No rule has refused" in said(await gm.slash("gm override"))
    refused = await ada.slash("action", what="build", target="trading post")
    assert "Established Settlement" in said(refused) and labels(refused.response) == []
    await gm.fill(await gm.pick("Allow", "Trading Post", on=await gm.slash("gm override")), reason="a gift")
    assert all(words in text(server.latest) for words in ("gwen, for ada", "overrides a rule", "a gift"))
    sheet = await server.sheet()
    assert (sheet.credits, list(sheet.rising)) == (100, ["trading_post"])
    assert labels((await gm.slash("action", what="build", target="forge", pilot="Thane")).response) == []


async def test_the_gm_overrides_their_own_refusal_with_its_button(server):
    await server.found(players=1)
    await server.reach("offers")
    refused = await server.gm.slash("mission", name="Too Soon", type="boss")
    await server.gm.fill(await server.gm.click("Override the rule", refused))
    assert [offer.name for offer in (await server.campaign()).state.offers] == ["Too Soon"]
    assert "Boss" not in text(*server.public)


async def test_acting_and_voting_for_an_absent_player_is_logged_under_both_names(server):
    gm = server.gm
    await server.found(players=3)
    await server.reach("actions")
    await gm.click("Rest", await gm.slash("gm act", player=server.ben.member.mention))
    await server.reach("vote")
    await gm.slash("gm vote", player="cleo", option="stay home")
    assert "gwen, for cleo" in text(server.latest) and "🗳️ cleo" in text(server.latest)
    log = said(await server.ada.slash("log", kind="actions")) + said(
        await server.ada.slash("log", kind="votes")
    )
    assert "gwen, for ben" in log and "gwen, for cleo" in log


async def test_handing_over_and_retiring(server):
    gm = server.gm
    await server.found(players=2)
    await gm.slash("gm give", loot="Rifle", pilot="Thane")
    await server.reach("deploy")
    old = server.ada.dm
    assert "Elara passes to olaf" in said(
        await gm.slash("gm hand", pilot="Elara", player=server.onlooker.member)
    )
    assert "out of date" in said(await server.ada.click("Fly", old))
    await gm.click("Confirm", await gm.slash("gm retire", pilot="Thane"))
    assert (await server.sheet()).items[0].holder is None
    await server.onlooker.click("Fly", server.onlooker.dm)
    assert "Briefing" in text(server.latest) and "Thane: Retired" in said(await gm.slash("memorial"))


async def test_co_gms(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1)
    assert "Only the GM" in said(await ada.slash("gm cogm", member=ada.member))
    assert "successor" in said(await gm.slash("gm cogm", member=gm.member, remove=True))
    assert "A new GM: ada" in said(await gm.slash("gm cogm", member=ada.member))
    draft = await gm.slash("return")
    await ada.slash("gm cogm", member=gm.member, remove=True)
    assert "Only the GM" in said(await gm.click("Confirm", draft))


async def test_a_manager_recovers_a_campaign_only_once_its_gm_has_left(server):
    role = server.guild.create_role("mods", permissions=discord.Permissions(manage_guild=True))
    founder = server.guild.add_member(server.env.create_user("founder"), roles=[role])
    await founder.slash(server.channel, "campaign create", name="Orphan")
    assert "still on this server" in said(await server.gm.slash("campaign recover"))
    server.guild.remove_member(founder)
    assert "Manage Server" in said(await server.ada.slash("campaign recover"))
    recovered = await server.gm.slash("campaign recover")
    assert "recovered by gwen" in said(recovered) and not recovered.response.ephemeral
    assert "A saved draft" in said(await server.gm.slash("return"))


async def test_gm_story_lists_what_is_open(server):
    await server.found(players=1)
    assert "No story" in said(await server.gm.slash("gm story"))
    await server.gm.slash("gm set", stat="taint", value=10, pilot="Elara")
    fate = await server.gm.click("Redeemed", await server.gm.slash("gm story"))
    await server.gm.click("Confirm", fate)
    assert (await server.pilot("Elara")).taint == 9


async def test_reopening_the_return_keeps_loot_that_is_still_owed(server):
    gm = server.gm
    await server.found(players=1)
    draft = await gm.slash("return")
    await gm.fill(await gm.click("Loot", draft), loot="70 Credits")
    await gm.click("Confirm", draft)
    await gm.click("Confirm", await gm.slash("gm reopen", step="return"))
    await server.reach("upkeep")
    assert (await server.sheet()).credits == 170


async def test_reopening_the_actions_ignores_a_player_who_has_left(server):
    await server.found(players=2)
    await server.gm.click("Confirm", await server.gm.slash("gm dismiss", player="@ben"))
    await server.reach("actions")
    await server.ada.click("Pass", server.ada.dm)
    await server.gm.click("Confirm", await server.gm.slash("gm reopen", step="actions"))
    assert await server.stage() == "actions"

"""Battles and the joined campaign, through Discord."""

import re

import pytest

from tests.bot.commands.domains.marches import (
    LEADS,
    begin,
    choose,
    confirmed,
    domain,
    export,
    give,
    read_all,
    ready,
    resolve,
    shown,
    undo,
    within_limits,
    world,
)
from tests.bot.server import controls, labels, replies, said, text


async def go_to_war(server):
    """Aldmark's militia attacks Brack's Town. Both are sturdy and steady, so the battle lasts some rounds."""
    await begin(server)
    for name in ("Aldmark", "Brack"):
        await server.gm.slash("gm add", of=name, list="Units", entry=f"{name} Guard")
        await server.gm.slash(
            "gm set", of=(await domain(server, name)).people[0].name, stat="Leadership", value=20
        )
    seat = (await domain(server, "Brack")).seat
    await server.gm.slash("gm hex", hex=seat, unit="Aldmark Guard")
    order = await give(server.ada, "Aldmark Guard", "Strategic Combat", "Brack", seat, "by day")
    ruler = (await domain(server, "Aldmark")).people[0].name
    await server.ada.pick("Officers", ruler, on=await server.ada.click("Officers and odds", order))
    await give(server.ada, "Town Militia", "Strategic Combat", "Brack", seat, "by day")
    await ready(server.ada)


async def battle(server):
    return next(iter((await world(server)).battles), None)


async def test_commanders_choose_in_secret_by_dm_and_both_see_the_round(server):
    ada, ben = server.ada, server.ben
    await go_to_war(server)
    await ready(ben)
    await resolve(server)
    assert "waits on a battle" in text(server.latest) and "Withdraw" not in labels(ben.dm)
    heard = len(server.public), len(ben.dms)
    chosen = within_limits(await ada.click("Manoeuvre", ada.dm))
    assert "You have chosen Manoeuvre" in said(chosen) and (len(server.public), len(ben.dms)) == heard
    assert "chosen" not in said(await ben.slash("battle"))
    fronted = await ben.pick("first to take damage", "Brack Guard", on=ben.dm)
    fought = within_limits(await ben.click("Fortify", fronted))
    for told in (said(fought), text(*ada.dms[-2:])):
        assert "Aldmark: Manoeuvre" in told and "Brack: Fortify" in told and told.count("attack (1d20)") == 2
    assert "🎲" not in text(*server.public)
    militia, guard = (await domain(server, "Brack")).units
    assert sum(s.hits for s in guard.soldiers) < sum(s.hits for s in militia.soldiers) < 150


async def test_my_report_shows_the_last_round_while_the_battle_lasts(server):
    await go_to_war(server)
    await resolve(server)
    await server.ada.click("Manoeuvre", server.ada.dm)
    assert "Aldmark (you)" in said(await server.ada.slash("battle"))
    assert "Aldmark: Manoeuvre" in said(await server.ben.click("My report", await server.gm.slash("month")))


async def test_the_besieged_are_told_why_their_work_stops_and_see_the_army(server):
    ada, ben, gm = server.ada, server.ben, server.gm
    await begin(server)
    brack = await domain(server, "Brack")
    await gm.slash("gm remove", of="Brack", list="Units", entry="Town Militia")
    await gm.slash("gm hex", hex=brack.seat, unit="Town Militia (Aldmark)")
    await give(ada, "Town Militia", "Siege", "Brack")
    await ben.click("Ask the steward", await ben.slash("order"))
    await resolve(server)
    report = said(await ben.click("My report"))
    assert "besieged by Aldmark" in report and "the siege has stopped work there" in report
    assert "Town Militia of Aldmark" in said(await ben.slash("map", hex=brack.seat))
    sheet = said(await ben.click("Ask the steward", await ben.slash("order")))
    assert "only if the siege ends" in sheet and "In all" not in sheet

    await give(ben, "Ruler", "Resolve Dispute", "Aldmark")
    await resolve(server)
    assert "called off by the peace" in said(await ada.click("Accept", await ada.slash("order")))


async def test_any_unit_of_a_large_army_can_be_put_first(server):
    await go_to_war(server)
    for number in range(25):
        await server.gm.slash("gm add", of="Brack", list="Units", entry=f"Levy {number:02}")
    await ready(server.ben)
    await resolve(server)
    more = within_limits(await server.ben.click("Page 1 of 2: next", server.ben.dm))
    chosen = await server.ben.pick("first to take damage", "Levy 24", on=more)
    assert "falls on: Levy 24" in said(chosen)


async def test_a_double_click_chooses_for_one_round(server):
    await go_to_war(server)
    await resolve(server)
    button = next(control for control in controls(server.ada.dm) if control.get("label") == "Manoeuvre")
    panel = await server.ada.slash("battle")
    await server.ada.click("Manoeuvre", panel)
    again = await server.ada.member.user.click(server.ada.dm, custom_id=button["custom_id"])
    assert "round 2" in said(await server.ada.slash("battle")) and (await battle(server)).round == 1
    assert again.acknowledged


@pytest.mark.parametrize("how", ["absent", "standing doctrine", "own button", "GM", "deadline"])
async def test_nobody_holds_up_the_month(server, how):
    ada = server.ada
    await go_to_war(server)
    await server.gm.slash("deadline set", length="2h")
    if how in ("absent", "standing doctrine"):
        await ada.pick("Who decides", "without asking", on=await ada.slash("battle"))
    if how == "standing doctrine":
        await ready(server.ben)
        await server.ben.pick("Who decides", "without asking", on=await server.ben.slash("battle"))
    await resolve(server)
    assert (await world(server)).month == (2 if how in ("absent", "standing doctrine") else 1)
    if how == "own button":
        await ada.click("Follow my doctrine from here", ada.dm)
    elif how == "GM":
        await confirmed(server.gm, await server.gm.click("GM: fight on"))
    elif how == "deadline":
        await server.restart(down_for=3 * 3600)
    assert (await world(server)).month == 2 and "Battle at" in text(server.latest)


async def test_a_battle_can_be_undone_round_by_round_and_exported_half_fought(server):
    await go_to_war(server)
    await resolve(server)
    first = said(await server.ada.click("Manoeuvre", server.ada.dm))
    file = await export(server)
    await undo(server)
    assert (await battle(server)).round == 0
    assert said(await server.ada.click("Manoeuvre", server.ada.dm)) == first
    elsewhere = server.guild.create_text_channel("elsewhere")
    await server.gm.slash("campaign import", channel=elsewhere, file=("marches.json", file))
    imported = await server.env.bot.campaigns.in_channel(elsewhere.id)
    assert imported.state.world == await world(server)


async def test_a_joined_campaign_survives_a_restart_in_the_middle_of_a_battle(server):
    gm, ada, ben = server.gm, server.ada, server.ben
    await server.found(players=2, credits=500, buildings=["Market (Tier 1)"])
    await server.reach("actions")
    await confirmed(gm, await gm.slash("campaign domains", rivals=1, seed=7))
    rival = next(each for each in (await world(server)).domains.values() if not each.shared)
    for name in ("Wall Guard", "Gate Guard"):
        await gm.slash("gm add", of="Ashen Rest", list="Units", entry=name)
    await gm.slash("gm set", of="Town Militia", stat="Level", value=4)
    orders = await ada.click("Give a domain order", await ada.slash("action"))
    await choose(ada, await ada.pick(LEADS, "Farm", on=orders), "2 Food")
    assert "takes one of Elara's actions" in text(server.latest)
    theirs = await gm.slash("order", domain=rival.name)
    await give(
        gm,
        "Town Militia",
        "Strategic Combat",
        (await domain(server, "Ashen Rest")).seat,
        on=theirs,
    )
    credits = (await server.sheet()).credits
    await server.reach("month")
    await confirmed(gm, await gm.click("GM: resolve", await gm.slash("phase")))
    await ben.click("Fortify", ben.dm)
    assert "round 1" in text(server.latest) and (await battle(server)).round == 1

    await server.restart()
    await ada.click("Manoeuvre", ada.dm)
    while await battle(server):
        await ada.click("Follow my doctrine from here", ada.dm)
    assert await server.stage() == "care" and "Battle at" in text(server.latest)
    units = len((await domain(server, "Ashen Rest")).units)
    assert (await server.sheet()).credits == credits - 140 - 10 * units
    assert "soldiers' pay" in said(await ben.slash("log", view="treasury"))
    await server.reach("vote")
    assert (await server.campaign()).state.phase == 1


async def test_a_player_takes_back_the_action_that_bought_an_order(server):
    await server.found(players=2, credits=500, rules="both")
    await server.reach("actions")
    await choose(server.ada, await server.ada.pick(LEADS, "Farm", on=await server.ada.slash("order")))
    await server.ada.click("Confirm", await server.ada.slash("undo"))
    assert "2 actions left" in text(server.ada.dm) and "Nothing is ordered" in said(
        await server.ben.slash("order")
    )


async def test_outside_step_four_a_new_order_is_refused_at_the_first_menu(server):
    await server.found(players=1, rules="both")
    assert "Step 4 actions" in said(await server.ada.pick(LEADS, "Scout", on=await server.ada.slash("order")))


async def test_an_envoy_opens_diplomacy_only_where_domains_are_on(server):
    gm = server.gm
    await server.found(players=1)
    await server.reach("event")
    await gm.slash("event", dice="90")
    assert "Open diplomacy" not in labels(shown(await gm.slash("gm story")))
    await confirmed(gm, await gm.slash("campaign domains"))
    await choose(gm, await gm.click("Open diplomacy", await gm.slash("gm story")))
    await server.ada.click("Accept", await server.ada.slash("order"))
    assert "are now allies" in text(server.latest)


async def test_a_campaign_that_leaves_domains_off_sees_none_of_it(server):
    await server.found(players=2)
    await server.reach("vote")
    looks = [
        await person.slash(name)
        for person in (server.gm, server.ada)
        for name in ("phase", "help", "settlement", "rules")
    ]
    messages = [*server.public, *server.ada.dms, *(message for look in looks for message in replies(look))]
    lists = (
        ("rules", "topic"),
        ("odds", "table"),
        ("log", "kind"),
        ("gm add", "list"),
        ("gm reopen", "step"),
    )
    suggested = [await server.gm.suggest(*each, typed) for each in lists for typed in ("", "domain", "order")]
    seen = f"{text(*messages)} {[controls(message) for message in messages]} {suggested}"
    assert not re.findall(r"(?i)domain|\bmap\b|\borders\b|siege", seen)


async def test_a_typed_battle_needs_no_campaign(server):
    forces = {"attackers": "Reds: 20 spearmen, fortify", "defenders": "10 bandits"}
    assert "takes 2" in said(await server.onlooker.slash("battle", **forces, dice="20 1 20"))
    # 26 against AC 17 is Hard, and 140 × 1.25 is more than the bandits' 150 hits.
    fought = said(await server.onlooker.slash("battle", **forces, dice="20 1"))
    assert "140 × 1.25 = 175 damage" in fought and "Reds holds the field and Defenders is defeated" in fought


async def test_the_estimate_comes_first_and_its_button_fights_the_same_forces(server):
    forces = {"attackers": "@everyone **x**: 30 [x](y) level 9", "defenders": "5 bandits\ncornered"}
    chances = within_limits(await server.gm.slash("battle", **forces, estimate=True, darkness=True))
    assert (
        chances.response.ephemeral and "@everyone **x**: 100% to win" in said(chances) and not server.public
    )
    await server.gm.click("Fight", chances)
    fought = text(*server.public)
    assert "@everyone **x** holds the field" in fought and "cannot withdraw · in darkness" in fought


async def test_the_largest_typed_battle_fits_discord(server):
    army = f"{'N' * 50}: 100 units of {'W' * 50} hits 10000 damage 1, skill 100"
    result = within_limits(await server.gm.slash("battle", attackers=army, defenders=army))
    assert "after 20 rounds" in await read_all(server.gm, replies(result)[-1])


@pytest.mark.parametrize(
    "options", [{}, {"attackers": "10 men"}, {"attackers": "ten men", "defenders": "5 men"}]
)
async def test_a_battle_that_cannot_be_read_shows_an_example(server, options):
    result = await server.gm.slash("battle", **options)
    assert result.response.ephemeral and "30 spearmen level 2" in said(result)

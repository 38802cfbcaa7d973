"""A campaign that plays both rulebooks, as its table meets it. The fixture fails on any logged fault."""

import random

import pytest

from tests.bot.commands.domains.marches import (
    LEADS,
    choose,
    confirmed,
    domain,
    export,
    give,
    press,
    shown,
    undo,
    within_limits,
    world,
)
from tests.bot.commands.domains.test_random_clicks import can_press
from tests.bot.commands.settlement.test_random_clicks import fill_anything, press_anything, visible
from tests.bot.server import controls, labels, said, text

HOME = "Ashen Rest"
COMMANDS = ["order", "battle", "phase"] * 3 + ["domain", "action", "me", "undo", "log", "mission", "gm story"]


async def join(server, players=2):
    """Step 4 of the first phase, with one rival."""
    await server.found(players=players, credits=500, buildings=["Market (Tier 1)"])
    await server.reach("actions")
    await confirmed(server.gm, await server.gm.slash("campaign domains", rivals=1, seed=7))
    return next(each for each in (await world(server)).domains.values() if not each.shared)


async def invade(server, rival, number=1):
    """Two new units, at war, stand at the settlement's Town."""
    gm, seat = server.gm, (await domain(server, HOME)).seat
    await gm.slash("gm add", of=HOME, list="Units", entry=f"Wall Guard {number}")
    await gm.slash("gm add", of=rival.name, list="Units", entry=f"Host {number}")
    await gm.slash("gm add", of=rival.name, list="Wars", entry=HOME)
    await gm.slash("gm hex", hex=seat, unit=f"Host {number}")


async def resolve(server):
    return await confirmed(server.gm, await server.gm.click("GM: resolve", await server.gm.slash("phase")))


async def skip(server):
    return await confirmed(server.gm, await server.gm.slash("gm skip"))


async def order_food(person, on=None):
    return await choose(person, await person.pick(LEADS, "Farm", on=on or await person.slash("order")))


async def state_of(server):
    return (await server.campaign()).state


async def follow(luck, person, result):
    for _ in range(5):
        if result.modal:
            result = await fill_anything(luck, person, result)
        assert "went wrong" not in said(within_limits(result))
        if not result.response or not can_press(result.response):
            return
        menus = [control for control in controls(result.response) if "options" in control]
        if menus and "Confirm" not in labels(result.response) and luck.random() < 0.6:
            result = await press(person, result.response, menus[0], luck.choice(menus[0]["options"])["value"])
        else:
            result = await press_anything(luck, person, result.response)


@pytest.mark.parametrize("seed", [0])
async def test_every_press_is_answered_and_the_two_halves_keep_one_sheet(server, seed, monkeypatch):
    monkeypatch.setattr("bot.commands.domains.sheets.draw_map", lambda *_: b"a picture")
    luck, gm = random.Random(seed), server.gm
    rival = await join(server)
    await gm.slash("gm add", of=rival.name, list="Magic items", entry="Hidden Crown")
    await invade(server, rival)
    # It starts in a battle, since the presses may never come to one.
    await server.reach("month")
    await resolve(server)
    assert (await state_of(server)).mid_battle
    people = [gm, server.ada, server.ada, server.ben, server.ben, server.onlooker]
    for turn in range(48):
        person, state = luck.choice(people), await state_of(server)
        pressable = [message for message in visible(server, person)[-6:] if can_press(message)]
        if turn % 4 == 3 and not state.mid_battle and not state.ending:
            await (resolve if state.stage == "month" and not state.blocker else skip)(server)
            if state.stage == "event":
                await invade(server, rival, turn)
        elif pressable and luck.random() < 0.4:
            await follow(luck, person, await press_anything(luck, person, luck.choice(pressable)))
        else:
            await follow(luck, person, await person.slash(luck.choice(COMMANDS)))
        state = await state_of(server)
        home, own = state.settlement, state.shared
        assert (own.gp, own.population, own.rulers) == (home.credits, home.population, state.players)
        assert state.world.month - state.phase in (0, 1) and (state.stage == "month" or not state.mid_battle)
    elsewhere = server.guild.create_text_channel("elsewhere")
    await gm.slash("campaign import", channel=elsewhere, file=("rest.json", await export(server)))
    assert (await server.env.bot.campaigns.in_channel(elsewhere.id)).state.world == state.world
    assert "Hidden Crown" not in text(*server.public, *server.ada.dms)


async def come_to_battle(server, players=2):
    await invade(server, await join(server, players))
    await server.reach("month")
    await resolve(server)
    assert (await state_of(server)).mid_battle


async def actions_taken(server):
    return sum((await state_of(server)).this_phase.actions_taken.values())


async def home_orders(server):
    state = await state_of(server)
    return state.sheet(state.shared.id).orders


async def test_the_gm_commands_once_the_last_player_leaves_mid_battle(server):
    await come_to_battle(server, players=1)
    await confirmed(server.ada, await server.ada.slash("campaign leave"))
    await server.gm.click("Follow my doctrine from here", server.gm.dm)
    assert await server.stage() == "care"


async def test_a_deadline_finishes_the_settlements_battle(server):
    await come_to_battle(server)
    await server.gm.slash("deadline set", length="2h")
    await server.restart(down_for=3 * 3600)
    assert await server.stage() == "care" and "Battle at" in text(server.latest)


async def test_an_order_given_for_an_absent_player_takes_their_action(server):
    gm = server.gm
    await join(server)
    await order_food(gm, await gm.click("Give a domain order", await gm.slash("gm act", player="ben")))
    assert await actions_taken(server) == 1 and "gwen, for ben" in text(server.latest)


async def test_the_gm_goes_back_to_the_absent_players_actions_and_their_own_order_is_free(server):
    gm = server.gm
    await join(server)
    given = await order_food(
        gm, await gm.click("Give a domain order", await gm.slash("gm act", player="ben"))
    )
    assert "1 action left" in said(await gm.click("Back to my actions", shown(given)))
    spies = await gm.pick(LEADS, "Spy", on=await gm.slash("order", domain=HOME))
    await choose(gm, await choose(gm, spies, "Counter"))
    assert (len(await home_orders(server)), await actions_taken(server)) == (2, 1)
    assert "gwen, for" not in text(server.latest)


async def test_an_order_that_the_gm_allows_still_takes_the_players_action(server):
    gm, ada = server.gm, server.ada
    await join(server)
    amounts = await ada.pick(LEADS, "Farm", on=await ada.slash("order"))
    await gm.slash("gm set", stat="Credits", value=10)
    assert "/gm override" in said(await choose(ada, amounts))
    await gm.fill(await choose(gm, await gm.slash("gm override")), reason="On credit")
    assert (len(await home_orders(server)), await actions_taken(server)) == (1, 1)


async def test_a_player_cannot_take_back_an_order_whose_result_they_have_seen(server):
    ada = server.ada
    await join(server, players=1)
    await ada.click("Rest", ada.dm)
    await order_food(ada)
    await resolve(server)
    await undo(server)
    assert (await state_of(server)).locked
    await confirmed(ada, await ada.slash("undo"))
    assert len(await home_orders(server)) == 1


async def test_undoing_an_order_keeps_what_another_player_has_changed_since(server):
    ada, ben = server.ada, server.ben
    await join(server)
    bens = await order_food(ben)
    await choose(ada, await choose(ada, await ada.pick(LEADS, "Spy", on=await ada.slash("order")), "Counter"))
    await ben.click("Repeat monthly", bens)
    await confirmed(ada, await ada.slash("undo"))
    assert [order.standing for order in await home_orders(server)] == [True]
    state = await state_of(server)
    assert (state.sheet(state.shared.id).paid, await actions_taken(server)) == (1, 1)


async def test_a_gm_with_dms_off_can_open_the_report_of_a_month_that_a_player_finished(server):
    await come_to_battle(server)
    await server.gm.slash("dms", on=False)
    await server.ada.click("Follow my doctrine from here", server.ada.dm)
    assert await server.stage() == "care" and str(server.gm.id) in server.latest.content
    assert "month 1" in said(await server.gm.click("My report", server.latest))


async def test_a_gm_with_dms_off_is_not_pinged_for_a_round_that_asks_and_tells_them_nothing(server):
    await come_to_battle(server)
    await server.gm.slash("dms", on=False)
    await server.ada.click("Fortify", server.ada.dm)
    assert (await state_of(server)).mid_battle
    assert str(server.gm.id) not in server.latest.content


async def test_a_battle_asks_for_no_stance_once_the_campaign_has_ended(server):
    await come_to_battle(server)
    await confirmed(server.gm, await server.gm.slash("campaign end"))
    assert "Fortify" not in labels(shown(await server.ada.slash("battle")))


async def forecast_is_charted(server):
    forecast = await server.ada.slash("forecast")
    assert "covers the settlement alone" in said(forecast) and forecast.response.attachments


@pytest.mark.simcord(settle_timeout=120)
async def test_the_forecast_is_charted_while_the_month_waits(server, few_futures):
    await join(server)
    await server.reach("month")
    await forecast_is_charted(server)


@pytest.mark.simcord(settle_timeout=120)
async def test_the_forecast_is_charted_while_a_mission_could_break_a_siege(server, few_futures):
    gm, rival = server.gm, await join(server)
    await gm.slash("gm hex", hex=(await domain(server, HOME)).seat, unit=rival.units[0].name)
    await give(gm, rival.units[0].name, "Siege", on=await gm.slash("order", domain=rival.name))
    await server.reach("month")
    await resolve(server)
    await server.reach("offers")
    await gm.click("Generate offers", await gm.slash("phase"))
    assert await server.stage() == "vote" and "the siege is broken" in text(server.latest)
    await forecast_is_charted(server)

"""Resolving a month: undo, deadlines, real dice, and reports that cannot go by DM."""

import pytest

from tests.bot.commands.domains.marches import (
    LEADS,
    begin,
    close_dms,
    confirmed,
    domain,
    found,
    give,
    heard,
    menus,
    orders,
    read_all,
    ready,
    resolve,
    undo,
    world,
)
from tests.bot.server import labels, menu, said, text

HOUR = 3600


def rolls(report):
    return [line for line in report.splitlines() if "🎲" in line]


async def venture(server):
    for person in (server.ada, server.ben):
        await give(person, "Scout", "Explore a Hex")
        await give(person, "Warden", "Counter-Intel")


async def always_ask(server):
    await server.gm.pick("Dice", "Real dice", on=await server.gm.slash("campaign setup"))
    assert (await server.campaign()).desk.ask_for_dice


async def test_an_undone_month_is_locked_and_repeats_its_dice(server):
    ada = server.ada
    await begin(server)
    await venture(server)
    before = await world(server)
    first = rolls(await read_all(server.gm, await resolve(server)))
    after = await world(server)
    await undo(server)
    assert await world(server) == before and "locked" in text(server.latest)
    sheet = await ada.slash("order")
    assert "locked" in said(sheet) and "Explore a Hex" in said(sheet) and not menus(sheet)
    assert "out of date" in said(await ada.pick(LEADS, "Farm", on=ada.dms[0]))
    assert rolls(await read_all(server.gm, await resolve(server))) == first != []
    assert await world(server) == after


async def test_next_months_orders_survive_an_undo_and_a_restart(server):
    await begin(server)
    await resolve(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    given = await orders(server, "Aldmark")
    await undo(server)
    assert not await orders(server, "Aldmark")
    await server.restart()
    await resolve(server)
    assert await orders(server, "Aldmark") == given


async def test_reopening_tells_the_table_unlocks_the_orders_and_rerolls(server):
    gm, ada = server.gm, server.ada
    await begin(server)
    await venture(server)
    assert "already open" in said(await gm.slash("gm reopen"))
    first = rolls(await read_all(gm, await resolve(server)))
    await undo(server)
    assert "Only the GM" in said(await ada.slash("gm reopen"))
    await gm.click("Confirm", await gm.slash("gm reopen"))
    assert "new dice" in text(server.latest)
    await give(ada, "Farm", on=ada.dm)
    assert len(await orders(server, "Aldmark")) == 3
    assert rolls(await read_all(gm, await resolve(server))) != first


async def test_an_undone_report_can_no_longer_be_opened(server):
    await begin(server)
    await resolve(server)
    await give(server.ada, "Farm")
    await resolve(server)
    await undo(server)
    report = said(await server.ada.click("My report"))
    assert "Aldmark, month 1" in report and "Collect" not in report


@pytest.mark.parametrize("way", ["reroll", "reopen"])
async def test_a_ruler_is_told_when_their_next_months_orders_are_dropped(server, way):
    gm, ada = server.gm, server.ada
    await begin(server)
    await venture(server)
    await resolve(server)
    await give(ada, "Spy", "Theft", "Brack")
    dms = len(ada.dms)
    await undo(server, "Reroll it" if way == "reroll" else "Confirm")
    if way == "reopen":
        await gm.click("Confirm", await gm.slash("gm reopen"))
        await resolve(server)
    kept = any(order.kind == "theft" for order in await orders(server, "Aldmark"))
    told = text(*ada.dms[dms:], *server.public[-4:])
    assert kept or "Theft" in told or "orders for month 2" in told


async def test_resolving_early_asks_first_and_an_old_board_cannot_resolve_again(server):
    gm = server.gm
    await begin(server)
    await ready(server.ada)
    old, board = (await gm.slash("month")).response, (await gm.slash("month")).response
    assert "Only the GM" in said(await server.ada.click("GM: resolve", board))
    asked = await gm.click("GM: resolve", board)
    assert asked.response.ephemeral and "Not ready yet: Brack." in said(asked)
    await gm.click("Confirm", asked)
    assert "out of date" in said(await gm.click("GM: resolve", old))
    assert (await world(server)).month == 2


async def test_a_deadline_reminds_only_the_unready_and_then_resolves(server):
    ada, ben = server.ada, server.ben
    await begin(server)
    await server.gm.slash("deadline set", length="4h")
    await give(ben, "Farm")
    await ready(ada)
    await server.env.advance_time(3.5 * HOUR)
    assert server.latest.content == f"<@{ben.id}>" and (await world(server)).month == 1
    await server.env.advance_time(HOUR)
    assert "The deadline has passed" in text(server.latest) and "Made 1 Food" in text(ben.dm)
    assert "Brack, month 1" in text(server.gm.dm) and "Aldmark, month 1" in text(server.gm.dm)


async def test_deadlines_that_pass_while_the_bot_is_down_resolve_one_month(server):
    await begin(server)
    await server.gm.slash("deadline set", length="4h")
    await give(server.ada, "Farm")
    await server.restart(down_for=30 * HOUR)
    await server.env.advance_time(2 * HOUR)
    assert (await world(server)).month == 2 and "Made 1 Food" in text(*server.ada.dms)


async def test_an_abandoned_campaign_stops_resolving_until_someone_gives_an_order(server):
    await begin(server)
    await server.gm.slash("deadline set", length="1h")
    for _ in range(12):
        await server.env.advance_time(HOUR / 2)
    assert (await world(server)).month == 4
    await give(server.ada, "Farm")
    for _ in range(3):
        await server.env.advance_time(HOUR / 2)
    assert (await world(server)).month == 5


async def test_the_gm_is_told_when_an_abandoned_campaign_waits_for_them(server):
    await begin(server)
    await server.gm.slash("deadline set", length="1h")
    for _ in range(12):
        await server.env.advance_time(HOUR / 2)
    told = text(server.latest, server.gm.dm).lower()
    assert str(server.gm.id) in told or "clock" in told or "waits for the gm" in told


async def test_the_report_says_when_the_next_orders_are_due(server):
    await begin(server)
    await server.gm.slash("deadline set", length="4h")
    await resolve(server)
    assert "<t:" in text(server.ada.dm)


async def test_an_undone_month_has_no_deadline(server):
    await begin(server)
    await server.gm.slash("deadline set", length="1h")
    await resolve(server)
    await undo(server)
    await server.env.advance_time(5 * HOUR)
    assert (await world(server)).month == 1


async def test_the_gm_types_a_months_dice_in_private(server):
    gm = server.gm
    await begin(server)
    await give(server.ada, "Scout", "Explore a Hex")
    assert "Only the GM" in said(await server.ada.slash("month", dice="20"))
    before = heard(server, server.ada, server.ben)
    asked = await confirmed(gm, await gm.slash("month", dice="20"))
    assert asked.response.ephemeral and "Wilderness Response" in said(asked)
    assert heard(server, server.ada, server.ben) == before and (await world(server)).month == 1
    await server.restart()
    report = await read_all(gm, await gm.fill(await gm.click("Enter dice", asked), faces="1"))
    assert "🎲 20" in rolls(report)[0] and "🎲 1 " in rolls(report)[1]
    assert "🎲" not in text(*server.public, server.ada.dm)


async def test_undoing_a_month_of_typed_dice_keeps_its_promise(server):
    await begin(server, rulers=1)
    await give(server.ada, "Scout", "Explore a Hex")
    await ready(server.ada)
    first = rolls(await read_all(server.gm, await server.gm.slash("month", dice="20 1")))
    await undo(server)
    promised = "gives the same dice" in text(server.latest)
    assert first and (not promised or rolls(await read_all(server.gm, await resolve(server))) == first)


async def test_faces_that_do_not_fit_leave_the_month_unresolved(server):
    await begin(server, rulers=1)
    await give(server.ada, "Scout", "Explore a Hex")
    await ready(server.ada)
    for faces in ("21", "x", "5 5 5 5 5 5 5 5 5"):
        assert "That did not happen" in said(await server.gm.slash("month", dice=faces))
    assert (await world(server)).month == 1


async def test_always_asking_for_dice_never_asks_a_player(server):
    gm, ada = server.gm, server.ada
    await begin(server, rulers=0)
    await always_ask(server)
    await found(server, ada, "Aldmark")
    await give(ada, "Ruler", "Train for XP")
    await ada.click("Ask the steward", await give(ada, "Scout", "Explore a Hex"))
    await ready(ada)
    asked = await resolve(server)
    assert asked.response.ephemeral and "Enter dice" in labels(asked.response)
    for command in ("month", "me", "order"):
        assert "dice" not in said(await ada.slash(command))
    await gm.click("Roll the rest", asked)
    assert (await world(server)).month == 2
    assert not [word for word in ("Explore", "Train", "1d") if word in text(*server.public)]


async def test_a_deadline_locks_the_orders_for_the_gms_dice(server):
    gm, ada = server.gm, server.ada
    await begin(server)
    await always_ask(server)
    await gm.slash("deadline set", length="1h")
    sheet = await give(ada, "Scout", "Explore a Hex")
    for _ in range(3):
        await server.env.advance_time(HOUR / 2)
    assert "wait for the GM's dice" in text(server.latest) and str(gm.id) in server.latest.content
    assert "locked" in said(await ada.click("Repeat monthly", sheet))
    await gm.click("Roll the rest", await resolve(server))
    assert "Explore a Hex" in text(ada.dm)


async def test_a_face_typed_for_one_roll_is_never_used_for_another(server):
    gm = server.gm
    await begin(server)
    await give(server.ben, "Scout", "Explore a Hex")
    await ready(server.ada)
    await ready(server.ben)
    asked = await gm.slash("month", dice="20")
    assert "Brack" in said(asked)
    sheet = await server.ada.slash("order")
    if menus(sheet):
        await give(server.ada, "Scout", "Explore a Hex", on=sheet)
    report = await read_all(gm, await gm.click("Roll the rest", asked))
    assert (await world(server)).month == 1 or "🎲 20" in rolls(report.partition("screen: Brack")[2])[0]


async def test_the_gm_is_told_whose_die_to_roll(server):
    await begin(server)
    await give(server.ben, "Scout", "Explore a Hex")
    assert "Brack" in said(await confirmed(server.gm, await server.gm.slash("month", dice="20")))


async def test_closed_dms_get_a_neutral_button_for_the_report(server):
    ada = server.ada
    await begin(server)
    close_dms(server, ada)
    await give(ada, "Spy", "Theft", "Brack")
    await resolve(server)
    nudge = next(message for message in server.public[-2:] if labels(message) == ["Open"])
    assert str(ada.id) in nudge.content and "Theft" not in text(*server.public)
    report = await ada.click("Open", nudge)
    assert report.response.ephemeral and "Theft" in said(report)
    assert menu((await ada.click("Give orders", report)).response, LEADS)
    assert "Theft" not in said(await server.ben.click("Open", nudge))


async def test_with_dms_off_a_ruler_is_pinged_once_on_the_board(server):
    ada = server.ada
    await begin(server)
    await ada.slash("dms", on=False)
    posts, dms = heard(server, ada)
    await resolve(server)
    pings = [message for message in server.public[posts:] if str(ada.id) in message.content]
    assert len(pings) == 1 and len(ada.dms) == dms
    assert "Aldmark, month 1" in said(await ada.click("My report", pings[0]))


async def test_rulers_who_share_a_domain_share_its_orders_and_report(server):
    await begin(server)
    await server.gm.slash("gm domain", name="Aldmark", ruler=server.dev.member)
    await give(server.dev, "Farm", on=server.dev.dm)
    assert "Collect Resources" in said(await server.ada.slash("order"))
    await resolve(server)
    assert text(server.dev.dm) == text(server.ada.dm)


async def test_a_declined_proposal_is_told_to_its_sender_alone(server):
    await begin(server, rulers=3)
    await give(server.ada, "Ruler", "Create Alliance", "Brack")
    await resolve(server)
    before = heard(server, server.cleo)
    await server.ben.click("Decline", await server.ben.slash("order"))
    assert "declines" in text(server.ada.dm) and heard(server, server.cleo) == before
    assert not (await domain(server, "Brack")).proposals

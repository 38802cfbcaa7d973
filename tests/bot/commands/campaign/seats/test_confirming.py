"""A Confirm applies only what it showed. Otherwise it shows the present version, to confirm again."""

from bot.views.common.screen import route
from tests.bot.commands.campaign.seats.moves import press_old
from tests.bot.commands.domains import marches
from tests.bot.commands.domains.marches import LEADS, give, orders
from tests.bot.server import labels, said

AGAIN = "Not applied"


async def two_gms(server, **options):
    await server.found(players=2, **options)
    await server.gm.slash("gm cogm", member=server.cleo.member)
    return server.gm, server.cleo


async def dead(server):
    return [grave.name for grave in (await server.sheet()).graves]


async def test_a_mission_report_that_another_gm_has_edited(server):
    gwen, cleo = await two_gms(server)
    hers = await gwen.pick("Did anyone die", "Elara", on=await gwen.slash("return"))
    await cleo.pick("Did anyone die", "Thane", on=await cleo.slash("return"))
    again = await gwen.click("Confirm", hers)
    assert AGAIN in said(again) and "Thane: killed" in said(again) and await dead(server) == []
    await gwen.click("Confirm", again)
    assert await dead(server) == ["Thane"]


async def test_removing_a_player_whose_seat_has_changed_hands(server):
    gm = server.gm
    await server.found(players=2)
    asked, leaving = await gm.slash("gm dismiss", player="ada"), await server.ada.slash("campaign leave")
    await gm.slash("gm seat", player="ada", member=server.cleo.member)
    assert "No seat changes hands" in said(await server.ada.click("Confirm", leaving))
    again = await gm.click("Confirm", asked)
    assert AGAIN in said(again) and "Remove ada?" in said(again)
    await gm.click("Confirm", again)
    campaign = await server.campaign()
    assert campaign.desk.seat_of(server.cleo.id) in campaign.state.players
    assert server.ada.id not in campaign.desk.users


async def test_buttons_of_format_1_ask_again(server):
    gm = server.gm
    await server.found(players=2)
    campaign = await server.campaign()
    again = await press_old(gm, await gm.slash("return"), route(campaign, "send_report"))
    assert AGAIN in said(again) and await server.stage() == "return"
    await gm.click("Confirm", again)
    assert await server.stage() == "salvage"

    await gm.slash("gm seat", player="ada", member=server.cleo.member)
    old = route(None, "vacate", campaign.row.id, 2)
    assert "No seat changes hands" in said(await press_old(server.ada, await server.ada.slash("help"), old))
    again = await press_old(gm, await gm.slash("help"), old)
    assert "Remove cleo?" in said(again) and (await server.campaign()).state.players == [2, 3]
    await gm.click("Confirm", again)
    assert (await server.campaign()).state.players == [3]


async def test_an_undo_or_a_delete_that_play_has_overtaken(server):
    gwen, cleo = await two_gms(server)
    undoing, deleting = await gwen.slash("undo"), await gwen.slash("campaign delete")
    await cleo.slash("gm rename", name="Elsewhere")
    again = await gwen.click("Confirm", deleting)
    assert AGAIN in said(again) and b"Elsewhere" in await again.response.attachments[0].read()
    again = await gwen.click("Confirm", undoing)
    assert AGAIN in said(again) and "Elsewhere" in said(again)
    await gwen.click("Confirm", again)
    assert ((await server.sheet()).name, len((await server.sheet()).pilots)) == ("Ashen Rest", 2)


async def test_moving_on_names_who_would_lose_actions(server):
    gm = server.gm
    await server.found(players=1)
    await server.reach("actions")
    asked = await gm.click("GM: move on")
    await server.ben.slash("pilot add", name="Thane")
    again = await gm.click("Confirm", asked)
    assert AGAIN in said(again) and "Elara and Thane" in said(again) and await server.stage() == "actions"
    await gm.click("Confirm", again)
    assert await server.stage() == "care"


async def test_a_debt_that_has_deepened(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1)
    await server.reach("actions")
    await gm.slash("gm set", stat="credits", value=0)
    asked = await ada.slash("action", what="train", target="attack")
    await gm.slash("gm set", stat="credits", value=-5)
    again = await ada.click("Confirm", asked)
    assert AGAIN in said(again) and "Credits −5 →" in said(again) and (await server.sheet()).credits == -5


async def test_skipping_a_vote_that_another_has_followed(server):
    gwen, cleo = await two_gms(server)
    await gwen.click(
        "Confirm", await gwen.pick("Did anyone die", "Elara", "Thane", on=await gwen.slash("return"))
    )
    asked = await gwen.slash("gm skip")
    await cleo.click("Confirm", await cleo.slash("gm skip"))
    second = (await server.campaign()).state.blocker
    again = await gwen.click("Confirm", asked)
    assert AGAIN in said(again) and second.title in said(again)
    assert (await server.campaign()).state.blocker == second


async def test_a_month_whose_warning_has_changed_or_gone(server):
    gm = server.gm
    await marches.begin(server)
    asked = await gm.click("GM: resolve", await gm.slash("month"))
    await marches.ready(server.ada)
    again = await gm.click("Confirm", asked)
    assert AGAIN in said(again) and "Not ready yet: Brack." in said(again)
    await marches.ready(server.ben)
    again = await gm.click("Confirm", again)
    assert "no longer holds" in said(again) and (await marches.world(server)).month == 1
    await gm.click("Confirm", again)
    assert (await marches.world(server)).month == 2


async def test_cancelling_an_order_that_has_been_replaced(server):
    ada = server.ada
    await marches.begin(server, rulers=1)
    scout = (await marches.person_of(server, "Aldmark", "scout")).name
    await give(ada, scout, "Explore")
    panel = await ada.pick(LEADS, scout, on=await ada.slash("order"))
    await give(ada, scout, "Train")
    again = await ada.click("Cancel order", panel)
    assert AGAIN in said(again) and len(await orders(server, "Aldmark")) == 1
    await ada.click("Cancel order", again)
    assert await orders(server, "Aldmark") == []


async def test_real_dice_go_only_to_the_roll_that_asked_for_them(server):
    gwen, cleo = await two_gms(server)
    await server.reach("care")
    for name in ("Elara", "Thane"):
        await gwen.slash("gm injure", pilot=name, severity="minor", name="Burn")
    await gwen.pick("Dice", "Real dice; the GM", on=await gwen.slash("campaign setup"))
    asked = await gwen.slash("care")
    assert "Elara" in said(asked)
    await cleo.click("Confirm", await cleo.slash("gm retire", pilot="Elara"))
    again = await gwen.fill(await gwen.click("Enter dice", asked), faces="6")
    assert AGAIN in said(again) and "Thane" in said(again) and await server.stage() == "care"


async def test_closing_a_vote_whose_leader_has_changed(server):
    gm = server.gm
    await server.found(players=4)
    await server.reach("vote")
    ballot = server.latest
    first, second = labels(ballot)[:2]
    await server.ada.click(first, ballot)
    asked = await gm.click("GM: close the vote", ballot)
    await server.ada.click(second, ballot)
    again = await gm.click("Confirm", asked)
    assert AGAIN in said(again) and await server.stage() == "vote"
    await gm.click("Confirm", again)
    assert (await server.campaign()).state.mission.name in second


async def test_overriding_a_refusal_that_has_changed(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1)
    await server.reach("actions")
    await gm.slash("gm set", stat="credits", value=-1000)
    await ada.slash("action", what="train", target="attack")
    form = await gm.pick("Allow one", "debt limit", on=await gm.slash("gm override"))
    await gm.slash("gm set", stat="credits", value=500)
    assert "No rule refuses that any more" in said(await gm.fill(form, reason="Go on"))
    assert (await server.sheet()).credits == 500


async def test_adding_a_pack_after_the_rules_have_changed(server):
    gwen, cleo = await two_gms(server)

    def pack(name, limit):
        return f"{name}.toml", f'[pack]\nname = "{name}"\n[numbers]\ndebt_limit = {limit}\n'.encode()

    asked = await gwen.slash("pack add", file=pack("Hers", 300))
    await cleo.click("Confirm", await cleo.slash("pack add", file=pack("Theirs", 777)))
    again = await gwen.click("Confirm", asked)
    assert AGAIN in said(again) and "777" in said(again)
    await gwen.click("Confirm", again)
    assert (await server.campaign()).rules.numbers.debt_limit == 300

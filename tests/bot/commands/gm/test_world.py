"""The GM's rulings on orders, and edits to the world."""

import pytest

from tests.bot.commands.domains.marches import (
    LEADS,
    begin,
    choose,
    confirmed,
    domain,
    give,
    heard,
    offered,
    orders,
    person_of,
    read_all,
    resolve,
    undo,
    world,
)
from tests.bot.server import labels, said, text

GM_ONLY = {
    "gm world": {},
    "gm domain": {"name": "Mine"},
    "gm hex": {"hex": "A1", "forest": True},
    "gm set": {"stat": "gp", "value": 9, "of": "Aldmark"},
    "gm give": {"loot": "9 gp", "of": "Aldmark"},
    "gm add": {"list": "Units", "entry": "Host", "of": "Aldmark"},
    "gm remove": {"list": "Sites", "entry": "Farm", "of": "Brack"},
    "gm rename": {"name": "Mud", "of": "Brack"},
    "gm order": {"domain": "Aldmark", "action": "Win"},
    "gm result": {"domain": "Aldmark", "order": "Theft", "result": "Hard"},
    "gm override": {},
}


async def test_players_cannot_use_the_gms_commands(server):
    await begin(server)
    before = (await server.campaign()).state
    for command, options in GM_ONLY.items():
        assert "Only the GM" in said(await server.ada.slash(command, **options)), command
    assert (await server.campaign()).state == before


@pytest.mark.parametrize(("button", "told", "kept"), [("Allow", "allows", 1), ("Refuse", "refuses", 0)])
async def test_the_gm_is_asked_for_leave_and_the_ruler_hears_the_answer(server, button, told, kept):
    gm = server.gm
    await begin(server)
    assert "needs the GM's leave" in said(await give(server.ada, "Spy", "Assassinate", "Brack"))
    assert "Aldmark asks" in text(gm.dm)
    assert "No order waits" in said(await gm.click(button, await gm.slash("gm override")))
    assert told in text(server.ada.dm)
    assert [order.awaiting for order in await orders(server, "Aldmark")] == [""] * kept


async def test_an_order_without_leave_is_void_and_the_gm_is_warned_first(server):
    await begin(server)
    await give(server.ada, "Spy", "Assassinate", "Brack")
    asked = await server.gm.click("GM: resolve")
    assert "Waiting for your leave" in said(asked)
    await server.gm.click("Confirm", asked)
    assert "had not given leave" in text(server.ada.dm) and "Assassin" not in text(server.ben.dm)


async def test_leave_is_given_only_to_the_order_that_the_gm_read(server):
    await begin(server, rulers=3)
    await give(server.ada, "Spy", "Assassinate", "Brack")
    asked = await server.gm.slash("gm override")
    await give(server.ada, "Spy", "Assassinate", "Corve")
    await server.gm.click("Allow", asked)
    assert (await orders(server, "Aldmark"))[0].awaiting


async def test_the_gm_can_answer_a_request_for_leave_from_its_dm(server):
    await begin(server)
    await give(server.ada, "Spy", "Assassinate", "Brack")
    assert labels(server.gm.dm)


async def test_an_unlisted_action_pays_and_gains_and_only_the_gm_can_change_it(server):
    gm, ada = server.gm, server.ada
    await begin(server)
    scout = await person_of(server, "Aldmark", "scout")
    action = {"action": "Dredge the ford", "dc": -20, "skill": "Nature", "amounts": "2 ore, lose 50 gp"}
    await gm.slash("gm order", domain="Aldmark", lead=scout.name, **action)
    assert "Dredge the ford" in text(ada.dm)
    panel = await ada.pick(LEADS, scout.name, on=await ada.slash("order"))
    assert "Cancel order" not in labels(panel.response) or "only the GM" in said(
        await ada.click("Cancel order", panel)
    )
    await resolve(server)
    assert "−50" in text(ada.dm) and (await domain(server, "Aldmark")).stocks["ore"] == 2


async def test_an_unlisted_action_led_by_the_town_can_be_withdrawn(server):
    gm = server.gm
    await begin(server)
    town = (await domain(server, "Aldmark")).town.name
    await gm.slash("gm order", domain="Aldmark", action="Hold a fair", lead=town)
    choices = offered(await gm.slash("order", domain="Aldmark"), LEADS)
    assert any(town in label or "Hold a fair" in label for label in choices)


async def test_an_unlisted_action_does_not_silently_replace_an_order(server):
    await begin(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    spy = await person_of(server, "Aldmark", "spy")
    result = await server.gm.slash("gm order", domain="Aldmark", action="Nap", lead=spy.name)
    assert "Theft" in said(result)


async def test_a_ruler_is_told_when_the_gm_withdraws_their_order(server):
    gm = server.gm
    await begin(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    await gm.click("Cancel order", await gm.pick(LEADS, "Spy", on=await gm.slash("order", domain="Aldmark")))
    assert "Theft" in text(server.ada.dm)


async def test_undo_after_a_mistyped_action_does_not_offer_the_last_month_without_a_word(server):
    await begin(server)
    await resolve(server)
    await server.gm.slash("gm order", domain="Aldmark", action="Hold a fiar")
    asked = said(await server.gm.slash("undo"))
    assert "Hold a fiar" in asked or "/order" in asked


async def test_a_set_result_replaces_the_roll_and_fixes_the_order(server):
    gm, ada = server.gm, server.ada
    await begin(server)
    sheet = await give(ada, "Spy", "Theft", "Brack", "Stone")
    assert [
        "Theft" in choice["name"] for choice in await gm.suggest("gm result", "order", domain="Aldmark")
    ] == [True]
    await gm.slash("gm result", domain="Aldmark", order="Theft", result="Hard")
    assert "only the GM" in said(await ada.click("Repeat monthly", sheet))
    assert "Hard" not in said(await ada.slash("order")) + said(await ada.slash("log"))
    assert "Hard" in await read_all(gm, await resolve(server))
    assert (
        (await domain(server, "Aldmark")).stocks["stone"]
        > 2
        > (await domain(server, "Brack")).amount("stone")
    )


async def test_a_ruler_cannot_escape_a_set_result_by_dismissing_its_lead(server):
    ada = server.ada
    await begin(server)
    await give(ada, "Spy", "Theft", "Brack")
    await server.gm.slash("gm result", domain="Aldmark", order="Theft", result="Failure")
    spy, people = (
        await person_of(server, "Aldmark", "spy"),
        await choose(ada, await ada.slash("domain"), "Dismiss"),
    )
    if any(spy.name in label for label in offered(people)):
        await confirmed(ada, await choose(ada, people, spy.name))
    assert (await domain(server, "Aldmark")).person(spy.id)


async def test_the_same_seed_draws_the_same_world_and_is_never_shown_to_players(server):
    gm = server.gm
    await begin(server, seed=987654)
    first = await world(server)
    await give(server.ada, "Farm")
    asked = await gm.slash("gm world", seed=5, rivals=3)
    assert "starts afresh" in said(asked)
    await gm.click("Confirm", asked)
    assert len((await world(server)).domains) == 5 and not await orders(server, "Aldmark")
    await give(server.ada, "Farm", on=server.ada.dm)
    await undo(server)
    assert await world(server) == first and len(await orders(server, "Aldmark")) == 1
    assert "987654" not in text(*server.public) + said(await server.ada.slash("log"))


async def test_a_removed_domain_comes_back_with_its_orders(server):
    gm = server.gm
    await begin(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    await give(server.ben, "Farm")
    await gm.click("Confirm", await gm.slash("gm domain", name="Brack", remove=True))
    assert "no longer there" in said(await server.ada.slash("order"))
    assert "You rule no domain" in said(await server.ben.slash("order"))
    await undo(server)
    assert len(await orders(server, "Brack")) == 1


async def test_a_month_resolves_after_an_orders_target_and_lead_are_removed(server):
    gm = server.gm
    await begin(server)
    await give(server.ada, "Spy", "Theft", "Brack")
    await give(server.ada, "Farm")
    await gm.click("Confirm", await gm.slash("gm domain", name="Brack", remove=True))
    await gm.slash("gm remove", of="Aldmark", list="Sites", entry="Farm")
    await resolve(server)
    assert text(server.ada.dm).count("Not carried out") == 2


async def test_the_gm_founds_a_domain_for_a_player_at_a_hex(server):
    await begin(server)
    await server.gm.slash("gm domain", name="Dunmoor", ruler=server.dev.member, hex="h 8")
    assert (await domain(server, "Dunmoor")).seat == "H8" and "Dunmoor, month 1" in text(server.dev.dm)
    assert "already has a Town" in said(await server.gm.slash("gm domain", name="Other", hex="H8"))


async def test_a_hex_edit_tells_each_part_to_those_who_could_know_it(server):
    await begin(server)
    await server.gm.slash("gm hex", hex="A1", route="road", feature="A buried bell", reveal_to="Aldmark")
    assert "road" in text(server.latest) and "bell" not in text(*server.public, *server.ben.dms)
    assert "bell" in text(server.ada.dm)
    for person, knows in ((server.gm, True), (server.ada, True), (server.ben, False)):
        assert ("bell" in said(await person.slash("map", hex="A1"))) == knows


@pytest.mark.parametrize(
    ("command", "options", "told"),
    [
        ("gm set", {"stat": "gp", "value": 42}, "500 → 42"),
        ("gm give", {"loot": "1½ food, lose 2 stone"}, "4 → 5½"),
        ("gm add", {"list": "Specialists", "entry": "Oda"}, "Oda added"),
        ("gm remove", {"list": "Sites", "entry": "Market"}, "removed"),
    ],
)
async def test_an_edit_reaches_its_ruler_alone_and_can_be_undone(server, command, options, told):
    await begin(server)
    before, quiet = await world(server), heard(server, server.ben)
    result = await server.gm.slash(command, of="aldmark", **options)
    assert result.response.ephemeral and told in said(result) and told in text(server.ada.dm)
    assert heard(server, server.ben) == quiet and await world(server) != before
    await undo(server)
    assert await world(server) == before and "Aldmark" not in text(server.ben.dm)


async def test_a_domains_new_name_is_public_and_a_spys_is_not(server):
    gm = server.gm
    await begin(server)
    await gm.slash("gm rename", of=(await person_of(server, "Aldmark", "spy")).name, name="Whisper")
    await gm.slash("gm rename", of="Aldmark", name="Newmark")
    assert "Aldmark → Newmark" in text(server.latest) and "Whisper" not in text(*server.public)
    assert "Whisper" in text(*server.ada.dms)
    assert "already a domain" in said(await gm.slash("gm rename", of="Newmark", name="BRACK"))


MISTAKES = [
    ("gm set", {"stat": "gp", "value": 1}, "of option"),
    ("gm set", {"stat": "gp", "value": -1, "of": "Brack"}, "must be from 0"),
    ("gm give", {"loot": "5 gp"}, "of option"),
    ("gm give", {"loot": "lose 99 stone", "of": "Brack"}, "has only 2"),
    ("gm give", {"loot": "a horse", "of": "Brack"}, "cannot read"),
    ("gm add", {"list": "Powers", "entry": "Fire", "of": "Brack"}, "a specialist"),
    ("gm hex", {"hex": "Z99", "forest": True}, "off the map"),
    ("gm domain", {"name": "Brack"}, "exists"),
]


async def test_a_mistaken_edit_says_what_is_wrong(server):
    await begin(server)
    for command, options, cause in MISTAKES:
        assert cause in said(await server.gm.slash(command, **options)), options


async def test_a_ruler_is_told_when_the_gm_makes_their_specialist_a_prisoner(server):
    await begin(server)
    spy = await person_of(server, "Brack", "spy")
    await server.gm.slash("gm add", of="Aldmark", list="Prisoners", entry=f"{spy.name} of Brack")
    assert spy.name in text(server.ben.dm)

"""/check, /map and /domain, and each rulebook's commands in the other's campaign."""

import pytest

from tests.bot.commands.domains.marches import (
    LEADS,
    begin,
    choose,
    domain,
    give,
    offered,
    orders,
    person_of,
    world,
)
from tests.bot.server import labels, said


async def picture(result):
    return await result.response.attachments[0].read()


@pytest.mark.parametrize("in_campaign", [False, True])
async def test_check_grades_the_edges_of_each_result(server, in_campaign):
    if in_campaign:
        await begin(server)
    edges = {1: "Failure", 7: "Failure", 8: "Easy", 12: "Easy", 13: "Moderate", 17: "Moderate", 18: "Hard"}
    for face, grade in edges.items():
        result = await server.onlooker.slash("check", dc=15, modifier=2, dice=str(face))
        assert grade in result.response.embeds[0].title and not result.response.ephemeral
    assert "Failure" in (await server.ada.slash("check", dc=40, dice="20")).response.embeds[0].title
    assert "Hard" in (await server.ada.slash("check", dc=-9)).response.embeds[0].title
    for faces in ("0", "21", "3 4", "x"):
        assert "That did not happen" in said(await server.ada.slash("check", dc=15, dice=faces))


async def test_the_gm_sees_the_true_map_or_a_rulers(server):
    gm = server.gm
    await begin(server)
    true, borrowed, own = (
        await gm.slash("map"),
        await gm.slash("map", domain="Aldmark"),
        await server.ada.slash("map"),
    )
    assert "The true map" in said(true) and true.response.ephemeral and own.response.ephemeral
    assert await picture(borrowed) == await picture(own) != await picture(true)
    assert (await picture(own)).startswith(b"\x89PNG")


async def test_a_large_map_pans_and_describes_a_hex(server):
    ada = server.ada
    await begin(server, rulers=1, rivals=8)
    shown = await ada.slash("map", hex="a1")
    assert "A1" in said(shown) and "◀ West" not in labels(shown.response)
    first = await picture(shown)
    moved = await ada.click("East ▶", shown)
    assert "◀ West" in labels(moved.response) and len(moved.response.attachments) == 1
    assert await picture(moved) != first
    assert len((await choose(ada, moved)).response.embeds) == 2
    assert "off the map" in said(await ada.slash("map", hex="Z99"))
    assert "C4" in said(await ada.slash("map", hex="the hills"))


async def test_orders_and_sheets_open_in_a_dm(server):
    user = server.ada.member.user
    await begin(server)
    for command in ("order", "domain", "map"):
        assert "Aldmark" in said(await user.slash(command))
    assert "no campaign" in said(await server.onlooker.member.user.slash("order"))


async def test_domains_are_suggested_in_a_dm(server):
    await begin(server)
    assert "Brack" in [
        choice["name"] for choice in await server.ada.member.user.autocomplete("domain", "name", "")
    ]


@pytest.mark.parametrize("asker", ["ada", "onlooker"])
async def test_naming_a_domain_shows_that_domain(server, asker):
    await begin(server, rulers=1, rivals=60)
    rivals = [each for each in (await world(server)).domains.values() if not each.rulers]
    for rival in rivals[::-6]:
        assert f"{rival.name}, at" in said(await getattr(server, asker).slash("domain", name=rival.name))


async def test_dismissing_asks_first(server):
    ada = server.ada
    await begin(server)
    spy = await person_of(server, "Aldmark", "spy")
    asked = await choose(ada, await choose(ada, await ada.slash("domain"), "Dismiss"), spy.name)
    assert "leaves for good" in said(asked) and (await domain(server, "Aldmark")).person(spy.id)
    await ada.click("Confirm", asked)
    assert not (await domain(server, "Aldmark")).person(spy.id)


async def test_the_order_of_someone_dismissed_is_not_called_the_gms(server):
    ada = server.ada
    await begin(server)
    await give(ada, "Spy", "Theft", "Brack")
    spy = await person_of(server, "Aldmark", "spy")
    await ada.click(
        "Confirm", await choose(ada, await choose(ada, await ada.slash("domain"), "Dismiss"), spy.name)
    )
    assert "From the GM" not in repr((await ada.slash("order")).response.components)


async def test_changing_a_standing_orders_amount_leaves_it_standing(server):
    await begin(server)
    await server.ada.click("Repeat monthly", await give(server.ada, "Farm", "1 Food"))
    await give(server.ada, "Farm", "2 Food")
    assert (await orders(server, "Aldmark"))[0].standing


async def test_a_second_domain_and_a_taken_name_are_refused(server):
    await begin(server)
    assert "already rule" in said(await server.ada.click("Found a domain"))
    assert "already a domain" in said(
        await server.dev.fill(await server.dev.click("Found a domain"), name=" brack")
    )
    assert (
        len(offered(await server.ada.slash("order"), LEADS)) >= 8 and len((await world(server)).domains) == 3
    )


SETTLEMENT_COMMANDS = [
    *((name, {}) for name in ("settlement", "memorial", "return", "salvage", "upkeep", "event", "action")),
    *((name, {}) for name in ("gear", "care", "mission", "pilot show", "pilot pay")),
    ("pilot add", {"name": "Elara"}),
    ("pilot bargains", {"offer": True}),
    ("gm skip", {}),
    ("gm retire", {"pilot": "Elara"}),
    ("gm injure", {"pilot": "Elara", "severity": "minor"}),
    ("gm item", {"item": "Sword"}),
]
DOMAIN_COMMANDS = [
    *((name, {}) for name in ("month", "order", "domain", "map", "gm world")),
    ("month", {"dice": "4"}),
    ("gm domain", {"name": "Aldmark"}),
    ("gm hex", {"hex": "A1", "forest": True}),
    ("gm order", {"domain": "Aldmark", "action": "Dig"}),
    ("gm result", {"domain": "Aldmark", "order": "Dig", "result": "Hard"}),
    ("gm set", {"stat": "gp", "value": 1, "of": "Aldmark"}),
    ("gm give", {"loot": "5 gp", "of": "Aldmark"}),
]


async def test_a_domain_campaign_refuses_the_settlements_commands(server):
    await begin(server)
    for command, options in SETTLEMENT_COMMANDS:
        assert "has no settlement" in said(await server.gm.slash(command, **options)), command


async def test_a_settlement_refuses_the_domain_commands(server):
    await server.found(players=1)
    for command, options in DOMAIN_COMMANDS:
        assert "does not play domains" in said(await server.gm.slash(command, **options)), command

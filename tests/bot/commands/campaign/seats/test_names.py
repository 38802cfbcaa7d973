"""The log names who acted, until they are erased from every place."""

import json
import random

import pytest

from tests.bot.commands.campaign.seats.moves import (
    ask_for,
    bylines,
    chronicle,
    claim,
    dismiss,
    everything_stored,
    imported,
    leave,
    store_as_format_1,
)
from tests.bot.commands.domains.marches import confirmed, export, shown
from tests.bot.server import Person, labels, said, text

FORMER = "A former player"


async def test_the_log_names_each_holder_of_a_seat_also_after_an_import(server):
    gm, ada, cleo = server.gm, server.ada, server.cleo
    await server.found(players=2)
    await server.reach("actions")
    await ada.click("Rest", ada.dm)
    await gm.slash("gm hand", pilot="Thane", player=ada.member)
    await gm.slash("gm seat", player="ada", member=cleo.member)
    asked = await gm.slash("undo")
    assert "Thane passes to ada" in said(asked)
    await gm.click("Confirm", asked)
    assert "Undone: Thane passes to ada" in text(server.latest)
    assert "Phase 1 · ada" in said(await gm.slash("undo"))
    await cleo.click("Pass", cleo.dm)
    await gm.slash("gm seat", player="cleo", member=server.dev.member)

    far = await imported(server)
    await claim(far, far.onlooker, "dev")
    for place in (server, far):
        log = await bylines(place.gm)
        assert (log["✅ Elara: Rest"], log["Elara passes"]) == ("ada", "cleo")
        assert "A seat is taken by cleo" in await chronicle(place.ben)

    await leave(ada)
    await dismiss(server, "cleo")
    assert set((await bylines(gm, kind="actions")).values()) == {FORMER}
    assert (await server.campaign()).desk.seats[2].user == server.dev.id
    assert "cleo" not in await chronicle(gm)


async def test_a_reroll_is_the_gms(server):
    await server.found(players=1)
    await server.reach("salvage")
    await server.ada.slash("salvage")
    await server.gm.slash("gm seat", player="ada", member=server.ben.member)
    for _ in range(2):
        await server.gm.click("Reroll it", await server.gm.slash("undo"))
        assert "gwen, for ada" in text(server.latest) and "gwen, for ada" in said(
            await server.gm.slash("undo")
        )
    log = await bylines((await imported(server)).gm)
    assert {who for title, who in log.items() if "reroll" in title} == {"gwen, for ada"}


async def test_a_reroll_logged_by_format_1_is_not_credited_to_the_player(server):
    await server.found(players=1)
    await server.reach("salvage")
    await server.ada.slash("salvage")
    await server.gm.click("Reroll it", await server.gm.slash("undo"))
    document = json.loads(await export(server))
    document["version"], document["log"][-1]["seat"] = 1, 2
    document["log"][-1]["report"] = {"sections": document["log"][-1]["report"]["sections"]}
    far = await imported(server, json.dumps(document).encode())
    assert "The GM, for ada" in said(await far.gm.slash("log"))


async def test_an_imported_name_goes_with_whoever_claimed_it(server):
    await server.found(players=2)
    far = await imported(server)
    await claim(far, far.cleo, "ada")
    farther = await imported(far)
    await claim(farther, farther.dev, "cleo")
    await leave(farther.dev)
    data = await export(farther)
    assert [name for name in (b'"ada"', b'"ben"', b'"cleo"', b'"dev"') if name in data] == [b'"ben"']


@pytest.mark.parametrize("left_already", [False, True])
async def test_a_name_that_format_1_left_behind_is_erased(server, left_already):
    gm, cleo = server.gm, server.cleo
    await server.found(players=2)
    await gm.slash("gm cogm", member=cleo.member)
    await gm.slash("gm seat", player="ada", member=cleo.member)
    if left_already:
        await leave(cleo)

    def edit(desk):
        desk["seats"]["3"]["user"] = None  # A player's seat that is yet to be claimed.
        desk["seats"]["4"] = {"user": None, "name": "cleo", "gm": False, "dms": True, "left": False}

    await store_as_format_1(server, edit)
    if not left_already:
        assert "A new GM: cleo" in await bylines(gm)
        await leave(cleo)
    assert "cleo" not in everything_stored(server) and f"A new GM: {FORMER}" in await bylines(gm)
    assert (await server.campaign()).seat_name(3) == "ben"


async def test_a_dm_that_arrives_after_someone_has_left_keeps_no_id(server):
    await server.found(players=1)
    await leave(server.ada)
    await server.env.bot.campaigns.store.outbox.remember_dm_channel(server.ada.id, 1)
    assert str(server.ada.id) not in everything_stored(server)


async def _change_a_seat(server, people, chance):
    gm, person, other = server.gm, *chance.sample(people, 2)
    match chance.randrange(9):
        case 0 | 1:
            await gm.slash("gm cogm", member=person.member, remove=chance.random() < 0.3)
        case 2 | 3:
            await gm.slash(
                "gm seat", player=chance.choice(("Elara", "Thane", other.name)), member=person.member
            )
        case 4:
            await gm.slash("gm hand", pilot="Elara", player=person.member)
        case 5:
            await confirmed(gm, await gm.slash("undo"))
        case 6:
            campaign = await server.campaign()
            if campaign.unclaimed and campaign.desk.seat_of(person.id) is None:
                await ask_for(person, campaign.seat_name(campaign.unclaimed[0]))
            if campaign.desk.claims:
                await gm.click("Approve", await gm.click("GM: answer claims", await gm.slash("phase")))
        case 7:
            asked = await person.slash("campaign leave")
            if buttons := labels(shown(asked)):
                await person.click(buttons[-1], asked)
        case 8:
            await person.slash("pilot add", name=f"Pilot {server.interactions}")


@pytest.mark.parametrize("seed", range(6))
async def test_after_any_changes_of_seat_a_leaver_is_nowhere(server, seed):
    chance, source = random.Random(seed), server
    await server.found(players=2)
    if seed % 2:
        server = await imported(source)
    people = [Person(server, f"Zuzu{letter}") for letter in "wxyz"]
    for person, letter in zip(people, "wxyz", strict=True):
        person.name = f"Zuzu{letter}"
    for _ in range(20):
        await _change_a_seat(server, people, chance)
    assert "Zuzu" in everything_stored(server)
    for person in people:
        asked = await person.slash("campaign leave")
        if buttons := labels(shown(asked)):
            await person.click(buttons[0], asked)
        found = everything_stored(server) + (await export(server)).decode()
        assert person.name not in found and str(person.id) not in found
    await imported(server)
    assert "Zuzu" not in await chronicle(server.gm)

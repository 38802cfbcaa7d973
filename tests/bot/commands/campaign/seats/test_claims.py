"""After an import: claiming a seat, the GM's answer, and taking a claim back."""

import json

import pytest

from tests.bot.commands.campaign.seats.moves import (
    ask_for,
    claim,
    claims,
    dismiss,
    everything_stored,
    imported,
    leave,
)
from tests.bot.commands.domains import marches
from tests.bot.commands.domains.marches import export, offered, shown
from tests.bot.server import Server, labels, said, text


async def test_a_claim_shows_nothing_until_the_gm_approves(server):
    await marches.begin(server)
    far = await imported(server)
    olaf, seats = far.onlooker, (await far.campaign()).desk.seats
    as_onlooker = said(await olaf.slash("domain", name="Aldmark"))
    assert "Your claim waits for the GM" in said(await ask_for(olaf, "ada"))
    assert far.latest.content == f"<@{far.gm.id}>" and "a claim by olaf" in text(far.latest)
    assert "A claim to a seat" in said(await far.gm.slash("me"))
    assert "rule no domain" in said(await olaf.click("Orders"))
    assert said(await olaf.slash("domain", name="Aldmark")) == as_onlooker and not olaf.dms
    assert "Only the GM" in said(await olaf.click("GM: answer claims"))

    asked = await claims(far.gm)
    assert "Username: olaf" in said(asked) and "Aldmark" in said(asked)
    await far.gm.click("Refuse", asked)
    assert "refuses a claim to the seat of ada" in text(far.latest)
    assert (await far.campaign()).desk.seats == seats and str(olaf.id) not in everything_stored(far)

    await claim(far, far.ada, "ada")
    assert "Aldmark" in text(far.ada.dm) and "Aldmark" in said(await far.ada.slash("order"))


async def test_a_claimant_withdraws_or_gives_back_and_the_gm_takes_back(server):
    await marches.begin(server)
    far = await imported(server)
    olaf, before = far.onlooker, await far.campaign()
    await olaf.click("Withdraw it", await ask_for(olaf, "ada"))
    await ask_for(olaf, "ben")
    await leave(olaf, "Withdraw it")
    assert (await far.campaign()).desk == before.desk and "olaf" not in everything_stored(far)

    for take_back in (
        lambda: leave(olaf, "Take the claim back"),
        lambda: dismiss(far, "olaf", "Take the claim back"),
    ):
        await claim(far, olaf, "ada")
        await take_back()
        now = await far.campaign()
        assert (now.state, now.unclaimed, now.seat_name(2)) == (before.state, before.unclaimed, "ada")
        assert "rule no domain" in said(await olaf.slash("order"))
    await leave(olaf)
    assert "olaf" not in everything_stored(far)
    assert offered(await far.ada.click("Claim a seat", await far.ada.slash("phase"))) == ["ada", "ben"]


async def test_approving_applies_only_the_claim_that_was_shown(server):
    await server.found(players=2)
    far = await imported(server)
    waiting = await ask_for(far.onlooker, "ada")
    asked = await claims(far.gm)
    await far.onlooker.click("Withdraw it", waiting)
    await ask_for(far.onlooker, "ben")
    await ask_for(far.ben, "ben")
    again = await far.gm.click("Approve", asked)
    assert "Not applied" in said(again) and "Thane" in said(again)
    assert (await far.campaign()).unclaimed == [2, 3]
    await far.gm.click("Approve", await far.gm.click("Page 1 of 2: next", again))
    desk = (await far.campaign()).desk
    assert (desk.seats[3].user, desk.claims) == (far.ben.id, [])


def as_format_1(data):
    document = json.loads(data) | {"version": 1, "log": []}
    document["seats"] = {n: {"name": s["name"], "gm": s["gm"]} for n, s in document["seats"].items()}
    return json.dumps(document).encode()


@pytest.mark.parametrize("written", [bytes, as_format_1])
async def test_co_gms_and_closed_joining_survive_an_import(server, written):
    await server.found(players=2)
    for person in (server.ben, server.cleo, server.dev):
        await server.gm.slash("gm cogm", member=person.member)
    await server.gm.click("Close joining", await server.gm.slash("campaign setup"))
    far = await imported(server, written(await export(server)))
    assert "only GM cannot leave" in said(await leave(far.gm))
    await ask_for(far.cleo, "cleo")
    assert "Only the GM" in said(await far.cleo.slash("campaign export"))
    asked = await claims(far.gm)
    assert "would be a GM" in said(asked)
    await far.gm.click("Approve", asked)
    await claim(far, far.ada, "ada")
    await claim(far, far.ben, "ben")
    await far.gm.slash("gm cogm", member=far.dev.member)
    campaign = await far.campaign()
    assert [campaign.seat_name(seat) for seat in campaign.desk.gms] == ["gwen", "ben", "cleo", "dev"]
    assert "Claim a seat" not in labels(shown(await far.gm.slash("phase")))
    assert "Joining is closed" in said(await far.onlooker.slash("pilot add", name="Late"))
    await dismiss(far, "cleo", "Take the claim back")
    assert "Only the GM" in said(await far.cleo.slash("campaign export"))
    assert (await far.campaign()).unclaimed == [4]


async def test_a_co_gm_who_imports_gets_their_own_seat(server):
    await server.found(players=1)
    await server.gm.slash("gm cogm", member=server.ada.member)
    far = Server(server.env, server.database_url)
    await far.gm.slash("campaign import", file=("a.json", await _export_by(server.ada)))
    campaign = await far.campaign()
    assert (campaign.desk.seat_of(far.gm.id), campaign.unclaimed) == (1, [2])


async def _export_by(person):
    return await (await person.slash("campaign export")).response.attachments[0].read()


async def test_a_gm_who_gives_a_players_seat_back_is_still_a_gm(server):
    await server.found(players=1)
    far = await imported(server)
    await ask_for(far.gm, "ada")
    assert (await far.campaign()).unclaimed == []
    await leave(far.gm, "Take the claim back")
    campaign = await far.campaign()
    assert campaign.unclaimed == [2] and not campaign.desk.seats[2].gm
    assert "export" in said(await far.gm.slash("campaign export"))

"""However a seat that the table waits for goes, play goes on."""

import pytest
from msgspec.structs import replace

from bot.campaigns.formats.saving import save
from bot.campaigns.waiting import waits
from bot.delivery.background import Background
from tests.bot.commands.campaign.seats.moves import (
    bylines,
    dismiss,
    everything_stored,
    leave,
    store_as_format_1,
)
from tests.bot.commands.domains import marches
from tests.bot.commands.domains.test_war import go_to_war
from tests.bot.server import labels, said, text


async def kicked(server, person):
    server.guild.remove_member(person.member)
    await server.env.settle()


async def by_leaving(server):
    await leave(server.ben)


async def by_dismissal(server):
    await dismiss(server, "ben")


async def by_being_kicked(server):
    await kicked(server, server.ben)
    await server.ben.click(labels(server.ben.dm)[0], server.ben.dm)


async def by_reseating(server):
    await server.gm.slash("gm seat", player="ben", member=server.dev.member)


async def waited_for(server):
    campaign = await server.campaign()
    return {campaign.seat_name(seat) for wait in waits(campaign) if wait.holds_phase for seat in wait.seats}


async def vote_but_for_ben(server, players=2, **options):
    await server.found(players=players, **options)
    await server.reach("vote")
    ballot = server.latest
    await server.ada.click(labels(ballot)[0], ballot)
    return ballot


@pytest.mark.parametrize("rules", ["settlement", "both"])
@pytest.mark.parametrize("go", [by_leaving, by_dismissal])
async def test_the_vote_closes_when_its_last_undecided_voter_goes(server, go, rules):
    await server.found(players=2, rules=rules)
    await server.reach("actions")
    while await server.stage() != "offers":
        await server.gm.click("Confirm", await server.gm.slash("gm skip"))
    await server.reach("vote")
    await server.ada.click(labels(server.latest)[0])
    await go(server)
    assert await server.stage() == "deploy" and "1 of 1 players voted" in text(server.latest)
    assert "Fly" in labels(server.ada.dm)


async def test_a_leaver_can_make_a_majority_or_a_tie(server):
    ballot = await vote_but_for_ben(server, players=4)
    await server.cleo.click(labels(ballot)[1], ballot)
    await leave(server.ben)
    await leave(server.dev)
    assert "a tie" in text(server.latest) and await waited_for(server) == {"gwen"}
    await leave(server.cleo)
    assert (await server.campaign()).state.mission.name in labels(ballot)[0]


async def test_an_undo_does_not_bring_a_leaver_back_into_the_vote(server):
    await vote_but_for_ben(server)
    await server.gm.slash("gm set", stat="scrap", value=9)
    asked = await server.gm.slash("undo")
    await leave(server.ben)
    again = await server.gm.click("Confirm", asked)
    assert "Not applied" in said(again)
    await server.gm.click("Confirm", again)
    assert await server.stage() == "deploy" and (await server.sheet()).scrap != 9
    await marches.undo(server)
    assert await server.stage() == "vote" and await waited_for(server) == {"ada"}


@pytest.mark.parametrize("change", ["reseated", "pilot gone"])
async def test_the_vote_stays_with_the_seat(server, change):
    ballot, voter = await vote_but_for_ben(server), server.ben
    if change == "reseated":
        await by_reseating(server)
        voter = server.dev
    else:
        await server.gm.click("Confirm", await server.gm.slash("gm retire", pilot="Thane"))
    await voter.click(labels(ballot)[0], (await voter.slash("phase")).response)
    assert await server.stage() == "deploy"


@pytest.mark.parametrize("killed", [False, True])
async def test_a_vote_that_format_1_left_open_closes_after_the_upgrade(server, killed):
    await vote_but_for_ben(server)
    state = replace((await server.campaign()).state, players=[2])

    def edit(desk):
        desk["seats"]["3"].update(user=None, name="A former player", left=True)

    with pytest.MonkeyPatch.context() as patch:
        if killed:
            patch.setattr(Background, "sweep", lambda _: None)
        await store_as_format_1(server, edit, save(state).saved)
        if killed:
            # Its first use upgrades it, and Keeper is gone before it does anything by itself.
            await server.gm.slash("gm set", stat="scrap", value=9)
            assert await server.stage() == "vote"
    if killed:
        await server.restart()
    assert await server.stage() == "deploy" and "1 of 1 players voted" in text(server.latest)
    assert set((await bylines(server.gm, kind="Votes")).values()) == {"ada", "Keeper"}


GOINGS = pytest.mark.parametrize("go", [by_leaving, by_dismissal, by_being_kicked, by_reseating])


@GOINGS
async def test_the_actions_do_not_wait_for_who_has_gone(server, go):
    await server.found(players=2)
    await server.reach("actions")
    await server.ada.click("Pass", server.ada.dm)
    await go(server)
    if go is by_reseating:
        await server.dev.click("Pass", server.dev.dm)
    assert await server.stage() == "care"


@GOINGS
async def test_the_month_does_not_wait_for_who_has_gone(server, go):
    await marches.begin(server)
    await marches.resolve(server)
    await server.gm.slash("deadline set", length="1h")
    await marches.ready(server.ada)
    await go(server)
    assert await waited_for(server) == {"dev" if go is by_reseating else "gwen"}
    await server.env.advance_time(3600)
    assert (await marches.world(server)).month == 3


async def test_a_player_removed_from_the_server_spends_nothing(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    credits = (await server.sheet()).credits
    await ada.pick("More actions", "Train", on=ada.dm)
    await kicked(server, ada)
    assert "no longer on the server" in said(await ada.click(labels(ada.dm)[0], ada.dm))
    assert (await server.sheet()).credits == credits and await waited_for(server) == {"ben"}
    assert "no longer on this server" in text(server.latest) and str(ada.id) not in everything_stored(server)


async def test_a_refused_dm_shows_who_has_gone_and_who_has_only_closed_theirs(server):
    await server.found(players=2)
    await kicked(server, server.ada)
    for person in (server.ada, server.ben):
        marches.close_dms(server, person)
    await server.reach("actions")
    assert await waited_for(server) == {"ben"} and (await server.campaign()).state.players == [3]


async def test_a_ruler_removed_from_the_server_reads_nothing_by_dm(server):
    await marches.begin(server)
    await kicked(server, server.ada)
    answer = said(await server.ada.member.user.slash("domain"))
    assert "no longer on the server" in answer and "Aldmark" not in answer


async def test_me_in_a_dm_tells_nothing_of_a_server_that_one_has_left(server):
    await server.found(players=2)
    await server.reach("vote")
    await kicked(server, server.ada)
    assert "Ashen Rest" not in said(await server.ada.member.user.slash("me"))
    assert "Ashen Rest" in said(await server.ben.member.user.slash("me"))
    assert await waited_for(server) == {"ben"}


async def test_only_a_dm_is_checked_and_an_outage_unseats_nobody(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    assert not [call for call in server.env.http_requests if "/members/" in call.path]
    server.env.inject_error("GET", "/guilds/*", status=503)
    assert "would not say" in said(await ada.click("Rest", ada.dm))
    await ada.click("Rest", ada.dms[0])
    assert "Elara: Rest" in text(server.latest)


async def test_the_only_gm_keeps_the_seat_until_the_campaign_is_recovered(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1)
    await gm.slash("gm cogm", member=ada.member)
    await gm.slash("gm cogm", member=gm.member, remove=True)
    gm, server.gm = server.gm, ada
    await server.reach("actions")
    await kicked(server, ada)
    assert "/campaign recover" in said(await ada.click("Rest", ada.dm))
    assert "recovered by gwen" in said(await gm.slash("campaign recover"))
    assert "ada" not in await waited_for(server) and str(ada.id) not in everything_stored(server)


@GOINGS
async def test_a_battle_goes_on_without_its_commander(server, go):
    await go_to_war(server)
    await marches.ready(server.ben)
    await marches.resolve(server)
    await server.gm.slash("deadline set", length="1h")
    await server.ada.click("Manoeuvre", server.ada.dm)
    await go(server)
    heir = server.dev if go is by_reseating else server.gm
    assert "Fortify" in labels(heir.dm)
    await server.env.advance_time(3600)
    assert (await marches.world(server)).month == 2

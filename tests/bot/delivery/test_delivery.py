"""Prompts and results reach people, once, whatever fails on the way."""

import asyncio
import sqlite3
import threading
from unittest.mock import AsyncMock, Mock

import discord
import pytest

from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller
from bot.campaigns.service import Campaigns
from bot.delivery import reply
from bot.store.store import Store
from bot.views.common import results
from engine.campaign.state import load_campaign_rules
from engine.settlement.founding import SetSheet
from engine.settlement.steps.mission_report import MissionReport, Return
from tests.bot.server import controls, labels, replies, said, text


def close_dms(server, person, code=50007, status=403):
    path = f"/channels/{person.member.user.dm_channel.id}/messages"
    server.env.inject_error("POST", path, status=status, code=code, times=None)


async def owed(server):
    return await server.env.bot.campaigns.store.outbox.schedule()


async def test_a_dm_choice_is_answered_in_place_and_its_result_appears_in_the_channel(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    await ada.click("Rest", ada.dm)
    assert len(ada.dms) == 1 and "Morale 2 → 3" in text(ada.dm) and "1 action left" in text(ada.dm)
    assert "Elara's Morale 2 → 3" in text(server.latest)
    assert "Waiting for ada (1 left) and ben (2 left)" in text(server.latest)
    assert await owed(server) == []


@pytest.mark.parametrize("code", [50007, 50278])
async def test_closed_dms_get_a_button_that_opens_the_prompt_privately(server, code):
    ada, ben, cleo, _ = server.players
    await server.found(players=3)
    close_dms(server, ben, code)
    await server.reach("actions")
    assert ada.dm and cleo.dm and not ben.dms
    nudge = server.latest
    assert nudge.content == ben.member.mention and labels(nudge) == ["Open"]
    panel = await ben.click("Open", nudge)
    assert panel.response.ephemeral and "Thane: 2 actions left" in said(panel)
    await ben.click("Rest", panel)
    assert "Thane's Morale 2 → 3" in text(server.latest)


async def test_a_player_can_turn_dms_off(server):
    await server.found(players=2)
    await server.ben.slash("dms", on=False)
    await server.reach("actions")
    assert server.ada.dm and not server.ben.dms and server.latest.content == server.ben.member.mention
    assert "Thane: 2 actions left" in said(await server.ben.click("Open"))


async def test_prompts_and_forms_outlive_a_restart(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    form = await ada.pick("More actions", "note a bond", on=ada.dm)
    await server.restart()
    await ada.fill(form, bond="Thane")
    await server.restart()
    await ada.click("Rest", ada.dm)
    assert (await server.pilot("Elara")).morale == 4


async def test_the_first_answer_counts_when_a_prompt_is_open_twice(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    await ada.click("Rest", await ada.click("Open"))
    await ada.click("Rest", ada.dm)
    assert "out of date" in text(ada.dm) and "1 action left" in text(ada.dm)
    assert (await server.pilot("Elara")).morale == 3


async def test_a_button_from_an_earlier_phase_is_refused(server):
    await server.found(players=1)
    await server.reach("actions")
    old_prompt, old_board = server.ada.dm, server.latest
    await server.reach("vote")
    await server.ada.click("Stay home")
    await server.reach("actions")
    before = (await server.campaign()).row.revision
    assert "out of date" in said(await server.ada.click("Rest", old_prompt))
    assert "out of date" in said(await server.gm.click("GM: move on", old_board))
    assert (await server.campaign()).row.revision == before


async def test_a_button_that_keeper_no_longer_knows_is_answered(server):
    view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id="retired"))
    await server.env.bot.get_channel(server.channel.id).send("old", view=view)
    view.stop()
    assert "out of date" in said(await server.ada.click("Old"))


@pytest.mark.faulty
async def test_a_result_whose_reply_fails_arrives_through_the_outbox(server):
    await server.found(players=0)
    await server.reach("upkeep")
    server.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=2)
    await server.gm.member.slash(server.channel, "upkeep")
    assert text(*server.public).count("Income and upkeep") == 1
    assert (await server.sheet()).credits == 70 and await owed(server) == []


async def test_owed_results_survive_an_outage_and_a_restart_and_arrive_together(server):
    await server.found(players=2)
    await server.reach("actions")
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=503, times=2)
    for player in server.players[:2]:
        await player.click("Rest", player.dm)
    assert "Morale" not in text(server.latest)
    await server.restart()
    await server.env.advance_time(60)
    assert [embed.title for embed in server.latest.embeds] == ["✅ Elara: Rest", "✅ Thane: Rest"]
    assert await owed(server) == []


async def test_a_locked_database_is_acknowledged_in_time_and_the_purchase_applies_once(server, monkeypatch):
    await server.found(players=2, credits=200)
    await server.reach("actions")
    # simcord holds timers back while a handler is busy, so here the wait is over at once.
    start = reply.Reply.__init__
    monkeypatch.setattr(
        reply.Reply, "__init__", lambda self, *of: start(self, *of) or self._start_deferring()
    )
    other = sqlite3.connect(server.database_url.removeprefix("sqlite:///"), check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(0.6, other.close).start()
    bought = await server.ada.slash("action", what="craft", target="pistol")
    callbacks = [call for call in server.env.http_requests if call.path.endswith("/callback")]
    assert callbacks[-1].json == {"type": 5, "data": {"flags": 64}} and all(
        message.ephemeral for message in replies(bought)
    )
    assert text(*server.public).count("Elara: Craft") == 1 and (await server.sheet()).credits == 110


async def test_slow_work_is_deferred_privately_before_discords_three_seconds():
    deferred, interaction = asyncio.Event(), Mock(message=None)
    interaction.response.is_done.return_value = False
    interaction.response.defer = AsyncMock(side_effect=lambda **_: deferred.set())
    answer = reply.Reply(interaction, AsyncMock())
    await asyncio.wait_for(deferred.wait(), 30)
    await answer.finish()
    interaction.response.defer.assert_awaited_once_with(ephemeral=True, thinking=True)
    assert answer.deferred and reply.DEFER_SECONDS <= 2


@pytest.mark.faulty
async def test_an_internal_error_is_answered_and_changes_nothing(server, monkeypatch, caplog):
    await server.found(players=0)
    await server.reach("salvage")
    monkeypatch.setattr("bot.campaigns.draft.play", lambda *_: 1 / 0)
    for failed in (await server.gm.slash("salvage"), await server.gm.click("Roll salvage")):
        assert failed.response.ephemeral and "Nothing was changed" in said(failed)
        assert said(failed).rpartition(" ")[2].rstrip(".") in caplog.text
    assert await server.stage() == "salvage"


@pytest.mark.faulty
async def test_an_error_after_the_commit_says_that_the_change_was_saved(server, monkeypatch):
    await server.found(players=0)
    await server.reach("salvage")
    with monkeypatch.context() as patch:
        patch.setattr(results, "board", lambda *_: 1 / 0)
        assert "was saved" in said(await server.gm.slash("salvage"))
    await server.env.advance_time(60)
    assert "Salvage (1d6)" in text(server.latest)


async def test_closing_finishes_the_work_in_hand_and_takes_no_more(server):
    await server.found(players=0)
    bot, in_hand = server.env.bot, asyncio.get_running_loop().create_future()
    bot.in_hand.add(in_hand)
    closing = asyncio.create_task(bot.close())
    await asyncio.sleep(0)
    assert "restarting" in said(await server.gm.slash("return"))
    assert not closing.done()
    in_hand.set_result(None)
    await closing
    assert bot.is_closed()


async def test_what_another_process_changed_is_seen_by_commands_sheets_and_refusals(server):
    await server.found(players=0)
    other = Campaigns(Store(server.database_url), load_campaign_rules())

    async def elsewhere(command, *faces):
        caller, request = (
            Caller(server.gm.id, "gwen", discord.utils.utcnow()),
            Request(command=command, faces=faces),
        )
        await other.change(
            await other.in_channel(server.channel.id), caller, lambda draft: draft.play(request)
        )

    await elsewhere(SetSheet(figures={"credits": 500}))
    assert "Credits 500" in said(await server.gm.slash("settlement"))
    await elsewhere(Return(report=MissionReport()))
    assert "Scrap 3 → 4" in said(await server.gm.slash("salvage", dice="1"))
    await elsewhere(SetSheet(figures={"credits": 300}))
    assert "Credits 300 → 270" in said(await server.gm.slash("upkeep"))
    await other.store.close()


async def test_a_deleted_board_comes_back_with_phase(server):
    await server.found(players=0)
    await server.gm.member.delete(server.latest)
    board = (await server.gm.slash("phase")).response
    assert not board.ephemeral and controls(board)

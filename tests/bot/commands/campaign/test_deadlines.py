import discord
import pytest

from bot.campaigns.deadline import read_duration
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from tests.bot.server import labels, raw_text, said, text

HOUR = 3600


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        *[
            (typed, 48)
            for typed in ("48h", "48 H", "2 days", "2d", " two  Days ", "48 hrs.", "in 2 days", "2-day")
        ],
        *[
            (typed, 36)
            for typed in ("1d 12h", "1d12h", "1.5 days", "1,5 days", "1 day, 12 hours", "a day and 12 hours")
        ],
        ("a week", 168),
        ("a day and a half", 36),
        ("twelve hours", 12),
        ("1h30", 1.5),
        ("90 min", 1.5),
        ("half an hour", 0.5),
    ],
)
def test_lengths_of_time_as_people_type_them(typed, hours):
    assert read_duration(typed) == hours * HOUR


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("48", "Add the unit"),
        ("friday", "cannot read"),
        ("-2 days", "cannot read"),
        ("2 sleeps", "cannot read"),
        ("1,000 hours", "cannot read"),
        ("0h", "from 1 minute"),
        ("61d", "to 60 days"),
    ],
)
def test_a_length_that_is_unclear_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_duration(typed)


async def wait(server, hours):
    await server.env.advance_time(hours * HOUR)


@pytest.fixture
def quiet_events(monkeypatch):
    """Makes every d100 show 30, which is Quiet Days."""
    draw = Dice.draw
    monkeypatch.setattr(Dice, "draw", lambda dice, key, sides: 30 if sides == 100 else draw(dice, key, sides))


async def test_a_phase_over_a_week_with_a_silent_player_a_closed_dm_and_a_restart(server, quiet_events):
    gm, ada, ben, silent = server.gm, *server.players[:3]
    await server.found(players=3)
    path = f"/channels/{ben.member.user.dm_channel.id}/messages"
    server.env.inject_error("POST", path, status=403, code=50007, times=None)
    await gm.slash("gm set", stat="grit", value=2, pilot="Kael")
    await gm.slash("deadline set", length="34h")
    await server.reach("salvage")
    start = discord.utils.utcnow()

    await wait(server, 34)
    assert all(words in text(*server.public[-2:]) for words in ("Salvage", "Income and upkeep", "Quiet Days"))
    due = int(start.timestamp()) + 68 * HOUR
    assert f"<t:{due}:R>" in raw_text(ada.dm)
    await ben.click("Socialize", panel := await ben.click("Open"))
    await ben.click("Pass", panel)
    await ada.click("Socialize", ada.dm)
    await wait(server, 30)
    assert "A reminder" in text(server.latest)
    assert server.latest.content == f"{ada.member.mention} {silent.member.mention}"
    await ada.click("Socialize", ada.dm)

    await server.restart(down_for=6 * HOUR)
    assert text(*server.public).count("Kael: Rest") == 2 and await server.stage() == "bargains"
    await server.restart()
    await wait(server, 34)
    assert (await server.pilot("Kael")).bargain is None and await server.stage() == "offers"
    assert server.latest.content == gm.member.mention

    await gm.click("Generate offers")
    mission = labels(server.latest)[0]
    await ada.click(mission)
    await wait(server, 34)
    await ada.click("Fly", ada.dm)
    await ben.click("Fly", await ben.slash("me"))
    await wait(server, 34)
    assert "Kael's orders: Stay home" in text(server.latest) and mission in text(server.latest)
    assert (await server.campaign()).state.phase == 2 and (discord.utils.utcnow() - start).days == 7
    assert [pilot.morale for pilot in (await server.sheet()).pilots] == [4, 3, 4]
    assert (
        text(*server.public).count("The deadline has passed") == text(*server.public).count("A reminder") == 5
    )


async def test_with_no_harmless_option_the_gm_is_asked_once(server):
    await server.found(players=2, buildings=["Forge", "Farm"])
    await server.gm.slash("deadline set", length="1 day")
    await server.reach("event")
    await server.gm.slash("event", dice="1")
    await wait(server, 24 * 5)
    assert len((await server.sheet()).buildings) == 2
    assert "the GM decides" in text(server.latest) and server.latest.content == server.gm.member.mention
    assert text(*server.public).count("The deadline has passed") == 1


async def test_a_vote_that_nobody_answers_spends_nothing(server):
    await server.found(players=2)
    await server.gm.slash("deadline set", length="1 day")
    await server.reach("event")
    await server.gm.slash("event", dice="42")
    await wait(server, 24)
    assert "No deal" in text(server.latest) and (await server.sheet()).credits == 50


async def test_a_pause_keeps_the_time_that_was_left(server):
    await server.found(players=1)
    await server.reach("actions")
    assert "Only the GM" in said(await server.ada.slash("deadline set", length="1h"))
    assert "no deadlines" in said(await server.gm.slash("deadline pause"))
    await server.gm.slash("deadline set", length="10h")
    await wait(server, 6)
    assert "paused" in said(await server.gm.slash("deadline pause"))
    await wait(server, 100)
    await server.gm.slash("deadline resume")
    await wait(server, 3.9)
    assert await server.stage() == "actions"
    await wait(server, 0.2)
    assert await server.stage() == "offers"


async def test_deadlines_can_be_turned_off_and_undo_gives_a_fresh_one(server):
    await server.found(players=1)
    await server.reach("actions")
    await server.gm.slash("deadline set", length="10h")
    await wait(server, 10)
    await server.gm.click("Confirm", await server.gm.slash("undo"))
    await wait(server, 9)
    assert await server.stage() == "actions"
    await server.gm.slash("deadline off")
    await wait(server, 100)
    assert await server.stage() == "actions"


async def test_with_real_dice_a_deadline_applies_its_defaults_and_rolls_nothing(server):
    gm, ada = server.gm, server.ada
    await server.found(players=2)
    await gm.slash("gm injure", pilot="Thane", severity="minor")
    await server.reach("actions")
    await gm.pick("Dice", "the GM types", on=await gm.slash("campaign setup"))
    await gm.slash("deadline set", length="10h")
    await wait(server, 9)
    await ada.slash("action", what="scavenge")
    assert "GM has been asked" in said(await ada.slash("action", what="rest"))
    await gm.fill(await gm.click("Enter dice", await gm.click("GM: enter dice")), faces="1")
    await wait(server, 1)
    assert [pilot.morale for pilot in (await server.sheet()).pilots] == [3, 4]
    await wait(server, 50)
    assert await server.stage() == "care" and text(*server.public).count("The deadline has passed") == 1


async def test_a_lapsed_vote_that_needs_real_dice_waits_for_the_gm(server):
    gm = server.gm
    await server.found(players=2)
    await server.reach("offers")
    await gm.slash("mission", name="One", consequence="lose 1d6 population")
    await gm.click("Open the vote", await gm.slash("mission", name="Two"))
    await server.ada.click("Stay home")
    await gm.pick("Dice", "the GM types", on=await gm.slash("campaign setup"))
    await gm.slash("deadline set", length="1h")
    await wait(server, 5)
    await gm.fill(await gm.click("Enter dice", await gm.click("GM: enter dice")), faces="4")
    assert (await server.sheet()).population == 36
    assert "Phase 1 · Keeper" in said(await gm.slash("log", kind="deadlines"))


async def test_a_players_undo_buys_no_time(server):
    ada = server.ada
    await server.found(players=2)
    await server.reach("actions")
    await server.gm.slash("deadline set", length="10h")
    await wait(server, 9)
    await ada.click("Rest", ada.dm)
    await ada.click("Confirm", await ada.slash("undo"))
    await wait(server, 1)
    assert await server.stage() == "offers"


async def test_one_late_vote_does_not_close_a_lapsed_vote(server):
    await server.found(players=3)
    await server.reach("vote")
    await server.gm.slash("deadline set", length="1h")
    await wait(server, 2)
    await server.ada.click("Stay home")
    assert await server.stage() == "vote"


async def test_me_in_a_dm_covers_every_campaign(server):
    ada, other = server.ada, server.guild.create_text_channel("other")
    assert "no campaign yet" in said(await ada.member.user.slash("me"))
    await server.found(players=2)
    await server.reach("vote")
    await server.gm.slash("campaign create", channel=other, name="Second")
    await ada.slash("pilot add", channel=other, name="Oda")
    assert "Second" not in said(await ada.member.user.slash("me"))
    for _ in range(3):
        await server.gm.click("Confirm", await server.gm.slash("gm skip", channel=other))
    agenda = await ada.member.user.slash("me")
    assert all(
        words in said(agenda) for words in ("Ashen Rest", "Next mission", "Second", "Settlement actions")
    )
    await ada.click("Stay home", await ada.click("Ashen Rest", agenda))
    assert "🗳️ ada" in text(server.latest)
    await ada.click("Rest", await ada.click("Second", agenda))
    assert "Oda: Rest" in text(other.last_message)

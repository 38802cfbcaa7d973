"""Whatever a report holds, its messages fit Discord's limits, and one that is refused holds up no other."""

import random
import re

import discord
import pytest
from msgspec.json import encode

from bot.campaigns.draft import Caller
from bot.store.rows import Entry
from bot.views.campaign.log import entries_page
from bot.views.common.results import announcement
from bot.views.common.screen import Screen
from bot.views.domains.letters import letter
from engine.core.report import Actor, Changed, Heading, Note, Report, Rolled, Section
from tests.bot.commands.campaign.packs.test_packs import add
from tests.bot.commands.domains import marches
from tests.bot.delivery.test_faults import HOUR, as_the_bot, at_actions, owed
from tests.bot.limits import check_message, check_screen
from tests.bot.server import Person, labels, text

ALPHABETS = ("word ", "w", "*_`@", "😀", "😀* ", "\n", " ", "- a\n")


def words(luck):
    alphabet, size = luck.choice(ALPHABETS), luck.choice([0, 1, 20, 20, 20, 230, 699, 701, 2500, 7000])
    return (alphabet * size)[:size]


def any_line(luck, mark):
    huge = luck.choice([1, -(10**15), 0.25])
    return luck.choice(
        [
            Heading(f"{mark} {words(luck)}"),
            Note(f"{words(luck)} {mark}", words(luck)),
            Changed("credits", words(luck), huge, 2, "good", why=f"{words(luck)} {mark}"),
            Rolled(words(luck), words(luck), words(luck), 7, [(6, 1)] * 2, 1, f"{words(luck)} {mark}"),
        ]
    )


def any_report(luck, audience):
    """Each line holds a mark, which must still be there to read."""
    marks, sections = [], []
    for _ in range(luck.choice([1, 1, 3, 12])):
        own = [f"#{len(marks) + number}#" for number in range(luck.choice([0, 1, 2, 9]))]
        lines = [any_line(luck, mark.replace("#", "¤")) for mark in own]
        seat = luck.choice([None, None, 1])
        sections.append(Section(f"T{words(luck)}", words(luck), lines, audience=audience, seat=seat))
        marks += [mark.strip("#") for mark in own]
    return Report(sections, luck.choice([None, 2]), show_board=luck.random() < 0.3), marks


def marks_in(screens):
    return re.findall(r"¤(\d+)¤", "".join(e.description or "" for screen in screens for e in screen.embeds))


async def test_any_report_fits_in_the_channel_in_a_letter_and_in_the_log(server):
    await at_actions(server)
    campaign, gm = await server.campaign(), Actor(1, gm=True)
    for seat in campaign.desk.seats.values():
        seat.name = "😀" * 32
    for seed in range(40):
        luck = random.Random(seed)
        report, marks = any_report(luck, "table")
        screens = announcement(campaign, [(report, 1)], luck.choice([[], [2, 3]]))
        assert marks_in(screens) == marks, seed
        entries = [Entry(1, 1, None, at, 1, 1, "set_sheet", encode(report).decode()) for at in range(6)]
        screens.append(entries_page(campaign, gm, entries, 0, str))
        secret, _ = any_report(luck, [2])
        screens.append(letter(campaign, secret, 0, Actor(2)))
        for screen in screens:
            check_screen(screen)


async def test_the_fullest_message_has_room_for_whom_it_waits_for(server):
    await server.found(players=4)
    await server.reach("actions")
    campaign = await server.campaign()
    for seat in campaign.desk.seats.values():
        seat.name = "😀" * 32
    lines = [Note("w" * 588)] * 5
    [screen] = announcement(campaign, [(Report([Section("A", lines=lines)] * 2), 1)], [])
    check_screen(screen)
    assert screen.embeds[-1].footer.text.startswith("Waiting for")


def test_a_screen_that_is_too_large_is_cut_to_fit():
    embeds = [discord.Embed(title="😀" * 200, description="w" * 5000).set_footer(text="f") for _ in range(11)]
    payload = Screen(embeds, pings=[2**62 + number for number in range(100)]).payload()
    check_message(payload["content"], [embed.to_dict() for embed in payload["embeds"]], [])


async def test_a_row_with_nine_long_modifiers_is_shown_whole_in_the_channel_and_the_log(server):
    texts = [f"{number} " + "**long** " * 50 + "end" for number in range(9)]
    effects = ", ".join(f'{{ do = "modifier", name = "M{each[0]}", text = "{each}" }}' for each in texts)
    await server.found(players=1)
    # A row with no name is shown as the list of its effects.
    await add(server, f'[[tables.salvage.replace_rows]]\nrange = "1-3"\neffects = [{effects}]')
    await server.reach("salvage")
    await server.gm.slash("salvage", dice="1")
    in_full = await marches.choose(server.ada, await server.ada.slash("log"), "Salvage")
    for shown in (text(*server.public), await marches.read_all(server.ada, in_full)):
        assert all(each in " ".join(shown.split()) for each in texts)
    assert await owed(server) == []


async def test_each_of_a_hundred_players_is_pinged_once(server):
    await server.found(players=0)
    crowd = [Person(server, f"player{number}") for number in range(100)]

    def ping_everyone(draft):
        draft.pings = {draft.desk.seat_for(person.id, "someone") for person in crowd}

    bot, caller = server.env.bot, Caller(0, "Keeper", discord.utils.utcnow(), in_channel=False)
    outcome = await bot.campaigns.change(await server.campaign(), caller, ping_everyone)
    with as_the_bot(server):
        bot.courier.deliver(outcome.owed)
    await server.env.settle()
    pinged = " ".join(message.content for message in server.public).split()
    assert sorted(pinged) == sorted(person.member.mention for person in crowd)
    assert "Set up" in labels(server.latest) and await owed(server) == []


@pytest.mark.parametrize("code", [240000, 200000, 50035, 987654])
@pytest.mark.parametrize("by", ["dm", "command"])
@pytest.mark.faulty
async def test_a_refused_result_leaves_a_notice_and_later_results_go_on(server, network, code, by):
    await at_actions(server)
    network.block("Elara: Rest", code)
    if by == "dm":
        await server.ada.member.user.click(server.ada.dm, label="Rest")
    else:
        await server.ada.slash("action", what="rest")
    await server.ben.click("Rest", server.ben.dm)
    assert "would not take a result" in text(server.public[-2]) and "Thane: Rest" in text(server.latest)
    assert await owed(server) == []


@pytest.mark.faulty
async def test_a_refused_letter_holds_up_no_later_one(server, network):
    await marches.begin(server)
    network.block("+11", 240000)
    for gift in (11, 22):
        await server.gm.member.slash(server.channel, "gm give", of="Aldmark", loot=f"{gift} gp")
    assert "would not take a result" in text(server.ada.dms[-2]) and "+22" in text(server.ada.dm)
    assert await owed(server) == []


async def test_a_ping_that_is_refused_does_not_jam_the_channel(server, network):
    await server.found(players=1)
    await server.ada.slash("dms", on=False)
    network.block(server.ada.member.mention, 200000)
    await server.reach("actions")
    assert await owed(server) == [] and "Quiet Days" in text(*server.public)


async def test_an_unknown_refusal_of_everything_loses_nothing(server, network):
    await at_actions(server)
    network.block("nonce", 987654)
    await server.ada.click("Rest", server.ada.dm)
    network.unblock()
    await server.env.advance_time(HOUR)
    assert text(*server.public).count("Elara: Rest") == 1 and "would not take" not in text(*server.public)

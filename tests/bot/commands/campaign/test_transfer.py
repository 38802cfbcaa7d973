"""Export, import, moving, archiving, deleting, leaving and purging."""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.campaigns.formats import export_files, exporting, importing
from bot.store.journal import Filter
from engine.core.errors import Refusal
from engine.upgrades.chain import VERSION
from tests.bot.server import Server, labels, said, text
from tests.bot.service_table import ServiceTable

DAY = 86_400


async def export(server):
    result = await server.gm.slash("campaign export")
    assert result.response.ephemeral
    return await result.response.attachments[0].read()


def stored(server):
    with closing(sqlite3.connect(server.database_url.removeprefix("sqlite:///"))) as database:
        return "\n".join(database.iterdump())


def on_disk(server):
    return Path(server.database_url.removeprefix("sqlite:///")).read_bytes()


async def test_a_campaign_moves_to_another_server_with_its_open_prompts(server):
    await server.found(players=2, credits=321)
    await server.gm.slash("deadline set", length="1h")
    await server.reach("actions")
    assert "Only the GM" in said(await server.ada.slash("campaign export"))
    data, original = await export(server), await server.campaign()
    assert json.loads(data)["settlement"]["credits"] == 271
    assert original.row.seed.hex().encode() not in data and str(server.ada.id).encode() not in data
    await server.gm.slash("deadline off")

    far = Server(server.env, server.database_url)
    assert "Manage Server" in said(await far.ada.slash("campaign import", file=("a.json", data)))
    calls = len(server.env.http_requests)
    await far.gm.slash("campaign import", file=("a.json", data))
    await server.env.advance_time(DAY)
    assert far.rate_limited_calls(calls) == [] and not far.latest.content
    assert (await far.campaign()).state == original.state
    assert "Income and upkeep" in said(await far.gm.slash("log"))

    assert "Claim a seat" in said(await far.ben.slash("pilot add", name="Again"))
    assert "Claim a seat" in said(await far.ben.click("Open"))
    await far.ben.pick("Which is yours", "ada", on=await far.ben.click("Claim a seat"))
    await far.gm.click("Approve", await far.gm.click("GM: answer claims"))
    assert "A seat is taken by ben" in text(far.latest) and not far.ada.dms
    await far.ben.click("Rest", far.ben.dm)
    assert ((await far.pilot("Elara")).morale, (await server.pilot("Elara")).morale) == (3, 2)
    assert "already has a campaign" in said(await far.gm.slash("campaign import", file=("a.json", data)))
    await far.gm.slash("gm cogm", member=far.cleo.member)
    await far.gm.slash("gm seat", player="thane", member=far.cleo.member)
    assert "Thane: 2 actions left" in text(far.cleo.dm) and "For the GM" in said(await far.cleo.slash("help"))


def edited(*path, to):
    def edit(data):
        document = inner = json.loads(data)
        for key in path[:-1]:
            inner = inner[key]
        inner[path[-1]] = to
        return json.dumps(document).encode()

    return edit


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "not JSON from line 1"),
        (lambda data: gzip.compress(data)[:-20], "compression is cut short"),
        (lambda data: b"", "not JSON"),
        (lambda data: b"\xe9" + data, "not UTF-8"),
        (lambda data: b'{"a":' + b"[" * 100_000, "nested too deeply"),
        (lambda data: b'{"hello": 1}', "not a Keeper campaign"),
        (lambda data: gzip.compress(b" " * 70 * 2**20, 1), "more than 64 MiB"),
        (edited("version", to=VERSION + 1), "newer Keeper"),
        (edited("version", to=0), "its version is not"),
        (edited("settlement", "credits", to="many"), "settlement.credits"),
        (edited("settlement", "scrap", to=-1), "Scrap is -1"),
        (lambda data: data.replace(b'"credits":60,', b"", 1), "sheet has no credits"),
        (edited("settlement", "name", to="\ud800"), "damaged"),
        (edited("settlement", "buildings", to=["castle"]), "“castle”"),
        (edited("game", "players", to=[77]), "names a seat"),
        (edited("game", "prompts", 0, "seat", to=1), "does not fit"),
        (edited("log", 0, "seat", to=77), "log names a seat"),
    ],
)
async def test_a_bad_file_is_refused_naming_the_cause_with_nothing_changed(server, spoil, cause):
    await server.found(players=1)
    await server.reach("actions")
    data, other = await export(server), server.guild.create_text_channel("other")
    before = stored(server)
    assert cause in said(
        await server.gm.slash("campaign import", channel=other, file=("a.json", spoil(data)))
    )
    assert stored(server) == before


def test_an_oversized_file_is_refused_before_it_is_read():
    with pytest.raises(Refusal, match="limit is 25 MiB"):
        export_files.check_size(26 * 2**20)


@pytest.mark.parametrize(
    "resave",
    [
        gzip.compress,
        edited("settlement", "name", to="Ashen\u00a0Rest "),
        lambda data: b"\xef\xbb\xbf" + json.dumps(json.loads(data), indent=2).replace("\n", "\r\n").encode(),
    ],
)
async def test_a_file_as_an_editor_saves_it_reads_the_same(server, resave):
    await server.found(players=1)
    other = server.guild.create_text_channel("other")
    await server.gm.slash(
        "campaign import", channel=other, file=("copy (1).txt", resave(await export(server)))
    )
    assert (await server.env.bot.campaigns.in_channel(other.id)).state == (await server.campaign()).state


async def test_two_hundred_phases_fit_an_upload_and_gzip_is_used_when_they_would_not(server):
    service = server.env.bot.campaigns
    table = await ServiceTable(service, seed=3).found()
    while table.campaign.state.phase <= 10:
        await table.play_sensibly()
    log = await service.store.journal.all(table.campaign.row.id, Filter()) * 20
    [plain] = exporting.write(table.campaign, log, 1, 10 * 2**20)
    [packed] = exporting.write(table.campaign, log, 1, len(plain) - 1)
    assert gzip.decompress(packed) == plain and len(importing.read(packed).log) == len(log)


async def test_moving(server):
    gm, other, taken = server.gm, *(server.guild.create_text_channel(name) for name in ("other", "taken"))
    await server.found(players=1)
    await server.reach("actions")
    old_board = server.latest
    await gm.slash("campaign create", channel=taken, name="Taken")
    assert "already has a campaign" in said(
        await gm.member.slash(server.channel, "campaign move", channel=taken)
    )
    asked = await gm.member.slash(server.channel, "campaign move", channel=other)
    assert asked.response.attachments and await server.campaign()
    await gm.click("Confirm", asked)
    assert await server.campaign() is None and "Step 4" in text(other.last_message)
    assert "cannot reach from here" in said(await server.ada.click("Open", old_board))
    await server.ada.click("Rest", server.ada.dm)
    assert "Elara: Rest" in text(other.last_message)


async def test_archiving_frees_the_channel_and_restoring_brings_it_back(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1)
    await gm.slash("deadline set", length="1h")
    await server.reach("actions")
    state = (await server.campaign()).state
    await gm.click("Confirm", await gm.slash("campaign archive"))
    await server.env.advance_time(DAY)
    assert "archived" in said(await ada.click("Rest", ada.dm)) and await server.campaign() is None
    assert await ada.suggest("campaign restore", "name") == []
    assert "no campaign of yours" in said(await ada.slash("campaign restore", name="ashen"))
    assert (await gm.suggest("campaign restore", "name"))[0]["name"] == "Ashen Rest · phase 1, archived"
    await gm.click("Confirm", await gm.slash("campaign restore", name="ashen"))
    assert (await server.campaign()).state == state and "Deadline" in text(server.latest)
    await ada.click("Rest", ada.dm)
    assert "Elara: Rest" in text(server.latest)


async def test_an_archived_campaign_can_be_left_and_a_live_one_is_not_restored(server):
    gm, ada = server.gm, server.ada
    await server.found(players=1)
    other = server.guild.create_text_channel("other")
    assert "no campaign of yours" in said(await gm.slash("campaign restore", channel=other, name="ashen"))
    await gm.click("Confirm", await gm.slash("campaign archive"))
    await ada.click("Confirm", await ada.slash("campaign leave"))
    assert str(ada.id) not in stored(server)


@pytest.mark.faulty
async def test_deleting_waits_for_a_current_export_to_be_delivered(server):
    gm = server.gm
    await server.found(players=1)
    await server.reach("actions")
    server.env.inject_error("POST", "/interactions/*", status=400, code=40005)
    assert "Confirm" not in labels((await gm.slash("campaign delete")).response)
    asked = await gm.slash("campaign delete")
    await server.ada.click("Rest", server.ada.dm)
    assert "Not applied" in said(await gm.click("Confirm", asked))
    asked = await gm.slash("campaign delete")
    await gm.click("Confirm", asked)
    assert await server.campaign() is None and asked.response.attachments
    assert [
        line for line in stored(server).splitlines() if re.match(r'INSERT INTO "(?!alembic|facts)', line)
    ] == []
    assert "no longer exists" in said(await server.ada.click("Rest", server.ada.dm))


async def test_a_player_leaves_and_their_id_and_name_are_erased(server):
    gm, ada, ben = server.gm, server.ada, server.ben
    await server.found(players=2)
    await server.reach("actions")
    await ben.click("Rest", ben.dm)
    await server.reach("vote")
    await ada.click(labels(server.latest)[0])
    await ben.click("Confirm", await ben.slash("campaign leave"))
    assert str(ben.id) not in stored(server) and '"ben"' not in stored(server)
    assert await server.stage() == "deploy" and "A former player" in said(
        await gm.slash("log", kind="actions")
    )
    await ada.click("Fly", ada.dm)
    await gm.click("Fly", await gm.pick("Answer one", "Thane", on=await gm.click("Open")))
    assert "Briefing" in text(server.latest)
    assert "only GM cannot leave" in said(await gm.click("Confirm", await gm.slash("campaign leave")))
    await server.env.bot.campaigns.store.close()
    assert str(ben.id).encode() not in on_disk(server)


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_server_that_removed_the_bot_is_purged_after_30_days(server, while_down, monkeypatch):
    await server.found(players=1)
    far = Server(server.env, server.database_url)
    await far.found(players=0, name="Stays")
    if while_down:
        monkeypatch.setattr(server.env.bot, "on_guild_remove", server.env.bot.on_guild_join)
    await server.env.bot.get_guild(server.guild.id).leave()
    await server.env.settle()
    await server.restart()
    await server.env.advance_time(29 * DAY)
    await server.restart()
    assert "Ashen Rest" in stored(server)
    await server.env.advance_time(DAY)
    assert "Ashen Rest" not in stored(server) and "Stays" in stored(server)


async def test_a_server_that_takes_the_bot_back_keeps_its_campaigns(server):
    await server.found(players=1)
    bot = server.env.bot
    await bot.on_guild_remove(bot.get_guild(server.guild.id))
    await bot.on_guild_join(bot.get_guild(server.guild.id))
    await server.restart(down_for=40 * DAY)
    assert await server.campaign()

"""Exports in parts, exports that fail, and files that are small only until they are opened."""

import gzip
import json
import tracemalloc

import pytest
from msgspec import Raw

from benchmarks import large_exports
from bot.campaigns.formats import export_files, exporting, importing
from bot.store import imports
from bot.store.journal import Filter
from engine.core.errors import Refusal
from tests.bot.commands.campaign.test_transfer import stored
from tests.bot.server import labels, replies, said
from tests.bot.service_table import caller

KIBIBYTE = 1024


async def adopt_a_long_campaign(server, size=150 * KIBIBYTE):
    campaigns, place = server.env.bot.campaigns, (server.guild.id, server.channel.id)
    await campaigns.adopt(*place, caller(server.gm.id), large_exports.long_log(size))
    return await whole(server)


async def whole(server):
    campaign = await server.campaign()
    log = await server.env.bot.campaigns.store.journal.all(campaign.row.id, Filter())
    return campaign.state, [entry[3:] for entry in log]


async def files_of(result):
    return [await file.read() for message in replies(result) for file in message.attachments]


async def upload(server, files):
    options = ["file", *(f"part{number}" for number in range(2, 11))]
    given = {option: ("copy (1).gz", data) for option, data in zip(options, files, strict=False)}
    return await server.gm.slash("campaign import", **given)


async def test_a_campaign_past_the_upload_limit_is_deleted_and_comes_back_from_its_parts(server, monkeypatch):
    monkeypatch.setattr(exporting, "ANY_SERVER", 6 * KIBIBYTE)
    before = await adopt_a_long_campaign(server)
    others = await files_of(await server.gm.slash("campaign export"))
    asked = await server.gm.slash("campaign delete")
    files, messages = await files_of(asked), replies(asked)
    assert 2 < len(files) == len(messages) and max(map(len, files)) <= 6 * KIBIBYTE
    assert all(message.ephemeral for message in messages)
    assert [labels(message) for message in messages[-2:]] == [[], ["Confirm"]]
    await server.gm.click("Confirm", messages[-1])

    assert f"in {len(files)} parts" in said(await upload(server, files[:-1]))
    assert "once each" in said(await upload(server, [*files, files[1]]))
    assert "with part 1" in said(await upload(server, files[1:]))
    assert "not parts of one export" in said(await upload(server, [*files[:-1], others[-1]]))
    assert await server.campaign() is None
    await upload(server, files[::-1])
    assert await whole(server) == before


async def test_of_more_than_ten_parts_the_game_and_the_newest_log_come_back(server, monkeypatch):
    monkeypatch.setattr(exporting, "MAX_UNPACKED", exporting.MAX_GAME + 12 * KIBIBYTE)
    state, log = await adopt_a_long_campaign(server)
    asked = await server.gm.slash("campaign delete")
    files = await files_of(asked)
    await server.gm.click("Confirm", replies(asked)[-1])
    assert sum(len(json.loads(data)["log"]) for data in files) == len(log)
    told = said(await upload(server, [files[0], *files[-9:]]))
    assert f"only in the {len(files) - 10} parts that did not fit" in told
    kept = sum(len(json.loads(data)["log"]) for data in files[-9:])
    assert await whole(server) == (state, log[-kept:])


@pytest.mark.simcord(settle_timeout=120)
async def test_a_large_campaign_goes_through_a_worker_both_ways(server):
    before = await adopt_a_long_campaign(server, size=600 * KIBIBYTE)
    asked = await server.gm.slash("campaign delete")
    [data] = await files_of(asked)
    await server.gm.click("Confirm", asked)
    assert "not JSON" in said(await upload(server, [data[:-1]]))
    await upload(server, [data])
    assert await whole(server) == before


async def test_delete_offers_no_confirm_for_a_file_that_would_not_import(server, monkeypatch):
    await server.found(players=1)
    monkeypatch.setattr(importing, "first_problem", lambda *_: "a fault")
    asked = await server.gm.slash("campaign delete")
    assert "failed a trial import" in said(asked) and "a fault" in said(asked)
    assert labels(asked.response) == ["Delete it anyway"] and asked.response.attachments
    await server.gm.click("Delete it anyway", asked)
    assert await server.campaign() is None


async def test_a_campaign_that_cannot_be_exported_can_still_be_archived_and_restored(server, monkeypatch):
    gm = server.gm
    await server.found(players=1)
    monkeypatch.setattr(exporting, "ANY_SERVER", 100)
    assert "upload limit" in said(await gm.slash("campaign export"))
    assert labels((await gm.slash("campaign delete")).response) == ["Delete it anyway"]
    asked = await gm.slash("campaign archive")
    assert "no export this time" in said(asked)
    await gm.click("Confirm", asked)
    assert await server.campaign() is None
    await gm.click("Confirm", await gm.slash("campaign restore", name="ashen"))
    assert await server.campaign()


async def test_delete_offers_no_button_while_the_server_has_to_wait(server, monkeypatch):
    await server.found(players=1)
    monkeypatch.setattr("bot.workers.workshop.SHARE_SECONDS", 0)
    await server.restart()
    asked = await server.gm.slash("campaign delete")
    assert "had its share" in said(asked) and labels(asked.response) == []


@pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
async def test_an_import_is_out_of_sight_until_it_is_whole_and_holds_up_no_commit(server, monkeypatch):
    """Another campaign takes the channel once the log is stored."""
    store, writer = server.env.bot.campaigns.store, server.env.bot.campaigns.store.writer
    commit = writer.commit

    async def take_the_channel_first(change):
        monkeypatch.setattr(writer, "commit", commit)
        assert await store.channels(server.guild.id) == {} and await store.guilds() == {imports.NO_SERVER}
        await adopt_a_long_campaign(server, size=10 * KIBIBYTE)
        await commit(change)

    monkeypatch.setattr(writer, "commit", take_the_channel_first)
    with pytest.raises(Refusal, match="already has a campaign"):
        await adopt_a_long_campaign(server)
    assert await store.guilds() == {server.guild.id}


async def test_an_import_that_a_kill_cut_short_is_purged(server, monkeypatch):
    async def killed(change):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(server.env.bot.campaigns.store.writer, "commit", killed)
        await adopt_a_long_campaign(server, size=10 * KIBIBYTE)
    await server.restart()
    assert await server.campaign() is None and 'INTO "journal"' in stored(server)
    await server.env.advance_time(31 * 86_400)
    assert 'INTO "journal"' not in stored(server)


@pytest.mark.parametrize(
    ("made", "cause", "mebibytes"),
    [
        ("spaces", "unpacks to more than 64 MiB", 8),
        ("bare sections in one entry", "entry of that log is over 16 MiB", 90),
        ("bare sections in many entries", "most of its fields are missing", 90),
    ],
)
def test_a_small_file_that_swells_is_refused_in_little_more_than_its_own_text(made, cause, mebibytes):
    files = large_exports.PAST_THE_LIMITS[made]()
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=cause):
            importing.read(*files)
        assert tracemalloc.get_traced_memory()[1] < mebibytes * 2**20
    finally:
        tracemalloc.stop()


def test_entries_are_counted_and_the_game_is_measured_before_they_are_parsed(monkeypatch):
    monkeypatch.setattr(export_files, "MAX_ENTRIES", 10)
    with pytest.raises(Refusal, match="more than 10 entries"):
        importing.read(*large_exports.one_file(log=[Raw(b"{}")] * 11 + ["never reached"]))
    with pytest.raises(Refusal, match="over 16 MiB"):
        importing.read(*large_exports.one_file(draft="x" * 16 * 2**20))


def test_one_file_from_before_there_were_parts_may_pass_the_size_of_a_part(monkeypatch):
    campaign = large_exports.long_log(200 * KIBIBYTE)
    document = json.loads(large_exports.exported(campaign)[0]) | {"version": 1}
    del document["id"], document["parts"]
    monkeypatch.setattr(export_files, "MAX_UNPACKED", 100 * KIBIBYTE)
    assert len(importing.read(gzip.compress(json.dumps(document).encode())).log) == len(campaign.log)

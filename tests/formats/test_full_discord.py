"""What users meet after an upgrade: old buttons, owed messages, the log, and their exports and packs."""

import logging
from contextlib import closing

import pytest

from tests.bot.commands.domains.marches import confirmed
from tests.bot.server import controls, said, text
from tests.formats.playing.buttons import press, verb_of
from tests.formats.playing.figures import figures, log_figures
from tests.formats.playing.fixture import FULL, LATER
from tests.formats.playing.table import Table

pytestmark = pytest.mark.parametrize("fixture", FULL, ids=lambda fixture: fixture.folder.name)

MAY_ASK_AGAIN = ("claim", "send_report", "vacate", "delete", "o_cancel")
"""An old one cannot prove that what it showed holds, or that the GM agrees. It must still be answered."""


@pytest.fixture(autouse=True)
def no_faults(caplog):
    """Handlers answer their own faults, so the log is the only place where one shows."""
    yield
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


async def test_what_was_owed_is_delivered(fixture, tmp_path):
    async with fixture.hall(tmp_path) as hall:
        assert hall.heard() == fixture.record["delivered"]
        assert "Credits" in text(*hall.channels["hundred"].history())
        assert "A Flesh Bargain for Thane" in text(*hall.people["ben"].dms)
        await hall.service.store.writer.flush()
        assert await hall.service.store.outbox.schedule() == []


async def test_a_deadline_that_passed_during_the_upgrade_is_kept(fixture, tmp_path):
    timed = [expected for expected in fixture.campaigns.values() if expected["desk"]["deadline"]]
    last = max(expected["desk"]["deadline"] for expected in timed)
    async with fixture.hall(tmp_path, later=last + 1 - fixture.record["saved_at"]) as hall:
        for expected in timed:
            now, opening = figures(await hall.service.by_id(expected["id"])), expected["opening"]
            assert (now["phase"], now["questions"]) != (opening["phase"], opening["questions"])


async def test_every_button_does_what_it_did(fixture, tmp_path):
    wrong = []
    async with fixture.hall(tmp_path) as hall:
        with closing(await hall.copy()) as copy:
            for expected in fixture.campaigns.values():
                for button in expected["buttons"]:
                    outcome, result = await press(hall, copy, expected["id"], button)
                    if outcome["did"] == "showed a panel" and "Not applied" in said(result):
                        outcome = {"did": "refused"}
                    if outcome != button["outcome"] and verb_of(button) not in MAY_ASK_AGAIN:
                        wrong.append((button, outcome))
    assert wrong == []


def _count_undone(log):
    return sum(undone for undone, *_ in log)


async def _log_entries(gm):
    page = (await gm.slash("log")).response
    while True:
        for embed in page.embeds:
            yield embed
        if not any(each.get("label") == "Older" and not each["disabled"] for each in controls(page)):
            return
        page = (await gm.click("Older", page)).response


async def test_the_log_shows_every_entry_and_undo_takes_one_back(fixture, tmp_path):
    async with fixture.hall(tmp_path) as hall:
        for name, expected in fixture.campaigns.items():
            await fixture.enter(hall, name)
            oldest_first = [embed async for embed in _log_entries(hall.gm)][::-1]
            assert len(oldest_first) >= len(expected["log"])
            for embed, (undone, titles, *_) in zip(oldest_first, expected["log"], strict=False):
                assert titles[0][:40].replace("*", "\\*") in embed.title
                assert embed.title.startswith("↩️ Undone") == undone
            await hall.gm.click("Confirm", await hall.gm.slash("undo"))
            log = await log_figures(hall.service, await hall.campaign())
            assert _count_undone(log) == _count_undone(expected["log"]) + 1


async def test_every_export_imports_whole_and_plays_on(fixture, tmp_path):
    async with fixture.empty_hall(tmp_path) as hall:
        for name, expected in fixture.campaigns.items():
            hall.go_to(name)
            file = (f"{name}.json", fixture.read(f"exports/{name}.json.gz"))
            assert "Imported" in said(await hall.gm.slash("campaign import", file=file))
            table = Table(hall.service, await hall.campaign(), int(fixture.record["saved_at"]) + LATER)
            assert figures(table.campaign) == expected["opening"]
            log = await log_figures(hall.service, table.campaign)
            assert log[: len(expected["log"])] == expected["log"]
            # An import has new dice, so its figures are its own from here on.
            await table.play_on()
            assert table.state.ending or table.state.phase > expected["opening"]["phase"]


async def test_someone_who_left_is_named_neither_in_the_database_nor_after_an_import(fixture, tmp_path):
    async def named(hall):
        return {holder.name for *_, holder in (await hall.campaign()).desk.holders()}

    at_the_table = {"gwen", "ada", "ben", "cleo", "hal", "fay", "A former player"}
    async with fixture.hall(tmp_path) as hall:
        hall.go_to("homecoming")
        assert await named(hall) == at_the_table
    async with fixture.empty_hall(tmp_path) as hall:
        hall.go_to("homecoming")
        await hall.gm.slash("campaign import", file=("a.json", fixture.read("exports/homecoming.json.gz")))
        assert await named(hall) == at_the_table


async def test_every_pack_is_accepted(fixture, tmp_path):
    async with fixture.empty_hall(tmp_path) as hall:
        files = sorted((fixture.folder / "packs").iterdir())
        assert files
        for channel, file in zip(hall.channels, files, strict=False):
            hall.go_to(channel)
            await hall.gm.slash("campaign create", name="Trial", rules="both")
            pack = (file.stem, fixture.read(f"packs/{file.name}"))
            answer = await confirmed(hall.gm, await hall.gm.slash("pack add", file=pack))
            assert len((await hall.campaign()).state.packs) == 1, said(answer)

"""`keeper backup`, `keeper restore`, and the copies that Keeper makes by itself."""

import asyncio
import errno
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.store import backups
from bot.store.database import NewerDatabase
from tests.bot.databases import NEWER, released_database

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def database(tmp_path):
    return tmp_path / "keeper.db"


def keeper(database, *words):
    return CliRunner().invoke(app, list(map(str, words)), env={"DATABASE_URL": f"sqlite:///{database}"})


def query(file, sql):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(sql).fetchall()


def dump(file):
    with closing(sqlite3.connect(file)) as connection:
        return list(connection.iterdump())


@pytest.fixture
async def stopped(server, database):
    await server.found(players=1, credits=321)
    backups.back_up(database, copy := database.parent / "stopped" / "keeper.db")
    return copy


async def test_backups_taken_during_play_each_hold_one_moment(server, database, tmp_path):
    await server.found(players=1)

    def copy():
        return [backups.back_up(database, tmp_path / f"{n}.db") for n in range(8)]

    copying = asyncio.get_running_loop().run_in_executor(None, copy)
    for credits in range(30):
        await server.gm.slash("gm set", stat="credits", value=credits)
    assert await copying == [1] * 8
    for n in range(8):
        revisions = "SELECT revision, (SELECT max(revision) FROM journal) FROM campaigns"
        ((state, journal),) = query(tmp_path / f"{n}.db", revisions)
        assert state == journal


async def test_a_backup_of_a_running_keeper_is_restored_elsewhere(server, database, tmp_path):
    await server.found(players=1)
    await server.env.bot.campaigns.store.writer.flush()
    file, elsewhere = tmp_path / "copy.db", tmp_path / "new" / "keeper.db"
    assert "Backed up 1 campaign" in keeper(database, "backup", file).output
    assert "never overwritten" in keeper(database, "backup", file).output
    assert file.stat().st_mode & 0o077 == 0
    assert keeper(elsewhere, "restore", file).exit_code == 0 and dump(elsewhere) == dump(database)
    assert "Stop Keeper first" in keeper(database, "restore", file, "--replace").output


async def test_restore_replaces_only_when_told_and_keeps_the_old_database(stopped, tmp_path):
    keeper(stopped, "backup", tmp_path / "copy.db")
    good = dump(stopped)
    query(stopped, "DELETE FROM seats")
    changed = dump(stopped)
    refused = keeper(stopped, "restore", tmp_path / "copy.db")
    assert refused.exit_code == 1 and "--replace" in refused.output and dump(stopped) == changed
    aside = keeper(stopped, "restore", tmp_path / "copy.db", "--replace").output.split()[-1]
    assert (dump(stopped), dump(aside)) == (good, changed)


async def test_a_ruined_database_can_be_replaced(stopped, tmp_path):
    keeper(stopped, "backup", tmp_path / "copy.db")
    stopped.write_bytes(b"ruined" * 999)
    assert keeper(stopped, "restore", tmp_path / "copy.db", "--replace").exit_code == 0
    assert dump(stopped) == dump(tmp_path / "copy.db")


def scribbled(file):
    data = file.read_bytes()
    file.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("spoil", "causes"),
    [
        (Path.unlink, ["no file"]),
        (lambda file: file.write_text("notes " * 99), ["not a database"]),
        (lambda file: file.write_text(""), ["not a Keeper database"]),
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), ["malformed"]),
        (scribbled, ["damaged", "malformed"]),
        (lambda file: query(file, NEWER["tables"]), ["newer Keeper"]),
        (lambda file: query(file, NEWER["documents"]), ["newer Keeper"]),
    ],
)
async def test_a_bad_backup_is_refused_with_nothing_touched(stopped, tmp_path, spoil, causes):
    keeper(stopped, "backup", tmp_path / "copy.db")
    spoil(tmp_path / "copy.db")
    before = stopped.read_bytes()
    result = keeper(stopped, "restore", tmp_path / "copy.db", "--replace")
    assert result.exit_code == 1 and any(cause in result.output for cause in causes), result.output
    assert stopped.read_bytes() == before and "unfinished" not in result.output


async def test_daily_backups_rotate_and_nothing_outlives_thirty_days(stopped):
    manual = backups.new_name(stopped, "manual", NOON)
    backups.back_up(stopped, manual)
    (own := manual.with_name("mine.db")).touch()
    for hours in range(0, 31 * 24, 12):
        backups.back_up_daily(stopped, NOON + timedelta(hours=hours))
        assert manual.exists() == (hours <= 29 * 24)
    assert len(list(own.parent.glob("daily-*"))) == 14 and own.exists()


async def test_a_damaged_database_does_not_cost_the_good_backups(stopped):
    backups.back_up_daily(stopped, NOON)
    scribbled(stopped)
    with pytest.raises(backups.BackupProblem):
        backups.back_up_daily(stopped, NOON + timedelta(days=40))
    assert [file.name for file in stopped.with_name("keeper-backups").iterdir()] == [
        "daily-2030-01-01-120000.db"
    ]


async def test_only_a_database_that_is_about_to_be_upgraded_is_backed_up_first(stopped):
    copy = backups.new_name(stopped, "before-upgrade", NOON)
    backups.back_up_before_upgrade(stopped, NOON)
    assert not copy.exists()
    query(stopped, "UPDATE facts SET value = '1' WHERE name = 'documents'")
    backups.back_up_before_upgrade(stopped, NOON)
    assert dump(copy) == dump(stopped)
    for minutes in (1, 2):
        backups.back_up_before_upgrade(stopped, NOON + timedelta(minutes=minutes))
    assert len(list(copy.parent.iterdir())) == 1
    query(stopped, "DELETE FROM seats")
    backups.back_up_before_upgrade(stopped, NOON + timedelta(minutes=3))
    assert len(list(copy.parent.iterdir())) == 2


def test_a_released_database_is_backed_up_as_it_is_and_restored(database):
    before = dump(released_database(database))
    backups.back_up_before_upgrade(database, NOON)
    database.unlink()
    assert keeper(database, "restore", backups.new_name(database, "before-upgrade", NOON)).exit_code == 0
    assert dump(database) == before


@pytest.mark.parametrize("newer", NEWER)
async def test_a_newer_database_is_neither_run_nor_copied_but_can_be_replaced(stopped, newer, monkeypatch):
    backups.back_up(stopped, old := backups.new_name(stopped, "daily", NOON - timedelta(days=9000)))
    backups.back_up(stopped, last := backups.new_name(stopped, "daily", NOON - timedelta(days=8000)))
    query(stopped, NEWER[newer])
    before = stopped.read_bytes()
    with monkeypatch.context() as full_disk:
        full_disk.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        with pytest.raises(NewerDatabase):
            backups.prepare_to_start(stopped, NOON)
        refused = keeper(stopped, "backup")
    assert refused.exit_code == 1 and "newer Keeper" in refused.output
    assert stopped.read_bytes() == before and sorted(old.parent.iterdir()) == [old, last]
    assert keeper(stopped, "restore", last, "--replace").exit_code == 0


async def test_restore_follows_a_link_and_reaches_backups_on_another_disk(stopped, tmp_path, monkeypatch):
    (link := tmp_path / "link.db").symlink_to(stopped)
    backups.back_up(link, copy := tmp_path / "copy.db")
    query(link, "DELETE FROM seats")
    changed, rename = dump(link), os.rename

    def within_one_disk(old, new):
        if "link-backups" in str(new):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(old, new)

    monkeypatch.setattr(os, "rename", within_one_disk)
    _, aside = backups.restore(copy, link, NOON)
    assert link.is_symlink() and (dump(stopped), dump(aside)) == (dump(copy), changed)


@pytest.mark.parametrize("ending", ["-wal", "-journal"])
async def test_a_journal_without_its_database_is_put_aside(stopped, tmp_path, ending):
    (journal := tmp_path / f"gone.db{ending}").write_text("the last play")
    assert backups.restore(stopped, tmp_path / "gone.db", NOON) == (1, None) and not journal.exists()
    assert [file.read_text() for file in (tmp_path / "gone-backups").iterdir()] == ["the last play"]


async def test_what_a_killed_backup_or_restore_left_is_cleared_away(stopped):
    left = [stopped.parent / each / ".keeper-unfinished-1" for each in (".", "keeper-backups")]
    for folder in left:
        folder.mkdir(parents=True)
        os.utime(folder, (0, 0))
    backups.back_up_daily(stopped, NOON)
    assert not any(folder.exists() for folder in left)


def test_postgresql_is_left_to_its_own_tools():
    result = CliRunner().invoke(app, ["backup"], env={"DATABASE_URL": "postgresql:///keeper"})
    assert result.exit_code == 1 and "pg_dump" in result.output

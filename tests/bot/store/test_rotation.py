"""Which backups Keeper keeps and deletes, whatever befalls the database, the clock or the disk."""

import logging
import random
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from bot.campaigns.service import Campaigns
from bot.cli import app
from bot.process.chores import tend_backups
from bot.store import backups
from bot.store.backups import files, rotation
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from tests.bot.service_table import ServiceTable

NOON = datetime(2020, 1, 1, 12, tzinfo=UTC)


def day(number):
    return NOON + timedelta(days=number)


def query(file, sql):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(sql).fetchall()


def channels(file):
    return {channel for (channel,) in query(file, "SELECT channel_id FROM campaigns")}


def scribble(file):
    data = file.read_bytes()
    file.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


class Host:
    """A machine that runs Keeper. A campaign is known by its channel."""

    def __init__(self, folder):
        self.database, self.folder = folder / "keeper.db", folder / "keeper-backups"
        self.health_file = folder / "health"

    @asynccontextmanager
    async def running(self):
        store = Store(f"sqlite:///{self.database}")
        await store.open()
        yield Campaigns(store, load_campaign_rules())
        await store.close()

    async def found(self, *where):
        async with self.running() as service:
            for channel in where:
                await ServiceTable(service).found(channel)

    async def play(self, channel, moves=1):
        async with self.running() as service:
            table = ServiceTable(service)
            table.campaign = await service.in_channel(channel)
            for _ in range(moves):
                await table.play_sensibly()

    async def delete(self, channel):
        async with self.running() as service:
            row = (await service.in_channel(channel)).row
            assert await service.delete(row.id, row.revision)

    def tend(self, *days):
        for number in days:
            tend_backups(self.database, self.health_file, day(number))

    def as_released(self, number):
        """A daily copy as Keeper 0.1 made it, with no list of copies in the database."""
        backups.back_up(self.database, copy := self.daily(number))
        return copy

    def daily(self, number):
        return backups.new_name(self.database, "daily", day(number))

    def copies(self):
        return sorted(self.folder.iterdir())

    def holding(self, channel):
        return [copy for copy in self.copies() if channel in channels(copy)]

    def keeper(self, *words):
        settings = {"DATABASE_URL": f"sqlite:///{self.database}", "HEALTH_FILE": str(self.health_file)}
        return CliRunner().invoke(app, list(map(str, words)), env=settings)

    def health(self, *options):
        self.health_file.touch()
        result = self.keeper("health", *options)
        assert (result.exit_code == 0) == (result.output == "Healthy\n")
        return result.output.strip()

    def refusal(self, number, afresh=""):
        try:
            backups.prepare_to_start(self.database, day(number), afresh)
        except backups.BackupProblem as problem:
            return str(problem)
        return None


@pytest.fixture
async def host(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    host = Host(tmp_path)
    await host.found(1)
    return host


@pytest.fixture
def disk(host, monkeypatch):
    """Call it with how many more copies the disk has room for."""

    def used():
        return sum(file.stat().st_size for file in host.folder.rglob("*") if file.is_file())

    def limit(copies, besides=files.ROOM_TO_PLAY):
        total = used() + int(copies * host.database.stat().st_size) + besides
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=total - used()))

    return limit


async def missing(host):
    host.database.unlink()


async def zero_bytes(host):
    host.database.write_bytes(b"")


async def new(host):
    host.database.unlink()
    await host.found()


async def new_and_backed_up(host):
    await new(host)
    host.as_released(3)


async def emptied(host):
    query(host.database, "DELETE FROM campaigns")


@pytest.mark.parametrize("lose", [missing, zero_bytes, new, new_and_backed_up, emptied])
@pytest.mark.parametrize("back_up", [Host.tend, Host.as_released])
async def test_keeper_does_not_start_empty_beside_backups_and_its_advice_works(host, lose, back_up):
    for number in range(3):
        back_up(host, number)
    scribble(host.daily(2))
    await lose(host)
    before = host.copies()
    advice = next(line for line in host.refusal(40).splitlines() if "keeper restore" in line)
    assert str(host.daily(1)) in advice and host.copies() == before
    assert host.keeper(*advice.split()[1:]).exit_code == 0
    assert channels(host.database) == {1} and not host.refusal(40)


async def test_starting_afresh_keeps_the_last_real_copy_and_excuses_no_later_loss(host, caplog):
    host.tend(0, 1, 2)
    await missing(host)
    assert f"START_AFRESH={host.daily(2).name}" in host.refusal(40, afresh="yes")
    assert not host.refusal(40, afresh=host.daily(2).name)
    await host.found(2)
    host.tend(*range(40, 56))
    assert host.holding(1) == [host.daily(2)] and len(host.holding(2)) == 14
    assert all(f"Deleted {host.daily(number)}: " in caplog.text for number in (0, 1, 40, 41))
    assert f"{host.daily(2)} is over 29 days old, but holds play" in host.health()
    await missing(host)
    assert str(host.daily(55)) in host.refusal(56, afresh=host.daily(2).name)


async def test_a_new_host_starts_and_so_does_one_whose_copies_are_empty(tmp_path):
    host = Host(tmp_path)
    assert not host.refusal(0)
    await host.found()
    host.tend(0)
    await missing(host)
    assert host.copies() and not host.refusal(1)


async def test_a_ruined_database_names_the_copy_and_cannot_be_started_afresh(host):
    host.tend(0)
    host.database.write_bytes(b"ruined" * 999)
    refusal = host.refusal(1, afresh=host.daily(0).name)
    assert "not a database" in refusal and f"keeper restore {host.daily(0)} --replace" in refusal


async def test_a_copy_that_cannot_be_read_stops_an_empty_start_and_is_not_deleted(host, monkeypatch):
    host.tend(0)
    await missing(host)
    monkeypatch.setattr(files, "BUSY_SECONDS", 0)
    with backups.opened(host.daily(0), alone=True):
        assert f"{host.daily(0)} cannot be read" in host.refusal(40)
        await host.found(2)
        host.tend(40)
    assert host.holding(1) == [host.daily(0)] and "could not be read" in host.health()


async def test_a_last_campaign_that_was_really_deleted_leaves_the_backups(host):
    host.tend(0)
    await host.found(2)
    backups.back_up_by_hand(host.database, backups.new_name(host.database, "manual", day(0.5)), day(0.5))
    await host.delete(1)
    await host.delete(2)
    assert not host.refusal(1)
    host.tend(1, 30)
    assert not host.holding(1) and not host.holding(2) and host.health() == "Healthy"


async def test_a_campaign_deleted_under_the_released_keeper_leaves_the_backups(host):
    await host.found(2)
    host.as_released(0)
    await host.delete(2)
    await host.play(1)
    host.tend(1, 30)
    assert not host.holding(2) and host.health() == "Healthy"


@pytest.mark.parametrize("back_up", [Host.tend, Host.as_released])
@pytest.mark.parametrize("lost", ["moves", "a campaign"])
async def test_an_old_database_put_in_place_never_costs_the_later_play(host, back_up, lost):
    back_up(host, 0)
    await (host.play(1) if lost == "moves" else host.found(2))
    back_up(host, 1)
    back_up(host, 2)
    shutil.copy(host.daily(0), host.database)
    host.tend(3)
    await host.play(1, moves=3)
    host.tend(40, 80)
    assert host.copies() == [host.daily(2), host.daily(80)] and "holds play" in host.health()
    host.daily(2).unlink()
    host.tend(80)
    assert host.health() == "Healthy"


@pytest.mark.parametrize("loses_a_campaign", [False, True])
async def test_what_a_restore_replaced_expires_unless_it_alone_holds_a_campaign(host, loses_a_campaign):
    host.tend(0)
    await (host.found(2) if loses_a_campaign else host.play(1))
    host.tend(1)
    _, replaced = backups.restore(host.daily(0), host.database, day(2))
    host.tend(2, 31)
    assert replaced.exists() and not host.daily(1).exists()
    host.tend(32)
    assert replaced.exists() == loses_a_campaign


async def test_after_two_months_off_the_old_copies_give_way_to_a_checked_one(host):
    host.tend(0, 1)
    assert not host.refusal(60)
    host.tend(60)
    assert host.holding(1) == host.copies() == [host.daily(60)]


@pytest.mark.parametrize("spoil", [scribble, lambda file: query(file, "DELETE FROM campaigns")])
async def test_while_the_database_is_damaged_copies_expire_but_for_the_last_good_one(host, spoil):
    host.tend(0, 1, 2)
    scribble(host.daily(2))
    spoil(host.database)
    host.tend(60)
    assert host.copies() == [host.daily(1)] and "Backups are failing" in host.health()


async def test_a_clock_that_jumps_back_deletes_nothing(host):
    host.tend(0, 1, 2)
    host.tend(-5000, -4999)
    assert len(host.copies()) == 5
    host.tend(3)
    assert host.copies() == [host.daily(number) for number in range(4)]


async def test_a_copy_from_a_clock_that_jumped_ahead_does_not_stay_until_that_day(host):
    host.tend(0, 5000)
    assert host.holding(1) == [host.daily(5000)]
    host.tend(*range(1, 16))
    assert host.copies() == [host.daily(number) for number in range(2, 16)]


async def test_room_is_made_from_the_oldest_copies(host, disk, caplog):
    disk(3.9)
    host.tend(*range(6))
    assert host.copies() == [host.daily(number) for number in (3, 4, 5)] and host.health() == "Healthy"
    assert f"Deleted {host.daily(0)}: the disk is short of room" in caplog.text


async def test_with_no_room_copies_still_expire_and_health_says_so_until_there_is(host, disk):
    host.tend(0, 1, 2)
    disk(-2)
    host.tend(3)
    assert len(host.copies()) == 3
    assert "no room" in host.health() and host.health("--no-backups") == "Healthy"
    host.tend(40)
    assert host.copies() == [host.daily(2)] and "Free at least" in host.health()
    disk(2)
    host.tend(40)
    assert host.copies() == [host.daily(40)] and host.health() == "Healthy"


async def test_a_start_on_a_full_disk_frees_what_it_can_but_not_the_last_good_copy(host, disk):
    host.tend(0, 1, 2, 3)
    disk(-2, besides=rotation.ROOM_TO_START)
    backups.prepare_to_start(host.database, day(4))
    assert host.copies() == [host.daily(2), host.daily(3)]
    disk(-2, besides=rotation.ROOM_TO_START)
    backups.prepare_to_start(host.database, day(60))
    assert host.copies() == [host.daily(3)]


async def test_a_disk_too_full_to_open_the_database_is_named_and_costs_no_last_copy(host, monkeypatch):
    host.tend(0)
    connect, full = sqlite3.connect, sqlite3.OperationalError("disk I/O error")
    full.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE

    def failing(file, **options):
        if host.database.as_uri() in str(file):
            raise full
        return connect(file, **options)

    monkeypatch.setattr(sqlite3, "connect", failing)
    host.tend(40)
    assert host.refusal(40) == f"The disk of {host.database} is full. Free some space."
    assert host.copies() == [host.daily(0)] and "is full" in host.health()


async def test_no_backup_takes_the_last_of_the_disk_but_a_restore_may(host, disk):
    host.tend(0)
    disk(1.05)
    host.tend(1)
    assert "no room" in host.keeper("backup").output and host.copies() == [host.daily(0)]
    assert host.keeper("restore", host.daily(0), "--replace").exit_code == 0


async def test_a_disk_that_fills_up_during_the_copy_is_met_the_same_way(host, monkeypatch):
    host.tend(0, 1, 2)
    connect = sqlite3.connect

    def cramped(file, **options):
        connection = connect(file, **options)
        if isinstance(file, Path) and len(list(host.folder.glob("*.db"))) > 1:
            connection.execute("PRAGMA max_page_count=2")
        return connection

    monkeypatch.setattr(sqlite3, "connect", cramped)
    host.tend(3)
    assert host.copies() == [host.daily(2), host.daily(3)]


async def test_what_a_killed_backup_left_goes_before_any_copy(host, disk):
    host.tend(0, 1)
    (left := host.folder / ".keeper-unfinished-1").mkdir()
    shutil.copy(host.database, left)
    disk(0.5)
    host.tend(2)
    assert host.copies() == [host.daily(number) for number in range(3)]


async def test_the_copy_before_an_upgrade_makes_room_too_and_expires(host, disk):
    host.tend(0, 1)
    disk(0.5)
    query(host.database, "DELETE FROM facts WHERE name = 'documents'")
    backups.back_up_before_upgrade(host.database, day(2))
    assert host.copies() == [backups.new_name(host.database, "before-upgrade", day(2)), host.daily(1)]
    disk(9)
    host.tend(2)
    await host.delete(1)
    host.tend(32)
    assert not host.holding(1)


async def test_health_fails_even_when_the_disk_had_no_room_for_the_reason(host):
    host.health_file.with_name("health.backups").touch()
    assert "Backups are failing" in host.health()


@pytest.mark.parametrize("seed", range(6))
async def test_whatever_happens_lost_campaigns_stay_and_deleted_ones_go(host, caplog, seed):
    chance, today, lost = random.Random(seed), 0, set()
    host.tend(today)
    for channel in range(2, 16):
        live, before = channels(host.database), set(host.copies())
        match chance.choice(["found", "found", "delete", "delete", "lose", "swap"]):
            case "found":
                await host.found(channel)
            case "delete" if live:
                await host.delete(min(live))
            case "lose":
                await new(host)
                lost |= live
            case "swap":
                shutil.copy(chance.choice(host.copies()), host.database)
                lost = (lost | live) - channels(host.database)
        today += chance.choice([1, 1, 10, 60])
        host.tend(today)
        kept = set().union(*map(channels, host.copies()))
        assert kept >= lost | channels(host.database)
        assert all(f"Deleted {copy}: " in caplog.text for copy in before - set(host.copies()))
    host.tend(today + 30)
    outstaying = [copy for copy in host.copies() if copy != host.daily(today + 30)]
    assert all(channels(copy) - channels(host.database) for copy in outstaying)
    assert all(str(copy) in host.health() for copy in outstaying)

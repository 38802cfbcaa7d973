"""Copies of a SQLite database: by hand, daily, before a migration, and back again."""

import filecmp
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.database import BUSY_SECONDS, async_url, revisions

DAILY_KEPT = 14
OLDEST = timedelta(days=29)
"""With a day between rotations, what was erased leaves the backups within 30 days."""
_STAMP = "%Y-%m-%d-%H%M%S"
_UNFINISHED = ".keeper-unfinished-"
_OURS = re.compile(r"(daily|manual|before-upgrade|replaced)-(\d{4}-\d\d-\d\d-\d{6})\.db(?:-wal|-journal)?")


class BackupProblem(Exception):
    """The message names the cause. Nothing has been overwritten."""


class InUse(BackupProblem):
    """Another program has the database open."""


def sqlite_file(database_url: str) -> Path | None:
    url = async_url(database_url)
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


def _folder(database: Path) -> Path:
    return database.with_name(f"{database.stem}-backups")


def new_name(database: Path, kind: str, now: datetime) -> Path:
    return _folder(database) / f"{kind}-{now.strftime(_STAMP)}.db"


@contextmanager
def opened(file: Path, alone: bool = False) -> Iterator[tuple[sqlite3.Connection, str | None]]:
    """A SQLite file and its version, if it is Keeper's. With `alone`, nobody else has it open meanwhile."""
    if not file.is_file():
        raise BackupProblem(f"There is no file {file}.")
    # Not read-only, since whoever closes it last must fold its journal in.
    address = f"{file.resolve().as_uri()}?mode=rw"
    with ExitStack() as stack:
        try:
            connection = sqlite3.connect(address, timeout=1 if alone else BUSY_SECONDS, uri=True)
            stack.callback(connection.close)
            if alone:
                connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
            revision = _revision(connection)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InUse(f"{file} is in use. Stop Keeper first.") from None
            raise BackupProblem(f"{file} could not be read: {error}.") from None
        yield connection, revision


def _revision(connection: sqlite3.Connection) -> str | None:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
        return None
    return next((str(row[0]) for row in connection.execute("SELECT version_num FROM alembic_version")), None)


def _check(copy: sqlite3.Connection, name: Path) -> int:
    """How many campaigns it holds."""
    if (finding := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise BackupProblem(f"{name} is damaged: {' '.join(finding.split())}")
    return int(copy.execute("SELECT count(*) FROM campaigns").fetchone()[0])


def back_up(database: Path, target: Path) -> int:
    """One moment's copy, safe beside a running Keeper. It appears whole and checked, or not at all."""
    with opened(database) as (source, revision):
        if revision is None:
            raise BackupProblem(f"{database} is not a Keeper database.")
        if revision not in revisions():
            raise BackupProblem(f"{database} is from a newer Keeper. Upgrade Keeper first.")
        return _copy(source, database, target)


def _copy(source: sqlite3.Connection, name: Path, target: Path) -> int:
    try:
        if target.exists():
            raise BackupProblem(f"{target} already exists, and is never overwritten.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=_UNFINISHED, dir=target.parent) as folder:
            draft = Path(folder, "copy.db")
            draft.touch(mode=0o600)
            with closing(sqlite3.connect(draft)) as copy:
                source.backup(copy)
                # One file, with no journal beside it.
                copy.execute("PRAGMA journal_mode=DELETE")
                campaigns = _check(copy, name)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.rename(target)
    except (sqlite3.Error, OSError) as error:
        raise BackupProblem(f"{name} could not be copied: {error}.") from None
    return campaigns


def _require_idle(database: Path) -> None:
    try:
        with opened(database, alone=True):
            return
    except InUse:
        raise
    except BackupProblem:
        # It is missing or damaged, which is the reason to restore.
        return


def restore(backup: Path, database: Path, now: datetime) -> tuple[int, Path | None]:
    """How many campaigns came back, and where the database that was there has been put."""
    # SQLite keeps its journals beside the file that a link leads to.
    aside, database = new_name(database, "replaced", now), database.resolve()
    if aside.exists():
        raise BackupProblem(f"{aside} already exists. Try again in a second.")
    database.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_UNFINISHED, dir=database.parent) as folder:
        checked = Path(folder, "checked.db")
        campaigns = back_up(backup, checked)
        _require_idle(database)
        # A journal that was left behind would be played into the restored file, and may hold the last play.
        for ending in ("", "-wal", "-journal"):
            if (old := Path(f"{database}{ending}")).exists():
                aside.parent.mkdir(exist_ok=True)
                shutil.move(old, f"{aside}{ending}")
        Path(f"{database}-shm").unlink(missing_ok=True)
        checked.rename(database)
    return campaigns, aside if aside.exists() else None


def back_up_before_upgrade(database: Path, now: datetime) -> None:
    with opened(database) as (source, revision):
        if revision not in revisions()[1:]:
            return
        _copy(source, database, copy := new_name(database, "before-upgrade", now))
    # A migration that fails is tried at every restart, and its copies would fill the disk.
    for _, kind, file in _kept(database):
        if kind == "before-upgrade" and file != copy and filecmp.cmp(file, copy, shallow=False):
            file.unlink()


def _kept(database: Path) -> list[tuple[datetime, str, Path]]:
    """Newest first. Files that Keeper did not name are left alone."""
    names = ((_OURS.fullmatch(file.name), file) for file in _folder(database).glob("*"))
    dated = ((datetime.strptime(m[2], _STAMP).replace(tzinfo=UTC), m[1], file) for m, file in names if m)
    return sorted(dated, reverse=True)


def back_up_daily(database: Path, now: datetime) -> None:
    """Old copies go only once today's is safe, so a damaged database never costs the good ones."""
    if not any(kind == "daily" and made.date() == now.date() for made, kind, _ in _kept(database)):
        back_up(database, new_name(database, "daily", now))
    kept = _kept(database)
    surplus = [file for _, kind, file in kept if kind == "daily"][DAILY_KEPT:]
    for file in {*surplus, *(file for made, _, file in kept if now - made > OLDEST)}:
        file.unlink(missing_ok=True)
    for folder in (_folder(database), database.parent):
        for unfinished in folder.glob(f"{_UNFINISHED}*"):
            if now.timestamp() - unfinished.stat().st_mtime > 86_400:
                shutil.rmtree(unfinished)

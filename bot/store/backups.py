"""Copies of a SQLite database: by hand, daily, before a migration, and back again."""

import os
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.database import BUSY_SECONDS, async_url, revisions

DAILY_KEPT = 14
OLDEST = timedelta(days=29)
"""With a day between rotations, what was erased leaves the backups within 30 days."""
_STAMP = "%Y-%m-%d-%H%M%S"
_OURS = re.compile(r"(daily|manual|before-upgrade|replaced)-(\d{4}-\d\d-\d\d-\d{6})\.db(?:-wal)?")


class BackupProblem(Exception):
    """The message names the cause. Nothing has been overwritten."""


def sqlite_file(database_url: str) -> Path | None:
    url = async_url(database_url)
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


def _folder(database: Path) -> Path:
    return database.with_name(f"{database.stem}-backups")


def new_name(database: Path, kind: str, now: datetime) -> Path:
    return _folder(database) / f"{kind}-{now.strftime(_STAMP)}.db"


def _open(file: Path) -> closing[sqlite3.Connection]:
    """Never creates it. Not read-only, since whoever closes it last must fold its journal in."""
    return closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", timeout=BUSY_SECONDS, uri=True))


def _revision(connection: sqlite3.Connection) -> str | None:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
        return None
    return next((str(row[0]) for row in connection.execute("SELECT version_num FROM alembic_version")), None)


def _check(copy: sqlite3.Connection, name: Path) -> int:
    """How many campaigns it holds."""
    if (finding := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise BackupProblem(f"{name} is damaged: {' '.join(finding.split())}")
    if (revision := _revision(copy)) is None:
        raise BackupProblem(f"{name} is not a Keeper database.")
    if revision not in revisions():
        raise BackupProblem(f"{name} is from a newer Keeper. Upgrade Keeper first.")
    return int(copy.execute("SELECT count(*) FROM campaigns").fetchone()[0])


def back_up(database: Path, target: Path) -> int:
    """One moment's copy, safe beside a running Keeper. It appears whole and checked, or not at all."""
    if not database.is_file():
        raise BackupProblem(f"There is no file {database}.")
    if target.exists():
        raise BackupProblem(f"{target} already exists, and is never overwritten.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as folder:
            draft = Path(folder, "copy.db")
            draft.touch(mode=0o600)
            with _open(database) as source, closing(sqlite3.connect(draft)) as copy:
                source.backup(copy)
                # One file, with no journal beside it.
                copy.execute("PRAGMA journal_mode=DELETE")
                campaigns = _check(copy, database)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.rename(target)
    except (sqlite3.Error, OSError) as error:
        raise BackupProblem(f"{database} could not be copied to {target.parent}: {error}.") from None
    return campaigns


def _require_idle(database: Path) -> None:
    """SQLite leaves its write-ahead log only when nobody else has the file open."""
    try:
        with closing(sqlite3.connect(database, timeout=1)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        # Any other fault is damage, which is the reason to restore.
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise BackupProblem(f"{database} is in use. Stop Keeper first.") from None


def restore(backup: Path, database: Path, now: datetime) -> tuple[int, Path | None]:
    """How many campaigns came back, and where the database that was there has been put."""
    aside = new_name(database, "replaced", now) if database.exists() else None
    if aside and aside.exists():
        raise BackupProblem(f"{aside} already exists. Try again in a second.")
    database.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished-", dir=database.parent) as folder:
        checked = Path(folder, "checked.db")
        campaigns = back_up(backup, checked)
        if aside:
            _require_idle(database)
            aside.parent.mkdir(exist_ok=True)
            database.rename(aside)
        # A journal that was left behind would be played into the restored file.
        with suppress(FileNotFoundError):
            journal = Path(f"{database}-wal")
            journal.rename(f"{aside}-wal") if aside else journal.unlink()
        Path(f"{database}-shm").unlink(missing_ok=True)
        checked.rename(database)
    return campaigns, aside


def back_up_before_upgrade(database: Path, now: datetime) -> None:
    if database.is_file():
        with _open(database) as connection:
            revision = _revision(connection)
        if revision in revisions()[1:]:
            back_up(database, new_name(database, "before-upgrade", now))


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
    for unfinished in _folder(database).glob(".unfinished-*"):
        if now.timestamp() - unfinished.stat().st_mtime > 86_400:
            shutil.rmtree(unfinished)

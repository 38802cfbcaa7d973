"""Opening, checking and copying one SQLite file."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from bot.store.database import BUSY_SECONDS, NewerDatabase, async_url, needs_upgrade

UNFINISHED = ".keeper-unfinished-"
MIB = 2**20
ROOM_TO_PLAY = 8 * MIB
"""Twice what SQLite lets its journal grow to."""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class BackupProblem(Exception):
    """The message names the cause. Nothing has been overwritten."""


class InUse(BackupProblem):
    """Another program has the database open."""


class Damaged(BackupProblem):
    """The fault is in the file itself, and not in who is reading it or when."""


class NoRoom(BackupProblem):
    def __init__(self, folder: Path, lacking: int = 0) -> None:
        advice = f"Free at least {lacking / MIB + 0.05:,.1f} MiB." if lacking else "Free some space."
        super().__init__(f"The disk of {folder} has no room for a copy of the database. {advice}")
        self.lacking = lacking
        """In bytes, or 0 if the disk filled up unforeseen."""


def sqlite_file(database_url: str) -> Path | None:
    url = async_url(database_url)
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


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
            # SQLite calls this an I/O error: it could not grow the index of the file's journal.
            if error.sqlite_errorcode == sqlite3.SQLITE_IOERR_SHMSIZE:
                raise BackupProblem(f"The disk of {file} is full. Free some space.") from None
            problem = Damaged if error.sqlite_errorcode in _DAMAGE else BackupProblem
            raise problem(f"{file} could not be read: {error}.") from None
        yield connection, revision


def _revision(connection: sqlite3.Connection) -> str | None:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
        return None
    return next((str(row[0]) for row in connection.execute("SELECT version_num FROM alembic_version")), None)


def read_fact(connection: sqlite3.Connection, name: str) -> str | None:
    row = connection.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
    return str(row[0]) if row else None


def _check(connection: sqlite3.Connection, name: Path) -> int:
    """How many campaigns it holds."""
    if (finding := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise Damaged(f"{name} is damaged: {' '.join(finding.split())}")
    if stray := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise Damaged(f"{name} is damaged: its {stray[0]} table has rows of a campaign that is missing.")
    return int(connection.execute("SELECT count(*) FROM campaigns").fetchone()[0])


def condition(file: Path) -> Literal["good", "damaged", "unreadable"]:
    """Reads the whole file. One that is unreadable, as another user's is, may well be good."""
    try:
        with opened(file) as (connection, revision):
            if revision is None:
                return "damaged"
            _check(connection, file)
    except Damaged:
        return "damaged"
    except sqlite3.Error as error:
        return "damaged" if error.sqlite_errorcode in _DAMAGE else "unreadable"
    except BackupProblem:
        return "unreadable"
    return "good"


def back_up(database: Path, target: Path, leave_room: bool = True) -> int:
    """One moment's copy, safe beside a running Keeper. It appears whole and checked, or not at all."""
    with opened(database) as (source, revision):
        if revision is None:
            raise BackupProblem(f"{database} is not a Keeper database.")
        if target.exists():
            raise BackupProblem(f"{target} already exists, and is never overwritten.")
        try:
            needs_upgrade(source.execute, database)
            target.parent.mkdir(parents=True, exist_ok=True)
            same_disk = target.parent.stat().st_dev == database.stat().st_dev
            _require_room(source, target.parent, leave_room and same_disk)
            return _copy(source, database, target)
        except NewerDatabase as problem:
            raise BackupProblem(str(problem)) from None
        except (sqlite3.Error, OSError) as error:
            if _disk_is_full(error):
                raise NoRoom(target.parent) from None
            raise BackupProblem(f"{database} could not be copied: {error}.") from None


def _require_room(source: sqlite3.Connection, folder: Path, leave_room: bool) -> None:
    needed = source.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()[0]
    if leave_room:
        # Play goes on, and the database grows with it.
        needed += needed // 10 + ROOM_TO_PLAY
    if (lacking := needed - shutil.disk_usage(folder).free) > 0:
        raise NoRoom(folder, lacking)


def _disk_is_full(error: sqlite3.Error | OSError) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return error.sqlite_errorcode == sqlite3.SQLITE_FULL


def _copy(source: sqlite3.Connection, name: Path, target: Path) -> int:
    with TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as folder:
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
    return campaigns

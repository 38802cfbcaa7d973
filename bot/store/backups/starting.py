"""What comes before Keeper opens its SQLite database."""

import logging
import shlex
import sqlite3
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from bot.store.backups.files import BackupProblem, Damaged, opened
from bot.store.backups.folder import copies_of
from bot.store.backups.lineage import contents_of, trace
from bot.store.backups.rotation import back_up_before_upgrade, make_room_to_start
from bot.store.database import needs_upgrade

log = logging.getLogger(__name__)


class LostDatabase(BackupProblem):
    """Its campaigns are only in the backups. The message says what the host can do."""


def prepare_to_start(database: Path, now: datetime, afresh: str = "") -> None:
    _refuse_newer(database)
    make_room_to_start(database, now)
    _refuse_lost(database, now, afresh)
    if database.exists():
        back_up_before_upgrade(database, now)
    else:
        # A host who started in the wrong folder would otherwise think that the campaigns were lost.
        log.warning("Starting a new database at %s", database.absolute())


def _refuse_newer(database: Path) -> None:
    """One that cannot be read passes, for the later checks to explain."""
    with suppress(BackupProblem, sqlite3.Error), opened(database) as (connection, revision):
        if revision:
            needs_upgrade(connection.execute, database)


def _refuse_lost(database: Path, now: datetime, afresh: str) -> None:
    """Refuse a database that has lost its campaigns, unless `afresh` names the copy that holds them."""
    live = contents_of(database)
    if live and live.latest:
        return
    damage = "" if live else _damage(database)
    lineage = trace(database, copies_of(database, now))
    if lineage.irreplaceable:
        newest = lineage.irreplaceable[0].file.absolute()
        command = ["keeper", "restore", str(newest)]
        if database.exists():
            command.append("--replace")
        advice = f"To bring back the newest good copy, run:\n  {shlex.join(command)}"
    elif (unusable := lineage.unreadable + lineage.damaged) and (not live or live.own_copies is None):
        newest = unusable[0].file.absolute()
        advice = f"{newest} cannot be read. Check who owns it, or give `keeper restore` another copy."
    else:
        return
    if damage:
        raise LostDatabase(f"{damage} It has backups.\n{advice}")
    if Path(afresh.strip()).name != newest.name:
        state = "holds no campaign" if database.exists() else "is missing"
        raise LostDatabase(
            f"{database.absolute()} {state}, but it has backups.\n{advice}\n"
            f"To start with no campaigns instead, set START_AFRESH={newest.name} in .env or the environment."
        )


def _damage(database: Path) -> str:
    """Why it could not be read. A full disk or the wrong user raises, being no reason to restore."""
    if not database.exists() or not database.stat().st_size:
        return ""
    try:
        with opened(database) as (_, revision):
            return f"{database} is damaged." if revision else ""
    except Damaged as problem:
        return str(problem)

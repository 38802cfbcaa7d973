"""Putting a copy in the database's place, and refusing to start where that is called for."""

import shlex
import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.backups.files import UNFINISHED, BackupProblem, Damaged, InUse, back_up, opened
from bot.store.backups.folder import copies_of, new_name
from bot.store.backups.lineage import contents_of, trace


def check_before_start(database: Path, now: datetime, afresh: str = "") -> None:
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
        raise BackupProblem(f"{damage} It has backups.\n{advice}")
    if Path(afresh.strip()).name != newest.name:
        state = "holds no campaign" if database.exists() else "is missing"
        raise BackupProblem(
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
    with TemporaryDirectory(prefix=UNFINISHED, dir=database.parent) as folder:
        checked = Path(folder, "checked.db")
        campaigns = back_up(backup, checked, leave_room=False)
        _require_idle(database)
        # A journal that was left behind would be played into the restored file, and may hold the last play.
        for ending in ("", "-wal", "-journal"):
            if (old := Path(f"{database}{ending}")).exists():
                aside.parent.mkdir(exist_ok=True)
                shutil.move(old, f"{aside}{ending}")
        Path(f"{database}-shm").unlink(missing_ok=True)
        checked.rename(database)
    return campaigns, aside if aside.exists() else None

"""Putting a copy in the database's place."""

import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.backups.files import UNFINISHED, BackupProblem, InUse, back_up, opened
from bot.store.backups.folder import new_name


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

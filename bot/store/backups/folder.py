"""The folder of copies beside the database: their names, their order, and deleting them."""

import logging
import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

_STAMP = "%Y-%m-%d-%H%M%S"
_OURS = re.compile(r"(daily|manual|before-upgrade|replaced)-(\d{4}-\d\d-\d\d-\d{6})\.db(?:-wal|-journal)?")
log = logging.getLogger(__name__)


class Copy(NamedTuple):
    made: datetime
    kind: str
    file: Path

    def is_misdated(self, now: datetime) -> bool:
        """The clock was wrong then or is wrong now, so its age is unknown."""
        return self.made - now > timedelta(days=1)


def folder_of(database: Path) -> Path:
    return database.with_name(f"{database.stem}-backups")


def new_name(database: Path, kind: str, now: datetime) -> Path:
    return folder_of(database) / f"{kind}-{now.strftime(_STAMP)}.db"


def copies_of(database: Path, now: datetime) -> list[Copy]:
    """Newest first, and the misdated last. Files that Keeper did not name are left alone."""
    copies = []
    for file in folder_of(database).glob("*"):
        if named := _OURS.fullmatch(file.name):
            with suppress(ValueError):
                copies.append(Copy(datetime.strptime(named[2], _STAMP).replace(tzinfo=UTC), named[1], file))
    return sorted(copies, key=lambda copy: (not copy.is_misdated(now), copy), reverse=True)


def delete(path: Path, reason: str) -> None:
    """One that cannot be deleted holds up neither the others nor the next backup."""
    try:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    except FileNotFoundError:
        return
    except OSError as error:
        log.error("Could not delete %s: %s", path, error.strerror)
    else:
        log.info("Deleted %s: %s", path, reason)

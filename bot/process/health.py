"""A running Keeper touches a file while all is well, and `keeper health` looks at its age.

A second file beside it exists while something is wrong with the backups.
"""

import time
from pathlib import Path

BEAT_SECONDS = 15
STALE_SECONDS = 4 * BEAT_SECONDS


def complaint(file: Path) -> str:
    if not file.exists():
        return "Keeper is not running, or has yet to connect."
    if (age := time.time() - file.stat().st_mtime) > STALE_SECONDS:
        return f"Keeper has not reached both Discord and its database for {age:.0f} s."
    return ""


def _backups_file(file: Path) -> Path:
    return file.with_name(f"{file.name}.backups")


def report_backups(file: Path, trouble: str) -> None:
    if trouble:
        _backups_file(file).write_text(trouble, "utf-8")
    else:
        _backups_file(file).unlink(missing_ok=True)


def backups_complaint(file: Path) -> str:
    try:
        # A full disk takes the file, but not its words.
        return _backups_file(file).read_text("utf-8", "replace") or "Backups are failing. Is the disk full?"
    except FileNotFoundError:
        return ""
    except PermissionError:
        return "Backups need attention. Keeper's log says why."

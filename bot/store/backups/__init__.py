"""Copies of a SQLite database: by hand, daily, before an upgrade, and back again."""

from bot.store.backups.files import BackupProblem, back_up, opened, sqlite_file
from bot.store.backups.folder import new_name
from bot.store.backups.restoring import check_before_start, restore
from bot.store.backups.rotation import (
    back_up_before_upgrade,
    back_up_by_hand,
    back_up_daily,
    make_room_to_start,
)

__all__ = [
    "BackupProblem",
    "back_up",
    "back_up_before_upgrade",
    "back_up_by_hand",
    "back_up_daily",
    "check_before_start",
    "make_room_to_start",
    "new_name",
    "opened",
    "restore",
    "sqlite_file",
]

"""Copies of a SQLite database: by hand, daily, before an upgrade, and back again."""

from bot.store.backups.files import BackupProblem, back_up, opened, sqlite_file
from bot.store.backups.folder import new_name
from bot.store.backups.restoring import restore
from bot.store.backups.rotation import back_up_before_upgrade, back_up_by_hand, back_up_daily
from bot.store.backups.starting import LostDatabase, prepare_to_start

__all__ = [
    "BackupProblem",
    "LostDatabase",
    "back_up",
    "back_up_before_upgrade",
    "back_up_by_hand",
    "back_up_daily",
    "new_name",
    "opened",
    "prepare_to_start",
    "restore",
    "sqlite_file",
]

"""The copies that Keeper makes, and which of them it deletes."""

import filecmp
import logging
import shutil
import sqlite3
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from bot.store.backups.files import MIB, UNFINISHED, BackupProblem, NoRoom, back_up, condition, opened
from bot.store.backups.folder import Copy, copies_of, delete, folder_of, new_name
from bot.store.backups.lineage import record_own, trace
from bot.store.database import needs_upgrade

DAILY_KEPT = 14
OLDEST = timedelta(days=29)
"""With a day between rotations, what was erased leaves the backups within 30 days."""
ROOM_TO_START = MIB
_IRREPLACEABLE = "holds play that the database lacks. Restore it, or delete it if that play is not wanted."
log = logging.getLogger(__name__)


class _Rotation:
    """One look at the folder. It never deletes the last good copy, nor an irreplaceable one."""

    def __init__(self, database: Path, now: datetime) -> None:
        self._database, self._now = database, now
        self._copies = copies_of(database, now)
        self.lineage = trace(database, self._copies)

    @cached_property
    def _last_good(self) -> Copy | None:
        return next((copy for copy in self.lineage.own if condition(copy.file) == "good"), None)

    def _may_go(self, copy: Copy) -> bool:
        if copy in self.lineage.irreplaceable or copy in self.lineage.unreadable:
            return False
        return copy != self._last_good

    def _is_expired(self, copy: Copy) -> bool:
        return self._now - copy.made > OLDEST

    def record(self, *files: Path) -> None:
        try:
            record_own(self._database, [*files, *(copy.file for copy in self.lineage.own)])
        except (BackupProblem, sqlite3.Error) as error:
            # A full disk must not stop the deleting that makes room. The next look records them.
            log.warning("Could not list the copies in the database: %s", error)

    def add(self, kind: str) -> Copy:
        """Make a copy, in the room of the oldest ones if there is no other."""
        new = Copy(self._now, kind, new_name(self._database, kind, self._now))
        while True:
            try:
                back_up(self._database, new.file)
                break
            except NoRoom as problem:
                if not self.make_room(problem.lacking):
                    raise
        self._copies.insert(0, new)
        self.lineage.own.insert(0, new)
        self._last_good = new
        return new

    def make_room(self, lacking: int) -> bool:
        """Delete one thing, unless deleting all that may go would not be enough."""
        for unfinished in folder_of(self._database).glob(f"{UNFINISHED}*"):
            delete(unfinished, "it was never finished")
            if not unfinished.exists():
                return True
        spare = [copy for copy in self._copies if copy.file.exists() and self._may_go(copy)]
        if not spare or sum(copy.file.stat().st_size for copy in spare) < lacking:
            return False
        delete(spare[-1].file, "the disk is short of room")
        self._copies.remove(spare[-1])
        return True

    def prune(self) -> None:
        dated = [copy for copy in self._copies if not copy.is_misdated(self._now)]
        daily = [copy for copy in dated if copy.kind == "daily"]
        due = dict.fromkeys(daily[DAILY_KEPT:], f"there are {DAILY_KEPT} newer daily copies")
        due |= {copy: f"it is over {OLDEST.days} days old" for copy in dated if self._is_expired(copy)}
        # Once the present clock has seen a daily copy through its life, it is the one to believe.
        if any(copy in due and copy in self.lineage.own for copy in daily):
            due |= {copy: "it is dated in the future" for copy in self._copies if copy not in dated}
        for copy, reason in due.items():
            # With no good copy at all, even a damaged one may be salvaged.
            if self._may_go(copy) and (self._last_good or self.lineage.irreplaceable):
                delete(copy.file, reason)
        for folder in (folder_of(self._database), self._database.parent):
            for unfinished in folder.glob(f"{UNFINISHED}*"):
                if abs(self._now.timestamp() - unfinished.stat().st_mtime) > 86_400:
                    delete(unfinished, "it was never finished")

    def overdue(self) -> list[str]:
        complaints = []
        for copy in self._copies:
            if self._is_expired(copy) and copy.file.exists():
                cause = "could not be read or deleted. Check who owns it."
                if copy in self.lineage.irreplaceable:
                    cause = _IRREPLACEABLE
                complaints.append(f"{copy.file} is over {OLDEST.days} days old, but {cause}")
        return complaints


def back_up_daily(database: Path, now: datetime) -> list[str]:
    """Make today's copy if it is due, and prune even if that fails. Says which copies outstay their time."""
    rotation = _Rotation(database, now)
    for copy in rotation.lineage.irreplaceable:
        log.warning("%s %s", copy.file, _IRREPLACEABLE)
    rotation.record()
    try:
        if not any(copy.kind == "daily" and copy.made.date() == now.date() for copy in rotation.lineage.own):
            log.info("Backed up to %s", rotation.add("daily").file)
            rotation.record()
    finally:
        rotation.prune()
    return rotation.overdue()


def make_room_to_start(database: Path, now: datetime) -> None:
    """On a disk with nothing free Keeper could not start, and so would never prune."""

    def lacking() -> int:
        return ROOM_TO_START - shutil.disk_usage(database).free

    if database.exists() and lacking() > 0:
        rotation = _Rotation(database, now)
        rotation.prune()
        while lacking() > 0:
            if not rotation.make_room(lacking()):
                return


def back_up_by_hand(database: Path, target: Path, now: datetime) -> int:
    """It deletes nothing, even for room."""
    campaigns = back_up(database, target)
    if target.parent.resolve() == folder_of(database).resolve():
        _Rotation(database, now).record(target)
    return campaigns


def back_up_before_upgrade(database: Path, now: datetime) -> None:
    with opened(database) as (connection, revision):
        if revision is None or not needs_upgrade(connection.execute, database):
            return
    log.info("Backing up %s before upgrading it", database)
    new = _Rotation(database, now).add("before-upgrade")
    # An upgrade that fails is tried at every restart, and its copies would fill the disk.
    for _, kind, file in copies_of(database, now):
        if kind == "before-upgrade" and file != new.file and filecmp.cmp(file, new.file, shallow=False):
            delete(file, f"{new.file.name} is the same")

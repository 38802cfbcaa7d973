"""Telling the copies of this database's own past from those that hold play which it has lost.

A campaign that is in a copy and not in the database was either deleted, and must leave the backups, or
lost, and must stay there. So the database lists the copies that it has descended from. One that is new, or
an old one put in its place, does not list the copies made since.
"""

import json
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bot.store.backups.files import BackupProblem, condition, opened, read_fact
from bot.store.backups.folder import Copy, folder_of

OWN_COPIES = "own copies"
"""The fact that lists them, by file name."""
_LATEST = """SELECT id, campaigns.revision, at FROM campaigns
    LEFT JOIN journal ON campaign_id = id AND journal.revision = campaigns.revision"""
_ENTRY = "SELECT at FROM journal WHERE campaign_id = ? AND revision = ?"


@dataclass(frozen=True)
class Contents:
    file: Path
    latest: dict[int, tuple[int, float | None]] = field(default_factory=dict)
    """By campaign, the revision and time of its last change."""
    own_copies: frozenset[str] | None = None
    """None if it has never kept the list."""

    @property
    def last_played(self) -> float:
        return max((at or 0 for _, at in self.latest.values()), default=0)

    def supersedes(self, copy: "Contents") -> bool:
        """Whether all the play in the copy is here too, or was deleted from here on purpose."""
        if copy.file.name in (self.own_copies or ()):
            return True
        shared = copy.latest.keys() & self.latest.keys()
        if len(shared) < len(copy.latest):
            # Between two from Keeper 0.1, which kept no list, only later play shows which came from which.
            unlisted = self.own_copies is None and copy.own_copies is None
            if not (unlisted and shared and self.last_played > copy.last_played):
                return False
        return not shared or self._continues(copy, shared)

    def _continues(self, copy: "Contents", campaigns: Collection[int]) -> bool:
        # By time too, since an old database that is played on reaches the same revisions again.
        with suppress(BackupProblem, sqlite3.Error), opened(self.file) as (connection, _):
            for campaign in campaigns:
                revision, at = copy.latest[campaign]
                if connection.execute(_ENTRY, [campaign, revision]).fetchone() != (at,):
                    return False
            return True
        return False


def _own_copies(connection: sqlite3.Connection) -> frozenset[str] | None:
    listed = read_fact(connection, OWN_COPIES)
    return None if listed is None else frozenset(json.loads(listed))


def contents_of(file: Path) -> Contents | None:
    """None if it cannot be read as a Keeper database."""
    with suppress(BackupProblem, sqlite3.Error, OSError, ValueError):
        # SQLite would delete the journal of an empty file.
        if not file.stat().st_size:
            return None
        with opened(file) as (connection, _):
            latest = {campaign: (revision, at) for campaign, revision, at in connection.execute(_LATEST)}
            # Keeper deletes a campaign's journal with it, so something else has emptied this one.
            emptied = not latest and connection.execute("SELECT 1 FROM journal").fetchone()
            return Contents(file, latest, None if emptied else _own_copies(connection))
    return None


@dataclass
class Lineage:
    """Each list is in the order given. A copy in none of them is superseded by one in `irreplaceable`."""

    own: list[Copy] = field(default_factory=list)
    irreplaceable: list[Copy] = field(default_factory=list)
    """Checked, and the newest to hold some play that the database has lost."""
    unreadable: list[Copy] = field(default_factory=list)
    damaged: list[Copy] = field(default_factory=list)


def trace(database: Path, copies: list[Copy]) -> Lineage:
    live = contents_of(database) or Contents(database)
    lineage, own_lines, lost_lines = Lineage(), [live], list[Contents]()
    for copy in copies:
        if copy.file.name in (live.own_copies or ()):
            lineage.own.append(copy)
        elif copy.file.suffix != ".db":
            continue
        elif not (contents := contents_of(copy.file)):
            unusable = lineage.damaged if condition(copy.file) == "damaged" else lineage.unreadable
            unusable.append(copy)
        elif copy.kind == "replaced" and contents.latest.keys() <= live.latest.keys():
            # The host chose to take these campaigns back to an earlier day.
            lineage.own.append(copy)
            own_lines.append(contents)
        elif any(line.supersedes(contents) for line in own_lines):
            lineage.own.append(copy)
        elif any(line.supersedes(contents) for line in lost_lines):
            continue
        elif condition(copy.file) != "damaged":
            lineage.irreplaceable.append(copy)
            lost_lines.append(contents)
        else:
            lineage.damaged.append(copy)
    return lineage


def record_own(database: Path, files: Collection[Path]) -> None:
    """Add to the database's list, and drop from it the copies that are gone."""
    with opened(database) as (connection, _), connection:
        connection.execute("BEGIN IMMEDIATE")
        listed = _own_copies(connection)
        names = {file.name for file in files}.union(listed or ())
        present = frozenset(name for name in names if (folder_of(database) / name).exists())
        if present != listed:
            fact = [OWN_COPIES, json.dumps(sorted(present))]
            connection.execute("INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?)", fact)

"""`keeper backup` and `keeper restore`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import fail, say, settings
from engine.core.names import counted


def _database() -> Path:
    from sqlalchemy.exc import ArgumentError

    from bot.store.backups import sqlite_file

    try:
        file = sqlite_file(settings().database_url)
    except ArgumentError:
        fail("DATABASE_URL is not usable. Write it like sqlite:///data/keeper.db")
    return file or fail("DATABASE_URL is not a SQLite file. For PostgreSQL, use pg_dump and pg_restore.")


def backup(
    to: Annotated[
        Path | None, typer.Argument(help="A new file or a folder. By default, with the daily ones.")
    ] = None,
) -> None:
    """Copy the database. It is safe while Keeper runs."""
    from bot.store import backups

    database = _database()
    if not database.is_file():
        fail(f"There is no database at {database.absolute()}. Check this folder and DATABASE_URL.")
    now = datetime.now(UTC)
    target = backups.new_name(database, "manual", now)
    if to:
        target = to / target.name if to.is_dir() else to
    try:
        say(f"Backed up {counted(backups.back_up_by_hand(database, target, now), 'campaign')} to {target}")
    except backups.BackupProblem as problem:
        fail(str(problem))


def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")],
    replace: Annotated[bool, typer.Option("--replace", help="Put the present database aside.")] = False,
) -> None:
    """Check a backup, and make it the database. Stop Keeper first."""
    from bot.store import backups

    database = _database()
    if database.exists() and not replace:
        fail(f"{database} exists. Add --replace to put it aside and restore in its place.")
    try:
        campaigns, aside = backups.restore(file, database, datetime.now(UTC))
    except (backups.BackupProblem, OSError) as problem:
        fail(f"{problem}\nNothing was restored.")
    say(f"Restored {counted(campaigns, 'campaign')} to {database.absolute()}")
    if aside:
        say(f"The old database is now {aside}")

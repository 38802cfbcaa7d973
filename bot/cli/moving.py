"""Moving from SQLite to PostgreSQL."""

import asyncio
from typing import Annotated

import typer

from bot.cli.common import fail, say, settings

EXAMPLE = "postgresql://keeper@localhost/keeper"


def move_database(
    url: Annotated[str, typer.Argument(help=f"Like {EXAMPLE}. PGPASSWORD may hold the password.")],
) -> None:
    """Copy the SQLite database at DATABASE_URL into an empty PostgreSQL one. Stop Keeper first."""
    import sqlite3

    from sqlalchemy.exc import ArgumentError, StatementError

    from bot.store.backups import BackupProblem
    from bot.store.database import NewerDatabase
    from bot.store.transfer import CannotMove, move

    try:
        counts = asyncio.run(move(settings().database_url, url))
    except (CannotMove, BackupProblem) as problem:
        fail(f"{problem}\nNothing was copied.")
    except ArgumentError as error:
        fail(f"DATABASE_URL or the target is not usable ({error}). Write the target like {EXAMPLE}")
    except ModuleNotFoundError:
        fail('PostgreSQL needs an extra. In the checkout, run `pip install ".[postgres]"`.')
    except NewerDatabase as problem:
        fail(str(problem))
    except (StatementError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, StatementError) else error
        # Later lines can quote a row.
        reason = str(cause).partition("\n")[0] or "no answer"
        fail(f"Could not move the database ({reason}). The SQLite file is unchanged.")
    for table, rows in counts.items():
        say(f"{table:12}{rows:10,}")
    say("Every row arrived. Set DATABASE_URL to the target and start Keeper.")
    say("Once all is well, delete the SQLite file and its backups, since erasing no longer reaches them.")

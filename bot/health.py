"""A running Keeper touches a file while all is well, and `keeper health` looks at its age."""

import time
from pathlib import Path

BEAT_SECONDS = 15
STALE_SECONDS = 4 * BEAT_SECONDS


def complaint(file: Path) -> str:
    if not file.exists():
        return "Keeper is not running, or has yet to connect."
    age = time.time() - file.stat().st_mtime
    return f"Keeper has not reached both Discord and its database for {age:.0f} s." * (age > STALE_SECONDS)

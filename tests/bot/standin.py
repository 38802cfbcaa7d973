"""Starts `keeper run` against the loopback stand-in for Discord, and stops it again.

As a script, it checks that the given Python's installed Keeper starts, migrates and stops on SIGTERM.
"""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

if __name__ == "__main__":
    # For the stand-in alone. The Keeper under test is another process, which does not inherit this.
    sys.path.append(str(Path(__file__).resolve().parents[2]))

from tests.wire.loopback import stand_in


async def start_and_stop(python, folder):
    async with stand_in(folder, python) as discord:
        process = await discord.start()
        assert await process.stop() == 0 and "Traceback" not in process.output, process.output
    assert discord.database.stat().st_size
    return discord, process.output


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(start_and_stop(os.path.abspath(sys.argv[1]), scratch))
    print("keeper run started, migrated and stopped cleanly")

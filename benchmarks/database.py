"""Times Keeper on any empty database: python -m benchmarks.database URL"""

import asyncio
import sys
from statistics import median

from benchmarks import phases
from benchmarks.tables import GUILD
from bot.process import memory
from bot.store.store import Store


async def main(database_url: str) -> None:
    store = Store(database_url)
    try:
        await store.open()
        if await store.guilds():
            sys.exit("That database holds campaigns. The benchmark needs an empty one.")
        print(f"{'':16}{'Commands a second':>18}{'CPU ms a command':>18}")
        for case, campaigns in phases.CASES.items():
            paces = []
            for seed in range(phases.ROUNDS):
                try:
                    paces.append(await phases.pace(campaigns, database_url, seed))
                finally:
                    await store.set_orphaned([GUILD], 0)
                    await store.purge(GUILD, 0)
            rate, cpu = map(median, zip(*paces, strict=True))
            print(f"{case:16}{rate:18.0f}{cpu:18.2f}")
    finally:
        await store.close()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    memory.settle()
    asyncio.run(main(sys.argv[1]))

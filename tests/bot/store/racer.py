"""One of the processes in `test_processes.py`. It takes each step when a line arrives, and prints its end."""

import asyncio
import sys
from datetime import UTC, datetime

from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller
from bot.campaigns.service import AlreadyApplied, Campaigns
from bot.store.store import Store
from engine.campaign.state import load_campaign_rules
from engine.core.errors import Refusal
from engine.settlement.founding import SetSheet


def earn(draft):
    credits = draft.state.settlement.credits + 1
    draft.play(Request(command=SetSheet(figures={"credits": credits})))


async def apply(service, interaction):
    while True:
        try:
            await service.change(
                await service.in_channel(1), Caller(1, "GM", datetime.now(UTC), interaction), earn
            )
        except AlreadyApplied:
            return 0
        except Refusal as refusal:
            assert "too fast" in str(refusal)
        else:
            return 1


async def main(url):
    service = Campaigns(Store(url), load_campaign_rules())
    print("ready", flush=True)
    sys.stdin.readline()
    await service.store.open()
    print("migrated", flush=True)
    interactions = map(int, sys.stdin.readline().split())
    print(sum([await apply(service, each) for each in interactions]), flush=True)
    await service.store.close()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))

"""Keeper's whole commands, in the mix of played phases: look-up, engine, durable commit and message."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from statistics import fmean
from typing import NamedTuple

from benchmarks.tables import adopt, at_phase, caller, playing, script
from bot.campaigns.changing import Edit
from bot.campaigns.desk import Request
from bot.campaigns.service import Campaigns
from bot.store.store import Store
from bot.views.common.results import announcement
from bot.views.common.screen import Screen
from engine.campaign.state import load_campaign_rules
from engine.settlement.autoplay import Move

CASES = {"one_campaign": 1, "many_campaigns": 200}
ROUNDS = 5
PHASES_IN_ALL = 50
"""Shared out among the campaigns, each of which plays at least one."""
SETTLEMENTS = 10
"""How many different ones the campaigns begin as."""
EARLY, LATE, SAMPLED_PHASES = 2, 200, 20


@asynccontextmanager
async def opened(database_url: str) -> AsyncIterator[Campaigns]:
    service = Campaigns(Store(database_url), load_campaign_rules())
    try:
        await service.store.open()
        yield service
    finally:
        await service.store.close()


def send(screen: Screen) -> None:
    """All the work of sending it, short of the request itself."""
    payload = screen.payload()
    payload["view"].to_components()
    for embed in payload["embeds"]:
        embed.to_dict()


def _resuming(held: int) -> Edit:
    return lambda draft: draft.resume(held)


async def make(service: Campaigns, channel: int, move: Move) -> int:
    """Returns how many commands it took, since each confirmation is one more."""
    (actor, command), commands = move, 0
    edit: Edit | None = playing(Request(command=command))
    while edit:
        campaign = service.remembered(channel, by_channel=True) or await service.in_channel(channel)
        assert campaign is not None
        outcome = await service.change(campaign, caller(actor.seat), edit)
        for screen in announcement(outcome.campaign, [(outcome.report, outcome.seat)], ()):
            send(screen)
        for owed in outcome.owed:
            service.store.writer.settle_soon(owed)
        edit, commands = _resuming(outcome.held.id) if outcome.held else None, commands + 1
    return commands


class Pace(NamedTuple):
    commands_a_second: float
    cpu_ms_a_command: float
    """In this process. A database server's own time is not counted."""


async def pace(campaigns: int, database_url: str, seed: int) -> Pace:
    states = [at_phase(2, seed + number) for number in range(min(campaigns, SETTLEMENTS))]
    async with opened(database_url) as service:
        stored = await asyncio.gather(
            *(adopt(service, channel, states[channel % len(states)]) for channel in range(campaigns))
        )
        phases = -(-PHASES_IN_ALL // campaigns)
        scripts = [script(campaign, seed + channel, phases) for channel, campaign in enumerate(stored)]
        await service.store.writer.flush()
        start, cpu_start = time.perf_counter(), time.process_time()

        async def client(channel: int) -> int:
            return sum([await make(service, channel, move) for move in scripts[channel]])

        total = sum(await asyncio.gather(*map(client, range(campaigns))))
        await service.store.writer.flush()
        return Pace(total / (time.perf_counter() - start), 1000 * (time.process_time() - cpu_start) / total)


async def early_and_late(database_url: str, seed: int) -> tuple[float, float]:
    """Mean seconds a command at phases 2 and 200. They take turns, so that the machine's moods hit both."""
    async with opened(database_url) as service:
        times: dict[int, list[float]] = {EARLY: [], LATE: []}
        first = await adopt(service, LATE, at_phase(1, seed))
        # Through the service, so that its journal is as long as a real one.
        for move in script(first, seed, LATE - 1):
            await make(service, LATE, move)
        for sample in range(SAMPLED_PHASES):
            await adopt(service, -sample, at_phase(EARLY, seed + sample))
            for age, channel in ((EARLY, -sample), (LATE, LATE)):
                campaign = await service.in_channel(channel)
                assert campaign is not None
                for move in script(campaign, seed + sample, 1):
                    start = time.perf_counter()
                    commands = await make(service, channel, move)
                    times[age] += [(time.perf_counter() - start) / commands] * commands
        return fmean(times[EARLY]), fmean(times[LATE])

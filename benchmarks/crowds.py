"""The real bot under pressure: a burst, slow work beside quick work, and ten thousand campaigns."""

import asyncio
import time
from collections.abc import Iterable
from statistics import quantiles
from typing import NamedTuple

import psutil

from benchmarks.phases import make
from benchmarks.standin import Answer, StandIn
from benchmarks.tables import GM_SEAT, adopt, at_phase, script
from bot.campaigns.formats.saving import load, save
from bot.process import memory
from engine.campaign.state import State
from engine.settlement.state import Stage

FIRST_CHANNEL = 1000
USUAL_PHASE = 20
BURST, ACKNOWLEDGE_SECONDS = 1000, 3
PLAIN_COMMANDS, PLAIN_PAUSE = 1000, 0.005
BUSY_SERVERS = 3
FEW, MANY = 100, 10_000


async def _store(discord: StandIn, channels: Iterable[int], state: State) -> None:
    saved = save(state).saved
    await asyncio.gather(*(adopt(discord.bot.campaigns, channel, load(saved)) for channel in channels))
    await discord.settle()


def _worked(answer: Answer) -> Answer:
    assert not answer.refused and not answer.crashed, answer.text
    return answer


class Burst(NamedTuple):
    in_time: int
    slowest: float
    """Seconds until the last was acknowledged, if only by "thinking"."""
    finished: float
    """Seconds until every result and DM had been sent."""


def tally(seconds: list[float], finished: float) -> Burst:
    return Burst(sum(each <= ACKNOWLEDGE_SECONDS for each in seconds), max(seconds), finished)


async def burst(database_url: str, seed: int) -> Burst:
    """A thousand campaigns, none of them in memory, each roll their event in the same instant."""
    channels = range(FIRST_CHANNEL, FIRST_CHANNEL + BURST)
    async with StandIn(database_url) as discord:
        await _store(discord, channels, at_phase(USUAL_PHASE, seed, Stage.EVENT))
        discord.bot.campaigns.forget_all()
        start = time.perf_counter()
        answers = await asyncio.gather(*(discord.slash(channel, GM_SEAT, "event") for channel in channels))
        await discord.settle()
        finished = time.perf_counter() - start
    return tally([(_worked(answer).acknowledged or 0) - start for answer in answers], finished)


async def _p99(discord: StandIn) -> float:
    """From when each command was due, so that a stall of the event loop is counted."""
    seconds = []
    for number in range(PLAIN_COMMANDS):
        due = time.perf_counter() + PLAIN_PAUSE
        await asyncio.sleep(PLAIN_PAUSE)
        answer = await discord.slash(
            FIRST_CHANNEL, GM_SEAT, "gm set", stat="Credits", value=10_000 + number % 2
        )
        seconds.append(_worked(answer).done - due)
    return quantiles(seconds, n=100)[-1]


async def _keep_asking(discord: StandIn, server: int, stop: asyncio.Event) -> None:
    while not stop.is_set():
        for command in ("forecast", "history"):
            answer = await discord.slash(FIRST_CHANNEL + server, GM_SEAT, command, guild=server)
            assert answer.files, answer.text


async def idle_and_loaded(database_url: str, seed: int) -> tuple[float, float]:
    """The p99 of a plain command, in seconds, alone and then while other servers keep asking for charts."""
    async with StandIn(database_url) as discord:
        servers = range(1, 1 + BUSY_SERVERS)
        state = at_phase(USUAL_PHASE, seed)
        for channel in range(FIRST_CHANNEL, FIRST_CHANNEL + 1 + BUSY_SERVERS):
            campaign = await adopt(discord.bot.campaigns, channel, state)
            for move in script(campaign, seed, 2):
                await make(discord.bot.campaigns, channel, move)
        idle, stop = await _p99(discord), asyncio.Event()
        async with asyncio.TaskGroup() as busy:
            for server in servers:
                busy.create_task(_keep_asking(discord, server, stop))
            loaded = await _p99(discord)
            stop.set()
    return idle, loaded


def _resident() -> int:
    process = psutil.Process()
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))


async def _resident_after_few_and_many(database_url: str, seed: int) -> tuple[int, int]:
    async with StandIn(database_url) as discord:
        state, sizes = at_phase(USUAL_PHASE, seed, Stage.EVENT), []
        memory.settle()
        for first in range(FIRST_CHANNEL, FIRST_CHANNEL + MANY, FEW):
            channels = range(first, first + FEW)
            await _store(discord, channels, state)
            for command in ("event", "settlement"):
                for answer in await asyncio.gather(*(discord.slash(c, GM_SEAT, command) for c in channels)):
                    _worked(answer)
            await discord.settle()
            sizes.append(_resident())
    return sizes[0], sizes[-1]


def resident_after_few_and_many(database_url: str, seed: int) -> tuple[int, int]:
    """Bytes. Call it in a new process, which no other benchmark has swollen."""
    return asyncio.run(_resident_after_few_and_many(database_url, seed))

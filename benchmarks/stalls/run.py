"""Plays every scene, each in a new process, and tells the longest stalls."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from benchmarks.phases import opened
from benchmarks.stalls.meter import Stall, Watched
from benchmarks.stalls.scenes import SCENES, Driver, cold_load
from benchmarks.sweep.campaigns import CHANNEL, GM
from benchmarks.sweep.crawler import Crawler
from benchmarks.sweep.figures import Figures
from benchmarks.tables import GUILD, caller
from bot.process import memory

T = TypeVar("T")
SHOWN = 3


class Result(NamedTuple):
    scene: str
    stalls: dict[str, Stall]
    stuck: list[str]
    crashes: list[str]


async def _store(scene: str, database: Path, seed: int) -> None:
    async with opened(f"sqlite:///{database}") as service:
        outcome = await service.adopt(GUILD, CHANNEL, caller(GM), SCENES[scene].campaign(seed))
        for owed in outcome.owed:
            service.store.writer.settle_soon(owed)


def store(scene: str, database: Path, seed: int) -> None:
    asyncio.run(_store(scene, database, seed))


async def _watch(scene: str, database: Path, seed: int) -> Result:
    async with Watched(f"sqlite:///{database}") as discord:
        memory.settle()
        figures = Figures()
        driver = Driver(discord, Crawler(discord, database, scene, 1, figures), seed)
        await cold_load(driver)
        # The examples need an entry in the log.
        await driver.confirmed("gm rename", name="At the Limit")
        await SCENES[scene].play(driver)
        await cold_load(driver)
        return Result(scene, discord.meter.worst, figures.stuck, figures.crashes)


def watch(scene: str, database: Path, seed: int) -> Result:
    return asyncio.run(_watch(scene, database, seed))


def _in_a_new_process(work: Callable[[str, Path, int], T], scene: str, database: Path, seed: int) -> T:
    """Or what an earlier scene left in memory would be collected in this one."""
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(work, scene, database, seed).result()


def results(scenes: Iterable[str], seed: int, build: Path) -> Iterator[Result]:
    for scene in scenes:
        with TemporaryDirectory(dir=build) as folder:
            database = Path(folder, "stalls.db").resolve()
            _in_a_new_process(store, scene, database, seed)
            yield _in_a_new_process(watch, scene, database, seed)


HEADING = f"{'The longest stalls, in ms':64}{'CPU':>8}{'Clock':>8}"


def lines(result: Result, shown: int = SHOWN) -> Iterator[str]:
    yield f"{result.scene} ({len(result.stalls)} cases)"
    for case, stall in sorted(result.stalls.items(), key=lambda each: -each[1].cpu)[:shown]:
        yield f"  {case:62}{1000 * stall.cpu:8.0f}{1000 * stall.clock:8.0f}"
    yield from (f"  An example stopped short at {each}" for each in result.stuck)
    yield from (f"  Crashed at {each}" for each in result.crashes)

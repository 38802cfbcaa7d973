"""Slow work takes turns, and each server has a share of the time, so that one cannot hold up the rest."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from bot.workers.allowance import Allowance
from engine.core.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")
MAX_SECONDS = 180
SHARE_SECONDS, PLAY_SECONDS, SHARE_PERIOD = 60, 120, 300
SERVERS_AT_ONCE = 2
"""More than one, so that no server waits for another's longest job. Few, since each takes memory and time."""


class TookTooLong(Refusal):
    pass


class Queue:
    """A server's jobs run one after another, and each then goes behind those of the other servers."""

    def __init__(self, time_used: Allowance, work: str, for_one: int, for_all: int) -> None:
        self._time_used, self._work, self._for_one, self._for_all = time_used, work, for_one, for_all
        self._running = asyncio.Semaphore(SERVERS_AT_ONCE)
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._queued: list[int] = []

    @asynccontextmanager
    async def place(self, server: int) -> AsyncIterator[None]:
        self._time_used.require(server)
        if self._queued.count(server) >= self._for_one:
            raise Refusal(f"Keeper is already working on {self._work} here. Try again in a few seconds.")
        if len(self._queued) >= self._for_all:
            raise Refusal(f"Keeper is busy with other tables' {self._work}. Try again in a minute.")
        self._queued.append(server)
        try:
            async with self._turns.setdefault(server, asyncio.Lock()), self._running:
                # The jobs that were ahead of it may have used up the share.
                self._time_used.require(server)
                began = time.monotonic()
                try:
                    async with asyncio.timeout(MAX_SECONDS):
                        yield
                except TimeoutError:
                    raise TookTooLong(
                        f"That took over {MAX_SECONDS} seconds, so Keeper gave up. Try again later."
                    ) from None
                finally:
                    self._time_used.spend(server, time.monotonic() - began)
        finally:
            self._queued.remove(server)

    async def run(self, server: int, work: Callable[[], T]) -> T:
        """In a thread. Let `work` fetch whatever is large, so that a job that waits holds nothing."""
        async with self.place(server):
            return await asyncio.to_thread(work)


class Workshop:
    def __init__(self) -> None:
        complaint = "This server has had its share of forecasts, charts, maps, battles and files for now."
        time_used = Allowance(SHARE_SECONDS, SHARE_PERIOD, complaint)
        self.long = Queue(time_used, "charts and estimates", for_one=1, for_all=8)
        self._brief = Queue(time_used, "maps, battles and files", for_one=8, for_all=64)
        # Apart from the rest, so that nobody's charts and files can stop the game.
        complaint = "This server has had its share of Keeper's time for now, so nothing has changed."
        time_played = Allowance(PLAY_SECONDS, SHARE_PERIOD, complaint)
        self.play = Queue(time_played, "long moves and pages", for_one=32, for_all=256)

    def place(self, server: int) -> AbstractAsyncContextManager[None]:
        """A turn for a job that has several steps."""
        return self._brief.place(server)

    async def run(self, server: int, work: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        return await self._brief.run(server, partial(work, *args, **options))

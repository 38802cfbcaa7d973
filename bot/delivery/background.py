"""Work that no interaction waits for: tasks started on demand, and one timer for the next sweep."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

import discord

RETRY_SECONDS = 10
log = logging.getLogger(__name__)


def now() -> float:
    return discord.utils.utcnow().timestamp()


def back_off(failures: int, longest: float) -> float:
    """How long to wait after a failure, given how many came before it."""
    return min(RETRY_SECONDS * 3.0 ** min(failures, 20), longest)


class Background:
    """Has no standing loop, so an idle bot does nothing at all."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._closing = False
        self._sweeping = self._sweep_wanted = False

    async def do_what_is_due(self) -> None:
        """Do it, and call `sweep_in` for whatever comes due next."""

    def sweep(self) -> None:
        """One at a time, so that sweeps do not pile up behind a database that is stuck."""
        self._sweep_wanted = True
        if not self._sweeping:
            self._sweeping = True
            self.spawn(self._sweep())

    async def _sweep(self) -> None:
        try:
            while self._sweep_wanted:
                self._sweep_wanted = False
                await self.do_what_is_due()
        except Exception:
            log.exception("%s could not do what is due", type(self).__name__)
            self.sweep_in(RETRY_SECONDS)
        finally:
            self._sweeping = False

    def sweep_in(self, seconds: float) -> None:
        """Sweep no later than this."""
        loop = asyncio.get_running_loop()
        if self._closing or (self._timer is not None and self._timer.when() <= loop.time() + seconds):
            return
        if self._timer is not None:
            self._timer.cancel()
        self._timer = loop.call_later(max(seconds, 0), self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        self.sweep()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._closing = True
        if self._timer is not None:
            self._timer.cancel()
        while self._tasks:
            await asyncio.wait(self._tasks)

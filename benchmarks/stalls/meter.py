"""The gaps between the event loop's turns, whether a callback, a thread or the collector causes them."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from benchmarks.standin import Answer, Json, StandIn
from bot.views.common.screen import Route
from bot.workers.workshop import Workshop

TICK_SECONDS = 0.001


class Stall(NamedTuple):
    cpu: float = 0
    """Seconds in which the process worked and the loop had no turn. Other programs do not add to it."""
    clock: float = 0
    """Seconds in which the loop had no turn."""


class Meter:
    def __init__(self) -> None:
        self.worst: dict[str, Stall] = {}

    @asynccontextmanager
    async def watching(self, case: str) -> AsyncIterator[None]:
        loop, last = asyncio.get_running_loop(), (time.process_time(), time.perf_counter())

        timer: asyncio.TimerHandle

        def note() -> None:
            nonlocal last
            now = time.process_time(), time.perf_counter()
            cpu, clock = now[0] - last[0], now[1] - last[1]
            last, worst = now, self.worst.get(case, Stall())
            # Threads on several cores can use more CPU time than has passed.
            self.worst[case] = Stall(max(worst.cpu, min(cpu, clock)), max(worst.clock, clock))

        def tick() -> None:
            nonlocal timer
            note()
            timer = loop.call_later(TICK_SECONDS, tick)

        timer = loop.call_later(TICK_SECONDS, tick)
        try:
            yield
        finally:
            timer.cancel()
            note()


def _name(data: Json) -> str:
    if "custom_id" in data:
        return f"{'form' if 'components' in data else 'click'} {Route.parse(data['custom_id']).verb}"
    words, options = [f"/{data['name']}"], data["options"]
    if options and "options" in options[0]:
        words, options = [*words, options[0]["name"]], options[0]["options"]
    focused = [option["name"] for option in options if option["focused"]]
    return " ".join([*words, "suggesting", *focused] if focused else words)


class Watched(StandIn):
    """Measures each interaction, until the last message that it causes has been sent."""

    def __init__(self, database_url: str) -> None:
        super().__init__(database_url)
        self.meter = Meter()
        self._cause = ""
        """The last thing done, which is what a confirmation confirms."""

    async def _interact(
        self, kind: int, guild: int, channel: int, user: int, data: Json, on: Json | None = None
    ) -> Answer:
        name = _name(data)
        if name == "click resume":
            name = f"{self._cause}, confirmed"
        else:
            self._cause = name
        # Or the server's share of slow work would soon be used up.
        self.bot.workshop = Workshop()
        async with self.meter.watching(name):
            answer = await super()._interact(kind, guild, channel, user, data, on)
            await self.settle()
        return answer

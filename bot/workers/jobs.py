"""Calling a function in a process of its own, since one long call into C holds up every thread."""

import asyncio
import pickle
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, TypeVar

from engine.campaign.state import PackRef, State
from engine.core.saved import decode, encode
from engine.packs.library import rules_under
from engine.settlement.forecast import FUTURES, Future, live_out
from engine.settlement.state import SettlementState

T = TypeVar("T")
HOME = Path(__file__).parents[2]
DRAW_CHART = "bot.workers.charts:draw"
"""By name, so that the bot never loads matplotlib."""


@asynccontextmanager
async def worker(function: str) -> AsyncIterator[Callable[..., Awaitable[Any]]]:
    """A process that starts loading the function at once, and answers one call of it."""
    command = [sys.executable, "-m", "bot.workers", function]
    process = Popen(command, cwd=HOME, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)  # noqa: ASYNC220
    # A thread of its own, since the wait would keep one of the few shared ones from other work.
    with ThreadPoolExecutor(1) as thread:
        in_thread = partial(asyncio.get_running_loop().run_in_executor, thread)
        try:
            yield partial(in_thread, _exchange, process)
        finally:
            process.kill()
            await in_thread(process.communicate)


def _exchange(process: Popen[bytes], *args: object) -> object:
    """Straight through the pipes, since `communicate` would copy it all while holding up the event loop."""
    assert process.stdin and process.stdout
    # A worker that fails before it has read everything still says why.
    with suppress(BrokenPipeError):
        pickle.dump(args, process.stdin)
        process.stdin.flush()
    result = pickle.load(process.stdout)
    process.wait()
    if isinstance(result, Exception):
        raise result
    return result


async def call_apart(work: Callable[[], T]) -> T:
    """What goes in and comes out is pickled, so anything large must be bytes. A refusal is raised here."""
    async with worker("operator:call") as call:
        result: T = await call(work)
        return result


def _live_out(saved: bytes, packs: list[PackRef], shelf: dict[str, str], numbers: range) -> list[Future]:
    state, rules = decode(saved, SettlementState), rules_under(packs, shelf)
    return [live_out(state, rules, f"future {n}".encode()) for n in numbers]


async def futures(state: SettlementState, ruled_as: State) -> list[Future]:
    """Every state gets the same numbered seeds, so that a comparison shows the plan and not the luck."""
    shelf = {pack.digest: ruled_as.shelf[pack.digest] for pack in ruled_as.packs}
    work = partial(_live_out, encode(state), ruled_as.packs, shelf)
    halves = range(FUTURES // 2), range(FUTURES // 2, FUTURES)
    early, late = await asyncio.gather(*(call_apart(partial(work, half)) for half in halves))
    return early + late

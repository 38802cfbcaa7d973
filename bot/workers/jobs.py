"""Starting workers, a bounded number at a time."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from engine.campaign.state import State
from engine.core.saved import encode
from engine.settlement.forecast import FUTURES, Future
from engine.settlement.state import SettlementState

HOME = Path(__file__).parents[2]

Ask = Callable[[object], Awaitable[bytes]]


@asynccontextmanager
async def worker(job: str) -> AsyncIterator[Ask]:
    """A process that starts loading at once, and answers one request."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot.workers", job, cwd=HOME, stdin=pipe, stdout=pipe, stderr=pipe
    )

    async def ask(request: object) -> bytes:
        answer, complaint = await process.communicate(json.dumps(request).encode())
        if process.returncode:
            raise RuntimeError(f"The {job} worker failed:\n{complaint.decode(errors='replace')}")
        return answer

    try:
        yield ask
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def _futures(job: dict[str, Any], first: int, last: int) -> list[Future]:
    async with worker("futures") as ask:
        return [Future(**each) for each in json.loads(await ask(job | {"numbers": [first, last]}))]


async def futures(state: SettlementState, ruled_as: State) -> list[Future]:
    """Every state gets the same numbered seeds, so that a comparison shows the plan and not the luck."""
    job = {
        "state": encode(state).decode(),
        "packs": to_builtins(ruled_as.packs),
        "shelf": {pack.digest: ruled_as.shelf[pack.digest] for pack in ruled_as.packs},
    }
    half = FUTURES // 2
    early, late = await asyncio.gather(_futures(job, 0, half), _futures(job, half, FUTURES))
    return early + late

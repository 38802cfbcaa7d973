"""Drawing the messages that the courier sends."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.campaigns.snapshot import Snapshot, are_long
from bot.store.rows import Entry

T = TypeVar("T")
# One, since a change can owe a message to every seat at once, and each thread takes time from the loop.
_THREAD = ThreadPoolExecutor(1, "drawing")


async def drawn(campaign: Snapshot, draw: Callable[[], T], entries: Iterable[Entry] = ()) -> T:
    """Beside the loop if the campaign or the entries are large."""
    if campaign.large or are_long(entries):
        return await asyncio.get_running_loop().run_in_executor(_THREAD, draw)
    return draw()

"""Whatever is waiting goes to the database together, so that a crowd costs few round trips and flushes."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping
from itertools import islice
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
LARGEST = 250


def tell(waiting: Iterable[asyncio.Future[V]], result: V, error: Exception | None = None) -> None:
    """Those who have stopped waiting are passed over."""
    for each in waiting:
        if not each.cancelled():
            each.set_exception(error) if error else each.set_result(result)


class Batches(Generic[K, V]):
    """A request never joins a batch that has begun, so its answer is no older than it is."""

    def __init__(self, work: Callable[[list[K]], Awaitable[Mapping[K, V]]]) -> None:
        self._work = work
        self._waiting: dict[K, list[asyncio.Future[V | None]]] = {}
        self._task: asyncio.Task[None] | None = None

    def ask(self, key: K) -> Awaitable[V | None]:
        answer: asyncio.Future[V | None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append(answer)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return answer

    async def _drain(self) -> None:
        while self._waiting:
            batch = {key: self._waiting.pop(key) for key in list(islice(self._waiting, LARGEST))}
            found: Mapping[K, V] = {}
            failure = None
            try:
                found = await self._work(list(batch))
            except Exception as error:
                failure = error
            for key, answers in batch.items():
                tell(answers, found.get(key), failure)

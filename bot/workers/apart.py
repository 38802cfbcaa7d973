"""Calling a function in a process of its own, since one long call into C holds up every thread."""

import asyncio
import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import IO, ParamSpec, TypeVar

from bot.workers.jobs import HOME
from engine.core.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")


async def call_apart(work: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """What goes in and comes out is pickled, so anything large must be bytes. A refusal is raised here."""
    command, pipe = [sys.executable, "-m", "bot.workers", "call"], subprocess.PIPE
    process = subprocess.Popen(command, cwd=HOME, stdin=pipe, stdout=pipe)  # noqa: ASYNC220
    try:
        return await asyncio.to_thread(_exchange, process, partial(work, *args, **options))
    finally:
        process.kill()


def _exchange(process: subprocess.Popen[bytes], call: Callable[[], T]) -> T:
    """Straight through the pipes, since `communicate` would copy it all while holding up the event loop."""
    assert process.stdin and process.stdout
    with process:
        pickle.dump(call, process.stdin)
        process.stdin.flush()
        result: T = pickle.load(process.stdout)
    if isinstance(result, Refusal):
        raise result
    return result


def answer(request: IO[bytes], reply: IO[bytes]) -> None:
    """The worker's side."""
    call = pickle.load(request)
    try:
        result = call()
    except Refusal as refusal:
        result = Refusal(str(refusal))
    pickle.dump(result, reply)

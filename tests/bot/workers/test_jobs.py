"""A call in a process of its own: its answer, its failures, and its end."""

import asyncio
import os
from functools import partial

import pytest

from bot.workers.jobs import call_apart, worker
from engine.core.errors import Refusal
from engine.core.names import clean


async def test_a_call_runs_in_another_process_which_then_ends():
    pid = await call_apart(os.getpid)
    assert pid != os.getpid()
    with pytest.raises(ProcessLookupError):
        os.getpgid(pid)


async def test_a_refusal_comes_back_in_its_own_words():
    with pytest.raises(Refusal, match="The name is empty"):
        await call_apart(partial(clean, "", "name"))


async def test_a_worker_that_cannot_load_says_why_whatever_it_was_sent():
    async with worker("no_such_module:work") as call:
        with pytest.raises(RuntimeError, match="No module named 'no_such_module'"):
            await call(bytes(2**20))


async def test_a_call_that_is_given_up_on_is_ended():
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0.05), worker("signal:pause") as call:
            await call()

import logging
import random

import pytest
from simcord.env import Env

from bot.app import create_bot
from tests.bot.server import Server


@pytest.fixture(autouse=True)
def seeded_campaigns(request, monkeypatch):
    """Each test's campaigns get the same dice on every run."""
    monkeypatch.setattr(
        "bot.campaigns.service.secrets.token_bytes", random.Random(request.node.name).randbytes
    )


@pytest.fixture
def simcord_bot(database_url):
    return create_bot(database_url)


@pytest.fixture
async def server(simcord_env, database_url, caplog, request):
    yield Server(simcord_env, database_url)
    await simcord_env.bot.campaigns.store.close()
    # Handlers answer their own faults, so the log is the only place where one shows.
    faults = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not faults or request.node.get_closest_marker("faulty")


@pytest.fixture(autouse=True)
def brisk_simulator(monkeypatch):
    """simcord checks only every 50 ms whether the bot is idle, and has no option to check sooner."""
    monkeypatch.setitem(Env._settle_internal.__kwdefaults__, "idle", 0.002)


@pytest.fixture
def few_futures(monkeypatch):
    monkeypatch.setattr("bot.workers.jobs.FUTURES", 20)

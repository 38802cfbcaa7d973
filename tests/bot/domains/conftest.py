import pytest
from simcord.env import Env


@pytest.fixture(autouse=True)
def brisk_simulator(monkeypatch):
    """simcord checks only every 50 ms whether the bot is idle, and has no option to check sooner."""
    monkeypatch.setitem(Env._settle_internal.__kwdefaults__, "idle", 0.002)

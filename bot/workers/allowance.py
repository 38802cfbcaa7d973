"""How much of something each user or server may have in a stretch of time."""

import time
from collections import OrderedDict
from math import ceil

from engine.core.errors import Refusal
from engine.core.names import counted


class Allowance:
    def __init__(self, most: float, seconds: float, complaint: str) -> None:
        self._most, self._seconds, self._complaint = most, seconds, complaint
        self._used: OrderedDict[int, tuple[float, float]] = OrderedDict()
        """When each one's stretch ends and what it has used, soonest first."""

    def require(self, who: int) -> None:
        now = time.monotonic()
        while self._used and next(iter(self._used.values()))[0] <= now:
            self._used.popitem(last=False)
        ends, used = self._used.get(who, (now, 0))
        if used >= self._most:
            raise Refusal(f"{self._complaint} Try again in {counted(ceil(ends - now), 'second')}.")

    def spend(self, who: int, amount: float = 1) -> None:
        ends, used = self._used.get(who) or (time.monotonic() + self._seconds, 0)
        self._used[who] = ends, used + amount


class Pace:
    """Far above what a table does, so that only a script meets it."""

    def __init__(self) -> None:
        self._users = Allowance(50, 10, "That is too fast, so nothing has changed.")
        self._servers = Allowance(500, 10, "This server is going too fast, so nothing has changed.")

    def admit(self, user: int, server: int) -> None:
        self._users.require(user)
        self._servers.require(server)
        self._users.spend(user)
        self._servers.spend(server)

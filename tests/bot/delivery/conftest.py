from fnmatch import fnmatch

import aiohttp
import pytest
from simcord.backend.errors import BackendError
from simcord.http import router


class Network:
    """What simcord leaves out: nonces, answers that are lost, and filters that read a message."""

    def __init__(self):
        self.nonces, self._losses, self._filters = {}, [], {}
        self._dispatch = router.dispatch

    def lose_answer(self, path, after=0):
        """Discord does the work of one write to this path, and the connection then drops."""
        self._losses.append([path, after])

    def block(self, words, code):
        self._filters[words] = code

    def unblock(self):
        self._filters.clear()

    def dispatch(self, backend, method, path, *, json=None, **more):
        for words, code in self._filters.items():
            if words in str(json):
                raise BackendError(400, code, "Blocked")
        nonce = json.get("nonce") if isinstance(json, dict) and json.get("enforce_nonce") else None
        answer = self.nonces.get(nonce) or self._dispatch(backend, method, path, json=json, **more)
        if nonce:
            self.nonces[nonce] = answer
        for loss in self._losses:
            if method != "GET" and fnmatch(path, loss[0]):
                loss[1] -= 1
                if loss[1] < 0:
                    self._losses.remove(loss)
                    raise aiohttp.ServerDisconnectedError
        return answer


@pytest.fixture
def network(monkeypatch):
    network = Network()
    monkeypatch.setattr(router, "dispatch", network.dispatch)
    return network

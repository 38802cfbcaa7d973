"""Discord's REST API: it records what is shown to whom, and fails when told to."""

import json
import time
from collections import defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatch

from aiohttp import web
from discord.utils import time_snowflake, utcnow

from tests.wire import payloads

EPHEMERAL = 64
REPLY, THINKING, UPDATE, FORM = 4, 5, 7, 9
NONCE_SECONDS = 180
"""Discord says only "a few minutes"."""


def snowflakes():
    last = 0
    while True:
        yield (last := max(last + 1, time_snowflake(utcnow())))


def answer(body, status=200):
    # discord.py reads JSON only when the type has no charset, and takes a 429 with no Via for a ban.
    data = json.dumps(body).encode()
    return web.Response(body=data, status=status, content_type="application/json", headers={"Via": "1.1"})


def error(status, code=0, **more):
    return answer({"message": f"Error {code}", "code": code, **more}, status)


@dataclass
class Exchange:
    """One interaction, and what Keeper answered."""

    payload: dict
    user: int
    guild: int | None
    channel: int
    original: dict | None = None
    form: dict | None = None
    acknowledged: bool = False
    answered: bool = False
    replies: list = field(default_factory=list)

    @property
    def said(self):
        return payloads.text(*self.replies)


class Rest:
    def __init__(self, token):
        self._token = token
        self.ids = snowflakes()
        self.syncs = []
        self.exchanges = {}
        self.channels = defaultdict(list)
        """The messages that stand in each channel, as last edited."""
        self.shown = []
        """Every version of every message, each with the user who alone saw it, if any."""
        self.repeated_nonces = self.answers_lost = 0
        self._nonces = {}
        self._faults = []

    def fail(self, path, *outcomes):
        """Spoil the next requests. An outcome is a response, "drop", or "drop after" doing the work."""
        self._faults += [(path, outcome) for outcome in outcomes]

    def mend(self):
        self._faults.clear()

    def routes(self):
        async def sync(request):
            self.syncs.append(await request.json())
            return answer([])

        async def gateway(request):
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return answer({"url": f"ws://{request.host}/gateway", "shards": 1, "session_start_limit": limit})

        async def me(request):
            return answer(payloads.application() if "oauth2" in request.path else payloads.user(payloads.BOT))

        async def open_dm(request):
            return answer(payloads.dm_channel((await request.json())["recipient_id"]))

        async def guild(request):
            return answer(payloads.guild(request.match_info["guild"]))

        async def member(request):
            return answer({"user": payloads.user(request.match_info["user"]), "roles": [], "flags": 0})

        return [
            web.get("/guilds/{guild}", guild),
            web.get("/guilds/{guild}/members/{user}", member),
            web.get("/users/@me", me),
            web.get("/oauth2/applications/@me", me),
            web.get("/gateway/bot", gateway),
            web.put("/applications/{application}/commands", sync),
            web.post("/users/@me/channels", open_dm),
            web.post("/channels/{channel}/messages", self._post),
            web.get("/channels/{channel}/messages", self._history),
            web.get("/channels/{channel}/messages/{id}", self._message),
            web.post("/interactions/{id}/{token}/callback", self._callback),
            web.post("/webhooks/{application}/{token}", self._follow_up),
            web.patch("/webhooks/{application}/{token}/messages/@original", self._follow_up),
        ]

    @web.middleware
    async def gate(self, request, handler):
        needs_token = request.path != "/gateway" and "token" not in request.match_info
        if needs_token and request.headers.get("Authorization") != f"Bot {self._token}":
            return error(401)
        try:
            await request.read()
        except ConnectionError:
            return error(400)  # The sender was killed half way.
        fault = next((fault for fault in self._faults if fnmatch(request.path, fault[0])), None)
        if fault is None or (request.method == "GET" and request.path.startswith("/channels/")):
            return await handler(request)
        self._faults.remove(fault)
        if not isinstance(fault[1], str):
            return fault[1]
        if fault[1] == "drop after":
            await handler(request)
            self.answers_lost += 1
        request.transport.abort()
        return error(500)

    def _show(self, body, channel, user=None, message=None):
        if message is None:
            message = payloads.message(next(self.ids), channel) | {"flags": body.get("flags", 0)}
            self.channels[channel].append(message)
        message.update({key: body[key] or [] for key in ("embeds", "components") if key in body})
        message["content"] = body.get("content") or ""
        self.shown.append((dict(message), user if message["flags"] & EPHEMERAL else None))
        return message

    async def _post(self, request):
        body = await request.json()
        message, lapses = self._nonces.get(body["nonce"], (None, 0))
        if body.get("enforce_nonce") and time.monotonic() < lapses:
            self.repeated_nonces += 1
        else:
            message = self._show(body, int(request.match_info["channel"]))
            self._nonces[body["nonce"]] = message, time.monotonic() + NONCE_SECONDS
        return answer(message)

    def _public(self, request):
        messages = self.channels[int(request.match_info["channel"])]
        return [message for message in messages if not message["flags"] & EPHEMERAL]

    async def _history(self, request):
        asked = {key: int(value) for key, value in request.query.items()}
        after, before = asked.get("after", 0), asked.get("before", 2**63)
        found = [message for message in self._public(request) if after < int(message["id"]) < before]
        nearest = found[: asked["limit"]] if "after" in asked else found[-asked["limit"] :]
        return answer(nearest[::-1])

    async def _message(self, request):
        found = [message for message in self._public(request) if message["id"] == request.match_info["id"]]
        return answer(found[0]) if found else error(404, 10008)

    def _reply(self, exchange, body, edited=None):
        message = self._show(body, exchange.channel, exchange.user, edited)
        if edited is None:
            message.update(payloads.made_by(exchange.payload, exchange.user))
        exchange.replies.append(message)
        exchange.answered = True
        return message

    async def _callback(self, request):
        exchange, body = self.exchanges[request.match_info["token"]], await request.json()
        if exchange.acknowledged:
            return error(400, 40060)
        exchange.acknowledged = True
        if body["type"] == REPLY:
            exchange.original = self._reply(exchange, body["data"])
        elif body["type"] == THINKING:
            exchange.original = self._show(body.get("data", {}), exchange.channel, exchange.user)
        elif body["type"] == UPDATE:
            self._reply(exchange, body["data"], exchange.original)
        elif body["type"] == FORM:
            exchange.answered, exchange.form = True, body["data"]
        return answer({"interaction": {"id": exchange.payload["id"], "type": exchange.payload["type"]}})

    async def _follow_up(self, request):
        exchange, body = self.exchanges[request.match_info["token"]], await request.json()
        if not exchange.acknowledged:
            return error(404, 10015)
        return answer(self._reply(exchange, body, exchange.original if request.method == "PATCH" else None))

"""Discord's gateway: a session for each shard, which keeps its events so that it can be resumed."""

from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.wire import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


class Session:
    def __init__(self, name, socket, transport):
        self.name, self.socket, self.transport = name, socket, transport
        self.events = []

    async def dispatch(self, event, data):
        self.events.append({"op": DISPATCH, "t": event, "s": len(self.events) + 1, "d": data})
        with suppress(ConnectionError):
            await self.socket.send_json(self.events[-1])


class Gateway:
    def __init__(self, token):
        self._token = token
        self.guilds = set()
        self.sessions = {}
        self.shard_count = 1
        self.identified = []
        self.resumes = 0

    def shard_of(self, guild_id):
        """What has no server goes to shard 0."""
        return ((guild_id or 0) >> 22) % self.shard_count

    async def dispatch(self, guild_id, event, data):
        await self.sessions[self.shard_of(guild_id)].dispatch(event, data)

    def drop(self, shard=0, resumable=True):
        """Cut the connection with no goodbye."""
        (self.sessions[shard] if resumable else self.sessions.pop(shard)).transport.abort()

    async def serve(self, request):
        socket = web.WebSocketResponse()
        with suppress(ConnectionError):
            await socket.prepare(request)
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 40_000}})
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    await self._receive(request, socket, **message.json())
        return socket

    async def _receive(self, request, socket, op, d):
        if op == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif d["token"] != self._token:
            await socket.close(code=4004)
        elif op == IDENTIFY:
            await self._identify(request, socket, d)
        elif op == RESUME:
            await self._resume(request, socket, d)

    async def _identify(self, request, socket, data):
        shard, self.shard_count = data["shard"]
        session = Session(f"session-{len(self.identified)}", socket, request.transport)
        guilds = [key for key in self.guilds if self.shard_of(key) == shard]
        ready = {
            "user": payloads.user(payloads.BOT),
            "application": {"id": str(payloads.BOT), "flags": 0},
            "guilds": [{"id": str(key), "unavailable": True} for key in guilds],
            "session_id": session.name,
            "resume_gateway_url": f"ws://{request.host}/gateway",
            "shard": data["shard"],
        }
        await session.dispatch("READY", ready)
        for key in guilds:
            await session.dispatch("GUILD_CREATE", payloads.guild(key))
        self.sessions[shard] = session
        self.identified.append(data)

    async def _resume(self, request, socket, data):
        session = next((each for each in self.sessions.values() if each.name == data["session_id"]), None)
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return
        session.socket, session.transport = socket, request.transport
        for missed in session.events[data["seq"] :]:
            await socket.send_json(missed)
        await session.dispatch("RESUMED", {})
        self.resumes += 1

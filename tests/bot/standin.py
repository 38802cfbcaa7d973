"""Just enough of Discord's REST API and gateway, on loopback, for `keeper run` to log in and connect.

As a script, it checks that the given Python's installed Keeper starts, migrates and stops on SIGTERM.
"""

import asyncio
import json
import os
import signal
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

TOKEN = "right-token"
USER = {"id": "42", "username": "Keeper", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "42", "name": "Keeper", "description": "", "icon": None, "owner": USER, "verify_key": ""}
LAUNCH = "from bot.cli import app; app(['run'])"


def answer(body, status=200):
    # discord.py reads JSON only when the type has no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


class StandIn:
    def __init__(self):
        self.connected = asyncio.Event()
        self.commands = []
        self.intents = None

    async def rest(self, request):
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        if request.path.endswith("/gateway/bot"):
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return answer({"url": f"ws://{request.host}/gateway", "shards": 1, "session_start_limit": limit})
        if request.path.endswith("/commands"):
            self.commands = await request.json()
            return answer([])
        application = APPLICATION | {"bot_public": True, "bot_require_code_grant": False}
        return answer(application if "applications" in request.path else USER)

    async def gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for message in socket:
            if (payload := message.json())["op"] == 2:
                self.intents = payload["d"]["intents"]
                self.connected.set()
        return socket


@asynccontextmanager
async def keeper_process(python, folder, **settings):
    standin, app = StandIn(), web.Application()
    app.add_routes([web.get("/gateway", standin.gateway), web.route("*", "/{path:.*}", standin.rest)])
    runner = web.AppRunner(app, shutdown_timeout=1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    environment = {
        key: value for key, value in os.environ.items() if key not in ("DISCORD_TOKEN", "DATABASE_URL")
    }
    local = {"DISCORD_API_URL": f"http://127.0.0.1:{runner.addresses[0][1]}", "HEALTH_FILE": "health"}
    process = await asyncio.create_subprocess_exec(
        *(python, "-c", LAUNCH),
        cwd=folder,
        env=environment | settings | local,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        async with asyncio.timeout(60):
            yield standin, process
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
        await runner.cleanup()


async def start_and_stop(python, folder):
    async with keeper_process(python, folder, DISCORD_TOKEN=TOKEN) as (standin, process):
        await standin.connected.wait()
        process.send_signal(signal.SIGTERM)
        output = (await process.communicate())[0].decode()
    assert process.returncode == 0 and "Traceback" not in output, output
    assert (Path(folder) / "data" / "keeper.db").stat().st_size
    return standin, output


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(start_and_stop(os.path.abspath(sys.argv[1]), scratch))
    print("keeper run started, migrated and stopped cleanly")

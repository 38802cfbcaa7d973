"""A stand-in for Discord on loopback, with people to use it and real Keeper processes to connect to it."""

import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from tests.wire import payloads
from tests.wire.gateway import Gateway
from tests.wire.rest import Exchange, Rest

TOKEN = "right-token"
PATIENCE = 120
NOT_INHERITED = ("DISCORD_", "DATABASE_", "SHARD", "METRICS_", "LOG_", "HEALTH_")


async def until(condition, patience=PATIENCE, every=0.01):
    async with asyncio.timeout(patience):
        while not (found := condition()):  # noqa: ASYNC110 - some conditions are another process's files
            await asyncio.sleep(every)
    return found


class Process:
    def __init__(self, child, log):
        self.child, self._log = child, log

    @property
    def output(self):
        return self._log.read_text()

    async def ended(self):
        return await asyncio.wait_for(self.child.wait(), PATIENCE)

    async def stop(self, how=signal.SIGTERM):
        self.child.send_signal(how)
        return await self.ended()


class StandIn:
    def __init__(self, folder, python):
        self.folder, self._python = Path(folder), python
        self.database = self.folder / "data" / "keeper.db"
        self.gateway, self.rest = Gateway(TOKEN), Rest(TOKEN)
        self.processes = []
        self.url = None
        self.sent = 0

    async def launch(self, command="run", **settings):
        """Start `keeper`. No setting can point it anywhere but here."""
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(NOT_INHERITED)}
        chosen = {"DISCORD_TOKEN": TOKEN, "HEALTH_FILE": "health"} | settings
        log = self.folder / f"keeper-{len(self.processes)}.log"
        with log.open("w") as output:
            child = await asyncio.create_subprocess_exec(
                *(self._python, "-c", f"from bot.cli import app; app([{command!r}])"),
                cwd=self.folder,
                env=inherited | chosen | {"DISCORD_API_URL": self.url},
                stdout=output,
                stderr=output,
            )
        self.processes.append(Process(child, log))
        return self.processes[-1]

    async def start(self, **settings):
        """Launch `keeper run` and wait until it is on the gateway."""
        before, process = len(self.gateway.identified), await self.launch(**settings)
        await until(lambda: len(self.gateway.identified) > before or process.child.returncode is not None)
        assert process.child.returncode is None, process.output
        return process

    def _exchange(self, user, guild, channel, what):
        payload = payloads.interaction(next(self.rest.ids), user, guild, channel) | what
        exchange = self.rest.exchanges[payload["token"]] = Exchange(payload, user, guild, channel)
        return exchange

    def slash(self, user, guild, channel, command, /, **options):
        return self._exchange(user, guild, channel, payloads.slash(command, options))

    def click(self, user, guild, message, control, *values):
        channel, what = int(message["channel_id"]), payloads.click(dict(message), control, values)
        exchange = self._exchange(user, None if channel == user else guild, channel, what)
        exchange.original = message
        return exchange

    def submit(self, opened, answers):
        what = payloads.submit(dict(opened.original), opened.form, answers)
        exchange = self._exchange(opened.user, opened.guild, opened.channel, what)
        exchange.original = opened.original
        return exchange

    async def send(self, exchange):
        self.sent += 1
        await self.gateway.dispatch(exchange.guild, "INTERACTION_CREATE", exchange.payload)

    async def ask(self, exchange):
        await self.send(exchange)
        await until(lambda: exchange.answered)
        return exchange


@asynccontextmanager
async def stand_in(folder, python=sys.executable):
    discord = StandIn(folder, python)
    app = web.Application(middlewares=[discord.rest.gate])
    app.add_routes([web.get("/gateway", discord.gateway.serve), *discord.rest.routes()])
    runner = web.AppRunner(app, shutdown_timeout=1, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    discord.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield discord
    finally:
        for process in discord.processes:
            if process.child.returncode is None:
                await process.stop(signal.SIGKILL)
        await runner.cleanup()

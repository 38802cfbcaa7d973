"""The `keeper` command, in a new process each time."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread, Timer

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import create_async_engine

from benchmarks.standin import BOT
from benchmarks.sweep.campaigns import Size
from benchmarks.sweep.figures import Case, Figures
from bot.store.database import async_url

ROOT = Path(__file__).parents[2]
MOST_SECONDS = 300
POSTGRES = "KEEPER_TEST_POSTGRES"
_READY = {"run": "Keeper is running", "demo": "The demo is at"}
"""These run until they are stopped, so they are timed until they say this."""


class _Login(BaseHTTPRequestHandler):
    """One answer holds all that logging in asks for. The gateway that it names is this server too."""

    def do_GET(self) -> None:
        user = {"id": str(BOT), "username": "Keeper", "discriminator": "0", "avatar": None}
        blank = dict.fromkeys(
            ("name", "description", "icon", "verify_key", "bot_public", "bot_require_code_grant")
        )
        gateway = {"url": f"ws://{self.headers['Host']}", "shards": 1, "session_start_limit": {}}
        self._answer(user | blank | gateway | {"owner": user})

    def do_PUT(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self._answer([])

    def _answer(self, body: object) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _login_server() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Login) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def _empty_postgres(server: str) -> Iterator[str]:
    async def execute(statement: str) -> None:
        engine = create_async_engine(async_url(server), isolation_level="AUTOCOMMIT")
        async with engine.connect() as connection:
            await connection.execute(sa.text(statement))
        await engine.dispose()

    name = f"keeper_sweep_{secrets.token_hex(8)}"
    asyncio.run(execute(f"create database {name}"))
    try:
        yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        asyncio.run(execute(f"drop database {name}"))


def _seconds(arguments: list[str], folder: str, settings: dict[str, str]) -> float:
    """Raises if the command fails."""
    command = [sys.executable, "-c", "from bot.cli import app; app()", *arguments]
    kept = {key: value for key, value in os.environ.items() if key in ("PATH", "HOME", "LANG", "SYSTEMROOT")}
    environment = kept | settings | {"PYTHONPATH": str(ROOT), "TMPDIR": folder}
    ready, last, start = _READY.get(arguments[0]), "", time.perf_counter()
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        limit = Timer(MOST_SECONDS, process.kill)
        limit.start()
        try:
            for last in process.stdout or ():
                if ready and ready in last:
                    return time.perf_counter() - start
            if process.wait() or ready:
                raise ChildProcessError(last.strip())
            return time.perf_counter() - start
        finally:
            limit.cancel()
            process.kill()


def command_lines(database: Path, size: Size, seed: int) -> dict[Case, list[str]]:
    """In an order that works. Those that read a database get the settlement's."""
    backup = str(database.with_suffix(".backup"))
    lines = {
        Case("keeper", "--help"): [],
        Case("keeper", "health"): [],
        Case("keeper", "check"): [str(ROOT / "tables/packs/hundred_events.toml")],
        Case("keeper", "backup"): [backup],
        Case("keeper", "restore"): [backup, "--replace"],
        Case("keeper", "move-database"): [],
        Case("keeper", "run", "until logged in"): [],
        Case("keeper", "demo", "until served"): ["--no-browser"],
    }
    for rules, share in {"settlement": 1, "domains": 10, "both": 10}.items():
        phases = max(size.phases // share, 1)
        lines[Case("keeper", "simulate", rules)] = [
            f"--rules={rules}",
            f"--phases={phases}",
            f"--seed={seed}",
        ]
    return lines


def time_cli(database: Path, lines: dict[Case, list[str]], figures: Figures) -> None:
    for case, arguments in lines.items():
        if case.name == "move-database" and not os.environ.get(POSTGRES):
            figures.excused[case] = f"it needs a server in {POSTGRES}, which .ci/postgres starts"
        elif case.name == "demo" and not find_spec("simcord"):
            figures.excused[case] = "it needs the demo extra"
        else:
            try:
                seconds = _time_one(database, [case.name, *arguments])
            except ChildProcessError as error:
                figures.crashes.append(f"{case}: {error}")
            else:
                figures.seconds[case].append(seconds)


def _time_one(database: Path, arguments: list[str]) -> float:
    with TemporaryDirectory() as folder, _login_server() as discord, ExitStack() as stack:
        if arguments[0] == "move-database":
            arguments = [*arguments, stack.enter_context(_empty_postgres(os.environ[POSTGRES]))]
        health = Path(folder, "health")
        health.touch()
        settings = {"DATABASE_URL": f"sqlite:///{database}", "HEALTH_FILE": str(health)}
        return _seconds(arguments, folder, settings | {"DISCORD_API_URL": discord, "DISCORD_TOKEN": "none"})

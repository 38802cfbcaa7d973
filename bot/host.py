"""Running the bot as a process: logging in, saying what went wrong, and stopping on a signal."""

import asyncio
import signal
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime

import aiohttp
import discord
from alembic.util import CommandError
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidRequestError
from yarl import URL

from bot.app import create_bot
from bot.chores import keep_backups, keep_watch
from bot.metrics import Metrics
from bot.settings import Settings
from bot.store.backups import BackupProblem, back_up_before_upgrade, sqlite_file
from bot.workers.allowance import Pace

TOKEN_HELP = (
    "Open https://discord.com/developers/applications, choose your application, then Bot > Reset Token.\n"
    "Put the token in DISCORD_TOKEN, in the environment or in a .env file. `keeper demo` needs no token."
)


class CannotStart(Exception):
    """Something that the host can put right. The message says how."""


async def serve(settings: Settings) -> None:
    token = settings.discord_token.get_secret_value().strip()
    if not token:
        raise CannotStart(f"DISCORD_TOKEN is not set.\n{TOKEN_HELP}")
    try:
        await _run(token, settings)
    except discord.LoginFailure:
        raise CannotStart(f"Discord refused the token in DISCORD_TOKEN.\n{TOKEN_HELP}") from None
    except (aiohttp.ClientError, discord.GatewayNotFound, discord.DiscordServerError) as error:
        raise CannotStart(f"Could not reach Discord ({error}). Check the network and start again.") from None
    except ModuleNotFoundError:
        raise CannotStart('PostgreSQL needs an extra. In the checkout: pip install ".[postgres]"') from None
    except (ArgumentError, InvalidRequestError) as error:
        examples = "sqlite:///data/keeper.db or postgresql://keeper@HOST/keeper"
        raise CannotStart(f"DATABASE_URL is not usable ({error}). Write it like {examples}") from None
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise CannotStart(f"Could not open the database ({cause}). Check DATABASE_URL.") from None
    except BackupProblem as problem:
        raise CannotStart(f"The database must be backed up before it is upgraded, but {problem}") from None
    except CommandError:
        raise CannotStart(
            "The database is from a newer Keeper. Upgrade Keeper; nothing was changed."
        ) from None


def _metrics(settings: Settings) -> Metrics | None:
    try:
        return Metrics(settings.metrics_address, settings.metrics_port) if settings.metrics_port else None
    except OSError as error:
        raise CannotStart(f"Could not serve metrics on METRICS_PORT ({error.strerror}).") from None


async def _run(token: str, settings: Settings) -> None:
    discord.http.Route.BASE = str(settings.discord_api_url).rstrip("/")
    stop = asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        # Windows has no such handlers; there Ctrl+C cancels this task, which also closes the bot.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    async with create_bot(settings.database_url, settings.shard_count, settings.shards) as bot:
        # Before logging in, so that a restart loop on a bad database never reaches Discord.
        if database := sqlite_file(settings.database_url):
            back_up_before_upgrade(database, datetime.now(UTC))
        await bot.campaigns.store.open()
        bot.pace, metrics = Pace(), _metrics(settings)
        bot.observe = metrics.observe if metrics else None
        await bot.login(token)
        # Given a shard count, discord.py would not ask where the gateway is.
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL((await bot.http.get_bot_gateway())[1])
        print(f"Keeper is running. Invite it to a server with:\n{bot.invite_url}", flush=True)
        connection = asyncio.create_task(bot.connect())
        duties = [stop.wait(), keep_watch(bot, settings.health_file, metrics)]
        duties += [keep_backups(database)] if database else []
        chores = [asyncio.create_task(each) for each in duties]
        await asyncio.wait((connection, *chores), return_when=asyncio.FIRST_COMPLETED)
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
        settings.health_file.unlink(missing_ok=True)
        if connection.done():
            connection.result()

"""Running the bot as a process: logging in, saying what went wrong, and stopping on a signal."""

import asyncio
import signal
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from textwrap import shorten

import aiohttp
import discord
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidRequestError
from yarl import URL

from bot.app import Keeper, create_bot
from bot.process import memory
from bot.process.chores import keep_backups, keep_watch
from bot.process.health import report_backups
from bot.process.metrics import Metrics
from bot.process.settings import Settings
from bot.store.backups import BackupProblem, LostDatabase, prepare_to_start, sqlite_file
from bot.store.database import NewerDatabase
from bot.workers.allowance import Pace

TOKEN_HELP = (
    "Open https://discord.com/developers/applications, choose your application, then Bot > Reset Token.\n"
    "Put the token alone after DISCORD_TOKEN= in a file named .env in this folder, or in the environment,\n"
    "which overrides the file. `keeper demo` needs no token."
)
TOKEN_REFUSED = f"Discord refused the token in DISCORD_TOKEN.\n{TOKEN_HELP}"
AUTHENTICATION_FAILED = 4004


class CannotStart(Exception):
    """Something that the host can put right. The message says how."""


async def serve(settings: Settings) -> None:
    token = settings.discord_token.get_secret_value().strip()
    if not token:
        raise CannotStart(f"DISCORD_TOKEN is not set.\n{TOKEN_HELP}")
    try:
        await _run(token, settings)
    except discord.LoginFailure:
        raise CannotStart(TOKEN_REFUSED) from None
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the gateway with code {error.code}. Check SHARD_COUNT and SHARDS."
        raise CannotStart(TOKEN_REFUSED if error.code == AUTHENTICATION_FAILED else closed) from None
    except (aiohttp.ClientError, discord.GatewayNotFound, discord.DiscordServerError) as error:
        raise CannotStart(f"Could not reach Discord ({error}). Check the network and start again.") from None
    except discord.HTTPException as error:
        # A proxy may answer with a whole page, and quote the request in it.
        answer = shorten(str(error).replace(token, "[hidden]"), 300)
        raise CannotStart(f"{settings.discord_api_url.host} answered {answer}") from None
    except ModuleNotFoundError:
        raise CannotStart('PostgreSQL needs an extra. In the checkout: pip install ".[postgres]"') from None
    except (ArgumentError, InvalidRequestError) as error:
        examples = "sqlite:///data/keeper.db or postgresql://keeper@HOST/keeper"
        raise CannotStart(f"DATABASE_URL is not usable ({error}). Write it like {examples}") from None
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        reason = str(cause) or "no answer"
        raise CannotStart(f"Could not open the database ({reason}). Check DATABASE_URL.") from None
    except (NewerDatabase, LostDatabase) as problem:
        raise CannotStart(str(problem)) from None
    except BackupProblem as problem:
        raise CannotStart(f"Could not open the database, or back it up for an upgrade. {problem}") from None


def _metrics(settings: Settings) -> Metrics | None:
    try:
        return Metrics(settings.metrics_address, settings.metrics_port) if settings.metrics_port else None
    except OSError as error:
        raise CannotStart(f"Could not serve metrics on METRICS_PORT ({error.strerror}).") from None


async def _log_in(bot: Keeper, token: str) -> None:
    await bot.login(token)
    # Given a shard count, discord.py would not ask where the gateway is.
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL((await bot.http.get_bot_gateway())[1])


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
            prepare_to_start(database, datetime.now(UTC), settings.start_afresh)
        await bot.campaigns.store.open()
        bot.pace, metrics = Pace(), _metrics(settings)
        bot.observe = metrics.observe if metrics else None
        stopping, login = asyncio.create_task(stop.wait()), asyncio.create_task(_log_in(bot, token))
        await asyncio.wait((stopping, login), return_when=asyncio.FIRST_COMPLETED)
        if login.cancel():
            return
        login.result()
        memory.settle()
        print(f"Keeper is running. Invite it to a server with:\n{bot.invite_url}", flush=True)
        connection = asyncio.create_task(bot.connect())
        chores = [stopping, asyncio.create_task(keep_watch(bot, settings.health_file, metrics))]
        if database:
            chores.append(asyncio.create_task(keep_backups(database, settings.health_file)))
        else:
            # A Keeper on SQLite may have left a complaint.
            report_backups(settings.health_file, "")
        await asyncio.wait((connection, *chores), return_when=asyncio.FIRST_COMPLETED)
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
        settings.health_file.unlink(missing_ok=True)
        if connection.done():
            connection.result()

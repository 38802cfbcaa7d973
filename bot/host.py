"""Running the bot as a process: logging in, saying what went wrong, and stopping on a signal."""

import asyncio
import logging
import signal
from contextlib import suppress
from pathlib import Path

import aiohttp
import discord
from alembic.util import CommandError
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidRequestError
from yarl import URL

from bot.app import Keeper, create_bot
from bot.health import BEAT_SECONDS
from bot.settings import Settings

TOKEN_HELP = (
    "Open https://discord.com/developers/applications, choose your application, then Bot > Reset Token.\n"
    "Put the token in DISCORD_TOKEN, in the environment or in a .env file. `keeper demo` needs no token."
)


log = logging.getLogger(__name__)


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
    except (ArgumentError, InvalidRequestError, ModuleNotFoundError):
        raise CannotStart("DATABASE_URL is not usable. Write it like sqlite:///data/keeper.db") from None
    except (DBAPIError, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise CannotStart(
            f"Could not open the database ({cause}). Check DATABASE_URL and its folder."
        ) from None
    except CommandError:
        raise CannotStart(
            "The database is from a newer Keeper. Upgrade Keeper; nothing was changed."
        ) from None


async def _keep_watch(bot: Keeper, health_file: Path) -> None:
    """Report good health, and take up whatever a process that has since died left due."""
    await bot.wait_until_ready()
    while True:
        bot.courier.sweep()
        bot.timekeeper.sweep()
        try:
            await bot.campaigns.store.oldest_orphan()
            if not any(shard.is_closed() for shard in bot.shards.values()):
                await asyncio.to_thread(health_file.touch)
        except Exception as error:
            log.warning("Unhealthy: %s", error)
        await asyncio.sleep(BEAT_SECONDS)


async def _run(token: str, settings: Settings) -> None:
    discord.http.Route.BASE = str(settings.discord_api_url).rstrip("/")
    stop = asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        # Windows has no such handlers; there Ctrl+C cancels this task, which also closes the bot.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    async with create_bot(settings.database_url, settings.shard_count, settings.shards) as bot:
        # Before logging in, so that a restart loop on a bad database never reaches Discord.
        await bot.campaigns.store.open()
        await bot.login(token)
        # Given a shard count, discord.py would not ask where the gateway is.
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL((await bot.http.get_bot_gateway())[1])
        print(f"Keeper is running. Invite it to a server with:\n{bot.invite_url}", flush=True)
        connection = asyncio.create_task(bot.connect())
        chores = [asyncio.create_task(each) for each in (stop.wait(), _keep_watch(bot, settings.health_file))]
        await asyncio.wait((connection, *chores), return_when=asyncio.FIRST_COMPLETED)
        for chore in chores:
            chore.cancel()
        settings.health_file.unlink(missing_ok=True)
        if connection.done():
            connection.result()

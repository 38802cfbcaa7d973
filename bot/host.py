"""Running the bot as a process: logging in, saying what went wrong, and stopping on a signal."""

import asyncio
import signal
from contextlib import suppress

import aiohttp
import discord
from alembic.util import CommandError
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidRequestError

from bot.app import create_bot
from bot.settings import Settings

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
        await _run(token, settings.database_url)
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


async def _run(token: str, database_url: str) -> None:
    bot, stop = create_bot(database_url), asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        # Windows has no such handlers; there Ctrl+C cancels this task, which also closes the bot.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    try:
        # Before logging in, so that a restart loop on a bad database never reaches Discord.
        await bot.campaigns.store.open()
        await bot.login(token)
        print(f"Keeper is running. Invite it to a server with:\n{bot.invite_url}", flush=True)
        connection, stopping = asyncio.create_task(bot.connect()), asyncio.create_task(stop.wait())
        await asyncio.wait((connection, stopping), return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if connection.done():
            connection.result()
    finally:
        await bot.close()

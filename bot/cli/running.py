"""Running the bot, and asking after it."""

import asyncio
import os
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from bot.cli.common import RulesOption, fail, say, settings


def run() -> None:
    """Connect to Discord with DISCORD_TOKEN, and print the invite link."""
    chosen = settings()

    import discord

    from bot.process.host import CannotStart, serve
    from bot.process.logs import set_up_logging

    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    # The database holds the seeds, so other users of the machine must not read it.
    os.umask(0o077)
    set_up_logging(chosen)
    try:
        asyncio.run(serve(chosen))
    except CannotStart as problem:
        fail(str(problem))


def health(
    backups: Annotated[bool, typer.Option(help="Also fail when the backups need attention.")] = True,
) -> None:
    """Exit with 0 if the Keeper on this machine is connected, its database answers and its backups work."""
    from bot.process.health import backups_complaint, complaint

    file = settings().health_file
    causes = [complaint(file)]
    if backups:
        causes.append(backups_complaint(file))
    if any(causes):
        fail("\n".join(filter(None, causes)))
    say("Healthy")


def demo(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Any free port if left out.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    rules: RulesOption = "settlement",
) -> None:
    """Play a sample campaign in a local browser page. Needs no token and saves nothing."""
    if find_spec("simcord") is None:
        fail('The demo needs an extra. In the checkout, run `make demo` or `pip install ".[demo]"`.')
    from simcord import SetupError

    from bot.demo import serve_demo

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(serve_demo(port, browser, rules))
    except SetupError as error:
        fail(f"The demo could not start: {error}. Leave out --port to use any free one.")

"""The `keeper` command. Each subcommand imports what it needs, so that the others start quickly."""

import asyncio
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated, Literal, NoReturn

import typer

app = typer.Typer(
    help="Runs a Penance campaign between its missions, in Discord.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


RulesOption = Annotated[
    Literal["settlement", "domains", "both"], typer.Option(help="Which rulebooks to play.")
]


def _fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


@app.command()
def run() -> None:
    """Connect to Discord with DISCORD_TOKEN, and print the invite link."""
    import discord

    from bot.host import CannotStart, serve
    from bot.settings import Settings

    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    discord.utils.setup_logging()
    try:
        asyncio.run(serve(Settings()))
    except CannotStart as problem:
        _fail(str(problem))


@app.command()
def demo(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Any free port if left out.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    rules: RulesOption = "settlement",
) -> None:
    """Play a sample campaign in a local browser page. Needs no token and saves nothing."""
    if find_spec("simcord") is None:
        _fail('The demo needs an extra. In the checkout, run `make demo` or `pip install ".[demo]"`.')
    from bot.demo import serve_demo

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_demo(port, browser, rules))


@app.command()
def simulate(
    phases: Annotated[int, typer.Option(min=1, max=10_000, help="How many phases or months to play.")] = 20,
    seed: Annotated[int, typer.Option(help="The same seed plays the same campaign.")] = 1,
    rules: RulesOption = "settlement",
) -> None:
    """Play a campaign through the real engine, with no Discord, and print it."""
    from bot.chronicle import narrate
    from engine.campaign.state import load_rulebooks

    # As UTF-8 whatever the locale, since every roll shows a die.
    for line in narrate(load_rulebooks(), seed, phases, rules):
        sys.stdout.buffer.write(f"{line}\n".encode())

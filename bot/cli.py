"""The `keeper` command. Each subcommand imports what it needs, so that the others start quickly."""

import asyncio
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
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


def _say(line: str) -> None:
    """As UTF-8 whatever the locale, since every roll shows a die."""
    sys.stdout.buffer.write(f"{line}\n".encode())


def _packs(given: list[str], table: str = "") -> tuple[str, ...]:
    """The checked text of each, laid over those before it. One that is no file may be Keeper's own."""
    from engine.core.errors import Refusal
    from engine.core.names import search
    from engine.packs.checking import check
    from engine.packs.document import MAX_BYTES, check_size
    from engine.packs.files import read_file
    from engine.packs.library import supplied

    texts: tuple[str, ...] = ()
    for name in given:
        path, own = Path(name), search(name, supplied(), str)
        try:
            if own and not path.exists():
                text = supplied()[own[0]]
            else:
                check_size(path.stat().st_size)
                with path.open("rb") as file:
                    text = read_file(file.read(MAX_BYTES + 1), path.name, texts, table)[1]
            check(text, texts)
        except OSError as error:
            _fail(f"{name}: {error.strerror}")
        except Refusal as refusal:
            _fail(f"{name}: {refusal}")
        texts += (text,)
    return texts


@app.command()
def check(
    file: Annotated[str, typer.Argument(help="A pack as TOML, or a roll table as CSV.")],
    table: Annotated[str, typer.Option(help="For a CSV: the table that it replaces.")] = "",
    over: Annotated[list[str] | None, typer.Option(help="A pack that it builds on. Can be repeated.")] = None,
) -> None:
    """Check a pack as /pack add would, and say what it changes."""
    from engine.packs.preview import changes

    texts = _packs([*(over or ()), file], table)
    for line in ("The pack is good.", *changes(texts[:-1], texts)):
        _say(line)


@app.command()
def simulate(
    phases: Annotated[int, typer.Option(min=1, max=10_000, help="How many phases or months to play.")] = 20,
    seed: Annotated[int, typer.Option(help="The same seed plays the same campaign.")] = 1,
    rules: RulesOption = "settlement",
    pack: Annotated[
        list[str] | None, typer.Option(help="A pack's file, or `hundred`. Can be repeated.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, max=100_000, help="Above 1, report figures and no story.")] = 1,
    plot: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write a chart of the runs to this PNG.")
    ] = None,
) -> None:
    """Play campaigns through the real engine, with no Discord. Packs and many runs compare rules."""
    from bot.chronicle import narrate
    from engine.core.errors import Refusal
    from engine.packs.library import compiled

    texts = _packs(pack or [])
    if plot and not plot.parent.is_dir():
        _fail(f"{plot.parent} is not a folder, so the chart could not be written.")
    try:
        if runs > 1 or plot:
            _compare(texts, rules, phases, range(seed, seed + runs), plot)
            return
        for line in narrate(compiled(texts), seed, phases, rules):
            _say(line)
    except Refusal as refusal:
        _fail(f"The simulated players are stuck under these rules: {refusal}")


def _compare(
    texts: tuple[str, ...], rules: RulesOption, phases: int, seeds: range, plot: Path | None
) -> None:
    from bot import balance

    plans: dict[str, tuple[str, ...]] = {"As printed": (), **({"With the packs": texts} if texts else {})}
    with typer.progressbar(
        length=len(seeds) * len(plans), label="Playing", file=sys.stderr, show_pos=True
    ) as bar:
        results = balance.play_all(plans, rules, phases, seeds, bar.update)
    for line in (f"{len(seeds):,} campaigns of {phases} phases\n", *balance.report(results, rules)):
        _say(line)
    if plot:
        from bot.workers.charts import draw

        plot.write_bytes(draw(balance.chart(results, rules)))

"""Trying the rules, and packs, with no Discord."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import RulesOption, fail, say


def _packs(given: list[str], table: str = "") -> tuple[str, ...]:
    """The checked text of each, laid over those before it. One that is no file may be Keeper's own."""
    from engine.core.errors import Refusal
    from engine.core.names import search
    from engine.packs.checks.checking import check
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
            fail(f"{name}: {error.strerror}")
        except Refusal as refusal:
            fail(f"{name}: {refusal}")
        texts += (text,)
    return texts


def check(
    file: Annotated[str, typer.Argument(help="A pack as TOML, or a roll table as CSV.")],
    table: Annotated[str, typer.Option(help="For a CSV: the table that it replaces.")] = "",
    over: Annotated[list[str] | None, typer.Option(help="A pack that it builds on. Can be repeated.")] = None,
) -> None:
    """Check a pack as /pack add would, and say what it changes."""
    from engine.packs.preview import changes

    texts = _packs([*(over or ()), file], table)
    for line in ("The pack is good.", *changes(texts[:-1], texts)):
        say(line)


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
    from bot.cli.chronicle import narrate
    from engine.core.errors import Refusal
    from engine.packs.library import compiled

    texts = _packs(pack or [])
    if plot and not plot.parent.is_dir():
        fail(f"{plot.parent} is not a folder, so the chart could not be written.")
    try:
        if runs > 1 or plot:
            _compare(texts, rules, phases, range(seed, seed + runs), plot)
            return
        for line in narrate(compiled(texts), seed, phases, rules):
            say(line)
    except Refusal as refusal:
        fail(f"The simulated players are stuck under these rules: {refusal}")


def _compare(
    texts: tuple[str, ...], rules: RulesOption, phases: int, seeds: range, plot: Path | None
) -> None:
    from bot.cli import balance

    plans: dict[str, tuple[str, ...]] = {"As printed": (), **({"With the packs": texts} if texts else {})}
    with typer.progressbar(
        length=len(seeds) * len(plans), label="Playing", file=sys.stderr, show_pos=True
    ) as bar:
        results = balance.play_all(plans, rules, phases, seeds, bar.update)
    for line in (f"{len(seeds):,} campaigns of {phases} phases\n", *balance.report(results, rules)):
        say(line)
    if plot:
        from bot.workers.charts import draw

        plot.write_bytes(draw(balance.chart(results, rules)))

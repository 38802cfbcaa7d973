"""The sweep reaches everything that a user can ask for. Its figures are no concern here."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from benchmarks.sweep import examples, table
from benchmarks.sweep.campaigns import BOOKS, SIZES, build
from benchmarks.sweep.cli import command_lines, time_cli
from benchmarks.sweep.figures import Figures
from benchmarks.sweep.interactions import time_interactions
from bot.workers import jobs

SEED = 1


def test_the_sweep_covers_every_command_suggestion_and_click(tmp_path, monkeypatch):
    # The same dice on every run.
    monkeypatch.setattr("secrets.token_bytes", bytes)
    # Less of the same, to keep it quick.
    monkeypatch.setattr(jobs, "FUTURES", 2)
    monkeypatch.setattr(examples, "VARIED", {"act"})
    monkeypatch.setattr(examples, "DOMAINS", [e for e in examples.DOMAINS if e not in examples.EITHER])
    size, figures, database = SIZES[0], Figures(), tmp_path / "cli.db"
    build(database, "settlement", size, SEED)
    one_of_each = dict({line[0].name: line for line in command_lines(database, size, SEED).items()}.values())
    with ThreadPoolExecutor() as pool:
        commands = pool.submit(time_cli, database, one_of_each, figures)
        for book in BOOKS:
            build(tmp_path / book, book, size, SEED)
            asyncio.run(time_interactions(tmp_path / book, book, size, SEED, 1, figures))
        commands.result()
    results = table.summary(SEED, {"usual": figures, "large": figures})
    assert (results["missing"], results["crashed"], results["stuck"]) == ([], [], [])
    assert "slash campaign create" in "\n".join(table.lines(results))

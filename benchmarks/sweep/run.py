"""The whole sweep."""

import asyncio
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.ratios import BUILD
from benchmarks.sweep import table
from benchmarks.sweep.campaigns import BOOKS, SIZES, build
from benchmarks.sweep.cli import command_lines, time_cli
from benchmarks.sweep.figures import Figures
from benchmarks.sweep.interactions import time_interactions

REPEATS = 3


def sweep(seed: int) -> dict[str, Any]:
    """Print the table and return its figures. It starts processes, so call it under a `__main__` guard."""
    print("\nPlaying the sweep's campaigns", flush=True)
    figures = {size.name: Figures() for size in SIZES}
    with TemporaryDirectory(dir=BUILD) as folder:
        files = {
            (size, book): Path(folder, f"{size.name}-{book}.db").resolve() for size in SIZES for book in BOOKS
        }
        # All are played first, so that nothing else runs while anything is timed.
        with ProcessPoolExecutor(len(BOOKS), get_context("spawn")) as pool:
            for built in [
                pool.submit(build, files[size, book], book, size, seed) for size, book in reversed(files)
            ]:
                built.result()
        for size in SIZES:
            print(f"Timing the {size.name} size", flush=True)
            for book in BOOKS:
                asyncio.run(
                    time_interactions(files[size, book], book, size, seed, REPEATS, figures[size.name])
                )
            database = files[size, "settlement"]
            time_cli(database, command_lines(database, size, seed), figures[size.name])
    results = table.summary(seed, figures)
    print(*table.lines(results), sep="\n")
    return results

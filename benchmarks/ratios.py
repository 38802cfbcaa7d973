"""The ratios, each side measured in turn with the other, and the figures behind them."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from benchmarks import baseline, crowds, dice, months, phases, simulation
from benchmarks.stalls.meter import Stall

T = TypeVar("T")
BUILD = Path("build")
BASELINE_SECONDS = 2
WORLDS = 4, 40
_MEBIBYTE = 2**20


class Comparison(NamedTuple):
    key: str
    unit: str
    measured: float
    against: float
    target: float | None = None
    at_most: bool = False

    @property
    def ratio(self) -> float:
        return round(self.measured / self.against, 2)

    def __str__(self) -> str:
        figures = f"{self.key:22}{self.measured:10,.1f}{self.against:10,.1f}{self.ratio:7.2f}"
        if self.target is None:
            return f"{figures}{'':16}{self.unit}"
        met = self.ratio <= self.target if self.at_most else self.ratio >= self.target
        verdict = f"{'≤' if self.at_most else '≥'} {self.target:g} {'met' if met else 'MISSED'}"
        return f"{figures}  {verdict:14}{self.unit}"


HEADING = f"{'':22}{'Measured':>10}{'Against':>10}{'Ratio':>7}  Target"


@contextmanager
def _new_file() -> Iterator[str]:
    with TemporaryDirectory(dir=BUILD) as folder:
        yield f"{folder}/bench.db"


def _on_new_database(work: Callable[[str, int], Coroutine[Any, Any, T]], seed: int) -> T:
    with _new_file() as path:
        return asyncio.run(work(f"sqlite:///{path}", seed))


def _baseline(campaigns: int) -> float:
    with _new_file() as path:
        return asyncio.run(baseline.rate(campaigns, path, BASELINE_SECONDS))


def _medians(seed: int, one_round: Callable[[int], tuple[float, ...]]) -> list[float]:
    rounds = [one_round(seed + 1000 * number) for number in range(phases.ROUNDS)]
    return [median(each) for each in zip(*rounds, strict=True)]


def _pace(key: str, target: float, seed: int) -> Comparison:
    def one_round(seed: int) -> tuple[float, float]:
        pace = _on_new_database(lambda url, seed: phases.pace(phases.CASES[key], url, seed), seed)
        return pace.commands_a_second, _baseline(phases.CASES[key])

    ours, theirs = _medians(seed, one_round)
    return Comparison(key, "commands a second, against the baseline's", ours, theirs, target)


def _simulation(seed: int) -> Iterator[Comparison]:
    kinds = simulation.whole_phases, simulation.many_runs, simulation.futures
    alone, runs, futures, theirs = _medians(seed, lambda seed: (*(k(seed) for k in kinds), _baseline(1)))
    yield Comparison("simulation", "whole phases a second, against baseline commands", alone, theirs, 4)
    yield Comparison("simulation_all_cores", "the same with --runs", runs, theirs)
    yield Comparison("simulation_forecast", "the same for /forecast, which takes no actions", futures, theirs)


def _month(seed: int) -> Comparison:
    def seconds(domains: int) -> float:
        with _new_file() as path:
            return sum(asyncio.run(months.seconds(domains, path)))

    small, large = _medians(seed, lambda _: tuple(map(seconds, WORLDS)))
    return Comparison(
        "domain_scaling", "ms a month, 40 domains against 4", 1000 * large, 1000 * small, 12, True
    )


def _memory(seed: int) -> Comparison:
    with _new_file() as path, ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        few, many = fresh.submit(crowds.resident_after_few_and_many, f"sqlite:///{path}", seed).result()
    unit = "MiB after 10,000 campaigns, against 100"
    return Comparison("memory", unit, many / _MEBIBYTE, few / _MEBIBYTE, 1.3, True)


def comparisons(seed: int) -> Iterator[Comparison]:
    yield _pace("one_campaign", 2, seed)
    yield _pace("many_campaigns", 10, seed)
    ours, theirs = _medians(seed, lambda seed: (dice.keeper(seed), dice.package()))
    yield Comparison("dice", "rolls a second, against d20's", ours, theirs, 2)
    yield from _simulation(seed)
    early, late = _on_new_database(phases.early_and_late, seed)
    yield Comparison(
        "long_campaign", "ms a command, phase 200 against 2", 1000 * late, 1000 * early, 1.3, True
    )
    idle, loaded = _on_new_database(crowds.idle_and_loaded, seed)
    yield Comparison(
        "under_load", "ms at p99 beside charts, against idle", 1000 * loaded, 1000 * idle, 3, True
    )
    yield _memory(seed)
    yield _month(seed)


def stall(stalls: list[Stall]) -> Iterator[Comparison]:
    command = 1000 / median(_baseline(1) for _ in range(phases.ROUNDS))
    clock, cpu = max(each.clock for each in stalls), max(each.cpu for each in stalls)
    yield Comparison(
        "stall", "ms of the longest stall, against a baseline command", 1000 * clock, command, 20, True
    )
    yield Comparison(
        "stall_cpu", "the same in CPU time, which other programs add less to", 1000 * cpu, command
    )


def bursts(seed: int) -> dict[str, crowds.Burst]:
    with _new_file() as path:
        theirs = asyncio.run(baseline.burst(crowds.BURST, path))
    return {"keeper": _on_new_database(crowds.burst, seed), "baseline": crowds.tally(theirs, max(theirs))}

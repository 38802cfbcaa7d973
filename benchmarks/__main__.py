"""`make bench`: prints every figure, and writes them all to build/bench.json."""

import json
import secrets
import sys
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import typer

from benchmarks import crowds, ratios
from benchmarks.stalls import run as stalls
from benchmarks.stalls.scenes import SCENES
from benchmarks.sweep.run import sweep
from bot.process import memory
from engine.campaign.state import load_campaign_rules


def _record(comparisons: Iterable[ratios.Comparison], results: dict[str, Any]) -> None:
    print(f"\n{ratios.HEADING}")
    for each in comparisons:
        print(each, flush=True)
        results["ratios"][each.key] = each.ratio
        results["figures"][each.key] = each._asdict()


def _ratios(seed: int, results: dict[str, Any]) -> None:
    _record(ratios.comparisons(seed), results)
    print(f"\nA burst of {crowds.BURST:,} commands")
    bursts = ratios.bursts(seed)
    for name, burst in bursts.items():
        within = f"within {crowds.ACKNOWLEDGE_SECONDS} s, the last after {burst.slowest:.1f} s"
        print(
            f"{name.title():10}{burst.in_time:6,} acknowledged {within}; all done in {burst.finished:.1f} s"
        )
    results["burst"] = {name: burst._asdict() for name, burst in bursts.items()}


def _stalls(seed: int, scenes: list[str], results: dict[str, Any]) -> bool:
    """Whether nothing crashed."""
    print(f"\n{stalls.HEADING}")
    played = []
    for result in stalls.results(scenes, seed, ratios.BUILD):
        print(*stalls.lines(result), sep="\n", flush=True)
        played.append(result)
    results["stalls"] = {
        result.scene: {case: stall._asdict() for case, stall in result.stalls.items()} for result in played
    }
    _record(ratios.stall([stall for result in played for stall in result.stalls.values()]), results)
    return not any(result.crashes for result in played)


def main(
    seed: Annotated[int | None, typer.Option(help="Begin from the same campaigns as an earlier run.")] = None,
    only: Annotated[
        Literal["ratios", "stalls", "sweep"] | None,
        typer.Option(help="Run one part. The ratios include the stalls."),
    ] = None,
    scene: Annotated[str, typer.Option(help="Of the stalls, only the scenes whose name holds this.")] = "",
) -> None:
    scenes = [name for name in SCENES if scene in name]
    if not scenes:
        sys.exit(f"The scenes are: {'; '.join(SCENES)}.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    print(f"Seed {seed}")
    ratios.BUILD.mkdir(exist_ok=True)
    load_campaign_rules()
    # As `keeper run` does. The baseline runs in this process, and so gains from it too.
    memory.settle()
    results: dict[str, Any] = {"seed": seed, "ratios": {}, "figures": {}}
    sound = True
    try:
        if only in (None, "ratios"):
            _ratios(seed, results)
        if only != "sweep":
            sound = _stalls(seed, scenes, results)
        if only in (None, "sweep"):
            swept = results["sweep"] = sweep(seed)
            sound = sound and not (swept["crashed"] or swept["missing"])
    finally:
        (ratios.BUILD / "bench.json").write_text(json.dumps(results, indent=2))
    if not sound:
        sys.exit("Mend what crashed, and give what is missing an example in benchmarks/sweep.")


if __name__ == "__main__":
    typer.run(main)

"""`make bench`: prints every figure, and writes them all to build/bench.json."""

import json
import secrets
import sys
from typing import Annotated, Any, Literal

import typer

from benchmarks import crowds, ratios
from benchmarks.sweep.run import sweep
from bot import memory
from engine.campaign.state import load_rulebooks


def _ratios(seed: int) -> dict[str, Any]:
    results: dict[str, Any] = {"ratios": {}, "figures": {}}
    print(f"\n{ratios.HEADING}")
    for each in ratios.comparisons(seed):
        print(each, flush=True)
        results["ratios"][each.key] = each.ratio
        results["figures"][each.key] = each._asdict()
    print(f"\nA burst of {crowds.BURST:,} commands")
    bursts = ratios.bursts(seed)
    for name, burst in bursts.items():
        within = f"within {crowds.ACKNOWLEDGE_SECONDS} s, the last after {burst.slowest:.1f} s"
        print(
            f"{name.title():10}{burst.in_time:6,} acknowledged {within}; all done in {burst.finished:.1f} s"
        )
    return results | {"burst": {name: burst._asdict() for name, burst in bursts.items()}}


def main(
    seed: Annotated[int | None, typer.Option(help="Begin from the same campaigns as an earlier run.")] = None,
    only: Annotated[Literal["ratios", "sweep"] | None, typer.Option(help="Run one half.")] = None,
) -> None:
    seed = secrets.randbelow(10**6) if seed is None else seed
    print(f"Seed {seed}")
    ratios.BUILD.mkdir(exist_ok=True)
    load_rulebooks()
    # As `keeper run` does. The baseline runs in this process, and so gains from it too.
    memory.settle()
    results = {"seed": seed} | (_ratios(seed) if only != "sweep" else {})
    saved = ratios.BUILD / "bench.json"
    saved.write_text(json.dumps(results, indent=2))
    if only != "ratios":
        swept = sweep(seed)
        saved.write_text(json.dumps(results | {"sweep": swept}, indent=2))
        if swept["crashed"] or swept["missing"]:
            sys.exit("Mend what crashed, and give what is missing an example in benchmarks/sweep.")


if __name__ == "__main__":
    typer.run(main)

"""`make bench`: prints every figure, and writes them all to build/bench.json."""

import json
import secrets
from typing import Annotated, Any

import typer

from benchmarks import crowds, ratios
from bot import memory
from engine.campaign.state import load_rulebooks


def main(
    seed: Annotated[
        int | None, typer.Option(help="Repeat a run's campaigns. Otherwise they are new.")
    ] = None,
) -> None:
    seed = secrets.randbelow(10**6) if seed is None else seed
    ratios.BUILD.mkdir(exist_ok=True)
    load_rulebooks()
    # As `keeper run` does. The baseline runs in this process, and so gains from it too.
    memory.settle()
    results: dict[str, Any] = {"seed": seed, "ratios": {}, "figures": {}}
    print(f"Seed {seed}\n\n{ratios.HEADING}")
    for each in ratios.comparisons(seed):
        print(each, flush=True)
        results["ratios"][each.key] = each.ratio
        results["figures"][each.key] = each._asdict()

    print(f"\nA burst of {crowds.BURST:,} commands")
    bursts = ratios.bursts(seed)
    for name, burst in bursts.items():
        within = f"within {crowds.ACKNOWLEDGE_SECONDS} s, the last after {burst.slowest:.1f} s"
        print(f"{name.title():10}{burst.in_time:6,} acknowledged {within}", flush=True)
    results["burst"] = {name: burst._asdict() for name, burst in bursts.items()}
    (ratios.BUILD / "bench.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)

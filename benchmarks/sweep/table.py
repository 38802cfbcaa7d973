"""The sweep's figures, as plain data and as text."""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import Any

from benchmarks.sweep.figures import Figures, everything


def summary(seed: int, sizes: dict[str, Figures]) -> dict[str, Any]:
    """The sizes come smallest first, and the ratio is of the last two."""
    *_, usual, large = sizes
    rows: list[dict[str, Any]] = []
    for case in sorted({case for figures in sizes.values() for case in figures.seconds}):
        samples = {name: each.seconds[case] for name, each in sizes.items() if case in each.seconds}
        ms = {name: round(1000 * median(each), 2) for name, each in samples.items()}
        ratio = round(ms[large] / ms[usual], 1) if usual in ms and large in ms else None
        worst = round(1000 * max(samples[large]), 2) if large in ms else None
        rows.append({"case": str(case), "median_ms": ms, "worst_ms": worst, "ratio": ratio})
    return {
        "seed": seed,
        "sizes": list(sizes),
        "rows": sorted(rows, key=lambda row: -row["median_ms"].get(large, 0)),
        "known": dict(sorted(Counter(case.kind for case in everything()).items())),
        "excused": {str(case): why for each in sizes.values() for case, why in each.excused.items()},
        "stuck": [f"{name}: {step}" for name, each in sizes.items() for step in each.stuck],
        "crashed": [f"{name}: {case}" for name, each in sizes.items() for case in each.crashes],
        "missing": [f"{name}: {case}" for name, each in sizes.items() for case in each.missing()],
    }


def lines(results: dict[str, Any]) -> Iterator[str]:
    width = max(len(row["case"]) for row in results["rows"])
    yield "Median ms, slowest first. Worst is at the large size, and the ratio is of large to usual.\n"
    yield " " * width + "".join(f"{name.title():>10}" for name in (*results["sizes"], "worst", "ratio"))
    for row in results["rows"]:
        cells = (*map(row["median_ms"].get, results["sizes"]), row["worst_ms"], row["ratio"])
        yield row["case"].ljust(width) + "".join(f"{'-' if c is None else f'{c:,.1f}':>10}" for c in cells)
    yield f"\nSeed {results['seed']}. Keeper has: " + ", ".join(
        f"{n} {k}" for k, n in results["known"].items()
    )
    yield from (f"Not timed: {case}, since {why}." for case, why in results["excused"].items())
    yield from (f"{fault.title()} at {each}" for fault in ("crashed", "missing") for each in results[fault])
    yield from (f"An example stopped short at {each}" for each in results["stuck"])

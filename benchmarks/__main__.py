"""Times Keeper and the baseline in turns, on the same disk, and writes the ratios to build/bench.json."""

import asyncio
import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import baseline, months, phases

ROUNDS = 3
SECONDS = 3
CASES = {"one_campaign": 1, "many_campaigns": 200}
WORLDS = (4, 40)
MONTH_ROUNDS = 5
BUILD = Path("build")


def _time_months() -> tuple[dict[int, float], float]:
    runs: dict[int, list[tuple[float, float]]] = {size: [] for size in WORLDS}
    for _ in range(MONTH_ROUNDS):
        for size in WORLDS:
            with TemporaryDirectory(dir=BUILD) as folder:
                runs[size].append(asyncio.run(months.seconds(size, f"{folder}/keeper.db")))
    print(f"\nA domain month in ms, median of {MONTH_ROUNDS} rounds\n")
    print(f"{'':24}{'Orders':>8}{'Resolve':>9}{'In all':>8}")
    totals = {size: median(map(sum, each)) for size, each in runs.items()}
    for size, each in runs.items():
        entering, resolving = (1000 * median(part) for part in zip(*each, strict=True))
        label = f"{size} domains, {size * months.ORDERS_EACH} orders"
        print(f"{label:24}{entering:8.0f}{resolving:9.0f}{1000 * totals[size]:8.0f}")
    ratio = round(totals[WORLDS[1]] / totals[WORLDS[0]], 2)
    print(f"The larger costs {ratio} times the smaller.")
    return {size: round(total, 3) for size, total in totals.items()}, ratio


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    ratios, rates = {}, {}
    print(f"Commands a second, median of {ROUNDS} rounds of {SECONDS} s\n")
    print(f"{'':16}{'Keeper':>9}{'Baseline':>10}{'Ratio':>8}")
    for case, campaigns in CASES.items():
        ours, theirs = [], []
        for _ in range(ROUNDS):
            with TemporaryDirectory(dir=BUILD) as folder:
                theirs.append(asyncio.run(baseline.rate(campaigns, f"{folder}/baseline.db", SECONDS)))
                pace = asyncio.run(phases.pace(campaigns, f"sqlite:///{folder}/keeper.db", SECONDS))
                ours.append(pace.commands_a_second)
        rates[case] = {"keeper": round(median(ours)), "baseline": round(median(theirs))}
        ratios[case] = round(median(ours) / median(theirs), 2)
        print(f"{case:16}{median(ours):9.0f}{median(theirs):10.0f}{ratios[case]:8.2f}")
    month_seconds, ratios["domain_scaling"] = _time_months()
    results = {"ratios": ratios, "commands_a_second": rates, "month_seconds": month_seconds}
    (BUILD / "bench.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()

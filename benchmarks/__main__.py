"""Times Keeper and the baseline in turns, on the same disk, and writes the ratios to build/bench.json."""

import asyncio
import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import baseline, phases

ROUNDS = 3
SECONDS = 3
CASES = {"one_campaign": 1, "many_campaigns": 200}
BUILD = Path("build")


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
                ours.append(asyncio.run(phases.rate(campaigns, f"{folder}/keeper.db", SECONDS)))
        rates[case] = {"keeper": round(median(ours)), "baseline": round(median(theirs))}
        ratios[case] = round(median(ours) / median(theirs), 2)
        print(f"{case:16}{median(ours):9.0f}{median(theirs):10.0f}{ratios[case]:8.2f}")
    (BUILD / "bench.json").write_text(json.dumps({"ratios": ratios, "commands_a_second": rates}, indent=2))


if __name__ == "__main__":
    main()

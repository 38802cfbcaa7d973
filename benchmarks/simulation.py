"""Settlement phases a second with no Discord and no database, in each way that users can ask for them."""

import time

from benchmarks.tables import at_phase
from bot.cli.balance import play_all
from engine.campaign.autoplay import simulate
from engine.campaign.state import load_campaign_rules
from engine.settlement import forecast

PHASES, RUNS, FUTURES = 20, 60, 200


def futures(seed: int) -> float:
    """What /forecast plays, on one core. Its table takes no actions."""
    state, rules = (
        at_phase(PHASES, seed),
        load_campaign_rules(),
    )
    start = time.perf_counter()
    lived = [forecast.live_out(state, rules, f"{seed} {number}".encode()) for number in range(FUTURES)]
    return sum(len(future.credits) - 1 for future in lived if not future.collapsed) / (
        time.perf_counter() - start
    )


def whole_phases(seed: int) -> float:
    """What `keeper simulate` plays, on one core: four players make every choice."""
    start, played = time.perf_counter(), 0
    for run in range(RUNS // 3):
        *_, (state, _) = simulate(load_campaign_rules(), seed + run, PHASES, "settlement")
        played += state.phase - 1
    return played / (time.perf_counter() - start)


def many_runs(seed: int) -> float:
    """The same on every core, as `keeper simulate --runs` does. Starting its processes is counted."""
    start = time.perf_counter()
    runs = play_all({"": ()}, "settlement", PHASES, range(seed, seed + RUNS), lambda _: None)[""]
    return sum(run.collapsed.count(0) for run in runs) / (time.perf_counter() - start)

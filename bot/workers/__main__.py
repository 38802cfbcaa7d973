"""One job: its name as the argument, its request on standard input, and its result on standard output."""

import json
import os
import sys
from dataclasses import asdict


def main() -> None:
    if hasattr(os, "nice"):
        # Behind the bot, but not so far that a busy host starves it.
        os.nice(5)
    if sys.argv[1] == "call":
        from bot.workers.apart import answer

        answer(sys.stdin.buffer, sys.stdout.buffer)
        return
    if sys.argv[1] == "chart":
        # Imported before reading, so that it loads while the futures are still being played.
        from bot.workers.charts import draw

        sys.stdout.buffer.write(draw(json.load(sys.stdin.buffer)))
        return
    from engine.campaign.state import PackRef
    from engine.core.saved import decode
    from engine.packs.library import rules_under
    from engine.settlement.forecast import live_out
    from engine.settlement.state import SettlementState

    job = json.load(sys.stdin.buffer)
    rules = rules_under([PackRef(**pack) for pack in job["packs"]], job["shelf"])
    state = decode(job["state"], SettlementState)
    futures = [live_out(state, rules, f"future {n}".encode()) for n in range(*job["numbers"])]
    json.dump([asdict(future) for future in futures], sys.stdout)


if __name__ == "__main__":
    main()

"""The few lines that sum up a phase as it ends."""

from engine.core.names import listing, number
from engine.settlement.rules import Position, Turn

TRACKED = ("credits", "scrap", "population", "instability", "stability")


def figures(position: Position) -> dict[str, int]:
    settlement = position.state.settlement
    counts = {"buildings": len(settlement.buildings), "milestones": len(settlement.milestones)}
    return {key: getattr(settlement, key) for key in TRACKED} | counts


def recap(turn: Turn) -> None:
    state, settlement, rules = turn.state, turn.state.settlement, turn.rules
    before, now = state.this_phase.opening, figures(turn)
    turn.report.closing = {"phase": state.phase, **now}
    if not before or not turn.narrated:
        return
    turn.section(f"Phase {state.phase} in brief", tone="neutral")
    names = {key: rules.stats[key].name for key in TRACKED} | {"buildings": "Buildings"}
    moved = [
        f"{name} {number(before[k])} → {number(now[k])}" for k, name in names.items() if before[k] != now[k]
    ]
    turn.say(" · ".join(moved) or "The sheet ends as it began.")
    news = {
        "Lost": [grave.name for grave in settlement.graves if grave.phase == state.phase],
        "Being built": [rules.buildings[key].name for key in settlement.rising],
        "Earned": [rules.milestones[key].name for key in settlement.milestones[before["milestones"] :]],
    }
    for label, things in news.items():
        if things:
            turn.say(listing(things, most=12), label)

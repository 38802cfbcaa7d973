"""The order of the phase: its steps, and what must come first."""

from engine.core.errors import OutOfTurn
from engine.settlement.rules import Position
from engine.settlement.state import Stage

STEP_NAMES = ("Return", "Income", "Event", "Actions", "Pilot Care", "Mission")

_STAGES: dict[Stage, tuple[int, str]] = {
    Stage.RETURN: (1, "the GM's report of the mission"),
    Stage.SALVAGE: (1, "the Salvage roll"),
    Stage.UPKEEP: (2, "income and upkeep"),
    Stage.EVENT: (3, "the settlement event"),
    Stage.ACTIONS: (4, "the players' actions"),
    Stage.MONTH: (4, "resolving the domains' month"),
    Stage.CARE: (5, "pilot care"),
    Stage.BARGAINS: (5, "the answers to the Flesh Bargains"),
    Stage.OFFERS: (6, "the GM's mission offers"),
    Stage.VOTE: (6, "the vote on the next mission"),
    Stage.DEPLOY: (6, "choosing the crew and embarking"),
    Stage.ENDED: (6, "nothing"),
}


def step_of(stage: Stage) -> int:
    return _STAGES[stage][0]


def step_name(stage: Stage) -> str:
    step = step_of(stage)
    return f"Step {step}, {STEP_NAMES[step - 1]}"


def next_up(stage: Stage) -> str:
    what = _STAGES[stage][1]
    return what[0].upper() + what[1:]


def require_running(position: Position) -> None:
    """Refuse if the campaign has ended, or has no settlement."""
    position.state.require_running()
    assert position.state.settlement


def require_stage(position: Position, *stages: Stage) -> None:
    """Refuse unless the table stands at one of these stages, with no question holding it up."""
    require_running(position)
    state = position.state
    if blocker := state.blocker:
        raise OutOfTurn(f"Not yet. The table is waiting on this first: {blocker.title}.")
    if state.stage not in stages:
        what = _STAGES[state.stage][1]
        order = list(Stage)
        past = order.index(stages[-1]) < order.index(state.stage)
        opening = "That is already done for this phase. Next is" if past else "Not yet. First comes"
        raise OutOfTurn(f"{opening} {what} ({step_name(state.stage)}).")

"""Playing a command in any campaign."""

from functools import partial

from engine.campaign.state import Turn
from engine.core.play import run_command
from engine.settlement.flow import sync_prompts


def _keep_up(turn: Turn) -> None:
    state = turn.state
    if state.home:
        sync_prompts(turn)
    if world := state.domains:
        for domain in world.domains.values():
            domain.rulers = [seat for seat in domain.rulers if seat in state.players]
        state.orders = {key: sheet for key, sheet in state.orders.items() if key in world.domains}
        if state.home is None and state.phase != world.month:
            state.phase = world.month
            state.rolls.clear()


play = partial(run_command, _keep_up)

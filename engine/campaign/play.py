"""Playing a command in any campaign."""

from collections.abc import Callable, Container
from functools import partial

from engine.campaign.joining import Before, keep_joined, mirror_settlement, priced
from engine.campaign.state import CampaignRules, State, Turn
from engine.core.dice.rolling import Dice
from engine.core.play import run_command
from engine.core.report import Actor, Report
from engine.core.turn import Command, no_hurry
from engine.settlement.steps.flow import sync_prompts


def _keep_up(before: Before | None, turn: Turn) -> None:
    state = turn.state
    if state.home:
        keep_joined(turn, before)
        sync_prompts(turn)
        mirror_settlement(state)
    if world := state.domains:
        for domain in world.domains.values():
            domain.rulers = [seat for seat in domain.rulers if seat in state.players]
        state.orders = {key: sheet for key, sheet in state.orders.items() if key in world.domains}
        if state.locked:
            state.lock_orders()
        if state.home is None and state.phase != world.month:
            state.phase = world.month
            state.rolls.clear()


def play(
    state: State,
    command: Command,
    dice: Dice,
    rules: CampaignRules,
    actor: Actor,
    accepted: Container[str] = (),
    today: str = "",
    take_time: Callable[[], None] = no_hurry,
) -> Report:
    keep_up = partial(_keep_up, Before.of(state.shared))
    return run_command(keep_up, state, priced(state, command), dice, rules, actor, accepted, today, take_time)

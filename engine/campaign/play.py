"""The engine's one entry point: state, command, dice and rules in; a report out."""

from collections.abc import Callable, Container

from engine.campaign.joining import Before, keep_joined, mirror_settlement, priced
from engine.campaign.state import CampaignRules, State, Turn
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.report import Actor, Report
from engine.core.turn import Command, no_hurry
from engine.settlement.steps.flow import sync_prompts


def _keep_up(turn: Turn, before: Before | None) -> None:
    """What the rulebooks in play do after every command."""
    state = turn.state
    if state.home:
        keep_joined(turn, before)
        sync_prompts(turn)
        mirror_settlement(state)
    if world := state.domains:
        for domain in world.domains.values():
            domain.rulers = [seat for seat in domain.rulers if seat in state.players]
        state.keep_orders(state.orders)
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
    """Change `state` in place. After any exception it is half changed and must be thrown away."""
    command = priced(state, command)
    if not command.leaves:
        state.require_running()
    if not (actor.gm or actor.seat in state.players or command.joins):
        raise Refusal(f"You are watching this campaign, not playing in it. {state.way_in}")
    turn = Turn(state, rules, dice, actor, accepted, today, take_time=take_time)
    before, moment = Before.of(state.shared), state.moment
    command.run(turn)
    if not command.drafting:
        _keep_up(turn, before)
    dice.check_all_used()
    turn.report.show_board |= moment != state.moment
    return turn.report

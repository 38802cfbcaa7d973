"""The engine's one entry point: state, command, dice and rules in; a report out."""

from collections.abc import Callable, Container
from typing import Any

from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.report import Actor, Report
from engine.core.state import Game
from engine.core.turn import Command, Turn, no_hurry


def run_command(
    keep_up: Callable[[Any], None],
    state: Game,
    command: Command,
    dice: Dice,
    rules: Any,
    actor: Actor,
    accepted: Container[str] = (),
    today: str = "",
    take_time: Callable[[], None] = no_hurry,
) -> Report:
    """Change `state` in place. After any exception it is half changed and must be thrown away.

    `keep_up` is what the rulebooks in play do after every command.
    """
    turn = Turn(state, rules, dice, actor, accepted, today, take_time=take_time)
    if not command.leaves:
        state.require_running()
    if not (actor.gm or actor.seat in state.players or command.joins):
        raise Refusal(f"You are watching this campaign, not playing in it. {state.way_in}")
    moment = state.moment
    command.run(turn)
    if not command.drafting:
        keep_up(turn)
    dice.check_all_used()
    turn.report.show_board |= moment != state.moment
    return turn.report

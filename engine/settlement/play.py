"""The engine's one entry point: state, command, dice and rules in; a report out."""

from collections.abc import Container

from engine.core.dice import Dice
from engine.core.errors import Refusal
from engine.core.report import Actor, Report
from engine.core.turn import Command
from engine.settlement.flow import sync_prompts
from engine.settlement.pilots import AddPilot
from engine.settlement.roster import Leave
from engine.settlement.rules import Rules, Turn
from engine.settlement.stages import require_running
from engine.settlement.state import Campaign


def play(
    state: Campaign,
    command: Command,
    dice: Dice,
    rules: Rules,
    actor: Actor,
    accepted: Container[str] = (),
    today: str = "",
) -> Report:
    """Change `state` in place. After any exception it is half changed and must be thrown away."""
    turn = Turn(state, rules, dice, actor, accepted, today)
    if not isinstance(command, Leave):
        require_running(turn)
    if not (actor.gm or actor.seat in state.players or isinstance(command, AddPilot)):
        raise Refusal("You are watching this campaign, not playing in it. Join with /pilot add.")
    moment = state.phase, state.stage
    command.run(turn)
    sync_prompts(turn)
    dice.check_all_used()
    turn.report.show_board = moment != (state.phase, state.stage)
    return turn.report

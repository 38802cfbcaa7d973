"""Step 4: each player's actions."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from engine.core.effects import Task, later, tasks
from engine.core.errors import OutOfTurn, Refusal
from engine.core.names import clean, counted
from engine.core.questions import QUESTIONS, Option, choose, no_options
from engine.core.turn import Command
from engine.settlement.costs import charged
from engine.settlement.measures import has_building
from engine.settlement.pilots.pilots import own_pilot, require_sound
from engine.settlement.rules import Position, Turn
from engine.settlement.state import Pilot, Stage
from engine.settlement.steps.action_menus import menu_of
from engine.settlement.steps.progress import end_step
from engine.settlement.steps.stages import require_stage
from engine.settlement.steps.upkeep import check_debt, count_solvency
from engine.settlement.systems.prices import repriced
from engine.settlement.trade import scrap_sale

MAX_BONDS = 50


def actions_left(position: Position, seat: int | None) -> int:
    taken = position.state.this_phase.actions_taken.get(seat or 0, 0)
    return max(0, position.rules.numbers.actions_per_player - taken)


def targets(position: Position, pilot: Pilot, key: str, typed: str = "") -> Iterator[Option]:
    """What the action can be aimed at. One that needs no aim has a single option with an empty key."""
    action = position.rules.actions[key]
    options: Iterable[Option] = menu_of(action).options(position, pilot, action)
    if menu_of(action).takes_amount and re.fullmatch(r"[1-9][0-9]{0,9}", typed):
        options = [*options, scrap_sale(position, int(typed), position.rules.numbers.market_scrap_price)]
    fee = {} if menu_of(action).pays_later else action.cost
    billed = (charged(position, option, fee) if fee else option for option in options)
    if pilot.entries or position.state.settlement.entries:
        return (repriced(position, key, pilot.id, option) for option in billed)
    return billed


def closed(position: Position, key: str) -> str:
    """Why nobody can take this action, if nobody can."""
    action = position.rules.actions[key]
    if action.building and not has_building(position, action.building):
        return f"needs the {position.rules.buildings[action.building].name}"
    if (
        action.building
        and (site := position.rules.site(action.building)) in position.state.settlement.besieged
    ):
        return f"the siege has stopped the {site.replace('_', ' ').title()}"
    if key in position.state.this_phase.once_used:
        return "the settlement has already used it this phase"
    return ""


def obstacle(position: Position, pilot: Pilot, key: str) -> str:
    """Why the pilot cannot take this action at all, if they cannot."""
    if reason := closed(position, key):
        return reason
    reasons = []
    for option in targets(position, pilot, key):
        if not option.blocked:
            return ""
        reasons.append(option.blocked)
    if len(set(reasons)) > 1:
        return "none of its choices is within reach"
    return reasons[0] if reasons else position.rules.actions[key].empty


def require_actions(position: Position, pilot: Pilot, expected: int | None) -> None:
    require_stage(position, Stage.ACTIONS)
    require_sound(pilot)
    if expected not in (None, actions_left(position, pilot.seat)):
        raise OutOfTurn("That button is out of date: the action it was for has been taken.")


def out_of_actions(position: Position, pilot: Pilot) -> str:
    return "" if actions_left(position, pilot.seat) else f"{pilot.name}'s player has used all their actions."


def spend_action(turn: Turn, pilot_id: int, expected: int | None) -> Pilot:
    pilot = own_pilot(turn, pilot_id)
    require_actions(turn, pilot, expected)
    turn.forbid(out_of_actions(turn, pilot))
    taken = turn.state.this_phase.actions_taken
    taken[pilot.seat] = taken.get(pilot.seat, 0) + 1
    return pilot


class Act(Command):
    do: Literal["act"] = "act"
    log_group = "actions"
    pilot: int
    action: str
    target: str = ""
    bond: str = ""
    left: int | None = None
    """How many actions the player had when the button was drawn, so that a double click counts once."""

    def run(self, turn: Turn) -> None:
        pilot = spend_action(turn, self.pilot, self.left)
        action = turn.rules.actions.get(self.action)
        if action is None:
            raise Refusal("There is no such action.")
        options = targets(turn, pilot, self.action, self.target)
        first, shut = next(options, None), closed(turn, self.action)
        if first is None:
            raise Refusal(f"{action.name}: {shut or action.empty}.")
        if shut:
            turn.forbid(f"{action.name}: {shut}.")
        option = choose(turn, chain([first], options), self.target)
        turn.section(f"{pilot.name}: {action.name}" + (f", {option.label}" if action.menu else ""))
        if self.bond.strip():
            if not action.bond:
                raise Refusal(f"{action.name} does not make a bond.")
            _note_bond(turn, pilot, clean(self.bond, "bond"))
        if action.once_a_phase:
            turn.state.this_phase.once_used.append(self.action)
        turn.run([*option.tasks, *tasks(action.effects, pilot.id, source=self.action)])


def _note_bond(turn: Turn, pilot: Pilot, bond: str) -> None:
    if bond not in pilot.bonds:
        if len(pilot.bonds) >= MAX_BONDS:
            raise Refusal(f"{pilot.name} already has {MAX_BONDS} bonds, which is the limit.")
        pilot.bonds.append(bond)
    turn.say(bond, "Bond")


class Pass(Command):
    """Give up the actions that are left."""

    do: Literal["pass"] = "pass"
    log_group = "actions"
    pilot: int
    left: int | None = None

    def run(self, turn: Turn) -> None:
        pilot = spend_action(turn, self.pilot, self.left)
        turn.section(f"{pilot.name} passes")
        turn.say(f"{counted(actions_left(turn, pilot.seat) + 1, 'action')} given up.")
        turn.state.this_phase.actions_taken[pilot.seat] = turn.rules.numbers.actions_per_player


def close_actions(turn: Turn) -> list[Task]:
    turn.state.drop_prompts("actions")
    return [later(check_debt), later(count_solvency), *end_step(turn.state.after_actions)]


def sync_prompts(turn: Turn) -> None:
    """Ask each player who can still act, and close the step after the last of them."""
    state = turn.state
    if state.stage is not Stage.ACTIONS or state.blocker:
        return
    able = {pilot.seat for pilot in state.settlement.active}
    waiting = [seat for seat in state.players if seat in able and actions_left(turn, seat)]
    for seat in state.keep_prompts("actions", "seat", waiting):
        turn.ask("actions", "Settlement actions", asks="seat", seat=seat, default="rest")
    # With nobody able to act, the step stays open so that new pilots can be made in time.
    if not waiting and state.this_phase.actions_taken:
        turn.run(close_actions(turn))


QUESTIONS["actions"] = no_options

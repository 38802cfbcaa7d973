"""Whom the table is waiting for. The board shows it, and a change in it is what notifies people."""

from typing import NamedTuple

from bot.campaigns.snapshot import Snapshot
from engine.core.state import Prompt
from engine.settlement.state import Stage

_ONE_PRESS = (Stage.SALVAGE, Stage.UPKEEP, Stage.EVENT, Stage.CARE)


class Wait(NamedTuple):
    key: str
    """Tells a new wait from one that has only got shorter."""
    seats: list[int]
    prompt: Prompt | None = None
    holds_phase: bool = True
    anyone: bool = False
    """The GM is told, but any player can press the button."""


def waits(campaign: Snapshot) -> list[Wait]:
    state, gms = campaign.state, campaign.desk.gms
    found = []
    for prompt in state.prompts:
        if prompt.asks == "vote":
            undecided = [seat for seat in state.players if seat not in prompt.votes]
            found.append(Wait(f"{prompt.id} {bool(undecided)}", undecided or gms, prompt))
        elif prompt.seat is not None:
            found.append(Wait(str(prompt.id), [prompt.seat], prompt, prompt.default is not None))
        else:
            found.append(Wait(str(prompt.id), gms if prompt.asks == "gm" else [], prompt, prompt.blocking))
    if state.stage is not Stage.ENDED and not any(wait.holds_phase for wait in found):
        # One key for a run of single presses, so the GM is not notified of each.
        anyone = state.stage in _ONE_PRESS
        found.append(Wait("a press" if anyone else campaign.stamp, gms, anyone=anyone))
    found += [Wait(f"dice {held.id}", gms) for held in campaign.desk.held.values() if held.needs == "gm_dice"]
    return found


def newly_waited(before: Snapshot, after: Snapshot) -> list[Wait]:
    known = {wait.key for wait in waits(before)}
    return [wait for wait in waits(after) if wait.key not in known]

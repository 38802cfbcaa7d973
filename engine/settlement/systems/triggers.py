"""Running a pack's triggers at their moments."""

from collections.abc import Iterable

from engine.core.effects import Task, later, procedure, side_by_side, tasks
from engine.core.report import Section
from engine.core.state import Prompt
from engine.settlement.rules import Position, Turn
from engine.settlement.state import SETTLEMENT, Pilot, Settlement, Stage
from engine.settlement.systems.conditions import holds
from engine.settlement.systems.crossings import (
    MAX_CROSSINGS,
    forget_crossings,
    sheets_of,
    start_watching,
    subject_of,
    take_crossings,
)
from engine.settlement.systems.declarations import Moment, Trigger


def at_moment(position: Position, moment: Moment, pilots: Iterable[Pilot]) -> list[Task]:
    """The triggers of this moment in the order declared, each for the settlement or for these pilots."""
    if not position.rules.triggers:
        return []
    ids = [pilot.id for pilot in pilots]
    due = []
    for key, trigger in position.rules.triggers.items():
        if trigger.when == moment:
            sheets = ids if trigger.of == "pilot" else [SETTLEMENT]
            due.append(later(try_trigger, key, *sheets))
    return [*due, later(try_crossings)]


def _missions(settlement: Settlement, trigger: Trigger, sheet: int) -> int:
    """At embarking, the mission that is about to be flown counts."""
    pilot = settlement.pilot(sheet)
    flown = pilot.survived if pilot else settlement.missions
    return flown + 1 if trigger.when == "embark" else flown


def _may_fire(settlement: Settlement, key: str, trigger: Trigger, sheet: int) -> bool:
    last = settlement.fired.get(sheet, {}).get(key)
    if trigger.once and last is not None:
        return False
    if trigger.every is None:
        return True
    missions = _missions(settlement, trigger, sheet)
    # A phase spent at home, or a reopened step, comes round with the same count.
    return missions not in (0, last) and missions % trigger.every == 0


def note_fired(settlement: Settlement, key: str, trigger: Trigger, sheet: int) -> None:
    if trigger.once or trigger.every:
        settlement.fired.setdefault(sheet, {})[key] = _missions(settlement, trigger, sheet)


@procedure("try_trigger")
def try_trigger(turn: Turn, task: Task, key: str, *sheets: int) -> list[Task]:
    # While a question held this up, its pack may have been removed, or a pilot may have left.
    trigger, settlement = dict(turn.rules.triggers.items()).get(key), turn.state.settlement
    if trigger is None:
        return []
    present = set(sheets_of(settlement, trigger))
    due = [
        sheet
        for sheet in sheets
        if sheet in present
        and _may_fire(settlement, key, trigger, sheet)
        and (trigger.when == "crossing" or holds(turn, trigger, subject_of(sheet)))
    ]
    if not due:
        return []
    turn.section(trigger.name, trigger.text)
    for sheet in due:
        note_fired(settlement, key, trigger, sheet)
    following: Iterable[Task]
    if trigger.of == "pilot":
        following = side_by_side(turn.state.new_id, trigger.effects, due, f"trigger {key}")
    else:
        following = tasks(trigger.effects, source=f"trigger {key}")
    return [*following, later(drop_bare_heading, trigger.name)]


@procedure("drop_bare_heading")
def drop_bare_heading(turn: Turn, task: Task, name: str) -> None:
    """A trigger that came to nothing, such as XP for no kills, takes up no room."""
    if turn.report.sections[-1] == Section(name):
        turn.report.sections.pop()


def _crossings(turn: Turn) -> list[Task]:
    """Those that have come about, and then another look, since they can bring about more."""
    settlement, due = turn.state.settlement, []
    for key, sheets in take_crossings(turn):
        trigger, crossed = turn.rules.triggers[key], []
        for sheet in sheets:
            if _may_fire(settlement, key, trigger, sheet):
                if turn.tally(f"crossing {key}:{sheet}") < MAX_CROSSINGS:
                    crossed.append(sheet)
                else:
                    turn.drop(trigger.name, f"it has already happened {MAX_CROSSINGS} times this phase")
        if crossed:
            due.append(later(try_trigger, key, *crossed))
    return [*due, later(try_crossings)] if due else []


@procedure("try_crossings")
def try_crossings(turn: Turn, task: Task) -> list[Task]:
    return _crossings(turn)


def hold_crossings(turn: Turn, prompt: Prompt) -> None:
    """Before play begins crossings are forgotten after each command, so a question keeps a newcomer's."""
    if turn.rules.triggers and not turn.state.begun:
        prompt.then = _crossings(turn)


def run_crossings(turn: Turn) -> bool:
    """After each command. Returns whether anything happened."""
    state = turn.state
    if not turn.rules.triggers or state.stage is Stage.ENDED:
        return False
    if not state.begun:
        # Setting a sheet up is not living through it.
        state.settlement.watched.clear()
        state.settlement.crossed.clear()
    start_watching(turn)
    if state.blocker or state.mid_battle or not state.begun:
        return False
    due = _crossings(turn)
    turn.run(due)
    return bool(due)


def credit_past(turn: Turn, pilot: Pilot | None) -> None:
    """A paper sheet already shows what its past has set off, so that is noted and not run."""
    settlement, sheet = turn.state.settlement, pilot.id if pilot else SETTLEMENT
    forget_crossings(settlement, sheet)
    for key, trigger in turn.rules.triggers.items():
        if trigger.when == "joining" or sheet not in sheets_of(settlement, trigger):
            continue
        counted = trigger.every and trigger.when != "embark"
        reached = trigger.once and trigger.at_least and not trigger.every
        if (
            (counted or reached)
            and _may_fire(settlement, key, trigger, sheet)
            and holds(turn, trigger, subject_of(sheet))
        ):
            note_fired(settlement, key, trigger, sheet)
            turn.say(trigger.name, "Counted as having happened")

"""The same tasks for several subjects, where a question to one player does not hold up the others."""

from collections.abc import Iterable, Iterator
from typing import Any

from engine.core.effects import Call, Effect, Task, later, procedure, tasks
from engine.core.state import Game


def side_by_side(state: Game, effects: list[Effect], subjects: Iterable[int], source: str) -> Iterator[Task]:
    """A part for each subject. What follows them waits until every part is finished."""
    group = state.new_id()
    for subject in subjects:
        # Each part has dice of its own, so the order of the answers changes no roll.
        yield from tasks(effects, subject, source=f"{source}:{subject}")
        yield later(end_part, group)
    yield later(wait_for_parts, group)


def take_part(stack: list[Task]) -> list[Task] | None:
    """Take what is left of the running part off the stack, in order. None if no part is running."""
    for place in reversed(range(len(stack))):
        effect = stack[place].effect
        if isinstance(effect, Call) and effect.name == end_part.name:
            part = stack[place + 1 :][::-1]
            del stack[place:]
            return [*part, later(wait_for_parts, *effect.args)]
    return None


@procedure("end_part")
def end_part(turn: Any, task: Task, group: int) -> None:
    """It only marks the place, for `take_part`."""


@procedure("wait_for_parts")
def wait_for_parts(turn: Any, task: Task, group: int) -> None:
    """Each part that a question has interrupted ends with this task, so the last of them goes on."""
    for prompt in turn.state.prompts:
        if task in prompt.then:
            turn.wait_for(prompt)
            return

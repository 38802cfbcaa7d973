"""One command being carried out: the state it changes, its dice and its report."""

from collections.abc import Callable, Container, Iterable, Sequence
from copy import copy
from itertools import islice
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, cast

from pydantic import BeforeValidator, SerializeAsAny

from engine.core.dice.rolling import Bonus, Dice
from engine.core.effects import Call, Effect, Task, take_part
from engine.core.errors import NeedConfirmation, Overridable, Refusal
from engine.core.names import REASON_LIMIT, clean_reason
from engine.core.registry import Registry
from engine.core.report import Actor, Audience, Line, LogGroup, Note, Report, Rolled, Section, Tone
from engine.core.state import Game, Playable, Prompt
from engine.core.tagged import Tagged

MAX_TASKS = 25_000
QUICK_TASKS = 500
"""A command that sets off more takes time."""
PAST_THE_LIMIT = f"one command can set off at most {MAX_TASKS:,} effects"

G = TypeVar("G", bound=Playable, covariant=True)
R = TypeVar("R", covariant=True)
T = TypeVar("T")


def no_hurry() -> None:
    """For a caller who can wait however long a command takes."""


class Position(Generic[G, R]):
    """A state with its rules and no dice: all that a menu, a sheet or a preview may use."""

    def __init__(self, state: G, rules: R) -> None:
        self.state = state
        self.rules = rules


class Turn(Position[G, R]):
    def __init__(
        self,
        state: G,
        rules: R,
        dice: Dice,
        actor: Actor,
        accepted: Container[str] = (),
        today: str = "",
        narrated: bool = True,
        take_time: Callable[[], None] = no_hurry,
    ) -> None:
        super().__init__(state, rules)
        self.dice = dice
        self.actor = actor
        self.today = today
        self.narrated = narrated
        """False when nobody will read the report, so that long descriptions can be left out."""
        self.take_time = take_time
        """Call it before long work. A caller who cannot wait raises, and plays it again elsewhere."""
        self.report = Report(sections=[] if narrated else [Section("")])
        self.overriding = False
        self.waived: list[str] = []
        self._accepted = accepted
        self.tasks_left = MAX_TASKS
        self._dropped: dict[tuple[str, str], tuple[Note, int]] = {}
        self._paused_by: Prompt | None = None
        self._halted = False

    def under(self, rules: T) -> "Turn[G, T]":
        """The same command, dice and report, under another rulebook."""
        other: Any = copy(self)
        other.rules = rules
        return cast(Turn[G, T], other)

    def section(
        self,
        title: str,
        flavour: str = "",
        tone: Tone | None = None,
        audience: Audience = "table",
        quiet: bool = False,
        seat: int | None = None,
    ) -> None:
        self.report.sections.append(Section(title, flavour, [], tone, audience, quiet, seat))

    def add(self, *lines: Line) -> None:
        self.report.sections[-1].lines.extend(lines)

    def say(self, text: str, label: str = "") -> None:
        self.add(Note(text, label))

    def drop(self, what: str, because: str) -> None:
        """Say that something does not happen. However often that is, it takes one line."""
        note, times = self._dropped.get((what, because), (Note("", what), 0))
        if not times:
            self.add(note)
        self._dropped[what, because] = note, times + 1
        often = f" {times + 1:,} times" if times else ""
        note.text = f"is dropped{often}, because {because}."

    def roll(self, notation: str, purpose: str, label: str, bonuses: Sequence[Bonus] = ()) -> Rolled:
        """An open roll, which real dice may stand in for. The caller adds it to the report."""
        return self.dice.roll(notation, self._key(purpose), label, bonuses)

    def pick(self, purpose: str, candidates: Sequence[T]) -> T:
        """A choice that no rule rolls for, such as the name of a mission."""
        return candidates[self.dice.draw(self._key(purpose), len(candidates)) - 1]

    def tally(self, purpose: str) -> int:
        """Count this once more. Returns how often it had happened this phase."""
        repeat = self.state.rolls.get(purpose, 0)
        self.state.rolls[purpose] = repeat + 1
        return repeat

    def _key(self, purpose: str) -> str:
        return f"{self.state.phase}|{purpose}|{self.tally(purpose)}"

    def confirm(self, warning: str) -> None:
        # Matching the words means that a warning which has since changed is asked again.
        if warning not in self._accepted:
            raise NeedConfirmation(warning)

    def forbid(self, reason: str) -> None:
        """Refuse for this reason, if there is one, unless the GM is overriding the rules."""
        if reason and not self.overriding:
            raise Overridable(reason)
        if reason and reason not in self.waived:
            self.waived.append(reason)

    def require_gm(self, to: str) -> None:
        self.actor.require_gm(to)

    def act_for(self, seat: int | None, whose: str) -> None:
        """Allow the seat's holder, or the GM standing in."""
        if self.actor.seat != seat:
            if not self.actor.gm:
                raise Refusal(f"That choice belongs to {whose}.")
            self.report.on_behalf_of = seat

    def ask(self, kind: str, title: str, **details: Any) -> Prompt:
        prompt = Prompt(id=self.state.new_id(), kind=kind, title=title, **details)
        self.state.prompts.append(prompt)
        if prompt.blocking:
            self.wait_for(prompt)
        return prompt

    def wait_for(self, prompt: Prompt) -> None:
        """Leave the tasks that are still to run until this question is answered."""
        self._paused_by = prompt

    def halt(self) -> None:
        """Drop every task that is still to run."""
        self._halted = True

    def run(self, tasks: Iterable[Task]) -> None:
        """Apply tasks in order. A blocking question keeps the rest until it is answered."""
        stack = list(tasks)[::-1]
        self.tasks_left -= len(stack)
        self._paused_by = None
        while stack and not self._halted:
            if self.tasks_left < MAX_TASKS - QUICK_TASKS:
                self.take_time()
            task = stack.pop()
            self.report.concerns(task.subject)
            if following := task.effect.apply(self, task):
                stack.extend(reversed(self._admitted(task, following)))
            if self._paused_by is not None:
                self._set_aside(stack, self._paused_by)

    def _set_aside(self, stack: list[Task], prompt: Prompt) -> None:
        """A question to one player keeps only its own part, so that the other players are asked too."""
        kept = take_part(stack) if prompt.asks == "seat" else None
        if kept is None:
            kept = stack[::-1]
            stack.clear()
        prompt.then = [*prompt.then, *kept]
        prompt.real_dice |= self.dice.used > 0
        self._paused_by = None

    def _admitted(self, task: Task, following: Iterable[Task]) -> list[Task]:
        """Past the limit effects are dropped, since a refusal would stop a compulsory step for ever."""
        by_keeper = isinstance(task.effect, Call)
        more = list(following if by_keeper else islice(following, max(self.tasks_left, 0) + 1))
        self.tasks_left -= len(more)
        if self.tasks_left >= 0 or not more:
            return more
        if not by_keeper:
            self._drop_effect(task.effect)
            return []
        # What one procedure leaves to another is what moves the table on.
        for each in more:
            if not isinstance(each.effect, Call):
                self._drop_effect(each.effect)
        return [each for each in more if isinstance(each.effect, Call)]

    def _drop_effect(self, effect: Effect) -> None:
        self.drop(effect.describe(self.rules)[:REASON_LIMIT], PAST_THE_LIMIT)


class Command(Tagged):
    """What a slash command, a click or the simulator asks the engine to do."""

    kinds: ClassVar[Registry[type["Command"]]] = Registry()
    log_group: ClassVar[LogGroup]
    anonymous: ClassVar[bool] = False
    """When it brings a month's public news, the log does not say whose command it was."""
    draws: ClassVar[bool] = False
    """It uses dice that its report does not show, so it can be rerolled."""
    joins: ClassVar[bool] = False
    """Someone who is not yet a player may give it."""
    leaves: ClassVar[bool] = False
    """It works even after the campaign has ended."""
    slow: ClassVar[bool] = False
    """It can take long even in a small campaign, so the bot runs it beside its event loop."""
    locks_orders: ClassVar[bool] = False
    """The orders are locked while it waits for real dice."""
    discreet: ClassVar[bool] = False
    """If the table was told nothing of it, it is told nothing of its undoing."""
    undoable: ClassVar[bool] = True
    undoable_draft: ClassVar[bool] = False
    """It can be undone although it is `drafting`. A ruler's own orders are simply changed instead."""

    @property
    def drafting(self) -> bool:
        """Whether it only edits orders that are yet to be carried out, and so leaves the world alone."""
        return False

    def tried_by(self, seat: int) -> "Command":
        """What the GM plays, to allow it for the seat that a rule refused."""
        return self

    def run(self, turn: Any) -> None:
        """Check, then roll, then change the state."""


AnyCommand = Annotated[SerializeAsAny[Command], BeforeValidator(Command.load)]


class Override(Command):
    """The GM runs a command that a rule refused."""

    do: Literal["override"] = "override"
    log_group = "rulings"
    command: AnyCommand
    reason: str = ""

    @property
    def drafting(self) -> bool:
        return self.command.drafting

    def run(self, turn: Turn[Game, Any]) -> None:
        turn.require_gm("override a rule")
        turn.overriding = True
        self.command.run(turn)
        waived: list[Line] = [Note(reason, "Set aside") for reason in turn.waived]
        sections, reason = turn.report.sections, clean_reason(self.reason)
        sections.insert(0, Section("The GM overrides a rule", reason, waived, audience=sections[0].audience))

"""Effects are what a table row does. A task is an effect aimed at something."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, SerializeAsAny

from engine.core.dice.notation import parse
from engine.core.errors import Refusal
from engine.core.registry import Registry
from engine.core.saved import SavedFrozen
from engine.core.tagged import Tagged


def _check_notation(amount: int | str) -> int | str:
    try:
        parse(str(amount))
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return amount


Notation = Annotated[str, AfterValidator(_check_notation)]
Amount = int | Notation


class Effect(Tagged):
    kinds: ClassVar[Registry[type["Effect"]]] = Registry()
    rulebook: ClassVar[str] = ""
    """The only rulebook whose tables may use it, if there is one."""
    needs_pilot: ClassVar[bool] = False
    """It does nothing unless its subject is a pilot on the roster."""

    def wants_pilot(self, rules: Any) -> bool:
        """For an effect whose need of a pilot depends on what it names."""
        return self.needs_pilot

    def apply(self, turn: Any, task: "Task") -> "Iterable[Task] | None":
        """Change the state, and return any tasks that must run next."""

    def describe(self, rules: Any) -> str:
        """What it will do, in a few words."""
        return ""

    def references(self) -> Iterator[tuple[str, str]]:
        """Each (catalogue, key) that it names, so that loading can check them."""
        return iter(())


AnyEffect = Annotated[SerializeAsAny[Effect], BeforeValidator(Effect.load)]


class Task(SavedFrozen, frozen=True):
    effect: AnyEffect
    subject: int | None = None
    """Whom it happens to."""
    target: int | None = None
    """Which of the subject's things, or how many of them."""
    source: str = ""
    """What set it off. Part of the key of its dice."""


def tasks(
    effects: Iterable[Effect], subject: int | None = None, target: int | None = None, source: str = ""
) -> list[Task]:
    return [Task(effect, subject, target, source) for effect in effects]


def describe(effects: Iterable[Effect], rules: Any) -> str:
    return ", ".join(filter(None, (effect.describe(rules) for effect in effects)))


Run = TypeVar("Run", bound=Callable[..., Iterable[Task] | None])


@dataclass(frozen=True, eq=False)
class Procedure(Generic[Run]):
    name: str
    run: Run
    needs_pilot: bool = False
    anywhere: bool = False
    """A pack may call it anywhere in its rulebook, and not only where the built-in tables do."""
    own_order_only: bool = False
    """A pack may not call it from a new domain order, however like its own."""
    opens_vote: bool = False
    rolls_for_each: bool = False
    """Its argument is a table, which it rolls for each member of a team."""


PROCEDURES: Registry[Procedure[Callable[..., Iterable[Task] | None]]] = Registry()


def procedure(name: str, **facts: bool) -> Callable[[Run], Procedure[Run]]:
    """Let tables and saved prompts call `function(turn, task, *args)` by this name."""

    def register(function: Run) -> Procedure[Run]:
        PROCEDURES[name] = named = Procedure[Any](name, function, **facts)
        return named

    return register


class Call(Effect):
    """Run a piece of the rules that is plain Python."""

    do: Literal["call"] = "call"
    name: str
    args: tuple[int | str, ...] = ()
    text: str = ""

    def apply(self, turn: Any, task: Task) -> Iterable[Task] | None:
        return PROCEDURES[self.name].run(turn, task, *self.args)

    def describe(self, rules: Any) -> str:
        return self.text

    def references(self) -> Iterator[tuple[str, str]]:
        yield "procedures", self.name

    def wants_pilot(self, rules: Any) -> bool:
        return PROCEDURES[self.name].needs_pilot


@lru_cache(maxsize=1024, typed=True)
def later(called: Procedure[Any], *args: int | str, subject: int | None = None) -> Task:
    """A task that calls a procedure."""
    return Task(Call(name=called.name, args=args), subject)


def side_by_side(
    new_id: Callable[[], int], effects: list[Effect], subjects: Iterable[int], source: str
) -> Iterator[Task]:
    """A part for each subject, so that a question to one player does not hold up the others.

    What follows them waits until every part is finished.
    """
    group = new_id()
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

"""Effects are what a table row does. A task is an effect aimed at something."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, SerializeAsAny

from engine.core.dice.notation import parse
from engine.core.errors import Refusal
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
    kinds: ClassVar[dict[str, type[Tagged]]] = {}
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


Procedure = TypeVar("Procedure", bound=Callable[..., Iterable[Task] | None])
PROCEDURES: dict[str, Callable[..., Iterable[Task] | None]] = {}


def procedure(function: Procedure) -> Procedure:
    """Let tables and saved prompts call `function(turn, task, *args)` by its name."""
    assert function.__name__ not in PROCEDURES, "the rulebooks share one set of names"
    PROCEDURES[function.__name__] = function
    return function


PILOT_PROCEDURES: set[str] = set()


def pilot_procedure(function: Procedure) -> Procedure:
    """A procedure that any table may call, and that needs a pilot."""
    PILOT_PROCEDURES.add(function.__name__)
    return procedure(function)


class Call(Effect):
    """Run a piece of the rules that is plain Python."""

    do: Literal["call"] = "call"
    name: str
    args: tuple[int | str, ...] = ()
    text: str = ""

    def apply(self, turn: Any, task: Task) -> Iterable[Task] | None:
        return PROCEDURES[self.name](turn, task, *self.args)

    def describe(self, rules: Any) -> str:
        return self.text

    def references(self) -> Iterator[tuple[str, str]]:
        yield "procedures", self.name

    def wants_pilot(self, rules: Any) -> bool:
        return self.name in PILOT_PROCEDURES


@lru_cache(maxsize=1024, typed=True)
def later(function: Callable[..., object], *args: int | str, subject: int | None = None) -> Task:
    """A task that calls a procedure."""
    return Task(Call(name=function.__name__, args=args), subject)

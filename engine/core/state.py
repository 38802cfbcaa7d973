"""The part of a saved campaign that every rulebook shares."""

from typing import Literal, Protocol

from engine.core.effects import AnyEffect, Task
from engine.core.errors import Refusal
from engine.core.report import Audience
from engine.core.saved import Saved


class Prompt(Saved, kw_only=True):
    """A question that is waiting. Its options are derived from the state, by its kind."""

    id: int
    kind: str
    title: str
    text: str = ""
    asks: Literal["vote", "gm", "seat", "anyone"]
    seat: int | None = None
    subject: int | None = None
    blocking: bool = False
    """Whether the phase waits for the answer."""
    default: str | None = None
    """The harmless option, if there is one."""
    origin: AnyEffect | None = None
    """The effect that asked, when the options or what the GM may do depend on it."""
    votes: dict[int, str] = {}
    lapsed: bool = False
    """The vote's deadline has passed, so those who have not voted abstain."""
    then: list[Task] = []
    """What the question interrupted."""
    real_dice: bool = False
    """What it interrupted was being rolled with real dice."""

    @property
    def audience(self) -> Audience:
        if self.seat is not None:
            return [self.seat]
        return "gm" if self.asks == "gm" else "table"

    def undecided(self, players: list[int]) -> list[int]:
        return [] if self.lapsed else [seat for seat in players if seat not in self.votes]


class Playable(Protocol):
    """What a turn needs of a state. `Game` has it all."""

    phase: int
    players: list[int]
    prompts: list[Prompt]
    rolls: dict[str, int]
    ending: str

    def new_id(self) -> int: ...


class Game(Saved):
    format: Literal[1] = 1
    phase: int = 1
    players: list[int] = []
    """The seats that vote and act."""
    prompts: list[Prompt] = []
    rolls: dict[str, int] = {}
    """How often each purpose has been rolled this phase."""
    last_id: int = 0
    ending: str = ""
    """How the campaign ended, once it has."""

    @property
    def mid_battle(self) -> bool:
        return False

    def require_running(self) -> None:
        if self.ending:
            raise Refusal("This campaign has ended. Its record is kept: see its sheets, /log and /chronicle.")

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def prompt(self, prompt_id: int) -> Prompt | None:
        return next((prompt for prompt in self.prompts if prompt.id == prompt_id), None)

    def prompts_of(self, kind: str) -> list[Prompt]:
        return [prompt for prompt in self.prompts if prompt.kind == kind]

    def drop_prompts(self, *kinds: str) -> None:
        self.prompts = [prompt for prompt in self.prompts if prompt.kind not in kinds]

    def keep_prompts(self, kind: str, about: Literal["seat", "subject"], wanted: list[int]) -> list[int]:
        """Drop the prompts of this kind that are not about one of `wanted`; return those that lack one."""
        asked = {getattr(prompt, about) for prompt in self.prompts if prompt.kind == kind}
        if not asked.issubset(wanted):
            self.prompts = [p for p in self.prompts if p.kind != kind or getattr(p, about) in wanted]
        return [each for each in wanted if each not in asked]

    @property
    def blocker(self) -> Prompt | None:
        """What the phase waits for. The table's question comes before those to single players."""
        found = None
        for prompt in self.prompts:
            if prompt.blocking and prompt.asks != "seat":
                return prompt
            if prompt.blocking and found is None:
                found = prompt
        return found

    def name_of(self, subject: int | None) -> str:
        """What the subject of a task is called. Each rulebook knows its own."""
        return ""

    def label(self, text: str, subject: int | None) -> str:
        name = self.name_of(subject)
        return f"{name}'s {text}" if name else text

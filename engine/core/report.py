"""What a command did, as data. All text in it is plain: views add the markup and the escaping."""

from typing import Literal

from engine.core.errors import Refusal
from engine.core.names import number, signed
from engine.core.saved import Saved, SavedFrozen

Tone = Literal["good", "bad", "neutral"]
Audience = Literal["table", "gm"] | list[int]
"""Everyone, the GMs alone, or these seats and the GMs."""
LogGroup = Literal[
    "returns",
    "upkeep",
    "events",
    "actions",
    "gear",
    "care",
    "answers",
    "missions",
    "months",
    "orders",
    "affairs",
    "roster",
    "rulings",
    "deadlines",
    "undo",
]
"""What /log can be narrowed to."""


class Actor(SavedFrozen, frozen=True):
    """Who is acting or looking. An onlooker has no seat."""

    seat: int | None = None
    gm: bool = False

    def may_see(self, audience: Audience) -> bool:
        return audience == "table" or self.gm or (isinstance(audience, list) and self.seat in audience)

    def require_gm(self, to: str) -> None:
        if not self.gm:
            raise Refusal(f"Only the GM can {to}.")


ONLOOKER = Actor()


class Note(Saved, tag_field="kind", tag="note"):
    text: str
    label: str = ""

    def __str__(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text


class Heading(Saved, tag_field="kind", tag="heading"):
    text: str

    def __str__(self) -> str:
        return self.text


class Rolled(Saved, tag_field="kind", tag="rolled"):
    label: str
    notation: str
    working: str
    total: int
    faces: list[tuple[int, int]]
    """Each die as (sides, face)."""
    typed: int = 0
    """How many of the faces, from the first, came from real dice."""
    outcome: str = ""

    def __str__(self) -> str:
        outcome = f" → {self.outcome}" if self.outcome else ""
        return f"{self.label} ({self.notation}): {self.working}{outcome}"


class Changed(Saved, tag_field="kind", tag="changed"):
    stat: str
    label: str
    before: int | float
    after: int | float
    tone: Tone
    subject: int | None = None
    why: str = ""

    def __str__(self) -> str:
        why = f", {self.why}" if self.why else ""
        step = signed(self.after - self.before)
        return f"{self.label} {number(self.before)} → {number(self.after)} ({step}{why})"


Line = Note | Heading | Rolled | Changed


class Section(Saved):
    """One result, shown as one embed."""

    title: str
    flavour: str = ""
    lines: list[Line] = []
    tone: Tone | None = None
    audience: Audience = "table"
    quiet: bool = False
    """Kept in the journal but not announced, because the board already shows it."""
    seat: int | None = None
    """A seat whose holder's name ends the title. The journal never stores a person's name."""
    holder: int = 0
    """Which of that seat's holders it was, counted from its first."""

    @property
    def mood(self) -> Tone:
        """The stated tone, or else the one that its good and bad changes share."""
        if self.tone:
            return self.tone
        tones = {line.tone for line in self.lines if isinstance(line, Changed)} - {"neutral"}
        return tones.pop() if len(tones) == 1 else "neutral"


class Report(Saved):
    sections: list[Section] = []
    on_behalf_of: int | None = None
    """The seat that the GM acted for."""
    for_holder: int = 0
    by_holder: int | None = None
    """Which holders of that seat, and of the one that acted, they were. Format 1 did not record it."""
    show_board: bool = False
    """Whether where the table stands has changed enough to be shown again in full."""
    subjects: list[int] = []
    """Whom it concerns."""
    closing: dict[str, int] | None = None
    """The figures on which a phase ended, when this ended one."""
    rerolled: int = 0
    """How many of the sections, from the first, tell what a reroll took back."""
    month: int | None = None
    """The domain month that this resolved, or a part of. Keep it last: searches look for `"month":3}`."""

    def concerns(self, subject: int | None) -> None:
        if subject is not None and subject not in self.subjects:
            self.subjects.append(subject)

    @property
    def rolls(self) -> list[Rolled]:
        return [line for section in self.sections for line in section.lines if isinstance(line, Rolled)]

    def seen_by(self, viewer: Actor) -> list[Section]:
        return [s for s in self.sections if not s.quiet and viewer.may_see(s.audience)]

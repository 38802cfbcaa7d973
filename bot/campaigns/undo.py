"""What is kept so that a change can be taken back, and who may take it back."""

from dataclasses import dataclass

from bot.campaigns.desk import Request
from bot.campaigns.formats.saving import put_before, read_by_domain, read_report, take_first
from bot.store.rows import Entry
from engine.core.errors import Refusal
from engine.core.report import Actor, Report
from engine.core.rulebook import Rulebook
from engine.core.saved import Saved, encode
from engine.domains.planning.order_sheets import Sheet


class Replay(Saved):
    """A command as it was played."""

    request: Request
    actor: Actor
    drawn: list[str]
    """The keys of its dice."""
    orders: dict[int, Sheet] = {}
    """The sheets of orders that it replaced."""
    order_keys: list[str] | None = None
    """When set, only these orders are put back, so that a ruler's later changes to the rest are kept."""


def _read(document: bytes) -> Replay:
    return read_by_domain(document, Replay, "orders", Sheet)


def pack(replay: Replay, state_before: bytes) -> bytes:
    document = encode(replay)
    _read(document)
    return put_before(document, state_before)


@dataclass(frozen=True, slots=True)
class Undoable:
    entry: Entry
    report: Report
    replay: Replay
    state_before: bytes

    @classmethod
    def of(cls, entry: Entry | None) -> "Undoable":
        if entry is None or entry.undo is None:
            raise Refusal("There is nothing left to undo. /gm can still change any sheet.")
        replay, state = take_first(entry.undo)
        return cls(entry, read_report(entry.report), _read(replay), state)

    @property
    def handle(self) -> int:
        """What a button calls it."""
        return self.entry.interaction_id or self.entry.revision

    @property
    def discreet(self) -> bool:
        """Whether it can be taken back without the table knowing."""
        secret = all(section.audience != "table" for section in self.report.sections)
        return secret and self.replay.request.command.discreet and not self.report.month

    @property
    def dice_note(self) -> str:
        if any(roll.typed for roll in self.report.rolls):
            return "Its real dice are not kept, so type them again."
        return "Doing it again gives the same dice, unless you order a reroll." if self.report.rolls else ""

    def check(self, actor: Actor, rulebook: Rulebook) -> None:
        if not actor.gm:
            own = self.replay.actor.seat == actor.seat
            rulebook.check_undo(self.replay.request.command if own else None, bool(self.report.rolls))

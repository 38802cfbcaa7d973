"""The rows that cross the store's boundary."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from engine.upgrades.chain import VERSION

CHANNEL = 0
"""The seat number that stands for a campaign's channel in the outbox."""
COMMANDERS = -1
"""The one that stands for everyone who might be commanding in a battle."""


class CampaignRow(NamedTuple):
    id: int
    guild_id: int
    channel_id: int | None
    revision: int
    seed: bytes
    desk: str
    state: bytes
    wake_at: float | None = None
    """When its next reminder or deadline is due."""
    orphaned_at: float | None = None
    """When its server removed the bot."""
    version: int = VERSION
    """Of its documents."""
    upgraded_through: int = 0
    """The revision up to which its journal is already at the next version."""

    def __repr__(self) -> str:
        """Without the seed, which must never reach a log."""
        return f"CampaignRow(id={self.id}, revision={self.revision})"

    @property
    def key(self) -> int:
        """The id again, because an UPDATE cannot bind a value under the name of one of its columns."""
        return self.id


class Entry(NamedTuple):
    campaign_id: int
    revision: int
    interaction_id: int | None
    at: float
    phase: int
    seat: int | None
    kind: str
    report: str
    audience: str = ""
    """Who may see some of it, as ` table `, ` gm ` or seats between spaces. Empty for what is not logged."""
    subjects: str = ""
    """The pilots it concerns, between spaces."""
    undone: bool = False
    undo: bytes | None = None
    """What it takes to undo it, while it is recent enough."""


class Log(Protocol):
    """Entries, oldest first, in a list or packed."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Entry]: ...


class Owed(NamedTuple):
    """A message to deliver: a revision's result to the channel, or its secrets and prompts to a seat."""

    campaign_id: int
    seat: int
    revision: int
    pings: str
    """The seats to mention, separated by spaces."""
    due_at: float
    leased_until: float = 0
    attempts: int = 0
    secret: bool = False
    """The table does not know that this seat is owed anything, so the channel must not name it."""
    batch: int | None = None
    """A random number shared by the rows that were first claimed together. Their nonces come from it."""
    posted: int = 0
    """How many of its batch's messages are known to have arrived."""
    reply: int | None = None
    """Set while its interaction's reply may have posted it: the message that the reply rewrites, or 0."""
    retried: bool = False
    """Whether an earlier claim may have posted its batch. A claim works it out; it has no column."""

    @property
    def pinged(self) -> list[int]:
        return [int(seat) for seat in self.pings.split()]


class OrdersRow(NamedTuple):
    campaign_id: int
    domain: int
    sheet: str
    """Empty when the row is to go."""


class Change(NamedTuple):
    """What one command stores, all or nothing."""

    campaign: CampaignRow
    entry: Entry
    owed: list[Owed]
    history: Log | None = None
    """Makes this a new campaign, with these entries before its own. `commit_import` stores those."""
    users: list[int] | None = None
    """Everyone seated, when that has changed."""
    moved: bool = False
    undoes: int | None = None
    """The revision that this takes back."""
    orders: Sequence[OrdersRow] = ()
    """Only those that have changed."""
    same_state: bool = False
    packs: Mapping[str, str] | None = None
    """Texts to store by digest, with an empty one for each that is to go."""

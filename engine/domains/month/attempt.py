"""One order being carried out. It rolls first, and changes the world only once every order has rolled."""

from collections.abc import Sequence

from engine.core import turn
from engine.core.dice.rolling import Bonus
from engine.core.effects import Effect, Task, tasks
from engine.core.report import Line, Note, Rolled
from engine.domains.month.ledger import Month
from engine.domains.month.record import Entry
from engine.domains.people import Victim
from engine.domains.planning.difficulty import Opposition
from engine.domains.planning.order_sheets import Order
from engine.domains.planning.ordering import who
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.rules import DomainRules
from engine.domains.state import Asset, Domain, DomainState, Person, Site


class Attempt(turn.Turn[DomainState, DomainRules]):
    """What an order's effects are given: who acts against whom, the order's dice and its entry in the report.

    `targeting` finds its target, `payment` takes its cost and `checks` rolls for it.
    """

    def __init__(self, month: Month, domain: Domain, order: Order) -> None:
        super().__init__(month.turn.state, month.rules, month.turn.dice, month.turn.actor, narrated=False)
        self.month = month
        self.domain = domain
        self.order = order
        self.plan = Plan.of(Sight(self, domain.id), order)
        self.rival: Domain | None = month.world.domains.get(self.plan.number("rival"))
        self.target: Asset | None = None
        self.opposition = Opposition()
        self.shifts: list[Bonus] = []
        """Bonuses that its ruler does not know of, which move the DC instead of the roll."""
        self.betrayed = False
        """One of its team has been brainwashed, and will see that it fails."""
        self.roller: Person | None = None
        self.party: list[Victim] = []
        self.party_opposition: list[Opposition] = []
        """Set when its check is rolled once for each of the party."""
        self.scene = self.plan.picks.get("hex") or domain.seat
        self.sham = ""
        """The kind of false hire that it has recruited, if any."""
        self.purpose = f"{month.number}.{month.world.reopened} {domain.id} {order.key}"
        routine = self.plan.kind.by != "gm" and domain.site(order.lead) is not None
        self.entry = Entry(f"{self.lead_name} · {order.text}", [], [], self.lead_name if routine else "")
        self._queued: list[tuple[list[Task], bool]] = []
        self._in_secret = False
        month.entries[domain.id].append(self.entry)

    @property
    def them(self) -> Domain:
        assert self.rival is not None
        return self.rival

    @property
    def victim(self) -> Person:
        assert isinstance(self.target, Person)
        return self.target

    @property
    def site(self) -> Site:
        assert isinstance(self.target, Site)
        return self.target

    @property
    def lead_name(self) -> str:
        return who(self.plan.sight, self.order)

    def add(self, *lines: Line) -> None:
        (self.entry.secret if self._in_secret else self.entry.told).extend(lines)

    def say(self, text: str, label: str = "") -> None:
        """Tell the ruler, even if the check's dice are hidden."""
        self.entry.told.append(Note(text, label))

    def open_with(self, text: str) -> None:
        """Put this first in the ruler's entry, above the dice that have already been rolled."""
        self.entry.told.insert(0, Note(text))

    def confide(self, text: str, label: str = "") -> None:
        self.entry.secret.append(Note(text, label))

    def roll(self, notation: str, purpose: str, label: str, bonuses: Sequence[Bonus] = ()) -> Rolled:
        # Real dice are asked for by label, so it has to say whose roll this is.
        rolled = super().roll(notation, f"{self.purpose} {purpose}", f"{self.domain.name}, {label}", bonuses)
        rolled.label = label
        return rolled

    def choose(self, purpose: str, candidates: Sequence[turn.T]) -> turn.T:
        return self.pick(f"{self.purpose} {purpose}", candidates)

    def queue(self, effects: list[Effect], member: int | None = None, secret: bool = False) -> None:
        """Keep effects until every order has rolled. `member` is the index in `party` of their target."""
        self._queued.append((tasks(effects, target=member), secret))

    def take_effect(self) -> None:
        for waiting, secret in self._queued:
            self._in_secret = secret
            self.run(waiting)
        self._queued, self._in_secret = [], False

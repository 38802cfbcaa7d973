"""A month while it is being resolved: its accounts, and what each reader will be told."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from engine.core.report import Note
from engine.core.saved import copied
from engine.domains.month.record import Record
from engine.domains.people import best_skill
from engine.domains.rules import Turn
from engine.domains.state import Domain, Person, Secrets

MOST_HELD = 10**11
"""Of gp, or of anything else. A pack's dice can come to far more."""
T = TypeVar("T")


class Month:
    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.world = turn.state.world
        self.rules = turn.rules
        self.number = self.world.month
        so_far, self.world.record = self.world.record or Record(), None
        self.entries = defaultdict(list, so_far.entries)
        self.news = defaultdict(list, so_far.news)
        self.confided = defaultdict(list, so_far.confided)
        self.public = so_far.public
        self.accounts = defaultdict(dict, so_far.accounts)
        self.afterwards: list[Callable[[], None]] = []
        """Work that must wait for the effects of the stage's other orders."""
        self._arriving: list[tuple[Domain, str, float, str]] = []
        self._kept: dict[object, Any] = {}
        self._sorted = len(self.public)

    def save_record(self) -> None:
        """Save the report so far, while the month waits on a battle."""
        so_far = Record(self.entries, self.news, self.confided, self.public, self.accounts)
        self.world.record = copied(so_far)

    @property
    def domains(self) -> list[Domain]:
        return [self.world.domains[key] for key in sorted(self.world.domains)]

    def secrets(self, domain: Domain) -> Secrets:
        return self.world.secrets.get(domain.id) or self.world.secrets.setdefault(domain.id, Secrets())

    def for_this_stage(self, make: Callable[["Month"], T]) -> T:
        """Call `make` once in each stage, and share its result, such as an index."""
        if make not in self._kept:
            self._kept[make] = make(self)
        kept: T = self._kept[make]
        return kept

    def pool(self, name: str, kind: Callable[[], T]) -> T:
        """A collection that starts each stage empty, and that the stage's orders share."""
        kept: T = self._kept.setdefault(name, kind())
        return kept

    def change(self, domain: Domain, key: str, amount: float, why: str) -> None:
        room = max(MOST_HELD - domain.amount(key), 0)
        if amount > room:
            self.tell(
                domain, f"A gain of {self.rules.name_of(key)} is cut short at {MOST_HELD:,}, the limit."
            )
            amount = room
        if amount:
            domain.set_amount(key, domain.amount(key) + amount)
            reasons = self.accounts[domain.id].setdefault(key, {})
            reasons[why] = reasons.get(why, 0) + amount
            domain.troubled |= key == "trouble" and amount > 0

    def deliver(self, domain: Domain, key: str, amount: float, why: str) -> None:
        """A gain arrives when the stage ends, so that nothing else in the stage can use it."""
        self._arriving.append((domain, key, amount, why))

    def end_stage(self) -> None:
        while self.afterwards:
            waiting, self.afterwards = self.afterwards, []
            for work in waiting:
                work()
        for arrival in self._arriving:
            self.change(*arrival)
        self._arriving, self._kept = [], {}
        self.sort_news()

    def sort_news(self) -> None:
        """Sort this stage's news, since the order in which it happened would hint at who did what."""
        self.public[self._sorted :] = sorted(self.public[self._sorted :])
        self._sorted = len(self.public)

    def tell(self, domain: Domain, text: str) -> None:
        self.news[domain.id].append(text)

    def confide(self, domain: Domain, text: str) -> None:
        """For the GM alone."""
        self.confided[domain.id].append(Note(text))

    def shortfall(self, domain: Domain, person: Person) -> int:
        """How far a false hire's skill falls short of what their ruler believes."""
        sham = self.secrets(domain).shams.get(person.id)
        return self.rules.shams[sham].skill if sham else 0

    def true_skill(self, domain: Domain, person: Person, skills: list[str]) -> int:
        claimed = best_skill(self.rules, person, skills)[1]
        return claimed - min(self.shortfall(domain, person), max(claimed, 0))

    def by_lot(self, things: list[T], name: Callable[[T], str]) -> list[T]:
        """Shuffle by the dice, so that nobody is favoured when something does not split evenly."""
        return sorted(things, key=lambda each: self.turn.pick(f"lot {name(each)}", range(1_000_000)))

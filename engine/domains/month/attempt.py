"""One order being carried out. It rolls first, and changes the world only once every order has rolled."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core import turn
from engine.core.dice.notation import MAX_NUMBER
from engine.core.dice.rolling import Bonus
from engine.core.effects import Effect, Task, tasks
from engine.core.names import signed
from engine.core.report import Line, Note, Rolled
from engine.domains.month.grades import CHECK_DIE, Grade, grade_of
from engine.domains.month.ledger import Month
from engine.domains.month.record import Entry
from engine.domains.people import best_skill, hits_at
from engine.domains.planning.difficulty import Opposition, dc_of
from engine.domains.planning.order_sheets import Order
from engine.domains.planning.ordering import who
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.rules import Check, DomainRules, Outcome
from engine.domains.state import Amounts, Asset, Body, Domain, DomainState, Person, Site, Unit


class Victim(NamedTuple):
    name: str
    body: Body
    full_hits: int
    level: int = 1


def soldiers_of(rules: DomainRules, unit: Unit, named: bool = False) -> list[Victim]:
    full, name = hits_at(rules, unit.level), f"{unit.name}, soldier" if named else "Soldier"
    return [Victim(f"{name} {n}", body, full, unit.level) for n, body in enumerate(unit.soldiers, 1)]


class Attempt(turn.Turn[DomainState, DomainRules]):
    """A turn of its own, so that the shared interpreter runs its effects and each knows its order."""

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
        self.thrown = False
        """One of its team has been brainwashed, and will see that it fails."""
        self.roller: Person | None = None
        self.party: list[Victim] = []
        self.each: list[Opposition] = []
        """Set when its check is rolled once for each of the party."""
        self._one: int | None = None
        self.scene = self.plan.picks.get("hex") or domain.seat
        self.sham = ""
        self.purpose = f"{month.number}.{month.world.reopened} {domain.id} {order.key}"
        routine = self.plan.kind.by != "gm" and domain.site(order.lead) is not None
        self.entry = Entry(f"{self.lead_name} · {order.text}", [], [], self.lead_name * routine)
        self._queued: list[tuple[list[Task], bool]] = []
        self._hushed = False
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
        (self.entry.secret if self._hushed else self.entry.told).extend(lines)

    def say(self, text: str, label: str = "") -> None:
        """Always for the ruler, even among dice that are hidden."""
        self.entry.told.append(Note(text, label))

    def open_with(self, text: str) -> None:
        """For what the ruler should read before dice that have already been rolled."""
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

    def parcel(self, level: int, count: int = 1) -> int:
        treasure = self.rules.treasure
        part = min(treasure.price(level) // treasure.parcel_parts, MAX_NUMBER)
        notation = f"{count}d{treasure.parcel_die}*{part}"
        rolled = self.roll(notation, "parcel", f"Level {level} parcel{'s' * (count > 1)}")
        rolled.outcome = f"{rolled.total} gp"
        self.entry.told.append(rolled)
        return rolled.total

    def pay(self, cost: Amounts) -> bool:
        """Take the whole cost, or none of it."""
        due = {key: amount for key, amount in cost.items() if amount > 0}
        if any(self.domain.amount(key) < amount for key, amount in due.items()):
            self.say(
                f"Not carried out: the stores could not meet {self.rules.amounts(due)}. Nothing was spent."
            )
            return False
        for key, amount in due.items():
            self.month.change(self.domain, key, -amount, self.plan.kind.name)
        return True

    def gain(self, cost: Amounts) -> None:
        for key, amount in cost.items():
            if amount < 0:
                self.month.deliver(self.domain, key, -amount, self.plan.kind.name)

    def queue(self, effects: list[Effect], hushed: bool = False) -> None:
        self._queued.append((tasks(effects, target=self._one), hushed))

    def take_effect(self) -> None:
        for waiting, hushed in self._queued:
            self._hushed = hushed
            self.run(waiting)
        self._queued, self._hushed = [], False

    def check_each(self, key: str) -> None:
        for one, opposition in enumerate(self.each):
            self._one, self.opposition = one, opposition
            self.check(key)
        self._one = None

    def check(self, key: str, bonus: int = 0) -> Outcome:
        """Roll a check and those that follow from it, and queue their effects. Returns the first's result."""
        check = self.rules.checks[key]
        self.roller = self.plan.roller(check)
        lines = self.entry.secret if check.hidden else self.entry.told
        if grade := self.order.results.get(key):
            lines.append(Note(f"{grade.title()}, as the GM ruled", check.name))
        else:
            grade = self._rolled(key, check, bonus, lines)
        outcome = check.outcome(grade)
        (self.confide if check.hidden == "all" else self.say)(outcome.text)
        self.queue(outcome.effects, check.hidden == "all")
        if outcome.then and not (
            self.rules.checks[outcome.then].only_if_guarded and self.opposition.guard is None
        ):
            self.check(outcome.then, outcome.bonus)
        return outcome

    def _rolled(self, key: str, check: Check, carried: int, lines: list[Line]) -> Grade:
        numbers, roller = self.rules.numbers, self.roller
        shifts: list[Bonus] = []
        if check.rolls == "attack":
            label, bonuses = check.name, [("level", self.opposition.level), ("attack", numbers.attack_bonus)]
            bonuses += [
                bonus for bonus in (("unexplored", self.opposition.extra), ("botched", carried)) if bonus[1]
            ]
        else:
            label = f"{roller.name}, {check.name}" if roller and self.plan.helpers else check.name
            bonuses = (
                self.plan.bonuses(check) + self._aid(key, lines) + [("opening", carried)] * bool(carried)
            )
            shifts = self.shifts + self._own_secrets(roller)
        if check.dc == "explorer":
            shifts = [(why, -amount) for why, amount in self._own_secrets(self.plan.person)]
        rolled = self.roll(
            CHECK_DIE, key, label if self._one is None else self.party[self._one].name, bonuses
        )
        base = dc_of(self.plan, check, self.opposition)
        dc = base - sum(amount for _, amount in shifts)
        working = "".join(f", {signed(-amount)} {why}" for why, amount in shifts)
        if self.thrown and check.rolls != "attack":
            dc, working = rolled.total + 1, ", but someone brainwashed lets it fail"
        grade = grade_of(rolled.total, dc, numbers.margin)
        rolled.outcome = grade.title()
        lines.append(rolled)
        self.confide(f"DC {dc}" + (f" (from {base}{working})" if working else ""), check.name)
        return grade

    def _own_secrets(self, roller: Person | None) -> list[Bonus]:
        shifts = self.plan.edges(self.month.secrets(self.domain).edges, roller)
        if roller and self.month.shortfall(self.domain, roller):
            claimed = best_skill(self.rules, roller, self.plan.skills)[1]
            shifts.append(
                ("false hire", self.month.true_skill(self.domain, roller, self.plan.skills) - claimed)
            )
        return shifts

    def _aid(self, key: str, lines: list[Line]) -> list[Bonus]:
        numbers, helped = self.rules.numbers, 0
        for helper in self.plan.team:
            if helper is not self.roller:
                skill = best_skill(self.rules, helper, self.plan.skills)
                rolled = self.roll(
                    CHECK_DIE, f"{key} aid {helper.id}", f"{helper.name} helps", [skill] * bool(skill[1])
                )
                helped += numbers.aid_bonus * (rolled.total >= numbers.aid_dc)
                rolled.outcome = signed(numbers.aid_bonus) if rolled.total >= numbers.aid_dc else "no use"
                lines.append(rolled)
        return [("aid", helped)] * bool(helped)

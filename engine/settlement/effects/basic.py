"""Effects that change figures and modifiers, choose pilots or test a condition."""

from collections.abc import Iterable, Iterator
from typing import Literal

from engine.core.dice.notation import pretty
from engine.core.dice.odds import spread
from engine.core.effects import Amount, AnyEffect, Effect, Task, describe, side_by_side, tasks
from engine.core.names import counted, number, signed
from engine.core.tables import PACK_GONE
from engine.core.tagged import Few
from engine.settlement.measures import is_measure, is_of_pilot, measure, measure_name
from engine.settlement.rules import SettlementEffect, SettlementRules, Turn
from engine.settlement.state import Modifier, Pilot
from engine.settlement.stats import change, change_pilot
from engine.settlement.systems.conditions import holds, tested, worded

MAX_MODIFIERS = 2000


def roll_amount(turn: Turn, task: Task, amount: Amount, label: str) -> int:
    if isinstance(amount, int):
        return amount
    rolled = turn.roll(amount, f"{task.source}/{label}:{task.subject}", label)
    turn.add(rolled)
    return rolled.total


def add_modifier(turn: Turn, modifier: Modifier) -> bool:
    """Whether there was room for it."""
    modifiers = turn.state.settlement.modifiers
    if len(modifiers) >= MAX_MODIFIERS:
        turn.drop(modifier.name, f"{MAX_MODIFIERS:,} modifiers are already in force")
        return False
    modifiers.append(modifier)
    return True


class Change(SettlementEffect):
    """Change a stat of the settlement, or of the subject when it is a pilot's stat."""

    do: Literal["change"] = "change"
    stat: str
    by: Amount
    why: str = ""
    per: str = ""
    """Anything that a condition can test, by which the amount is multiplied."""

    def apply(self, turn: Turn, task: Task) -> None:
        rules = turn.rules
        known = self.stat in rules.stats or self.stat in rules.pilot_stats
        if not known or (self.per and not is_measure(rules, self.per)):
            turn.drop(self.describe(rules), PACK_GONE)
        elif self.stat in rules.stats:
            change(turn, self.stat, *self._amount(turn, task))
        elif pilot := turn.state.settlement.pilot(task.subject):
            change_pilot(turn, pilot, self.stat, *self._amount(turn, task))

    def _amount(self, turn: Turn, task: Task) -> tuple[int, str]:
        """With the reason for it."""
        amount = roll_amount(turn, task, self.by, turn.rules.stat(self.stat).name)
        if not self.per:
            return amount, self.why
        times = measure(turn, self.per, task.subject)
        working = f"{number(amount)} × {measure_name(turn.rules, self.per)} {number(times)}"
        return amount * times, ", ".join(filter(None, (self.why, working)))

    def wants_pilot(self, rules: SettlementRules) -> bool:
        return self.stat in rules.pilot_stats or is_of_pilot(rules, self.per)

    def describe(self, rules: SettlementRules) -> str:
        amount = pretty(str(self.by))
        stat = rules.stats.get(self.stat) or rules.pilot_stats.get(self.stat)
        times = f" × {measure_name(rules, self.per)}" if self.per else ""
        return f"{'' if amount.startswith('−') else '+'}{amount} {stat.name if stat else self.stat}{times}"

    def references(self) -> Iterator[tuple[str, str]]:
        yield "stats", self.stat
        if self.per:
            yield "measures", self.per


def describe_with_odds(effects: Iterable[Effect], rules: SettlementRules) -> str:
    """For a choice that is still to be made: each amount left to the dice comes with its spread."""
    parts = []
    for effect in effects:
        text = effect.describe(rules)
        if isinstance(effect, Change) and isinstance(effect.by, str):
            text += f" ({spread(effect.by)})"
        elif isinstance(effect, Grant) and isinstance(effect.amount, str):
            text += f" ({spread(effect.amount)})"
        parts.append(text)
    return ", ".join(filter(None, parts))


def for_pilots(turn: Turn, effects: list[Effect], pilots: list[Pilot], source: str) -> Iterator[Task]:
    if turn.rules.asks_players:
        return side_by_side(turn.state.new_id, effects, [pilot.id for pilot in pilots], source)
    return (task for pilot in pilots for task in tasks(effects, pilot.id, source=source))


class EachPilot(SettlementEffect):
    """The dead and the Corrupted are passed over."""

    do: Literal["each_pilot"] = "each_pilot"
    effects: list[AnyEffect]

    def apply(self, turn: Turn, task: Task) -> Iterator[Task]:
        return for_pilots(turn, self.effects, turn.state.settlement.active, task.source)

    def describe(self, rules: SettlementRules) -> str:
        return f"{describe(self.effects, rules)} for each pilot"


class RandomPilot(SettlementEffect):
    do: Literal["random_pilot"] = "random_pilot"
    effects: list[AnyEffect]

    def apply(self, turn: Turn, task: Task) -> list[Task]:
        pilots = turn.state.settlement.active
        if len(pilots) > 1:
            rolled = turn.roll(f"1d{len(pilots)}", f"{task.source}/pilot", "Which pilot, in roster order")
            pilots = [pilots[rolled.total - 1]]
            rolled.outcome = pilots[0].name
            turn.add(rolled)
        return tasks(self.effects, pilots[0].id, source=task.source) if pilots else []

    def describe(self, rules: SettlementRules) -> str:
        return f"{describe(self.effects, rules)} for one random pilot"


class If(SettlementEffect):
    """Tests figures, lists, the report's answers and counts. A building or an entry that is had is 1."""

    do: Literal["if"] = "if"
    at_least: dict[str, int] = {}
    below: dict[str, int] = {}
    effects: list[AnyEffect] = []
    otherwise: list[AnyEffect] = []
    silent: bool = False
    """The condition goes without saying, so it is left out of descriptions and reports."""

    def apply(self, turn: Turn, task: Task) -> list[Task]:
        if not all(is_measure(turn.rules, key) for key in tested(self)):
            turn.drop("A condition, with all that hangs on it", PACK_GONE)
            return []
        met = holds(turn, self, task.subject)
        if not self.silent:
            who = turn.state.name_of(task.subject) if self.wants_pilot(turn.rules) else ""
            opening = f"{who}, with" if who else "With"
            turn.say("yes" if met else "no", f"{opening} {worded(turn.rules, self)}")
        return tasks(self.effects if met else self.otherwise, task.subject, task.target, task.source)

    def wants_pilot(self, rules: SettlementRules) -> bool:
        return any(is_of_pilot(rules, key) for key in tested(self))

    def describe(self, rules: SettlementRules) -> str:
        then, otherwise = describe(self.effects, rules), describe(self.otherwise, rules)
        if self.silent:
            return then
        text = f"with {worded(rules, self)}: {then or 'nothing'}"
        return f"{text} (otherwise {otherwise})" if otherwise else text

    def references(self) -> Iterator[tuple[str, str]]:
        return (("measures", key) for key in tested(self))


class Grant(SettlementEffect):
    """A modifier for the subject, or for everyone when `shared`. Its text may hold {amount} or {size}."""

    do: Literal["modifier"] = "modifier"
    name: str
    text: str
    stat: str = ""
    amount: Amount = 0
    until: Literal["return", "spent"] = "return"
    shared: bool = False

    def apply(self, turn: Turn, task: Task) -> None:
        amount = roll_amount(turn, task, self.amount, self.name)
        pilot = None if self.shared else task.subject
        text, modifiers = self._text(amount), turn.state.settlement.modifiers
        # Bonuses to one Grit check are spent together, so those of one name are one line on the sheet.
        alike = (self.name, "grit_check", self.until)
        held = (m for m in modifiers if m.pilot == pilot and (m.name, m.stat, m.until) == alike)
        if self.stat == "grit_check" and (earlier := next(held, None)):
            earlier.amount += amount
            earlier.text = self._text(earlier.amount)
        elif not add_modifier(
            turn,
            Modifier(name=self.name, text=text, stat=self.stat, amount=amount, pilot=pilot, until=self.until),
        ):
            return
        when = " (next mission)" if self.until == "return" else ""
        who = turn.state.name_of(pilot)
        turn.say(text + when, f"{self.name}, for {who}" if who else self.name)

    def describe(self, rules: SettlementRules) -> str:
        return self._text(self.amount)

    def _text(self, amount: Amount) -> str:
        with_sign = signed(amount) if isinstance(amount, int) else amount
        return self.text.replace("{amount}", with_sign).replace("{size}", str(amount))


def _change_income(turn: Turn, name: str, amount: int, phases: int, shown: str) -> None:
    last = turn.state.phase + phases
    text = f"{shown} Credits of income through phase {last}"
    if add_modifier(turn, Modifier(name=name, text=text, stat="income", amount=amount, until=last)):
        turn.say(text, name)


class Income(SettlementEffect):
    """More Credits of income for some phases, or less."""

    do: Literal["income"] = "income"
    name: str
    amount: int
    phases: Few = 3

    def apply(self, turn: Turn, task: Task) -> None:
        _change_income(turn, self.name, self.amount, self.phases, signed(self.amount))

    def describe(self, rules: SettlementRules) -> str:
        return f"{signed(self.amount)} Credits of income for {counted(self.phases, 'phase')}"


class LoseIncome(SettlementEffect):
    do: Literal["lose_income"] = "lose_income"
    amount: int

    def apply(self, turn: Turn, task: Task) -> None:
        phases = turn.rules.numbers.lost_income_phases
        _change_income(turn, "Lost trade", -self.amount, phases, number(-self.amount))

    def describe(self, rules: SettlementRules) -> str:
        return f"{number(-self.amount)} Credits of income for {rules.numbers.lost_income_phases} phases"

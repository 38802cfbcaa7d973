"""The vocabulary of effects that the settlement's tables are written in."""

from collections.abc import Iterable, Iterator
from typing import Literal

from engine.core.effects import Amount, AnyEffect, Effect, Task, describe, tasks
from engine.core.names import listing, number, signed
from engine.core.notation import pretty
from engine.core.odds import spread
from engine.core.questions import Option, question
from engine.core.state import Prompt
from engine.core.tables import PACK_GONE
from engine.settlement.costs import option_for
from engine.settlement.rules import Choice, Position, Rules, Turn
from engine.settlement.state import Injury, Item, ItemKind, Modifier, Severity
from engine.settlement.stats import change, change_pilot, is_measure, measure_name, meets

PLACES: dict[ItemKind, str] = {"equipment": "equipment pool", "relic": "vault", "supply": "stores"}
MAX_ITEMS = 10_000
MAX_MODIFIERS = 2000
MAX_INJURIES = 50
MAX_OPEN = 250
"""Of stories, and of newcomers, that wait for an answer."""
MAX_VOTES = 300
"""In a phase. A memorial for each pilot of a full roster fits."""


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


def room_for_question(turn: Turn, kind: str, title: str) -> bool:
    if len(turn.state.prompts_of(kind)) >= MAX_OPEN:
        turn.drop(title, f"{MAX_OPEN} like it are already waiting")
        return False
    return True


def room_for_vote(turn: Turn, title: str) -> bool:
    """Votes that lead to votes could otherwise keep the table in one step for ever."""
    if turn.tally("a vote") >= MAX_VOTES:
        turn.drop(title, f"this phase has already had {MAX_VOTES} votes")
        return False
    return True


class Change(Effect):
    """Change a stat of the settlement, or of the subject when it is a pilot's stat."""

    do: Literal["change"] = "change"
    stat: str
    by: Amount
    why: str = ""

    def apply(self, turn: Turn, task: Task) -> None:
        name = turn.rules.stat(self.stat).name
        if self.stat in turn.rules.stats:
            change(turn, self.stat, roll_amount(turn, task, self.by, name), self.why)
        elif pilot := turn.state.settlement.pilot(task.subject):
            change_pilot(turn, pilot, self.stat, roll_amount(turn, task, self.by, name), self.why)

    def describe(self, rules: Rules) -> str:
        amount = pretty(str(self.by))
        return f"{'' if amount.startswith('−') else '+'}{amount} {rules.stat(self.stat).name}"

    def references(self) -> Iterator[tuple[str, str]]:
        yield "stats", self.stat


def describe_with_odds(effects: Iterable[Effect], rules: Rules) -> str:
    """For a choice that is still to be made: each amount left to the dice comes with its spread."""
    parts = []
    for effect in effects:
        amount = (
            effect.by if isinstance(effect, Change) else effect.amount if isinstance(effect, Grant) else 0
        )
        parts.append(effect.describe(rules) + (f" ({spread(amount)})" if isinstance(amount, str) else ""))
    return ", ".join(filter(None, parts))


class EachPilot(Effect):
    """The dead and the Corrupted are passed over."""

    do: Literal["each_pilot"] = "each_pilot"
    effects: list[AnyEffect]

    def apply(self, turn: Turn, task: Task) -> Iterator[Task]:
        for pilot in turn.state.settlement.active:
            yield from tasks(self.effects, pilot.id, source=task.source)

    def describe(self, rules: Rules) -> str:
        return f"{describe(self.effects, rules)} for each pilot"


class RandomPilot(Effect):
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

    def describe(self, rules: Rules) -> str:
        return f"{describe(self.effects, rules)} for one random pilot"


class If(Effect):
    """Tests the settlement's stats, its buildings (1 for one that it has) and the counts in `MEASURES`."""

    do: Literal["if"] = "if"
    at_least: dict[str, int] = {}
    below: dict[str, int] = {}
    effects: list[AnyEffect] = []
    otherwise: list[AnyEffect] = []
    silent: bool = False
    """The condition goes without saying, so it is left out of descriptions and reports."""

    def apply(self, turn: Turn, task: Task) -> list[Task]:
        if not all(is_measure(turn.rules, key) for key in (*self.at_least, *self.below)):
            turn.drop("A condition, with all that hangs on it", PACK_GONE)
            return []
        holds = meets(turn, self.at_least) and not any(meets(turn, {key: n}) for key, n in self.below.items())
        if not self.silent:
            turn.say("yes" if holds else "no", f"With {self._condition(turn.rules)}")
        return tasks(self.effects if holds else self.otherwise, task.subject, task.target, task.source)

    def _condition(self, rules: Rules) -> str:
        def worded(key: str, figure: int, having: str, counting: str) -> str:
            name = measure_name(rules, key)
            return (
                f"{having} {name}" if key in rules.buildings else f"{name} {counting.format(number(figure))}"
            )

        above = (worded(key, n, "the", "{} or more") for key, n in self.at_least.items())
        return listing([*above, *(worded(key, n, "no", "under {}") for key, n in self.below.items())])

    def describe(self, rules: Rules) -> str:
        then, otherwise = describe(self.effects, rules), describe(self.otherwise, rules)
        if self.silent:
            return then
        return f"with {self._condition(rules)}: {then or 'nothing'}" + f" (otherwise {otherwise})" * bool(
            otherwise
        )

    def references(self) -> Iterator[tuple[str, str]]:
        return (("measures", key) for key in (*self.at_least, *self.below))


class Grant(Effect):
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

    def describe(self, rules: Rules) -> str:
        return self._text(self.amount)

    def _text(self, amount: Amount) -> str:
        with_sign = signed(amount) if isinstance(amount, int) else amount
        return self.text.replace("{amount}", with_sign).replace("{size}", str(amount))


class LoseIncome(Effect):
    do: Literal["lose_income"] = "lose_income"
    amount: int

    def apply(self, turn: Turn, task: Task) -> None:
        last = turn.state.phase + turn.rules.numbers.lost_income_phases
        text = f"{number(-self.amount)} Credits of income through phase {last}"
        lost = Modifier(name="Lost trade", text=text, stat="income", amount=-self.amount, until=last)
        if add_modifier(turn, lost):
            turn.say(text, lost.name)

    def describe(self, rules: Rules) -> str:
        return f"{number(-self.amount)} Credits of income for {rules.numbers.lost_income_phases} phases"


class Give(Effect):
    """An item from the catalogue, into the pool, vault or stores."""

    do: Literal["give"] = "give"
    item: str

    def apply(self, turn: Turn, task: Task) -> None:
        kind = turn.rules.item(self.item)
        _store(turn, self.item, kind.name, kind.kind, kind.text, kind.cards)

    def describe(self, rules: Rules) -> str:
        return rules.item(self.item).name

    def references(self) -> Iterator[tuple[str, str]]:
        yield "items", self.item


class GiveUnique(Effect):
    """An item that the GM has made up."""

    do: Literal["give_unique"] = "give_unique"
    name: str
    kind: ItemKind
    cards: int = 0

    def apply(self, turn: Turn, task: Task) -> None:
        _store(turn, "", self.name, self.kind, "", self.cards)

    def describe(self, rules: Rules) -> str:
        return self.name


def _store(turn: Turn, key: str, name: str, kind: ItemKind, text: str, cards: int) -> None:
    if len(turn.state.settlement.items) >= MAX_ITEMS:
        turn.drop(name, f"the settlement already has {MAX_ITEMS:,} items")
        return
    item = Item(id=turn.state.new_id(), key=key, name=name, kind=kind, text=text, cards=cards)
    turn.state.settlement.items.append(item)
    turn.say(f"{name} ({text})" if text else name, f"Into the {PLACES[kind]}")


class Injure(Effect):
    do: Literal["injure"] = "injure"
    severity: Severity
    name: str = ""

    def apply(self, turn: Turn, task: Task) -> None:
        pilot = turn.state.settlement.pilot(task.subject)
        if pilot and len(pilot.injuries) >= MAX_INJURIES:
            turn.drop(f"An injury to {pilot.name}", f"they already have {MAX_INJURIES}")
        elif pilot:
            names = turn.rules.injury_names[self.severity]
            suffered = {injury.name for injury in pilot.injuries}
            unused = [name for name in names if name not in suffered]
            name = self.name or turn.pick(f"injury:{pilot.id}", unused or names)
            pilot.injuries.append(Injury(id=turn.state.new_id(), name=name, severity=self.severity))
            turn.say(f"{pilot.name} is hurt: {pilot.injuries[-1]}.")

    def describe(self, rules: Rules) -> str:
        return f"a {self.severity.title()} Injury"


class Heal(Effect):
    """Remove the targeted injury, or else the oldest of this severity. With `to`, regrade it instead."""

    do: Literal["heal"] = "heal"
    severity: Severity
    to: Severity | None = None

    def apply(self, turn: Turn, task: Task) -> None:
        pilot = turn.state.settlement.pilot(task.subject)
        for injury in pilot.injuries if pilot else ():
            if pilot and injury.severity == self.severity and task.target in (None, injury.id):
                after = self.to.title() if self.to else "healed"
                turn.say(f"{pilot.name}'s {injury.name}: {injury.severity.title()} → {after}")
                if self.to:
                    injury.severity = self.to
                else:
                    pilot.injuries.remove(injury)
                return

    def describe(self, rules: Rules) -> str:
        return f"a {self.severity.title()} Injury {f'becomes {self.to.title()}' if self.to else 'heals'}"


class Mutate(Effect):
    do: Literal["mutate"] = "mutate"
    name: str

    def apply(self, turn: Turn, task: Task) -> None:
        if pilot := turn.state.settlement.pilot(task.subject):
            pilot.mutations[self.name] = pilot.mutations.get(self.name, 0) + 1

    def describe(self, rules: Rules) -> str:
        return self.name


class Story(Effect):
    """Something for the GM to decide. It stays listed until they settle it."""

    do: Literal["story"] = "story"
    title: str
    text: str = ""

    def apply(self, turn: Turn, task: Task) -> None:
        if room_for_question(turn, "story", self.title):
            turn.ask("story", self.title, text=self.text, asks="gm")
            turn.say("the GM will tell what comes of it.", self.title)

    def describe(self, rules: Rules) -> str:
        return f"{self.title} (for the GM to tell)"


class Vote(Effect):
    """The phase waits while the players choose. {name} in the title is the subject's name."""

    do: Literal["vote"] = "vote"
    title: str
    text: str = ""
    choices: list[Choice]
    default: str | None = None

    def apply(self, turn: Turn, task: Task) -> None:
        if not room_for_vote(turn, self.title):
            return
        turn.ask(
            "choice",
            self.title.replace("{name}", turn.state.name_of(task.subject)),
            text=self.text,
            asks="vote",
            subject=task.subject,
            blocking=True,
            default=self.default,
            origin=self,
        )

    def describe(self, rules: Rules) -> str:
        return f"a vote ({listing((choice.label for choice in self.choices), 'or', most=4)})"

    def references(self) -> Iterator[tuple[str, str]]:
        return (("costs", key) for choice in self.choices for key in choice.cost)


@question("choice")
def _choices(position: Position, prompt: Prompt) -> list[Option]:
    assert isinstance(prompt.origin, Vote)
    return [option_for(position, choice, prompt.subject) for choice in prompt.origin.choices]

"""Load-outs and loot. Neither costs an action."""

from collections.abc import Iterable, Iterator
from typing import Literal

from engine.core.effects import Effect, Task, later, procedure, tasks
from engine.core.errors import Refusal
from engine.core.questions import Option, choose
from engine.core.turn import Command
from engine.settlement.effects.basic import Change
from engine.settlement.effects.injuries import Heal
from engine.settlement.effects.items import PLACES
from engine.settlement.pilots.pilots import find_pilot, own_pilot
from engine.settlement.rules import Position, Turn
from engine.settlement.state import Item, Pilot, Stage
from engine.settlement.systems.figures import figure


def find_item(position: Position, item_id: int) -> Item:
    for item in position.state.settlement.items:
        if item.id == item_id:
            return item
    raise Refusal("The settlement no longer has that item.")


def distinct(items: Iterable[Item]) -> list[Item]:
    """One of each kind that a person could tell apart."""
    kinds: dict[tuple[str, int, int | None], Item] = {}
    for item in items:
        kinds.setdefault((str(item), item.cards, item.holder), item)
    return list(kinds.values())


def describe_item(position: Position, item: Item) -> str:
    return position.state.label(str(item), item.holder)


def deck_size(position: Position, pilot: Pilot) -> int:
    held = sum(item.cards for item in position.state.settlement.held_by(pilot.id) if not item.broken)
    loans = sum(position.rules.item(key).cards for key in pilot.loans)
    return position.rules.numbers.base_deck + held + loans


def deck_problem(position: Position, pilot: Pilot) -> str:
    size, numbers = deck_size(position, pilot), position.rules.numbers
    if size < numbers.smallest_deck:
        return f"{pilot.name}'s deck has {size} cards and needs {numbers.smallest_deck}; take gear or a loan"
    if size > numbers.largest_deck:
        return f"{pilot.name}'s deck has {size} cards and may have {numbers.largest_deck}; put gear back"
    return ""


def _pointless(position: Position, pilot: Pilot, effect: Effect) -> str:
    """Why using a supply on this pilot would waste it."""
    if isinstance(effect, Heal) and all(injury.severity != effect.severity for injury in pilot.injuries):
        return f"{pilot.name} has no {effect.severity.title()} Injury"
    if isinstance(effect, Change) and str(effect.by).startswith("-"):
        stat = position.rules.pilot_stats.get(effect.stat)
        if stat and figure(position.rules, pilot, effect.stat) == 0 <= stat.min:
            return f"{pilot.name} has no {stat.name}"
    mending = pilot.downtime or any(injury.severity == "minor" for injury in pilot.injuries)
    if ("procedures", "hasten_recovery") in effect.references() and not mending:
        return f"{pilot.name} has no Minor Injury and no downtime"
    return ""


def gear_options(position: Position, pilot: Pilot) -> Iterator[Option]:
    """Everything the pilot can take, use, borrow or put back."""
    settlement, rules = position.state.settlement, position.rules
    for item in distinct(settlement.held_by(None)):
        detail = ", ".join(filter(None, (f"{item.cards} cards" if item.cards else "", item.text)))
        if use := rules.item(item.key).use:
            then = [later(use_up, item.id, subject=pilot.id), *tasks(use, pilot.id, source=item.key)]
            pointless = _pointless(position, pilot, use[0])
            yield Option(f"use.{item.id}", f"Use {item}", then, detail, pointless, final=True)
        else:
            then = [later(hand_over, item.id, subject=pilot.id)]
            blocked = "repair it first" if item.broken else ""
            yield Option(f"take.{item.id}", f"Take {item}", then, detail, blocked)
    for item in distinct(settlement.held_by(pilot.id)):
        detail = f"Into the {PLACES[item.kind]}"
        yield Option(f"stow.{item.id}", f"Put back {item}", [later(hand_over, item.id)], detail)
    # A loan can be returned even when it is no longer on offer.
    lent = [key for key, kind in rules.items.items() if kind.on_loan]
    for key in dict.fromkeys((*lent, *pilot.loans)):
        kind = rules.item(key)
        verb = "Return the loaned" if key in pilot.loans else "Borrow a"
        then = [later(toggle_loan, key, subject=pilot.id)]
        name = f"{'return' if key in pilot.loans else 'borrow'}.{key}"
        yield Option(name, f"{verb} {kind.name}", then, f"{kind.cards} cards")


@procedure("hand_over")
def hand_over(turn: Turn, task: Task, item_id: int) -> None:
    turn.state.settlement.alter(find_item(turn, item_id), holder=task.subject)


@procedure("use_up")
def use_up(turn: Turn, task: Task, item_id: int) -> None:
    turn.state.settlement.discard(find_item(turn, item_id))


@procedure("toggle_loan")
def toggle_loan(turn: Turn, task: Task, key: str) -> None:
    loans = find_pilot(turn, task.subject).loans
    loans.remove(key) if key in loans else loans.append(key)


class HandleGear(Command):
    do: Literal["gear"] = "gear"
    log_group = "gear"
    pilot: int
    option: str

    def run(self, turn: Turn) -> None:
        pilot = own_pilot(turn, self.pilot)
        if turn.state.stage is Stage.RETURN and pilot.flying:
            turn.forbid(f"{pilot.name} is away on a mission. Gear can change once the GM reports it.")
        option = choose(turn, gear_options(turn, pilot), self.option)
        before = deck_size(turn, pilot)
        turn.section(f"{pilot.name}: {option.label}")
        turn.run(option.tasks)
        if (after := deck_size(turn, pilot)) != before:
            turn.say(f"{pilot.name}'s deck {before} → {after} cards")
        if after != before and (problem := deck_problem(turn, pilot)):
            turn.say(f"{problem} before flying.")

"""Buying equipment and selling Scrap, at the Market or from the merchant."""

from collections.abc import Iterator
from functools import lru_cache

from engine.core.effects import Task, later
from engine.core.questions import Option
from engine.settlement.costs import Sale, charged, pay
from engine.settlement.effects.basic import Change
from engine.settlement.effects.items import Give
from engine.settlement.rules import ItemType, Position

LOTS_LISTED = 15
LARGEST_ODD_LOT = 300


def craftable(position: Position) -> Iterator[tuple[str, ItemType, str]]:
    """Each piece of equipment that has a price, with a word on what it is."""
    for key, item in position.rules.items.items():
        if item.cost:
            yield key, item, ", ".join(filter(None, (f"{item.cards} cards", item.text)))


def purchases(position: Position, markup: int, verb: str = "") -> Iterator[Option]:
    for key, item, detail in craftable(position):
        cost = {"credits": item.cost.get("credits", 0) + markup}
        yield charged(position, Option(key, verb + item.name, [Task(Give(item=key))], detail), cost)


@lru_cache(maxsize=2 * LARGEST_ODD_LOT)
def _exchange(amount: int, price: int) -> tuple[Task, Task]:
    return later(pay, "scrap", amount), Task(Change(stat="credits", by=amount * price))


def scrap_sale(position: Position, amount: int, price: int, verb: str = "") -> Option:
    have = position.state.settlement.scrap
    then = _exchange(amount, price)
    blocked = f"the settlement has {have}" if amount > have else ""
    label, detail = f"{verb}{amount} Scrap", f"+{amount * price} Credits"
    return Sale(str(amount), label, then, detail, blocked, final=True, sold={"scrap": amount})


def scrap_sales(position: Position, price: int, verb: str = "") -> Iterator[Option]:
    """Every amount of a small stock, and an even spread of a large one. The whole stock comes first."""
    have = position.state.settlement.scrap
    amounts = {-(-have * lot // LOTS_LISTED) for lot in range(1, LOTS_LISTED + 1)} | {min(have, 1)}
    for amount in sorted(amounts - {0}, reverse=True):
        yield scrap_sale(position, amount, price, verb)


def odd_lots(position: Position, price: int, verb: str = "") -> Iterator[Option]:
    """The amounts that `scrap_sales` passes over."""
    listed = {option.key for option in scrap_sales(position, price)}
    for amount in range(1, min(position.state.settlement.scrap, LARGEST_ODD_LOT)):
        if str(amount) not in listed:
            yield scrap_sale(position, amount, price, verb)

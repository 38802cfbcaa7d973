"""Effects that hand out items."""

from collections.abc import Iterator
from typing import Literal

from engine.core.effects import Task
from engine.settlement.rules import SettlementEffect, SettlementRules, Turn
from engine.settlement.state import Item, ItemKind

PLACES: dict[ItemKind, str] = {"equipment": "equipment pool", "relic": "vault", "supply": "stores"}
MAX_ITEMS = 10_000


class Give(SettlementEffect):
    """An item from the catalogue, into the pool, vault or stores."""

    do: Literal["give"] = "give"
    item: str

    def apply(self, turn: Turn, task: Task) -> None:
        kind = turn.rules.item(self.item)
        _store(turn, self.item, kind.name, kind.kind, kind.text, kind.cards)

    def describe(self, rules: SettlementRules) -> str:
        return rules.item(self.item).name

    def references(self) -> Iterator[tuple[str, str]]:
        yield "items", self.item


class GiveUnique(SettlementEffect):
    """An item that the GM has made up."""

    do: Literal["give_unique"] = "give_unique"
    name: str
    kind: ItemKind
    cards: int = 0

    def apply(self, turn: Turn, task: Task) -> None:
        _store(turn, "", self.name, self.kind, "", self.cards)

    def describe(self, rules: SettlementRules) -> str:
        return self.name


def _store(turn: Turn, key: str, name: str, kind: ItemKind, text: str, cards: int) -> None:
    if len(turn.state.settlement.items) >= MAX_ITEMS:
        turn.drop(name, f"the settlement already has {MAX_ITEMS:,} items")
        return
    item = Item(id=turn.state.new_id(), key=key, name=name, kind=kind, text=text, cards=cards)
    turn.state.settlement.items.append(item)
    turn.say(f"{name} ({text})" if text else name, f"Into the {PLACES[kind]}")

"""What the entries of lasting lists add to rolls, prices and briefing figures."""

from collections.abc import Iterable, Mapping
from typing import Literal

from engine.core.dice.rolling import Bonus
from engine.core.names import signed
from engine.settlement.state import Settlement
from engine.settlement.systems.declarations import ListEntry

CHECK = "check"
"""Stands for /check among the keys of tables."""
MERCHANT = "merchant"
"""Stands for the merchant among the keys of actions."""
Entries = Mapping[str, ListEntry]
Kind = Literal["rolls", "prices", "briefing"]


def _carried(entries: Entries, held: Iterable[str], kind: Kind, key: str) -> list[Bonus]:
    found = []
    for entry in (entries[each] for each in held):
        if amount := getattr(entry, kind).get(key):
            found.append((entry.name, amount))
    return found


def bonuses_to(
    entries: Entries, settlement: Settlement, kind: Kind, key: str, subject: int | None
) -> list[Bonus]:
    """From the settlement's entries, and from this pilot's."""
    own = settlement.record(subject)
    held = settlement.entries + own.entries if own else settlement.entries
    return _carried(entries, held, kind, key) if held else []


def pooled_bonuses(entries: Entries, settlement: Settlement, kind: Kind, key: str) -> list[Bonus]:
    """What is for no one pilot, such as Salvage or the merchant, has every pilot's bonuses."""
    found = bonuses_to(entries, settlement, kind, key, None)
    for pilot in settlement.pilots:
        if pilot.entries and not pilot.corrupted:
            own = _carried(entries, pilot.entries, kind, key)
            found += [(f"{pilot.name}'s {name}", amount) for name, amount in own]
    return found


def terms(bonuses: Iterable[Bonus], unit: str = "") -> str:
    """Such as `+ Iron Will 2 − Limp 1`."""
    return " ".join(f"{signed(amount)[0]} {name} {abs(amount)}{unit}" for name, amount in bonuses)

"""Whom the table is waiting for. The board shows it, and a change in it is what notifies people."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from bot.campaigns.snapshot import Snapshot
from engine.core.rulebook import Wait

_KNOWN: WeakKeyDictionary[Snapshot, list[Wait]] = WeakKeyDictionary()


def waits(campaign: Snapshot) -> list[Wait]:
    """Each change asks three times: of the campaign before it, after it, and for the board."""
    if (found := _KNOWN.get(campaign)) is None:
        found = _KNOWN[campaign] = _waits(campaign)
    return found


def _waits(campaign: Snapshot) -> list[Wait]:
    gms = campaign.desk.gms
    found = campaign.rulebook.waits(gms)
    found += [Wait(f"dice {held.id}", "Real dice", gms) for held in campaign.desk.rolls_for_gm]
    if campaign.desk.claims:
        # One key for them all, so that onlookers cannot ping the GM with each.
        found.append(Wait("claims", "A claim to a seat", gms, holds_phase=False))
    return found


def _done(campaign: Snapshot) -> set[int]:
    return {key for key, sheet in campaign.state.orders.items() if sheet.ready or sheet.locked}


def newly_waited(before: Snapshot, after: Snapshot) -> Iterator[tuple[Wait, int]]:
    """Each wait and seat whose holder has not been told of it. After an undo, that is all of them."""
    same = after.row.state is before.row.state and after.row.desk == before.row.desk
    if same and _done(before) == _done(after):
        # Only an order has changed, and that should cost no more among many domains than among few.
        return
    known: set[tuple[str, int | None]] = set()
    if before.desk.epoch == after.desk.epoch:
        known = {(wait.key, before.desk.seats[seat].user) for wait in waits(before) for seat in wait.everyone}
    for wait in waits(after):
        for seat in wait.everyone:
            user = after.desk.seats[seat].user
            if user is not None and (wait.key, user) not in known:
                yield wait, seat

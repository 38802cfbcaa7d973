"""Erasing a person. Only the desk holds names and ids, so that is the only document to change."""

from collections import defaultdict

from bot.campaigns.desk import FORMER, Desk, Holder
from engine.core.names import fold


def erase(desk: Desk, person: Holder) -> None:
    """Wherever they have sat.

    An import brings names with no ids. Such a name is taken for theirs when it is the same as one of theirs,
    or when they claimed its seat.
    """
    places = [(seat, number) for seat in desk.seats.values() for number in range(seat.holder + 1)]
    imported = defaultdict(list)
    for seat, number in places:
        if seat.held_by(number).user is None:
            imported[fold(seat.held_by(number).name)].append((seat, number))
    theirs = [(seat, number) for seat, number in places if _same(seat.held_by(number), person)]
    desk.claims = [claim for claim in desk.claims if claim.user != person.user]
    while theirs:
        seat, number = theirs.pop()
        holder = seat.held_by(number)
        theirs += imported.pop(fold(holder.name), [])
        if holder.claimed and number:
            theirs.append((seat, number - 1))
        holder.user, holder.name, holder.claimed = None, FORMER, False


def _same(holder: Holder, person: Holder) -> bool:
    return holder is person or (person.user is not None and holder.user == person.user)

"""Which packs' texts a campaign keeps: those in use, those being previewed, and those that undo may need."""

from bot.campaigns.desk import Desk
from bot.store.writer import PRUNE_EVERY, UNDO_DEPTH
from engine.campaign.state import State
from engine.packs.commands import AddPack

MOST_FORMER = UNDO_DEPTH + PRUNE_EVERY
MOST_FORMER_CHARACTERS = 40 * 256 * 1024
"""Forty of the largest packs."""


def _former_to_keep(former: list[str], shelf: dict[str, str]) -> list[str]:
    kept = former[-MOST_FORMER:]
    while sum(len(shelf[digest]) for digest in kept) > MOST_FORMER_CHARACTERS:
        del kept[0]
    return kept


def tidy_shelf(state: State, desk: Desk) -> dict[str, str]:
    """Returns the texts to store, and an empty one for each that is to go."""
    in_use = [pack.digest for pack in state.packs]
    asked = {
        held.request.command.digest
        for held in desk.held.values()
        if isinstance(held.request.command, AddPack)
    }
    new = [digest for digest in state.shelf if digest not in desk.shelved]
    never_used = [digest for digest in (*desk.previewed, *new) if digest not in in_use]
    former = [digest for digest in desk.shelved if digest not in in_use and digest not in never_used]
    desk.previewed = [digest for digest in never_used if digest in asked]
    # Those in use come last, so the former ones are in the order in which they were given up.
    kept = list(dict.fromkeys([*_former_to_keep(former, state.shelf), *desk.previewed, *in_use]))
    changes = {digest: state.shelf[digest] for digest in new if digest in kept}
    changes |= {digest: "" for digest in desk.shelved if digest not in kept}
    state.shelf, desk.shelved = {digest: state.shelf[digest] for digest in kept}, kept
    return changes

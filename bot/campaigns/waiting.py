"""Whom the table is waiting for. The board shows it, and a change in it is what notifies people."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bot.campaigns.snapshot import Snapshot
from engine.core.state import Prompt
from engine.domains.month.resolution import unready
from engine.domains.state import Domain
from engine.settlement.steps.flow import ONE_PRESS


class Wait(NamedTuple):
    key: str
    """Tells a new wait from one that has only got shorter."""
    seats: list[int]
    """Those whom the channel may name."""
    prompt: Prompt | None = None
    holds_phase: bool = True
    anyone: bool = False
    """The GM is told, but any player can press the button."""
    domain: Domain | None = None
    """Whose orders, or whose commander, it is for."""
    commanders: tuple[int, ...] = ()
    """Those whom a battle waits for. Who they are is a secret."""

    @property
    def everyone(self) -> tuple[int, ...]:
        return (*self.seats, *self.commanders)

    def private_to(self, seat: int) -> bool:
        return self.domain is not None or (self.prompt is not None and self.prompt.seat == seat)


_KNOWN: WeakKeyDictionary[Snapshot, list[Wait]] = WeakKeyDictionary()


def waits(campaign: Snapshot) -> list[Wait]:
    """Each change asks three times: of the campaign before it, after it, and for the board."""
    if (found := _KNOWN.get(campaign)) is None:
        found = _KNOWN[campaign] = _waits(campaign)
    return found


def _waits(campaign: Snapshot) -> list[Wait]:
    state, gms = campaign.state, campaign.desk.gms
    found = []
    for prompt in state.prompts:
        if prompt.asks == "vote" and prompt is not state.blocker:
            # The board shows one vote at a time.
            continue
        if prompt.asks == "vote":
            undecided = prompt.undecided(state.players)
            found.append(Wait(f"{prompt.id} {bool(undecided)}", undecided or gms, prompt))
        elif prompt.seat is not None:
            # The GM answers for the pilots of a player who has left.
            seats = [prompt.seat] if prompt.seat in state.players else gms
            found.append(Wait(str(prompt.id), seats, prompt, prompt.default is not None))
        else:
            found.append(Wait(str(prompt.id), gms if prompt.asks == "gm" else [], prompt, prompt.blocking))
    if state.domains and not state.ending:
        world = state.domains
        found += [
            Wait(f"orders {world.month} {d.id}", d.rulers, domain=d)
            for d in unready(campaign.domain_position)
        ]
        for battle in world.battles:
            commanders = (world.domains[side.commander or 0] for side in battle.undecided)
            key = f"battle {world.month} {battle.where} {battle.round}"
            found += [
                Wait(f"{key} {domain.id}", [], domain=domain, commanders=tuple(domain.rulers or gms))
                for domain in commanders
            ]
    if not state.ending and not any(wait.holds_phase for wait in found):
        # One key for a run of single presses, so the GM is not notified of each.
        anyone = state.stage in ONE_PRESS
        found.append(Wait("a press" if anyone else campaign.stamp, gms, anyone=anyone))
    found += [Wait(f"dice {held.id}", gms) for held in campaign.desk.rolls_for_gm]
    if campaign.desk.claims:
        # One key for them all, so that onlookers cannot ping the GM with each.
        found.append(Wait("claims", gms, holds_phase=False))
    return found


def possible_commanders(campaign: Snapshot) -> list[int]:
    """Whom the channel calls to a battle: every ruler, so that the call tells nobody who is in it."""
    return sorted({seat for domain in campaign.state.world.domains.values() for seat in domain.rulers})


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

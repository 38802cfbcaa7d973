"""What becomes of the orders when a change is undone."""

from msgspec.structs import replace

from engine.domains.planning.order_sheets import Sheet
from engine.domains.state import DomainState


def orders_before(now: DomainState, replaced: dict[int, Sheet], keys: list[str] | None) -> dict[int, Sheet]:
    """The sheets that a change replaced, or only these orders of them. Those given since are kept."""
    if keys is None:
        return now.orders | replaced
    orders = dict(now.orders)
    for domain, was in replaced.items():
        sheet = replace(now.sheet(domain), paid=was.paid)
        for key in keys:
            order = was.order(key)
            sheet = sheet.with_order(order) if order else sheet.without(key)
        orders[domain] = sheet
    return orders


def lock_again(orders: dict[int, Sheet], then: DomainState, now: DomainState, reroll: bool) -> None:
    """The orders of a month that was resolved come back locked. Those given since wait for the next."""
    advanced = now.world.month > then.world.month
    for key in then.world.domains:
        later = now.sheet(key)
        ahead = later if advanced and (later.touched or later.locked) else None
        ahead = replace(ahead, ready=False) if ahead and reroll else ahead
        orders[key] = replace(orders.get(key, later), locked=True, ahead=ahead)

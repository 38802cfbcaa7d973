"""What an order costs and earns."""

from engine.core.dice.notation import MAX_NUMBER
from engine.domains.month.attempt import Attempt
from engine.domains.state import Amounts


def pay(attempt: Attempt, cost: Amounts) -> bool:
    """Take the whole cost, or none of it."""
    due = {key: amount for key, amount in cost.items() if amount > 0}
    if any(attempt.domain.amount(key) < amount for key, amount in due.items()):
        wanted = attempt.rules.amounts(due)
        attempt.say(f"Not carried out: the stores could not meet {wanted}. Nothing was spent.")
        return False
    for key, amount in due.items():
        attempt.month.change(attempt.domain, key, -amount, attempt.plan.kind.name)
    return True


def receive(attempt: Attempt, cost: Amounts) -> None:
    """Deliver what the order earns, which is the negative part of its cost."""
    for key, amount in cost.items():
        if amount < 0:
            attempt.month.deliver(attempt.domain, key, -amount, attempt.plan.kind.name)


def roll_parcel(attempt: Attempt, level: int, count: int = 1) -> int:
    """The gp that treasure parcels of this level come to."""
    treasure = attempt.rules.treasure
    part = min(treasure.price(level) // treasure.parcel_parts, MAX_NUMBER)
    label = f"Level {level} parcels" if count > 1 else f"Level {level} parcel"
    rolled = attempt.roll(f"{count}d{treasure.parcel_die}*{part}", "parcel", label)
    rolled.outcome = f"{rolled.total} gp"
    attempt.entry.told.append(rolled)
    return rolled.total

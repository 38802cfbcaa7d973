"""The price of an action or of the merchant's wares in Credits, as the entries of lasting lists change it."""

from engine.core.effects import Task, later, procedure
from engine.core.questions import Option
from engine.settlement.costs import Priced, charged, share
from engine.settlement.rules import Cost, Position, Turn
from engine.settlement.systems.bonuses import MERCHANT, bonuses_to, pooled_bonuses, terms


def adjusted(position: Position, action: str, pilot: int | None, cost: Cost) -> tuple[Cost, str]:
    """The cost, and its working if an entry has a part in it."""
    entries, settlement = position.rules.entries, position.state.settlement
    if action == MERCHANT and pilot is None:
        bonuses = pooled_bonuses(entries, settlement, "prices", MERCHANT)
    else:
        bonuses = bonuses_to(entries, settlement, "prices", action, pilot)
    if not bonuses or not cost.get("credits"):
        return cost, ""
    percent = max(0, 100 + sum(amount for _, amount in bonuses))
    credits = share(cost, percent)["credits"]
    return cost | {"credits": credits}, f"{cost['credits']} {terms(bonuses, '%')} = {credits} Credits"


def repriced(position: Position, action: str, pilot: int | None, option: Option) -> Option:
    if not isinstance(option, Priced):
        return option
    cost, working = adjusted(position, action, pilot, option.cost)
    if not working:
        return option
    changed = charged(position, option.bare, cost, option.pay_now, working)
    if option.pay_now:
        changed.tasks = [later(show_price, working), *changed.tasks]
    return changed


@procedure("show_price")
def show_price(turn: Turn, task: Task, working: str) -> None:
    turn.say(working, "Price")

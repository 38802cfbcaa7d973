"""The steward: careful orders for the sites that have none. The GM's domains always have one."""

from collections.abc import Iterator
from typing import Literal

from engine.core.errors import Refusal
from engine.core.names import counted
from engine.domains.planning import menus
from engine.domains.planning.order_sheets import Sheet
from engine.domains.planning.ordering import SheetCommand, who, write_order
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.rules import Turn

KEPT = {"food": 3, "lumber": 2, "stone": 2}
"""What is never sold, so that the domain can work, grow and build."""


def _largest(plan: Plan, most: float) -> Plan | None:
    possible = [int(option.key) for option in menus.options(plan) if not option.blocked]
    amount = max((each for each in possible if each <= most), default=0)
    return plan.with_pick("amount", str(amount)) if amount else None


def _wanted(sight: Sight) -> Iterator[tuple[Plan, float]]:
    """The dearest products first, since they get the inputs first. It sees orders given as it runs."""
    rules, own = sight.rules, sight.own
    busy = {order.lead for order in sight.sheet.orders}
    makes = {site.id: rules.sites[site.kind].makes for site in own.sites if rules.sites[site.kind].makes}
    needs = dict.fromkeys(rules.resources, 0.0)
    for site in own.sites:
        for key, amount in rules.resources[makes[site.id]].inputs.items() if site.id in makes else ():
            needs[key] = needs.get(key, 0) + amount * rules.sites[site.kind].batch
    needs["food"] += rules.numbers.unit_food * len(own.units)
    markets = [site for site in own.sites if site.kind == "market"]
    demand = rules.numbers.market_lots * len(markets)

    def urgency(site: int) -> tuple[bool, int, bool, int]:
        """Food comes last, once it is known how much the rest will eat."""
        product = makes[site]
        return product == "food", -rules.value(product), not needs[product], site

    for idle in sorted(makes.keys() - busy, key=urgency):
        plan, product = Plan(sight, "collect", idle), makes[idle]
        planned = sum(order.cost.get(product, 0) for order in sight.sheet.orders)
        room = KEPT.get(product, 0) + needs[product] + demand - (own.amount(product) - planned)
        if rules.resources[product].inputs.get("gp"):
            room = min(room, menus.spare(plan, "gp") // rules.resources[product].inputs["gp"])
        yield plan, room
    for market in (site for site in markets if site.id not in busy):
        for product in sorted(rules.resources, key=lambda key: -rules.value(key)):
            plan = Plan(sight, "sell", market.id, {"resource": product})
            yield plan, menus.spare(plan, product) - max(KEPT.get(product, 0), needs[product])


def stewards_orders(turn: Turn, domain: int) -> Sheet:
    sight = Sight(turn, domain)
    for plan, most in _wanted(sight):
        if most >= 1 and (whole := _largest(plan, most)):
            sight.sheet = sight.sheet.with_order(write_order(turn, whole, {}))
    return sight.sheet


class CallSteward(SheetCommand):
    do: Literal["call_steward"] = "call_steward"

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        sheet = stewards_orders(turn, self.domain)
        added = [order for order in sheet.orders if sight.sheet.order(order.key) is None]
        if not added:
            raise Refusal("The steward has nothing to add: each site has an order, or nothing worth doing.")
        for order in added:
            turn.say(order.text, who(sight, order))
        return sheet, f"The steward gives {counted(len(added), 'order')}"

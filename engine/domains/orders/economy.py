"""Collecting resources, and the market."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from engine.core.effects import Task, procedure
from engine.core.names import number
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.planning.menus import spare
from engine.domains.planning.plan import COSTS, Plan, asks, never
from engine.domains.rules import DomainRules
from engine.domains.state import Amounts, Site


def capacity(site: Site, usual: int) -> int:
    return max(usual // 2, 1) if site.damaged else usual


@asks("batch", "amount", "How much?")
def ask_batch(plan: Plan) -> Iterator[Option]:
    site, rules = plan.site, plan.rules
    kind = rules.sites[site.kind]
    name, most = rules.name_of(kind.makes), capacity(site, kind.batch)
    believed = plan.own.survey(site.hex).resources
    limit = believed.get(kind.makes, 0) if believed is not None and rules.is_holding(site.kind) else most
    for amount in range(1, kind.batch + 1):
        blocked = ""
        if amount > most:
            blocked = "it is damaged"
        elif amount > limit:
            blocked = f"{site.hex} yields {limit} {name}"
        yield Option(str(amount), f"{amount} {name}", blocked=blocked)


@COSTS.register("batch")
def cost_of_batch(plan: Plan) -> Amounts:
    makes, amount = plan.rules.sites[plan.site.kind].makes, plan.number("amount")
    return {key: each * amount for key, each in plan.rules.resources[makes].inputs.items()} | {makes: -amount}


@dataclass(slots=True)
class Batch:
    attempt: Attempt
    site: Site
    makes: str
    made: int = 0
    short_of: str = ""


@procedure("collect")
def collect(attempt: Attempt, task: Task) -> None:
    site = attempt.plan.site
    attempt.month.pool("batches", list[Batch]).append(
        Batch(attempt, site, attempt.rules.sites[site.kind].makes)
    )


def _make_one(month: Month, batch: Batch, drawn: Counter[tuple[str, str]]) -> None:
    rules, domain, where = month.rules, batch.attempt.domain, (batch.site.hex, batch.makes)
    inputs = rules.resources[batch.makes].inputs
    yields = month.world.hexes[batch.site.hex].resources.get(batch.makes, 0)
    if batch.made >= capacity(batch.site, rules.sites[batch.site.kind].batch):
        batch.short_of = "it is damaged"
    elif rules.is_holding(batch.site.kind) and drawn[where] >= yields:
        batch.short_of = f"{batch.site.hex} yields only {yields} a month, to all who work it"
        if (believed := domain.survey(batch.site.hex).resources) is not None:
            believed.pop(batch.makes, None)
            believed |= {batch.makes: yields} if yields else {}
    elif missing := [rules.name_of(key) for key, amount in inputs.items() if domain.amount(key) < amount]:
        batch.short_of = f"there was too little {' and '.join(missing)}"
    else:
        for key, amount in inputs.items():
            month.change(domain, key, -amount, "used in production")
        drawn[where] += 1
        batch.made += 1


def work_the_sites(month: Month) -> None:
    """A unit at a time and in turn, so that scarce inputs and land are shared."""
    batches = working = month.by_lot(month.pool("batches", list[Batch]), lambda batch: batch.attempt.purpose)
    drawn: Counter[tuple[str, str]] = Counter()
    while working:
        for batch in working:
            _make_one(month, batch, drawn)
        working = [b for b in working if not b.short_of and b.made < b.attempt.plan.number("amount")]
    for batch in batches:
        attempt = batch.attempt
        output = batch.made * batch.site.pace // 50 / 2
        month.deliver(attempt.domain, batch.makes, output, "made")
        driven = f", {number(output - batch.made)} of it by forced labour" if output > batch.made else ""
        short = f", because {batch.short_of}" if batch.short_of else ""
        attempt.say(f"Made {number(output)} {month.rules.name_of(batch.makes)}{driven}{short}.")


def selling_price(rules: DomainRules, key: str, lots: int) -> int:
    return rules.value(key) * lots * rules.numbers.sell_percent // 100


def buying_price(rules: DomainRules, key: str, lots: int) -> int:
    return ceil(rules.value(key) * lots * rules.numbers.buy_percent / 100)


def _replaces_note(plan: Plan, key: str) -> str:
    """A market has one order for each resource, so a sale replaces a purchase, and the reverse."""
    order = plan.sight.sheet.order(f"{plan.lead}.{key}")
    return f" · replaces {order.text}" if order else ""


@asks("stock", "resource", "Sell what?", "there is nothing in store", wording="")
def ask_stock(plan: Plan) -> Iterator[Option]:
    for key, resource in plan.rules.resources.items():
        have = spare(plan.with_pick("resource", key), key)
        price = selling_price(plan.rules, key, 1)
        detail = f"{number(have)} to spare · {price} gp each{_replaces_note(plan, key)}"
        blocked = "there is nothing to spare" if have < 1 else ""
        yield Option(key, resource.name, detail=detail, blocked=blocked)


@asks("lots_sold", "amount", "How many?")
def ask_lots_sold(plan: Plan) -> Iterator[Option]:
    most = capacity(plan.site, plan.rules.numbers.market_lots)
    sold = sum(
        int(o.picks.get("amount", 0)) for o in plan.others if o.lead == plan.lead and o.kind == plan.key
    )
    for lots in range(1, plan.rules.numbers.market_lots + 1):
        full = f"this market takes {most} units a month" if sold + lots > most else ""
        yield Option(str(lots), f"{lots} {plan.rules.name_of(plan.picks['resource'])}", blocked=full)


@COSTS.register("sale")
def cost_of_sale(plan: Plan) -> Amounts:
    key, lots = plan.picks["resource"], plan.number("amount")
    return {key: lots, "gp": -selling_price(plan.rules, key, lots)}


@procedure("sell")
def sell(attempt: Attempt, task: Task) -> None:
    plan, month, rules = attempt.plan, attempt.month, attempt.rules
    key, sold = plan.picks["resource"], month.pool("sold", Counter[int])
    room = capacity(plan.site, rules.numbers.market_lots) - sold[plan.lead]
    lots = min(
        plan.number("amount") - attempt.domain.waylaid.get(attempt.order.key, 0),
        int(attempt.domain.amount(key)),
        room,
    )
    sold[plan.lead] += lots
    month.change(attempt.domain, key, -lots, "sold")
    month.deliver(attempt.domain, "gp", selling_price(rules, key, lots), "sales")
    sale = f"Sold {lots} {rules.name_of(key)} for {selling_price(rules, key, lots)} gp."
    if lots < plan.number("amount"):
        sale += " The market would take no more." if lots == room else " No more reached the market."
    attempt.say(sale)


@asks("ware", "resource", "Buy what?", wording="")
def ask_ware(plan: Plan) -> Iterator[Option]:
    for key, resource in plan.rules.resources.items():
        yield never(
            key, resource.name, "", f"{buying_price(plan.rules, key, 1)} gp each{_replaces_note(plan, key)}"
        )


@asks("lots_bought", "amount", "How many?")
def ask_lots_bought(plan: Plan) -> Iterator[Option]:
    usual, name = plan.rules.numbers.market_stock, plan.rules.name_of(plan.picks["resource"])
    for lots in range(1, usual + 1):
        blocked = "the damaged market has not so many" if lots > capacity(plan.site, usual) else ""
        yield never(lots, f"{lots} {name}", blocked)


@COSTS.register("purchase")
def cost_of_purchase(plan: Plan) -> Amounts:
    key, lots = plan.picks["resource"], plan.number("amount")
    return {"gp": buying_price(plan.rules, key, lots), key: -lots}

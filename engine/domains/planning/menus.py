"""What can be ordered, at what cost and odds. The same menus check an order when it is carried out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from engine.core.names import listing, number
from engine.core.questions import Option
from engine.domains.people import condition, full_hits, skill_list
from engine.domains.planning.difficulty import odds_line
from engine.domains.planning.plan import ASKS, Ask, Plan, in_kind
from engine.domains.planning.sight import Sight
from engine.domains.rules import STAGES
from engine.domains.state import Amounts, Asset, Person, Site, Unit


def role_of(sight: Sight, asset: Asset) -> str:
    """Which orders it takes, as `OrderType.by` names them."""
    if isinstance(asset, Site):
        return "producer" if sight.rules.sites[asset.kind].makes else asset.kind
    return "unit" if isinstance(asset, Unit) else "person"


def unfit(sight: Sight, person: Person) -> str:
    if not person.able:
        return f"{person.name} is {condition(person, full_hits(sight.rules, person))}"
    project = sight.own.project_of(person.id)
    return f"{person.name} is at work on {project.order.text}" if project else ""


def engaged(plan: Plan, person: Person) -> str:
    """Why they cannot join this order, since each person takes one a month."""
    other = next((order for order in plan.others if person.id in order.people), None)
    return f"{person.name} is already busy with {other.text}" if other else ""


def untrained(plan: Plan, person: Person) -> str:
    if plan.kind.trained and not person.skills.keys() & set(plan.skills):
        return f"needs {listing((plan.rules.skills[key].name for key in plan.skills), 'or')}"
    return ""


def lead_problem(plan: Plan) -> str:
    if plan.kind.by == "gm" and not plan.lead:
        return ""
    lead = plan.own.asset(plan.lead)
    if lead is None:
        return "whoever had it is gone"
    if plan.kind.by not in ("gm", role_of(plan.sight, lead)):
        return f"{lead.name} cannot take that order"
    if isinstance(lead, Unit) and lead.journey and lead.journey.lots:
        return f"{lead.name} is escorting a convoy, which /domain can recall"
    if isinstance(lead, Unit) and not lead.fit and plan.kind.cost != "gear":
        return f"{lead.name} has nobody fit to fight"
    return (unfit(plan.sight, lead) or untrained(plan, lead)) if isinstance(lead, Person) else ""


def parcel_range(plan: Plan) -> tuple[int, int]:
    treasure = plan.rules.treasure
    least = treasure.price(plan.parcel_level) // treasure.parcel_parts * plan.kind.parcels
    return least, least * treasure.parcel_die


def reserve(plan: Plan) -> Amounts:
    """What the order sets aside: its cost, and for a rolled cost the least that it can be."""
    if plan.kind.parcels:
        return in_kind(plan.rules, plan.kind.paid_in, parcel_range(plan)[0])
    return plan.cost


def spare(plan: Plan, key: str) -> float:
    """The least that the other orders leave at any time from this order's stage on."""
    stage, orders = STAGES.index(plan.kind.stage), plan.rules.orders
    amounts = [
        (order.cost[key], STAGES.index(orders[order.kind].stage))
        for order in plan.others
        if key in order.cost
    ]
    # A cost is paid in its own stage, and a gain arrives only when that stage ends.
    return plan.own.amount(key) - max(
        sum(amount for amount, when in amounts if when < now or (when == now and amount > 0))
        for now in {stage, *(when for _, when in amounts if when > stage)}
    )


def shortage(plan: Plan) -> str:
    for key, amount in reserve(plan).items():
        if amount > 0 and amount > (left := spare(plan, key)):
            others = " after your other orders" if left < plan.own.amount(key) else ""
            return f"needs {plan.rules.amounts({key: amount})}, and you have {number(max(left, 0))}{others}"
    return ""


def next_ask(plan: Plan) -> Ask | None:
    return next((ASKS[name] for name in plan.kind.asks if ASKS[name].role not in plan.picks), None)


def obstacle(plan: Plan) -> str:
    """Why the order cannot be finished in any way, or nothing if it can."""
    ask = next_ask(plan)
    if ask is None:
        return shortage(plan)
    reason = ""
    for option in ask.options(plan):
        found = option.blocked or obstacle(plan.with_pick(ask.role, option.key))
        if not found:
            return ""
        reason = reason or found
    return reason or ask.none


def cost_line(plan: Plan) -> str:
    rules = plan.rules
    if plan.kind.parcels:
        paid = "" if plan.kind.paid_in == "gp" else f" in {rules.name_of(plan.kind.paid_in)}"
        return "{} to {} gp".format(*parcel_range(plan)) + paid
    return exchange_line(plan.sight, plan.cost)


def exchange_line(sight: Sight, cost: Amounts) -> str:
    paid = sight.rules.amounts({key: n for key, n in cost.items() if n > 0})
    gained = sight.rules.amounts({key: -n for key, n in cost.items() if n < 0})
    return f"{paid or 'nothing'} → {gained}" if gained else paid


def quote(plan: Plan) -> str:
    return " · ".join(filter(None, (cost_line(plan), odds_line(plan))))


def options(plan: Plan) -> list[Option]:
    """The next menu, with each option that leads nowhere blocked, and a quote on those that finish."""
    ask = next_ask(plan)
    assert ask is not None
    found = list(ask.options(plan))
    for option in found:
        picked = plan.with_pick(ask.role, option.key)
        option.blocked = option.blocked or obstacle(picked)
        if not option.blocked and next_ask(picked) is None:
            leave = "needs the GM's leave" if option.warning else ""
            option.detail = " · ".join(filter(None, (leave, quote(picked), option.detail)))
    return found


def skip_ahead(plan: Plan) -> Plan:
    """Answer each menu that has only one option."""
    while ask := next_ask(plan):
        offered = list(islice(ask.options(plan), 2))
        if len(offered) != 1 or offered[0].blocked:
            break
        plan = plan.with_pick(ask.role, offered[0].key)
    return plan


def picked(plan: Plan) -> Iterator[tuple[Ask, Option]]:
    """Each pick so far as its menu now has it. One that is no longer there comes last, and blocked."""
    for ask in (ASKS[name] for name in plan.kind.asks):
        if ask.role not in plan.picks:
            return
        option = next((each for each in ask.options(plan) if each.key == plan.picks[ask.role]), None)
        if option is None or option.final:
            yield ask, option or Option("", "", blocked="what it names is no longer there", final=True)
            return
        yield ask, option


def ruled_out(plan: Plan) -> str:
    """Why an order cannot be carried out, going by as much of it as has been chosen."""
    return lead_problem(plan) or next((option.blocked for _, option in picked(plan) if option.final), "")


def impossible(plan: Plan) -> str:
    """Why a whole order can no longer be carried out. A pack may have added a menu since it was given."""
    return ruled_out(plan) or ("the rules now ask for a choice that it lacks" if next_ask(plan) else "")


def needs_leave(plan: Plan) -> str:
    """Why the order needs the GM's leave, if it does."""
    return next((option.warning for _, option in picked(plan) if option.warning), "")


def wording(plan: Plan) -> str:
    words = [ask.wording.format(option.label) for ask, option in picked(plan) if ask.wording and option.label]
    return f"{plan.kind.name}: {', '.join(words)}" if words else plan.kind.name


def kinds_for(sight: Sight, lead: Asset) -> Iterator[Option]:
    role = role_of(sight, lead)
    for key, kind in sight.rules.orders.items():
        if kind.by == role:
            plan = Plan(sight, key, lead.id)
            blocked = lead_problem(plan) or obstacle(plan)
            about = kind.text if blocked or kind.asks else f"{quote(plan)} · {kind.text}"
            yield Option(key, kind.name, detail=about, blocked=blocked)


def leads(sight: Sight) -> Iterator[Option]:
    """Everyone and everything that takes orders, with what each has been told."""
    roles = {kind.by for kind in sight.rules.orders.values()}
    told: dict[int, list[str]] = defaultdict(list)
    for order in sight.sheet.orders:
        for key in set(order.people):
            told[key].append(order.text)
    for asset in sight.own.assets:
        if role_of(sight, asset) in roles:
            doing = told[asset.id]
            label, about = asset.name, "No order"
            if isinstance(asset, Person):
                label += f", {asset.title}"
                about = unfit(sight, asset) or skill_list(sight.rules, asset)
            elif isinstance(asset, Unit):
                about = f"At {asset.hex}"
                if asset.journey and asset.journey.route:
                    about += f", bound for {asset.journey.route[-1]}"
            yield Option(str(asset.id), label, detail=f"✔ {'; '.join(doing)}" if doing else about)


def helpers_for(plan: Plan) -> Iterator[Option]:
    for person in plan.own.people:
        if person.id != plan.lead:
            reason = unfit(plan.sight, person) or engaged(plan, person) or untrained(plan, person)
            label = f"{person.name}, {person.title}"
            yield Option(str(person.id), label, detail=skill_list(plan.rules, person), blocked=reason)

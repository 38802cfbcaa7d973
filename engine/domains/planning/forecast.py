"""What a domain's month will come to, if its orders go as given and nobody interferes."""

from collections.abc import Iterator

from engine.core.names import number, signed
from engine.core.report import Heading, Line, Note, Section
from engine.domains.planning.sight import Sight
from engine.domains.state import Amounts

ASSUMED = "If the orders go as given. Dice, rivals and population growth are left out."


def _ordered(sight: Sight) -> Amounts:
    """What the orders gain or lose, without those that a siege has stopped."""
    net: Amounts = {}
    for order in sight.sheet.orders:
        for key, amount in () if sight.shut_by_siege(order.lead) else order.cost.items():
            net[key] = net.get(key, 0) - amount
    return net


def orders_total(sight: Sight) -> str:
    """Such as `+157 gp, −1 Food`."""
    net = _ordered(sight)
    keys = sorted((key for key in net if net[key]), key=lambda key: key != "gp")
    total = ", ".join(f"{signed(net[key])}\u00a0{sight.rules.name_of(key)}" for key in keys)
    rolled = any(sight.rules.orders[order.kind].parcels for order in sight.sheet.orders)
    return f"{total}, at best" if total and rolled else total


def upkeep(sight: Sight) -> tuple[int, float]:
    """A month's gp of wages, and its Food."""
    own, numbers = sight.own, sight.rules.numbers
    units = [unit for unit in own.units if unit.present]
    wages = sum(p.wage for p in own.people if p.status == "free") + sum(each.fee for each in own.informants)
    return wages + numbers.unit_pay * sum(unit.level for unit in units), numbers.unit_food * len(units)


def _flows(sight: Sight) -> dict[str, Amounts]:
    own, net = sight.own, _ordered(sight)
    wages, rations = upkeep(sight)
    tax = 0 if own.shared else (own.population + net.get("population", 0)) * sight.rules.numbers.head_tax
    flows = {key: {"your orders": net.get(key, 0)} for key in ("gp", "population", *sight.rules.resources)}
    for terms in (each.trade for each in own.relations.values() if each.trade and not own.besieged_by):
        for key, amount in ((terms.give, -terms.give_amount), (terms.get, terms.get_amount)):
            flows[key]["trade agreements"] = flows[key].get("trade agreements", 0) + amount
    flows["gp"] |= {"head tax": tax, "wages": -wages}
    flows["food"]["rations"] = -rations
    return {key: {why: n for why, n in reasons.items() if n} for key, reasons in flows.items()}


def shortfalls(sight: Sight) -> Iterator[Note]:
    flows = _flows(sight)
    for key, why, harm in (("gp", "wages", "go unpaid"), ("food", "rations", "go hungry")):
        if why in flows[key] and (left := sight.own.amount(key) + sum(flows[key].values())) < 0:
            short = sight.rules.amounts({key: -left})
            yield Note(f"⚠️ The {why} are {short} short, so some will {harm}.")


def forecast_sheet(sight: Sight) -> Section:
    lines: list[Line] = list(shortfalls(sight))
    for key, reasons in _flows(sight).items():
        name, now = sight.rules.name_of(key), sight.own.amount(key)
        if reasons:
            lines.append(Heading(f"{name}: {number(now)} → {number(max(now + sum(reasons.values()), 0))}"))
            lines.append(Note(", ".join(f"{signed(n)} {why}" for why, n in reasons.items())))
    title = f"{sight.own.name} at the end of month {sight.month}"
    apart = " The settlement's own income and upkeep are in /forecast." if sight.own.shared else ""
    return Section(title, ASSUMED + apart, lines, "neutral")

"""Raids on sites and on trade."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from engine.core.effects import Task, procedure
from engine.core.questions import Option
from engine.domains.map.hexes import distance
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.month.targeting import AIMS, bodyguards_of
from engine.domains.orders.diplomacy import add_grievance
from engine.domains.orders.economy import buying_price
from engine.domains.planning.difficulty import DCS, Opposition
from engine.domains.planning.plan import Plan, asks, never
from engine.domains.planning.sight import PublicSight, Sight
from engine.domains.state import Domain, Journey, Unit, Wrong
from engine.domains.war.marching import turn_back
from engine.domains.war.muster import unit_ac
from engine.domains.war.patrols import barred_by, full_patrols
from engine.domains.war.travel import days_text, fastest, in_range, stretch, too_far

FORTIFIED = "it is fortified, and the walls must come down first"


def fortified(sight: Sight) -> set[str]:
    """The hexes that anyone but the raiders has fortified."""
    others = (key for key in sight.domain_ids if key != sight.own.id)
    return {site.hex for key in others for site in sight.landmarks(key) if site.kind == "fortification"}


@asks("raidable_site", "target", "Which site?")
def ask_raidable_site(plan: Plan) -> Iterator[Option]:
    walled = fortified(plan.sight)
    for site in plan.sight.landmarks(plan.number("rival")):
        if plan.picks.get("target") in (None, str(site.id)):
            yield never(site.id, site.name, FORTIFIED if site.hex in walled else too_far(plan, site.hex))


@asks("ambush", "place", "Where do they lie in wait?", wording="at {}")
def ask_ambush(plan: Plan) -> Iterator[Option]:
    sight, wanted = plan.sight, plan.picks.get("place")
    walled = fortified(sight)
    markets = [site.hex for site in sight.landmarks(plan.number("rival")) if site.kind == "market"]

    def nearness(name: str) -> int:
        return min((distance(name, market) for market in markets), default=2)

    near = in_range(plan, wanted)
    for name in sorted(near.keys() - walled, key=lambda name: (nearness(name), near[name], name)):
        traffic = "their market's traffic passes · " if nearness(name) <= 1 else ""
        yield Option(name, name, detail=f"{traffic}{sight.describe_land(name)} · {days_text(near[name])}")


def scene_of(plan: Plan) -> str:
    sites = plan.sight.landmarks(plan.number("rival"))
    return plan.picks.get("place") or next(site.hex for site in sites if site.id == plan.number("target"))


@DCS.register("raid")
def _raid_dc(plan: Plan, opposition: Opposition) -> int:
    land, war = plan.sight.land(scene_of(plan)), plan.rules.war
    return war.raid_dc + plan.rules.terrains[land.terrain].raid + (war.raid_forest if land.forest else 0)


@DCS.register("armour")
def _armour_dc(plan: Plan, opposition: Opposition) -> int:
    return unit_ac(plan.rules, plan.unit)


@dataclass(slots=True)
class Consignment:
    """Goods that raiders could take, a unit at a time."""

    resource: str
    left: Callable[[], float]
    take: Callable[[float], None]
    escort: Unit | None = None


def _from_stores(month: Month, owner: Domain, key: str) -> Consignment:
    return Consignment(key, lambda: owner.amount(key), lambda n: month.change(owner, key, -n, "raided"))


def _in_transit(
    month: Month, owner: Domain, line: str, key: str, lots: int, bought: bool = False
) -> Consignment:
    """Goods that are due to move later this month. What is taken now is missing then."""

    price = buying_price(month.rules, key, 1)

    def left() -> float:
        to_hand = owner.gp // price if bought else int(owner.amount(key))
        return max(min(lots - owner.waylaid.get(line, 0), to_hand), 0)

    def take(amount: float) -> None:
        owner.waylaid[line] = owner.waylaid.get(line, 0) + int(amount)
        month.change(owner, "gp" if bought else key, -price if bought else -amount, "raided")

    return Consignment(key, left, take)


def _on_the_road(public: PublicSight, owner: Domain, unit: Unit, journey: Journey) -> Consignment:
    def take(amount: float) -> None:
        journey.lots -= int(amount)
        if not journey.lots:
            turn_back(public, owner, unit)

    return Consignment(journey.cargo, lambda: journey.lots, take, unit)


def _traffic(month: Month, owner: Domain, where: str) -> Iterator[Consignment]:
    public, days = PublicSight(month.turn), month.rules.war.days_per_month
    for unit in owner.units:
        journey = unit.journey or Journey(route=[])
        ahead = stretch(public, journey.route, journey.days + days, journey.lots)[0]
        if journey.lots and where in (unit.hex, *ahead):
            yield _on_the_road(public, owner, unit, journey)
    for order in (each for each in month.turn.state.sheet(owner.id).orders if "amount" in each.picks):
        market, other = owner.site(order.lead), month.world.domains.get(int(order.picks.get("rival", 0)))
        if "resource" in order.picks and market and market.pace and distance(market.hex, where) <= 1:
            key, lots = order.picks["resource"], int(order.picks["amount"])
            yield _in_transit(month, owner, order.key, key, lots, bought=order.cost.get(key, 0) < 0)
        elif (
            "cargo" in order.picks
            and other
            and (escort := owner.unit(order.lead))
            and escort.hex == owner.seat
        ):
            lots = int(order.picks["amount"])
            if where in (
                owner.seat,
                *stretch(public, fastest(public, owner.seat, other.seat), days, lots)[0],
            ):
                setting_out = _in_transit(month, owner, order.key, order.picks["cargo"], lots)
                setting_out.escort = escort
                yield setting_out
    for other_id, relation in owner.relations.items():
        terms, partner = relation.trade, month.world.domains[other_id]
        if terms and terms.give != "gp" and where in (owner.seat, *fastest(public, owner.seat, partner.seat)):
            yield _in_transit(month, owner, f"trade {other_id}", terms.give, terms.give_amount)


@dataclass(slots=True)
class Raid:
    attempt: Attempt
    goods: list[Consignment]
    wanted: float = 0
    haul: dict[str, float] = field(default_factory=dict)


def _out_raiding(month: Month, domain: Domain, unit: Unit) -> bool:
    order = month.turn.state.sheet(domain.id).order(str(unit.id))
    return order is not None and month.rules.orders[order.kind].aim == "raiding"


@AIMS.register("raiding")
def aim_raiding(attempt: Attempt) -> str:
    month, them, plan = attempt.month, attempt.them, attempt.plan
    where, site = scene_of(plan), them.site(plan.number("target"))
    for name in fastest(plan.sight, plan.unit.hex, where)[:-1]:
        if barrier := barred_by(month, full_patrols(month), attempt.domain, name):
            month.tell(
                barrier, f"Your patrol at {name} turned back {plan.unit.name} of {attempt.domain.name}."
            )
            return f"a patrol of {barrier.name} barred the way at {name}"
    if site:
        first = plan.rules.sites[site.kind].makes
        keys = sorted(them.stocks, key=lambda key: (key != first, -plan.rules.value(key), key))
        goods = [_from_stores(month, them, key) for key in keys]
    else:
        goods = sorted(_traffic(month, them, where), key=lambda each: -plan.rules.value(each.resource))
        if not any(each.left() for each in goods):
            return f"nothing of {them.name}'s came through {where}"
    friends = [
        them,
        *(month.world.domains[k] for k, r in them.relations.items() if r.allied and k != attempt.domain.id),
    ]
    guards = [
        unit
        for domain in friends
        for unit in domain.units
        if unit.fit and not _out_raiding(month, domain, unit)
        if where in unit.patrolling
        or (unit.hex == where and domain is them)
        or any(g.escort is unit for g in goods)
    ]
    levels = [unit.level for unit in guards]
    if site and not levels and (watch := bodyguards_of(month, them, site, attempt.domain)):
        levels = [person.level for key in watch.people if (person := them.person(key))]
    level = sum(levels) // len(levels) if levels else None
    attempt.opposition, attempt.scene = Opposition(level or 1, guard=level), where
    plan.unit.raided_in = month.number if where != plan.unit.hex else 0
    month.pool("raids", dict[str, Raid])[attempt.purpose] = Raid(attempt, goods)
    return ""


@procedure("carry_off")
def carry_off(attempt: Attempt, task: Task, lots: int) -> None:
    attempt.month.pool("raids", dict[str, Raid])[attempt.purpose].wanted = lots


def share_the_plunder(month: Month) -> None:
    """A unit at a time and in turn, so that raiders who meet split what is there."""
    begun = list(month.pool("raids", dict[str, Raid]).values())
    raids = hungry = month.by_lot(begun, lambda raid: raid.attempt.purpose)
    while hungry := [raid for raid in hungry if raid.wanted and any(each.left() for each in raid.goods)]:
        for raid in hungry:
            if goods := next((each for each in raid.goods if each.left()), None):
                amount = min(goods.left(), raid.wanted, 1)
                goods.take(amount)
                raid.wanted -= amount
                raid.haul[goods.resource] = raid.haul.get(goods.resource, 0) + amount
    for raid in raids:
        attempt, haul = raid.attempt, month.rules.amounts(raid.haul)
        for key, amount in raid.haul.items():
            month.deliver(attempt.domain, key, amount, "plunder")
        raiders = f"{attempt.lead_name} of {attempt.domain.name}"
        if haul or raid.wanted:
            attempt.say(haul or "nothing, for there was nothing to carry off", "Taken")
        month.tell(
            attempt.them,
            f"{raiders} raided {attempt.scene}, and took {haul or 'nothing'}.",
        )
        add_grievance(month, attempt.them, attempt.domain)
        worth = int(sum(month.rules.value(key) * amount for key, amount in raid.haul.items()))
        attempt.them.wrongs.append(Wrong(kind="raid", by=attempt.domain.id, worth=worth))

"""Going to war, sapping walls, and shutting a Town in."""

from collections import Counter
from collections.abc import Iterator

from engine.core.effects import Task, procedure
from engine.core.names import listing, signed
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.month.targeting import AIMS
from engine.domains.orders.diplomacy import at_war, between
from engine.domains.people import damage_bonus, damage_dice
from engine.domains.planning.difficulty import DCS, Opposition
from engine.domains.planning.order_sheets import Order
from engine.domains.planning.plan import Plan, asks, never
from engine.domains.planning.sight import Sight
from engine.domains.rules import Modifier
from engine.domains.state import Domain, Site, Unit, Wrong
from engine.domains.war.muster import troop_of
from engine.domains.war.travel import days_text, in_range, near_town, too_far

SAP_TOO_FAR = "it is more than a month's march from your Town, and you have no unit there"


@asks("battlefield", "place", "Where?", wording="at {}")
def ask_battlefield(plan: Plan) -> Iterator[Option]:
    sight, wanted = plan.sight, plan.picks.get("place")
    named = {site.hex: f"Your {site.name}" for site in reversed(plan.own.sites)}
    theirs = {site.hex: f"Their {site.name}" for site in reversed(sight.landmarks(plan.number("rival")))}
    named |= theirs
    near = in_range(plan, wanted)
    for name in sorted(near, key=lambda name: (name not in theirs, name not in named)):
        yield Option(
            name, name, detail=f"{named.get(name) or sight.describe_land(name)} · {days_text(near[name])}"
        )


@asks("hour", "hour", "When?")
def ask_hour(plan: Plan) -> Iterator[Option]:
    yield Option("day", "by day")
    yield Option(
        "night", "by night", detail=f"Darkness gives both sides {signed(plan.rules.war.darkness)} AC"
    )


@asks("town", "place", "Which Town?", wording="at {}")
def ask_town(plan: Plan) -> Iterator[Option]:
    if rival := plan.sight.neighbour(plan.number("rival")):
        yield never(rival.seat, rival.seat, too_far(plan, rival.seat))


@procedure("declare_war")
def declare_war(attempt: Attempt, task: Task) -> None:
    domain, them = attempt.domain, attempt.them
    if not at_war(domain, them):
        for relation in between(domain, them):
            relation.dispute, relation.allied, relation.trade = "war", False, None
        attempt.month.public.append("{} and {} are at war.".format(*sorted((domain.name, them.name))))


def _rock(plan: Plan, where: str) -> Modifier:
    return plan.rules.war.rocks[plan.sight.land(where).rock]


@asks("fortification", "target", "Which walls?", "they have no fortification")
def ask_fortification(plan: Plan) -> Iterator[Option]:
    for site in plan.sight.landmarks(plan.number("rival")):
        if site.kind == "fortification":
            camped = any(unit.fit and unit.hex == site.hex for unit in plan.own.units)
            far = not camped and not near_town(plan.sight, site.hex)
            yield never(site.id, site.name, SAP_TOO_FAR if far else "", f"on {_rock(plan, site.hex).name}")


@DCS.register("rock")
def _sap_dc(plan: Plan, opposition: Opposition) -> int:
    where = next(s.hex for s in plan.sight.landmarks(plan.number("rival")) if s.id == plan.number("target"))
    return plan.rules.war.sap_dc + _rock(plan, where).dc


@AIMS.register("sapping")
def aim_sapping(attempt: Attempt) -> str:
    attempt.target = attempt.them.site(attempt.plan.number("target"))
    attempt.scene = attempt.site.hex
    return ""


def batter(month: Month, owner: Domain, walls: Site, damage: int, by: str) -> bool:
    """Returns whether they still stand."""
    if any(site is walls for site in owner.sites) and damage:
        walls.hits = max(walls.hits - damage, 0)
        month.tell(owner, f"The {walls.name} took {damage} damage from {by}.")
        if not walls.hits:
            owner.sites.remove(walls)
            month.public.append(f"The {walls.name}, of {owner.name}, lies in ruins.")
    return walls.hits > 0


@procedure("undermine")
def undermine(attempt: Attempt, task: Task, blow: str) -> None:
    rules, damage = attempt.rules, 0
    for sapper in attempt.plan.team:
        if blow == "normal":
            rolled = attempt.roll(
                damage_dice(rules, sapper), f"damage {sapper.id}", f"{sapper.name}'s damage"
            )
            attempt.add(rolled)
            damage += rolled.total
        else:
            damage += rules.numbers.damage_die + damage_bonus(rules, sapper)

    def bring_down() -> None:
        stands = batter(
            attempt.month, attempt.them, attempt.site, damage, f"the sappers of {attempt.domain.name}"
        )
        attempt.say(f"The walls take {damage} damage, and {'still stand' if stands else 'come down'}.")

    attempt.month.afterwards.append(bring_down)


def order_of(month: Month, domain: Domain, unit: Unit) -> Order | None:
    """Its order to attack or besiege the hex that it is in."""
    order = month.turn.state.sheet(domain.id).order(str(unit.id))
    hostile = order and order.kind in ("attack", "siege") and order.picks["place"] == unit.hex
    return order if hostile and unit.fit and unit.driven_off_in != month.number else None


def _bombard(month: Month, domain: Domain, unit: Unit, them: Domain) -> None:
    """Engines that meet no battle have the whole month to work."""
    damage = troop_of(month.rules, domain, unit).siege * month.rules.war.bombardments
    walls = next((site for site in them.sites if site.hex == unit.hex and site.hits), None)
    if walls and damage and unit.fought_in != month.number:
        stands = batter(month, them, walls, damage, f"the engines of {domain.name}")
        month.tell(
            domain,
            f"{unit.name} dealt {damage} damage to the {walls.name}, which {'stands' if stands else 'fell'}.",
        )


def _hits(unit: Unit) -> int:
    return sum(soldier.hits for soldier in unit.soldiers if soldier.able)


def settle_sieges(month: Month) -> None:
    """Once the battles are over, a siege holds wherever its troops still do."""
    besiegers: dict[int, Counter[int]] = {}
    for domain in month.domains:
        for unit in domain.units:
            order = order_of(month, domain, unit)
            them = month.world.domains.get(int(order.picks["rival"])) if order else None
            if order and them and at_war(domain, them):
                _bombard(month, domain, unit, them)
                if order.kind == "siege":
                    besiegers.setdefault(them.id, Counter())[domain.id] += _hits(unit)
                elif unit.fought_in != month.number:
                    month.tell(domain, f"{unit.name} found nobody of {them.name} to fight at {unit.hex}.")
    for domain in month.domains:
        before, armies = domain.besieged_by, besiegers.get(domain.id, Counter())
        # A hex has one battle a month, so a garrison may still be standing that nobody has fought.
        garrison = sum(_hits(unit) for unit in domain.units if unit.hex == domain.seat)
        holds = armies.keys() & set(before) or sum(armies.values()) >= garrison * month.rules.war.overwhelming
        domain.besieged_by = sorted(armies) if holds else []
        if domain.besieged_by:
            names = listing(month.world.domains[key].name for key in domain.besieged_by)
            still = "still " if before else ""
            month.public.append(f"{domain.name} is {still}besieged by {names}.")
            domain.wrongs += [Wrong(kind="siege", by=key) for key in domain.besieged_by]
            month.tell(domain, f"Your Town is besieged by {names}. A battle won there, or peace, ends it.")
            sight = Sight(month.turn, domain.id)
            for site in (site for site in domain.sites if sight.shut_by_siege(site.id)):
                site.pace = 0
        elif before:
            month.public.append(f"The siege of {domain.name} is lifted.")

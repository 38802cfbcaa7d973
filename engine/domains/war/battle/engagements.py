"""Battles on the map: who meets whom, and how the sides are drawn up."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.core.names import listing
from engine.domains.month.ledger import Month
from engine.domains.month.targeting import spares
from engine.domains.orders.diplomacy import at_war
from engine.domains.people import best_skill
from engine.domains.planning import menus
from engine.domains.planning.order_sheets import Order
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.state import Domain, Journey, Person, Unit
from engine.domains.war.battle.state import Battle, Doctrine, Side, Troop
from engine.domains.war.marching import march_all
from engine.domains.war.muster import plain_troop, troop_of, unit_skill
from engine.domains.war.sieges import order_of
from engine.domains.war.travel import fastest

MONSTERS = "monsters"


class Force(NamedTuple):
    domain: Domain
    units: list[Unit]


def _attacks(month: Month, *forces: Force) -> list[Order]:
    return [order for each in forces for unit in each.units if (order := order_of(month, each.domain, unit))]


def _officers(month: Month, force: Force, where: str) -> list[Person]:
    """Those who ride with its units, and at its Town everyone who has no errand abroad."""
    domain, sheet = force.domain, month.turn.state.sheet(force.domain.id)
    riding = [key for unit in force.units if (order := sheet.order(str(unit.id))) for key in order.helpers]
    abroad = {
        key
        for o in sheet.orders
        if o.picks.keys() & {"rival", "hex", "dungeon"} or domain.unit(o.lead)
        for key in o.people
    }
    home = [p for p in domain.people if where == domain.seat and p.id not in abroad and p.planted_in is None]
    skills = set(month.rules.war.command_skills)
    return [
        p for p in (*filter(None, map(domain.person, riding)), *home) if p.able and p.skills.keys() & skills
    ]


def _side(month: Month, forces: list[Force], where: str, foes: Sequence[Force] = ()) -> Side:
    rules, state = month.rules, month.turn.state
    troops = [troop_of(rules, force.domain, unit) for force in forces for unit in force.units]
    officers = [
        (force.domain, person)
        for force in forces
        for person in _officers(month, force, where)
        if not any(spares(month, force.domain, person.id, foe.domain) for foe in foes)
    ]
    skills = [best_skill(rules, person, rules.war.command_skills)[1] for _, person in officers]
    drill = max(unit_skill(rules, unit) for force in forces for unit in force.units)
    skill = max([drill, *skills])
    true_skill = max([drill, *(month.true_skill(*each, rules.war.command_skills) for each in officers)])
    # The largest force commands, and a player's before the GM's.
    chief = max(
        forces, key=lambda f: (bool(f.domain.rulers), sum(t.hits for t in troops if t.owner == f.domain.id))
    ).domain
    present = chief.shared or state.sheet(chief.id).touched
    return Side(
        key=str(min(force.domain.id for force in forces)),
        name=listing(sorted(force.domain.name for force in forces), most=3),
        troops=troops,
        attacking=bool(_attacks(month, *forces)),
        skill=skill,
        bluff=skill - true_skill,
        led=any(skill > 0 for skill in skills),
        walls=sum(site.hits for force in forces for site in force.domain.sites if site.hex == where),
        patrolling=any(where in unit.patrolling for force in forces for unit in force.units),
        cornered=any(force.domain.seat == where for force in forces),
        doctrine=replace(chief.doctrine),
        commander=chief.id if chief.rulers and chief.doctrine.by_hand and present else None,
        officers=[(domain.id, person.id) for domain, person in officers],
    )


def _join(month: Month, where: str, one: Side, other: Side, darkness: bool = False) -> Battle:
    land, battle = month.world.hexes[where], Battle(where=where, sides=(one, other), darkness=darkness)
    for side in battle.sides:
        foe, side.first_hits = battle.facing(side), side.hits
        for domain in domains_of(month, side) if side.bluff else ():
            month.confide(domain, f"At {where}, a false hire adds {side.bluff} to contact and morale DCs.")
        if min(troop.speed for troop in side.troops) > min(troop.speed for troop in foe.troops):
            side.attack_edges.append("speed")
        if (
            foe.attacking
            and not side.attacking
            and (land.terrain in month.rules.war.high_ground or land.forest)
        ):
            side.defence_edges.append("position")
        for _, _, unit in units_of(month, side):
            unit.fought_in = month.number
    return battle


def _hostile(month: Month, one: Force, other: Force) -> bool:
    """At war, or one has come here to attack an ally of the other."""

    def defends(guard: Domain, attacker: Force) -> bool:
        orders = _attacks(month, attacker)
        friendly = guard is attacker.domain or guard.relation(attacker.domain.id).allied
        return not friendly and any(guard.relation(int(order.picks["rival"])).allied for order in orders)

    return at_war(one.domain, other.domain) or defends(one.domain, other) or defends(other.domain, one)


def _take_sides(month: Month, forces: list[Force]) -> tuple[list[Force], list[Force]] | None:
    """Two at war, each joined by its allies and its enemy's enemies, unless they are torn between them."""
    pair = next(((a, b) for a in forces for b in forces if _hostile(month, a, b)), None)
    if pair is None:
        return None
    sides = [pair[0]], [pair[1]]
    for force in (force for force in forces if all(force is not each for each in pair)):
        domain = force.domain
        leaning = [
            ours
            for ours, theirs in (sides, sides[::-1])
            if (domain.relation(ours[0].domain.id).allied or at_war(domain, theirs[0].domain))
            and not any(at_war(domain, each.domain) for each in ours)
            and not any(domain.relation(each.domain.id).allied for each in theirs)
        ]
        if len(leaning) == 1:
            leaning[0].append(force)
    return sides


def _stand_off(
    month: Month, where: str, inside: list[Force], outside: list[Force], sides: tuple[Side, Side]
) -> bool:
    """A siege that is already laid, or is overwhelming, needs no battle unless someone offers one."""
    town = next((force.domain for force in inside if force.domain.seat == where), None)
    kinds = {order.kind for order in _attacks(month, *inside, *outside)}
    if town is None or kinds != {"siege"}:
        return False
    relieved = any(unit.moved_in == month.number for force in inside for unit in force.units)
    laid = any(force.domain.id in town.besieged_by for force in outside) and not relieved
    return laid or sides[1].hits >= sides[0].hits * month.rules.war.overwhelming


def _field_battle(month: Month, where: str, forces: list[Force]) -> Battle | None:
    if len(forces) > 2:
        forces = month.by_lot(forces, lambda f: f"sides {month.number} {where} {f.domain.id}")
    camps = _take_sides(month, forces)
    if camps is None:
        return None
    one, other = (_side(month, ours, where, theirs) for ours, theirs in (camps, camps[::-1]))
    if _stand_off(month, where, *camps, (one, other)) or _stand_off(
        month, where, camps[1], camps[0], (other, one)
    ):
        return None
    orders = _attacks(month, *camps[0], *camps[1])
    darkness = bool(orders) and all(order.picks.get("hour") == "night" for order in orders)
    one, other = sorted((one, other), key=lambda side: (not side.attacking, side.key))
    return _join(month, where, one, other, darkness)


def _lair_battle(month: Month, where: str, forces: list[Force]) -> Battle:
    level, hunters = month.world.hexes[where].features.lair, _side(month, forces, where)
    brood = plain_troop(month.rules, "The brood", level, month.rules.war.monsters)
    monsters = Side(key=MONSTERS, name="The lair", troops=[brood], doctrine=Doctrine(withdraw_below=0))
    hunters.attacking = True
    return _join(month, where, hunters, monsters)


def _march_to_clear(month: Month) -> dict[int, str]:
    """Clearing is rolled later in the month, but its units march, and meet any lair, now."""
    sent = {}
    for domain in month.domains:
        sight = Sight(month.turn, domain.id)
        for order in sight.sheet.orders:
            plan = Plan.of(sight, order)
            if plan.kind.aim == "clearing" and not menus.impossible(plan):
                route = fastest(sight, plan.unit.hex, order.picks["hex"])
                plan.unit.journey = Journey(route=route) if route else None
                sent[order.lead] = order.picks["hex"]
    return sent


def _forces_by_hex(month: Month) -> dict[str, list[Force]]:
    found: dict[str, list[Force]] = defaultdict(list)
    for domain in month.domains:
        present = [unit for unit in domain.units if unit.fit and unit.raided_in != month.number]
        for where in dict.fromkeys(unit.hex for unit in present):
            found[where].append(Force(domain, [unit for unit in present if unit.hex == where]))
    return found


def meet_after_effects(month: Month) -> None:
    """Forces meet only after the stage's other effects, so that sappers' damage has landed."""
    month.afterwards.append(lambda: _meet(month))


def _meet(month: Month) -> None:
    clearing = _march_to_clear(month)
    march_all(month)
    for where, forces in sorted(_forces_by_hex(month).items()):
        battle = _field_battle(month, where, forces) if forces[1:] else None
        hunting = [
            Force(f.domain, units)
            for f in forces
            if (units := [u for u in f.units if clearing.get(u.id) == where])
        ]
        if battle is None and hunting and month.world.hexes[where].features.lair:
            battle = _lair_battle(month, where, hunting)
        month.world.battles += filter(None, [battle])


def domains_of(month: Month, *sides: Side) -> list[Domain]:
    return [month.world.domains[key] for side in sides for key in side.owners]


def units_of(month: Month, side: Side) -> list[tuple[Troop, Domain, Unit]]:
    owned = [(troop, month.world.domains[troop.owner]) for troop in side.troops if troop.owner]
    return [(troop, domain, unit) for troop, domain in owned if (unit := domain.unit(troop.unit))]

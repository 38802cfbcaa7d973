"""Fighting out the battles on the map, and what they leave behind."""

from msgspec.structs import replace

from engine.core.names import counted
from engine.domains.month.ledger import Month
from engine.domains.people import harm
from engine.domains.planning.ordering import audience_of
from engine.domains.roster import imprison
from engine.domains.state import Domain, Features, Survey, Unit
from engine.domains.war.battle.engagements import MONSTERS, domains_of, units_of
from engine.domains.war.battle.rounds import Round, verdict
from engine.domains.war.battle.state import Battle, Side
from engine.domains.war.sieges import batter


def _keep_losses(month: Month, battle: Battle, side: Side, walls_before: int) -> None:
    for troop, _, unit in units_of(month, side):
        for fighter in troop.fighters:
            if fighter.place < len(unit.soldiers):
                soldier = unit.soldiers[fighter.place]
                if fighter.hits < soldier.hits:
                    soldier.hits, soldier.hurt_in = fighter.hits, month.number
    damage = walls_before - side.walls
    for domain in domains_of(month, side):
        for walls in [site for site in domain.sites if site.hex == battle.where and site.hits]:
            taken = min(damage, walls.hits)
            batter(month, domain, walls, taken, f"the engines of {battle.facing(side).name}")
            damage -= taken


def _lose_cargo(month: Month, domain: Domain, unit: Unit, to: Domain | None) -> None:
    if (journey := unit.journey) and journey.lots and to:
        month.change(to, journey.cargo, journey.lots, "convoy brought home" if to is domain else "plunder")
    unit.journey = None


def _aftermath(month: Month, battle: Battle, side: Side) -> None:
    """The fallen of a beaten side die on the field. Other fallen are carried off, injured."""
    foe = battle.facing(side)
    beaten = side.ending in ("routed", "surrendered", "defeated")
    victor = next(iter(domains_of(month, foe) if foe.ending == "held" else ()), None)
    level = max(troop.level for troop in foe.troops)
    for troop, domain, unit in units_of(month, side):
        fell = {each.place for each in troop.fighters if not each.hits}
        fallen = [soldier for place, soldier in enumerate(unit.soldiers) if place in fell]
        for soldier in fallen:
            harm(soldier, 0, "dead" if beaten else "injured", month.number, level)
        if side.ending != "held":
            _lose_cargo(month, domain, unit, victor if beaten else domain)
            if unit.hex != domain.seat and not (beaten and side.ending != "routed"):
                month.tell(domain, f"{unit.name} was driven from {unit.hex}, and is back at {domain.seat}.")
            unit.hex, unit.patrolling, unit.driven_off_in = domain.seat, (), month.number
        if side.ending == "surrendered" or all(soldier.status == "dead" for soldier in unit.soldiers):
            domain.units.remove(unit)
            month.change(domain, "population", len(unit.present), "disarmed soldiers")
            month.tell(domain, f"{unit.name} is no more.")
        elif fallen:
            month.tell(
                domain,
                f"{unit.name} has {counted(len(fallen), 'soldier')} {'dead' if beaten else 'injured'}.",
            )
    if victor and beaten and not side.cornered and side.ending != "routed":
        for key, person_id in side.officers:
            home = month.world.domains[key]
            if (officer := home.person(person_id)) and officer.status == "free":
                imprison(victor, home, officer, home.id)
                for domain in (home, victor):
                    month.tell(domain, f"{officer.name} of {home.name} is a prisoner of {victor.name}.")


def _end_lair(month: Month, battle: Battle) -> None:
    hunters, monsters = battle.sides
    land, treasure = month.world.hexes[battle.where], month.rules.treasure
    if hunters.ending == "held":
        land.features.lair, owners = 0, domains_of(month, hunters)
        each = treasure.price(monsters.troops[0].level) // treasure.parcel_parts
        hoard = each * month.turn.pick(
            f"hoard {month.number} {battle.where}", range(1, treasure.parcel_die + 1)
        )
        for domain in owners:
            month.change(domain, "gp", hoard // len(owners), "the lair's hoard")
    for domain in domains_of(month, hunters):
        known = domain.surveys.setdefault(battle.where, Survey())
        if known.features or land.features.lair:
            known.features = replace(known.features or Features(), lair=land.features.lair)
        month.tell(domain, f"At {battle.where}: {verdict(battle)}")


def fight_on(month: Month) -> None:
    """Fight rounds until each battle has ended or waits on a commander's choice."""
    for battle in list(month.world.battles):
        while not battle.over and not battle.undecided:
            walls = [side.walls for side in battle.sides]
            purpose = f"{month.number}.{month.world.reopened} battle {battle.where}"
            section = Round(month.turn, battle, purpose).fight()
            section.audience = audience_of(*domains_of(month, *battle.sides))
            month.turn.report.sections.append(section)
            for side, before in zip(battle.sides, walls, strict=True):
                _keep_losses(month, battle, side, before)
        if battle.over:
            month.world.battles.remove(battle)
            for side in battle.sides:
                _aftermath(month, battle, side)
            if battle.sides[1].key == MONSTERS:
                _end_lair(month, battle)
            else:
                month.public.append(f"Battle at {battle.where}: {verdict(battle)}")

"""One round of strategic combat, in the rulebook's steps."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.dice.rolling import Bonus
from engine.core.names import counted, listing
from engine.core.report import Heading, Line, Note, Section
from engine.core.state import Playable
from engine.core.turn import Turn
from engine.domains.month.grades import CHECK_DIE, Grade, grade_of
from engine.domains.rules import DomainRules
from engine.domains.war.battle.state import Battle, Ending, Side, Stance, Troop

ENDINGS = {
    "held": "holds the field",
    "withdrew": "withdraws",
    "routed": "is routed",
    "surrendered": "surrenders",
    "defeated": "is defeated",
}
_MORALE = {"failure": "breaks", "easy": "shaken", "moderate": "steady", "hard": "rallied"}


class Blow(NamedTuple):
    """Damage that has been rolled and is yet to land."""

    on: Side
    damage: int
    to_walls: int


def _average(side: Side, figure: str) -> int:
    figures: list[int] = [getattr(troop, figure) for troop in side.troops for _ in troop.standing]
    return sum(figures) // len(figures)


def level_of(side: Side) -> int:
    return _average(side, "level")


def by_doctrine(side: Side) -> Stance:
    doctrine = side.doctrine
    if not side.cornered and side.hits * 100 < side.first_hits * doctrine.withdraw_below:
        return "withdraw"
    if doctrine.stance == "suit":
        return "manoeuvre" if side.attacking else "fortify"
    return doctrine.stance


def front_line(side: Side) -> list[Troop]:
    """Those still fighting, in the order in which they take the Concentrated Damage."""
    rest = sorted(side.troops, key=lambda troop: troop.hits, reverse=side.doctrine.front == "strongest")
    line = {id(troop): troop for troop in (*(side.troops[place] for place in side.front), *rest)}
    return [troop for troop in line.values() if troop.hits]


def _wound(troop: Troop, damage: int) -> int:
    """The worst hurt fall first. Returns what is left over."""
    for fighter in sorted(troop.standing, key=lambda each: each.hits):
        taken = min(fighter.hits, damage)
        fighter.hits, damage = fighter.hits - taken, damage - taken
    return damage


def take_damage(side: Side, damage: int) -> None:
    distributed, line = damage // 2, front_line(side)
    concentrated = damage - distributed
    for troop in line:
        concentrated = _wound(troop, concentrated)
    remaining = [troop for troop in line if troop.hits]
    for n, troop in enumerate(remaining):
        each, odd = divmod(distributed, len(remaining))
        _wound(troop, each + (n < odd))


def strength(side: Side) -> str:
    standing = sum(len(troop.standing) for troop in side.troops)
    filled = -(-10 * side.hits // max(side.first_hits, 1))
    walls = f", walls {side.walls}" if side.walls else ""
    bar = "▰" * filled + "▱" * (10 - filled)
    return f"{bar} {side.hits}/{side.first_hits}\u00a0hits, {standing}\u00a0fighting{walls}"


class Round:
    def __init__(self, turn: Turn[Playable, DomainRules], battle: Battle, purpose: str) -> None:
        self.turn = turn
        self.battle = battle
        self.war = turn.rules.war
        self.purpose = f"{purpose} {battle.round + 1}"
        self.lines: list[Line] = []
        # Step 2. The levels hold for the whole round, and last round's morale is used up by this one.
        self.levels = {side.key: level_of(side) for side in battle.sides}
        self.attack: dict[str, list[Bonus]] = {side.key: [] for side in battle.sides}
        self.fortified: set[str] = set()

    def _grade(self, side: Side, what: str, bonuses: list[Bonus], dc: int, against: str = "DC") -> Grade:
        rallied = ("rallied", self.war.bonus if side.rallied else 0)
        bonuses = [bonus for bonus in (*bonuses, rallied) if bonus[1]]
        rolled = self.turn.roll(
            CHECK_DIE, f"{self.purpose} {side.key} {what}", f"{side.name}, {what}", bonuses
        )
        grade = grade_of(rolled.total, dc, self.turn.rules.numbers.margin)
        # On the map a DC can hold a secret, so none is shown there.
        secret = against == "DC" and self.battle.where
        rolled.outcome = grade.title() if secret else f"{grade.title()} against {against} {dc}"
        self.lines.append(rolled)
        self._last = rolled
        return grade

    def _check(self, side: Side, what: str, *extra: Bonus) -> Grade:
        dc = self.turn.rules.tier_dc(self.levels[self.battle.facing(side).key]) + side.bluff
        return self._grade(side, what, [("skill", side.skill), *extra], dc)

    def _armour(self, side: Side) -> int:
        war = self.war
        armour = _average(side, "ac") + war.bonus * len(side.defence_edges)
        if side.key in self.fortified:
            armour += war.bonus
        if side.cover or side.walls > 0:
            armour += war.cover
        if self.battle.darkness:
            armour += war.darkness
        return armour

    def _swing(self, side: Side, free: bool = False) -> Blow:
        """Steps 4 to 7."""
        war, other = self.war, self.battle.facing(side)
        bonuses = [
            ("level", self.levels[side.key]),
            ("attack", self.turn.rules.numbers.attack_bonus),
            *((edge, war.bonus) for edge in side.attack_edges),
            ("command", war.bonus if side.led else 0),
            ("shaken foe", war.bonus if other.shaken else 0),
            *([("free attack", war.bonus)] if free else self.attack[side.key]),
        ]
        grade = self._grade(side, "free attack" if free else "attack", bonuses, self._armour(other), "AC")
        percent = war.damage_percent[grade]
        total = sum(fighter.damage for troop in side.troops for fighter in troop.standing)
        engines = sum(troop.siege for troop in side.troops if troop.hits) if other.walls else 0
        self._last.outcome += f": {total} × {percent / 100:g} = {total * percent // 100} damage"
        return Blow(other, total * percent // 100, engines * percent // 100)

    def _land(self, *blows: Blow) -> None:
        """Step 8."""
        for side, damage, to_walls in blows:
            before = [troop.hits for troop in side.troops]
            take_damage(side, damage)
            side.walls = max(side.walls - to_walls, 0)
            losses = (
                f"{troop.name} −{hits - troop.hits}{'' if troop.hits else ' (defeated)'}"
                for troop, hits in zip(side.troops, before, strict=True)
                if hits != troop.hits
            )
            breached = "" if side.walls else " (breached)"
            walls = f"; the walls −{to_walls}{breached}" if to_walls else ""
            split = f"{damage - damage // 2} Concentrated, {damage // 2} Distributed"
            self.lines.append(
                Note(f"{split}: {listing(losses, most=6) or 'no loss'}{walls}", f"{side.name} takes")
            )
        for side in self.battle.sides:
            side.ending = side.ending if side.hits else "defeated"

    def _contact(self, stances: dict[str, Stance]) -> None:
        """Step 3."""
        battle, bonus = self.battle, self.war.bonus
        leaving, pursuing = [], []
        for side in battle.sides:
            ours, theirs = stances[side.key], stances[battle.facing(side).key]
            unopposed = ours != "manoeuvre" and theirs != "manoeuvre"
            patrol = ("patrol", bonus if side.patrolling else 0)
            won = unopposed or self._check(side, "contact", patrol) in ("moderate", "hard")
            if not won:
                continue
            if ours == "withdraw":
                leaving.append(side)
            elif ours == "fortify":
                self.fortified.add(side.key)
            elif theirs == "withdraw":
                pursuing.append(side)
            else:
                self.attack[side.key].append(("manoeuvre", bonus))
        self._land(*(self._swing(side, free=True) for side in pursuing))
        for side in leaving:
            side.ending = side.ending or "withdrew"

    def _morale(self) -> None:
        """Step 9."""
        battle, grades = self.battle, {}
        for side in battle.sides:
            grades[side.key] = self._check(side, "morale")
            self._last.outcome += f": {_MORALE[grades[side.key]]}"
        broken = [side for side in battle.sides if grades[side.key] == "failure"]
        if len(broken) == 1 and not broken[0].cornered:
            self.fortified.clear()
            self._land(self._swing(battle.facing(broken[0]), free=True))
        for side in broken:
            # Someone with their back to the wall has nobody to surrender to if the enemy runs too.
            cornered: Ending = "surrendered" if len(broken) == 1 else "held"
            side.ending = side.ending or (cornered if side.cornered else "routed")
        for side in battle.sides:
            side.rallied, side.shaken = grades[side.key] == "hard", grades[side.key] == "easy"

    def _decided(self) -> bool:
        return any(side.ending for side in self.battle.sides)

    def fight(self) -> Section:
        battle = self.battle
        stances = {side.key: side.stance or by_doctrine(side) for side in battle.sides}
        self.lines += [Note(stances[side.key].title(), side.name) for side in battle.sides]
        self._contact(stances)
        if not self._decided():
            self.lines.append(Heading("Blows"))
            self._land(*[self._swing(side) for side in battle.sides])
        if not self._decided():
            self.lines.append(Heading("Morale"))
            self._morale()
        battle.round += 1
        decided = self._decided()
        for side in battle.sides:
            side.stance = None
            if decided or battle.round >= self.war.most_rounds:
                side.ending = side.ending or ("held" if decided else "withdrew")
        where = f" at {battle.where}" if battle.where else ""
        return Section(
            f"Battle{where}, round {battle.round}", "", [*self.lines, *standing(battle)], "neutral"
        )


def verdict(battle: Battle) -> str:
    sides = sorted(battle.sides, key=lambda side: (side.ending != "held", side.name))
    endings = listing(f"{side.name} {ENDINGS[side.ending]}" for side in sides)
    return f"{endings}, after {counted(battle.round, 'round')}."


def standing(battle: Battle) -> Iterator[Line]:
    yield Heading("The battle is over" if battle.over else "Strength")
    yield from (Note(strength(side), side.name) for side in battle.sides)
    if battle.over:
        yield Note(verdict(battle))

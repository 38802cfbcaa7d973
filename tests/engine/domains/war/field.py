"""A level map to make war on, and battles that need no map."""

from engine.core.dice.rolling import Dice
from engine.core.report import ONLOOKER, Rolled
from engine.core.state import Game
from engine.domains import state
from engine.domains.orders.diplomacy import between
from engine.domains.rules import Turn
from engine.domains.war.battle.command import ChooseStance
from engine.domains.war.battle.rounds import Round
from engine.domains.war.battle.state import Battle
from engine.domains.war.battle.typed_forces import read_side
from tests.engine.domains.world import RULES, WorldTable

BOOK = RULES.domains
DRILL = 2
FOOD = 20
ROUTS = (1, 1, 10, 1, 10, 1, 10)
"""A round between lone militia in the open. The attackers deal 70 and take 35, and the defenders break.

Both fail at contact. The free attack deals 56 more, from the 8 attackers who are left.
"""


class Field(WorldTable):
    """All is cleared, level 1 plains. Ash is at D1 and Birch at D5, and the one fastest way is column D.

    Rulers fight by doctrine unless a test says otherwise.
    """

    def __init__(self, seed=b"test", cast="abc"):
        super().__init__(seed=seed)
        self.a, self.b, self.c = (getattr(self, letter) for letter in cast)
        for name in self.world.hexes:
            self.world.hexes[name] = state.Hex(terrain="plains", cleared=True, resources={"food": 4})
        for side, seat in ((self.g, "A8"), (self.a, "D1"), (self.b, "D5"), (self.c, "G4")):
            side.own.seat, side.own.surveys, side.own.stocks = seat, {}, {"food": float(FOOD)}
            side.own.doctrine.by_hand = False
            for site in side.own.sites:
                site.hex = seat

    def unit(self, side, at=None, level=1, gear=("weapons", "drill"), hits=None):
        count = len(side.own.units) + 1
        unit = state.Unit(
            id=side.id * 1_000_000 + count,
            name=f"Company {count}",
            hex=at or side.own.seat,
            level=level,
            gear=tuple(gear),
            soldiers=[state.Body(hits=hits or 10 + 5 * level) for _ in range(10)],
        )
        side.own.units.append(unit)
        return unit

    def land(self, *names, **values):
        for name in names or self.world.hexes:
            for key, value in values.items():
                setattr(self.world.hexes[name], key, value)

    def build(self, side, kind, at):
        site = state.Site(
            id=side.id * 1_000_000 + 500 + len(side.own.sites),
            kind=kind,
            name=f"{kind.title()} at {at}",
            hex=at,
            level=4,
            hits=60 * (kind == "fortification"),
        )
        side.own.sites.append(site)
        return site

    def war(self, one, other):
        for relation in between(one.own, other.own):
            relation.dispute = "war"

    def ally(self, one, other):
        for relation in between(one.own, other.own):
            relation.allied = True

    def choose(self, side, stance, *faces, seeded=True):
        battle = self.sight(side).battles[0][0]
        command = ChooseStance(domain=side.id, where=battle.where, round=battle.round, stance=stance)
        return self.do(command, *faces, **({} if faces else {"by": side.actor}), seeded=seeded)

    def rolled(self, label):
        return rolled(self.report.sections, label)

    @property
    def rounds(self):
        return [section for section in self.report.sections if section.title.startswith("Battle at")]


def rolled(sections, label):
    lines = (line for section in sections for line in section.lines)
    return [line for line in lines if isinstance(line, Rolled) and line.label.endswith(label)]


def armour_met(roll):
    return int(roll.outcome.split("AC ")[1].split(":")[0])


def hits(unit):
    return sum(soldier.hits for soldier in unit.soldiers)


def fate(body):
    return body.status, body.hits, bool(body.injury)


def typed(attackers, defenders, darkness=False):
    sides = read_side(BOOK, attackers, True), read_side(BOOK, defenders, False)
    return Battle(sides=sides, darkness=darkness)


def fight_round(battle, *faces, seed=None):
    """On exactly these faces, unless there is a seed."""
    dice = Dice(seed or b"", faces, ask=seed is None)
    fought = Round(Turn(Game(), BOOK, dice, ONLOOKER), battle, "battle")
    fought.fight()
    dice.check_all_used()
    return fought


def strengths(side):
    return [troop.hits for troop in side.troops]

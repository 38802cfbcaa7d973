"""The saved state of a battle. It knows nothing of the map, so that one can be fought without it."""

from typing import Literal

from msgspec import field

from engine.core.saved import Saved

Stance = Literal["fortify", "manoeuvre", "withdraw"]
Ending = Literal["", "held", "withdrew", "routed", "surrendered", "defeated"]


class Doctrine(Saved):
    """How a side fights when its commander does not choose."""

    stance: Literal["suit", "fortify", "manoeuvre"] = "suit"
    """`suit` manoeuvres in attack and fortifies in defence."""
    withdraw_below: int = 25
    """The percentage of its first hits."""
    front: Literal["strongest", "weakest"] = "strongest"
    by_hand: bool = True


class Fighter(Saved):
    hits: int
    damage: int
    place: int = 0
    """Which of its unit's soldiers it is."""


class Troop(Saved, kw_only=True):
    name: str
    level: int
    ac: int
    speed: int = 6
    siege: int = 0
    """Its damage to a fortification."""
    fighters: list[Fighter]
    owner: int = 0
    unit: int = 0

    @property
    def standing(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.hits]

    @property
    def hits(self) -> int:
        return sum(fighter.hits for fighter in self.fighters)


class Side(Saved):
    key: str
    """What its dice are keyed by, so that which side comes first does not matter."""
    name: str
    troops: list[Troop]
    attacking: bool = False
    skill: int = 0
    bluff: int = 0
    """How much of that skill a false hire only claims. It secretly raises the side's DCs."""
    led: bool = False
    """Someone with an applicable skill commands it."""
    attack_edges: list[str] = []
    defence_edges: list[str] = []
    cover: bool = False
    walls: int = 0
    """The hits of its fortification, which is Superior Cover while it stands."""
    patrolling: bool = False
    cornered: bool = False
    doctrine: Doctrine = field(default_factory=Doctrine)
    commander: int | None = None
    """The domain whose ruler chooses each round. With none, the doctrine does."""
    officers: list[tuple[int, int]] = []
    """Each as its domain and its id."""
    stance: Stance | None = None
    """Chosen for the next round, and secret until then."""
    front: list[int] = []
    """The troops chosen to take the Concentrated Damage, in order, by their place in `troops`."""
    first_hits: int = 0
    rallied: bool = False
    shaken: bool = False
    ending: Ending = ""

    @property
    def hits(self) -> int:
        return sum(troop.hits for troop in self.troops)

    @property
    def owners(self) -> list[int]:
        return list(dict.fromkeys(troop.owner for troop in self.troops if troop.owner))


class Battle(Saved, kw_only=True):
    where: str = ""
    sides: tuple[Side, Side]
    darkness: bool = False
    round: int = 0

    @property
    def over(self) -> bool:
        return bool(self.sides[0].ending)

    def facing(self, side: Side) -> Side:
        return self.sides[side is self.sides[0]]

    @property
    def undecided(self) -> list[Side]:
        return [] if self.over else [s for s in self.sides if s.commander is not None and s.stance is None]

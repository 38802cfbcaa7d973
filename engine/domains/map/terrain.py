"""What a seed puts in each hex. A hex depends on nothing but the seed and its name, so a map can grow."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from math import isqrt
from typing import TypeVar

from engine.domains.map.hexes import distance, hex_name, place
from engine.domains.rules import DomainRules
from engine.domains.state import Features, Hex

T = TypeVar("T")
PLOT = 4
"""The map is made of square plots this many hexes across, each with room for one domain and one dungeon."""


class Luck:
    def __init__(self, seed: int, about: object) -> None:
        self._key = f"{seed} {about}"

    def pick(self, purpose: object, candidates: Sequence[T]) -> T:
        digest = blake2b(f"{self._key} {purpose}".encode(), digest_size=8).digest()
        return candidates[int.from_bytes(digest) % len(candidates)]

    def chance(self, purpose: str, percent: int) -> bool:
        return self.pick(purpose, range(100)) < percent


def plot_at(index: int) -> tuple[int, int]:
    """Plots are numbered outward from the corner, so that the map stays nearly square."""
    ring = isqrt(index)
    along = index - ring * ring
    return (ring, along) if along < ring else (along - ring, ring)


def plot_hexes(plot: tuple[int, int]) -> list[str]:
    return [hex_name(plot[0] * PLOT + c, plot[1] * PLOT + r) for c in range(PLOT) for r in range(PLOT)]


def heart_of(seed: int, plot: tuple[int, int]) -> str:
    """Where the plot's Town would stand."""
    column, row = (PLOT * along + Luck(seed, plot).pick(axis, (1, 2)) for axis, along in enumerate(plot))
    return hex_name(column, row)


@lru_cache(maxsize=16)
def _dungeon_of(seed: int, plot: tuple[int, int]) -> str:
    outskirts = [name for name in plot_hexes(plot) if distance(name, heart_of(seed, plot)) == 2]
    return Luck(seed, plot).pick("dungeon", outskirts)


def hidden_part(
    rules: DomainRules, seed: int, name: str, land: Hex, level: int, dungeon: bool
) -> tuple[dict[str, int], Features]:
    luck, wilds = Luck(seed, name), rules.wilds
    kinds = [
        luck.pick(f"kind {n}", rules.terrains[land.terrain].offers)
        for n in range(luck.pick("kinds", (1, 1, 2)))
    ]
    if land.forest:
        kinds.append(wilds.forest_offers)
    features = Features(
        sight=luck.pick("sight", wilds.sights) if luck.chance("has sight", wilds.sight_percent) else "",
        lair=level if not land.cleared and luck.chance("lair", wilds.lair_percent) else 0,
        dungeon=max(level + luck.pick("depth", (-1, 0, 0, 1)), 1) if dungeon else 0,
        floors=luck.pick("floors", range(1, wilds.most_floors + 1)) if dungeon else 0,
    )
    return {kind: luck.pick(f"yield {kind}", range(1, wilds.most_yield + 1)) for kind in kinds}, features


def make_hex(rules: DomainRules, seed: int, name: str) -> Hex:
    luck, (column, row) = Luck(seed, name), place(name)
    plot = column // PLOT, row // PLOT
    # Neighbours mostly fall in one patch, with ragged edges, so that terrain comes in ranges and belts.
    patch = Luck(
        seed, ((column + luck.pick("east", (0, 0, 1))) // 2, (row + luck.pick("south", (0, 0, 1))) // 2)
    )
    terrain = patch.pick("terrain", [key for key, each in rules.terrains.items() for _ in range(each.weight)])
    heart = heart_of(seed, plot)
    steps = distance(name, heart)
    land = Hex(
        terrain=terrain,
        forest=patch.chance("forest", rules.terrains[terrain].forest_percent),
        rock=patch.pick("rock", rules.terrains[terrain].rocks),
        level=max(steps + luck.pick("level", (-1, 0, 0, 1, 3 if steps > 1 else 0)), 1),
    )
    dungeon = name == _dungeon_of(seed, plot)
    land.resources, land.features = hidden_part(rules, seed, name, land, land.level, dungeon)
    return land

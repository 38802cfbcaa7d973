"""A single battle between forces that someone types in, and each side's chance of winning it."""

import re
from collections import Counter

from engine.core.dice.odds import percent
from engine.core.dice.rolling import Dice
from engine.core.names import counted
from engine.core.report import ONLOOKER, Heading, Line, Note, Section
from engine.core.saved import copied
from engine.core.state import Game
from engine.core.turn import Turn
from engine.domains.rules import DomainRules
from engine.domains.war.battle.rounds import Round, level_of, strength
from engine.domains.war.battle.state import Battle

MOST_TRIALS, LEAST_TRIALS, SOLDIER_TRIALS = 1000, 50, 40_000


def muster_lines(battle: Battle) -> list[Line]:
    """How the typed forces were read."""
    lines: list[Line] = []
    for side in battle.sides:
        kinds = Counter(
            (re.sub(r" \d+$", "", t.name), t.level, t.ac, f.hits, f.damage)
            for t in side.troops
            for f in t.fighters
        )
        lines.append(Heading(f"{side.name}, level {level_of(side)}"))
        lines += [
            Note(f"level {level}, AC {ac}, {hits} hits and {damage} damage each", f"{count} {name}")
            for (name, level, ac, hits, damage), count in kinds.items()
        ]
        traits = {
            f"skill +{side.skill}": side.skill,
            counted(len(side.attack_edges), "advantage") + " in attack": side.attack_edges,
            counted(len(side.defence_edges), "advantage") + " in defence": side.defence_edges,
            "superior cover": side.cover or side.walls,
            "on patrol": side.patrolling,
            "cannot withdraw": side.cornered,
            "in darkness": battle.darkness,
        }
        lines.append(Note(" · ".join([strength(side), *(name for name, held in traits.items() if held)])))
    return lines


def fight_out(rules: DomainRules, battle: Battle, dice: Dice) -> list[Section]:
    turn = Turn(Game(), rules, dice, ONLOOKER)
    rounds = []
    while not battle.over:
        rounds.append(Round(turn, battle, "battle").fight())
    return rounds


def estimate(rules: DomainRules, battle: Battle) -> Section:
    """Fought many times on dice of its own, which are the same each time it is asked."""
    soldiers = sum(len(troop.fighters) for side in battle.sides for troop in side.troops)
    trials = min(max(SOLDIER_TRIALS // soldiers, LEAST_TRIALS), MOST_TRIALS)
    wins, left, rounds = [0, 0], [0, 0], 0
    for trial in range(trials):
        copy = copied(battle)
        rounds += len(fight_out(rules, copy, Dice(f"trial {trial}".encode())))
        for n, side in enumerate(copy.sides):
            wins[n], left[n] = wins[n] + (side.ending == "held"), left[n] + side.hits
    lines: list[Line] = [
        Note(
            f"{percent(wins[n] / trials)} to win, ending with {left[n] // trials} hits on average", side.name
        )
        for n, side in enumerate(battle.sides)
    ]
    lines.append(
        Note(
            f"{percent(1 - sum(wins) / trials)}. A battle lasts {rounds / trials:.1f} rounds on average.",
            "Nobody wins",
        )
    )
    return Section(
        "The chances", f"From {trials:,} trial battles.", [*lines, *muster_lines(battle)], "neutral"
    )

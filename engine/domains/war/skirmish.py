"""A single battle between forces that someone types in, and each side's chance of winning it."""

import re
from collections import Counter

from engine.core.dice import Dice
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT, clean, counted, tidy
from engine.core.odds import percent
from engine.core.report import ONLOOKER, Heading, Line, Note, Section
from engine.domains.forces import Battle, Side, Troop
from engine.domains.people import MAX_LEVEL, unused
from engine.domains.rules import Book, Turn
from engine.domains.state import Realm
from engine.domains.war.battle import Round, level_of, strength
from engine.domains.war.muster import plain_troop

MAX_TROOPS = 100
MOST_TRIALS, LEAST_TRIALS, SOLDIER_TRIALS = 1000, 50, 40_000
EXAMPLE = "30 spearmen level 2, 5 knights level 4 ac 20, skill 5, manoeuvre"
_FIGURES = {"level": MAX_LEVEL, "ac": 100, "hits": 10_000, "damage": 1000, "speed": 20, "siege": 1000}
_SPELLINGS = {"lvl": "level", "lv": "level", "l": "level", "hp": "hits", "dmg": "damage"}
_NAMES = "|".join([*_FIGURES, *_SPELLINGS])
_FIGURE = re.compile(
    rf"\b({_NAMES})\.?\s*[:=]?\s*(-?\d+)\b|\b(\d+)(?:st|nd|rd|th)?[ -](level|hits|hp|damage|dmg|ac)\b", re.I
)
_COUNT = re.compile(r"(\d+)\s*(?:[x×]\s|[x×](?=\W)|)\s*(units?\b(?: of)?)?\s*(.*)", re.I)
_TRAIT = re.compile(
    r"(?P<name>skill|advantages?|defen[cs]es?|walls?|fortification|withdraw (?:at|below))"
    r"\s*[:=]?\s*\+?(?P<figure>\d+)%?|(?P<flag>fortify|manoeuvre|maneuver|withdraw|(?:superior )?cover"
    r"|patrol(?:ling)?|cornered|weakest first)",
    re.I,
)


def _set_trait(side: Side, found: re.Match[str]) -> None:
    name, figure = (found["name"] or found["flag"]).lower(), int((found["figure"] or "0")[:6])
    most = 10_000 if name.startswith(("wall", "fortification")) else 100 if name[0] in "sw" else 10
    if figure > most:
        raise Refusal(f"“{found[0][:40]}” is past the limit of {most:,}.")
    if name == "skill":
        side.skill, side.led = figure, figure > 0
    elif name.startswith("advantage"):
        side.attack_edges = ["advantage"] * figure
    elif name.startswith("defen"):
        side.defence_edges = ["position"] * figure
    elif name.startswith(("wall", "fortification")):
        side.walls = figure
    elif name.startswith("withdraw"):
        side.doctrine.withdraw_below = figure if found["figure"] else 101
    elif name in ("fortify", "manoeuvre", "maneuver"):
        side.doctrine.stance = "fortify" if name == "fortify" else "manoeuvre"
    side.doctrine.front = "weakest" if name == "weakest first" else side.doctrine.front
    side.cover |= name.endswith("cover")
    side.patrolling |= name.startswith("patrol")
    side.cornered |= name == "cornered"


def _figures_in(text: str) -> tuple[dict[str, int], str]:
    figures = {}
    for found in _FIGURE.finditer(text):
        name = (found[1] or found[4]).lower()
        name, figure = _SPELLINGS.get(name, name), int((found[2] or found[3])[:9])
        if not int(name not in ("damage", "siege")) <= figure <= _FIGURES[name]:
            raise Refusal(f"In “{text[:40]}”, {name} must be from 1 to {_FIGURES[name]:,}.")
        figures[name] = figure
    return figures, tidy(re.sub(r"[()\[\]]|\b(?:at|with|and|each)\s*$", " ", _FIGURE.sub(" ", text))).strip(
        " -:.,"
    )


def _troops(book: Book, text: str, room: int) -> list[Troop]:
    figures, rest = _figures_in(text)
    size = book.numbers.unit_size
    trailing = re.fullmatch(r"(.+?)\s*[x×]\s*(\d+)", rest)
    counted_ = _COUNT.fullmatch(f"{trailing[2]} {trailing[1]}" if trailing else rest)
    soldiers = int(counted_[1][:9]) * (size if counted_[2] else 1) if counted_ else size
    name = (counted_[3] if counted_ else rest).strip(" -:.,") or "Soldiers"
    if re.search(r"\d", name):
        raise Refusal(f"I cannot tell what the number in “{text[:40]}” is for. Write a force like: {EXAMPLE}")
    if not 0 < soldiers <= room * size:
        raise Refusal(f"A side can have from 1 soldier to {MAX_TROOPS} units of {size}.")
    name = clean(name, "unit's name", NAME_LIMIT)
    troops = [
        plain_troop(book, name[0].upper() + name[1:], figures.get("level", 1), min(size, left))
        for left in range(soldiers, 0, -size)
    ]
    for troop in troops:
        troop.ac, troop.speed, troop.siege = (
            figures.get("ac", troop.ac),
            figures.get("speed", troop.speed),
            figures.get("siege", 0),
        )
        for fighter in troop.fighters:
            fighter.hits, fighter.damage = (
                figures.get("hits", fighter.hits),
                figures.get("damage", fighter.damage),
            )
    return troops


def read_side(book: Book, typed: str, attacking: bool) -> Side:
    """Such as `Red Company: 30 spearmen level 2, 5 knights (level 4, ac 20), skill 5, fortify`."""
    key = "Attackers" if attacking else "Defenders"
    named = re.fullmatch(r"\s*([^\d,;:\n]+):\s*(?!\d+\s*(?:[,;]|$))(.+)", typed, re.S)
    side = Side(
        key=key, name=clean(named[1], "side's name") if named else key, troops=[], attacking=attacking
    )
    side.doctrine.withdraw_below = 0
    parts: list[str] = []
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", named[2] if named else typed)
    for part in filter(None, map(tidy, re.split(r"[,;\n&]|\band\b|\s\+\s", text))):
        if found := _TRAIT.fullmatch(part.strip(" .")):
            _set_trait(side, found)
        elif parts and not _figures_in(part)[1]:
            # Figures by themselves, as in `knights, level 4, ac 20`, belong to the force before them.
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    for part in parts:
        for troop in _troops(book, part, MAX_TROOPS - len(side.troops)):
            troop.name = unused(troop.name, (each.name for each in side.troops))
            side.troops.append(troop)
    if not side.troops:
        raise Refusal(f"The {key.lower()} have no soldiers. Write a force like: {EXAMPLE}")
    side.first_hits = side.hits
    return side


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


def fight_out(book: Book, battle: Battle, dice: Dice) -> list[Section]:
    turn = Turn(Realm(), book, dice, ONLOOKER)
    rounds = []
    while not battle.over:
        rounds.append(Round(turn, battle, "battle").fight())
    return rounds


def estimate(book: Book, battle: Battle) -> Section:
    """Fought many times on dice of its own, which are the same each time it is asked."""
    soldiers = sum(len(troop.fighters) for side in battle.sides for troop in side.troops)
    trials, saved = min(max(SOLDIER_TRIALS // soldiers, LEAST_TRIALS), MOST_TRIALS), battle.model_dump_json()
    wins, left, rounds = [0, 0], [0, 0], 0
    for trial in range(trials):
        copy = Battle.model_validate_json(saved)
        rounds += len(fight_out(book, copy, Dice(f"trial {trial}".encode())))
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

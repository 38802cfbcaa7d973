"""Reading a side from such as `Red Company: 30 spearmen level 2, 5 knights (level 4, ac 20), fortify`."""

import re
from difflib import get_close_matches

from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT, clean, tidy
from engine.domains.people import MAX_LEVEL, unused
from engine.domains.rules import DomainRules
from engine.domains.war.battle.state import Side, Troop
from engine.domains.war.muster import plain_troop

MAX_TROOPS = 100
EXAMPLE = "30 spearmen level 2, 5 knights level 4 ac 20, skill 5, manoeuvre"
_FIGURES = {"level": MAX_LEVEL, "ac": 100, "hits": 10_000, "damage": 1000, "speed": 20, "siege": 1000}
_SPELLINGS = {"lvl": "level", "lv": "level", "l": "level", "hp": "hits", "dmg": "damage"}
_NAMES = "|".join([*_FIGURES, *_SPELLINGS])
_FIGURE = re.compile(
    rf"\b({_NAMES})\.?\s*[:=]?\s*(-?\d+)\b"
    r"|\b(\d+)(?:st|nd|rd|th)?[ -](level|hits|hp|damage|dmg|ac)\b(?!\s*[:=]?\s*\d)",
    re.I,
)
_KEYWORDS = (
    *_FIGURES,
    *(
        "skill",
        "advantage",
        "defence",
        "defense",
        "walls",
        "fortification",
        "fortify",
        "fortified",
        "manoeuvre",
    ),
    *("maneuver", "withdraw", "cover", "patrol", "patrolling", "cornered", "darkness", "weakest"),
)
_NUMBER_WORDS = re.compile(
    r"^an?\b|\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty"
    r"|sixty|seventy|eighty|ninety|hundreds?|thousands?|dozens?)\b",
    re.I,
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
    if name.startswith(("wall", "fortification")):
        most = 10_000
    else:
        most = 100 if name[0] in "sw" else 10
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


def _troops(rules: DomainRules, text: str, room: int) -> list[Troop]:
    figures, rest = _figures_in(text)
    size = rules.numbers.unit_size
    trailing = re.fullmatch(r"(.+?)\s*[x×]\s*(\d+)", rest)
    counted_ = _COUNT.fullmatch(f"{trailing[2]} {trailing[1]}" if trailing else rest)
    soldiers = size
    if counted_:
        soldiers = int(counted_[1][:9]) * (size if counted_[2] else 1)
    name = (counted_[3] if counted_ else rest).strip(" -:.,") or "Soldiers"
    if re.search(r"\d", name):
        raise Refusal(f"I cannot tell what the number in “{text[:40]}” is for. Write a force like: {EXAMPLE}")
    if _NUMBER_WORDS.search(name):
        raise Refusal(f"Write the number in “{text[:40]}” in figures, like: {EXAMPLE}")
    for word in re.findall(r"[a-z]+", name.lower()):
        if word != "siege" and (near := get_close_matches(word, _KEYWORDS, n=1, cutoff=0.84)):
            how = "set it with the darkness option" if near[0] == "darkness" else f"write it like: {EXAMPLE}"
            raise Refusal(f"“{text[:40]}” would be read as soldiers. If you mean {near[0]}, {how}")
    if not 0 < soldiers <= room * size:
        raise Refusal(f"A side can have from 1 soldier to {MAX_TROOPS} units of {size}.")
    name = clean(name, "unit's name", NAME_LIMIT)
    troops = [
        plain_troop(rules, name[0].upper() + name[1:], figures.get("level", 1), min(size, left))
        for left in range(soldiers, 0, -size)
    ]
    for troop in troops:
        troop.ac = figures.get("ac", troop.ac)
        troop.speed = figures.get("speed", troop.speed)
        troop.siege = figures.get("siege", 0)
        for fighter in troop.fighters:
            fighter.hits = figures.get("hits", fighter.hits)
            fighter.damage = figures.get("damage", fighter.damage)
    return troops


def read_side(rules: DomainRules, typed: str, attacking: bool) -> Side:
    key = "Attackers" if attacking else "Defenders"
    named = re.fullmatch(r"\s*([^\d,;:\n]+):\s*(?!\d+\s*(?:[,;]|$|(?:level|lvl|ac|hits)\b))(.+)", typed, re.S)
    if named and (named[1].split() or [""])[-1].lower() in (*_KEYWORDS, *_SPELLINGS):
        named = None
    side = Side(
        key=key, name=clean(named[1], "side's name") if named else key, troops=[], attacking=attacking
    )
    side.doctrine.withdraw_below = 0
    parts: list[str] = []
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", named[2] if named else typed)
    for part in filter(None, map(tidy, re.split(r"[,;\n&]|\band\b|\s\+\s", text))):
        if found := _TRAIT.fullmatch(re.sub(r"(?i)^(in|on|with) ", "", part.strip(" .()[]"))):
            _set_trait(side, found)
        elif not _figures_in(part)[1]:
            if not parts:
                raise Refusal(f"“{part[:40]}” comes before any soldiers. Write a force like: {EXAMPLE}")
            # Figures by themselves, as in `knights, level 4, ac 20`, belong to the force before them.
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    for part in parts:
        for troop in _troops(rules, part, MAX_TROOPS - len(side.troops)):
            troop.name = unused(troop.name, (each.name for each in side.troops))
            side.troops.append(troop)
    if not side.troops:
        raise Refusal(f"The {key.lower()} have no soldiers. Write a force like: {EXAMPLE}")
    side.first_hits = side.hits
    return side

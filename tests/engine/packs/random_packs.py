"""Seeded packs that lean on whatever multiplies. `valid_pack` gives one that Keeper accepts."""

import random
from contextlib import suppress
from functools import cache

import tomli_w
from pydantic import ValidationError

from engine.packs.checks.checking import check
from engine.packs.library import compiled
from engine.packs.merging import built_in, merge
from engine.packs.problems import BadPack, walk

AMOUNTS = (1, -1, 3, -3, "1d6", "-2d6*10", 1_000_000, -1_000_000, "1d6*1000000*1000000*1000000*1000000")
STATS = ("credits", "scrap", "instability", "stability", "conscripts", "food")
PILOT_STATS = ("morale", "taint", "grit", "downtime", "owed", "threads", "lost_cards")

CALLS = (
    "check_debt",
    "conscript",
    "lose_building",
    "meet_merchant",
    "offer_recruit",
    "repeat_upkeep",
    "threaten_settlement",
)
"""Those that docs/packs.md allows anywhere, and that need no pilot."""


def _leaf(luck, aimed):
    leaves = [
        {"do": "change", "stat": luck.choice(STATS), "by": luck.choice(AMOUNTS)},
        {"do": "give", "item": luck.choice(sorted(built_in()["items"]))},
        {"do": "give_unique", "name": "Idol", "kind": "relic"},
        {"do": "income", "name": "Tithe", "amount": 5, "phases": 100},
        {"do": "lose_income", "amount": 5},
        {"do": "story", "title": "A rumour"},
        {"do": "roll", "table": "extra"},
        {"do": "call", "name": luck.choice(CALLS)},
        {
            "do": "modifier",
            "name": "Mark",
            "text": "{amount}",
            "amount": luck.choice(AMOUNTS),
            "until": "spent",
            "stat": luck.choice(("", "grit_check", "income", "build_percent", "morale")),
        },
    ]
    if aimed:
        leaves += [
            {"do": "change", "stat": luck.choice(PILOT_STATS), "by": luck.choice(AMOUNTS[:5])},
            {"do": "injure", "severity": "minor"},
            {"do": "call", "name": "hasten_recovery"},
        ] * 2
    return luck.choice(leaves)


def _effects(luck, aimed=False, depth=3):
    effects = []
    for _ in range(luck.randint(1, 3)):
        kind = luck.choice(("each_pilot", "each_pilot", "random_pilot", "later", "vote", "mission", "if"))
        if not depth or luck.random() < 0.55:
            effects += [_leaf(luck, aimed)] * luck.choice((1, 1, 1, 6))
            continue
        inner = _effects(luck, kind.endswith("pilot") or (aimed and kind != "mission"), depth - 1)
        choices = [{"key": "yes", "label": "Yes", "effects": inner}, {"key": "no", "label": "No"}]
        details = {
            "later": {"name": "Echo", "effects": inner},
            "vote": {"title": "Well?", "choices": choices, "default": "yes"},
            "mission": {"name": "Errand", luck.choice(("bonus", "consequence")): inner},
            "if": {"at_least": {"pilots": 2}, "effects": inner},
        }
        effects.append({"do": kind, **details.get(kind, {"effects": inner})})
    return effects


def _table(name, effects, dice="1d20"):
    return {"name": name, "dice": dice, "rows": [{"range": "1+", "name": name, "effects": effects}]}


def effects_pack(seed):
    """Effects within effects, in three of the places where a settlement meets them. It may be refused."""
    luck = random.Random(seed)
    rare = [{"range": "1", "effects": _effects(luck, depth=1)}, {"range": "2-20"}]
    pack = {"tables": {"extra": {"name": "Extra", "dice": "1d20", "rows": rare}}}
    for place in luck.sample(("event", "salvage", "recovery", "rest", "grit", "milestone", "offers"), 3):
        effects = _effects(luck, aimed=place in ("recovery", "rest", "grit"))
        if place == "rest":
            pack["actions"] = {"rest": {"effects": effects}}
        elif place == "grit":
            pack["sequences"] = dict.fromkeys(("near_death", "witness", "death"), effects)
        elif place == "milestone":
            milestone = {"name": "Crowd", "unlocks": "Noise", "at_least": {"missions": 1}}
            pack["milestones"] = {"crowd": milestone | {luck.choice(("effects", "pilot_effects")): effects}}
        elif place == "offers":
            pack["difficulties"] = {"easy": {"reward": effects}}
            pack["threat"] = {"consequence": effects}
        else:
            pack["tables"][place] = _table(place.title(), effects)
    return tomli_w.dumps(pack)


def _nested(path, value):
    for key in reversed(path):
        value = {key: value}
    return value


@cache
def _extremes(path):
    """The least and the most of some figures that the models take there."""
    taken = []
    for value in (-1_000_000, 0, 1, 4, 5, 10, 20, 30, 100, 1_000_000):
        with suppress(ValidationError):
            compiled((tomli_w.dumps(_nested(path, value)),))
            taken.append(value)
    return taken[0], taken[-1]


@cache
def _parts(book, kind):
    """Each figure, or each list, of a rulebook that is not itself in a list."""
    return [
        (path, value)
        for path, value in walk(built_in())
        if type(value) is kind
        and (path[0] == "domains") == (book == "domains")
        and int not in map(type, path)
    ]


def _rich_start(luck):
    """So that every order can be afforded at once."""
    book = built_in()["domains"]
    start = {
        "gp": 100_000,
        "population": 5000,
        "stocks": dict.fromkeys(book["resources"], 20),
        "sites": ["town", *(key for key, site in book["sites"].items() if "route" not in site)],
        "people": [each | {"level": luck.choice((1, 30))} for each in book["start"]["people"]],
        "units": ["A", "B", "C"],
    }
    return {"domains": {"start": start}}


def numbers_pack(seed, book="settlement"):
    """A few of a rulebook's figures, each pushed to an extreme. It may be refused."""
    luck = random.Random(seed)
    figures = [path for path, _ in _parts(book, int)]
    general = [path for path in figures if path[-2] in ("numbers", "treasure", "war", "wilds", "pilot")]
    pack = _rich_start(luck) if book == "domains" else {}
    for path in (*luck.sample(general, 8), luck.choice(figures)):
        pack = merge(pack, _nested(path, luck.choice(_extremes(path))))
    if book == "domains":
        plain = [
            (path, value)
            for path, value in _parts(book, list)
            if value and path[1] not in ("checks", "tables", "orders", "rulings")
        ]
        path, value = luck.choice(plain)
        pack = merge(pack, _nested(path, luck.choice((value[:1], value[-1:]))))
    return tomli_w.dumps(pack)


def domains_pack(seed):
    return numbers_pack(seed, "domains")


def valid_pack(seed, make=effects_pack):
    """The first of this seed's packs that passes the checks. `make` is one of the makers above."""
    for attempt in range(100):
        text = make(f"{seed}.{attempt}")
        with suppress(BadPack):
            check(text)
            return text
    raise AssertionError(f"No pack of seed {seed} is accepted")

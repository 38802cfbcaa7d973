"""Seeded damage to dice, packs and exports gives a result or a clear refusal, and nothing else."""

import json
import os
import random
import tomllib
from copy import deepcopy

import pytest
import tomli_w

from bot.campaigns.formats import importing
from engine.core.dice.notation import parse
from engine.core.dice.odds import TooManyTotals, distribution
from engine.core.errors import Refusal
from engine.packs.checks.checking import check
from engine.packs.files import read_file
from engine.packs.merging import built_in
from engine.packs.problems import walk
from tests.bot.commands.campaign.packs.test_packs import add
from tests.bot.commands.domains.marches import export
from tests.engine.packs.guide import BREWERY, FAIRS, SCAVENGE

SEEDS = range(int(os.environ.get("KEEPER_TEST_SEEDS", "3")))
PIECES = [*"0123456789d%+-*/x×÷()[]{}\"',;=.# \n\t\0\\", "kh", "kl", "00", "999999", "é", "²", "٣", "🎲", "–"]
ODD = [
    0,
    -1,
    1,
    999_999,
    0.5,
    True,
    "",
    " ",
    "1d0",
    "1d6",
    "-1",
    "nobody",
    "{x}",
    "{",
    [],
    [1],
    [[]],
    [{}],
    {},
    {"do": "roll"},
]


def outcome(read, *given):
    try:
        read(*given)
    except Refusal as refusal:
        assert 10 < len(str(refusal)) < 4000 and "Error" not in str(refusal), given
        return "refused"
    return "read"


def mistyped(rng, text):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", *PIECES]) + text[at + rng.choice((0, 1, 1, 5)) :]
    return text


def misshapen(rng, document):
    document = deepcopy(document)
    places = list(walk(document))[1:]
    path, _ = rng.choice(places)
    inner = document
    for step in path[:-1]:
        inner = inner[step]
    if rng.random() < 0.2:
        del inner[path[-1]]
    else:
        inner[path[-1]] = deepcopy(rng.choice(ODD) if rng.random() < 0.7 else rng.choice(places)[1])
    return document


def read_dice(text):
    parse(text)
    try:
        assert sum(distribution(text).values()) == 1
    except TooManyTotals:
        return


def read_pack(text, name):
    check(read_file(text.encode(), name)[1])


@pytest.mark.parametrize("seed", SEEDS)
def test_dice(seed):
    rng = random.Random(seed)
    texts = [mistyped(rng, rng.choice(["2d6+1", "1d6*10", "(1d4+2)/2", "d%", "-3d6"])) for _ in range(300)]
    assert {outcome(read_dice, text) for text in texts} == {"read", "refused"}


@pytest.mark.parametrize("seed", SEEDS)
def test_mistyped_packs_and_tables(seed):
    rng = random.Random(seed)
    files = [(BREWERY, "a.toml"), (FAIRS, "a.txt"), (SCAVENGE, "a.csv")] * 12
    assert "refused" in {outcome(read_pack, mistyped(rng, text), name) for text, name in files}


@pytest.mark.parametrize("seed", SEEDS)
def test_misshapen_packs(seed):
    rng, rules = random.Random(seed), built_in()
    parts = [{key: rules[key]} for key in rules if key != "domains"]
    parts += [{"domains": {key: part}} for key, part in rules["domains"].items()]
    packs = [*rng.sample(parts, 10), *[tomllib.loads(BREWERY), tomllib.loads(FAIRS)] * 8]
    assert "refused" in {outcome(read_pack, tomli_w.dumps(misshapen(rng, pack)), "a.toml") for pack in packs}


async def test_exports(server):
    await server.found(players=2, rules="both")
    await add(server, BREWERY)
    await server.reach("event")
    await server.gm.slash("event", dice="28")
    data, outcomes = (await export(server)).decode(), set()
    document = json.loads(data)
    for rng in map(random.Random, SEEDS):
        damaged = [mistyped(rng, data) for _ in range(10)]
        for key in [*document] * 3:
            rest = {other: part for other, part in document.items() if other != key}
            damaged.append(json.dumps(rest | misshapen(rng, {key: document[key]})))
        outcomes |= {outcome(importing.read, text.encode()) for text in damaged}
    assert outcomes == {"read", "refused"}

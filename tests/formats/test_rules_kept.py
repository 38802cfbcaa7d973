"""A stored campaign keeps its rules, and a key that was renamed is left nowhere."""

import gzip
import json
from copy import deepcopy
from pathlib import Path

import pytest

from engine.packs.merging import built_in
from engine.upgrades.chain import UPGRADES, VERSION, upgrade
from engine.upgrades.snapshots import names
from engine.upgrades.steps import RenameValue

FOLDERS = sorted(Path(__file__).parent.glob("*-full"))
PROSE = ("text", "flavour", "rulings", "terms")
MENDED = {}
"""The places in the tables that gave a wrong result, each with what was wrong."""


def upgraded(file, root):
    document = json.loads(gzip.decompress(file.read_bytes()))
    folder = next(folder for folder in FOLDERS if folder in file.parents)
    upgrade(document, root, int(folder.name.partition("-")[0]))
    return document


def changed_rules(old, new):
    """A model may gain a field, as rules that a GM turns on arrive that way. A table gains no entry."""
    models = {id(fields) for _, fields in names(VERSION).models_in(new, "CampaignRules")}

    def compare(was, now, place):
        if isinstance(was, dict) and isinstance(now, dict):
            for key in was.keys() if id(now) in models else was.keys() | now.keys():
                if key not in PROSE:
                    yield from compare(was.get(key), now.get(key), (*place, key))
        elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
            for number, pair in enumerate(zip(was, now, strict=True)):
                yield from compare(*pair, (*place, str(number)))
        elif was != now:
            yield ".".join(place)

    return sorted(compare(old, new, ()))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_built_in_rules_are_those_that_were_released(folder):
    changed = changed_rules(upgraded(folder / "rules.json.gz", "CampaignRules"), built_in())
    assert [place for place in changed if place not in MENDED] == []


def test_another_price_or_another_building_is_a_change_of_rules_and_new_words_are_not():
    rules = deepcopy(built_in())
    rules["buildings"]["forge"]["cost"]["credits"] += 1
    rules["buildings"]["farm"]["text"] = "Turnips"
    rules["buildings"]["tower"] = {"name": "Tower"}
    assert changed_rules(built_in(), rules) == ["buildings.forge.cost.credits", "buildings.tower"]


def places_of(name, document, root):
    for model, fields in names(VERSION).models_in(document, root):
        for field, value in fields.items():
            if value == name or (isinstance(value, list | dict) and name in value):
                yield f"{model}.{field}"


def places_in_fixtures(name):
    found = set()
    for folder in FOLDERS:
        found.update(places_of(name, upgraded(folder / "rules.json.gz", "CampaignRules"), "CampaignRules"))
        for file in (folder / "exports").iterdir():
            found.update(places_of(name, upgraded(file, "Export"), "Export"))
    return found


def test_a_renamed_key_is_left_nowhere():
    """The failure lists the places that its step still needs."""
    in_use = {key for keys in names(VERSION).keys.values() for key in keys}
    steps = [step for each in UPGRADES.values() for step in each.steps if isinstance(step, RenameValue)]
    for step in steps:
        assert step.old in in_use or not places_in_fixtures(step.old), step
    assert {"Settlement.buildings", "CampaignRules.buildings", "Building.needs"} <= places_in_fixtures(
        "forge"
    )

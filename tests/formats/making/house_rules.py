"""The packs that the saved campaigns use."""

from pathlib import Path

import tomli_w

from engine.packs.merging import built_in, merge


def written(file_name):
    return file_name, (Path(__file__).parent / "packs" / file_name).read_bytes()


def restated():
    """All the built-in rules again, so it names every number, table key and procedure that a pack can."""
    changes = {
        "pack": {"name": "The Old Law"},
        "numbers": {"base_upkeep": 15},
        "buildings": {"forge": {"name": "Old Forge"}},
        "domains": {"start": {"gp": 900}},
    }
    return "old_law.toml", tomli_w.dumps(merge(built_in(), changes)).encode()

"""Whatever play reaches reads back, and no two parts of it are one object."""

from collections import Counter

import pytest
from msgspec import Struct
from msgspec.structs import astuple
from pydantic import BaseModel

from engine.campaign.autoplay import simulate
from engine.core.effects import Effect
from engine.core.saved import Saved, SavedFrozen, copied
from engine.packs.library import HUNDRED, compiled, supplied


def changeable(value, shared=()):
    if isinstance(value, shared):
        return
    if isinstance(value, BaseModel | dict):
        parts = dict(value).values()
    elif isinstance(value, Struct):
        parts = astuple(value)
    elif isinstance(value, list | tuple):
        parts = value
    else:
        return
    if isinstance(value, list | dict | Saved):
        yield id(value)
    for part in parts:
        yield from changeable(part, shared)


@pytest.mark.parametrize("rulebook_choice", ["settlement", "domains", "both"])
@pytest.mark.parametrize("seed", range(2))
def test_every_moment_reads_back_and_plays_on_as_its_copy_would(rulebook_choice, seed):
    rules, moments = compiled((supplied()[HUNDRED],)), 0
    of_the_rules = set(changeable(rules))
    for state, report in simulate(rules, seed, 30 if rulebook_choice == "settlement" else 5, rulebook_choice):
        assert copied(state) == state
        assert copied(report) == report
        moments += 1
        if moments % 3 == 0 or state.mid_battle:
            parts = Counter(changeable(state, shared=(Effect, SavedFrozen)))
            assert max(parts.values()) == 1
            assert of_the_rules.isdisjoint(parts)
    assert moments > 50

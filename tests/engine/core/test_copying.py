"""A copy equals its original, and shares nothing with it that could change."""

from dataclasses import fields, is_dataclass

import pytest
from pydantic import BaseModel

from engine.campaign.autoplay import simulate
from engine.campaign.state import State, load_rulebooks
from engine.core.copying import copied
from engine.core.effects import Task
from engine.core.tagged import Frozen


def changeable(value):
    if isinstance(value, Frozen | Task):
        return
    if isinstance(value, BaseModel | dict):
        parts = dict(value).values()
    elif is_dataclass(value):
        parts = [getattr(value, each.name) for each in fields(value)]
    elif isinstance(value, list | tuple | set):
        parts = value
    else:
        return
    if not isinstance(value, tuple):
        yield id(value)
    for part in parts:
        yield from changeable(part)


@pytest.mark.parametrize("books", ["settlement", "domains", "both"])
def test_a_copy_of_any_moment_is_whole_and_apart(books):
    moments = 0
    for number, (state, _) in enumerate(simulate(load_rulebooks(), 3, 6, books)):
        if number % 5 == 0 or state.mid_battle:
            copy, moments = copied(state), moments + 1
            assert copy == state
            assert not set(changeable(copy)) & set(changeable(state))
            # A campaign in memory must play on as it would after a restart.
            assert State.model_validate_json(state.model_dump_json()).model_dump() == copy.model_dump()
    assert moments > 10

"""A full fixture holds all that its version can save. This reads its JSON with none of today's models."""

import json
import sqlite3
import tomllib
from collections import defaultdict
from contextlib import closing
from functools import cache

import pytest
from lz4.block import decompress

from bot.campaigns.formats.saving import take_first
from engine.upgrades.snapshots import names
from tests.formats.playing.buttons import verb_of
from tests.formats.playing.fixture import FULL

pytestmark = pytest.mark.parametrize("fixture", FULL, ids=lambda fixture: fixture.folder.name)

NEVER_WAITING = {
    *("pay", "spend_discount", "start_building", "demolish", "reprieve", "end_campaign", "take_offer"),
    *("note_bargain", "strike_bargain", "refuse_bargains", "hand_over", "use_up", "toggle_loan"),
    *("mend", "upgrade", "learn_tactic", "part_with", "deploy", "stay_home"),
}
"""Procedures that no pack can name, and that run before anything which could stop for a question."""
NEVER_KEPT = {
    *("found", "found_world", "found_both", "found_with_pack", "leave", "buy_order"),
    *("amend_order", "cancel_order", "set_ready", "call_steward"),
}
"""Commands that are never stored: they have no undo data, and nothing holds them."""


def snapshot(fixture):
    export = json.loads(fixture.read(f"exports/{next(iter(fixture.campaigns))}.json.gz"))
    return names(export["version"])


def _state(saved):
    game, holdings = take_first(saved)
    yield "State", game
    yield ["tuple", ["list", "Item"], ["list", "Grave"]], decompress(holdings)


def _documents(fixture):
    """Each as where it is kept, its model and its JSON."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(fixture.saved)
        for state, desk in database.execute("SELECT state, desk FROM campaigns"):
            yield from (("live", *part) for part in (*_state(state), ("Desk", desk)))
        for (sheet,) in database.execute("SELECT sheet FROM orders"):
            yield "live", "domains.Sheet", sheet
        for report, undo in database.execute("SELECT report, undo FROM journal"):
            yield "live", "Report", report
            if undo:
                replay, state = take_first(undo)
                yield from (("undo", *part) for part in (("Replay", replay), *_state(state)))
        for (text,) in database.execute("SELECT text FROM packs"):
            yield "pack", "CampaignRules", json.dumps(tomllib.loads(text))
    for name in fixture.campaigns:
        yield "export", "Export", fixture.read(f"exports/{name}.json.gz")


@cache
def contents(fixture):
    """By where they are kept, and then by model."""
    found, known = defaultdict(lambda: defaultdict(list)), snapshot(fixture)
    for place, root, text in _documents(fixture):
        for model, fields in known.models_in(json.loads(text), root):
            found[place][model].append(fields)
    return found


def within(fixture, *roots):
    return {model for root in roots for model in snapshot(fixture).within(root)}


def test_it_holds_every_model(fixture):
    found = contents(fixture)
    commands = set(snapshot(fixture).families["Command"].members.values())
    only_in_rules = {"effect:gain", "effect:news"}
    live = within(fixture, "State", "Desk", "domains.Sheet", "Report")
    assert live - commands - set(found["live"]) == only_in_rules
    assert within(fixture, "Export") - set(found["export"]) == only_in_rules
    assert within(fixture, "CampaignRules") <= set(found["pack"])
    unkept = within(fixture, "Replay") - {*found["undo"], *found["live"]}
    assert unkept == {f"command:{tag}" for tag in NEVER_KEPT}


def test_every_kind_of_question_is_open(fixture):
    prompts = contents(fixture)["live"]["Prompt"]
    assert {prompt["kind"] for prompt in prompts} == set(snapshot(fixture).keys["questions"])
    assert any(prompt["votes"] and prompt["then"] and prompt["origin"] for prompt in prompts)


def test_it_names_every_procedure_that_can_be_saved(fixture):
    named = {call["name"] for place in contents(fixture).values() for call in place["effect:call"]}
    assert set(snapshot(fixture).calls["procedures"]) - named == NEVER_WAITING


def test_it_holds_every_sort_of_unfinished_business(fixture):
    live = contents(fixture)["live"]
    needs = snapshot(fixture).models["Held"]["needs"].type[1:]
    assert {held["needs"] for held in live["Held"]} == set(needs)
    assert any(world["battles"] and world["record"] for world in live["domains.World"])
    assert any(any(record["entries"].values()) for record in live["domains.Record"])
    assert any(sheet.get("ahead") for sheet in live["domains.Sheet"])
    assert any(desk["rerolls"] and desk["draft"] for desk in live["Desk"])
    assert any(pack["removed"] for pack in live["PackRef"])
    assert any(desk["deadline"] for desk in live["Desk"])
    assert any(seat["left"] for seat in live["Seat"])


def test_it_has_a_working_button_of_every_verb(fixture):
    buttons = (button for campaign in fixture.campaigns.values() for button in campaign["buttons"])
    working = {verb_of(button) for button in buttons if button["outcome"]["did"] != "refused"}
    assert working == set(snapshot(fixture).calls["buttons"])

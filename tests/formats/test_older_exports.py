"""An export goes through the chain of upgrades, and is judged by what its own version knew."""

import gzip
import json
from copy import deepcopy
from pathlib import Path

import pytest

from bot.campaigns.formats import importing
from engine.core.errors import Refusal
from engine.upgrades import chain
from engine.upgrades.snapshots import names
from engine.upgrades.steps import RenameField, Rewrite, Upgrade

RELEASED = gzip.decompress((Path(__file__).parent / "1" / "export.json.gz").read_bytes())


def read(document):
    return importing.read(json.dumps(document).encode())


@pytest.fixture
def upgrade_with(monkeypatch):
    def add(*steps):
        monkeypatch.setitem(chain.UPGRADES, 2, Upgrade(*chain.UPGRADES[2].steps, *steps))
        chain.changes.cache_clear()

    yield add
    chain.changes.cache_clear()


def test_each_part_of_an_older_file_is_upgraded_once(upgrade_with):
    def earn(state):
        state["settlement"]["credits"] += 1

    def retitle(section):
        section["title"] += "!"

    def rename(seat):
        seat["name"] += " II"

    document = json.loads(RELEASED)
    document["settings"]["joinable"] = not document["settings"].pop("open_to_join")
    document["orders"] = {"1": {"sealed": True}}
    upgrade_with(
        Rewrite("State", earn),
        Rewrite("Section", retitle),
        Rewrite("SavedSeat", rename),
        RenameField("Settings", "joinable", "open_to_join"),
        RenameField("domains.Sheet", "sealed", "locked"),
    )
    imported = read(document)
    assert imported.state.settlement.credits == document["settlement"]["credits"] + 1
    assert imported.state.orders[1].locked and not imported.desk.open_to_join
    assert imported.desk.seats[2].name == document["seats"]["2"]["name"] + " II"
    titles = [json.loads(entry.report)["sections"][0]["title"] for entry in imported.log]
    assert titles == [entry["report"]["sections"][0]["title"] + "!" for entry in document["log"]]


def test_a_file_that_does_not_fit_its_upgrade_is_refused(upgrade_with):
    upgrade_with(Rewrite("Pilot", lambda pilot: pilot["callsign"]))
    with pytest.raises(Refusal, match="does not fit format 1"):
        read(json.loads(RELEASED))


def test_a_figure_is_missed_only_if_the_files_version_had_it(monkeypatch):
    document = json.loads(RELEASED)
    for pilot in document["settlement"]["pilots"]:
        del pilot["trauma"]
    with pytest.raises(Refusal, match="sheet has no trauma"):
        read(document)
    without = deepcopy(names(1).models["Pilot"])
    del without["trauma"]
    monkeypatch.setitem(names(1).models, "Pilot", without)
    assert {pilot.trauma for pilot in read(document).state.settlement.pilots} == {0}

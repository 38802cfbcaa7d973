"""Nothing that saved data can name changes without an upgrade."""

from copy import deepcopy
from itertools import pairwise

import pytest

from bot.campaigns.snapshot import STAGE_NUMBERS
from engine.settlement.state import Stage
from engine.upgrades.chain import UPGRADES, VERSION
from engine.upgrades.snapshots import FOLDER, Field, names
from engine.upgrades.steps import AddField, DropField, RenameField, RenameValue, Rewrite, Upgrade
from tests.formats.differences import not_dealt_with
from tests.formats.names import as_text, todays_names


def test_the_newest_snapshot_is_of_todays_code():
    assert as_text(todays_names()) == (FOLDER / f"{VERSION}.json").read_text("utf-8"), (
        "What saved data can name has changed. docs/upgrades.md says what to do."
    )


def test_the_chain_has_no_gap():
    versions = sorted(int(file.stem) for file in FOLDER.glob("*.json"))
    assert [1, *UPGRADES] == versions
    assert all(later == earlier + 1 for earlier, later in pairwise(versions))


@pytest.mark.parametrize("version", UPGRADES)
def test_each_upgrade_deals_with_all_that_changed(version):
    assert not_dealt_with(names(version - 1), names(version), UPGRADES[version]) == []


def test_a_name_that_was_given_up_is_not_used_again():
    """Packs and buttons state no version, so they would have it renamed."""
    today, reused = names(VERSION), []
    in_use = {*today.calls["buttons"], *today.calls["forms"], *today.calls["procedures"]}
    for step in (step for upgrade in UPGRADES.values() for step in upgrade.steps):
        if isinstance(step, RenameField) and step.old in today.models.get(step.model, ()):
            reused.append(step)
        if isinstance(step, RenameValue) and step.old in in_use:
            reused.append(step)
    assert reused == []


def rename(entries, old, new):
    entries[new] = entries.pop(old)


def rename_key(keys, old, new):
    keys[keys.index(old)] = new


def rename_forge(new):
    for table in ("buildings", "measures"):
        rename_key(new.keys[table], "forge", "smithy")


def rename_tag(new):
    rename(new.families["Effect"].members, "later", "delay")
    new.models["effect:later"]["do"] = Field(["one of", "delay"], "delay")


def insert_stage(new):
    new.numbers["stages"] = {stage: n + (n > 3) for stage, n in new.numbers["stages"].items()}


CHANGES = {
    "a field": (
        lambda new: rename(new.models["Pilot"], "morale", "spirit"),
        "Pilot.morale is gone",
        RenameField("Pilot", "morale", "spirit"),
    ),
    "a number that packs set": (
        lambda new: rename(new.models["Numbers"], "debt_limit", "most_debt"),
        "Numbers.debt_limit is gone",
        RenameField("Numbers", "debt_limit", "most_debt"),
    ),
    "a procedure": (
        lambda new: rename(new.calls["procedures"], "recover_gear", "salvage_gear"),
        "recover_gear is gone from procedures",
        RenameValue("recover_gear", "salvage_gear", ["effect:call.name"]),
    ),
    "a building": (
        rename_forge,
        "forge is gone from buildings",
        RenameValue("forge", "smithy", ["Settlement.buildings"]),
    ),
    "a question": (
        lambda new: rename_key(new.keys["questions"], "ruin", "demolition"),
        "ruin is gone from questions",
        RenameValue("ruin", "demolition", ["Prompt.kind"]),
    ),
    "an effect's tag": (
        rename_tag,
        "effect:later is gone",
        RenameValue("later", "delay", ["effect:later.do"]),
    ),
    "a button": (
        lambda new: rename(new.calls["buttons"], "mine", "todo"),
        "mine is gone from buttons",
        RenameValue("mine", "todo", ["Button.verb"]),
    ),
    "a button's arguments": (
        lambda new: new.calls["buttons"]["mine"].append(Field("int")),
        "mine among buttons takes other arguments",
        Rewrite("Button", print, covers=["mine"]),
    ),
    "a field with no default": (
        lambda new: new.models["Pilot"].update(xp=Field("int")),
        "Pilot.xp is new and has no default",
        AddField("Pilot", "xp", 0),
    ),
    "a dropped field": (
        lambda new: new.models["Pilot"].pop("veteran"),
        "Pilot.veteran is gone",
        DropField("Pilot", "veteran"),
    ),
    "a type": (
        lambda new: new.models["Pilot"].update(bonds=Field("str", [])),
        "Pilot.bonds has another type",
        Rewrite("Pilot", print, covers=["Pilot.bonds"]),
    ),
    "a default": (
        lambda new: new.models["domains.Order"].update(standing=Field("bool", True)),
        "domains.Order.standing has another default",
        AddField("domains.Order", "standing", False),
    ),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_change_is_named_until_a_step_deals_with_it(what):
    change, complaint, step = CHANGES[what]
    change(new := deepcopy(names(VERSION)))
    assert complaint in not_dealt_with(names(VERSION), new, Upgrade())
    assert not_dealt_with(names(VERSION), new, Upgrade(step)) == []


def test_a_stage_cannot_take_anothers_number():
    insert_stage(new := deepcopy(names(VERSION)))
    assert "actions has another number among stages" in not_dealt_with(names(VERSION), new, Upgrade())


def test_a_new_figure_with_a_default_and_a_renamed_class_need_no_step():
    new = deepcopy(names(VERSION))
    new.models["Pilot"]["xp"] = Field("int", 0)
    rename(new.models, "Delayed", "Postponed")
    new.models["Settlement"]["omens"] = Field(["list", "Postponed"], [])
    assert not_dealt_with(names(VERSION), new, Upgrade()) == []


def test_every_stage_has_a_number_of_its_own():
    assert len({STAGE_NUMBERS[stage] for stage in Stage}) == len(Stage)

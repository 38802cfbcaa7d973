"""Nothing that saved data can name changes without an upgrade."""

from itertools import pairwise

import pytest

from engine.upgrades.chain import UPGRADES, VERSION
from engine.upgrades.snapshots import FOLDER, names
from engine.upgrades.steps import RenameField, RenameValue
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

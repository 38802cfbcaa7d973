"""Campaigns that an earlier Keeper saved in any position open whole, undo and play on as they did."""

import pytest

from tests.formats.playing.figures import desk_figures, figures, log_figures
from tests.formats.playing.fixture import FULL


def each(has=lambda expected: True):
    cases = [
        pytest.param(fixture, name, expected, id=f"{fixture.folder.name}-{name}")
        for fixture in FULL
        for name, expected in fixture.campaigns.items()
        if has(expected)
    ]
    return pytest.mark.parametrize(("fixture", "name", "expected"), cases)


@each()
async def test_it_opens_whole_and_plays_on_to_the_same_figures(fixture, name, expected, tmp_path):
    async with fixture.table(name, tmp_path) as table:
        assert figures(table.campaign) == expected["opening"]
        assert desk_figures(table.campaign) == expected["desk"]
        assert await log_figures(table.service, table.campaign) == expected["log"]
        await table.play_on()
        table.service.forget_all()
        assert figures(await table.service.by_id(expected["id"])) == expected["played_on"]


@each()
async def test_undo_reaches_all_the_way_back(fixture, name, expected, tmp_path):
    async with fixture.table(name, tmp_path) as table:
        assert await table.undo_all() == expected["undos"]
        assert figures(table.campaign) == expected["undone"]


@each(lambda expected: expected["opening"]["questions"])
async def test_every_open_question_can_be_answered(fixture, name, expected, tmp_path):
    async with fixture.table(name, tmp_path) as table:
        for held in table.campaign.desk.rolls_for_gm:
            await table.resume(held)
        for prompt in table.state.prompts:
            assert table.state.prompt(prompt.id)
            await table.answer(prompt)
            assert not table.state.prompt(prompt.id)


@each(lambda expected: expected["resumed"])
async def test_every_held_request_goes_on_as_it_would_have(fixture, name, expected, tmp_path):
    for number, resumed in enumerate(expected["resumed"]):
        async with fixture.table(name, tmp_path) as table:
            await table.resume(list(table.campaign.desk.held.values())[number])
            assert figures(table.campaign) == resumed != expected["opening"]


@each(lambda expected: expected["fought"])
async def test_the_commanders_fight_their_battle_on(fixture, name, expected, tmp_path):
    async with fixture.table(name, tmp_path) as table:
        await table.fight_on()
        assert figures(table.campaign) == expected["fought"]
        assert table.state.world.month == expected["opening"]["month"] + 1

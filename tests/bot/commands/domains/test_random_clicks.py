"""People who press anything on a domain campaign's panels. The fixture fails on any logged fault."""

import random

import pytest

from tests.bot.commands.domains.marches import begin, person_of, press, resolve, within_limits, world
from tests.bot.commands.settlement.test_random_clicks import fill_anything, press_anything, visible
from tests.bot.server import controls, labels, said, text

COMMANDS = ["order"] * 8 + ["domain"] * 3 + ["month", "undo", "log", "me", "help", "gm override", "gm reopen"]
LISTS = ["Specialists", "Sites", "Units", "Magic items", "Prisoners", "Informants", "Intel", "Allies", "Wars"]


def can_press(message):
    return any(not control.get("disabled") for control in controls(message))


async def meddle(luck, gm):
    """The GM edits the world under whatever panels are open."""
    command, filled = luck.choice(["gm add", "gm remove"]), {"of": luck.choice(["Aldmark", "Brack"])}
    filled["list"] = luck.choice(LISTS)
    entries = [choice["value"] for choice in await gm.suggest(command, "entry", **filled)]
    return await gm.slash(command, entry=luck.choice(entries or ["Workshop"]), **filled)


@pytest.mark.parametrize("seed", range(2))
async def test_every_press_is_answered_within_the_limits(server, seed, monkeypatch):
    monkeypatch.setattr("bot.commands.domains.sheets.draw_map", lambda *_: b"a picture")
    luck, gm = random.Random(seed), server.gm
    await begin(server, seed=seed)
    await gm.slash("gm give", of="Aldmark", loot="5000 gp, 20 lumber, 20 stone, 20 components, 5 weapons")
    spy = await person_of(server, "Brack", "spy")
    await gm.slash("gm add", of="Aldmark", list="Prisoners", entry=f"{spy.name} of Brack")
    people = [gm, gm, server.ada, server.ada, server.ada, server.ben, server.ben, server.onlooker]
    for turn in range(60):
        person = luck.choice(people)
        pressable = [message for message in visible(server, person)[-8:] if can_press(message)]
        if turn % 20 == 19:
            result = await resolve(server)
            person = gm
        elif person is gm and luck.random() < 0.5:
            result = await meddle(luck, gm)
        elif pressable and luck.random() < 0.4:
            result = await press_anything(luck, person, luck.choice(pressable))
        else:
            result = await person.slash(luck.choice(COMMANDS))
        for _ in range(7):
            if result.modal:
                result = await fill_anything(luck, person, result)
            assert "went wrong" not in said(within_limits(result))
            if not result.response or not can_press(result.response):
                break
            chosen = [c for c in controls(result.response) if "options" in c]
            if chosen and "Confirm" not in labels(result.response) and luck.random() < 0.7:
                option = luck.choice(chosen[0]["options"])["value"]
                result = await press(person, result.response, chosen[0], option)
            else:
                result = await press_anything(luck, person, result.response)
    assert (await world(server)).month > 1 and "Ordered" not in text(*server.public)

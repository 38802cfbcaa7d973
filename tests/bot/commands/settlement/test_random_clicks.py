"""People who press anything, old or new, and type anything. The fixture fails on any logged fault."""

import random

import pytest

from tests.bot.limits import check_message
from tests.bot.server import controls, labels, replies, said

TYPED = ["", "1", "3", "6 6", "42", "Oda", "-5", "2 scrap, rifle", "**@everyone**", "٣"]
COMMANDS = ["phase", "return", "salvage", "upkeep", "event", "action", "gear", "care", "mission", "me"]
COMMANDS += ["undo", "log", "help", "odds", "rules", "gm skip", "gm override", "gm story", "campaign leave"]


def visible(server, person):
    return [*server.channel.history(viewer=person.member), *person.dms[-2:]]


async def fill_anything(luck, person, shown):
    values = {}
    for field in (label["component"] for label in shown.modal["components"]):
        if "options" in field:
            values[field["custom_id"]] = [luck.choice(field["options"])["value"]]
        else:
            fitting = [
                text for text in TYPED if len(text) <= field["max_length"] and (text or not field["required"])
            ]
            values[field["custom_id"]] = luck.choice(fitting[:3] if luck.random() < 0.6 else fitting)
    return await person.fill(shown, **values)


async def press_anything(luck, person, message):
    control, actor = (
        luck.choice([c for c in controls(message) if not c.get("disabled")]),
        person._actor(message),
    )
    if "options" in control:
        values = [luck.choice(control["options"])["value"]]
        return person._counted(await actor.select(message, values, custom_id=control["custom_id"]), actor)
    return person._counted(await actor.click(message, custom_id=control["custom_id"]), actor)


@pytest.mark.parametrize("seed", range(6))
async def test_every_press_is_answered_within_the_limits(server, seed):
    luck = random.Random(seed)
    await server.found(
        players=2, buildings=["Forge", "Tier 1", "Infirmary", "Library", "Chapel"], credits=300
    )
    await server.gm.slash("gm set", stat="grit", value=2, pilot="Elara")
    people = [
        server.gm,
        server.gm,
        server.gm,
        server.ada,
        server.ada,
        server.ben,
        server.ben,
        server.onlooker,
    ]
    stages = set()
    for _ in range(120):
        person = luck.choice(people)
        pressable = [message for message in visible(server, person)[-8:] if controls(message)]
        if pressable and luck.random() < 0.8:
            result = await press_anything(luck, person, luck.choice([*pressable, *pressable[-1:] * 4]))
        else:
            result = await person.slash(luck.choice(COMMANDS))
        for _ in range(4):
            if result.modal:
                result = await fill_anything(luck, person, result)
            for message in replies(result):
                check_message(
                    message.content, [embed.to_dict() for embed in message.embeds], message.components
                )
            assert "went wrong" not in said(result)
            if not result.response or not result.response.ephemeral or not controls(result.response):
                break
            if "Confirm" in labels(result.response) and luck.random() < 0.5:
                result = await person.click("Confirm", result)
            else:
                result = await press_anything(luck, person, result.response)
        stages.add(await server.stage())
    assert len(stages) >= 3

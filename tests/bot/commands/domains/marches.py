"""A domain campaign on the simulated server, played only through commands, clicks and DMs."""

import re

from tests.bot.limits import check_message
from tests.bot.server import controls, labels, menu, replies, text

DOMAINS = {"ada": "Aldmark", "ben": "Brack", "cleo": "Corve"}
LEADS = "Give or change an order"


def shown(result):
    """The message that an interaction left in front of its user."""
    if not hasattr(result, "response"):
        return result
    return next((message for message in replies(result) if message.ephemeral), result.response)


def menus(result):
    return [control for control in controls(shown(result)) if "options" in control]


def offered(result, hint=""):
    return (
        [option["label"] for option in menu(shown(result), hint)["options"]]
        if hint
        else [option["label"] for option in menus(result)[0]["options"]]
    )


def within_limits(result):
    for message in replies(result):
        check_message(message.content, [embed.to_dict() for embed in message.embeds], message.components)
    return result


async def press(person, message, control, value=None):
    actor = person._actor(message)
    if "options" in control:
        return person._counted(await actor.select(message, [value], custom_id=control["custom_id"]), actor)
    return person._counted(await actor.click(message, custom_id=control["custom_id"]), actor)


async def choose(person, on, label=""):
    """Pick from a panel's first menu. With no label, its first option."""
    control = menus(on)[0]
    found = [option["value"] for option in control["options"] if label in option["label"]]
    assert found, f"{label!r} is not among {offered(on)}"
    return await press(person, shown(on), control, found[0])


def sheet_is_shown(result):
    return "Ask the steward" in labels(shown(result))


async def give(person, lead, *picks, on=None, **words):
    """Give an order through the menus. Once `picks` run out, each further menu gets its first option."""
    result = await person.pick(LEADS, lead, on=on or await person.slash("order"))
    if "Change" in labels(shown(result)):
        result = await person.click("Change", result)
    picks = list(picks)
    while not result.modal and not sheet_is_shown(result):
        result = await choose(person, result, picks.pop(0) if picks else "")
    assert not picks
    return await person.fill(result, **words) if result.modal else result


async def confirmed(person, result):
    return await person.click("Confirm", shown(result)) if "Confirm" in labels(shown(result)) else result


async def found(server, person, name):
    return await person.fill(await person.click("Found a domain"), name=name)


async def begin(server, rulers=2, seed=7, rivals=1):
    await server.gm.slash("campaign create", name="The Marches", rules="domains")
    await server.gm.slash("gm world", seed=seed, rivals=rivals)
    for person, name in list(zip(server.players, DOMAINS.values(), strict=False))[:rulers]:
        await found(server, person, name)


async def ready(person):
    return await person.click("Ready", await person.slash("order"))


async def resolve(server):
    gm = server.gm
    return await confirmed(gm, await gm.click("GM: resolve", await gm.slash("month")))


async def undo(server, button="Confirm"):
    return await server.gm.click(button, await server.gm.slash("undo"))


async def world(server):
    return (await server.campaign()).state.world


async def domain(server, name):
    return next(each for each in (await world(server)).domains.values() if each.name == name)


async def person_of(server, name, title):
    return next(each for each in (await domain(server, name)).people if each.title.lower() == title)


async def orders(server, name):
    return (await server.campaign()).state.sheet((await domain(server, name)).id).orders


def close_dms(server, person):
    path = f"/channels/{person.member.user.dm_channel.id}/messages"
    server.env.inject_error("POST", path, status=403, code=50007, times=None)


async def export(server):
    return await (await server.gm.slash("campaign export")).response.attachments[0].read()


async def pages(person, result):
    """Every page of a panel or a report."""
    message = shown(result)
    while True:
        yield message
        turn = next((c for c in controls(message) if c.get("label", "").endswith(": next")), None)
        if turn is None or len(set(re.findall(r"\d+", turn["label"]))) == 1:
            return
        message = shown(within_limits(await press(person, message, turn)))


async def read_all(person, result):
    return "\n".join([text(page) async for page in pages(person, result)])


def heard(server, *people):
    """How many messages the channel and each of these people have had."""
    return [len(server.public), *(len(person.dms) for person in people)]

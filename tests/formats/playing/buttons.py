"""The buttons and menus that Keeper posts, and what comes of pressing each."""

import discord
from simcord import ResponseMessage

from bot.views.common.screen import Route
from tests.bot.server import controls, said
from tests.formats.playing.figures import figures

REFUSED = "That did not happen"
SHORT_MENU = 10
_NAMELESS = {"username": "", "discriminator": "0", "avatar": None}


def verb_of(button):
    return Route.parse(button["custom_id"]).verb


def buttons_on(message, who, where):
    """`where` is `dm`, or else the channel's name. A long menu gives only its first option and its last."""
    private = message.ephemeral if hasattr(message, "ephemeral") else message.flags.ephemeral
    # Some handlers read what their message says.
    embeds = [embed.to_dict() for embed in message.embeds]
    place = {"who": who, "where": where, "private": private, "embeds": embeds}
    for control in controls(message):
        found = place | {"custom_id": control["custom_id"]}
        if "options" in control:
            options = control["options"]
            for option in options if len(options) <= SHORT_MENU else (options[0], options[-1]):
                yield found | {"label": option["label"], "value": option["value"]}
        elif not control.get("disabled"):
            yield found | {"label": control["label"]}


async def _click(hall, button):
    """On a copy of its message, with that control alone."""
    person, backend = hall.people[button["who"]], hall.env.backend
    in_dm = button["where"] == "dm"
    channel = hall.dm_channels[button["who"]] if in_dm else hall.channels[button["where"]]
    control = {"type": 2, "style": 2, "label": "Old", "custom_id": button["custom_id"]}
    if "value" in button:
        options = [{"label": "Old", "value": button["value"]}]
        control = {"type": 3, "custom_id": button["custom_id"], "options": options}
    posted = backend.create_message(
        channel.id,
        backend.bot_user.id,
        embeds=button["embeds"],
        components=[{"type": 1, "components": [control]}],
        flags=discord.MessageFlags(ephemeral=button["private"]).value,
        interaction_metadata={"id": "1", "type": 2, "user": {"id": str(person.id), **_NAMELESS}},
        broadcast=False,
    )
    actor, message = person.member.user if in_dm else person.member, ResponseMessage(hall.env, posted)
    if "value" in button:
        return await actor.select(message, [button["value"]], custom_id=button["custom_id"])
    return await actor.click(message, custom_id=button["custom_id"])


async def press(hall, copy, key, button):
    """What came of it, and the reply. Afterwards the database is as `copy` has it."""
    before = await hall.service.by_id(key)
    result = await _click(hall, button)
    assert result.acknowledged and (result.modal or "Something went wrong" not in said(result))
    after = await hall.service.by_id(key)
    if result.modal:
        outcome = {"did": "opened a form"}
    elif after is None:
        outcome = {"did": "deleted"}
    elif after.row.revision == before.row.revision:
        outcome = {"did": "refused" if REFUSED in said(result) else "showed a panel"}
    else:
        was = figures(before)
        changed = {name: figure for name, figure in figures(after).items() if figure != was.get(name)}
        outcome = {"did": "applied", "changed": changed, "held": len(after.desk.held)}
    if outcome["did"] in ("applied", "deleted"):
        await hall.put_back(copy)
    return outcome, result

"""The least of Discord's JSON that discord.py accepts."""

BOT = 42
EVERY_PERMISSION = str(2**50 - 1)


def user(key):
    return {"id": str(key), "username": f"user{key}", "discriminator": "0", "avatar": None}


def application():
    flags = {"bot_public": True, "bot_require_code_grant": False}
    names = {"id": str(BOT), "name": "Keeper", "description": "", "icon": None, "verify_key": ""}
    return names | flags | {"owner": user(BOT)}


def guild(key):
    return {"id": str(key), "name": f"server{key}", "member_count": 5, "unavailable": False}


def dm_channel(user_id):
    """A user's DM channel has the user's own id, which saves a look-up."""
    return {"id": str(user_id), "type": 1, "recipients": [user(user_id)]}


def message(key, channel_id):
    return {
        "id": str(key),
        "channel_id": str(channel_id),
        "author": user(BOT),
        "type": 0,
        "flags": 0,
        "content": "",
        "embeds": [],
        "components": [],
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "timestamp": "2026-01-01T00:00:00+00:00",
        "edited_timestamp": None,
    }


def interaction(key, user_id, guild_id, channel_id):
    common = {"id": str(key), "application_id": str(BOT), "token": f"reply-token-{key}", "version": 1}
    common |= {"attachment_size_limit": 10 * 2**20, "app_permissions": EVERY_PERMISSION}
    if guild_id is None:
        return common | {"user": user(user_id), "channel": dm_channel(user_id)}
    member = {"user": user(user_id), "roles": [], "flags": 0, "permissions": EVERY_PERMISSION}
    channel = {"id": str(channel_id), "type": 0, "name": "campaign", "position": 0}
    return common | {"guild_id": str(guild_id), "member": member, "channel": channel}


def slash(command, options):
    name, *subcommand = command.split()
    given = [{"name": k, "type": 4 if isinstance(v, int) else 3, "value": v} for k, v in options.items()]
    if subcommand:
        given = [{"name": subcommand[0], "type": 1, "options": given}]
    return {"type": 2, "data": {"id": "1", "type": 1, "name": name, "options": given}}


def click(on, control, values):
    data = {"custom_id": control["custom_id"], "component_type": control["type"]}
    return {"type": 3, "message": on, "data": data | ({"values": values} if values else {})}


def submit(on, form, answers):
    boxes = [label["component"] for label in form["components"]]
    given = [
        {"type": 4, "custom_id": b["custom_id"], "value": answers.get(b["custom_id"], "")} for b in boxes
    ]
    data = {"custom_id": form["custom_id"], "components": [{"type": 18, "component": box} for box in given]}
    return {"type": 5, "message": on, "data": data}


def made_by(interaction_payload, user_id):
    """What a message says of the interaction whose reply it is."""
    about = {key: interaction_payload[key] for key in ("id", "type")}
    return {"interaction_metadata": about | {"user": user(user_id), "authorizing_integration_owners": {}}}


def controls(shown):
    return [each for row in shown["components"] for each in row["components"] if not each.get("disabled")]


def text(*messages):
    """The words as a reader sees them, without markup."""
    embeds = [embed for shown in messages for embed in shown["embeds"]]
    words = "\n".join(embed.get(part, "") for embed in embeds for part in ("title", "description"))
    return words.replace("\\", "").replace("*", "").replace("\u00a0", " ")

"""Pop-up forms. Their answers are routed by custom id, like clicks, so they outlive a restart."""

from typing import Any

import discord

from bot.views.common.screen import MENU_SIZE, MenuEntry
from bot.views.common.text import clip

Field = discord.ui.Label[Any]


def form(title: str, custom_id: str, *fields: Field) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clip(title, 45), custom_id=custom_id)
    for field in fields:
        modal.add_item(field)
    modal.stop()
    return modal


def text_field(
    key: str, label: str, value: object = None, hint: str = "", limit: int = 50, required: bool = False
) -> Field:
    box: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id=key,
        default=None if value is None else str(value) or None,
        placeholder=clip(hint, 100) or None,
        max_length=limit,
        required=required,
        style=discord.TextStyle.paragraph if limit > 200 else discord.TextStyle.short,
    )
    return discord.ui.Label(text=clip(label, 45), component=box)


def menu_field(key: str, label: str, choices: list[MenuEntry]) -> Field:
    options = [discord.SelectOption(**entry) for entry in choices[:MENU_SIZE]]
    menu: discord.ui.Select[Any] = discord.ui.Select(custom_id=key, options=options, required=False)
    return discord.ui.Label(text=label, component=menu)


def faces_form(custom_id: str, needed: str) -> discord.ui.Modal:
    hint = "The faces in the order rolled, such as 3 4"
    return form("Real dice", custom_id, text_field("faces", needed, hint=hint, limit=200, required=True))

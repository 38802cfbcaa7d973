"""One message, and the components on it, kept inside Discord's limits."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

import discord
from discord import ButtonStyle, ComponentType

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import fitted
from bot.views.common.text import clip
from engine.core.questions import Option
from engine.core.saved import encode

T = TypeVar("T")
Control = dict[str, Any]
"""A button or a menu as Discord is sent it. discord.py's classes take far longer to build."""
Row = list[Control]
MenuEntry = dict[str, Any]

MENU_SIZE = 25
ROW_SIZE = 5
MESSAGE_PINGS = 80
"""A mention takes up to 24 of the 2,000 characters that a message may have."""
PRIMARY, PLAIN, DANGER = ButtonStyle.primary, ButtonStyle.secondary, ButtonStyle.danger
_ROW, _BUTTON, _MENU = ComponentType.action_row.value, ComponentType.button.value, ComponentType.select.value


class Route(NamedTuple):
    """What a custom id says. It holds identifiers alone, so it outlives a restart."""

    campaign: int
    stamp: str
    verb: str
    args: list[str]
    for_seat: int | None = None
    """Whom a GM who presses it is standing in for."""

    def __str__(self) -> str:
        verb = f"{self.verb}@{self.for_seat}" if self.for_seat else self.verb
        return ":".join(("k", f"{self.campaign:x}", self.stamp, verb, *self.args))

    @classmethod
    def parse(cls, custom_id: str) -> "Route":
        _, campaign, stamp, verb, *args = custom_id.split(":")
        verb, _, seat = verb.partition("@")
        return cls(int(campaign, 16), stamp, verb, args, int(seat) if seat else None)


def route(campaign: Snapshot | None, verb: str, *args: object, for_seat: int | None = None) -> str:
    key, stamp = (campaign.row.id, campaign.stamp) if campaign else (0, "")
    return str(Route(key, stamp, verb, list(map(str, args)), for_seat))


def fingerprint(*shown: object) -> str:
    """For a button to carry what its message showed."""
    return blake2b(encode(shown), digest_size=6).hexdigest()


class _Controls(discord.ui.View):
    def __init__(self, rows: list[Row]) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        # discord.py keeps no stopped view in memory. Clicks are routed by their custom id instead.
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return [{"type": _ROW, "components": row} for row in self._rows if row]


@dataclass(slots=True)
class Screen:
    embeds: list[discord.Embed]
    rows: list[Row] = field(default_factory=list)
    pings: list[int] = field(default_factory=list)
    """The only users whom the message may notify."""
    files: dict[str, bytes] = field(default_factory=dict)

    def stand_in_for(self, seat: int) -> None:
        """Have each control carry on for the same player."""
        for control in (control for row in self.rows for control in row):
            control["custom_id"] = str(Route.parse(control["custom_id"])._replace(for_seat=seat))

    def payload(self, edit: bool = False) -> dict[str, Any]:
        """The arguments of a send or an edit."""
        users = [discord.Object(user) for user in self.pings[:MESSAGE_PINGS]]
        files = [discord.File(io.BytesIO(data), name) for name, data in self.files.items()]
        arguments: dict[str, Any] = {
            "content": " ".join(f"<@{user.id}>" for user in users) or None,
            "embeds": fitted(self.embeds),
            "view": _Controls(self.rows),
            "allowed_mentions": discord.AllowedMentions(
                everyone=False, roles=False, users=users, replied_user=False
            ),
        }
        # An edit with no files keeps those already there, such as an export.
        if files:
            arguments["attachments" if edit else "files"] = files
        return arguments


def button(label: str, custom_id: str, style: ButtonStyle = PLAIN, disabled: bool = False) -> Control:
    return {
        "type": _BUTTON,
        "label": clip(label, 80),
        "custom_id": custom_id,
        "style": style.value,
        "disabled": disabled,
    }


class GmButton(Control):
    """One that /help shows to no player. Who may press it is up to its handler."""


def gm_button(label: str, custom_id: str, style: ButtonStyle = PLAIN) -> Control:
    return GmButton(button(label, custom_id, style))


def choice(label: str, value: object, detail: str = "", chosen: bool = False) -> MenuEntry:
    entry = {"label": clip(label, 100), "value": str(value), "default": chosen}
    return entry | {"description": clip(detail, 100)} if detail else entry


def select(hint: str, custom_id: str, choices: list[MenuEntry], many: bool = False) -> Row:
    """A row with one menu, or an empty row when there is nothing to choose."""
    if not choices:
        return []
    least, most = (0, len(choices)) if many else (1, 1)
    return [
        {
            "type": _MENU,
            "placeholder": clip(hint, 150),
            "custom_id": custom_id,
            "options": choices,
            "min_values": least,
            "max_values": most,
        }
    ]


def paged(
    things: Sequence[T], page: int, turn_to: Callable[[int], str], size: int = MENU_SIZE
) -> tuple[Sequence[T], Row]:
    """One page of things, and the buttons to the others if there are any."""
    pages = -(-len(things) // size)
    if pages <= 1:
        return things, []
    page %= pages
    arrows = [button(f"Page {page + 1} of {pages}: next", turn_to(page + 1))]
    if pages > 2:
        arrows.insert(0, button("Previous", turn_to(page - 1)))
    return things[page * size : (page + 1) * size], arrows


def option_choice(option: Option) -> MenuEntry:
    if option.blocked:
        return choice(f"🚫 {option.label}", option.key, option.blocked[0].upper() + option.blocked[1:])
    return choice(option.label, option.key, option.detail)


def option_menu(
    hint: str, options: Sequence[Option], custom_id: str, page: int, turn_to: Callable[[int], str]
) -> list[Row]:
    """Options as a menu, with those that are out of reach last. The key arrives as the last argument."""
    shown, arrows = paged(sorted(options, key=lambda option: bool(option.blocked)), page, turn_to)
    return [select(hint, custom_id, [option_choice(option) for option in shown]), arrows]

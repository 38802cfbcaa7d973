"""The real bot with Discord played in memory: gateway payloads go in, and its HTTP calls are answered here.

async with StandIn("sqlite:///keeper.db") as discord:
    answer = await discord.slash(channel, user, "campaign create", name="Ashen Rest")
    await discord.click(channel, user, answer.messages[0], controls(answer.messages[0])[0])
"""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from time import perf_counter
from types import SimpleNamespace
from typing import Any, NamedTuple, Self, cast

import discord
from discord import AppCommandOptionType as Kind
from discord.http import Route
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

from benchmarks.tables import GUILD
from bot.app import create_bot
from bot.views.common.embeds import refusal_card

Json = dict[str, Any]
BOT = 42
EVERY_PERMISSION = str(2**50 - 1)
_SLASH, _CLICK, _COMPLETE, _SUBMIT = 2, 3, 4, 5
_REPLY, _THINKING, _UPDATE, _CHOICES, _FORM = 4, 5, 7, 8, 9
_REFUSALS = (refusal_card("").title, "No campaign here")


class File(NamedTuple):
    name: str
    data: bytes


@dataclass(slots=True)
class Answer:
    """One interaction. Its three times are readings of `perf_counter`."""

    channel: int
    original: Json | None
    arrived: float = 0
    acknowledged: float | None = None
    done: float = 0
    messages: list[Json] = field(default_factory=list)
    form: Json | None = None
    choices: list[Json] = field(default_factory=list)
    files: list[File] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return self.done - self.arrived

    @property
    def text(self) -> str:
        embeds = [embed for message in self.messages for embed in message["embeds"]]
        return "\n".join(embed.get(part, "") for embed in embeds for part in ("title", "description"))

    @property
    def refused(self) -> bool:
        return any(title and title in self.text for title in _REFUSALS)

    @property
    def crashed(self) -> bool:
        return self.acknowledged is None or "Something went wrong in Keeper" in self.text


def controls(message: Json) -> list[Json]:
    return [each for row in message["components"] for each in row["components"] if not each.get("disabled")]


def _user(key: int) -> Json:
    return {"id": str(key), "username": f"user{key}", "discriminator": "0", "avatar": None}


def _member(key: int) -> Json:
    return {"user": _user(key), "roles": [], "flags": 0, "permissions": EVERY_PERMISSION}


def _channel(key: int) -> Json:
    return {"id": str(key), "type": 0, "name": "campaign", "position": 0, "permissions": EVERY_PERMISSION}


def _dm_channel(user: int) -> Json:
    return {"id": str(user), "type": 1, "recipients": [_user(user)]}


def _message(key: int, channel: int, flags: int) -> Json:
    lists: Json = {name: [] for name in ("embeds", "components", "attachments", "mentions", "mention_roles")}
    rest = dict.fromkeys(("mention_everyone", "pinned", "tts")) | {"edited_timestamp": None, "type": 0}
    own = {"id": str(key), "channel_id": str(channel), "author": _user(BOT), "flags": flags, "content": ""}
    return lists | rest | own


def _sent(payload: Json | None, parts: list[Json] | None) -> Json:
    """Through JSON, since the real client pays for that too."""
    return cast(Json, json.loads(parts[0]["value"] if parts else json.dumps(payload or {})))


class StandIn:
    """A user's DM channel has the user's id. Everyone has every permission, and no rate limit applies.

    Nothing is kept once an interaction is done. Set `on_post` to see what the courier sends.
    """

    def __init__(self, database_url: str) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        self.bot = create_bot(database_url)
        self.on_post: Callable[[Json], None] | None = None
        self._ids = count(discord.utils.time_snowflake(discord.utils.utcnow()))
        self._open: dict[str, Answer] = {}
        self._uploads: dict[str, bytes] = {}
        self._adapter = AsyncWebhookAdapter()  # type: ignore[no-untyped-call]
        vars(self._adapter).update(request=self._webhook)
        vars(self.bot.http).update(request=self._rest, get_from_cdn=self._download)

    async def __aenter__(self) -> Self:
        await self.bot.login("no token")
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.bot.close()

    def show_channels(self, channels: Sequence[int], guild: int = GUILD) -> None:
        """Put a server in the bot's cache. Only moving and restoring a campaign look there."""
        everyone = {"id": str(guild), "name": "@everyone", "permissions": EVERY_PERMISSION}
        data = {"id": str(guild), "name": "server", "roles": [everyone], "members": [_member(BOT)]}
        self.bot._connection._add_guild_from_data(cast(Any, data | {"channels": [*map(_channel, channels)]}))

    async def settle(self) -> None:
        """Wait until the courier has sent what it can, and the database is idle."""
        while self.bot.courier._tasks:
            await asyncio.wait(self.bot.courier._tasks)
        await self.bot.campaigns.store.writer.flush()

    async def slash(
        self, channel: int, user: int, command: str, /, guild: int = GUILD, **options: Any
    ) -> Answer:
        """A member or a channel is given as its id, and an attachment as a `File`."""
        try:
            return await self._interact(_SLASH, guild, channel, user, self._command(command, options))
        finally:
            for file in options.values():
                if isinstance(file, File):
                    self._uploads.pop(str(id(file)), None)

    async def complete(
        self, channel: int, user: int, command: str, focused: str, /, guild: int = GUILD, **options: Any
    ) -> Answer:
        data = self._command(command, {focused: ""} | options, focused)
        return await self._interact(_COMPLETE, guild, channel, user, data)

    async def click(
        self, channel: int, user: int, on: Json, control: Json, *values: str, guild: int = GUILD
    ) -> Answer:
        data = {"custom_id": control["custom_id"], "component_type": control["type"], "values": values}
        return await self._interact(_CLICK, guild, channel, user, data, on)

    async def submit(
        self, channel: int, user: int, on: Json, form: Json, answers: dict[str, str], guild: int = GUILD
    ) -> Answer:
        """`on` is the message whose click opened the form. A field with no answer keeps what it showed."""
        labels = []
        for label in form["components"]:
            box = label["component"]
            key, chosen = box["custom_id"], [o["value"] for o in box.get("options", ()) if o.get("default")]
            given = {"value": answers.get(key, box.get("value") or "")}
            if "options" in box:
                given = {"values": [answers[key]] if key in answers else chosen}
            labels.append(
                {"type": label["type"], "component": {"type": box["type"], "custom_id": key} | given}
            )
        data = {"custom_id": form["custom_id"], "components": labels}
        return await self._interact(_SUBMIT, guild, channel, user, data, on)

    def _command(self, path: str, options: Json, focused: str = "") -> Json:
        name, *below = path.split()
        command: Any = self.bot.tree.get_command(name)
        command = command.get_command(*below) if below else command
        kinds = {parameter.display_name: parameter.type for parameter in command.parameters}
        given: list[Json] = []
        resolved: dict[str, Json] = {"users": {}, "members": {}, "channels": {}, "attachments": {}}
        for option, value in options.items():
            kind = kinds[option]
            key = str(id(value) if kind is Kind.attachment else value)
            if kind is Kind.user:
                resolved["users"][key], resolved["members"][key] = _user(value), _member(value)
            elif kind is Kind.channel:
                resolved["channels"][key] = _channel(value)
            elif kind is Kind.attachment:
                self._uploads[key] = value.data
                about = {"id": key, "filename": value.name, "size": len(value.data)}
                resolved["attachments"][key] = about | {"url": key, "proxy_url": key}
            sent = key if kind in (Kind.user, Kind.channel, Kind.attachment) else value
            given.append({"name": option, "type": kind.value, "value": sent, "focused": option == focused})
        if below:
            given = [{"name": below[0], "type": Kind.subcommand.value, "options": given}]
        return {"id": "1", "type": 1, "name": name, "options": given, "resolved": resolved}

    async def _interact(
        self, kind: int, guild: int, channel: int, user: int, data: Json, on: Json | None = None
    ) -> Answer:
        token = str(next(self._ids))
        payload: Json = {"id": token, "token": token, "type": kind, "data": data, "application_id": str(BOT)}
        payload |= {"version": 1, "attachment_size_limit": 10 * 2**20, "app_permissions": EVERY_PERMISSION}
        if channel == user:
            payload |= {"user": _user(user), "channel": _dm_channel(user)}
        else:
            payload |= {"guild_id": str(guild), "member": _member(user), "channel": _channel(channel)}
        frame = json.dumps(payload | ({"message": on} if on else {}))
        answer = self._open[token] = Answer(channel, on, perf_counter())
        try:
            for task in self._dispatch(frame):
                await task
        finally:
            del self._open[token]
        answer.done = perf_counter()
        return answer

    def _dispatch(self, frame: str) -> list[asyncio.Task[Any]]:
        """Returns the tasks that discord.py starts for it, to which it keeps no handle."""
        loop, tasks = asyncio.get_running_loop(), []

        def keep(loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> asyncio.Task[Any]:
            tasks.append(asyncio.Task(work, loop=loop, **options))
            return tasks[-1]

        factory, adapter = loop.get_task_factory(), async_context.set(self._adapter)
        loop.set_task_factory(keep)
        try:
            self.bot._connection.parse_interaction_create(json.loads(frame))
        finally:
            loop.set_task_factory(factory)
            async_context.reset(adapter)
        return tasks

    def _show(self, body: Json, channel: int, old: Json | None = None) -> Json:
        message = old or _message(next(self._ids), channel, body.get("flags", 0))
        return message | {key: body[key] or [] for key in ("embeds", "components") if key in body}

    async def _webhook(self, route: Route, session: object, **sent: Any) -> Json:
        answer, body = (
            self._open[route.webhook_token or ""],
            _sent(sent.get("payload"), sent.get("multipart")),
        )
        answer.acknowledged = answer.acknowledged or perf_counter()
        answer.files += [File(file.filename, file.fp.read()) for file in sent.get("files") or ()]
        if not route.path.endswith("/callback"):
            old = answer.original if route.method == "PATCH" else None
            answer.messages.append(self._show(body, answer.channel, old))
            return answer.messages[-1]
        kind, data = body["type"], body.get("data", {})
        if kind in (_REPLY, _THINKING, _UPDATE):
            answer.original = self._show(data, answer.channel, answer.original if kind == _UPDATE else None)
            answer.messages += [answer.original] * (kind != _THINKING)
        elif kind == _CHOICES:
            answer.choices = data["choices"]
        elif kind == _FORM:
            answer.form = data
        return {"interaction": {"id": route.webhook_id}}

    async def _rest(self, route: Route, **sent: Any) -> Json | list[Json]:
        match route.path:
            case "/channels/{channel_id}/messages":
                message = self._show(_sent(sent.get("json"), sent.get("form")), int(route.channel_id or 0))
                if self.on_post:
                    self.on_post(message)
                return message
            case "/users/@me/channels":
                return _dm_channel(sent["json"]["recipient_id"])
            case "/users/@me":
                return _user(BOT)
            case "/oauth2/applications/@me":
                blank = dict.fromkeys(
                    ("description", "icon", "verify_key", "bot_public", "bot_require_code_grant")
                )
                return blank | {"id": str(BOT), "name": "Keeper", "owner": _user(BOT)}
            case "/applications/{application_id}/commands":
                return []
            case "/guilds/{guild_id}":
                return {"id": str(route.guild_id), "name": "server"}
            case "/guilds/{guild_id}/members/{member_id}":
                user = int(route.url.rpartition("/")[2])
                if any(answer.channel == user for answer in self._open.values()):
                    return _member(user)
        # Also the answer for a member who is not using a DM, so that a lost GM can be played.
        raise discord.NotFound(cast(Any, SimpleNamespace(status=404, reason=route.path)), {"code": 10007})

    async def _download(self, url: str) -> bytes:
        return self._uploads[url]

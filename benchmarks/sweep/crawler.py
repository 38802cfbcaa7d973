"""Plays examples through the bot, clicks what their answers offer, and times every interaction."""

import shlex
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType as Kind
from discord import app_commands

from benchmarks.standin import Answer, File, Json, StandIn, controls
from benchmarks.sweep import examples
from benchmarks.sweep.campaigns import CHANNEL, GM, PLAYER
from benchmarks.sweep.figures import Case, Figures
from benchmarks.sweep.rewind import rewound
from bot.campaigns.snapshot import Snapshot
from bot.store.journal import Filter
from bot.views.common.screen import Route, route

FREE_CHANNEL, STRANGER = CHANNEL + 1, 900
SLOW_SECONDS = 0.5
"""Anything slower is not repeated."""
_USERS = {"gm": GM, "player": PLAYER, "stranger": STRANGER}
_uploads = count()


class Stuck(Exception):
    """An example cannot go on."""


def _offers(answer: Answer) -> Iterator[tuple[Json, Json, Json | None]]:
    """Each button and each open option of a menu, with its message."""
    for message in answer.messages:
        for control in controls(message):
            for option in control.get("options", [None]):
                if not (option and option["label"].startswith("🚫")):
                    yield message, control, option


class Crawler:
    def __init__(self, discord: StandIn, database: Path, book: str, repeats: int, figures: Figures) -> None:
        self._discord, self._book, self._repeats, self._figures = discord, book, repeats, figures
        self._rewound = partial(rewound, discord, database)
        self._commands = {
            each.qualified_name: each
            for each in discord.bot.tree.walk_commands()
            if isinstance(each, app_commands.Command)
        }
        self._user, self._channel = GM, CHANNEL
        self._export = File("", b"")
        self._cause = ""
        """The last thing done, which is what a confirmation confirms."""
        self._varied: set[tuple[object, ...]] = set()
        discord.show_channels([CHANNEL, FREE_CHANNEL])

    async def campaign(self, channel: int = CHANNEL) -> Snapshot | None:
        return await self._discord.bot.campaigns.in_channel(channel)

    async def play(self, example: str) -> None:
        self._user, self._channel, last = GM, CHANNEL, Answer(CHANNEL, None)
        async with self._rewound():
            try:
                for step in example.split(";"):
                    last = await self._step(step, last)
            except Stuck as stuck:
                self._figures.stuck.append(f"{step.strip()}: {str(stuck)[:200]!r}")

    async def _facts(self) -> dict[str, object]:
        campaign, journal = await self.campaign(), self._discord.bot.campaigns.store.journal
        assert campaign is not None
        (latest,) = await journal.latest(campaign.row.id, Filter(), 0, 1)
        return examples.facts(campaign) | {"latest": latest.at}

    async def _step(self, step: str, last: Answer) -> Answer:
        words = shlex.split(step.format_map(await self._facts()) if "{" in step else step)
        mark = words.pop() if words[-1] in ("*", "!", "~") else ""
        while words[0] in (*_USERS, "@home", "@free", "@dm"):
            word = words.pop(0)
            self._user = _USERS.get(word, self._user)
            self._channel = {"@home": CHANNEL, "@free": FREE_CHANNEL, "@dm": self._user}.get(
                word, self._channel
            )
        match words:
            case ["press", verb, *label]:
                answer = await self._press(last, verb, "".join(label), optional=mark == "~")
                # There can be several warnings to confirm, and several rounds to fight.
                while mark == "~" and verb in ("resume", "resolve") and answer is not last:
                    last, answer = answer, await self._press(answer, verb, "".join(label), optional=True)
            case ["send", verb, *args]:
                button = {"type": 2, "custom_id": route(await self.campaign(), verb, *args)}
                answer = await self._click(last.messages[-1], button, None)
            case _:
                answer = await self._slash(words)
        if answer.refused and mark not in ("!", "~"):
            raise Stuck(answer.text)
        if mark == "*":
            campaign = await self.campaign(CHANNEL if self._channel == self._user else self._channel)
            await self._crawl(answer, campaign.stamp if campaign else "", set())
        return answer

    async def _time(self, case: Case, interact: Callable[[], Awaitable[Answer]]) -> Answer:
        """Only the last repeat stands."""
        case = case._replace(detail=f"{case.detail} [{self._book}]".strip())
        answers = []
        # Nothing brings a deleted journal back.
        wanted = 1 if case.name == "delete" else self._repeats - len(self._figures.seconds.get(case, ()))
        for _ in range(wanted - 1):
            async with self._rewound():
                answers.append(await interact())
            if answers[-1].refused or answers[-1].seconds > SLOW_SECONDS:
                break
        slow = answers and answers[-1].seconds > SLOW_SECONDS
        if not (slow and case.name in examples.ONLY_LOOK):
            answers.append(await interact())
            await self._discord.settle()
        for answer in answers:
            if answer.crashed:
                self._figures.crashes.append(str(case))
            elif not answer.refused and (answer.choices or case.kind != "suggest"):
                self._figures.seconds[case].append(answer.seconds)
        return answers[-1]

    async def _slash(self, words: list[str]) -> Answer:
        name = " ".join(word for word in words if "=" not in word).removeprefix("/")
        typed = dict(word.split("=", 1) for word in words if "=" in word)
        parameters = {each.display_name: each for each in self._commands[name].parameters}
        options: Json = {}
        for option, text in typed.items():
            if parameters[option].autocomplete:
                offered = await self._suggest(name, option, options)
                if text == "?" and not offered:
                    raise Stuck(f"Nothing is suggested for {option}")
                text = offered[0] if text == "?" else text
            options[option] = self._value(parameters[option].type, text)
        for option in (key for key, each in parameters.items() if each.autocomplete and key not in typed):
            if (
                len(self._figures.seconds.get(Case("suggest", f"{name}:{option}", f"[{self._book}]"), ()))
                < self._repeats
            ):
                await self._suggest(name, option, options)

        def send() -> Awaitable[Answer]:
            # A pack that Keeper has seen before is not checked again.
            packs: Json = {"file": examples.pack(next(_uploads))} if typed.get("file") == "pack" else {}
            return self._discord.slash(self._channel, self._user, name, **options | packs)

        self._cause = f"/{name}"
        answer = await self._time(Case("slash", name, ",".join(typed)), send)
        if name == "campaign export" and answer.files:
            self._export = answer.files[0]
        return answer

    def _value(self, kind: Kind, text: str) -> Any:
        read: dict[Kind, Callable[[str], object]] = {
            Kind.integer: int,
            Kind.boolean: "yes".__eq__,
            Kind.user: _USERS.get,
            Kind.channel: lambda _: FREE_CHANNEL,
            Kind.attachment: lambda _: self._export,
        }
        return read.get(kind, str)(text)

    async def _suggest(self, command: str, option: str, options: Json) -> list[str]:
        given = {key: value for key, value in options.items() if not isinstance(value, File)}
        ask = partial(self._discord.complete, self._channel, self._user, command, option, **given)
        answer = await self._time(Case("suggest", f"{command}:{option}"), ask)
        return [each["value"] for each in answer.choices if not each["name"].startswith("🚫")]

    async def _press(self, answer: Answer, verb: str, label: str, optional: bool) -> Answer:
        for message, control, option in _offers(answer):
            if Route.parse(control["custom_id"]).verb == verb and label in (option or control)["label"]:
                return await self._click(message, control, option)
        if optional:
            return answer
        raise Stuck(f"Not offered by: {answer.text}")

    async def _click(self, message: Json, control: Json, option: Json | None) -> Answer:
        """Also fills in the form, if it opens one."""
        verb, place = Route.parse(control["custom_id"]).verb, (self._channel, self._user, message)
        values = [option["value"]] if option else []
        detail = f"after {self._cause}" if verb == "resume" else ""
        self._cause = self._cause if verb == "resume" else verb
        answer = await self._time(
            Case("click", verb, detail), partial(self._discord.click, *place, control, *values)
        )
        if form := answer.form:
            submit = partial(self._discord.submit, *place, form, examples.FORMS)
            answer = await self._time(Case("form", Route.parse(form["custom_id"]).verb), submit)
        return answer

    async def _crawl(self, answer: Answer, stamp: str, seen: set[tuple[object, ...]]) -> None:
        """Try each sort of control once, and follow it for as long as the table stays in this step."""
        cause = self._cause
        for message, control, option in _offers(answer):
            address = Route.parse(control["custom_id"])
            args = [*address.args, *([option["value"]] if option else [])]
            word = next((arg for arg in args if arg.replace("_", "").isalpha()), "")
            sort = (
                address.verb,
                len(args),
                word * (address.verb in examples.VARIED),
                address.verb == "resume" and cause,
            )
            tried = self._varied if word and address.verb in examples.VARIED else seen
            if sort in tried or address.stamp not in ("", stamp):
                continue
            tried.add(sort)
            async with self._rewound():
                self._cause = cause
                following = await self._click(message, control, option)
                if not following.refused:
                    await self._crawl(following, stamp, seen)
                elif option:
                    tried.discard(sort)
        self._cause = cause

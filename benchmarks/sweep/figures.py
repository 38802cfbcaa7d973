"""What the sweep has timed, and what it should have."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import discord
from discord import app_commands

from bot.cli import app
from bot.commands.tree import Tree
from bot.interactions.clicks import CLICKS, FORMS


class Case(NamedTuple):
    kind: str
    name: str
    detail: str = ""
    """What sets it apart from other uses of the same thing."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name} {self.detail}".strip()


@dataclass
class Figures:
    """Of one size."""

    seconds: dict[Case, list[float]] = field(default_factory=lambda: defaultdict(list))
    excused: dict[Case, str] = field(default_factory=dict)
    crashes: list[str] = field(default_factory=list)
    stuck: list[str] = field(default_factory=list)
    """Examples that could not be played, which is the first place to look when something is not timed."""

    def missing(self) -> list[Case]:
        return sorted(everything() - {Case(each.kind, each.name) for each in (*self.seconds, *self.excused)})


def everything() -> set[Case]:
    """Read from the product, so that anything new is missed until it has an example."""
    cases = {Case("click", verb) for verb in CLICKS} | {Case("form", verb) for verb in FORMS}
    for command in Tree(discord.Client(intents=discord.Intents(guilds=True))).walk_commands():
        if isinstance(command, app_commands.Command):
            name = command.qualified_name
            cases.add(Case("slash", name))
            cases |= {
                Case("suggest", f"{name}:{p.display_name}") for p in command.parameters if p.autocomplete
            }
    callbacks = (each.name or getattr(each.callback, "__name__", "") for each in app.registered_commands)
    return cases | {Case("keeper", name.replace("_", "-")) for name in callbacks}

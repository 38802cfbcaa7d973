"""Whatever is written can be found: by Discord, by a table, and by a saved campaign."""

import subprocess
import sys
from pathlib import Path
from typing import Literal

import discord
import pytest
from discord import app_commands

from bot.commands.tree import Tree
from bot.interactions.clicks import on_click, on_form
from engine.core.effects import PROCEDURES, Call, Effect, later, procedure
from engine.core.registry import Registry
from engine.core.turn import Command

ROOT = Path(__file__).parents[1]


def nothing(*args):
    pass


def test_a_name_cannot_be_registered_twice():
    registry = Registry(first=1)
    with pytest.raises(ValueError, match="“first” is registered twice"):
        registry.update(first=2)
    assert registry == {"first": 1}


@pytest.mark.parametrize("register", [procedure("check_debt"), on_click("story"), on_form("story")])
def test_a_second_procedure_or_handler_of_one_name_is_refused(register):
    with pytest.raises(ValueError, match="registered twice"):
        register(nothing)


@pytest.mark.parametrize(("family", "tag"), [(Effect, "change"), (Command, "upkeep")])
def test_a_second_effect_or_command_of_one_tag_is_refused(family, tag):
    with pytest.raises(ValueError, match="registered twice"):

        class Twin(family):
            do: Literal[tag] = tag


def test_a_procedure_is_saved_by_the_name_that_it_is_given(monkeypatch):
    monkeypatch.setattr(PROCEDURES, "data", {})
    assert later(procedure("saved_name")(nothing), 3).effect == Call(name="saved_name", args=(3,))


@pytest.mark.parametrize(
    ("imported", "folders"),
    [
        ("engine.campaign.state", ["engine/settlement", "engine/domains"]),
        ("bot.campaigns.desk", ["engine"]),
        ("bot.commands.tree", ["bot/commands"]),
    ],
)
def test_a_new_process_loads_every_module_that_can_register_something(imported, folders):
    script = f"import sys, {imported}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    files = [file.relative_to(ROOT) for folder in folders for file in (ROOT / folder).rglob("[!_]*.py")]
    assert files and {".".join(file.with_suffix("").parts) for file in files} <= set(loaded)


def test_the_tree_lists_every_slash_command():
    modules = [module for name, module in sys.modules.items() if name.startswith("bot.commands.")]
    written = {v for module in modules for v in vars(module).values() if isinstance(v, app_commands.Command)}
    listed = Tree(discord.Client(intents=discord.Intents(guilds=True))).walk_commands()
    assert written == {command for command in listed if isinstance(command, app_commands.Command)}


def test_every_effect_of_a_rulebook_says_so():
    for effect in Effect.kinds.values():
        assert effect.__module__.startswith(f"engine.{effect.rulebook or 'core'}."), effect

"""Writes the pages that come from the tables, the models and the commands. Run it with `make docs`."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import discord
import typer
from discord import app_commands
from typer.core import TyperGroup

from bot.cli import app
from bot.commands.tree import Tree
from engine.domains.content import load_domain_rules
from engine.domains.rules import DomainRules
from engine.packs.schema import schema
from engine.settlement.content import load_settlement_rules
from engine.settlement.rules import SettlementRules

OPENING = """# {title}

Keeper plays {what} as printed. These rulings only fill the gaps, and `/rules` shows them in
Discord. A GM can overrule any result with [`/gm`]({guide}), and change any
ruling or figure with a [pack](packs.md). `make docs` writes this page from `tables/{folder}/rulings.toml`.
"""
COMMANDS = """# Commands

`make docs` writes this page from the commands themselves. Options in **bold** are required.

## In Discord

Text takes up to {usual} characters unless a limit is given. An option marked … suggests values as you type.
An option with no description is one of the [shared options](#shared-options).

{slash}
### Shared options

{shared}
## On the command line

The [hosting guide](hosting.md#settings) lists the settings that these read.

{shell}"""
USUAL_LENGTH = 100
SHARED_BY = 4
"""An option that this many commands have is described once."""
KINDS = {"boolean": "True or False", "user": "a member", "channel": "a channel", "attachment": "a file"}
Slash = app_commands.Command[Any, ..., Any]


def _page(rules: SettlementRules | DomainRules, **names: str) -> str:
    parts = [OPENING.format(**names)]
    for ruling in rules.rulings:
        parts.append(
            f"## {ruling.title}\n\n" + "".join(f"- {line}\n" for line in ruling.lines(rules.numbers))
        )
    return "\n".join(parts)


def _table(*headings: str, rows: Iterable[tuple[str, ...]]) -> str:
    lines = (headings, ("---",) * len(headings), *rows)
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def _name(name: str, required: bool) -> str:
    return f"**`{name}`**" if required else f"`{name}`"


def _range(least: float | None, most: float | None) -> str:
    if least is None:
        return "" if most is None else f"up to {most:,}"
    return (f"{least:,} or more" if most is None else f"{least:,} to {most:,}").replace("-", "−")


def _with_limits(text: str, *limits: str) -> str:
    given = "; ".join(filter(None, limits))
    return f"{text} *({given})*" if given else text


def _meaning(option: app_commands.Parameter) -> str:
    if option.choices:
        takes = ", ".join(choice.name for choice in option.choices)
    elif option.type is discord.AppCommandOptionType.string:
        most = option.max_value or 6000  # Discord's own limit.
        takes = "" if most == USUAL_LENGTH else f"{most:,} characters"
    else:
        takes = KINDS.get(option.type.name) or _range(option.min_value, option.max_value) or "a number"
    return _with_limits(option.description, takes)


def _shared_options(commands: Iterable[Slash]) -> dict[str, str]:
    uses = Counter((each.display_name, _meaning(each)) for command in commands for each in command.parameters)
    # Commonest last, so that it is the meaning that a name keeps.
    return {name: meaning for (name, meaning), n in reversed(uses.most_common()) if n >= SHARED_BY}


def _slash_row(command: Slash, shared: dict[str, str]) -> tuple[str, ...]:
    options = (
        _name(each.display_name, each.required)
        + "…" * each.autocomplete
        + ("" if shared.get(each.display_name) == _meaning(each) else f" {_meaning(each)}")
        for each in command.parameters
    )
    return f"`/{command.qualified_name}`", command.description, "<br>".join(options)


def _slash_sections(tree: Tree) -> dict[str, list[Slash]]:
    """By heading: the single commands by where they work, then each group."""
    sections: dict[str, list[Slash]] = {}
    commands = tree.get_commands(type=discord.AppCommandType.chat_input)
    for top in sorted(commands, key=lambda each: (isinstance(each, app_commands.Group), each.name)):
        where = "a server or a DM" if top.allowed_contexts and top.allowed_contexts.dm_channel else "a server"
        if isinstance(top, app_commands.Group):
            heading = f"`/{top.name}`, in {where}\n\n{top.description}."
            sections[heading] = [
                each for each in top.walk_commands() if isinstance(each, app_commands.Command)
            ]
        else:
            sections.setdefault(f"In {where}", []).append(top)
    return sections


def _shell_option(option: Any) -> str:
    """Typer keeps the class that its arguments and options share private."""
    switch = getattr(option, "is_flag", False)
    names = "`, `".join((*option.opts, *option.secondary_opts))
    if switch:
        default = option.opts[0] if option.default else "".join(option.secondary_opts)
    else:
        default = "" if option.default is None else str(option.default)
    return _with_limits(
        f"{_name(names if names.startswith('-') else names.upper(), option.required)} {option.help}",
        ", ".join(option.type_descriptor.choices or ()),
        _range(option.min, option.max),
        default and f"default {default}",
    )


def _commands() -> str:
    sections = _slash_sections(Tree(discord.Client(intents=discord.Intents.none())))
    shared = _shared_options(command for commands in sections.values() for command in commands)
    slash = (
        f"### {heading}\n\n"
        + _table("Command", "Does", "Options", rows=(_slash_row(c, shared) for c in each))
        for heading, each in sections.items()
    )
    keeper = typer.main.get_command(app)
    assert isinstance(keeper, TyperGroup)
    shell = (
        (
            f"`keeper {name}`",
            " ".join(str(command.help).split()),
            "<br>".join(map(_shell_option, command.params)),
        )
        for name, command in keeper.commands.items()
    )
    return COMMANDS.format(
        usual=USUAL_LENGTH,
        slash="\n".join(slash),
        shared=_table("Option", "Means", rows=((f"`{name}`", shared[name]) for name in sorted(shared))),
        shell=_table("Command", "Does", "Arguments and options", rows=shell),
    )


def pages() -> dict[Path, str]:
    here = Path(__file__).parent
    return {
        here / "commands.md": _commands(),
        here / "pack.schema.json": json.dumps(schema(), indent=1, ensure_ascii=False) + "\n",
        here / "rulings.md": _page(
            load_settlement_rules(),
            title="Rulings",
            what="the Settlement Phase",
            guide="gm.md#corrections",
            folder="settlement",
        ),
        here / "domain-rulings.md": _page(
            load_domain_rules(),
            title="Domain rulings",
            what="the domain actions",
            guide="domains.md#editing-the-world",
            folder="domains",
        ),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")

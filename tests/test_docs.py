import re
from pathlib import Path

import typer

from bot.cli import app
from bot.commands.tree import ANYWHERE, IN_SERVERS
from docs import generate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
COMMANDS = {
    each.qualified_name: {option.display_name for option in each.parameters}
    for command in (*IN_SERVERS, *ANYWHERE)
    for each in getattr(command, "commands", [command])
}


def test_the_generated_pages_are_current():
    for path, text in generate.pages().items():
        assert path.read_text("utf-8") == text, "run make docs"


def test_the_guides_name_every_command():
    guides = "".join(
        (ROOT / "docs" / name).read_text("utf-8")
        for name in ("players.md", "gm.md", "domains.md", "war.md", "packs.md")
    )
    assert [name for name in COMMANDS if f"`/{name}" not in guides] == []


def named(start):
    """Whatever a page types after this, in backticks or on a line of its own."""
    pattern = re.compile(rf"(?:^|(?<!\w)`){start}([a-z][^`\n]*)", re.MULTILINE)
    return [(page.name, typed) for page in PAGES for typed in pattern.findall(page.read_text("utf-8"))]


def exists(typed):
    words, groups = typed.split(), {name.split()[0] for name in COMMANDS if " " in name}
    if words[0] in groups and len(words) == 1:
        return True
    name = " ".join(words[: 2 if words[0] in groups else 1])
    return name in COMMANDS and set(re.findall(r" ([a-z_]+):\S", typed)) <= COMMANDS[name]


def test_every_slash_command_and_option_that_a_page_names_exists():
    assert not any(map(exists, ("nothing", "gm nothing", "roll nothing:1")))
    assert named("/") and [each for each in named("/") if not exists(each[1])] == []


def test_every_keeper_command_that_a_page_names_exists():
    commands = typer.main.get_command(app).commands
    assert (
        named("keeper ") and [each for each in named("keeper ") if each[1].split()[0] not in commands] == []
    )


def test_every_link_leads_to_a_file():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []

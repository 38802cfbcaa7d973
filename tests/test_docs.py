import re
from pathlib import Path

from bot.commands.tree import ANYWHERE, IN_SERVERS
from docs import generate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
COMMANDS = {
    each.qualified_name
    for command in (*IN_SERVERS, *ANYWHERE)
    for each in getattr(command, "commands", [command])
}


def test_the_rulings_pages_are_current():
    for path, text in generate.pages().items():
        assert path.read_text("utf-8") == text, "run make docs"


def test_the_guides_name_every_command():
    guides = "".join(
        (ROOT / "docs" / name).read_text("utf-8")
        for name in ("players.md", "gm.md", "domains.md", "war.md", "packs.md")
    )
    assert [name for name in COMMANDS if f"`/{name}" not in guides] == []


def test_every_link_leads_to_a_file():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []

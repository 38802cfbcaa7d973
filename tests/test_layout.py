"""The shape of the source tree."""

import ast
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def asks_which_rulebook(source):
    """Whether it reads a part that only some campaigns have, the month's stage, or a rulebook's class.

    Handing a part on whole as a keyword argument, as an export does, is not asking.
    """
    nodes = list(ast.walk(ast.parse(source)))
    handed_on = {node.value for node in nodes if isinstance(node, ast.keyword)}
    for node in nodes:
        if isinstance(node, ast.Attribute) and node not in handed_on:
            owner = ast.unparse(node.value)
            if node.attr in ("home", "shared") and owner != "Path":
                return True
            if node.attr == "domains" and owner.endswith("state"):
                return True
        if isinstance(node, ast.Compare) and "Stage.MONTH" in ast.unparse(node):
            return True
        if isinstance(node, ast.Name) and node.id.endswith("Rulebook") and node.id != "Rulebook":
            return True
    return False


@pytest.mark.parametrize(
    ("source", "asks"),
    [
        ("a = b if campaign.state.home else c", True),
        ("world = state.domains", True),
        ("state.shared and envoy", True),
        ("state.stage is Stage.MONTH", True),
        ("isinstance(campaign.rulebook, DomainRulebook)", True),
        ("context.rules.domains, state.world.domains, Path.home()", False),
    ],
)
def test_what_counts_as_asking(source, asks):
    assert asks_which_rulebook(source) == asks


def test_few_shared_files_of_the_bot_ask_which_rulebook_is_in_play():
    """The rest go through `Snapshot.rulebook` or `views_of`."""
    files = [path.relative_to(ROOT) for path in ROOT.glob("bot/**/*.py")]
    shared = [path for path in files if not {"settlement", "domains"} & set(path.parts)]
    asking = [str(path) for path in shared if asks_which_rulebook((ROOT / path).read_text("utf-8"))]
    assert 1 <= len(asking) <= 4, asking


@pytest.mark.parametrize("top", ["bot", "engine", "tests", "benchmarks"])
def test_no_folder_has_more_than_15_modules(top):
    sizes = Counter(path.parent for path in ROOT.glob(f"{top}/**/*.py") if path.name != "__init__.py")
    assert max(sizes.values()) <= 15, sizes.most_common(3)

"""The one ordered chain of upgrades. docs/upgrades.md says how to add to it."""

from functools import cache

from engine.upgrades import version_2
from engine.upgrades.snapshots import Fields, names

UPGRADES = {2: version_2.UPGRADE}
"""By the version that each leads to."""
VERSION = max(UPGRADES)


class CannotUpgrade(ValueError):
    """The document is not what its version says."""


@cache
def changes(root: str, to: int) -> bool:
    """Whether the upgrade to this version can change a document of this kind."""
    return UPGRADES[to].touches(root, names(to - 1))


def upgrade_once(document: object, root: str, to: int) -> None:
    if changes(root, to):
        try:
            UPGRADES[to].apply(document, root, names(to - 1))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise CannotUpgrade(f"it does not fit format {to - 1}") from error


def is_outdated(root: str, version: int) -> bool:
    """When it is not, the document can be read as it is."""
    return any(changes(root, to) for to in UPGRADES if to > version)


def upgrade(document: object, root: str, version: int) -> None:
    """Bring plain JSON up to date, in place. `root` is its model, such as `Export` or `LogEntry`."""
    for to in UPGRADES:
        if to > version:
            upgrade_once(document, root, to)


def upgraded_pack(document: Fields) -> Fields:
    """A parsed pack in today's names, changed in place. The caller has checked its `format`.

    A pack's text is never rewritten, so this runs each time that one is parsed. One that states no format
    is read as format 1, which does a newer one no harm, since no name is ever used twice.
    """
    about = document.get("pack", {})
    version = about.get("format", 1) if isinstance(about, dict) else VERSION
    if is_outdated("CampaignRules", version):
        upgrade(document, "CampaignRules", version)
        # Whoever writes it out again must not have it upgraded twice.
        document["pack"] = about | {"format": VERSION}
    return document


def upgraded_button(verb: str, args: list[str]) -> tuple[str, list[str]]:
    """A posted button states no version either. What was picked from a menu ends its arguments."""
    button: Fields = {"verb": verb, "args": args}
    upgrade(button, "Button", 1)
    return button["verb"], button["args"]

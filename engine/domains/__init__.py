"""Monthly domain actions. `content.load_book` reads the tables, and `resolution` plays a month."""

# Importing a module registers its menus, procedures and commands, which the tables and saved state name.
from engine.domains import (
    building,
    crafting,
    economy,
    edits,
    exploration,
    household,
    lists,
    recruiting,
    resolution,
    scenes,
    targets,
    training,
)
from engine.domains.war import clearing, command, healing, levies

__all__ = [
    "building",
    "clearing",
    "command",
    "crafting",
    "economy",
    "edits",
    "exploration",
    "healing",
    "household",
    "levies",
    "lists",
    "recruiting",
    "resolution",
    "scenes",
    "targets",
    "training",
]

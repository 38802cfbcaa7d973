"""From format 1 to format 2."""

from engine.upgrades.steps import Upgrade

UPGRADE = Upgrade()

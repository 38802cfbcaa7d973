"""The campaign service: the one path by which anything changes."""

from engine.core.registry import import_all

# A held request or an undo entry can name any command, including those of packs and joined campaigns.
import_all("engine")

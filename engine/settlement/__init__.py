"""The Settlement Phase of Penance. `play.play` runs a command; `content.load_rules` reads the tables."""

# Importing a module registers its effects, procedures, questions and commands, which saved state names.
from engine.settlement import flow, founding, lists, paper, roster, rulings
from engine.settlement.systems import asking, lasting

__all__ = ["asking", "flow", "founding", "lasting", "lists", "paper", "roster", "rulings"]

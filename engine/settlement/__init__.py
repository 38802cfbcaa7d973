"""The Settlement Phase of Penance. `play.play` runs a command; `content.load_rules` reads the tables."""

# Importing a module registers its effects, procedures, questions and commands, which saved state names.
from engine.settlement import founding
from engine.settlement.gm import corrections, lists, paper_import
from engine.settlement.pilots import roster
from engine.settlement.steps import flow
from engine.settlement.systems import asking, lasting

__all__ = ["asking", "corrections", "flow", "founding", "lasting", "lists", "paper_import", "roster"]

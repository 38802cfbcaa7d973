"""The examples in the guide to systems, and a table that plays under packs."""

import re
from pathlib import Path

from engine.packs.checks.checking import check
from engine.settlement.pilots.pilots import AddPilot
from tests.engine.table import PLAYERS, Table

GUIDE = (Path(__file__).parents[3] / "docs" / "systems.md").read_text("utf-8")
MARKS, GUILD = re.findall(r"```toml\n(.*?)```", GUIDE, re.S)


def table_under(pack, stage="return", pilots=2, beneath=(), **figures):
    table = Table(stage, pilots=0, **figures)
    table.rules = check(pack, beneath)
    for name, actor in list(PLAYERS.items())[:pilots]:
        table.do(AddPilot(name=name, seat=actor.seat), by=actor)
    table.state.begun = stage != "return"
    return table

import pytest

from engine.core.errors import Refusal
from engine.settlement.steps.care import Care
from engine.settlement.steps.events import Event
from engine.settlement.steps.mission_report import Salvage
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import Table


def test_the_authors_phase_after_a_failed_mission():
    """Ada plays Elara's part, Bram Thane's, Cass Kael's and Dov Marcus's."""
    buildings = ["market", "workshop", "forge", "infirmary", "chapel"]
    table = Table(pilots=4, buildings=buildings, credits=80, scrap=0)
    table.give("Greatsword, Tower Shield", to="Dov")

    def figures():
        return *table.purse, table.town.instability

    hurt = {"injuries": {"minor": 1}}
    report = {
        "Ada": {"cards_left": 4},
        "Bram": hurt,
        "Cass": hurt | {"taint_gained": 2},
        "Dov": {"died": True},
    }
    table.come_home(4, 3, 4, success=False, **report)
    assert (figures(), table.items) == ((10, 0, 0), [])
    table.decide("hold")
    assert (figures(), table.each("morale"), table.town.stability) == ((-40, 0, 0), [2, 2, 2], 1)
    table.do(Salvage(), 3, 4)
    assert figures() == (0, 2, 0)
    table.do(Upkeep())
    assert figures() == (-35, 3, 1)
    table.do(Event(), 42)
    table.decide("3")
    assert figures() == (55, 0, 1)

    table.act("socialize")
    table.act("train", "willpower")
    assert figures() == (5, 0, 1)
    table.act("rest", who="Bram")
    with pytest.raises(Refusal, match="Scrap"):
        table.act("craft", "longsword", who="Bram")
    table.act("scavenge", "", 5, who="Bram")
    assert figures() == (5, 1, 1)
    table.act("treat", table.pilot("Cass").injuries[0].id, who="Cass")
    table.act("prayer", table.pilot("Cass").id, who="Cass")
    assert figures() == (-25, 1, 2)

    table.do(Care(), 3, 6, 1, 1, 1)
    assert (table.injuries("Bram"), table.each("grit")) == (["minor"], [1, 0, 0])
    table.fly(type="escort", difficulty="medium")
    assert figures() == (-25, 1, 2)
    assert (table.each("morale"), table.each("taint")) == ([3, 3, 3], [0, 0, 0])

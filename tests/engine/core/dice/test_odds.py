"""The odds that are shown are the frequencies that the engine really rolls."""

from collections import Counter
from fractions import Fraction

import pytest

from engine.core.dice.odds import distribution, row_odds, spread
from engine.core.dice.rolling import Dice
from engine.core.effects import Task
from engine.core.tables import RollOn
from engine.settlement.rules import Turn
from tests.engine.table import GM, RULES, Table

ROLLS = 4000


def close_enough(times, chance):
    return abs(times - ROLLS * chance) <= 4 * (ROLLS * chance * (1 - chance)) ** 0.5


@pytest.mark.parametrize("key", RULES.tables)
def test_each_tables_odds_match_its_measured_frequencies(key):
    table = Table(buildings=["mine", "library"], technician=4)
    table.come_home(5, Bram={"died": True})
    table.set("Ada", grit=1)
    turn, rows = Turn(table.state, RULES, Dice(key.encode()), GM), Counter()
    for _ in range(ROLLS):
        turn.report.sections.clear()
        turn.section("")
        effect = RollOn(table=key)
        effect.apply(turn, Task(effect, table.ada.id))
        rows[RULES.tables[key].row_for(turn.report.rolls[0].total).range] += 1
    odds = row_odds(table.position, key, table.ada.id)
    assert sum(chance for _, chance in odds) == 1
    assert all(close_enough(rows[row.range], chance) for row, chance in odds)


@pytest.mark.parametrize("dice", ["2d6*10", "-3d6", "4d6kh3", "2d20kl1+1", "(1d6+1d4)/2"])
def test_each_totals_odds_match_its_measured_frequency(dice):
    source = Dice(b"odds")
    totals = Counter(source.roll(dice, str(number), "").total for number in range(ROLLS))
    assert set(totals) <= set(distribution(dice))
    assert all(close_enough(totals[total], chance) for total, chance in distribution(dice).items())


def test_known_odds():
    assert distribution("2d6")[7] == Fraction(1, 6)
    assert spread("3d6") == "3 to 18, 10.5 on average"
    assert spread("1000d1000000") == "a wide range"

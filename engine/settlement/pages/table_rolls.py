"""Rolling on a table with no campaign: the dice and the rows, with nothing applied."""

from collections.abc import Iterable

from engine.core.dice.rolling import Dice
from engine.core.effects import Task, describe
from engine.core.report import ONLOOKER, Report
from engine.core.tables import RollOn
from engine.settlement.effects.basic import Change, roll_amount
from engine.settlement.founding import sample
from engine.settlement.rules import SettlementRules, Turn


def roll_table(rules: SettlementRules, table: str, dice: Dice) -> Report:
    turn = Turn(sample(rules), rules, dice, ONLOOKER)
    outcomes: list[str] = []

    def follow(pending: Iterable[Task]) -> None:
        for task in pending:
            effect = task.effect
            if isinstance(effect, RollOn):
                follow(effect.apply(turn, task))
                continue
            if isinstance(effect, Change):
                amount = roll_amount(turn, task, effect.by, rules.stat(effect.stat).name)
                effect = Change(stat=effect.stat, by=amount)
            outcomes.append(describe([effect], rules))

    follow([Task(RollOn(table=table))])
    dice.check_all_used()
    turn.say("; ".join(filter(None, outcomes)) or "nothing changes", "Result")
    return turn.report

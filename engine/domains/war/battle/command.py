"""A commander's choices: a standing doctrine, and each round of a battle."""

from typing import Literal

from msgspec.structs import replace

from engine.core.errors import OutOfTurn, Refusal
from engine.core.report import Audience
from engine.domains.month.resolution import resume_month
from engine.domains.planning.ordering import RulerCommand, audience_of
from engine.domains.planning.sight import Sight
from engine.domains.rules import Turn
from engine.domains.war.battle.state import Battle, Doctrine, Side, Stance

STANCES = {
    "suit": "Manoeuvre in attack, Fortify in defence",
    "fortify": "Always Fortify",
    "manoeuvre": "Always Manoeuvre",
}
LIMITS = {
    0: "Never withdraw",
    **{n: f"Withdraw below {n}% of our hits" for n in (25, 50, 75)},
    101: "Withdraw at once",
}
FRONTS = {"strongest": "The strongest unit takes the brunt", "weakest": "The weakest unit takes the brunt"}
HANDS = {True: "Ask me each round", False: "Fight by this doctrine without asking"}


def doctrine_lines(doctrine: Doctrine) -> list[str]:
    return [
        STANCES[doctrine.stance],
        LIMITS[doctrine.withdraw_below],
        FRONTS[doctrine.front],
        HANDS[doctrine.by_hand],
    ]


class SetDoctrine(RulerCommand):
    do: Literal["set_doctrine"] = "set_doctrine"
    stance: Literal["suit", "fortify", "manoeuvre"] | None = None
    withdraw_below: int | None = None
    front: Literal["strongest", "weakest"] | None = None
    by_hand: bool | None = None

    def rule(self, turn: Turn, sight: Sight) -> None:
        if self.withdraw_below not in (None, *LIMITS):
            raise Refusal("That is not one of the points at which a side can withdraw.")
        changes = self.model_dump(include=set(Doctrine.__struct_fields__), exclude_none=True)
        sight.own.doctrine = replace(sight.own.doctrine, **(changes))
        turn.section(f"The doctrine of {sight.own.name}", audience=audience_of(sight.own), quiet=True)
        turn.say(". ".join(doctrine_lines(sight.own.doctrine)))


class BattleCommand(RulerCommand):
    where: str
    round: int
    """How many rounds had been fought when the button was drawn, so that a double click counts once."""

    despite_lock = True
    log_group = "months"

    def find(self, sight: Sight) -> tuple[Battle, Side]:
        for battle, side in sight.battles:
            if (battle.where, battle.round) == (self.where, self.round):
                return battle, side
        raise OutOfTurn("That round has been fought, or the choice is no longer yours.")


def _in_secret(sight: Sight) -> Audience:
    return list(sight.own.rulers) or "gm"


class ChooseFront(BattleCommand):
    """Send a unit to the head of those that take the Concentrated Damage."""

    do: Literal["choose_front"] = "choose_front"
    troop: int

    def rule(self, turn: Turn, sight: Sight) -> None:
        _, side = self.find(sight)
        if not 0 <= self.troop < len(side.troops) or not side.troops[self.troop].hits:
            raise Refusal("That unit is no longer fighting. Choose another.")
        side.front = [self.troop, *(place for place in side.front if place != self.troop)]
        turn.section(
            f"{side.troops[self.troop].name} goes to the front", audience=_in_secret(sight), quiet=True
        )


class ChooseStance(BattleCommand):
    """With no stance, leave the rest of the battle to the doctrine."""

    do: Literal["choose_stance"] = "choose_stance"
    anonymous = True
    stance: Stance | None

    def rule(self, turn: Turn, sight: Sight) -> None:
        battle, side = self.find(sight)
        if self.stance == "withdraw" and side.cornered:
            raise Refusal("There is nowhere to withdraw to from your own Town.")
        side.stance, side.commander = self.stance, self.domain if self.stance else None
        chosen = self.stance.title() if self.stance else "the doctrine"
        turn.section(
            f"Round {battle.round + 1} at {battle.where}: {chosen}", audience=_in_secret(sight), quiet=True
        )
        # Real dice are secret here, so only a GM's press rolls them.
        if not battle.undecided and (turn.actor.gm or not turn.dice.ask):
            turn.report.on_behalf_of = None
            resume_month(turn)

"""The GM's corrections to pilots and stores, and moving the table on."""

from typing import Literal

from engine.core.effects import Task, tasks
from engine.core.errors import Refusal
from engine.core.names import clean
from engine.core.turn import Command
from engine.settlement.actions import close_actions
from engine.settlement.effects import Heal, Injure
from engine.settlement.founding import check_range
from engine.settlement.gear import describe_item, find_item
from engine.settlement.pilots import find_pilot
from engine.settlement.rules import Turn
from engine.settlement.spoils import EXAMPLE, read_effects
from engine.settlement.stages import require_stage
from engine.settlement.state import Severity, Stage
from engine.settlement.stats import change_pilot


class Ruling(Command):
    """A change that only the GM can make, announced with its reason."""

    reason: str = ""

    def announce(self, turn: Turn, title: str) -> None:
        turn.require_gm("make that change")
        turn.section(title, clean(self.reason, "reason", 200) if self.reason.strip() else "", "neutral")


class SetPilotStat(Ruling):
    do: Literal["set_pilot_stat"] = "set_pilot_stat"
    pilot: int
    stat: str
    value: int

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        self.announce(turn, f"The GM changes {pilot.name}'s sheet")
        if self.stat not in turn.rules.pilot_stats:
            raise Refusal("A pilot has no such figure.")
        check_range(turn.rules.pilot_stats[self.stat], self.value)
        if self.value == getattr(pilot, self.stat):
            raise Refusal("The sheet already says that, so nothing has changed.")
        triggers = list(pilot.grit_triggers)
        change_pilot(turn, pilot, self.stat, self.value - getattr(pilot, self.stat))
        if not turn.state.begun:
            # Copying a paper sheet is not living through it.
            pilot.grit_triggers = triggers
            if self.stat == "survived":
                pilot.veteran = int(self.value >= turn.rules.numbers.veteran_missions)


class GiveLoot(Ruling):
    """Anything a loot list can name. With a pilot, new gear goes straight into their hands."""

    do: Literal["give_loot"] = "give_loot"
    loot: str
    pilot: int | None = None

    def run(self, turn: Turn) -> None:
        holder = None if self.pilot is None else find_pilot(turn, self.pilot)
        self.announce(turn, "The GM hands out loot")
        effects = read_effects(turn.rules, self.loot)
        if not effects:
            raise Refusal(f"That list is empty. A list looks like: {EXAMPLE}")
        items = turn.state.settlement.items
        known = len(items)
        turn.run(tasks(effects, source="gift"))
        for item in items[known:]:
            if holder and not turn.rules.item(item.key).use:
                item.holder = holder.id
                turn.say(f"{holder.name} takes the {item.name}.")


class RemoveItem(Ruling):
    do: Literal["remove_item"] = "remove_item"
    item: int

    def run(self, turn: Turn) -> None:
        self.announce(turn, "The GM removes an item")
        item = find_item(turn, self.item)
        turn.state.settlement.items.remove(item)
        turn.say(describe_item(turn, item), "Gone")


class AddInjury(Ruling):
    do: Literal["add_injury"] = "add_injury"
    pilot: int
    severity: Severity
    name: str = ""

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        self.announce(turn, f"The GM changes {pilot.name}'s sheet")
        name = clean(self.name, "injury's name") if self.name.strip() else ""
        turn.run([Task(Injure(severity=self.severity, name=name), pilot.id)])


class RemoveInjury(Ruling):
    do: Literal["remove_injury"] = "remove_injury"
    pilot: int
    injury: int

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        self.announce(turn, f"The GM changes {pilot.name}'s sheet")
        injury = next((injury for injury in pilot.injuries if injury.id == self.injury), None)
        if injury is None:
            raise Refusal(f"{pilot.name} no longer has that injury.")
        turn.run([Task(Heal(severity=injury.severity), pilot.id, injury.id)])


class MoveOn(Command):
    """End the wait for actions or bargains, so that an absent player holds nobody up."""

    do: Literal["move_on"] = "move_on"

    def run(self, turn: Turn) -> None:
        turn.require_gm("move the table on")
        require_stage(turn, Stage.ACTIONS, Stage.BARGAINS)
        if turn.state.stage is Stage.BARGAINS:
            turn.section("The GM moves on")
            turn.say("Bargains that were not answered are declined, for now.")
            turn.state.drop_prompts("bargain")
            return
        if turn.state.prompts_of("actions"):
            turn.confirm("Some players still have actions, and will lose them.")
        turn.section("The GM ends the actions")
        turn.run(close_actions(turn))

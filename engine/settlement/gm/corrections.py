"""The GM's corrections to pilots and stores."""

from typing import ClassVar, Literal

from engine.core.effects import Effect, Task, tasks
from engine.core.errors import Refusal
from engine.core.names import clean, clean_reason
from engine.core.report import LogGroup
from engine.core.turn import Command
from engine.settlement.effects.injuries import Injure
from engine.settlement.effects.loot_lists import EXAMPLE, read_effects
from engine.settlement.founding import NO_CHANGE, check_range
from engine.settlement.pilots.gear import describe_item, find_item
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.rules import Turn
from engine.settlement.state import Pilot, Severity
from engine.settlement.stats import change_pilot
from engine.settlement.systems.figures import figure

MAX_UPGRADES = 100


class Correction(Command):
    """A change that only the GM can make, announced with its reason."""

    log_group: ClassVar[LogGroup] = "rulings"
    reason: str = ""

    def announce(self, turn: Turn, title: str, pilot: Pilot | None = None, seat: int | None = None) -> None:
        turn.require_gm("make that change")
        turn.section(title, clean_reason(self.reason), "neutral", seat=seat)
        turn.report.concerns(pilot.id if pilot else None)


class SetPilotStat(Correction):
    do: Literal["set_pilot_stat"] = "set_pilot_stat"
    pilot: int
    stat: str
    value: int

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        self.announce(turn, f"The GM changes {pilot.name}'s sheet")
        if self.stat not in turn.rules.pilot_stats:
            raise Refusal("A pilot has no such figure.")
        if self.value == figure(turn.rules, pilot, self.stat):
            raise Refusal(NO_CHANGE)
        set_pilot_stat(turn, pilot, self.stat, self.value)


def set_pilot_stat(turn: Turn, pilot: Pilot, key: str, value: int) -> None:
    check_range(turn.rules.pilot_stats[key], value)
    triggers = list(pilot.grit_triggers)
    change_pilot(turn, pilot, key, value - figure(turn.rules, pilot, key))
    if not turn.state.begun:
        # Copying a paper sheet is not living through it.
        pilot.grit_triggers = triggers
        if key == "survived":
            pilot.veteran = int(value >= turn.rules.numbers.veteran_missions)


class GiveLoot(Correction):
    """Anything a loot list can name. With a pilot, new gear goes straight into their hands."""

    do: Literal["give_loot"] = "give_loot"
    loot: str
    pilot: int | None = None

    def run(self, turn: Turn) -> None:
        holder = None if self.pilot is None else find_pilot(turn, self.pilot)
        self.announce(turn, "The GM hands out loot", holder)
        effects = read_effects(turn.rules, self.loot)
        if not effects:
            raise Refusal(f"That list is empty. A list looks like: {EXAMPLE}")
        hand_out(turn, effects, holder)


def hand_out(turn: Turn, effects: list[Effect], holder: Pilot | None) -> None:
    settlement = turn.state.settlement
    known = len(settlement.items)
    turn.run(tasks(effects, source="gift"))
    for item in settlement.items[known:]:
        if holder and not turn.rules.item(item.key).use:
            settlement.alter(item, holder=holder.id)
            turn.say(f"{holder.name} takes the {item.name}.")


class SetItem(Correction):
    do: Literal["set_item"] = "set_item"
    item: int
    damage: int | None = None
    defense: int | None = None
    broken: bool | None = None

    def run(self, turn: Turn) -> None:
        self.announce(turn, "The GM changes an item")
        item = find_item(turn, self.item)
        before = describe_item(turn, item)
        if item.kind != "equipment":
            raise Refusal(f"{item.name} is not equipment, so it cannot be upgraded or broken.")
        for key, value in self.model_dump(include={"damage", "defense", "broken"}, exclude_none=True).items():
            if not 0 <= value <= MAX_UPGRADES:
                raise Refusal(f"An upgrade must be from 0 to {MAX_UPGRADES}.")
            item = turn.state.settlement.alter(item, **{key: value})
        if describe_item(turn, item) == before:
            raise Refusal(NO_CHANGE)
        turn.say(f"{before} → {item}")


class AddInjury(Correction):
    do: Literal["add_injury"] = "add_injury"
    pilot: int
    severity: Severity
    name: str = ""

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        self.announce(turn, f"The GM changes {pilot.name}'s sheet")
        name = clean(self.name, "injury's name") if self.name.strip() else ""
        turn.run([Task(Injure(severity=self.severity, name=name), pilot.id)])

"""Starting a campaign, and moving one in from paper."""

from typing import Literal

from msgspec import convert

from engine.core.errors import Refusal
from engine.core.names import clean, clean_reason, listing, number
from engine.core.turn import Command
from engine.settlement.buildings import open_building
from engine.settlement.measures import meets
from engine.settlement.rules import SettlementRules, Stat, Turn
from engine.settlement.state import Settlement, SettlementState, Stage
from engine.settlement.stats import change
from engine.settlement.systems.figures import figure

NO_CHANGE = "The sheet already says that, so nothing has changed."


def blank(rules: SettlementRules) -> SettlementState:
    """The state before `Found`. It owns nothing, so the journal accounts for every Credit."""
    return SettlementState(home=Settlement(name="", faction=rules.start.faction))


def sample(rules: SettlementRules) -> SettlementState:
    """A starting settlement, for rolling and looking things up where there is no campaign."""
    sheet = {"name": "", "faction": rules.start.faction, **rules.start.settlement}
    return SettlementState(home=convert(sheet, Settlement))


def check_range(stat: Stat, value: int) -> None:
    if not stat.min <= value <= stat.max:
        raise Refusal(f"{stat.name} must be from {number(stat.min)} to {stat.max}, not {number(value)}.")


class Found(Command):
    do: Literal["found"] = "found"
    undoable = False
    log_group = "rulings"
    name: str
    faction: str | None = None
    figures: dict[str, int] = {}
    """Starting stats that differ from the usual."""

    def run(self, turn: Turn) -> None:
        turn.require_gm("found a settlement")
        settlement, start = turn.state.settlement, turn.rules.start
        if settlement.name:
            raise Refusal("This campaign has already been founded.")
        settlement.name = clean(self.name, "settlement's name")
        settlement.buildings = list(start.buildings)
        turn.section("Starting sheet", quiet=True)
        SetSheet(faction=self.faction, figures=start.settlement | self.figures).apply(turn)
        turn.section(f"{settlement.name} is founded", "A wall, a well, and a few who refuse to die.", "good")


class SetSheet(Command):
    """The GM sets any part of the settlement's sheet."""

    do: Literal["set_sheet"] = "set_sheet"
    log_group = "rulings"
    name: str | None = None
    faction: str | None = None
    figures: dict[str, int] = {}
    buildings: list[str] | None = None
    reason: str = ""

    def run(self, turn: Turn) -> None:
        turn.require_gm("change the settlement's sheet")
        reason = clean_reason(self.reason)
        # Before play begins, the table has no need to hear of each edit.
        turn.section("The GM changes the settlement's sheet", reason, "neutral", quiet=not turn.state.begun)
        self.apply(turn)
        if not turn.report.sections[-1].lines:
            raise Refusal(NO_CHANGE)

    def apply(self, turn: Turn) -> None:
        settlement, rules = turn.state.settlement, turn.rules
        if self.name is not None and (name := clean(self.name, "settlement's name")) != settlement.name:
            turn.say(f"{settlement.name} → {name}", "Name")
            settlement.name = name
        if self.faction not in (None, settlement.faction):
            if self.faction not in rules.playable:
                raise Refusal("That is not a faction that a settlement can belong to.")
            before, after = rules.factions[settlement.faction], rules.factions[self.faction]
            turn.say(f"{before.name} → {after.name}", "Faction")
            settlement.faction = self.faction
        for key, value in self.figures.items():
            if key not in rules.stats:
                raise Refusal("The settlement has no such figure.")
            check_range(rules.stats[key], value)
            change(turn, key, value - figure(rules, settlement, key), "set by the GM")
        if self.buildings is not None:
            _set_buildings(turn, self.buildings)
        for building in (rules.buildings[key] for key in (*settlement.buildings, *settlement.rising)):
            if building.faction and building.faction != settlement.faction:
                faction = rules.factions[building.faction].name
                raise Refusal(f"Only a {faction} settlement can have the {building.name}. Leave it out.")
        if "missions" in self.figures and not turn.state.begun:
            turn.state.phase = settlement.missions + 1
            _credit_past_missions(turn)
        if settlement.missions and self.figures.keys() & {"credits", "missions"} and not turn.state.begun:
            # A paper sheet's Instability already counts its debt.
            settlement.debt_charged = max(0, -(settlement.credits // rules.numbers.debt_step))


def _credit_past_missions(turn: Turn) -> None:
    """A paper sheet already shows what its missions earned, so that must not be applied again."""
    settlement = turn.state.settlement
    for key, milestone in turn.rules.milestones.items():
        if list(milestone.at_least) == ["missions"]:
            settlement.milestones = [earned for earned in settlement.milestones if earned != key]
            if meets(turn, milestone.at_least):
                settlement.milestones.append(key)


def _set_buildings(turn: Turn, keys: list[str]) -> None:
    settlement, rules = turn.state.settlement, turn.rules
    if not all(key in rules.buildings for key in keys):
        raise Refusal("There is no such building.")
    for key in keys:
        rivals = [rules.buildings[other].name for other in keys if rules.site(other) == rules.site(key)]
        if len(rivals) > 1:
            raise Refusal(f"{listing(rivals)} replace one another. Choose one.")
    for key in [key for key in settlement.buildings if key not in keys]:
        settlement.buildings.remove(key)
        turn.say(f"The {rules.buildings[key].name} is gone.")
    for key in keys:
        if key not in settlement.buildings:
            settlement.rising = {
                k: p for k, p in settlement.rising.items() if rules.site(k) != rules.site(key)
            }
            open_building(turn, key)


class BeginAtMission(Command):
    """Open at Step 6, for a table that has no mission to return from."""

    do: Literal["begin_at_mission"] = "begin_at_mission"
    log_group = "rulings"

    def run(self, turn: Turn) -> None:
        turn.require_gm("begin the campaign")
        state = turn.state
        if state.begun:
            raise Refusal("The campaign has already begun.")
        state.begun, state.stage = True, Stage.OFFERS
        state.phase -= 1
        turn.section("The campaign begins with the choice of a mission")

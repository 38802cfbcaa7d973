"""Copying a paper campaign's sheets, typed as a GM would write them, before play begins."""

import re
from collections.abc import Iterator
from typing import Literal

from engine.core.effects import Task
from engine.core.errors import Refusal
from engine.core.names import REASON_LIMIT, clean, fold, match, tidy
from engine.core.turn import Command
from engine.settlement.effects.injuries import Injure
from engine.settlement.effects.loot_lists import read_effects
from engine.settlement.founding import NO_CHANGE, SetSheet, check_range
from engine.settlement.gm.corrections import hand_out, set_pilot_stat
from engine.settlement.gm.lists import add_grave, add_modifier
from engine.settlement.measures import meets
from engine.settlement.pilots.bargains import ask_about_bargain
from engine.settlement.pilots.gear import deck_size
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.rules import Stat, Turn
from engine.settlement.state import Pilot
from engine.settlement.systems.figures import figure, stats_on
from engine.settlement.systems.paper import copy_lists
from engine.settlement.systems.triggers import credit_past

MAX_LINES = 40

_FIGURE = re.compile(r"(?P<name>.+?)[:= ]+(?P<value>[-+]?\d{1,10})", re.ASCII)
_NUMBER_FIRST = re.compile(r"(?P<value>[-+]?\d{1,10}) (?P<name>.+)", re.ASCII)
_SEVERITY = re.compile(r"\b(minor|severe|permanent)\b(?: injury)?", re.I | re.ASCII)
_EPITAPH = re.compile(
    r"(?P<survived>\d{1,4}) missions?(?: survived)?|grit (?P<grit>\d)"
    r"|(?P<honoured>memorial)|(?P<martyr>martyr)",
    re.ASCII,
)


def _entries(text: str, breaks: str = r"[\n,;·|]") -> list[str]:
    entries = [entry for entry in map(tidy, re.split(breaks, text)) if entry]
    if len(entries) > MAX_LINES:
        raise Refusal(f"One box takes at most {MAX_LINES} things at a time.")
    return entries


def _figures(text: str, stats: dict[str, Stat]) -> dict[str, int]:
    figures = {}
    for entry in _entries(re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("−", "-").replace("–", "-")):
        found = _FIGURE.fullmatch(entry) or _NUMBER_FIRST.fullmatch(entry)
        if found is None:
            example = next(iter(stats.values())).name
            raise Refusal(f"I cannot read “{entry[:60]}”. Write a name and a whole number, like {example} 2.")
        key = match(found["name"], stats, lambda key: stats[key].name, "number on this sheet")
        figures[key] = int(found["value"])
    return figures


def _injuries(text: str) -> Iterator[Injure]:
    for entry in _entries(text):
        grades = list(_SEVERITY.finditer(entry))
        if not grades:
            raise Refusal(f"Say whether “{entry[:60]}” is Minor, Severe or Permanent.")
        # The last, since a name can hold such a word too.
        grade = grades[-1]
        name = (entry[: grade.start()] + entry[grade.end() :]).replace("()", "").strip(" :-–")
        yield Injure.model_validate(
            {"severity": grade[1].lower(), "name": name and clean(name, "injury's name")}
        )


def _add_fallen(turn: Turn, line: str) -> None:
    name, *facts = _entries(line) or [""]
    grave = add_grave(turn, None, name)
    epitaph: dict[str, int] = {}
    for fact in facts:
        found = _EPITAPH.fullmatch(fold(fact))
        if found is None:
            raise Refusal(
                f"I cannot read “{fact[:60]}”. Give each of the dead a line, like: "
                "Marcus, 6 missions, Grit 1, martyr, memorial"
            )
        epitaph |= {key: int(v) if v.isdigit() else True for key, v in found.groupdict().items() if v}
    check_range(turn.rules.pilot_stats["grit"], epitaph.get("grit", 0))
    turn.state.settlement.inscribe(grave.id, **epitaph)
    turn.say(grave.name, "Added to Memorial wall")


def _begin_copy(turn: Turn, title: str) -> None:
    turn.require_gm("copy a paper sheet")
    if turn.state.begun:
        raise Refusal("Play has begun, so change the sheets with /gm.")
    turn.section(title, tone="neutral", quiet=True)


def _end_copy(turn: Turn, pilot: Pilot | None = None) -> None:
    """The paper already shows what its milestones gave, so they are ticked and not earned again."""
    if not any(section.lines for section in turn.report.sections):
        raise Refusal(NO_CHANGE)
    earned = turn.state.settlement.milestones
    for key, milestone in turn.rules.milestones.items():
        if key not in earned and meets(turn, milestone.at_least):
            earned.append(key)
            turn.say(milestone.name, "Added to Milestones")
    credit_past(turn, pilot)


class CopySettlement(Command):
    """Sets the figures that are named, and adds to each list."""

    do: Literal["copy_settlement"] = "copy_settlement"
    log_group = "rulings"
    figures: str = ""
    stores: str = ""
    fallen: str = ""
    in_force: str = ""

    def run(self, turn: Turn) -> None:
        _begin_copy(turn, "The GM copies the settlement's sheet")
        numbers = copy_lists(turn, turn.state.settlement, self.figures)
        SetSheet(figures=_figures(numbers, stats_on(turn.rules, turn.state.settlement))).apply(turn)
        for line in _entries(self.fallen, r"[\n;]"):
            _add_fallen(turn, line)
        for entry in _entries(self.in_force):
            turn.say(clean(entry, "entry", REASON_LIMIT), "Added to Modifiers")
            add_modifier(turn, None, entry)
        hand_out(turn, read_effects(turn.rules, self.stores), None)
        _end_copy(turn)


class CopyMilestones(Command):
    do: Literal["copy_milestones"] = "copy_milestones"
    log_group = "rulings"
    earned: list[str]

    def run(self, turn: Turn) -> None:
        _begin_copy(turn, "The GM copies the milestones")
        known = turn.rules.milestones
        if not set(self.earned) <= set(known):
            raise Refusal("There is no such milestone.")
        turn.state.settlement.milestones = list(dict.fromkeys(self.earned))
        turn.say(", ".join(known[key].name for key in self.earned) or "none", "Milestones")


class CopyPilot(Command):
    """Sets the figures that are named, and adds to each list."""

    do: Literal["copy_pilot"] = "copy_pilot"
    log_group = "rulings"
    pilot: int
    figures: str = ""
    injuries: str = ""
    gear: str = ""
    bonds: str = ""
    bargain: bool = False

    def run(self, turn: Turn) -> None:
        pilot = find_pilot(turn, self.pilot)
        _begin_copy(turn, f"The GM copies {pilot.name}'s sheet")
        turn.report.concerns(pilot.id)
        numbers = copy_lists(turn, pilot, self.figures)
        for key, value in _figures(numbers, stats_on(turn.rules, pilot)).items():
            if value != figure(turn.rules, pilot, key):
                set_pilot_stat(turn, pilot, key, value)
        turn.run([Task(injury, pilot.id) for injury in _injuries(self.injuries)])
        for bond in _entries(self.bonds):
            pilot.bonds.append(clean(bond, "bond"))
            turn.say(bond, "Added to Bonds")
        if gear := read_effects(turn.rules, self.gear):
            hand_out(turn, gear, pilot)
            _return_spare_loans(turn, pilot)
        if self.bargain and not pilot.bargain:
            ask_about_bargain(turn, pilot, on_paper=True)
            turn.say(f"{pilot.name}'s player is asked to confirm their Flesh Bargain.")
        _end_copy(turn, pilot)


def _return_spare_loans(turn: Turn, pilot: Pilot) -> None:
    """A paper deck that is big enough stays as it was written."""
    loans, pilot.loans = pilot.loans, []
    if deck_size(turn, pilot) < turn.rules.numbers.smallest_deck:
        pilot.loans = loans

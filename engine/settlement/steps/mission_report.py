"""Step 1: the report of the mission, its dead, the Salvage roll and the loot."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import to_builtins
from pydantic import PlainSerializer, PlainValidator

from engine.core.effects import Task, later, procedure, tasks
from engine.core.errors import Refusal
from engine.core.names import listing
from engine.core.saved import Saved, decode, encode
from engine.core.tables import RollOn
from engine.core.turn import Command
from engine.settlement.buildings import open_finished
from engine.settlement.effects.injuries import Injure
from engine.settlement.effects.loot_lists import read_effects
from engine.settlement.pilots.pilots import bury, find_pilot
from engine.settlement.rules import Position, Turn
from engine.settlement.state import SETTLEMENT, Pilot, Severity, Stage
from engine.settlement.stats import change, change_pilot
from engine.settlement.steps.progress import end_step, enter_stage
from engine.settlement.steps.recap import figures
from engine.settlement.steps.stages import require_stage
from engine.settlement.systems.reporting import answers_text, check_answers
from engine.settlement.systems.triggers import at_moment

MAX_NEW_INJURIES = 5


class PilotReport(Saved):
    died: bool = False
    injuries: dict[Severity, int] = {}
    cards_left: int | None = None
    cards_lost: int = 0
    taint_gained: int = 0
    energy_left: int | None = None
    threads_severed: int = 0
    broken: list[int] = []
    """Equipment that broke, and carried supplies that were used up."""
    answers: dict[str, int] = {}


class MissionReport(Saved):
    success: bool = True
    boss: bool = False
    pilots: dict[int, PilotReport] = {}
    """Everyone who flew."""
    conscripts_died: int = 0
    loot: str = ""
    answers: dict[str, int] = {}
    """To the questions that packs ask about the whole crew."""


def uneventful(position: Position) -> MissionReport:
    """The crew that embarked, or the whole roster when none did, back safe from a success."""
    state = position.state
    crew = [pilot for pilot in state.settlement.active if pilot.flying or state.mission is None]
    return MissionReport(pilots={pilot.id: PilotReport() for pilot in crew})


def report_ranges(position: Position) -> dict[str, tuple[str, int]]:
    """The name and the largest value of each number in a pilot's report."""
    rules = position.rules
    return {
        "cards_left": ("Cards left at the end", rules.numbers.largest_deck),
        "cards_lost": ("Cards that stay lost", rules.pilot_stats["lost_cards"].max),
        "taint_gained": ("Taint gained", rules.pilot_stats["taint"].max),
        "energy_left": ("Energy left", rules.pilot_stats["energy"].max),
        "threads_severed": ("Threads severed", rules.pilot_stats["threads"].max),
    }


def check_report(position: Position, report: MissionReport) -> None:
    for pilot_id, entry in report.pilots.items():
        name = position.state.name_of(pilot_id)
        for key, (label, most) in report_ranges(position).items():
            value = getattr(entry, key)
            if value is not None and not 0 <= value <= most:
                raise Refusal(f"{label} must be from 0 to {most}, but is {value} for {name}.")
        if not all(0 <= count <= MAX_NEW_INJURIES for count in entry.injuries.values()):
            raise Refusal(f"A report can give {name} at most {MAX_NEW_INJURIES} injuries of each kind.")
        check_answers(position.rules, "pilot", entry.answers)
    check_answers(position.rules, "crew", report.answers)
    away = position.state.conscripts_away
    if not 0 <= report.conscripts_died <= away:
        raise Refusal(
            f"{away} conscripts went on this mission, so {report.conscripts_died} cannot have died."
        )
    read_effects(position.rules, report.loot)


def _read_report(given: object) -> MissionReport:
    return decode(encode(given), MissionReport)


class Return(Command):
    do: Literal["return"] = "return"
    log_group = "returns"
    report: Annotated[MissionReport, PlainValidator(_read_report), PlainSerializer(to_builtins)]

    def run(self, turn: Turn) -> None:
        turn.require_gm("report a mission")
        require_stage(turn, Stage.RETURN)
        state, report = turn.state, self.report
        crew = [find_pilot(turn, pilot_id) for pilot_id in report.pilots]
        check_report(turn, report)
        name = state.mission.name if state.mission else ""
        reward = state.mission.reward if state.mission and report.success else []
        state.this_phase.spoils += [*reward, *read_effects(turn.rules, report.loot)]
        state.begun = True
        state.this_phase.opening = state.this_phase.opening or figures(turn)

        outcome = "success" if report.success else "failure"
        turn.section(f"{name or 'The mission'}: {outcome}", tone="good" if report.success else "bad")
        turn.say(listing(pilot.name for pilot in crew) or "no pilots", "Flew")
        if report.boss:
            turn.say("A boss was defeated.")
        _note_answers(turn, report)
        change(turn, "missions", 1)
        expire_modifiers(turn, list(report.pilots))
        dead = [pilot for pilot in crew if report.pilots[pilot.id].died]
        for pilot in crew:
            turn.report.concerns(pilot.id)
            _break_gear(turn, pilot, report.pilots[pilot.id])
            if pilot not in dead:
                _come_home(turn, pilot, report, witnessed=bool(dead))
        for pilot in dead:
            bury(turn, pilot, "killed", name)
        change(turn, "population", -report.conscripts_died, "conscripts killed")
        close_mission(turn)
        turn.run(
            [
                *(later(mourn, subject=pilot.id) for pilot in dead),
                *at_moment(turn, "return", crew),
                later(enter_stage, Stage.SALVAGE),
            ]
        )


def _note_answers(turn: Turn, report: MissionReport) -> None:
    """Conditions can test them for the rest of the phase."""
    this_phase = turn.state.this_phase
    this_phase.mission_won, this_phase.boss_defeated = report.success, report.boss
    given = {SETTLEMENT: report.answers} | {key: entry.answers for key, entry in report.pilots.items()}
    this_phase.answers = {whose: dict(answers) for whose, answers in given.items() if any(answers.values())}
    for whose, answers in this_phase.answers.items():
        turn.say(answers_text(turn.rules, answers), turn.state.name_of(whose) or "The crew")


def expire_modifiers(turn: Turn, flew: list[int]) -> None:
    settlement = turn.state.settlement
    settlement.modifiers = [
        m for m in settlement.modifiers if m.until != "return" or m.pilot not in (None, *flew)
    ]


def close_mission(turn: Turn) -> None:
    for pilot in turn.state.settlement.pilots:
        pilot.deploy = None
    turn.state.mission, turn.state.conscripts_away = None, 0
    open_finished(turn)


def _break_gear(turn: Turn, pilot: Pilot, entry: PilotReport) -> None:
    settlement = turn.state.settlement
    for item in settlement.held_by(pilot.id):
        if item.id in entry.broken and item.kind == "supply":
            settlement.discard(item)
            turn.say(f"{pilot.name}'s {item.name} is used up.")
        elif item.id in entry.broken and item.kind == "equipment":
            settlement.alter(item, broken=True)
            turn.say(f"{pilot.name}'s {item.name} is broken.")


def _come_home(turn: Turn, pilot: Pilot, report: MissionReport, witnessed: bool) -> None:
    entry = report.pilots[pilot.id]
    pilot.flew = True
    pilot.survived = min(pilot.survived + 1, turn.rules.pilot_stats["survived"].max)
    if entry.cards_left is not None and entry.cards_left <= turn.rules.numbers.near_death_cards:
        pilot.grit_triggers.append("near_death")
        turn.say(f"{pilot.name} barely made it, with {entry.cards_left} of their cards left.")
    if witnessed:
        pilot.grit_triggers.append("witness")
    if report.boss:
        pilot.grit_triggers.append("boss")
    for severity, count in entry.injuries.items():
        turn.run(tasks([Injure(severity=severity)] * count, pilot.id))
    if entry.energy_left is not None:
        change_pilot(turn, pilot, "energy", entry.energy_left - pilot.energy)
    change_pilot(turn, pilot, "lost_cards", entry.cards_lost)
    change_pilot(turn, pilot, "threads", entry.threads_severed)
    change_pilot(turn, pilot, "taint", entry.taint_gained)


@procedure("mourn")
def mourn(turn: Turn, task: Task) -> list[Task]:
    grave = turn.state.settlement.grave(task.subject)
    assert grave is not None
    turn.section(f"{grave.name} is killed in action", f"Died {grave.date}.", tone="bad")
    triggered = at_moment(turn, "death", turn.state.settlement.active)
    return [*tasks(turn.rules.sequences["death"], grave.id), *triggered]


@procedure("destroy_gear")
def destroy_gear(turn: Turn, task: Task) -> None:
    settlement = turn.state.settlement
    lost = settlement.held_by(task.subject)
    settlement.items = [item for item in settlement.items if item.holder != task.subject]
    turn.say(listing(map(str, lost)) or "only what was on loan", "Destroyed")


@procedure("name_martyr")
def name_martyr(turn: Turn, task: Task) -> None:
    turn.state.settlement.inscribe(task.subject, martyr=True)


@procedure("honour")
def honour(turn: Turn, task: Task) -> None:
    turn.state.settlement.inscribe(task.subject, honoured=True)


class Salvage(Command):
    do: Literal["salvage"] = "salvage"
    log_group = "returns"

    def run(self, turn: Turn) -> None:
        require_stage(turn, Stage.SALVAGE)
        turn.run([Task(RollOn(table="salvage")), later(share_spoils), *end_step(Stage.UPKEEP)])


@procedure("break_siege")
def break_siege(turn: Turn, task: Task) -> None:
    """Only the settlement's side of it, since a forecast plays this with no domains."""
    turn.state.settlement.besieged = []
    turn.state.this_phase.siege_broken = True


@procedure("share_spoils")
def share_spoils(turn: Turn, task: Task) -> Iterator[Task]:
    spoils, turn.state.this_phase.spoils = turn.state.this_phase.spoils, []
    if spoils:
        turn.section("Reward and loot", tone="good")
        yield from tasks(spoils, source="spoils")

"""Step 6, second half: the crew, what the ignored offers cost, and the briefing."""

from collections.abc import Iterator
from typing import Literal

from engine.core.dice.odds import risk
from engine.core.effects import Task, later, procedure, tasks
from engine.core.errors import Refusal
from engine.core.names import counted, listing
from engine.core.questions import QUESTIONS, Option
from engine.core.report import Heading, Note
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.buildings import open_finished
from engine.settlement.costs import charged, shortfall
from engine.settlement.effects.basic import describe_with_odds
from engine.settlement.pages.sheets import dossier
from engine.settlement.pilots.gear import deck_problem
from engine.settlement.pilots.pilots import find_pilot, own_pilot
from engine.settlement.rules import Position, Turn
from engine.settlement.state import Offer, Pilot, Stage
from engine.settlement.stats import change
from engine.settlement.steps.offers import offer_lines
from engine.settlement.steps.progress import enter_stage, next_phase, step_checks
from engine.settlement.steps.stages import require_stage
from engine.settlement.systems.lines import list_lines
from engine.settlement.systems.triggers import at_moment


def able(position: Position) -> list[Pilot]:
    month = position.rules.numbers.days_per_phase
    return [pilot for pilot in position.state.settlement.active if pilot.downtime <= month]


def crew(position: Position) -> list[Pilot]:
    return [pilot for pilot in able(position) if pilot.flying]


def crew_needed(position: Position) -> int:
    mission = position.state.mission
    return min(mission.crew, len(able(position))) if mission else 0


@QUESTIONS.register("deploy")
def _deployments(position: Position, prompt: Prompt) -> Iterator[Option]:
    pilot = find_pilot(position, prompt.subject)
    problem = deck_problem(position, pilot)
    bargain = position.rules.bargains[pilot.bargain] if pilot.bargain else None

    def choosing(choice: str) -> list[Task]:
        return [later(deploy, choice, subject=pilot.id)]

    if bargain and (toll := bargain.toll):
        paid = Option("fly", f"Fly with {toll.label}", choosing("fly"), blocked=problem)
        yield charged(position, paid, toll.cost, pay_now=False)
        detail = describe_with_odds(toll.effects, position.rules)
        yield Option("unpaid", f"Fly without {toll.label}", choosing("unpaid"), detail, problem)
    else:
        before = bargain.before_mission if bargain else []
        yield Option("fly", "Fly", choosing("fly"), risk(position, before, pilot.id), problem)
    yield Option("stay", "Stay home", choosing("stay"))


@procedure("deploy")
def deploy(turn: Turn, task: Task, choice: Literal["fly", "unpaid", "stay"]) -> None:
    pilot = find_pilot(turn, task.subject)
    pilot.deploy = choice
    turn.say(f"{pilot.name} {'climbs into the Casket' if pilot.flying else 'keeps to the walls'}.")


def sync_prompts(turn: Turn) -> None:
    """Ask about each able pilot who has not answered, and embark after the last answer if all is well."""
    state = turn.state
    if state.stage is not Stage.DEPLOY or state.blocker or state.mission is None:
        return
    undecided = [pilot.id for pilot in able(turn) if pilot.deploy is None]
    for pilot_id in state.keep_prompts("deploy", "subject", undecided):
        pilot = find_pilot(turn, pilot_id)
        title = f"{pilot.name}'s orders"
        turn.ask("deploy", title, asks="seat", seat=pilot.seat, subject=pilot.id, default="stay")
    if not undecided and crew(turn) and not crew_problem(turn) and not _undefended(turn):
        _set_out(turn)


class Reconsider(Command):
    """Take back a pilot's answer on deploying, so that it is asked again."""

    do: Literal["reconsider"] = "reconsider"
    log_group = "answers"
    pilot: int

    def run(self, turn: Turn) -> None:
        require_stage(turn, Stage.DEPLOY)
        pilot = own_pilot(turn, self.pilot)
        if pilot.deploy is None:
            raise Refusal(f"{pilot.name} has not answered yet.")
        pilot.deploy = None
        turn.section(f"{pilot.name} is undecided again")


def crew_problem(position: Position) -> str:
    """Why the crew as it stands cannot leave."""
    mission, flying, needed = position.state.mission, crew(position), crew_needed(position)
    if mission and len(flying) < needed:
        return (
            f"{mission.name} needs {counted(needed, 'pilot')}, and has {len(flying)}. "
            "With /mission an answer can be changed, or the GM can take the offers back."
        )
    if not flying and not position.state.settlement.conscripts:
        return "Nobody can fly. Add a pilot, or the GM can take the offers back with /mission, to stay home."
    problems = filter(None, (deck_problem(position, pilot) for pilot in flying))
    return next((f"{problem}. Use /gear." for problem in problems), "")


def _undefended(position: Position) -> bool:
    mission = position.state.mission
    return mission is not None and mission.needs_everyone and len(crew(position)) < len(able(position))


class Embark(Command):
    """The GM sends the crew out without waiting for every answer, or in spite of a warning."""

    do: Literal["embark"] = "embark"
    log_group = "missions"

    def run(self, turn: Turn) -> None:
        turn.require_gm("send the crew out")
        require_stage(turn, Stage.DEPLOY)
        turn.forbid(crew_problem(turn))
        if silent := listing((pilot.name for pilot in able(turn) if pilot.deploy is None), most=8):
            turn.confirm(f"No answer yet for {silent}. They will stay home.")
        if _undefended(turn):
            turn.confirm("Not every able pilot is flying, so the mission's consequence still strikes.")
        _set_out(turn)


def _set_out(turn: Turn) -> None:
    state, mission, flying = turn.state, turn.state.mission, crew(turn)
    assert mission is not None
    ignored = [offer for offer in state.offers if offer.id != mission.id or _undefended(turn)]
    state.drop_prompts("deploy")
    leaving = {pilot.id for pilot in flying}
    for pilot in state.settlement.pilots:
        pilot.deploy = pilot.deploy if pilot.id in leaving else "stay"
    turn.run(
        [
            *_close_offers(turn, ignored),
            *step_checks(),
            *(later(prepare_pilot, subject=pilot.id) for pilot in flying),
            *at_moment(turn, "embark", flying),
            later(next_phase),
            later(brief),
            later(enter_stage, Stage.RETURN),
        ]
    )


def _close_offers(turn: Turn, ignored: list[Offer]) -> list[Task]:
    """Clear the offers before their consequences strike, since those can make the next phase's."""
    turn.state.offers, turn.state.this_phase.offers_closed = [], True
    due = []
    for offer in ignored:
        if offer.consequence:
            due += [later(name_ignored, offer.name), *tasks(offer.consequence, source=f"ignored {offer.id}")]
    return due


@procedure("name_ignored")
def name_ignored(turn: Turn, task: Task, name: str) -> None:
    turn.section(f"Ignored: {name}", tone="bad")


@procedure("prepare_pilot")
def prepare_pilot(turn: Turn, task: Task) -> list[Task]:
    """Apply what a bargain asks before each mission."""
    pilot = turn.state.settlement.pilot(task.subject)
    if pilot is None or pilot.bargain is None:
        return []
    bargain = turn.rules.bargains[pilot.bargain]
    effects, toll = list(bargain.before_mission), bargain.toll
    if effects or toll:
        turn.section(f"{pilot.name}: {bargain.name}")
    if toll and pilot.deploy == "fly" and not shortfall(turn, toll.cost):
        for key, amount in toll.cost.items():
            change(turn, key, -amount, toll.label, chosen=True)
    elif toll:
        effects += toll.effects
    return tasks(effects, pilot.id)


@procedure("brief")
def brief(turn: Turn, task: Task) -> None:
    state, settlement, rules = turn.state, turn.state.settlement, turn.rules
    assert state.mission is not None
    state.conscripts_away, settlement.conscripts = settlement.conscripts, 0
    if not turn.narrated:
        return
    turn.section(f"Briefing for mission {settlement.missions + 1}", "The gate shuts behind them.", "neutral")
    turn.add(*offer_lines(turn, state.mission, stakes=False))
    shared = [Note(m.text, m.name) for m in settlement.modifiers if m.pilot is None and m.until == "return"]
    shared += list_lines(rules, settlement)
    if state.mission.faction in settlement.tactics:
        shared.append(Note(rules.factions[state.mission.faction].tactic, "Tactic"))
    if state.conscripts_away:
        text = f"{state.conscripts_away}, each with {rules.numbers.conscript_hp} HP and no abilities"
        shared.append(Note(text, "Conscripts"))
    if shared:
        turn.add(Heading("For the whole crew"), *shared)
    for pilot in [pilot for pilot in settlement.pilots if pilot.flying]:
        turn.add(Heading(pilot.name), *dossier(turn, pilot))


@procedure("stay_home")
def stay_home(turn: Turn, task: Task) -> list[Task]:
    ignored = _close_offers(turn, turn.state.offers)
    return [*ignored, *step_checks(), later(next_phase), later(skip_return)]


@procedure("skip_return")
def skip_return(turn: Turn, task: Task) -> None:
    turn.section("A month behind the walls")
    turn.say(f"With no mission to return from, phase {turn.state.phase} begins at Step 2.")
    open_finished(turn)
    turn.state.stage = Stage.UPKEEP

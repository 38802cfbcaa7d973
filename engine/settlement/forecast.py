"""Looking ahead: the next accounts exactly, and many possible futures through the real engine."""

from dataclasses import dataclass, field

from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.questions import Option, each_option, leaders, resolve
from engine.core.saved import copied
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.autoplay import EVERY_WARNING, GM
from engine.settlement.buildings import construction, open_finished
from engine.settlement.costs import charged
from engine.settlement.rules import Position, SettlementRules, Turn
from engine.settlement.state import SettlementState, Stage
from engine.settlement.steps.embark import Embark, able
from engine.settlement.steps.flow import ONE_PRESS, MoveOn, Skip, sync_prompts
from engine.settlement.steps.mission_report import Return, uneventful
from engine.settlement.steps.offers import GenerateOffers
from engine.settlement.steps.progress import collapse_cause
from engine.settlement.steps.upkeep import Budget, budget
from engine.settlement.systems.figures import added, figure
from engine.settlement.systems.prices import repriced
from engine.settlement.systems.triggers import run_crossings

FUTURES = 1000
PHASES = 5
SUCCESS_PERCENT = 70


def _scratch(state: SettlementState, rules: SettlementRules, seed: bytes = b"") -> Turn:
    return Turn(state, rules, Dice(seed), GM, EVERY_WARNING, narrated=False)


def as_the_table_knows_it(state: SettlementState) -> SettlementState:
    """The settlement's part of a campaign, without the offers that the GM is still drafting."""
    known = SettlementState(**{name: getattr(state, name) for name in SettlementState.__struct_fields__})
    if state.stage not in (Stage.VOTE, Stage.DEPLOY):
        known.offers = [offer for offer in state.offers if offer.needs_everyone]
    return known


def with_building(state: SettlementState, rules: SettlementRules, key: str) -> SettlementState:
    """A copy in which the building has just been paid for and begun."""
    turn = _scratch(copied(state), rules)
    option = next(option for option in construction(turn) if option.key == key)
    option = repriced(turn, "build", None, charged(turn, option, rules.actions["build"].cost))
    if option.blocked:
        raise Refusal(f"{option.label}: {option.blocked}.")
    turn.run(option.tasks)
    return turn.state


def next_budget(position: Position, once_built: bool = False) -> tuple[int, Budget]:
    """The phase and accounts of the next Step 2, or of the first with every building open."""
    state = copied(position.state)
    pending = state.stage in (Stage.RETURN, Stage.SALVAGE) or (
        state.stage is Stage.UPKEEP and not state.blocker
    )
    settlement = state.settlement
    state.phase = max([state.phase + (not pending), *(settlement.rising.values() if once_built else ())])
    settlement.drop_modifiers_before(state.phase)
    turn = _scratch(state, position.rules)
    open_finished(turn)
    return state.phase, budget(turn)


@dataclass(slots=True)
class Future:
    credits: list[int] = field(default_factory=list)
    """Now, then at the end of each phase."""
    population: list[int] = field(default_factory=list)
    debt: bool = False
    bankrupt: bool = False
    collapsed: bool = False
    figures: dict[str, int] = field(default_factory=dict)
    """Those that packs add to the settlement, at the end."""


def _decision(turn: Turn, prompt: Prompt) -> Option:
    """A vote that is under way goes to its leader. Otherwise the table is thrifty, and answers threats."""
    if not prompt.votes and prompt.default:
        return next(option for option in each_option(turn, prompt) if option.key == prompt.default)
    ahead = {option.key: option for option in leaders(prompt, each_option(turn, prompt))}
    preferred = []
    if prompt.kind == "mission":
        offers = sorted(
            turn.state.offers, key=lambda offer: (not offer.needs_everyone, not offer.consequence)
        )
        preferred = [str(offer.id) for offer in offers] if able(turn) else ["home"]
    elif prompt.kind == "measure":
        preferred = [choice.key for choice in reversed(turn.rules.desperate_measures)]
    elif prompt.kind == "ruin":
        preferred = [turn.pick("ruin", list(ahead))]
    return next(ahead[key] for key in (*preferred, *ahead) if key in ahead)


def _next_command(turn: Turn) -> Command:
    state = turn.state
    if state.stage is Stage.RETURN:
        report = uneventful(turn)
        report.success = turn.pick("success", range(100)) < SUCCESS_PERCENT
        return Return(report=report)
    if state.stage is Stage.DEPLOY:
        # Everyone flies, with whatever deck they have.
        for pilot in able(turn):
            pilot.deploy = "fly"
        turn.overriding = True
        return Embark()
    if state.stage is Stage.MONTH:
        # The domains are no part of a forecast.
        return Skip()
    return GenerateOffers() if state.stage is Stage.OFFERS else ONE_PRESS.get(state.stage) or MoveOn()


def live_out(start: SettlementState, rules: SettlementRules, seed: bytes) -> Future:
    """One future of a state. The seed is never the campaign's."""
    turn = _scratch(copied(start), rules, seed)
    state, settlement = turn.state, turn.state.settlement
    for waiting in state.prompts:
        waiting.real_dice = False
    future = Future([settlement.credits], [settlement.population])
    # A phase whose upkeep is behind it is finished first, and is not one of the five.
    first = state.phase + (state.stage not in (Stage.RETURN, Stage.SALVAGE, Stage.UPKEEP))
    while len(future.credits) <= PHASES:
        if state.stage is Stage.ENDED:
            future.collapsed = bool(collapse_cause(turn))
        else:
            phase, accounts = state.phase, state.this_phase
            if prompt := state.blocker:
                resolve(turn, prompt, _decision(turn, prompt))
            else:
                _next_command(turn).run(turn)
            run_crossings(turn)
            if state.stage is Stage.BARGAINS:
                state.drop_prompts("bargain")
                sync_prompts(turn)
            future.debt |= accounts.debt_found and phase >= first
            future.bankrupt |= accounts.measure_taken and phase >= first
            if state.phase == phase or phase < first:
                continue
        future.credits.append(settlement.credits)
        future.population.append(settlement.population)
    future.figures = {key: figure(rules, settlement, key) for key in added(rules.stats)}
    return future

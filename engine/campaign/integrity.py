"""Checking a state that came from outside, whichever rulebooks it plays."""

from collections.abc import Collection

from engine.campaign.rulebook import rulebook_of
from engine.campaign.state import Position, State
from engine.core import turn
from engine.core.content import undefined
from engine.core.dice.rolling import Dice
from engine.core.names import tidy
from engine.core.report import Actor
from engine.core.saved import copied
from engine.domains import integrity as domains
from engine.domains.content import catalogues as domain_catalogues
from engine.domains.month.resolution import leave_to_doctrine, resolve_month, resume_month
from engine.settlement import integrity as settlement
from engine.settlement.content import catalogues


def tidy_names(state: State) -> None:
    """Those that are always typed. Any other may be a pack's words, and is kept as it is."""
    if home := state.home:
        home.name = tidy(home.name)
        for pilot in home.pilots:
            pilot.name = tidy(pilot.name)
    if world := state.domains:
        world.name = tidy(world.name)


def first_problem(position: Position, seats: Collection[int] | None) -> str:
    state = position.state
    if state.home is None and (state.domains is None or state.prompts or state.phase != state.domains.month):
        return "it has no settlement, and no world that could stand without one"
    if state.domains is None and state.orders:
        return "it has orders but no domains"
    return next(rulebook_of(state, position.rules).problems(seats), "")


def still_needed(position: Position) -> bool:
    """Whether the state owns or names anything that these rules do not define."""
    state, rules = position.state, position.rules
    if home := state.home:
        items = [*(item.key for item in home.items), *(key for pilot in home.pilots for key in pilot.loans)]
        named = [
            *settlement.references(position),
            *(("items", key) for key in items),
            *(each for effect in settlement.promised(state) for each in effect.references()),
        ]
        if any(key for _, key in undefined(named, catalogues(rules))):
            return True
    in_world = domains.references(turn.Position(state, rules.domains)) if state.domains else ()
    return any(undefined(in_world, domain_catalogues(rules.domains)))


def try_a_month(position: Position) -> None:
    """Resolve a month on a copy, to raise now whatever its orders would raise then."""
    if position.state.domains:
        state = copied(position.state)
        trial = turn.Turn(state, position.rules.domains, Dice(b"trial"), Actor(gm=True))
        if not state.world.battles:
            resolve_month(trial)
        if state.world.battles:
            leave_to_doctrine(state.world)
            resume_month(trial)

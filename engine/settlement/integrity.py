"""Checking a state that came from outside, before anything relies on it."""

from collections import Counter
from collections.abc import Collection, Iterator

from engine.core.content import effects_in, unknown_names
from engine.core.effects import Effect
from engine.core.names import NAME_LIMIT
from engine.settlement.content import catalogues
from engine.settlement.pilots.pilots import MAX_PILOTS, MAX_PLAYERS
from engine.settlement.rules import Position
from engine.settlement.state import Pilot, Settlement, SettlementState, Stage
from engine.settlement.systems.figures import figure
from engine.settlement.systems.integrity import misfits, named_by_sheets

MAX_PHASE = 10**12
_COUNTED = ("solvent_phases", "debt_charged", "veteran", "survived", "conscripts", "downtime")
"""The rules count these themselves, from 0 and whatever their range is."""


def problems(position: Position, seats: Collection[int] | None) -> Iterator[str]:
    """Each way in which the state could not have come from play under these rules.

    It may hold a state only to limits that play keeps too.
    `seats` is given for a state that was read from a file.
    """
    state, settlement, rules = position.state, position.state.settlement, position.rules
    if len(settlement.pilots) > MAX_PILOTS or len(state.players) > MAX_PLAYERS:
        yield f"it has more than {MAX_PILOTS} pilots or {MAX_PLAYERS} players"
    sheets: list[Settlement | Pilot] = [settlement, *settlement.pilots]
    for sheet in sheets:
        stats = rules.stats if sheet is settlement else rules.pilot_stats
        # A removed pack's figures are held to their range too.
        stats = stats | {key: stats[key] for key in sheet.figures if key in stats}
        if not 0 < len(sheet.name) <= NAME_LIMIT:
            yield f"the name “{sheet.name[:NAME_LIMIT]}” is empty or too long"
        for key, stat in stats.items():
            value = figure(rules, sheet, key)
            if not stat.min <= value <= stat.max and not (key in _COUNTED and 0 <= value < MAX_PHASE):
                yield f"{sheet.name}'s {stat.name} is {value}, outside {stat.min} to {stat.max}"
    yield from unknown_names(references(position), catalogues(rules))
    yield from misfits(position)
    people = [pilot.id for pilot in settlement.pilots] + [grave.id for grave in settlement.graves]
    ids = Counter(people + [item.id for item in settlement.items] + [prompt.id for prompt in state.prompts])
    if any(times > 1 or not 0 < each <= state.last_id for each, times in ids.items()):
        yield "two things share an id, or an id was never issued"
    if not {item.holder for item in settlement.items} <= {None, *people}:
        yield "an item is held by a pilot who does not exist"
    named = {*state.players, *(pilot.seat for pilot in settlement.pilots)}
    named |= {seat for prompt in state.prompts for seat in (prompt.seat, *prompt.votes) if seat is not None}
    if seats is not None and not named <= set(seats):
        yield "it names a seat that is not in its list of seats"
    if not 0 <= state.phase < MAX_PHASE or not 0 <= state.last_id < 10**9:
        yield "its phase or its last id is out of range"
    if state.stage is Stage.DEPLOY and state.mission is None:
        yield "it is choosing a crew but has no mission"


def references(position: Position) -> Iterator[tuple[str, str]]:
    state, settlement = position.state, position.state.settlement
    yield from (("buildings", key) for key in (*settlement.buildings, *settlement.rising))
    yield from (("milestones", key) for key in settlement.milestones)
    yield from (("factions", key) for key in (settlement.faction, *settlement.tactics))
    for pilot in settlement.pilots:
        yield "factions", pilot.faction
        if pilot.bargain:
            yield "bargains", pilot.bargain
    for offer in filter(None, (*state.offers, state.mission)):
        yield from (
            ("mission_types", offer.type),
            ("difficulties", offer.difficulty),
            ("factions", offer.faction),
        )
    yield from named_by_sheets(settlement)
    for effect in promised(state):
        # An item that has left the tables is still handed over, as a plain supply.
        yield from (reference for reference in effect.references() if reference[0] != "items")


def promised(state: SettlementState) -> Iterator[Effect]:
    """Every effect that is waiting to happen."""
    return effects_in(
        [state.offers, state.mission, state.this_phase, state.prompts, state.settlement.delayed_effects]
    )

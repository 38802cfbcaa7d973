"""Whole campaigns, played through the real engine by simulated people."""

from collections.abc import Iterator
from contextlib import suppress

from engine.campaign.play import play
from engine.campaign.state import Books, Rulebooks, State
from engine.core.dice import Dice
from engine.core.errors import Refusal
from engine.core.report import Actor, Report
from engine.core.turn import Command, Position
from engine.domains.autoplay import AutoRuler
from engine.domains.founding import FoundDomain, FoundWorld
from engine.domains.ordering import SetReady
from engine.domains.resolution import ResolveMonth
from engine.domains.steward import CallSteward
from engine.settlement.autoplay import EVERY_WARNING, GM, play_out
from engine.settlement.founding import blank

RULERS = {2: "Ashvale", 3: "Brindle", 4: "Carrow"}


def simulate_domains(
    rules: Rulebooks, seed: int, months: int, careful: bool = True
) -> Iterator[tuple[State, Report]]:
    """Three rulers, and one domain that the GM leaves to its steward."""
    state, ruler, dice_seed = State(), AutoRuler(seed, careful), f"dice {seed}".encode()[:64]

    def played(actor: Actor, command: Command) -> tuple[State, Report]:
        return state, play(state, command, Dice(dice_seed), rules, actor, EVERY_WARNING)

    yield played(GM, FoundWorld(name="The Marches", seed=seed))
    for seat, name in RULERS.items():
        yield played(Actor(seat), FoundDomain(name=name, seat=seat))
    for _ in range(months):
        for seat in RULERS:
            key = state.world.ruled_by(seat)[0].id
            for command in ruler.month(Position(state, rules.domains), key, sites_too=not careful):
                if isinstance(command, SetReady):
                    with suppress(Refusal):
                        yield played(Actor(seat), CallSteward(domain=key))
                yield played(Actor(seat), command)
        yield played(GM, ResolveMonth())


def simulate(rules: Rulebooks, seed: int, phases: int, books: Books) -> Iterator[tuple[State, Report]]:
    if books == "domains":
        return simulate_domains(rules, seed, phases)
    state = State(settlement=blank(rules).settlement)
    return ((state, report) for _, report in play_out(state, rules, seed, phases))

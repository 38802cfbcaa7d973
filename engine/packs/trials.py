"""Many simulated campaigns under a set of packs, to try a house rule before using it."""

from statistics import fmean, stdev
from typing import NamedTuple

from engine.campaign.autoplay import simulate
from engine.campaign.state import RulebookChoice, State
from engine.packs.library import compiled


class Run(NamedTuple):
    treasury: list[float]
    """At the end of each phase. A campaign that has ended keeps its last figures."""
    population: list[float]
    in_debt: list[float]
    collapsed: list[float]


def _figures(state: State) -> tuple[float, float, float, float]:
    if state.home:
        return state.home.credits, state.home.population, state.home.credits < 0, bool(state.ending)
    played = [domain for domain in state.world.domains.values() if domain.rulers]
    unpaid = fmean(any(person.unpaid for person in domain.people) for domain in played)
    return fmean(d.gp for d in played), fmean(d.population for d in played), unpaid, False


def play_run(texts: tuple[str, ...], rulebook_choice: RulebookChoice, phases: int, seed: int) -> Run:
    ends: list[tuple[float, ...]] = []
    for state, _ in simulate(compiled(texts), seed, phases, rulebook_choice):
        if state.phase > len(ends) + 1:
            ends.append(_figures(state))
    ends += [_figures(state)] * (phases - len(ends))
    return Run(*map(list, zip(*ends[:phases], strict=True)))


class Summary(NamedTuple):
    treasury: tuple[float, float]
    """The final mean, and twice its standard error."""
    population: tuple[float, float]
    ever_in_debt: float
    collapsed: float


def summarise(runs: list[Run]) -> Summary:
    def final(paths: list[list[float]]) -> tuple[float, float]:
        ends = [path[-1] for path in paths]
        return fmean(ends), 2 * stdev(ends) / len(ends) ** 0.5 if ends[1:] else 0

    return Summary(
        final([run.treasury for run in runs]),
        final([run.population for run in runs]),
        fmean(any(run.in_debt) for run in runs),
        fmean(run.collapsed[-1] for run in runs),
    )

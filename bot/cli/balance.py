"""`keeper simulate` over many runs: the figures, and their chart."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean
from typing import Any

from bot.views.settlement.forecast import banded
from engine.campaign.state import RulebookChoice
from engine.core.dice.odds import percent
from engine.packs.trials import Run, play_run, summarise

Results = dict[str, list[Run]]


def play_all(
    plans: dict[str, tuple[str, ...]],
    rulebook_choice: RulebookChoice,
    phases: int,
    seeds: range,
    progress: Callable[[int], None],
) -> Results:
    """Every plan gets the same seeds, so that a comparison shows the rules and not the luck."""
    results: Results = {name: [] for name in plans}
    with ProcessPoolExecutor() as pool:
        for name, texts in plans.items():
            for run in pool.map(
                partial(play_run, texts, rulebook_choice, phases), seeds, chunksize=1 + len(seeds) // 200
            ):
                results[name].append(run)
                progress(1)
    return results


def report(results: Results, rulebook_choice: RulebookChoice) -> Iterator[str]:
    summaries = [summarise(runs) for runs in results.values()]
    debt = "Ever unpaid" if rulebook_choice == "domains" else "Ever in debt"
    rows = {
        "": list(results),
        "Final treasury": [f"{mean:,.0f} ± {error:,.0f}" for mean, error in (s.treasury for s in summaries)],
        "Final population": [
            f"{mean:,.1f} ± {error:,.1f}" for mean, error in (s.population for s in summaries)
        ],
        debt: [percent(each.ever_in_debt) for each in summaries],
        "Collapsed": [percent(each.collapsed) for each in summaries],
    }
    for label, (usual, *others) in (
        ("Final treasury", [s.treasury for s in summaries]),
        ("Final population", [s.population for s in summaries]),
    ):
        rows[label] += [f"{(mean - usual[0]) / abs(usual[0]):+.1%}" for mean, _ in others if usual[0]]
    yield from (f"{label:18}{''.join(f'{cell:>18}' for cell in cells)}" for label, cells in rows.items())
    yield "\nFigures are means, ± two standard errors. Debt is counted at the end of a phase."


def chart(results: Results, rulebook_choice: RulebookChoice) -> dict[str, Any]:
    def shares(key: str) -> list[dict[str, Any]]:
        paths = {name: [getattr(run, key) for run in runs] for name, runs in results.items()}
        return [
            {"name": name, "line": [100 * fmean(each) for each in zip(*runs, strict=True)]}
            for name, runs in paths.items()
        ]

    def bands(key: str) -> list[dict[str, Any]]:
        # A band needs two runs, so a lone one counts twice.
        return [
            banded(name, [getattr(run, key) for run in (runs * 2 if len(runs) == 1 else runs)])
            for name, runs in results.items()
        ]

    panels = [
        {"title": "Treasury (median, 8 in 10)", "series": bands("treasury")},
        {"title": "Population", "series": bands("population")},
        {"title": "Unpaid, %" if rulebook_choice == "domains" else "In debt, %", "series": shares("in_debt")},
        {"title": "Collapsed, %", "series": shares("collapsed")},
    ]
    phases = len(next(iter(results.values()))[0].treasury)
    return {
        "x": list(range(1, phases + 1)),
        "x_label": "End of month" if rulebook_choice == "domains" else "End of phase",
        "panels": panels,
    }

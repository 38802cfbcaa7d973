"""A domain's figures month by month, read back from its reports."""

from collections.abc import Iterable

from engine.core.report import Actor, Changed, Report
from engine.domains.planning.sight import Sight
from engine.domains.state import FIGURES


def monthly_figures(sight: Sight, viewer: Actor, reports: Iterable[Report]) -> dict[int, dict[str, float]]:
    """Its gp, population and Trouble at the end of each month. `reports` come oldest first."""
    months: dict[int, dict[str, float]] = {}
    latest: dict[str, float] = {}
    first: dict[str, float] = {}
    for report in reports:
        for line in (line for s in report.sections if viewer.may_see(s.audience) for line in s.lines):
            if isinstance(line, Changed) and line.subject == sight.own.id and line.stat in FIGURES:
                first.setdefault(line.stat, line.before)
                latest[line.stat] = line.after
        if report.month and report.month < sight.month:
            months[report.month] = dict(latest)
    # A figure that had not moved yet was what its first change found it to be.
    unmoved = {key: sight.own.amount(key) for key in FIGURES} | first
    return {month: unmoved | figures for month, figures in sorted(months.items())}

"""A simulated campaign as plain text."""

from collections.abc import Iterator

from engine.core.report import ONLOOKER, Heading, Section
from engine.settlement.autoplay import simulate
from engine.settlement.rules import Position, Rules
from engine.settlement.sheets import memorial_sheet, settlement_sheet


def plain(section: Section) -> Iterator[str]:
    yield section.title
    if section.flavour:
        yield f"  {section.flavour}"
    for line in section.lines:
        yield f"  [{line}]" if isinstance(line, Heading) else f"  {line}"


def narrate(rules: Rules, seed: int, phases: int) -> Iterator[str]:
    announced, phase = 0, 1
    for state, report in simulate(rules, seed, phases):
        if phase != announced:
            yield f"\n=== Phase {phase} ===\n"
        announced, phase = phase, state.phase
        for section in report.seen_by(ONLOOKER):
            yield from plain(section)
    yield f"\n=== After phase {announced} ===\n"
    yield from plain(settlement_sheet(Position(state, rules)))
    yield from plain(memorial_sheet(Position(state, rules)))

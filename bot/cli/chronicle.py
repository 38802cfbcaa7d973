"""A simulated campaign as plain text."""

from collections.abc import Iterator

from engine.campaign.autoplay import simulate
from engine.campaign.rulebook import rulebook_of
from engine.campaign.state import CampaignRules, RulebookChoice
from engine.core.report import ONLOOKER, Actor, Heading, Section


def plain(section: Section) -> Iterator[str]:
    yield section.title
    if section.flavour:
        yield f"  {section.flavour}"
    for line in section.lines:
        yield f"  [{line}]" if isinstance(line, Heading) else f"  {line}"


def narrate(
    rules: CampaignRules, seed: int, phases: int, rulebook_choice: RulebookChoice = "settlement"
) -> Iterator[str]:
    announced, phase = 0, 1
    # The domains' story is in their secret reports, so it is told as the GM would read it.
    reader = ONLOOKER if rulebook_choice == "settlement" else Actor(gm=True)
    for state, report in simulate(rules, seed, phases, rulebook_choice):
        if phase != announced:
            yield f"\n=== {state.period.title()} {phase} ===\n"
        announced, phase = phase, state.phase
        for section in report.seen_by(reader):
            yield from plain(section)
    yield f"\n=== After {state.period} {announced} ===\n"
    for sheet in rulebook_of(state, rules).sheets(reader):
        yield from plain(sheet)

"""The journal, three ways: who did what, the treasury line by line, and the dice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import accumulate

from bot.campaigns.formats.saving import read_report
from bot.campaigns.snapshot import Snapshot
from bot.store.rows import Entry
from bot.views.common.embeds import card, rendered
from bot.views.common.results import title_of, who_acted
from bot.views.common.screen import Row, Screen, button, choice, route, select
from bot.views.common.status import period
from bot.views.common.text import clip, escape, width
from bot.views.rulebooks import JOINED, Treasury, views_of
from engine.core.names import number, signed
from engine.core.report import Actor, Changed, Heading, Line, LogGroup, Note, Report, Rolled, Section
from engine.core.turn import Command

PAGE_ENTRIES = 6
ENTRY_TEXT = 560
TALLY_ROWS = 10

GROUPS: dict[LogGroup, str] = {
    "returns": "Returns and salvage",
    "upkeep": "Upkeep",
    "events": "Events and stories",
    "actions": "Actions",
    "gear": "Gear",
    "care": "Pilot care",
    "answers": "Votes and answers",
    "missions": "Missions",
    "months": "Months",
    "orders": "Orders",
    "affairs": "Affairs of state",
    "roster": "Roster and seats",
    "rulings": "GM rulings",
    "deadlines": "Deadlines",
    "undo": "Undo",
}
"""A posted button holds one by its place here, so add only at the end."""
GROUP_OF: dict[str, LogGroup] = {
    **{tag: command.log_group for tag, command in Command.kinds.items()},
    # These entries come from no command of the engine.
    "seat": "roster",
    "setting": "rulings",
    "roll": "rulings",
    "reminder": "deadlines",
    "undo": "undo",
}
"""By an entry's kind."""


def groups_in(campaign: Snapshot | None) -> dict[LogGroup, str]:
    """Without those of a rulebook that the campaign does not play."""
    unplayed = set(JOINED.log_groups).difference(views_of(campaign).log_groups if campaign else ())
    return {group: name for group, name in GROUPS.items() if group not in unplayed}


def kinds_in(group: LogGroup) -> tuple[str, ...]:
    return tuple(kind for kind in GROUP_OF if GROUP_OF[kind] == group)


def visible(report: Report, viewer: Actor) -> list[Section]:
    """The quiet sections too, which the log shows although they were never announced."""
    return [section for section in report.sections if viewer.may_see(section.audience)]


def byline(campaign: Snapshot, entry: Entry, report: Report) -> str:
    if report.month and (command := Command.kinds.get(entry.kind)) and command.anonymous:
        # The last choice of a battle brings the month's public news, and who fought is a secret.
        return f"{period(campaign, entry.phase)} · a commander"
    return f"{period(campaign, entry.phase)} · {who_acted(campaign, report, entry.seat)}"


def _pager(page: int, more: bool, turn_to: Callable[[int], str]) -> Row:
    if not page and not more:
        return []
    return [
        button("Newer", turn_to(page - 1), disabled=not page),
        button("Older", turn_to(page + 1), disabled=not more),
    ]


def _brief(campaign: Snapshot, entry: Entry, sections: list[Section]) -> tuple[list[str], bool]:
    """An entry's first lines after its first title, and whether that leaves anything out."""
    lines, whole = [], True
    for index, section in enumerate(sections):
        if index:
            lines.append(f"**{clip(escape(title_of(campaign, section)), 150)}**")
        if section.flavour and GROUP_OF.get(entry.kind) == "rulings":
            lines.append(f"*{escape(section.flavour)}*")
        # Under headings are lists, such as a briefing. The log keeps to the dice and the changes.
        listed = any(isinstance(line, Heading) for line in section.lines)
        whole &= not listed
        shown = (line for line in section.lines if not listed or isinstance(line, Rolled | Changed))
        lines += [text for line in shown for text in rendered(line)]
    fitting = sum(used <= ENTRY_TEXT for used in accumulate(width(line) + 1 for line in lines))
    return lines[:fitting], whole and fitting == len(lines)


def entries_page(
    campaign: Snapshot, viewer: Actor, entries: list[Entry], page: int, turn_to: Callable[[int], str]
) -> Screen:
    """`entries` holds one more than a page when there is a next one."""
    embeds, shortened = [], {}
    for entry in entries[:PAGE_ENTRIES]:
        report = read_report(entry.report)
        sections, who = visible(report, viewer), byline(campaign, entry, report)
        title, (lines, whole) = title_of(campaign, sections[0]), _brief(campaign, entry, sections)
        embed = card("", tone="neutral" if entry.undone else sections[0].mood)
        shown = clip(escape(title), 150)
        embed.title = f"↩️ Undone: ~~{shown}~~" if entry.undone else f"{embed.title}{shown}"
        embed.description = "\n".join(lines if whole else [*lines, "…"]) or None
        embed.timestamp = datetime.fromtimestamp(entry.at, UTC)
        embeds.append(embed.set_footer(text=clip(who, 120)))
        if not whole:
            shortened[entry.at] = choice(title, entry.at, who)
    rows = [
        select("Show one in full…", route(campaign, "log_entry"), list(shortened.values())),
        _pager(page, len(entries) > PAGE_ENTRIES, turn_to),
    ]
    return Screen(embeds or [card("The log", "Nothing matches.")], rows)


def _money_moves(treasury: Treasury, sections: list[Section]) -> Iterator[tuple[str, Changed]]:
    """Each change to the treasury with its title. What a domain carries over is shown by its own accounts."""
    changes = [(s.title, line) for s in sections for line in s.lines if isinstance(line, Changed)]
    own = [each for each in changes if (each[1].stat, each[1].subject) == treasury.carried_from]
    for title, line in changes:
        if line.stat != treasury.stat:
            continue
        if own and (own[0][1].before, own[-1][1].after) == (line.before, line.after):
            yield from own
            own = []
        else:
            yield title, line


def _purpose(title: str, why: str) -> str:
    if why.casefold() in title.casefold().split():
        return why.capitalize()
    return f"{title}, {why}" if why else title


def ledger_page(
    campaign: Snapshot, viewer: Actor, entries: list[Entry], page: int, turn_to: Callable[[int], str]
) -> Screen:
    treasury = views_of(campaign).treasury(campaign)
    phases: dict[int, list[str]] = defaultdict(list)
    for entry in entries[: PAGE_ENTRIES * 2]:
        moves = list(_money_moves(treasury, visible(read_report(entry.report), viewer)))
        for title, line in reversed(moves):
            step, purpose = signed(line.after - line.before), clip(escape(_purpose(title, line.why)), 90)
            phases[entry.phase].append(f"`{step:>6}` → **{number(line.after)}** {purpose}")
    lines = [
        text for phase, own in phases.items() for text in (*rendered(Heading(period(campaign, phase))), *own)
    ]
    embed = card(treasury.title)
    embed.set_footer(text=f"Page {page + 1}, newest first")
    embed.description = clip("\n".join(lines).strip() or "Nothing matches.", 4000)
    return Screen([embed], [_pager(page, len(entries) > PAGE_ENTRIES * 2, turn_to)])


def _tally_lines(sides: int, faces: Counter[int]) -> Iterator[Line]:
    rolled, group = faces.total(), 1 if sides <= 2 * TALLY_ROWS else -(-sides // TALLY_ROWS)
    mean = sum(face * times for face, times in faces.items()) / rolled
    yield Note(f"{mean:.2f}, where {(sides + 1) / 2:g} is expected", "Average")
    counts: Counter[int] = Counter()
    for face, times in faces.items():
        counts[(face - 1) // group] += times
    spans = [(low, min(low + group - 1, sides)) for low in range(1, sides + 1, group)]
    seen = (
        f"{low if low == high else f'{low}–{high}'}\u00a0×{counts[n]}" for n, (low, high) in enumerate(spans)
    )
    yield Note(" · ".join(seen), f"Faces, each expected {rolled * group / sides:.1f} times")


def dice_tally(viewer: Actor, entries: Iterable[Entry]) -> Section:
    tallies: dict[tuple[bool, int], Counter[int]] = defaultdict(Counter)
    for entry in entries:
        for section in visible(read_report(entry.report), viewer):
            for roll in (line for line in section.lines if isinstance(line, Rolled)):
                for index, (sides, face) in enumerate(roll.faces):
                    tallies[index < roll.typed, sides][face] += 1
    lines: list[Line] = []
    for (typed, sides), faces in sorted(tallies.items()):
        lines.append(Heading(f"d{sides}, {'real dice' if typed else 'by Keeper'}: {faces.total()} rolled"))
        lines += _tally_lines(sides, faces)
    return Section(
        "The dice", "Undone rolls are left out." if lines else "None has been rolled yet.", lines, "neutral"
    )

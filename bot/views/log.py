"""The journal, three ways: who did what, the treasury line by line, and the dice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import discord

from bot.campaigns.snapshot import REPORTS, Snapshot
from bot.store.rows import Entry
from bot.views.embeds import card, rendered
from bot.views.results import title_of
from bot.views.screen import Row, Screen, button, choice, route, select
from bot.views.text import clip, escape
from engine.core.names import number, signed
from engine.core.report import Actor, Changed, Heading, Line, Note, Report, Rolled, Section

PAGE_ENTRIES = 6
ENTRY_TEXT = 560
TALLY_ROWS = 10

KINDS: dict[str, tuple[str, ...]] = {
    "Returns and salvage": ("return", "salvage"),
    "Upkeep": ("upkeep",),
    "Events and stories": ("event", "settle_story"),
    "Actions": ("act", "pass"),
    "Gear": ("gear",),
    "Pilot care": ("care", "pay_exchange", "allow_bargains"),
    "Votes and answers": ("answer", "close_vote", "reconsider"),
    "Missions": (
        *("generate_offers", "write_offer", "amend_offer", "remove_offer"),
        *("open_vote", "withdraw_offers", "embark"),
    ),
    "Roster and seats": ("add_pilot", "hand_pilot", "retire", "recast", "leave", "seat"),
    "GM rulings": (
        *("found", "begin_at_mission", "set_sheet", "set_pilot_stat", "set_item", "give_loot", "add_injury"),
        *("edit_list", "move_on", "skip", "reopen", "override", "end_campaign", "setting", "roll"),
    ),
    "Deadlines": ("lapse", "reminder"),
    "Undo": ("undo",),
}


def visible(report: Report, viewer: Actor) -> list[Section]:
    """The quiet sections too, which the log shows although they were never announced."""
    return [section for section in report.sections if viewer.may_see(section.audience)]


def byline(campaign: Snapshot, entry: Entry, report: Report) -> str:
    proxy = "" if report.on_behalf_of is None else f", for {campaign.seat_name(report.on_behalf_of)}"
    return f"Phase {entry.phase} · {campaign.seat_name(entry.seat)}{proxy}"


def _pager(page: int, more: bool, turn_to: Callable[[int], str]) -> Row:
    if not page and not more:
        return []
    return [
        button("Newer", turn_to(page - 1), disabled=not page),
        button("Older", turn_to(page + 1), disabled=not more),
    ]


def _page(title: str, text: str, page: int) -> discord.Embed:
    embed = card(title)
    embed.description = clip(text or "Nothing matches.", 4000)
    return embed.set_footer(text=f"Page {page + 1}, newest first")


def entries_page(
    campaign: Snapshot, viewer: Actor, entries: list[Entry], page: int, turn_to: Callable[[int], str]
) -> Screen:
    """`entries` holds one more than a page when there is a next one."""
    blocks, shortened = [], []
    for entry in entries[:PAGE_ENTRIES]:
        report = REPORTS.validate_json(entry.report)
        sections = visible(report, viewer)
        mark = " · ↩️ **undone**" if entry.undone else ""
        lines = [f"-# <t:{int(entry.at)}:f> · {escape(byline(campaign, entry, report))}{mark}"]
        for section in sections:
            title = f"**{clip(escape(title_of(campaign, section)), 150)}**"
            lines.append(f"~~{title}~~" if entry.undone else title)
            lines += (
                [f"*{escape(section.flavour)}*"]
                if section.flavour and entry.kind in KINDS["GM rulings"]
                else []
            )
            lines += [text.strip() for line in section.lines for text in rendered(line)]
        kept: list[str] = []
        room = ENTRY_TEXT
        for line in lines:
            room -= len(line) + 1
            if room < 0 and len(kept) > 1:
                shortened.append(
                    choice(title_of(campaign, sections[0]), entry.revision, byline(campaign, entry, report))
                )
                kept.append("…")
                break
            kept.append(line)
        blocks.append("\n".join(kept))
    whole = select("Show one in full…", route(campaign, "log_entry"), shortened)
    return Screen(
        [_page("The log", "\n\n".join(blocks), page)],
        [whole, _pager(page, len(entries) > PAGE_ENTRIES, turn_to)],
    )


def ledger_page(
    campaign: Snapshot, viewer: Actor, entries: list[Entry], page: int, turn_to: Callable[[int], str]
) -> Screen:
    lines = [
        f"`{signed(line.after - line.before):>6}` → **{number(line.after)}** "
        + clip(escape(section.title + (f", {line.why}" if line.why else "")), 90)
        + f" · phase {entry.phase}"
        for entry in entries[: PAGE_ENTRIES * 2]
        for section in reversed(visible(REPORTS.validate_json(entry.report), viewer))
        for line in reversed(section.lines)
        if isinstance(line, Changed) and line.stat == "credits"
    ]
    title = f"The treasury: {number(campaign.state.settlement.credits)} Credits"
    return Screen(
        [_page(title, "\n".join(lines), page)], [_pager(page, len(entries) > PAGE_ENTRIES * 2, turn_to)]
    )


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


def dice_tally(viewer: Actor, entries: list[Entry]) -> Section:
    tallies: dict[tuple[bool, int], Counter[int]] = defaultdict(Counter)
    for entry in entries:
        for section in visible(REPORTS.validate_json(entry.report), viewer):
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

"""Sections as embeds, and embeds as messages."""

from collections.abc import Callable, Iterable
from textwrap import wrap

import discord

from bot.views.common.text import clip, escape, width
from engine.core.names import number, signed
from engine.core.report import Changed, Heading, Line, Note, Rolled, Section, Tone

TITLE_LIMIT, DESCRIPTION_LIMIT, MESSAGE_LIMIT = 256, 4096, 6000
EMBED_TEXT = 3000
MESSAGE_TEXT = 5900
"""The rest is for a name above the first embed, or a footer under the last."""
MESSAGE_EMBEDS = 10
TITLE_TEXT = 230
LINE_TEXT = 700
LABEL_TEXT = 400
WORKING_TEXT = 400

BOARD_COLOUR = 0x5865F2
"""Used by nothing else, so that a board can be found among a message's embeds."""
_COLOURS: dict[Tone, int] = {"good": 0x3BA55C, "bad": 0xD83C3E, "neutral": 0xB08D57}
_MARKS: dict[Tone, str] = {"good": "✅ ", "bad": "⚠️ ", "neutral": ""}


def _pieces(text: str) -> list[str]:
    """Escaped, in pieces of which any one fits a page."""
    if len(text) <= LINE_TEXT:
        return [escape(text)]
    return [escape(piece) for piece in wrap(text, LINE_TEXT)] or [""]


def _label(text: str) -> str:
    return clip(escape(text), LABEL_TEXT)


def _run_on(start: str, text: str, end: str = "") -> list[str]:
    lines = _pieces(text)
    lines[0] = start + lines[0]
    lines[-1] += end
    return lines


def rendered(line: Line) -> list[str]:
    """One line of markup, or several when it is long."""
    match line:
        case Heading():
            return [f"\n__**{_label(line.text)}**__"]
        case Changed():
            figures = f"{number(line.before)} → **{number(line.after)}** ({signed(line.after - line.before)}"
            start = f"{_label(line.label)} {figures}"
            return _run_on(f"{start}, ", line.why, ")") if line.why else [f"{start})"]
        case Rolled():
            working = line.working
            if len(working) > WORKING_TEXT:
                working = f"{working[:WORKING_TEXT].rpartition(' ')[0]} … = {number(line.total)}"
            typed = " ✍️" if line.typed else ""
            start = f"{_label(line.label)} ({_label(line.notation)}): **{working}**{typed}"
            return _run_on(f"{start} → ", line.outcome) if line.outcome else [start]
        case Note():
            return _run_on(f"**{_label(line.label)}:** " if line.label else "", line.text)


def _typed_mark(section: Section) -> str:
    rolls = [line for line in section.lines if isinstance(line, Rolled) and line.typed]
    if not rolls:
        return ""
    partly = next((roll for roll in rolls if roll.typed < len(roll.faces)), None)
    rest = f" ({clip(partly.label, 100)}: the first {partly.typed} only)" if partly else ""
    return f"✍️ Real dice, typed in{rest}"


def section_embeds(section: Section, size: int = EMBED_TEXT) -> list[discord.Embed]:
    """One embed, or several when the section is long."""
    texts = [f"*{piece}*" for piece in _pieces(section.flavour) if piece] if section.flavour else []
    for line in section.lines:
        texts += rendered(line)
    pages: list[list[str]] = [[]]
    used = 0
    for text in texts:
        wide = width(text)
        if used + wide > size and pages[-1]:
            # A heading stays with what follows it.
            pages.append([pages[-1].pop()] if pages[-1][-1].startswith("\n") and pages[-1][1:] else [])
            used = sum(map(width, pages[-1]))
        pages[-1].append(text)
        used += wide + 1
    mood = section.mood
    title = _MARKS[mood] + clip(escape(section.title), TITLE_TEXT)
    embeds = [
        discord.Embed(
            title=f"{title} (continued)" if index else title,
            description="\n".join(page).strip() or None,
            colour=_COLOURS[mood],
        )
        for index, page in enumerate(pages)
    ]
    if mark := _typed_mark(section):
        for embed in embeds:
            embed.set_footer(text=mark)
    return embeds


def card(title: str, *lines: Line | str, flavour: str = "", tone: Tone = "neutral") -> discord.Embed:
    """A short embed that is no part of a report. Empty strings are left out."""
    notes = [Note(line) if isinstance(line, str) else line for line in lines if line]
    return first_page(Section(title, flavour, notes, tone))


def refusal_card(reason: str) -> discord.Embed:
    return card("That did not happen", *reason.splitlines(), tone="bad")


def first_page(section: Section) -> discord.Embed:
    first, *rest = section_embeds(section)
    if rest:
        first.description = f"{first.description}\n…"
    return first


def embed_width(embed: discord.Embed) -> int:
    parts = (embed.title, embed.description, embed.footer.text, embed.author.name)
    return width("".join(filter(None, parts)))


def pack(
    embeds: Iterable[discord.Embed], measure: Callable[[discord.Embed], int] = embed_width
) -> list[list[discord.Embed]]:
    """As few messages as the limits allow."""
    messages: list[list[discord.Embed]] = [[]]
    used = 0
    for embed in embeds:
        size = measure(embed)
        if len(messages[-1]) == MESSAGE_EMBEDS or (messages[-1] and used + size > MESSAGE_TEXT):
            messages.append([])
            used = 0
        messages[-1].append(embed)
        used += size
    return messages


def most_width(embeds: list[discord.Embed]) -> int:
    """Never less than their width, and quicker to find."""
    return 2 * sum(map(len, embeds))


def _surely_fit(embeds: list[discord.Embed]) -> bool:
    for embed in embeds:
        if not embed.title or 2 * len(embed.title) > TITLE_LIMIT:
            return False
    return len(embeds) <= MESSAGE_EMBEDS and most_width(embeds) <= DESCRIPTION_LIMIT


def fitted(embeds: list[discord.Embed]) -> list[discord.Embed]:
    """As much of them as Discord takes in one message. Views keep within its limits; this is for a slip."""
    if _surely_fit(embeds):
        return embeds
    kept: list[discord.Embed] = []
    room = MESSAGE_LIMIT
    for embed in embeds[:MESSAGE_EMBEDS]:
        title, words = clip(embed.title or "", TITLE_LIMIT), embed.description or ""
        room -= width(f"{title}{embed.footer.text or ''}{embed.author.name or ''}")
        if room < 1:
            break
        if words or not title.strip():
            words = clip(words or "…", min(room, DESCRIPTION_LIMIT))
        embed.title, embed.description = title or None, words or None
        room -= width(words)
        kept.append(embed)
    return kept

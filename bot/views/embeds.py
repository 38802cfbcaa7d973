"""Sections as embeds, and embeds as messages."""

from collections.abc import Iterable, Iterator
from textwrap import wrap

import discord

from bot.views.text import clip, escape, width
from engine.core.names import number, signed
from engine.core.report import Changed, Heading, Line, Note, Rolled, Section, Tone

EMBED_TEXT = 3000
MESSAGE_TEXT = 5900
MESSAGE_EMBEDS = 10
LINE_TEXT = 700
WORKING_TEXT = 400

BOARD_COLOUR = 0x5865F2
"""Used by nothing else, so that a board can be found among a message's embeds."""
_COLOURS: dict[Tone, int] = {"good": 0x3BA55C, "bad": 0xD83C3E, "neutral": 0xB08D57}
_MARKS: dict[Tone, str] = {"good": "✅ ", "bad": "⚠️ ", "neutral": ""}


def rendered(line: Line) -> Iterator[str]:
    match line:
        case Heading():
            yield f"\n__**{escape(line.text)}**__"
        case Changed():
            why = f", {escape(line.why)}" if line.why else ""
            step = signed(line.after - line.before)
            yield f"{escape(line.label)} {number(line.before)} → **{number(line.after)}** ({step}{why})"
        case Rolled():
            working = line.working
            if len(working) > WORKING_TEXT:
                working = f"{working[:WORKING_TEXT].rpartition(' ')[0]} … = {number(line.total)}"
            outcome = f" → {escape(line.outcome)}" if line.outcome else ""
            typed = " ✍️" if line.typed else ""
            yield f"{escape(line.label)} ({escape(line.notation)}): **{working}**{typed}{outcome}"
        case Note():
            label = f"**{escape(line.label)}:** " if line.label else ""
            for part in [line.text] if len(line.text) <= LINE_TEXT else wrap(line.text, LINE_TEXT):
                yield label + escape(part)
                label = ""


def _typed_mark(section: Section) -> str:
    rolls = [line for line in section.lines if isinstance(line, Rolled) and line.typed]
    if not rolls:
        return ""
    partly = next((roll for roll in rolls if roll.typed < len(roll.faces)), None)
    rest = f" ({partly.label}: the first {partly.typed} only)" if partly else ""
    return f"✍️ Real dice, typed in{rest}"


def section_embeds(section: Section, size: int = EMBED_TEXT) -> list[discord.Embed]:
    """One embed, or several when the section is long."""
    pages = [[f"*{escape(section.flavour)}*"] if section.flavour else []]
    used = sum(map(width, pages[0]))
    for line in section.lines:
        for text in rendered(line):
            wide = width(text)
            if used + wide > size and pages[-1]:
                # A heading stays with what follows it.
                pages.append([pages[-1].pop()] if pages[-1][-1].startswith("\n") and pages[-1][1:] else [])
                used = sum(map(width, pages[-1]))
            pages[-1].append(text)
            used += wide + 1
    mood = section.mood
    title = _MARKS[mood] + clip(escape(section.title), 230)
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


def pack(embeds: Iterable[discord.Embed]) -> list[list[discord.Embed]]:
    """As few messages as the limits allow."""
    messages: list[list[discord.Embed]] = [[]]
    used = 0
    for embed in embeds:
        size = embed_width(embed)
        if len(messages[-1]) == MESSAGE_EMBEDS or used + size > MESSAGE_TEXT:
            messages.append([])
            used = 0
        messages[-1].append(embed)
        used += size
    return messages

"""The whole campaign as a Markdown document."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from bot.campaigns.formats.saving import read_report
from bot.campaigns.snapshot import Snapshot
from bot.store.rows import Entry
from bot.views.common.results import title_of
from bot.views.common.status import period
from bot.views.common.text import escape
from engine.core.names import fold
from engine.core.report import Actor, Heading, Rolled, Section

_NOT_STORY = ("undo", "reminder", "setting", "roll")


def _text(text: object) -> str:
    return escape(str(text)).replace("&", r"\&")


def _markdown(campaign: Snapshot, section: Section, level: str) -> Iterator[str]:
    yield f"\n{level} {_text(title_of(campaign, section))}\n"
    if section.flavour:
        yield f"*{_text(section.flavour)}*\n"
    for line in section.lines:
        typed = " (real dice)" if isinstance(line, Rolled) and line.typed else ""
        yield f"\n**{_text(line)}**\n" if isinstance(line, Heading) else f"- {_text(line)}{typed}"


def _lines(campaign: Snapshot, viewer: Actor, entries: Iterable[Entry]) -> Iterator[str]:
    yield f"# The chronicle of {_text(campaign.state.name)}"
    phase = None
    for entry in entries:
        sections = [] if entry.kind in _NOT_STORY else read_report(entry.report).seen_by(viewer)
        if sections and entry.phase != phase:
            phase = entry.phase
            yield f"\n## {period(campaign, phase)}, begun {datetime.fromtimestamp(entry.at, UTC).date()}"
        for section in sections:
            yield from _markdown(campaign, section, "###")
    for sheet in campaign.rulebook.sheets(viewer):
        yield from _markdown(campaign, sheet, "##")


def chronicle(campaign: Snapshot, viewer: Actor, entries: Iterable[Entry]) -> bytes:
    file, gap = io.BytesIO(), False
    for text in _lines(campaign, viewer, entries):
        for line in text.split("\n"):
            if line:
                file.write(f"\n{line}\n".encode() if gap else f"{line}\n".encode())
            gap = not line
    return file.getvalue()


def plain_name(text: str) -> str:
    """Safe in a file's name on any system."""
    return "-".join(re.findall("[a-z0-9]+", fold(text)))[:60] or "campaign"


def file_name(campaign: Snapshot, what: str, ending: str) -> str:
    return f"{plain_name(campaign.state.name)}-{what}.{ending}"

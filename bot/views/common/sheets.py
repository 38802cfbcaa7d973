"""A long sheet, a page at a time."""

from collections.abc import Callable

from bot.views.common.embeds import section_embeds
from bot.views.common.screen import Screen, paged
from engine.core.report import Section

PAGE_TEXT = 2200


def sheet_page(section: Section, page: int, turn_to: Callable[[int], str]) -> Screen:
    shown, arrows = paged(section_embeds(section, PAGE_TEXT), page, turn_to, size=1)
    return Screen(list(shown), [arrows])

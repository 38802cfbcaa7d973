"""A prompt's options: a few as buttons, with their terms spelled out above them, or many as a menu."""

from collections.abc import Mapping

from bot.campaigns.snapshot import Snapshot
from bot.views.common.screen import PLAIN, PRIMARY, ROW_SIZE, Row, button, option_menu, route
from bot.views.common.text import escape
from engine.core.questions import Option
from engine.core.state import Prompt


def option_lines(options: list[Option], voters: Mapping[str, str]) -> list[str]:
    lines = []
    for option in options:
        voted = f" — 🗳️ {escape(voters[option.key])}" if option.key in voters else ""
        terms = f"🚫 {option.blocked}" if option.blocked else option.detail
        if voted or (terms and len(options) <= ROW_SIZE):
            lines.append(f"• **{escape(option.label)}**{f': {escape(terms)}' if terms else ''}{voted}")
    return lines


def option_rows(campaign: Snapshot, prompt: Prompt, options: list[Option], page: int) -> list[Row]:
    if len(options) > ROW_SIZE:
        answer = route(campaign, "answer", prompt.id)
        return option_menu(
            "Choose…", options, answer, page, lambda to: route(campaign, "prompt", prompt.id, to)
        )
    return [
        [
            button(
                option.label,
                route(campaign, "answer", prompt.id, option.key),
                PLAIN if option.key in (prompt.default, "home", "never", "decline") else PRIMARY,
                disabled=bool(option.blocked),
            )
            for option in options
        ]
    ]

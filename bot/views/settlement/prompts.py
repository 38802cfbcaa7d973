"""The private panel for one of the settlement's questions."""

from collections.abc import Iterator

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.options import option_lines, option_rows
from bot.views.common.screen import (
    PRIMARY,
    Row,
    Screen,
    button,
    route,
)
from bot.views.common.status import deadline_line
from bot.views.settlement.actions import action_panel, spare_gear
from engine.campaign.crossings import is_envoy
from engine.core.questions import options_of
from engine.core.report import Line, Section
from engine.core.state import Prompt
from engine.settlement.pages.sheets import dossier, pilot_sheet
from engine.settlement.steps.offers import offer_lines


def prompt_panel(campaign: Snapshot, prompt: Prompt, page: int = 0) -> Screen:
    screen = _question(campaign, prompt, page)
    if prompt.default is not None and (deadline := deadline_line(campaign)):
        screen.embeds[0].description = f"{screen.embeds[0].description}\n{deadline}"
    return screen


def _question(campaign: Snapshot, prompt: Prompt, page: int) -> Screen:
    state = campaign.state
    if prompt.kind == "actions":
        return action_panel(campaign, next(p for p in state.settlement.active if p.seat == prompt.seat))
    lines: list[Line | str] = [prompt.text]
    extras: Row = []
    pilot = state.settlement.pilot(prompt.subject)
    if prompt.kind == "deploy" and pilot and state.mission:
        lines += [*offer_lines(campaign, state.mission, stakes=False), "\u200b", *dossier(campaign, pilot)]
        lines += [spare_gear(campaign), "Settle your gear first: the crew embarks after the last answer."]
        extras.append(button("Gear and loot", route(campaign, "gear", pilot.id)))
    elif prompt.kind == "new_pilot":
        extras.append(button("Create a pilot", route(campaign, "join"), PRIMARY))
    elif prompt.kind == "recruit":
        extras.append(button("Take them on", route(campaign, "join", prompt.id), PRIMARY))
    elif prompt.kind == "story":
        lines.append("It holds nothing up. /gm can apply whatever comes of it.")
        extras.append(button("Settle", route(campaign, "story", prompt.id), PRIMARY))
        if state.shared and is_envoy(prompt):
            extras.append(button("Open diplomacy", route(campaign, "envoys", prompt.id)))
    options = options_of(campaign, prompt)
    embed = card(prompt.title, *lines)
    embed.description = "\n".join(filter(None, (embed.description, *option_lines(options, {}))))
    return Screen([embed], [*option_rows(campaign, prompt, options, page), extras])


def every_panel(campaign: Snapshot) -> Iterator[Screen | Section]:
    yield from (prompt_panel(campaign, prompt) for prompt in campaign.state.prompts)
    yield from (pilot_sheet(campaign, pilot) for pilot in campaign.state.settlement.pilots)

"""The GM's panel and forms for moving a campaign in from paper."""

import discord

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card, section_embeds
from bot.views.common.forms import Field, form, menu_field, text_field
from bot.views.common.screen import MENU_SIZE, PRIMARY, Screen, button, choice, paged, route, select
from bot.views.common.sheets import PAGE_TEXT
from engine.core.names import NOTE_LIMIT
from engine.core.report import Section
from engine.settlement.pages.sheets import roster_line
from engine.settlement.state import Pilot, Settlement
from engine.settlement.systems.figures import figure, stats_on
from engine.settlement.systems.paper import written_lists

SHEET_TEXT = 4000
FALLEN_TEXT = 2000
_NOT_ON_PAPER = ("debt_charged", "conscription", "lost_gear_costs", "veteran")
"""Keeper's own bookkeeping and switches."""


def listed_milestones(campaign: Snapshot) -> list[str]:
    return list(campaign.rules.milestones)[:MENU_SIZE]


def paper_panel(campaign: Snapshot, page: int = 0, copied: Section | None = None) -> Screen:
    """With `copied`, that sheet is shown for checking against the paper."""
    settlement, known = campaign.state.settlement, campaign.rules.milestones
    embed = card(
        "Moving in from paper",
        "Copy each sheet as it stood before the mission that you will report first. "
        f"That report opens phase {campaign.state.phase}.",
        "Numbers are replaced and lists are added to. /undo takes a copy back.",
        "A pilot who is missing needs Join, or /pilot add with their player.",
    )
    pilots, arrows = paged(settlement.pilots, page, lambda to: route(campaign, "paper", to))
    roster = [choice(pilot.name, pilot.id, roster_line(campaign, pilot).text) for pilot in pilots]
    milestones = [
        choice(known[key].name, key, known[key].unlocks, key in settlement.milestones)
        for key in listed_milestones(campaign)
    ]
    buttons = [
        button("Copy the settlement", route(campaign, "copy_settlement"), PRIMARY),
        button("Back", route(campaign, "setup")),
    ]
    rows = [
        select("Copy a pilot…", route(campaign, "copy_pilot"), roster),
        select("Milestones reached", route(campaign, "copy_milestones"), milestones, many=True),
        [*buttons, *arrows],
    ]
    return Screen([*(section_embeds(copied, PAGE_TEXT)[:1] if copied else ()), embed], rows)


def _figures_field(campaign: Snapshot, sheet: Settlement | Pilot) -> Field:
    rules = campaign.rules
    stats = {key: stat for key, stat in stats_on(rules, sheet).items() if key not in _NOT_ON_PAPER}
    text = "\n".join(f"{stat.name} {figure(rules, sheet, key)}" for key, stat in stats.items())
    lists = list(written_lists(rules, sheet))
    for line in lists:
        # A list that is left out stays as it is.
        if len(text) + len(line) < SHEET_TEXT:
            text += f"\n{line}"
    return text_field("figures", "Numbers and lists" if lists else "Numbers", text, limit=SHEET_TEXT)


def settlement_form(campaign: Snapshot) -> discord.ui.Modal:
    fallen = "Marcus, 6 missions, Grit 1, martyr, memorial"
    return form(
        "The settlement's paper sheet",
        route(campaign, "copy_settlement"),
        _figures_field(campaign, campaign.state.settlement),
        text_field(
            "stores", "Add gear in store", hint="Rifle, 2 Rations, relic: Iron Halo", limit=NOTE_LIMIT
        ),
        text_field("fallen", "Add dead pilots, one to a line", hint=fallen, limit=FALLEN_TEXT),
        text_field("in_force", "Add what is still in force", hint="Breakthrough, Martyr", limit=200),
    )


def pilot_form(campaign: Snapshot, pilot: Pilot) -> discord.ui.Modal:
    gear = "Greatsword, Tower Shield, gear: Maul (7 cards)"
    fields = [
        _figures_field(campaign, pilot),
        text_field("injuries", "Add injuries", hint="Crushed Hand (Severe), Minor", limit=NOTE_LIMIT),
        text_field("gear", "Add gear carried", hint=gear, limit=NOTE_LIMIT),
        text_field("bonds", "Add bonds", hint="Thane, the ferryman", limit=200),
    ]
    if not pilot.bargain:
        answers = [choice("No", "no", chosen=True), choice("Yes: ask their player to confirm it", "yes")]
        fields.append(menu_field("bargain", "Already has a Flesh Bargain", answers))
    return form(pilot.name, route(campaign, "copy_pilot", pilot.id), *fields)

"""The GM's set-up panel."""

import discord

from bot.campaigns.snapshot import Snapshot
from bot.views.board import treasury
from bot.views.embeds import card
from bot.views.screen import MENU_SIZE, PRIMARY, Screen, button, choice, route, select
from engine.core.names import listing
from engine.core.report import Note
from engine.settlement.buildings import summary
from engine.settlement.rules import Rules
from engine.settlement.stats import salvage_stat

SHEET_FIGURES = ("credits", "scrap", "population", "salvage", "missions")
DICE_MODES = {
    "keeper": ("Keeper rolls; GM may type dice", False, False),
    "keeper_players": ("Keeper rolls; anyone may type dice", False, True),
    "real": ("Real dice; the GM types them", True, False),
    "real_players": ("Real dice; players type their own", True, True),
}


def faction_choices(rules: Rules, current: str) -> list[discord.SelectOption]:
    return [choice(faction.name, key, chosen=key == current) for key, faction in rules.playable.items()]


def setup_panel(campaign: Snapshot) -> Screen:
    settlement, rules, desk = campaign.state.settlement, campaign.rules, campaign.desk
    embed = card(
        f"Setting up {settlement.name}",
        Note(f"{treasury(campaign)} · Salvage\u00a0{salvage_stat(campaign)}", "Sheet"),
        Note(str(settlement.missions), "Missions flown"),
        Note(listing((pilot.name for pilot in settlement.pilots), most=12) or "none yet", "Pilots"),
        Note("anyone in the channel" if desk.open_to_join else "only those the GM adds", "Who can join"),
        "Moving in from paper? /gm sets every other figure, and pilots' stats, injuries and gear.",
        flavour="Each change is saved at once.",
    )
    factions = faction_choices(rules, settlement.faction)
    buildings = [
        choice(building.name, key, summary(rules, building), key in settlement.buildings)
        for key, building in rules.buildings.items()
    ]
    now = [desk.ask_for_dice, desk.players_type_dice]
    dice = [choice(label, key, chosen=flags == now) for key, (label, *flags) in DICE_MODES.items()]
    joining = "Close joining" if desk.open_to_join else "Open joining"
    buttons = [
        button("Edit the sheet", route(campaign, "sheet")),
        button(joining, route(campaign, "joining", int(not desk.open_to_join))),
    ]
    if not campaign.state.begun:
        buttons.append(button("Begin at Step 6", route(campaign, "begin")))
    rows = [
        select("Faction", route(campaign, "faction"), factions[:MENU_SIZE]),
        select("Buildings", route(campaign, "buildings"), buildings[:MENU_SIZE], many=True),
        select("Dice", route(campaign, "dice"), dice),
        [*buttons, button("Done", route(campaign, "board"), PRIMARY)],
    ]
    return Screen([embed], rows)

"""The GM's set-up panel for a settlement."""

from bot.campaigns.snapshot import Snapshot
from bot.views.campaign.setup import DICE_MODES, SAVED, table_rows, who_joins
from bot.views.common.embeds import card
from bot.views.common.screen import MENU_SIZE, MenuEntry, Screen, button, choice, route, select
from bot.views.settlement.board import treasury
from engine.core.names import listing
from engine.core.report import Note
from engine.settlement.buildings import summary
from engine.settlement.rules import Building, SettlementRules
from engine.settlement.stats import salvage_stat

SHEET_FIGURES = ("credits", "scrap", "population", "salvage", "missions")


def faction_choices(rules: SettlementRules, current: str) -> list[MenuEntry]:
    return [choice(faction.name, key, chosen=key == current) for key, faction in rules.playable.items()]


def listed_buildings(rules: SettlementRules) -> dict[str, Building]:
    """As many as the panel's menu can show."""
    return dict(list(rules.buildings.items())[:MENU_SIZE])


def setup_panel(campaign: Snapshot) -> Screen:
    settlement, rules = campaign.state.settlement, campaign.rules
    embed = card(
        f"Setting up {settlement.name}",
        Note(f"{treasury(campaign)} · Salvage\u00a0{salvage_stat(campaign)}", "Sheet"),
        Note(str(settlement.missions), "Missions flown"),
        Note(listing((pilot.name for pilot in settlement.pilots), most=12) or "none yet", "Pilots"),
        who_joins(campaign),
        "House rules has the pack of a hundred events, and switches such as actions per player.",
        "/gm changes every other figure, and pilots' stats, injuries and gear."
        if campaign.state.begun
        else "",
        flavour=SAVED,
    )
    factions = faction_choices(rules, settlement.faction)
    buildings = [
        choice(building.name, key, summary(rules, building), key in settlement.buildings)
        for key, building in listed_buildings(rules).items()
    ]
    buttons = [button("Edit the sheet", route(campaign, "sheet"))]
    if not campaign.state.begun:
        buttons.append(button("Move in from paper", route(campaign, "paper")))
        buttons.append(button("Begin at Step 6", route(campaign, "begin")))
    rows = [
        select("Faction", route(campaign, "faction"), factions[:MENU_SIZE]),
        select("Buildings", route(campaign, "buildings"), buildings, many=True),
    ]
    return Screen([embed], [*rows, buttons, *table_rows(campaign, DICE_MODES)])

"""The GM's set-up panel."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import MENU_SIZE, PRIMARY, MenuEntry, Row, Screen, button, choice, route, select
from bot.views.settlement.board import treasury
from engine.core.names import listing
from engine.core.report import Note
from engine.settlement.buildings import summary
from engine.settlement.rules import Building, SettlementRules
from engine.settlement.stats import salvage_stat

SHEET_FIGURES = ("credits", "scrap", "population", "salvage", "missions")
SAVED = "Each change is saved at once."
DICE_MODES = {
    "keeper": ("Keeper rolls; GM may type dice", False, False),
    "keeper_players": ("Keeper rolls; anyone may type dice", False, True),
    "real": ("Real dice; the GM types them", True, False),
    "real_players": ("Real dice; players type their own", True, True),
}


def faction_choices(rules: SettlementRules, current: str) -> list[MenuEntry]:
    return [choice(faction.name, key, chosen=key == current) for key, faction in rules.playable.items()]


def listed_buildings(rules: SettlementRules) -> dict[str, Building]:
    """As many as the panel's menu can show."""
    return dict(list(rules.buildings.items())[:MENU_SIZE])


def _table_rows(campaign: Snapshot) -> list[Row]:
    """The settings that every campaign has."""
    desk = campaign.desk
    now = [desk.ask_for_dice, desk.players_type_dice]
    # A domain's dice are secret, so only the GM ever types them.
    modes = {key: mode for key, mode in DICE_MODES.items() if campaign.state.home or not mode[2]}
    dice = [choice(label, key, chosen=flags == now) for key, (label, *flags) in modes.items()]
    joining = button(
        "Close joining" if desk.open_to_join else "Open joining",
        route(campaign, "joining", int(not desk.open_to_join)),
    )
    return [
        select("Dice", route(campaign, "dice"), dice),
        [
            joining,
            button("House rules", route(campaign, "packs")),
            button("Done", route(campaign, "board"), PRIMARY),
        ],
    ]


def _who_joins(campaign: Snapshot) -> Note:
    return Note(
        "anyone in the channel" if campaign.desk.open_to_join else "only those the GM adds", "Who can join"
    )


def setup_panel(campaign: Snapshot) -> Screen:
    if campaign.state.home is None:
        editing = "/gm world draws a new map. /gm domain, /gm hex, /gm set and /gm add change any of it."
        embed = card(f"Setting up {campaign.state.name}", _who_joins(campaign), editing, flavour=SAVED)
        return Screen([embed], _table_rows(campaign))
    settlement, rules = campaign.state.settlement, campaign.rules
    embed = card(
        f"Setting up {settlement.name}",
        Note(f"{treasury(campaign)} · Salvage\u00a0{salvage_stat(campaign)}", "Sheet"),
        Note(str(settlement.missions), "Missions flown"),
        Note(listing((pilot.name for pilot in settlement.pilots), most=12) or "none yet", "Pilots"),
        _who_joins(campaign),
        "House rules has the pack of a hundred events, and switches such as actions per player.",
        "/gm changes every other figure, and pilots' stats, injuries and gear." * campaign.state.begun,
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
    return Screen([embed], [*rows, buttons, *_table_rows(campaign)])

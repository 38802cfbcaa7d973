"""What /help says under any rulebook, or with no campaign."""

from collections.abc import Callable

import discord

from bot.campaigns.seats.seating import CLAIM_FIRST
from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import GmButton, Row
from engine.core.report import Actor, Heading, Line, Note

ENDED = "The campaign has ended. /chronicle gives its whole story."
PLAYER_COMMANDS = {
    "/me": "all that waits for you; in a DM, across your campaigns",
    "/undo": "take back your last action, if it rolled no dice",
    "/dms": "get your choices here instead of by DM",
    "/campaign leave": "leave, and have your Discord id erased",
}
GM_COMMANDS = {
    "/undo": "take back anything, or order a reroll",
    "/gm": "change any sheet, skip or reopen a step, override a rule, act for the absent",
    "/deadline": "keep play by post moving",
    "/pack": "house rules, from a menu, a spreadsheet or a file",
    "/campaign": "set up, export, move, archive or end it",
}


def command_lines(heading: str, commands: dict[str, str]) -> list[Line]:
    return [Heading(heading), *(Note(text, name) for name, text in commands.items())]


def how_to_join(campaign: Snapshot) -> str:
    way_in = CLAIM_FIRST if campaign.unclaimed else campaign.state.way_in
    return f"You are watching this campaign, not playing in it. {way_in}"


def help_rows(campaign: Snapshot, actor: Actor, board_rows: Callable[[Snapshot], list[Row]]) -> list[Row]:
    """Those of the board's buttons that are the asker's to press."""
    rows = [] if campaign.state.blocker or actor.seat is None else board_rows(campaign)
    if not actor.gm:
        rows = [[control for control in row if not isinstance(control, GmButton)] for row in rows]
    return rows


def general_help() -> discord.Embed:
    return card(
        "Keeper runs a Penance campaign between its missions",
        "There is no campaign here. In a server, someone with Manage Server starts one with /campaign "
        "create, or brings one in with /campaign import.",
        "A campaign can play a settlement, or secret monthly orders between rival domains.",
        "/roll, /check, /salvage, /event, /odds and /rules work anywhere. In a DM, /me shows what waits.",
    )

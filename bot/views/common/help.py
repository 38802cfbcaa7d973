"""/help, fitted to the asker's role and to where the table stands."""

import discord

from bot.campaigns.seats.seating import CLAIM_FIRST
from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import GmButton, Row, button, route
from bot.views.settlement.board import board_rows
from engine.core.report import Actor, Heading, Line, Note
from engine.settlement.pages.reference import GLOSSARY
from engine.settlement.state import Stage
from engine.settlement.steps.stages import step_name

# What to do now: for the GM, then for a player.
_NOW: dict[Stage, tuple[str, str]] = {
    Stage.RETURN: (
        "Play the mission, then /return. If nothing happened, just press Confirm.",
        "The mission is played at the table, and then the GM reports it.",
    ),
    Stage.SALVAGE: ("/salvage rolls for what was hauled back, and shares out the reward.",) * 2,
    Stage.UPKEEP: ("/upkeep collects income and pays the bills. Debt raises Instability.",) * 2,
    Stage.EVENT: ("/event rolls what the month brings. Some events put a choice to the vote.",) * 2,
    Stage.ACTIONS: (
        "Players are acting. /gm act stands in for one, and the board's move on button ends the step.",
        "Take your actions from your DM or with /action. Rest is always safe, and /gear costs no action.",
    ),
    Stage.MONTH: (
        "Give your domains their orders with /order, then resolve the month from the board.",
        "The GM is resolving the month. If it comes to battle, you choose by DM or with /battle.",
    ),
    Stage.CARE: ("/care rolls for injuries to mend and for Grit.",) * 2,
    Stage.BARGAINS: (
        "A Flesh Bargain is on offer. Only its player can accept; moving on declines it for now.",
        "A hardened pilot is being offered a permanent Flesh Bargain. Declining costs nothing.",
    ),
    Stage.OFFERS: (
        "/mission generates the offers, or lets you write them.",
        "The GM is preparing the offers.",
    ),
    Stage.VOTE: (
        "The players are voting. You can close the vote early, or break a tie.",
        "Vote for the next mission on the board. Offers that are ignored may have a price.",
    ),
    Stage.DEPLOY: (
        "The crew embarks after the last answer. /mission answers for a pilot, or embarks sooner.",
        "Check your gear, then choose to fly or stay home, from your DM or with /mission.",
    ),
    Stage.ENDED: ("The campaign has ended. /chronicle gives its whole story.",) * 2,
}
_EVERYONE = {
    "/phase": "where the table stands, with a button for what is next",
    "/settlement, /pilot show, /memorial": "the sheets",
    "/rules, /odds, /forecast": "look things up, and look ahead",
    "/log, /history, /chronicle": "look back",
}
_PLAYER = {
    "/me": "all that waits for you; in a DM, across your campaigns",
    "/undo": "take back your last action, if it rolled no dice",
    "/dms": "get your choices here instead of by DM",
    "/campaign leave": "leave, and have your Discord id erased",
}
_GM = {
    "/undo": "take back anything, or order a reroll",
    "/gm": "change any sheet, skip or reopen a step, override a rule, act for the absent",
    "/deadline": "keep play by post moving",
    "/pack": "house rules, from a menu, a spreadsheet or a file",
    "/campaign": "set up, export, move, archive or end it",
}

_DOMAINS = {
    "/month": "who is ready, with buttons for the rest",
    "/domain, /map": "what you have, and what you know",
    "/rules, /odds, /check": "look things up, and grade a roll",
    "/log, /chronicle": "look back",
}
_JOINED = {"/order, /domain, /map, /battle": "the settlement as a domain"}
_RULER = {
    "/battle": "your battle, or your standing doctrine",
    "/order": "your secret orders, here or in a DM",
    **{k: _PLAYER[k] for k in ("/dms", "/campaign leave")},
}
_DOMAIN_GM = {
    "/order": "read or give any domain's orders",
    "/gm order, /gm result": "enter an action of your own, or a scene's result",
    "/gm world, /gm domain, /gm hex, /gm set": "make the world, and change any of it",
    **{key: _GM[key] for key in ("/undo", "/deadline", "/pack", "/campaign")},
}


def _commands(heading: str, commands: dict[str, str]) -> list[Line]:
    return [Heading(heading), *(Note(text, name) for name, text in commands.items())]


def how_to_join(campaign: Snapshot) -> str:
    way_in = CLAIM_FIRST if campaign.unclaimed else campaign.state.way_in
    return f"You are watching this campaign, not playing in it. {way_in}"


def _domain_help(campaign: Snapshot, actor: Actor) -> discord.Embed:
    if campaign.state.ending:
        now = _NOW[Stage.ENDED][0]
    elif actor.gm:
        now = "The rulers are giving orders. Resolve the month from /month when they are ready."
    elif campaign.state.ruled_by(actor.seat):
        now = "Give each person and site an order with /order, then press Ready."
    else:
        now = how_to_join(campaign)
    own = (
        _commands("For the GM", _DOMAIN_GM)
        if actor.gm
        else _commands("For you", _RULER)
        if actor.seat
        else []
    )
    lines = [Heading(f"Now: month {campaign.state.phase}"), Note(now), *own]
    return card("How to use Keeper", *lines, *_commands("For everyone", _DOMAINS))


def help_rows(campaign: Snapshot, actor: Actor) -> list[Row]:
    """Those of the board's buttons that are the asker's to press, and the glossary."""
    rows = [] if campaign.state.blocker or actor.seat is None else board_rows(campaign)
    if not actor.gm:
        rows = [[control for control in row if not isinstance(control, GmButton)] for row in rows]
    if campaign.state.home:
        rows.append([button(GLOSSARY, route(campaign, "rule", f"{GLOSSARY} (glossary)"))])
    return rows


def help_card(campaign: Snapshot | None, actor: Actor) -> discord.Embed:
    if campaign is None:
        return card(
            "Keeper runs a Penance campaign between its missions",
            "There is no campaign here. In a server, someone with Manage Server starts one with /campaign "
            "create, or brings one in with /campaign import.",
            "A campaign can play a settlement, or secret monthly orders between rival domains.",
            "/roll, /check, /salvage, /event, /odds and /rules work anywhere. In a DM, /me shows what waits.",
        )
    state = campaign.state
    if state.home is None:
        return _domain_help(campaign, actor)
    now = _NOW[state.stage][not actor.gm]
    if actor.seat is None:
        now = how_to_join(campaign)
    elif state.blocker and state.blocker.asks == "seat":
        now = f"A player is choosing: “{state.blocker.title}”. They answer by DM, or with Open on /phase."
    elif state.blocker and state.stage is not Stage.VOTE:
        now = f"The table is deciding on “{state.blocker.title}”. /phase shows the choices."
    elif not state.begun and actor.gm:
        now = f"Have the players join, and check /campaign setup, which also moves a paper campaign in. {now}"
    elif state.stage is Stage.ACTIONS and state.shared and not actor.gm:
        now += " A new order for the domain takes one of them."
    lines: list[Line] = [Heading(f"Now: {step_name(state.stage)}"), Note(now)]
    if actor.seat is not None:
        lines += _commands("For the GM", _GM) if actor.gm else _commands("For you", _PLAYER)
    return card(
        "How to use Keeper",
        *lines,
        *_commands("For everyone", _EVERYONE | (_JOINED if state.domains else {})),
    )

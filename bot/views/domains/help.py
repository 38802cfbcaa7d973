"""/help in a campaign of domains alone."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.help import ENDED, GM_COMMANDS, PLAYER_COMMANDS, command_lines, help_rows, how_to_join
from bot.views.common.screen import Screen
from bot.views.domains.month import month_rows
from engine.core.report import Actor, Heading, Line, Note

_DOMAINS = {
    "/month": "who is ready, with buttons for the rest",
    "/domain, /map": "what you have, and what you know",
    "/rules, /odds, /check": "look things up, and grade a roll",
    "/log, /chronicle": "look back",
}
_RULER = {
    "/battle": "your battle, or your standing doctrine",
    "/order": "your secret orders, here or in a DM",
    **{k: PLAYER_COMMANDS[k] for k in ("/dms", "/campaign leave")},
}
_DOMAIN_GM = {
    "/order": "read or give any domain's orders",
    "/gm order, /gm result": "enter an action of your own, or a scene's result",
    "/gm world, /gm domain, /gm hex, /gm set": "make the world, and change any of it",
    **{key: GM_COMMANDS[key] for key in ("/undo", "/deadline", "/pack", "/campaign")},
}


def help_panel(campaign: Snapshot, actor: Actor) -> Screen:
    if campaign.state.ending:
        now = ENDED
    elif actor.gm:
        now = "The rulers are giving orders. Resolve the month from /month when they are ready."
    elif campaign.state.ruled_by(actor.seat):
        now = "Give each person and site an order with /order, then press Ready."
    else:
        now = how_to_join(campaign)
    lines: list[Line] = [Heading(f"Now: month {campaign.state.phase}"), Note(now)]
    if actor.gm:
        lines += command_lines("For the GM", _DOMAIN_GM)
    elif actor.seat:
        lines += command_lines("For you", _RULER)
    embed = card("How to use Keeper", *lines, *command_lines("For everyone", _DOMAINS))
    return Screen([embed], help_rows(campaign, actor, month_rows))

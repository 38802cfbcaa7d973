"""/help, fitted to the asker's role and to the step of the phase."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.help import ENDED, GM_COMMANDS, PLAYER_COMMANDS, command_lines, help_rows, how_to_join
from bot.views.common.screen import Screen, button, route
from bot.views.settlement.board import phase_rows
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
    Stage.ENDED: (ENDED,) * 2,
}
_EVERYONE = {
    "/phase": "where the table stands, with a button for what is next",
    "/settlement, /pilot show, /memorial": "the sheets",
    "/rules, /odds, /forecast": "look things up, and look ahead",
    "/log, /history, /chronicle": "look back",
}
_JOINED = {"/order, /domain, /map, /battle": "the settlement as a domain"}


def help_panel(campaign: Snapshot, actor: Actor) -> Screen:
    state = campaign.state
    now = _NOW[state.stage][not actor.gm]
    if actor.seat is None:
        now = how_to_join(campaign)
    elif own := next((each for each in state.prompts if each.blocking and each.seat == actor.seat), None):
        now = f"You are asked: “{own.title}”. Answer by DM, or with Open on /phase."
    elif state.blocker and state.blocker.asks == "seat":
        now = f"A player is choosing: “{state.blocker.title}”. They answer by DM, or with Open on /phase."
    elif state.blocker and state.stage is not Stage.VOTE:
        now = f"The table is deciding on “{state.blocker.title}”. /phase shows the choices."
    elif not state.begun and actor.gm:
        now = f"Have the players join, and check /campaign setup, which also moves a paper campaign in. {now}"
    elif state.stage is Stage.ACTIONS and state.shared and not actor.gm:
        now += " A new order for the domain takes one of them."
    lines: list[Line] = [Heading(f"Now: {step_name(state.stage)}"), Note(now)]
    if actor.gm:
        lines += command_lines("For the GM", GM_COMMANDS)
    elif actor.seat is not None:
        lines += command_lines("For you", PLAYER_COMMANDS)
    embed = card(
        "How to use Keeper",
        *lines,
        *command_lines("For everyone", _EVERYONE | (_JOINED if state.domains else {})),
    )
    glossary = button(GLOSSARY, route(campaign, "rule", f"{GLOSSARY} (glossary)"))
    return Screen([embed], [*help_rows(campaign, actor, phase_rows), [glossary]])

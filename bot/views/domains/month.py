"""The month's board: who is ready, and the way to everything else. It shows only what everyone knows."""

import discord

from bot.campaigns.snapshot import Snapshot
from bot.views.campaign.seats import claim_buttons, claims_line
from bot.views.campaign.setup import DICE_MODES, SAVED, table_rows, who_joins
from bot.views.common.embeds import BOARD_COLOUR, card
from bot.views.common.screen import PLAIN, PRIMARY, Row, Screen, button, gm_button, route
from bot.views.common.status import deadline_line
from bot.views.common.text import clip, escape
from engine.core.names import listing
from engine.core.questions import Option
from engine.domains.month.resolution import unready
from engine.domains.state import Domain

LISTED = 12
ORDERS_STEP = Option("orders", "The month's orders")


def _with_rulers(campaign: Snapshot, domain: Domain) -> str:
    return f"{domain.name} ({listing(map(campaign.seat_name, domain.rulers), most=3)})"


def readiness(campaign: Snapshot) -> list[str]:
    domains = list(campaign.state.world.domains.values())
    late = {domain.id for domain in unready(campaign.domain_position)}
    groups = {
        "⏳ Giving orders": [_with_rulers(campaign, d) for d in domains if d.id in late],
        "✅ Ready": [_with_rulers(campaign, d) for d in domains if d.rulers and d.id not in late],
        "🎭 The GM's": [domain.name for domain in domains if not domain.rulers],
    }
    return [
        f"**{label}:** {clip(escape(listing(names, most=LISTED)), 700)}"
        for label, names in groups.items()
        if names
    ]


def held_month(campaign: Snapshot) -> str:
    """What the month is held up by, if anything. It names no commander, since a battle may be a secret."""
    state = campaign.state
    if any(battle.undecided for battle in state.world.battles):
        return "⚔️ The month waits on a battle. Commanders choose by DM, or with **My battle**."
    if state.mid_battle:
        return "⚔️ The next round of battle waits for the GM's dice."
    if state.locked:
        return "🔒 The orders are locked. The GM resolves the month, or unlocks them with /gm reopen."
    return ""


def _report_button(campaign: Snapshot) -> Row:
    written = campaign.state.world.reported or campaign.state.mid_battle
    return [button("My report", route(campaign, "last_report"))] if written else []


def domain_buttons(campaign: Snapshot) -> Row:
    verbs = {"Orders": "orders", "Domain": "realm", "Map": "map"}
    buttons = [button(label, route(campaign, verb)) for label, verb in verbs.items()]
    return [*buttons, *_report_button(campaign)]


def _guidance(campaign: Snapshot) -> str:
    state = campaign.state
    if held := held_month(campaign):
        return held
    if not any(domain.rulers for domain in state.world.domains.values()):
        return "Players: **Found a domain**. GM: /map shows the world, and /gm world draws another."
    if unready(campaign.domain_position):
        return "Orders are secret. Give yours by DM or with **Orders**, then press Ready."
    return "Everyone is ready, so the GM can resolve the month."


def month_rows(campaign: Snapshot) -> list[Row]:
    state = campaign.state
    looking = [
        *_report_button(campaign),
        button("Domain", route(campaign, "realm")),
        button("Map", route(campaign, "map")),
    ]
    claiming = claim_buttons(campaign)
    if state.ending:
        return [looking, claiming]
    if state.mid_battle:
        fighting = [
            button("My battle", route(campaign, "orders"), PRIMARY),
            gm_button("GM: fight on", route(campaign, "resolve")),
        ]
        return [fighting, [*looking, *claiming]]
    played = any(domain.rulers for domain in state.world.domains.values())
    all_in = played and not unready(campaign.domain_position)
    acting = [
        button("Found a domain", route(campaign, "found"), PLAIN if played else PRIMARY),
        gm_button("GM: resolve", route(campaign, "resolve"), PRIMARY if all_in else PLAIN),
    ]
    if state.world.month == 1:
        acting.append(gm_button("Set up", route(campaign, "setup")))
    orders = button("Orders", route(campaign, "orders"), PRIMARY if played and not all_in else PLAIN)
    return [[orders, *looking], [*acting, *claiming]]


def month_board(campaign: Snapshot) -> Screen:
    state = campaign.state
    title, lines = (
        f"Month {state.world.month}",
        [_guidance(campaign), "", *([] if state.locked else readiness(campaign)), deadline_line(campaign)],
    )
    if state.ending:
        title, lines = (
            "The campaign has ended",
            [escape(state.ending), "Its record is kept: see /domain and /chronicle."],
        )
    text = "\n".join(lines).strip()
    embed = discord.Embed(
        title=title, description=f"{text}\n{claims_line(campaign)}".strip(), colour=BOARD_COLOUR
    )
    return Screen([embed.set_author(name=state.name)], month_rows(campaign))


def setup_panel(campaign: Snapshot) -> Screen:
    editing = "/gm world draws a new map. /gm domain, /gm hex, /gm set and /gm add change any of it."
    embed = card(f"Setting up {campaign.state.name}", who_joins(campaign), editing, flavour=SAVED)
    # A domain's dice are secret, so only the GM ever types them.
    modes = {key: mode for key, mode in DICE_MODES.items() if not mode[2]}
    return Screen([embed], table_rows(campaign, modes))

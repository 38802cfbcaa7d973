"""A player's Step 4 panel, the choices under each action, and the load-out."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import PRIMARY, Screen, button, choice, option_menu, paged, route, select
from bot.views.settlement.board import treasury
from engine.core.dice.odds import risk
from engine.core.names import counted, listing
from engine.core.questions import Option
from engine.core.report import Note
from engine.settlement.costs import price_tag
from engine.settlement.pages.sheets import dossier
from engine.settlement.pilots.gear import gear_options
from engine.settlement.state import Pilot
from engine.settlement.steps.action_menus import menu_of
from engine.settlement.steps.actions import actions_left, obstacle, targets

WITH_BOND = "+bond"
"""Marks an action key in the menu as asking for a bond first."""


def spare_gear(campaign: Snapshot) -> Note | str:
    """What lies unused, since nothing that is found or made is handed to a pilot."""
    spare = (item for item in campaign.state.settlement.held_by(None) if not item.broken)
    names = listing(dict.fromkeys(item.name for item in spare), most=5)
    return Note(names, "Free to take") if names else ""


def action_options(campaign: Snapshot, pilot: Pilot) -> list[Option]:
    options = []
    for key, action in campaign.rules.actions.items():
        odds = risk(campaign, action.effects, pilot.id).removeprefix(f"{action.name}: ")
        detail = " · ".join(filter(None, (price_tag(campaign.rules, action.cost), odds or action.text)))
        options.append(Option(key, action.name, (), detail, obstacle(campaign, pilot, key)))
    return options


def action_panel(campaign: Snapshot, pilot: Pilot, page: int = 0) -> Screen:
    actions, left = campaign.rules.actions, actions_left(campaign, pilot.seat)
    options = action_options(campaign, pilot)
    quick = [option for option in options if actions[option.key].quick][:5]
    others = [option for option in options if option not in quick]
    others += [
        Option(option.key + WITH_BOND, f"{option.label}, and note a bond", (), option.detail, option.blocked)
        for option in options
        if actions[option.key].bond
    ]
    embed = card(
        f"{pilot.name}: {counted(left, 'action')} left",
        *dossier(campaign, pilot),
        spare_gear(campaign),
        "\u200b",
        *(Note(option.blocked or option.detail, option.label) for option in quick),
    )
    embed.set_footer(text=treasury(campaign))
    act = (campaign, "act", pilot.id, left)
    menu, arrows = option_menu(
        "More actions…", others, route(*act), page, lambda to: route(campaign, "actions", pilot.id, to)
    )
    shared = campaign.state.shared
    extras = [
        button("Gear and loot", route(campaign, "gear", pilot.id)),
        *(
            [button("Give a domain order", route(campaign, "o", shared.id, for_seat=pilot.seat))]
            if shared
            else []
        ),
        button("Pass", route(campaign, "pass", pilot.id, left)),
    ]
    own = [other for other in campaign.state.settlement.active if other.seat == pilot.seat]
    start = own.index(pilot) + 1
    # The pilots that follow this one, so that repeated switching reaches all of any number.
    following, _ = paged((own[start:] + own[: start - 1]), 0, str)
    switch = select(
        "Act with another pilot…", route(campaign, "actions"), [choice(p.name, p.id) for p in following]
    )
    buttons = [button(o.label, route(*act, o.key), PRIMARY, bool(o.blocked)) for o in quick]
    return Screen([embed], [buttons, menu, switch, [*extras, *arrows]])


def target_panel(campaign: Snapshot, pilot: Pilot, key: str, page: int = 0) -> Screen:
    action, left = campaign.rules.actions[key], actions_left(campaign, pilot.seat)
    options = list(targets(campaign, pilot, key))
    embed = card(f"{pilot.name}: {action.name}", f"{action.text}.", "" if options else f"But {action.empty}.")
    embed.set_footer(text=treasury(campaign))
    menu, arrows = option_menu(
        "Choose…",
        options,
        route(campaign, "aim", pilot.id, left, key),
        page,
        lambda to: route(campaign, "act", pilot.id, left, key, to),
    )
    if menu_of(action).takes_amount and len(options) < campaign.state.settlement.scrap:
        arrows.append(button("Another amount", route(campaign, "amount", pilot.id, left, key)))
    return Screen([embed], [menu, [button("Back", route(campaign, "actions", pilot.id)), *arrows]])


def gear_panel(campaign: Snapshot, pilot: Pilot, page: int = 0) -> Screen:
    numbers = campaign.rules.numbers
    embed = card(
        f"{pilot.name}: gear and loot",
        *dossier(campaign, pilot),
        spare_gear(campaign),
        flavour=f"Costs no action. A deck takes {numbers.smallest_deck} to {numbers.largest_deck} cards.",
    )
    menu, arrows = option_menu(
        "Take, use or put back…",
        list(gear_options(campaign, pilot)),
        route(campaign, "handle", pilot.id),
        page,
        lambda to: route(campaign, "gear", pilot.id, to),
    )
    return Screen([embed], [menu, [button("Done", route(campaign, "mine")), *arrows]])

"""The private panel behind /mission, for each stage of Step 6."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.prompts import prompts_for, seat_panel
from bot.views.common.screen import PRIMARY, Screen, button, choice, paged, route, select
from bot.views.rulebooks import board
from engine.core.names import listing
from engine.core.report import Actor, Note
from engine.settlement.state import Pilot, Stage
from engine.settlement.steps.embark import able
from engine.settlement.steps.offers import gm_offers, offer_lines
from engine.settlement.steps.progress import pacing


def mission_panel(campaign: Snapshot, actor: Actor, page: int = 0) -> Screen:
    stage = campaign.state.stage
    if stage is Stage.OFFERS:
        return _drafting(campaign) if actor.gm else board(campaign)
    if stage is Stage.DEPLOY:
        if not actor.gm and prompts_for(campaign, actor.seat):
            return seat_panel(campaign, actor.seat)
        return _crew(campaign, actor, page)
    screen = board(campaign)
    lines = [line for offer in campaign.state.offers for line in offer_lines(campaign, offer)]
    screen.embeds.insert(0, card("The offers", *lines))
    if actor.gm:
        screen.rows.append([button("Take the offers back", route(campaign, "withdraw"))])
    return screen


def _drafting(campaign: Snapshot) -> Screen:
    offers, numbers, stage = campaign.state.offers, campaign.rules.numbers, pacing(campaign)
    own = gm_offers(campaign)
    full, ready = len(own) >= numbers.most_offers, len(offers) >= numbers.fewest_offers
    embed = card(
        "Your draft of the offers",
        f"Write {numbers.fewest_offers} or {numbers.most_offers} offers and open the vote, or generate "
        "whichever are missing, which opens it too.",
        *(line for offer in offers for line in offer_lines(campaign, offer)),
        flavour=f"{stage.name}. {stage.text}",
    )
    buttons = [
        button("Write an offer", route(campaign, "write"), disabled=full),
        button("Generate the rest" if own else "Generate offers", route(campaign, "generate"), disabled=full),
        button("Open the vote", route(campaign, "open_vote"), PRIMARY, disabled=not ready),
    ]
    amend = [choice(offer.name, offer.id) for offer in offers]
    rows = [
        select("Set a reward, consequence or crew…", route(campaign, "amend"), amend),
        select("Remove an offer…", route(campaign, "remove"), [choice(o.name, o.id) for o in own]),
        buttons,
    ]
    return Screen([embed], rows)


def _standing(pilot: Pilot) -> str:
    if pilot.deploy is None:
        return "Undecided"
    return "Flying" if pilot.flying else "Staying home"


def _crew(campaign: Snapshot, actor: Actor, page: int) -> Screen:
    mission, ready = campaign.state.mission, able(campaign)
    assert mission is not None
    groups: dict[str, list[str]] = {}
    for pilot in campaign.state.settlement.pilots:
        unfit = "Corrupted" if pilot.corrupted else "In downtime"
        groups.setdefault(_standing(pilot) if pilot in ready else unfit, []).append(pilot.name)
    standings = [Note(listing(names, most=12), label) for label, names in groups.items()]
    embed = card("The crew", *offer_lines(campaign, mission), "\u200b", *standings)
    mine = [pilot for pilot in ready if actor.gm or pilot.seat == actor.seat]
    shown, arrows = paged(mine, page, lambda to: route(campaign, "mission", to))
    choices = [choice(pilot.name, pilot.id, _standing(pilot)) for pilot in shown]
    rows = [select("Answer or change for…", route(campaign, "reconsider"), choices), arrows]
    if actor.gm:
        rows.append(
            [
                button("Embark now", route(campaign, "embark"), PRIMARY),
                button("Embark with real dice", route(campaign, "embark", "real")),
                button("Take the offers back", route(campaign, "withdraw")),
            ]
        )
    return Screen([embed], rows)

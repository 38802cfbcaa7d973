"""Which pilot a command means, and the suggestions that help to name one."""

from bot.campaigns.snapshot import Snapshot
from bot.interactions.context import Context
from bot.interactions.lookups import Asking, suggests
from engine.core.dice.rolling import Bonus
from engine.core.errors import Refusal
from engine.core.names import listing, match
from engine.core.report import Actor
from engine.settlement.state import Pilot
from engine.settlement.systems.bonuses import CHECK, bonuses_to


def living_and_dead(campaign: Snapshot | None) -> dict[int, str]:
    """The living first, so that a name which has been used twice means its present bearer."""
    settlement = campaign.state.home if campaign else None
    if settlement is None:
        return {}
    return {pilot.id: pilot.name for pilot in settlement.pilots} | {g.id: g.name for g in settlement.graves}


def pilot_for(campaign: Snapshot, actor: Actor, typed: str | None) -> Pilot:
    """The named pilot, or with no name the user's own."""
    pilots = campaign.state.settlement.pilots
    if typed:
        return match(typed, pilots, lambda pilot: pilot.name, "living pilot")
    own = sorted((pilot for pilot in pilots if pilot.seat == actor.seat), key=lambda pilot: pilot.corrupted)
    if not own:
        raise Refusal(
            "You have no living pilot. Name one with the pilot option, or create one with /pilot add."
        )
    if len(own) > 1 and not own[1].corrupted:
        names = listing((pilot.name for pilot in own), "or", most=6)
        raise Refusal(f"Say which pilot with the pilot option: {names}.")
    return own[0]


def pilot_named(context: Context, typed: str | None) -> Pilot:
    return pilot_for(context.campaign, context.actor, typed)


def pilot_or_own(context: Context, typed: str | None) -> int | None:
    """Whose bonuses count: the named pilot's, or else the user's own, if they have one."""
    campaign = context.found
    if typed:
        return pilot_named(context, typed).id
    pilots = campaign.state.home.active if campaign and campaign.state.home else []
    return next((pilot.id for pilot in pilots if pilot.seat == context.actor.seat), None)


def check_bonuses(context: Context, typed: str | None) -> list[Bonus]:
    """What the lasting lists add to /check."""
    subject, campaign = pilot_or_own(context, typed), context.found
    if campaign is None or campaign.state.home is None:
        return []
    return bonuses_to(context.rules.entries, campaign.state.home, "rolls", CHECK, subject)


def _pilots(asking: Asking, own_only: bool) -> list[str]:
    pilots = asking.campaign.state.settlement.pilots
    own = [pilot.name for pilot in pilots if pilot.seat == asking.actor.seat]
    others = [pilot.name for pilot in pilots if pilot.seat != asking.actor.seat]
    return own if own_only and not asking.actor.gm else own + others


any_pilot = suggests(lambda asking: _pilots(asking, own_only=False))
own_pilots = suggests(lambda asking: _pilots(asking, own_only=True))

"""The `of` option of /gm's corrections, which aims them at something in the world."""

from collections.abc import Iterable

from bot.campaigns.snapshot import Snapshot
from bot.interactions.context import Context
from bot.interactions.lookups import PICKED, Asking, find_option, key_of, suggests
from engine.core.errors import Refusal
from engine.core.names import fold, listing
from engine.domains.gm.editable import find_target, target_options
from engine.domains.gm.edits import SetFigure, figures

OF = "In domain play: which domain, specialist, site, unit, item or hex"


def has_world(campaign: Snapshot | None) -> bool:
    return campaign is not None and campaign.state.domains is not None


def in_world(campaign: Snapshot | None, of: str | None) -> bool:
    """Whether a correction is meant for the world, and not for the settlement."""
    return campaign is not None and (bool(of) or campaign.state.home is None)


def target_key(campaign: Snapshot, typed: str | None) -> str:
    if not typed:
        raise Refusal("Say what to change with the of option: a domain, specialist, site, unit, item or hex.")
    options = list(target_options(campaign.state.world))
    namesakes = [option for option in options if fold(option.label) == fold(typed)]
    is_domain = any(fold(each.name) == fold(typed) for each in campaign.state.world.domains.values())
    if len(namesakes) > 1 and not is_domain and not typed.startswith(PICKED):
        whose = listing((option.detail for option in namesakes), "or", most=4)
        raise Refusal(f"“{namesakes[0].label}” could be the {whose}. Pick one from the suggestions.")
    return find_option(typed, options, "domain, specialist, site, unit, item or hex").key


async def target_named(context: Context, typed: str | None) -> str:
    return await context.work_out(lambda: target_key(context.campaign, typed))


def _gms(asking: Asking) -> Snapshot:
    asking.actor.require_gm("see that")
    return asking.campaign


any_target = suggests(lambda asking: target_options(_gms(asking).state.world))


def figure_names(asking: Asking) -> Iterable[str]:
    campaign = _gms(asking)
    world = campaign.state.world
    usual = (f"d{key}" for key in world.domains)
    key = target_key(campaign, asking.options.of) if asking.options.of else next(usual, "")
    return [figure.name for figure in figures(campaign.rules.domains, find_target(world, key).it).values()]


async def set_figure(context: Context, of: str | None, stat: str, value: int, reason: str) -> None:
    key = await target_named(context, of)
    target = find_target(context.campaign.state.world, key)
    figure = key_of(stat, figures(context.rules.domains, target.it), f"number of {target.name}")
    await context.play(SetFigure(thing=key, figure=figure, value=value, reason=reason))

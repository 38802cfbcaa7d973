"""/gm: making and ruling on a world. The corrections that a settlement has too are in gm.py."""

from collections.abc import Iterable
from typing import Literal

import discord
from discord import app_commands

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.snapshot import Snapshot
from bot.commands.domains.lookups import any_domain, domain_in
from bot.commands.gm.sheets import WHY, Reason
from bot.commands.gm.targets import any_target, target_named
from bot.interactions.clicks import on_click
from bot.interactions.confirming import confirm
from bot.interactions.context import Context, display_name
from bot.interactions.guard import slash_command
from bot.interactions.lookups import (
    Asking,
    Name,
    Text,
    find_option,
    key_of,
    names_in,
    require_person,
    suggests,
)
from bot.views.domains.sheets import leave_panel
from engine.core.errors import Refusal
from engine.core.names import fold
from engine.core.questions import Option
from engine.core.turn import Command
from engine.domains.founding import MAX_DOMAINS, FoundDomain, RemakeWorld, SetRuler
from engine.domains.gm.edits import RemoveDomain, SetHex
from engine.domains.gm.scenes import LONG_WORK, EnterAction, GiveLeave, SetResult
from engine.domains.map.hexes import read_hex
from engine.domains.month.grades import GRADES
from engine.domains.month.resolution import awaiting_leave
from engine.domains.planning.ordering import who
from engine.domains.planning.sight import Sight
from engine.domains.state import Route

Seed = app_commands.Range[int, 0, 10**12]
Dc = app_commands.Range[int, -100, 1000]


@slash_command(description="GM: draw a new world for domain play, from a seed")
@app_commands.describe(
    seed="The same seed gives the same map. Keep it secret", rivals="How many domains you rule", reason=WHY
)
async def world(
    context: Context,
    seed: Seed | None = None,
    rivals: app_commands.Range[int, 0, MAX_DOMAINS] = 1,
    reason: Reason = "",
) -> None:
    await context.play(RemakeWorld(seed=seed, rivals=rivals, reason=reason))


@slash_command(description="GM: found or remove a domain, or change who rules one")
@app_commands.describe(
    name="A new name founds a domain",
    ruler="The player who gives its orders. Several can share one",
    hex="Where a new domain's Town stands",
    remove="Take the ruler away, or with no ruler named the whole domain",
)
@app_commands.autocomplete(name=any_domain)
async def domain(
    context: Context,
    name: Name,
    ruler: discord.Member | None = None,
    hex: Name | None = None,
    remove: bool = False,
) -> None:
    context.require_gm("found a domain")
    if ruler:
        require_person(ruler)
    known = name.startswith("#") or any(
        fold(d.name) == fold(name) for d in context.campaign.state.world.domains.values()
    )
    key = domain_in(context.campaign, name) if known or remove else None
    if key and (hex or not (ruler or remove)):
        raise Refusal("That domain exists, and its Town cannot move. Name a ruler for it, or set remove.")

    def edit(draft: Draft) -> None:
        seat = draft.desk.seat_for(ruler.id, display_name(ruler)) if ruler else None
        command: Command
        if key is None:
            command = FoundDomain(name=name, seat=seat, hex=read_hex(hex) if hex else None)
        else:
            command = (
                RemoveDomain(domain=key)
                if seat is None
                else SetRuler(domain=key, seat=seat, rules=not remove)
            )
        draft.play(Request(command=command))

    await context.change(edit)


@slash_command(
    name="hex", description="GM: change a hex. /gm set changes its level, yields, lair and dungeon"
)
@app_commands.describe(
    hex="Such as C4",
    terrain="Everyone sees this",
    forest="Everyone sees this",
    route="Everyone sees this",
    rock="What sappers would dig through",
    unit="Put this unit there",
    cleared="Whether it is truly free of wandering monsters",
    feature="What explorers would find there, or none",
    reveal_to="Tell this domain the whole truth of it",
    reason=WHY,
)
@app_commands.autocomplete(
    terrain=names_in(lambda rules: rules.domains.terrains),
    reveal_to=any_domain,
    rock=names_in(lambda rules: rules.domains.war.rocks),
    unit=any_target,
)
async def hex_(
    context: Context,
    hex: Name,
    terrain: Name | None = None,
    forest: bool | None = None,
    route: Route | None = None,
    cleared: bool | None = None,
    feature: Reason | None = None,
    reveal_to: Name | None = None,
    rock: Name | None = None,
    unit: Name | None = None,
    reason: Reason = "",
) -> None:
    context.require_gm("change the world")
    command = SetHex(
        hex=read_hex(hex),
        terrain=key_of(terrain, context.rules.domains.terrains, "terrain") if terrain else None,
        forest=forest,
        route=route,
        cleared=cleared,
        rock=key_of(rock, context.rules.domains.war.rocks, "rock") if rock else None,
        station=await target_named(context, unit) if unit else None,
        sight=feature,
        reveal_to=domain_in(context.campaign, reveal_to) if reveal_to else None,
        reason=reason,
    )
    await context.play(command)


def _sight(asking: Asking) -> Sight:
    asking.actor.require_gm("see that")
    return Sight(asking.campaign.domain_position, domain_in(asking.campaign, asking.options.domain or ""))


def _assets(sight: Sight) -> list[Option]:
    return [Option(str(asset.id), asset.name) for asset in sight.own.assets]


@slash_command(name="order", description="GM: enter an action that is not on the list, for this month")
@app_commands.describe(
    domain="Whose",
    action="What they do",
    lead="Who spends the month on it",
    dc="Leave it out if there is no check",
    skill="Which of the lead's skills counts",
    amounts="What it costs, and gains on a success. Such as: 2 stone, lose 50 gp",
)
@app_commands.autocomplete(
    domain=any_domain,
    lead=suggests(lambda asking: _assets(_sight(asking))),
    skill=names_in(lambda rules: rules.domains.skills),
)
async def order_(
    context: Context,
    domain: Name,
    action: Reason,
    lead: Name | None = None,
    dc: Dc | None = None,
    skill: Name | None = None,
    amounts: Text | None = None,
) -> None:
    context.require_gm("enter an action that is not on the list")
    sight = Sight(context.campaign.domain_position, domain_in(context.campaign, domain))
    command = EnterAction(
        domain=sight.own.id,
        what=action,
        lead=int(find_option(lead, _assets(sight), "person, site or unit of theirs").key) if lead else 0,
        dc=dc,
        skill=key_of(skill, sight.rules.skills, "skill") if skill else None,
        amounts=amounts or "",
    )
    await context.play(command)


def _scenes(sight: Sight) -> list[Option]:
    """Each order or piece of long work that has a check."""
    orders = {order.key: order for order in sight.sheet.orders} | {
        LONG_WORK + p.order.key: p.order for p in sight.own.projects
    }
    return [
        Option(key, f"{who(sight, order)}: {order.text}")
        for key, order in orders.items()
        if sight.rules.checks_of(sight.rules.orders[order.kind])
    ]


def _checks(sight: Sight, typed: str) -> tuple[str, Iterable[Option]]:
    key = find_option(typed, _scenes(sight), "order with a check").key
    project = next((p.order for p in sight.own.projects if LONG_WORK + p.order.key == key), None)
    order = project or sight.sheet.order(key)
    assert order is not None
    return key, [
        Option(each, sight.rules.checks[each].name)
        for each in sight.rules.checks_of(sight.rules.orders[order.kind])
    ]


@slash_command(description="GM: set the result of an order whose scene was played at the table")
@app_commands.describe(
    domain="Whose",
    order="Which order",
    result="What came of it",
    check="Which of its checks, if not the first",
)
@app_commands.autocomplete(
    domain=any_domain,
    order=suggests(lambda asking: _scenes(_sight(asking))),
    check=suggests(lambda asking: _checks(_sight(asking), asking.options.order or "")[1]),
)
async def result(
    context: Context,
    domain: Name,
    order: Reason,
    result: Literal["Failure", "Easy", "Moderate", "Hard", "Roll it"],
    check: Name | None = None,
) -> None:
    context.require_gm("set a result")
    sight = Sight(context.campaign.domain_position, domain_in(context.campaign, domain))
    key, checks = _checks(sight, order)
    grade = next((grade for grade in GRADES if grade == result.lower()), None)
    chosen = find_option(check, checks, "check of that order").key if check else None
    await context.play(SetResult(domain=sight.own.id, key=key, check=chosen, grade=grade))


@on_click("leave", "gm")
async def give_leave(context: Context, domain: int, key: str, digest: int, allowed: bool) -> None:
    def waits(campaign: Snapshot) -> bool:
        return (domain, key, digest) in [
            (d.id, o.key, o.digest) for d, o in awaiting_leave(campaign.domain_position)
        ]

    request = Request(command=GiveLeave(domain=domain, key=key, allowed=allowed, digest=digest))
    await confirm(context, waits, lambda draft: draft.play(request), leave_panel, then=leave_panel)

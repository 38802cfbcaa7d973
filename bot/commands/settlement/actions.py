"""/action and /gear, and their panels."""

from collections.abc import Iterable

from discord import app_commands

from bot.commands.settlement.lookups import own_pilots, pilot_for, pilot_named
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import FACES_HELP, Asking, Faces, Name, find_option, read_number, suggests
from bot.views.common.forms import form, text_field
from bot.views.common.prompts import open_panel
from bot.views.common.screen import route
from bot.views.settlement.actions import WITH_BOND, action_options, action_panel, gear_panel, target_panel
from engine.core.errors import Refusal
from engine.core.questions import Option
from engine.settlement.pilots.gear import HandleGear, gear_options
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.state import Pilot, Stage
from engine.settlement.steps.action_menus import menu_of
from engine.settlement.steps.actions import Act, Pass, closed, require_actions, targets
from engine.settlement.steps.stages import require_stage


def _controlled(context: Context, pilot_id: int) -> Pilot:
    pilot = find_pilot(context.campaign, pilot_id)
    if context.require_seat() != pilot.seat and not context.actor.gm:
        raise Refusal(f"That choice belongs to {pilot.name}'s player.")
    return pilot


def _acting(context: Context, pilot_id: int, left: int | None = None) -> Pilot:
    pilot = _controlled(context, pilot_id)
    require_actions(context.campaign, pilot, left)
    return pilot


def _actions(asking: Asking) -> Iterable[str | Option]:
    try:
        pilot = pilot_for(asking.campaign, asking.actor, asking.options.pilot)
    except Refusal:
        return [action.name for action in asking.rules.actions.values()]
    return action_options(asking.campaign, pilot)


def _targets(asking: Asking) -> Iterable[Option]:
    pilot = pilot_for(asking.campaign, asking.actor, asking.options.pilot)
    key = find_option(asking.options.what or "", action_options(asking.campaign, pilot), "action").key
    return targets(asking.campaign, pilot, key) if asking.rules.actions[key].menu else ()


@slash_command(description="Step 4: take one of your actions, or see them all")
@app_commands.describe(
    what="The action",
    target="What to train, build, craft, treat or sell; for Socialize, a bond to note",
    pilot="Which pilot, if you have several or are the GM",
    dice=FACES_HELP,
)
@app_commands.autocomplete(what=suggests(_actions), target=suggests(_targets), pilot=own_pilots)
async def action(
    context: Context,
    what: Name | None = None,
    target: Name | None = None,
    pilot: Name | None = None,
    dice: Faces | None = None,
) -> None:
    campaign = context.campaign
    context.require_seat()
    require_stage(campaign, Stage.ACTIONS)
    if what is None and (target or dice):
        raise Refusal("Say which action that is for, with the what option.")
    if what is None:
        if pilot:
            await show_actions(context, pilot_named(context, pilot).id)
        else:
            await context.draw(lambda: open_panel(campaign, context.actor))
        return
    actor = _acting(context, pilot_named(context, pilot).id)
    key = await context.work_out(lambda: find_option(what, action_options(campaign, actor), "action").key)
    rule = campaign.rules.actions[key]
    if not rule.menu:
        await context.play(Act(pilot=actor.id, action=key, bond=target or ""), dice)
        return
    options = await context.work_out(lambda: list(targets(campaign, actor, key)))
    if target is None or not options:
        if dice and options:
            raise Refusal(f"Say what {rule.name} is for with the target option, then give the dice.")
        await _pick(context, actor, key)
    elif menu_of(rule).takes_amount and target.strip().isdecimal():
        await context.play(Act(pilot=actor.id, action=key, target=_amount(target)), dice)
    else:
        chosen = await context.work_out(lambda: find_option(target, options, f"choice for {rule.name}"))
        await context.play(Act(pilot=actor.id, action=key, target=chosen.key), dice)


async def _pick(context: Context, pilot: Pilot, key: str, page: int = 0) -> None:
    if reason := closed(context.campaign, key):
        raise Refusal(f"{context.rules.actions[key].name}: {reason}.")
    await context.draw(lambda: target_panel(context.campaign, pilot, key, page))


def _amount(typed: str) -> str:
    amount = read_number(typed, "The amount")
    if amount is None or amount < 1:
        raise Refusal("The amount must be 1 or more.")
    return str(amount)


@on_click("actions")
async def show_actions(context: Context, pilot: int, page: int = 0) -> None:
    await context.draw(lambda: action_panel(context.campaign, _acting(context, pilot), page))


@on_click("act")
async def choose_action(context: Context, pilot: int, left: int, key: str, page: int = 0) -> None:
    actor = _acting(context, pilot, left)
    if key.endswith(WITH_BOND):
        target = route(context.campaign, "bond", pilot, left, key.removesuffix(WITH_BOND))
        bond = text_field("bond", "A bond with whom?", hint="Another pilot, or anyone else", required=True)
        await context.reply.form(form(actor.name, target, bond))
    elif key in context.rules.actions and context.rules.actions[key].menu:
        await _pick(context, actor, key, page)
    else:
        await context.play(Act(pilot=pilot, action=key, left=left))


@on_click("aim")
async def take_action(context: Context, pilot: int, left: int, key: str, target: str) -> None:
    await context.play(Act(pilot=pilot, action=key, target=target, left=left))


@on_form("bond")
async def act_with_bond(context: Context, pilot: int, left: int, key: str) -> None:
    await context.play(Act(pilot=pilot, action=key, bond=context.fields["bond"], left=left))


@on_click("amount")
async def ask_for_amount(context: Context, pilot: int, left: int, key: str) -> None:
    label = f"How much, of {context.campaign.state.settlement.scrap}?"
    target = route(context.campaign, "amount", pilot, left, key)
    field = text_field("amount", label, limit=12, required=True)
    await context.reply.form(form(context.rules.actions[key].name, target, field))


@on_form("amount")
async def act_with_amount(context: Context, pilot: int, left: int, key: str) -> None:
    await take_action(context, pilot, left, key, _amount(context.fields["amount"]))


@on_click("pass")
async def pass_actions(context: Context, pilot: int, left: int) -> None:
    await context.play(Pass(pilot=pilot, left=left))


def _gear(asking: Asking) -> Iterable[Option]:
    pilot = pilot_for(asking.campaign, asking.actor, asking.options.pilot)
    return gear_options(asking.campaign, pilot)


@slash_command(description="Take, use or put back gear and loot. It costs no action")
@app_commands.describe(
    what="What to do", pilot="Which pilot, if you have several or are the GM", dice=FACES_HELP
)
@app_commands.autocomplete(what=suggests(_gear), pilot=own_pilots)
async def gear(
    context: Context, what: Name | None = None, pilot: Name | None = None, dice: Faces | None = None
) -> None:
    context.require_seat()
    holder = pilot_named(context, pilot)
    if what is None:
        await show_gear(context, holder.id)
    else:
        option = await context.work_out(
            lambda: find_option(what, gear_options(context.campaign, holder), "gear or loot")
        )
        await context.play(HandleGear(pilot=holder.id, option=option.key), dice)


@on_click("gear")
async def show_gear(context: Context, pilot: int, page: int = 0) -> None:
    await context.draw(lambda: gear_panel(context.campaign, _controlled(context, pilot), page))


@on_click("handle")
async def handle_gear(context: Context, pilot: int, option: str) -> None:
    command = HandleGear(pilot=pilot, option=option)
    await context.play(command, then=lambda campaign: gear_panel(campaign, find_pilot(campaign, pilot)))

"""/gm: moving play on, overriding rules, and standing in for the absent."""

from collections.abc import Iterable

from discord import app_commands

from bot.campaigns.draft import find_held
from bot.commands.gm.sheets import WHY, Reason
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Asking, Name, any_seat, find_option, seat_named, suggests
from bot.views.common.embeds import card
from bot.views.common.forms import form, text_field
from bot.views.common.prompts import prompts_for, seat_panel
from bot.views.common.screen import MENU_SIZE, Screen, choice, route, select
from bot.views.domains.month import ORDERS_STEP
from bot.views.domains.sheets import leave_panel
from bot.views.rulebooks import views_of
from bot.views.settlement.prompts import prompt_panel
from engine.core.errors import Refusal
from engine.core.names import REASON_LIMIT
from engine.core.questions import Answer, Option, options_of
from engine.domains.month.resolution import ReopenOrders, awaiting_leave
from engine.settlement.state import Stage
from engine.settlement.steps.flow import Reopen, Skip


@slash_command(description="GM: skip the question that holds the table up, or else the rest of the step")
@app_commands.describe(reason=WHY)
async def skip(context: Context, reason: Reason = "") -> None:
    await context.play(Skip(reason=reason))


@slash_command(description="GM: go back to an earlier step of this phase, or unlock the month's orders")
@app_commands.describe(step="Which step", reason=WHY)
@app_commands.autocomplete(step=suggests(lambda asking: views_of(asking.campaign).steps))
async def reopen(context: Context, step: Name | None = None, reason: Reason = "") -> None:
    steps = views_of(context.campaign).steps
    if step is None and len(steps) > 1:
        raise Refusal("Say which step to go back to, with the step option.")
    key = find_option(step, steps, "step").key if step else steps[0].key
    await context.play(
        ReopenOrders(reason=reason) if key == ORDERS_STEP.key else Reopen(stage=Stage(key), reason=reason)
    )


@slash_command(
    description="GM: allow something that a rule has just refused, or an order that needs your leave"
)
async def override(context: Context) -> None:
    context.require_gm("override a rule")
    campaign = context.campaign
    refused = [held for held in campaign.desk.held.values() if held.needs == "override"]
    if awaiting_leave(campaign.domain_position):
        await context.show(leave_panel(campaign))
        return
    if not refused:
        raise Refusal("No rule has refused anything in this step. Try it first, or have the player try it.")
    choices = [choice(held.text, held.id, f"Tried by {campaign.seat_name(held.seat)}") for held in refused]
    menu = select("Allow one…", route(campaign, "override"), choices[:MENU_SIZE])
    await context.show(
        Screen([card("Refused in this step", "Costs are still paid, as far as they can be.")], [menu])
    )


@on_click("override", "gm")
async def ask_for_reason(context: Context, held_id: int) -> None:
    find_held(context.campaign.desk, held_id, context.actor)
    field = text_field("reason", WHY, limit=REASON_LIMIT)
    await context.reply.form(form("Override the rule", route(context.campaign, "override", held_id), field))


@on_form("override", "gm")
async def allow(context: Context, held_id: int) -> None:
    await context.change(lambda draft: draft.override(held_id, context.fields["reason"]))


@slash_command(description="GM: settle an open story, or rule on a Corrupted pilot")
async def story(context: Context) -> None:
    context.require_gm("settle a story")
    campaign = context.campaign
    prompts = [prompt for prompt in campaign.state.prompts if prompt.asks in ("gm", "anyone")]
    if not prompts:
        raise Refusal("No story is waiting for you.")
    menu = select(
        "Which?", route(campaign, "prompt"), [choice(p.title, p.id, p.text) for p in prompts[:MENU_SIZE]]
    )
    await context.show(
        Screen([card("Open stories")], [menu]) if prompts[1:] else prompt_panel(campaign, prompts[0])
    )


@slash_command(description="GM: answer an absent player's question. It is logged under both names")
@app_commands.describe(player="Who")
@app_commands.autocomplete(player=any_seat)
async def act(context: Context, player: Name) -> None:
    context.require_gm("act for a player")
    campaign, seat = context.campaign, seat_named(context, player)
    prompts = [prompt for prompt in prompts_for(campaign, seat) if prompt.kind != "new_pilot"]
    if not prompts and campaign.state.ruled_by(seat):
        await context.show(seat_panel(campaign, seat))
        return
    if not prompts:
        raise Refusal(f"No question waits for {campaign.seat_name(seat)}. To cast their vote, use /gm vote.")
    await context.show(prompt_panel(campaign, prompts[0]))


def _ballot(asking: Asking) -> Iterable[Option]:
    vote = asking.campaign.state.blocker
    return options_of(asking.campaign, vote) if vote and vote.asks == "vote" else ()


@slash_command(description="GM: cast an absent player's vote. It is logged under both names")
@app_commands.describe(player="Who", option="What they vote for")
@app_commands.autocomplete(player=any_seat, option=suggests(_ballot))
async def vote(context: Context, player: Name, option: Name) -> None:
    context.require_gm("vote for a player")
    prompt = context.campaign.state.blocker
    if prompt is None or prompt.asks != "vote":
        raise Refusal("No vote is open.")
    key = find_option(option, options_of(context.campaign, prompt), "option").key
    await context.play(Answer(prompt=prompt.id, option=key, voter=seat_named(context, player)))

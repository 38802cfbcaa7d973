"""/order, and every click of the panels that it opens."""

from discord import app_commands

from bot.campaigns.desk import Request
from bot.campaigns.snapshot import Snapshot
from bot.commands.domains.lookups import domain_in, find_world, open_to, own_domains, sight_of
from bot.interactions.clicks import on_click, on_form
from bot.interactions.confirming import confirm
from bot.interactions.context import Context, Panel
from bot.interactions.guard import slash_command
from bot.interactions.lookups import IN_ONE_WORLD, Name
from bot.views.common.forms import form, text_field
from bot.views.common.prompts import signed_by
from bot.views.common.screen import Screen, route
from bot.views.domains.orders import ask_panel, commanded, kinds_panel, order_panel, orders_panel
from bot.views.domains.sheets import which_domain
from engine.campaign.joining import require_may_order
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT, REASON_LIMIT
from engine.domains.orders.diplomacy import AnswerProposal
from engine.domains.planning import menus
from engine.domains.planning.ordering import (
    AmendOrder,
    CancelOrder,
    GiveOrder,
    RulerCommand,
    SetReady,
    find_order,
    plan_from,
)
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.planning.steward import CallSteward
from engine.domains.state import Pact


async def play_in_panel(context: Context, command: RulerCommand, then: Panel | None = None) -> None:
    """The domain's orders follow, unless `then` draws something else."""
    request = Request(command=command.model_copy(update={"for_seat": context.for_seat}))
    await context.change(
        lambda draft: draft.play(request),
        then or (lambda now: orders_panel(now, command.domain)),
        asks_here=True,
    )


def _own_panel(context: Context) -> Screen:
    campaign = context.campaign
    own = campaign.state.ruled_by(context.actor.seat)
    if not own and not context.actor.gm:
        raise Refusal(f"You rule no domain. {campaign.state.way_in}")
    domains = commanded(campaign, context.actor.seat)[:1] or open_to(campaign, context.actor)
    return (
        orders_panel(campaign, domains[0].id) if len(domains) == 1 else which_domain(campaign, domains, "o")
    )


@slash_command(description="Give your domain's secret orders for the month", extras=IN_ONE_WORLD)
@app_commands.describe(domain="Whose, if you rule several or are the GM")
@app_commands.autocomplete(domain=own_domains)
async def order(context: Context, domain: Name | None = None) -> None:
    await find_world(context)
    if domain:
        await show_orders(context, domain_in(context.campaign, domain))
    else:
        await context.show(_own_panel(context))


@on_click("orders", "anyone", lasting=True)
async def open_orders(context: Context) -> None:
    """As a new message, so that the report it was pressed on stays."""
    screen = _own_panel(context)
    await context.reply.private(signed_by(context.campaign, screen) if context.reply.in_dm else screen)


@on_click("which", lasting=True)
async def show_domains(context: Context, verb: str, page: int) -> None:
    await context.show(which_domain(context.campaign, open_to(context.campaign, context.actor), verb, page))


@on_click("o", lasting=True)
async def show_orders(context: Context, domain: int, page: int = 0) -> None:
    await context.show(orders_panel(context.campaign, sight_of(context, domain).own.id, page))


@on_click("o_lead")
async def show_lead(context: Context, domain: int, key: str) -> None:
    """Their order if they have one, or else what they can be told."""
    sight = sight_of(context, domain)
    joined = (each for each in sight.sheet.orders if key in map(str, each.people[1:]))
    if found := sight.sheet.order(key) or next(joined, None):
        await context.show(order_panel(context.campaign, sight, found))
    else:
        await show_kinds(context, domain, int(key) if key.isdecimal() else 0)


@on_click("o_order")
async def show_order(context: Context, domain: int, key: str, page: int) -> None:
    sight = sight_of(context, domain)
    await context.show(order_panel(context.campaign, sight, find_order(sight, key), page))


@on_click("o_kinds")
async def show_kinds(context: Context, domain: int, lead: int, page: int = 0) -> None:
    sight = sight_of(context, domain)
    asset = sight.own.asset(lead)
    if asset is None:
        raise Refusal("That is no longer part of your domain. /order shows what is.")
    require_may_order(context.campaign, context.actor, context.for_seat, domain, lead)
    kinds = [key for key, kind in sight.rules.orders.items() if kind.by == menus.role_of(sight, asset)]
    if len(kinds) == 1:
        await context.show(ask_panel(context.campaign, Plan(sight, kinds[0], lead)))
    else:
        await context.show(kinds_panel(context.campaign, sight, asset, page))


def _plan(context: Context, domain: int, lead: int, kind: str, picks: tuple[str, ...]) -> Plan:
    plan = plan_from(sight_of(context, domain), kind, lead, list(picks))
    if reason := menus.ruled_out(plan):
        raise Refusal(f"{plan.kind.name} cannot be ordered: {reason}.")
    return plan


@on_click("o_more")
async def turn_page(context: Context, page: int, domain: int, lead: int, kind: str, *picks: str) -> None:
    await context.show(ask_panel(context.campaign, _plan(context, domain, lead, kind, picks), page))


@on_click("o_ask")
async def go_on(context: Context, domain: int, lead: int, kind: str, *picks: str) -> None:
    plan = menus.skip_ahead(_plan(context, domain, lead, kind, picks))
    words = plan.kind.words
    if menus.next_ask(plan):
        await context.show(ask_panel(context.campaign, plan))
    elif "name" in words or (words and menus.needs_leave(plan)):
        fields = [
            text_field(
                key, label, limit=NAME_LIMIT if key == "name" else REASON_LIMIT, required=key != "purpose"
            )
            for key, label in words.items()
        ]
        custom_id = route(
            context.campaign, "o_ask", domain, lead, kind, *plan.picks.values(), for_seat=context.for_seat
        )
        await context.reply.form(form(plan.kind.name, custom_id, *fields))
    else:
        await give(context, domain, lead, kind, *plan.picks.values())


@on_form("o_ask")
async def give(context: Context, domain: int, lead: int, kind: str, *picks: str) -> None:
    key = _plan(context, domain, lead, kind, picks).order_key
    command = GiveOrder(domain=domain, kind=kind, lead=lead, picks=list(picks), words=context.fields)
    await play_in_panel(context, command, lambda now: orders_panel(now, domain, latest=key))


def _order_again(domain: int, key: str) -> Panel:
    def draw(now: Snapshot) -> Screen:
        sight = Sight(now.domain_position, domain)
        return order_panel(now, sight, find_order(sight, key))

    return draw


@on_click("o_help")
async def set_helpers(context: Context, domain: int, key: str, *helpers: int) -> None:
    await play_in_panel(
        context, AmendOrder(domain=domain, key=key, helpers=list(helpers)), _order_again(domain, key)
    )


@on_click("o_stand")
async def set_standing(context: Context, domain: int, key: str, standing: bool) -> None:
    await play_in_panel(context, AmendOrder(domain=domain, key=key, standing=standing))


@on_click("o_cancel")
async def withdraw(context: Context, domain: int, key: str, digest: int | None = None) -> None:
    sight_of(context, domain)
    request = Request(command=CancelOrder(domain=domain, key=key, for_seat=context.for_seat))
    await confirm(
        context,
        lambda now: find_order(Sight(now.domain_position, domain), key).digest == digest,
        lambda draft: draft.play(request),
        _order_again(domain, key),
        then=lambda now: orders_panel(now, domain),
        asks_here=True,
    )


@on_click("o_ready")
async def set_ready(context: Context, domain: int, ready: bool) -> None:
    await play_in_panel(context, SetReady(domain=domain, ready=ready))


@on_click("o_steward")
async def call_steward(context: Context, domain: int) -> None:
    await play_in_panel(context, CallSteward(domain=domain))


@on_click("o_answer")
async def answer_proposal(context: Context, domain: int, sender: int, pact: Pact, accept: bool) -> None:
    command = AnswerProposal(domain=domain, sender=sender, pact=pact, accept=accept)
    await play_in_panel(context, command)

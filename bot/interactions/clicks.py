"""Routes buttons, menus and submitted forms to their handlers, by custom id."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import discord
from pydantic import ConfigDict, validate_call

from bot.campaigns.draft import OUT_OF_DATE
from bot.interactions.context import Context
from bot.interactions.guard import attend
from bot.interactions.membership import require_member
from bot.views.common.screen import Route
from engine.core.errors import OutOfTurn, Refusal
from engine.core.registry import Registry
from engine.upgrades.chain import upgraded_button

H = TypeVar("H", bound=Callable[..., Awaitable[None]])
Who = Literal["anyone", "table", "gm"]


@dataclass(frozen=True, slots=True)
class Handler:
    run: Callable[..., Awaitable[None]]
    who: Who
    lasting: bool


CLICKS: Registry[Handler] = Registry()
FORMS: Registry[Handler] = Registry()


def on_click(verb: str, who: Who = "table", lasting: bool = False, form: bool = False) -> Callable[[H], H]:
    """Handle a verb. Its arguments, then a menu's values, are converted to the handler's annotations.

    A click is refused once the table has left the stage it was drawn in, unless it is `lasting`.
    """

    def register(handler: H) -> H:
        converting = validate_call(config=ConfigDict(arbitrary_types_allowed=True, defer_build=True))
        handlers = FORMS if form else CLICKS
        handlers[verb] = Handler(converting(handler), who, lasting)
        return handler

    return register


def on_form(verb: str, who: Who = "table", lasting: bool = False) -> Callable[[H], H]:
    return on_click(verb, who, lasting, form=True)


async def dispatch(interaction: discord.Interaction[Any]) -> None:
    if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
        await attend(interaction, _handle)


async def _handle(context: Context) -> None:
    interaction = context.interaction
    data: dict[str, Any] = dict(interaction.data or {})
    try:
        route = Route.parse(data["custom_id"])
        verb, args = upgraded_button(route.verb, [*route.args, *data.get("values", [])])
        handler = (FORMS if interaction.type is discord.InteractionType.modal_submit else CLICKS)[verb]
    except (KeyError, ValueError):
        raise Refusal("That button is out of date. /phase shows where the table stands.") from None
    if route.campaign:
        await _admit(context, route, handler)
    context.fields = dict(_answers(data.get("components", [])))
    await handler.run(context, *args)


async def _admit(context: Context, route: Route, handler: Handler) -> None:
    interaction = context.interaction
    campaign = await context.load(route.campaign, by_channel=False)
    if campaign is None:
        raise Refusal("That button is out of date: its campaign no longer exists.")
    seated = campaign.desk.seat_of(interaction.user.id) is not None
    if campaign.row.channel_id is None:
        raise Refusal("That campaign is archived. Its GM can bring it back with /campaign restore.")
    if not (seated if context.reply.in_dm else interaction.channel_id == campaign.row.channel_id):
        raise Refusal("That button belongs to a campaign that you cannot reach from here.")
    if context.reply.in_dm:
        await require_member(context, campaign)
    context.found = campaign
    context.for_seat = route.for_seat if context.actor.gm else None
    if handler.who == "gm":
        context.require_gm("do that")
    elif handler.who == "table":
        context.require_seat()
    if not handler.lasting:
        context.stamp = route.stamp
    if route.stamp != campaign.stamp and (context.stamp or not campaign.same_epoch(route.stamp)):
        raise OutOfTurn(OUT_OF_DATE)


def _answers(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for label in components:
        field = label["component"]
        yield field["custom_id"], field.get("value") or "".join(field.get("values") or ())

"""Opening and answering questions, votes, confirmations and real dice."""

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft, find_held
from bot.campaigns.snapshot import Snapshot
from bot.interactions.clicks import on_click, on_form
from bot.interactions.confirming import confirm
from bot.interactions.context import Context
from bot.views.common.embeds import card
from bot.views.common.forms import faces_form, form, text_field
from bot.views.common.prompts import closing_panel, has_panel, held_panel, open_panel, seat_panel
from bot.views.common.screen import Screen, route
from bot.views.rulebooks import board
from bot.views.settlement.prompts import prompt_panel
from engine.core.dice.rolling import read_faces
from engine.core.errors import Refusal
from engine.core.names import NOTE_LIMIT
from engine.core.questions import Answer, CloseVote, leaders, open_prompt, options_of
from engine.settlement.steps.events import SettleStory


@on_click("open")
async def open_own(context: Context, page: int = 0) -> None:
    await context.show(open_panel(context.campaign, context.actor, page))


@on_click("mine", lasting=True)
async def show_next(context: Context) -> None:
    # A seat's own panel names its pilot, so it has no need to be told whose it is.
    seat, context.for_seat = context.for_seat or context.actor.seat, None
    await context.show(seat_panel(context.campaign, seat))


@on_click("prompt", lasting=True)
async def show_prompt(context: Context, prompt_id: int, page: int = 0) -> None:
    campaign = context.campaign
    prompt = open_prompt(campaign, prompt_id)
    if not context.actor.may_see(prompt.audience):
        raise Refusal(
            "That question is for the GM." if prompt.asks == "gm" else "That is for another player."
        )
    await context.show(
        board(campaign, page) if prompt.asks == "vote" else prompt_panel(campaign, prompt, page)
    )


@on_click("answer", lasting=True)
async def answer(context: Context, prompt_id: int, option: str) -> None:
    await context.play(Answer(prompt=prompt_id, option=option))


@on_click("closing", "gm")
async def show_closing(context: Context, prompt_id: int, page: int = 0) -> None:
    await context.show(closing_panel(context.campaign, open_prompt(context.campaign, prompt_id), page))


@on_click("close", "gm")
async def close_vote(context: Context, prompt_id: int, option: str) -> None:
    def leads(campaign: Snapshot) -> bool:
        prompt = open_prompt(campaign, prompt_id)
        return any(each.key == option for each in leaders(prompt, options_of(campaign, prompt)))

    await confirm(
        context,
        leads,
        lambda draft: draft.play(Request(command=CloseVote(prompt=prompt_id, option=option))),
        lambda campaign: closing_panel(campaign, open_prompt(campaign, prompt_id)),
    )


@on_click("story", "gm", lasting=True)
async def ask_for_story(context: Context, prompt_id: int) -> None:
    title = open_prompt(context.campaign, prompt_id).title
    told = text_field("told", "What the table learns", limit=NOTE_LIMIT)
    secret = text_field("secret", "A note that only the GM sees", limit=NOTE_LIMIT)
    await context.reply.form(form(title, route(context.campaign, "story", prompt_id), told, secret))


@on_form("story", "gm", lasting=True)
async def settle_story(context: Context, prompt_id: int) -> None:
    await context.play(SettleStory(prompt=prompt_id, **context.fields))


@on_click("held")
async def show_held(context: Context, held_id: int) -> None:
    held = find_held(context.campaign.desk, held_id, context.actor)
    await context.show(held_panel(context.campaign, held, context.actor))


@on_click("resume")
async def resume(context: Context, held_id: int) -> None:
    await context.change(lambda draft: draft.resume(held_id))


@on_click("faces")
async def ask_for_faces(context: Context, held_id: int) -> None:
    held = find_held(context.campaign.desk, held_id, context.actor)
    await context.reply.form(faces_form(route(context.campaign, "faces", held_id), held.text))


@on_form("faces")
async def add_faces(context: Context, held_id: int) -> None:
    faces = read_faces(context.fields["faces"])
    await context.change(lambda draft: draft.resume(held_id, faces))


@on_click("cancel")
async def cancel(context: Context, held_id: int) -> None:
    def edit(draft: Draft) -> None:
        draft.take_held(held_id)

    seat = context.actor.seat
    cancelled = Screen([card("Cancelled", "Nothing was changed.")])
    await context.change(edit, lambda now: seat_panel(now, seat) if has_panel(now, seat) else cancelled)

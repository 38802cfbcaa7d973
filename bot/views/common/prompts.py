"""Private panels for the questions that wait on one person. A DM and the server show the same ones."""

import discord

from bot.campaigns.desk import Held
from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card, pack, refusal_card
from bot.views.common.screen import (
    DANGER,
    PRIMARY,
    Screen,
    button,
    choice,
    option_menu,
    paged,
    route,
    select,
)
from bot.views.common.status import period
from bot.views.domains.orders import commanded, orders_due, orders_panel
from bot.views.settlement.board import waiting_for
from bot.views.settlement.prompts import prompt_panel
from engine.core.questions import leaders, options_of
from engine.core.report import Actor, Note
from engine.core.state import Prompt


def signed_by(campaign: Snapshot, screen: Screen) -> Screen:
    """Name the campaign on a panel, since one DM channel serves them all."""
    phase = f" · {period(campaign)}" if campaign.state.phase else ""
    screen.embeds[0].set_author(name=campaign.state.name + phase)
    return screen


def with_notice(present: Screen) -> Screen:
    """Say why a Confirm has led to another. It goes last, since a phone shows the end of a long message."""
    notice = card(
        "Not applied: check it again", "It may have changed since you saw it. This is how it stands."
    )
    present.embeds = pack([*present.embeds, notice])[-1]
    return present


def prompts_for(campaign: Snapshot, seat: int | None) -> list[Prompt]:
    """A seat's own questions, those that hold up the phase first."""
    own = [prompt for prompt in campaign.state.prompts if seat is not None and prompt.seat == seat]
    return sorted(own, key=lambda prompt: (not prompt.blocking, prompt.default is None))


def has_panel(campaign: Snapshot, seat: int | None) -> bool:
    return bool(prompts_for(campaign, seat) or orders_due(campaign, seat))


def seat_panel(campaign: Snapshot, seat: int | None) -> Screen:
    """The seat's next question, or word that there is none."""
    if (own := prompts_for(campaign, seat)) and not commanded(campaign, seat):
        return prompt_panel(campaign, own[0])
    if domains := orders_due(campaign, seat):
        return orders_panel(campaign, domains[0].id)
    waiting = waiting_for(campaign)
    embed = card("Nothing more to choose", f"{waiting}." if waiting else "")
    embed.description = f"{embed.description or ''} Play goes on in <#{campaign.row.channel_id}>.".strip()
    return Screen([embed])


def open_panel(campaign: Snapshot, actor: Actor, page: int = 0) -> Screen:
    """What the Open button shows: the seat's own question, and to a GM everyone else's too."""
    others = [p for p in campaign.state.prompts if actor.gm and p.asks != "vote" and p.seat != actor.seat]
    if not others or prompts_for(campaign, actor.seat):
        return seat_panel(campaign, actor.seat)
    shown, arrows = paged(others, page, lambda to: route(campaign, "open", to))
    choices = [choice(p.title, p.id, f"For {campaign.seat_name(p.seat) if p.seat else 'you'}") for p in shown]
    embed = card("Open questions", "As GM you can answer for an absent player. The result names you both.")
    return Screen([embed], [select("Answer one…", route(campaign, "prompt"), choices), arrows])


def closing_panel(campaign: Snapshot, prompt: Prompt, page: int = 0) -> Screen:
    ahead = leaders(prompt, options_of(campaign, prompt))
    close = (campaign, "close", prompt.id)
    if len(ahead) == 1:
        embed = card(f"Close the vote: {prompt.title}", Note(ahead[0].label, "It would close on"))
        return Screen([embed], [[button("Confirm", route(*close, ahead[0].key), PRIMARY)]])
    embed = card(f"Close the vote: {prompt.title}", "No option is ahead, so you choose among those that tie.")
    rows = option_menu(
        "Choose…", ahead, route(*close), page, lambda to: route(campaign, "closing", prompt.id, to)
    )
    return Screen([embed], rows)


def dice_card(text: str, faces: list[int]) -> discord.Embed:
    so_far = Note(" ".join(map(str, faces[-100:])), "Typed so far") if faces else ""
    return card("Real dice", Note(text, "Roll next"), so_far, "Nothing is applied until the last die is in.")


def refusal_panel(campaign: Snapshot, held: Held, viewer: Actor) -> Screen:
    """A refusal that the GM could overrule."""
    embed = refusal_card(held.text)
    if viewer.gm:
        return Screen([embed], [[button("Override the rule", route(campaign, "override", held.id))]])
    return Screen([embed.set_footer(text="The GM can allow it with /gm override.")])


def held_panel(campaign: Snapshot, held: Held, viewer: Actor) -> Screen:
    cancel = button("Cancel", route(campaign, "cancel", held.id))
    if held.needs == "confirmation":
        confirm = button("Confirm", route(campaign, "resume", held.id), DANGER)
        lines = held.text.splitlines()
        if held.moot:
            lines = ["This warning no longer holds:", *lines, "Confirm to go ahead as things are now."]
        return Screen([card("Are you sure?", *lines)], [[confirm, cancel]])
    if not campaign.desk.may_type_dice(viewer):
        return Screen([card("Real dice", f"The GM has been asked to enter {held.text}.")], [[cancel]])
    enter = button("Enter dice", route(campaign, "faces", held.id), PRIMARY)
    rest = button("Roll the rest", route(campaign, "resume", held.id))
    return Screen([dice_card(held.text, held.request.faces)], [[enter, rest, cancel]])

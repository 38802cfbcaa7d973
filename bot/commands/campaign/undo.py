"""/undo: see what would be taken back, then take it back or reroll it."""

from bot.campaigns import rewind
from bot.campaigns.draft import Draft
from bot.campaigns.snapshot import Snapshot
from bot.campaigns.undo import Undoable
from bot.interactions.clicks import on_click
from bot.interactions.confirming import Changed
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.views.campaign.log import byline, visible
from bot.views.common.embeds import MESSAGE_EMBEDS, card, first_page, pack
from bot.views.common.prompts import with_notice
from bot.views.common.results import with_name
from bot.views.common.screen import DANGER, Screen, button, fingerprint, route
from engine.core.errors import Refusal


async def _last(context: Context) -> Undoable:
    context.require_seat()
    rulebook = context.campaign.rulebook
    if rulebook.no_undo and not context.actor.gm:
        raise Refusal(rulebook.no_undo)
    entry = await context.client.campaigns.store.journal.last_undoable(context.campaign.row.id)
    last = await context.work_out(lambda: Undoable.of(entry), [entry] if entry else [])
    last.check(context.actor, rulebook)
    return last


def _shown(campaign: Snapshot) -> str:
    """What else an undo takes back: all that someone's leaving set off, and rolls that wait for dice."""
    return fingerprint(campaign.state.players, [held.id for held in campaign.desk.rolls_for_gm])


async def _question(context: Context) -> Screen:
    campaign, last = context.campaign, await _last(context)
    question = card("Undo this?", byline(campaign, last.entry, last.report), last.dice_note)
    # A month's news is enough to know it by, and a message has room for few sections of anything else.
    sections = visible(last.report, context.actor)[: 1 if last.report.month else MESSAGE_EMBEDS]
    results = await context.work_out(
        lambda: [first_page(with_name(campaign, section)) for section in sections], [last.entry]
    )
    buttons = [button("Confirm", route(campaign, "undo", last.handle, 0, _shown(campaign)), DANGER)]
    if context.actor.gm and (last.report.rolls or last.replay.request.command.draws):
        buttons.append(button("Reroll it", route(campaign, "undo", last.handle, 1, _shown(campaign))))
    # The question goes beside its buttons, since a long result would push it off a phone's screen.
    return Screen([*pack([question, *results])[0][1:], question], [buttons])


@slash_command(description="Take back the last change. It shows what that is first")
@on_click("undo_more", lasting=True)
async def undo(context: Context) -> None:
    await context.show(await _question(context))


@on_click("undo", lasting=True)
async def take_back(context: Context, handle: int, reroll: bool = False, shown: str = "") -> None:
    seen, last = context.campaign.row.revision, await _last(context)

    def edit(draft: Draft) -> None:
        if (
            last.handle != handle
            or draft.before.row.revision != seen
            or shown not in ("", _shown(draft.before))
        ):
            raise Changed(draft.before)
        rewind.take_back(draft, last, reroll)

    done = card(
        "Rerolled" if reroll else "Undone",
        "Only those who knew of it have been told." if last.discreet else "The table has been told.",
    )
    more = context.actor.gm and not reroll
    try:
        await context.change(
            edit, lambda now: Screen([done], [[button("Undo more", route(now, "undo_more"))]] if more else [])
        )
    except Changed as changed:
        context.found = changed.campaign
        await context.show(with_notice(await _question(context)))

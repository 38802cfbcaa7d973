"""/deadline: time limits for play by post."""

from discord import app_commands

from bot.campaigns.deadline import duration_text, read_duration
from bot.campaigns.desk import KEEPER
from bot.campaigns.draft import Draft
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Name, suggests
from bot.views.rulebooks import views_of
from engine.core.errors import Refusal


def _begin(draft: Draft, running: bool = True) -> None:
    draft.require_gm("change the deadlines")
    if running and draft.desk.time_allowed is None:
        raise Refusal("This campaign has no deadlines. Start them with /deadline set.")
    draft.desk.held.pop(KEEPER, None)
    draft.report.show_board = True


@slash_command(name="set", description="GM: give the players this long for each choice, starting now")
@app_commands.describe(length="Such as 48h, 2 days or 1d 12h")
@app_commands.autocomplete(length=suggests(lambda _: ("12 hours", "24 hours", "2 days", "3 days", "1 week")))
async def set_(context: Context, length: Name) -> None:
    def edit(draft: Draft) -> None:
        _begin(draft, running=False)
        desk = draft.desk
        desk.time_allowed, desk.deadline, desk.paused_at = read_duration(length), None, None
        views = views_of(draft.before)
        draft.announce(
            f"Deadlines: {duration_text(desk.time_allowed)} for each {views.deadline_for}",
            f"After one reminder, {views.at_deadline}.",
        )

    await context.change(edit)


@slash_command(description="GM: stop the clock")
async def pause(context: Context) -> None:
    def edit(draft: Draft) -> None:
        _begin(draft)
        if draft.desk.paused_at is not None:
            raise Refusal("The clock is already stopped. /deadline resume starts it.")
        draft.desk.paused_at = draft.caller.now.timestamp()
        draft.announce("Deadlines are paused")

    await context.change(edit)


@slash_command(description="GM: start the clock again, with the time that was left")
async def resume(context: Context) -> None:
    def edit(draft: Draft) -> None:
        _begin(draft)
        desk = draft.desk
        if desk.paused_at is None:
            raise Refusal("The clock is already running.")
        if desk.deadline:
            desk.deadline.due += draft.caller.now.timestamp() - desk.paused_at
        desk.paused_at = None
        draft.announce("Deadlines are running again")

    await context.change(edit)


@slash_command(description="GM: play without deadlines")
async def off(context: Context) -> None:
    def edit(draft: Draft) -> None:
        _begin(draft)
        draft.desk.time_allowed = draft.desk.paused_at = None
        draft.announce("Deadlines are off")

    await context.change(edit)

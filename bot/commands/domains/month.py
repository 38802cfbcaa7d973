"""/month: the board, founding a domain, resolving the month and reading its report."""

from discord import app_commands

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.seats.seating import require_may_join
from bot.campaigns.snapshot import audiences_of, shared_report
from bot.commands.domains.lookups import find_world
from bot.interactions.clicks import on_click, on_form
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Faces
from bot.store.journal import Filter
from bot.store.rows import Entry
from bot.views.common.forms import form, text_field
from bot.views.common.screen import Screen, route
from bot.views.domains.letters import letter, secrets_for
from bot.views.rulebooks import board
from engine.core.errors import Refusal
from engine.domains.founding import FoundDomain
from engine.domains.month.resolution import ResolveMonth

RECENT = 5


@slash_command(description="Show who is ready with their orders. The GM resolves the month from here")
@app_commands.describe(dice="GM: resolve it now on real dice. Type the first face to be asked for the rest")
async def month(context: Context, dice: Faces | None = None) -> None:
    if dice:
        context.require_gm("roll the month's dice, because they are secret")
        await context.play(ResolveMonth(), dice)
        return
    await find_world(context)
    screen = board(context.campaign)
    await (context.reply.private if context.actor.seat is None else context.reply.public)(screen)


@on_click("resolve", "gm")
async def resolve(context: Context) -> None:
    await context.play(ResolveMonth())


@on_click("found", "anyone", lasting=True)
async def ask_for_domain(context: Context) -> None:
    if not context.actor.gm and context.campaign.state.ruled_by(context.actor.seat):
        raise Refusal("You already rule a domain. Press Orders, or type /order.")
    field = text_field("name", "The domain's name", required=True)
    await context.reply.form(form("Found a domain", route(context.campaign, "found"), field))


@on_form("found", "anyone", lasting=True)
async def found(context: Context) -> None:
    def edit(draft: Draft) -> None:
        require_may_join(draft, "give you a domain with /gm domain")
        # A GM's domain is one of the world's own, unless they seat themselves with /gm domain.
        seat = None if draft.actor.gm else draft.desk.seat_for(draft.caller.user, draft.caller.name)
        draft.play(Request(command=FoundDomain(name=context.fields["name"], seat=seat)))

    await context.change(edit)


async def _letter(context: Context, entry: Entry | None, page: int) -> Screen:
    if entry is None:
        raise Refusal("There is no such report. /log shows all that you have been told.")
    return await context.work_out(
        lambda: letter(context.campaign, shared_report(entry.report), entry.at, context.actor, page), [entry]
    )


@on_click("letter", lasting=True)
async def show_letter(context: Context, at: float, page: int = 0) -> None:
    which = Filter(audiences_of(context.actor), with_undone=False)
    entry = await context.client.campaigns.store.journal.made_at(context.campaign.row.id, which, at)
    await context.show(await _letter(context, entry, page))


async def _reports_of(context: Context, month: int, most: int) -> list[Entry]:
    which = Filter(audiences_of(context.actor), holding=f'"month":{month}}}', with_undone=False)
    return await context.client.campaigns.store.journal.latest(context.campaign.row.id, which, 0, most)


@on_click("last_report", lasting=True)
async def show_last_report(context: Context) -> None:
    """During a battle its last round, which someone with DMs off has not seen."""
    state = context.campaign.state
    begun = await _reports_of(context, state.world.month, RECENT) if state.mid_battle else []
    rounds = await context.work_out(
        lambda: [entry for entry in begun if secrets_for(shared_report(entry.report), context.actor)], begun
    )
    entries = rounds or await _reports_of(context, state.world.month - 1, 1)
    await context.reply.private(await _letter(context, next(iter(entries), None), 0))

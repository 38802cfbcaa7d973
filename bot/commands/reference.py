"""/rules, /odds and /help. Each works with or without a campaign."""

from discord import app_commands

from bot.commands.clicks import on_click
from bot.commands.context import Context
from bot.commands.guard import answered, start_button
from bot.commands.lookups import Name, any_pilot, key_of, names_in, pilot_named, suggests
from bot.views.board import board_rows
from bot.views.embeds import card, first_page
from bot.views.help import help_card
from bot.views.screen import Screen, choice, route, select
from engine.core.names import fold, match, search
from engine.core.report import Section
from engine.settlement.founding import sample
from engine.settlement.rulebook import odds_sheet, pages
from engine.settlement.rules import Position, Rules


def _position(campaign: Position | None, rules: Rules) -> Position:
    return campaign or Position(sample(rules), rules)


def _title(page: Section) -> str:
    return page.title


def _name(page: Section) -> str:
    return page.title.rpartition(" (")[0]


@app_commands.command(description="Look up an action, building, event, bargain, item or ruling")
@app_commands.describe(topic="What to look up")
@app_commands.autocomplete(
    topic=suggests(lambda asking: map(_title, pages(_position(asking.campaign, asking.rules))))
)
@answered
async def rules(context: Context, topic: Name | None = None) -> None:
    every = list(pages(_position(context.found, context.rules)))
    wanted = fold(topic or "")
    found = [page for page in every if wanted in (fold(page.title), fold(_name(page)))][:1]
    found = found or (
        search(topic, every, _title) if topic else [p for p in every if p.title.endswith("(ruling)")]
    )
    # Failing a title, any page that mentions it; failing that, the nearest name.
    found = found or [
        page for page in every if wanted in fold(" ".join(map(str, (page.flavour, *page.lines))))
    ]
    found = found or [match(topic or "", every, _name, "rule")]
    if len(found) == 1:
        await context.show(Screen([first_page(found[0])]))
        return
    text = (
        "Several pages match."
        if topic
        else "Give a topic to find any action, building, event, bargain or item."
    )
    menu = select(
        "Choose…" if topic else "Or pick a ruling…",
        route(context.found, "rule"),
        [choice(p.title, p.title[:100]) for p in found[:25]],
    )
    await context.show(Screen([card("The rules", text)], [menu]))


@on_click("rule", "anyone", lasting=True)
async def show_rule(context: Context, title: str) -> None:
    every = pages(_position(context.found, context.rules))
    await context.reply.private(Screen([first_page(match(title, every, _title, "rule"))]))


@app_commands.command(description="The exact odds of any table, with this campaign's modifiers")
@app_commands.describe(
    table="Which table; the events if left out", pilot="Whose bonuses to use, if not your own"
)
@app_commands.autocomplete(table=names_in(lambda rules: rules.tables), pilot=any_pilot)
@answered
async def odds(context: Context, table: Name | None = None, pilot: Name | None = None) -> None:
    position, tables = _position(context.found, context.rules), context.rules.tables
    key = key_of(table, tables, "table") if table else "event"
    own = (each.id for each in position.state.settlement.active if each.seat == context.actor.seat)
    subject = pilot_named(context, pilot).id if pilot else next(own, None)
    await context.show(
        Screen([first_page(odds_sheet(position, key, subject if "grit" in tables[key].bonus else None))])
    )


@app_commands.command(name="help", description="What to do now, and the commands for your role")
@answered
async def help_(context: Context) -> None:
    campaign = context.found
    if campaign is None:
        rows = [] if context.reply.in_dm else [start_button()]
    else:
        rows = [] if campaign.state.blocker or context.actor.seat is None else board_rows(campaign)
    await context.show(Screen([help_card(campaign, context.actor)], rows))

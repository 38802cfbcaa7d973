"""/rules, /odds and /help. Each works with or without a campaign."""

from discord import app_commands

from bot.campaigns.snapshot import Snapshot
from bot.commands.settlement.lookups import any_pilot, check_bonuses, pilot_or_own
from bot.interactions.clicks import on_click
from bot.interactions.context import Context
from bot.interactions.guard import slash_command, start_button
from bot.interactions.lookups import Name, key_of, suggests
from bot.views.common.embeds import card, first_page, pack, section_embeds
from bot.views.common.help import general_help
from bot.views.common.screen import Screen, choice, route, select
from bot.views.rulebooks import views_of
from engine.campaign.state import CampaignRules
from engine.core.names import fold, match, number, search
from engine.core.pages import Page, odds_sheet
from engine.core.report import Heading, Note, Section
from engine.core.tables import BONUSES
from engine.core.turn import Position as AnyPosition
from engine.domains.pages import reference as domains
from engine.domains.planning.difficulty import USUAL_SKILL
from engine.packs.checks.placement import is_rolled_for_nobody
from engine.settlement.effects.basic import describe_with_odds
from engine.settlement.founding import sample
from engine.settlement.rules import Position
from engine.settlement.state import SETTLEMENT
from engine.settlement.systems.bonuses import terms

MOST_MESSAGES = 10


def _position(campaign: Position | None, rules: CampaignRules) -> Position:
    return campaign or Position(sample(rules), rules)


def _pages(campaign: Snapshot | None, rules: CampaignRules) -> list[Page]:
    # A menu cannot hold one title twice, so things that share a name share a page.
    titled: dict[str, Page] = {}
    for page in views_of(campaign).pages(_position(campaign, rules), rules):
        first = titled.setdefault(page.title, page)
        if first != page:
            first.lines += [Heading(page.title), *([Note(page.flavour)] if page.flavour else []), *page.lines]
    return list(titled.values())


def _title(page: Section) -> str:
    return page.title


def _look_up(context: Context, topic: str | None) -> Screen:
    every = _pages(context.found, context.rules)
    wanted = fold(topic or "")
    exact = [page for page in every if wanted in (fold(page.title), fold(page.name))][:1]
    general = [page for page in every if page.kind in ("glossary", "ruling")]
    found = search(topic, every, _title) if topic else general
    # Failing a title, any page that mentions it; failing that, the nearest name.
    found = found or [
        page for page in every if wanted in fold(" ".join(map(str, (page.flavour, *page.lines))))
    ]
    found = found or [match(topic or "", every, lambda page: page.name, "rule")]
    if exact or len(found) == 1:
        shown = (exact or found)[0]
        others = [choice(p.title, p.title[:100]) for p in found[:25] if p is not shown]
        return Screen([first_page(shown)], [select("Choose another…", route(context.found, "rule"), others)])
    text = (
        "Several pages match."
        if topic
        else "Give a topic to find any word, action, order, building, event or item."
    )
    menu = select(
        "Choose…" if topic else "Or pick a page…",
        route(context.found, "rule"),
        [choice(p.title, p.title[:100]) for p in found[:25]],
    )
    return Screen([card("The rules", text)], [menu])


@slash_command(description="Look up an action, order, building, event, item or ruling")
@app_commands.describe(topic="What to look up")
@app_commands.autocomplete(topic=suggests(lambda asking: map(_title, _pages(asking.found, asking.rules))))
async def rules(context: Context, topic: Name | None = None) -> None:
    await context.draw(lambda: _look_up(context, topic))


@on_click("rule", "anyone", lasting=True)
async def show_rule(context: Context, title: str) -> None:
    def draw() -> Screen:
        return Screen([first_page(match(title, _pages(context.found, context.rules), _title, "rule"))])

    await context.reply.private(await context.work_out(draw))


def _depends_on_pilot(position: Position, rules: CampaignRules, table: str) -> bool:
    if (bonus := rules.tables[table].bonus) and BONUSES[bonus].of_pilot:
        return True
    held = (key for pilot in position.state.settlement.pilots for key in pilot.entries)
    return any(table in rules.entries[key].rolls for key in held) and not is_rolled_for_nobody(rules, table)


@slash_command(description="The exact odds of any table or check, with this campaign's modifiers")
@app_commands.describe(
    table="Which table or check",
    pilot="Whose bonuses to use, if not your own",
    dc="For a domain's check: the DC",
    modifier="For a domain's check: what is added to the die",
)
@app_commands.autocomplete(
    table=suggests(
        lambda asking: [each.name for each in views_of(asking.found).tables(asking.rules).values()]
    ),
    pilot=any_pilot,
)
async def odds(
    context: Context,
    table: Name | None = None,
    pilot: Name | None = None,
    dc: app_commands.Range[int, -100, 1000] | None = None,
    modifier: app_commands.Range[int, -1000, 1000] = USUAL_SKILL,
) -> None:
    position, domain_rules = _position(context.found, context.rules), context.rules.domains
    tables = views_of(context.found).tables(context.rules)
    usual = "event" if "event" in tables and dc is None else "check other"
    kind, _, key = (key_of(table, tables, "table") if table else usual).rpartition(" ")
    if kind == "check":
        bonuses = check_bonuses(context, pilot) if key == "other" else []
        total = modifier + sum(amount for _, amount in bonuses)
        sheet = domains.check_odds(
            domain_rules, key, domain_rules.numbers.tier_dc if dc is None else dc, total
        )
        if bonuses:
            sheet.lines.append(Note(f"{number(modifier)} {terms(bonuses)} = {number(total)}", "Modifier"))
    elif kind == "table":
        sheet = odds_sheet(AnyPosition(position.state, domain_rules), key)
    else:
        subject = pilot_or_own(context, pilot)
        if not _depends_on_pilot(position, context.rules, key):
            subject = None
        elif subject is None:
            # With no subject, every pilot's bonuses would count.
            subject = SETTLEMENT
        sheet = odds_sheet(position, key, subject, describe_with_odds)
    # A long table takes several messages.
    for embeds in pack(section_embeds(sheet))[:MOST_MESSAGES]:
        await context.reply.private(Screen(embeds))


@slash_command(name="help", description="What to do now, and the commands for your role")
async def help_(context: Context) -> None:
    if campaign := context.found:
        await context.show(views_of(campaign).help(campaign, context.actor))
    else:
        await context.show(Screen([general_help()], [] if context.reply.in_dm else [start_button()]))

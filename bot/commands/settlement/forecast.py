"""/forecast and /history."""

from collections.abc import Iterable

from discord import app_commands

from bot.campaigns.formats.saving import read_report
from bot.commands.domains.sheets import show_domain_forecast, show_domain_history
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import Name, key_of, names_in
from bot.store.journal import Filter
from bot.store.rows import Entry
from bot.views.common.embeds import card
from bot.views.common.screen import Screen
from bot.views.settlement.forecast import CHART, accounts_card, forecast_card, forecast_chart, history_chart
from bot.workers import jobs
from engine.core.errors import Refusal
from engine.settlement.forecast import FUTURES, as_the_table_knows_it, with_building
from engine.settlement.rules import Position
from engine.settlement.steps.stages import require_running


@slash_command(description="Next phase's accounts, and a thousand simulated futures")
@app_commands.describe(build="Compare with building this now")
@app_commands.autocomplete(build=names_in(lambda rules: rules.buildings))
async def forecast(context: Context, build: Name | None = None) -> None:
    campaign, rules = context.campaign, context.rules
    if campaign.state.domains and not campaign.state.shared:
        await show_domain_forecast(context)
        return
    require_running(campaign)
    state = as_the_table_knows_it(campaign.state)
    plans = {"As things stand": Position(state, rules)}
    if build:
        key = key_of(build, rules.buildings, "building")
        plans[f"With the {rules.buildings[key].name}"] = Position(with_building(state, rules, key), rules)
    accounts = accounts_card(plans)
    await context.show(
        Screen([accounts, card(f"Playing out {FUTURES:,} futures…", "It takes a few seconds.")])
    )
    try:
        async with context.client.workshop.long.place(context.server), jobs.worker(jobs.DRAW_CHART) as draw:
            futures = {name: await jobs.futures(plan.state, campaign.state) for name, plan in plans.items()}
            picture = await draw(forecast_chart(futures))
    except Refusal as refusal:
        await context.reply.update(Screen([accounts, card("No chart this time", str(refusal))]))
    else:
        futures_card = forecast_card(futures, rules, joined=bool(campaign.state.domains))
        await context.reply.update(Screen([accounts, futures_card], files={CHART: picture}))


def _closings(entries: Iterable[Entry]) -> list[dict[str, int]]:
    return [closing for entry in entries if (closing := read_report(entry.report).closing)]


@slash_command(description="A chart of the settlement's fortunes, phase by phase")
async def history(context: Context) -> None:
    campaign = context.campaign
    if campaign.state.domains and not campaign.state.shared:
        await show_domain_history(context)
        return
    name = campaign.state.settlement.name
    which = Filter(holding='"closing":{', with_undone=False)
    closings = await context.through_log(which, _closings)
    if not closings:
        raise Refusal("The chart begins once the first phase has ended.")
    picture = await context.chart(history_chart(closings))
    embed = card(f"The fortunes of {name}").set_image(url=f"attachment://{CHART}")
    await context.show(Screen([embed], files={CHART: picture}))

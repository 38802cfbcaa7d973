"""/domain and /map: what a domain has and knows, and what its ruler can do between months."""

from typing import Literal

from discord import app_commands

from bot.campaigns.formats.saving import read_report
from bot.campaigns.snapshot import audiences_of
from bot.commands.domains.lookups import any_domain, domain_in, find_world, open_to, own_domains, sight_of
from bot.commands.domains.orders import show_domains
from bot.interactions.clicks import on_click
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import IN_ONE_WORLD, Name
from bot.store.journal import Filter
from bot.views.common.embeds import card
from bot.views.common.screen import Screen, route
from bot.views.common.sheets import sheet_page
from bot.views.domains.map import PICTURE, map_screen, window
from bot.views.domains.map_picture import draw_map
from bot.views.domains.sheets import SECRETS, affair_panel, domain_panel, history_chart
from bot.views.settlement.forecast import CHART
from engine.core.errors import Refusal
from engine.domains.map.atlas import Atlas
from engine.domains.map.hexes import read_hex
from engine.domains.orders.diplomacy import EndPact
from engine.domains.orders.free_actions import AFFAIRS, Manage
from engine.domains.pages.history import monthly_figures
from engine.domains.pages.sheets import gazetteer, rivals
from engine.domains.planning.sight import PublicSight, Sight

Mode = Literal["pan", "look", "whole"]
ASKERS_OWN = 0


@slash_command(
    description="Show your domain: its stores, sites, people and what it knows of the others",
    extras=IN_ONE_WORLD,
)
@app_commands.describe(name="Another domain. Unless you are the GM, this shows what you know of it")
@app_commands.autocomplete(name=any_domain)
async def domain(context: Context, name: Name | None = None) -> None:
    await find_world(context)
    campaign, actor = context.campaign, context.actor
    wanted, own = domain_in(campaign, name) if name else None, open_to(campaign, actor)
    if wanted is None or wanted in (each.id for each in own):
        await show_own_domain(context, wanted)
    else:
        await show_stranger(context, wanted)


@on_click("stranger", "anyone", lasting=True)
async def show_stranger(context: Context, domain: int, page: int = 0) -> None:
    campaign, own = context.campaign, context.campaign.state.ruled_by(context.actor.seat)
    known = (
        rivals(Sight(campaign.domain_position, own[0].id), domain)
        if own
        else gazetteer(PublicSight(campaign.domain_position), domain)
    )
    await context.show(sheet_page(known, page, lambda to: route(campaign, "stranger", domain, to)))


@on_click("gazetteer", "anyone", lasting=True)
async def show_gazetteer(context: Context, page: int = 0) -> None:
    campaign = context.campaign
    await context.show(
        sheet_page(
            gazetteer(PublicSight(campaign.domain_position)),
            page,
            lambda to: route(campaign, "gazetteer", to),
        )
    )


@on_click("realm", "anyone", lasting=True)
async def show_own_domain(context: Context, domain: int | None = None) -> None:
    own = open_to(context.campaign, context.actor)
    if domain is not None or len(own) == 1:
        await show_tab(context, own[0].id if domain is None else domain, "overview")
    elif own:
        await show_domains(context, "realm", 0)
    else:
        await show_gazetteer(context)


@on_click("tab", lasting=True)
async def show_tab(context: Context, domain: int, tab: str, page: int = 0, matters_page: int = 0) -> None:
    sight_of(context, domain)
    if tab == SECRETS:
        context.require_gm("look behind the screen")
    await context.show(domain_panel(context.campaign, context.actor, domain, tab, page, matters_page))


def _only_domain(context: Context) -> int | None:
    """The one domain that the asker can mean. With several, they have to pick."""
    own = context.campaign.state.ruled_by(context.actor.seat) or open_to(context.campaign, context.actor)
    if not own:
        raise Refusal(f"You rule no domain. {context.campaign.state.way_in}")
    return own[0].id if len(own) == 1 else None


@on_click("prospects", lasting=True)
async def show_domain_forecast(context: Context, domain: int | None = None) -> None:
    domain = domain or _only_domain(context)
    await (show_tab(context, domain, "forecast") if domain else show_domains(context, "prospects", 0))


@on_click("fortunes", lasting=True)
async def show_domain_history(context: Context, domain: int | None = None) -> None:
    """As a new message, like the map."""
    if not (domain := domain or _only_domain(context)):
        await show_domains(context, "fortunes", 0)
        return
    sight = sight_of(context, domain)
    which = Filter(audiences_of(context.actor), holding=f'"subject":{domain},', with_undone=False)
    months = await context.through_log(
        which,
        lambda entries: monthly_figures(sight, context.actor, (read_report(e.report) for e in entries)),
    )
    if not months:
        raise Refusal("The chart begins once the domain's first month has been resolved.")
    picture = await context.chart(history_chart(months))
    embed = card(f"The fortunes of {sight.own.name}").set_image(url=f"attachment://{CHART}")
    await context.reply.private(Screen([embed], files={CHART: picture}))


@on_click("affairs")
async def turn_affair(context: Context, page: int, domain: int, key: str, first: str | None = None) -> None:
    sight = sight_of(context, domain)
    if first and all(option.key != first for option in AFFAIRS[key].first(sight)):
        raise Refusal("That option is no longer on offer. Choose again.")
    await context.show(affair_panel(context.campaign, sight, key, first, page))


@on_click("affair")
async def manage(context: Context, domain: int, key: str, first: str | None = None, second: str = "") -> None:
    actor = context.actor
    if key.startswith("end."):
        _, other, pact = key.split(".")
        await context.play(EndPact.model_validate({"domain": domain, "other": other, "pact": pact}))
    elif first is None or (AFFAIRS[key].second and not second):
        await turn_affair(context, 0, domain, key, first)
    else:
        command = Manage(domain=domain, affair=key, first=first, second=second)
        await context.play(command, then=lambda now: domain_panel(now, actor, domain, "people"))


async def _map(context: Context, domain: int, mode: Mode, centre: str | None) -> Screen:
    campaign, actor = context.campaign, context.actor
    own = campaign.state.ruled_by(actor.seat)
    if domain != ASKERS_OWN or (own and not actor.gm):
        sight = sight_of(context, domain or own[0].id)
        atlas, title = Atlas(campaign.domain_position, sight.own.id), f"The map as {sight.own.name} knows it"
    else:
        atlas = Atlas(campaign.domain_position, truth=actor.gm)
        title = "The true map" if actor.gm else "The map as everyone knows it"
    cell = atlas.cell(centre) if centre else None
    if centre and cell is None:
        raise Refusal(f"{centre} is off the map, which runs from A1 to {atlas.public.far_corner}.")
    shown = window(atlas, centre or (atlas.own.seat if atlas.own else "A1"), mode == "whole")
    chosen = cell if mode == "look" else None
    screen = map_screen(atlas, title, shown, chosen, lambda *args: route(campaign, "pan", domain, *args))
    screen.files[PICTURE] = await context.off_loop(
        draw_map, shown.cells, shown.numbers, chosen and chosen.name
    )
    return screen


@slash_command(
    name="map",
    description="Draw the map as your domain believes it. The GM sees the truth",
    extras=IN_ONE_WORLD,
)
@app_commands.describe(
    hex="Centre on this hex and describe it, such as C4", domain="GM: see it as this domain does"
)
@app_commands.autocomplete(domain=own_domains)
async def map_(context: Context, hex: Name | None = None, domain: Name | None = None) -> None:
    await find_world(context)
    whose = domain_in(context.campaign, domain) if domain else ASKERS_OWN
    await context.show(await _map(context, whose, "look", read_hex(hex) if hex else None))


@on_click("map", "anyone", lasting=True)
async def open_map(context: Context, domain: int = ASKERS_OWN) -> None:
    """As a new message, since an edit would carry the picture over to the next panel."""
    await context.reply.private(await _map(context, domain, "pan", None))


@on_click("pan", "anyone", lasting=True)
async def move_map(context: Context, domain: int, mode: Mode, centre: str) -> None:
    await context.show(await _map(context, domain, mode, centre))

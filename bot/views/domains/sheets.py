"""A domain's sheets with their tabs, what its ruler can do at once, and the GM's view of every order."""

from typing import Any

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import PLAIN, PRIMARY, Screen, button, choice, option_menu, paged, route, select
from bot.views.common.sheets import sheet_page
from engine.core.names import counted
from engine.core.questions import Option
from engine.core.report import Actor
from engine.domains.month.resolution import awaiting_leave
from engine.domains.orders.free_actions import AFFAIRS
from engine.domains.pages.sheets import SHEETS, secrets
from engine.domains.planning.ordering import who
from engine.domains.planning.sight import Sight
from engine.domains.state import FIGURES, Domain

SECRETS = "secrets"


def domain_panel(
    campaign: Snapshot,
    viewer: Actor,
    domain: int,
    tab: str = "overview",
    page: int = 0,
    matters_page: int = 0,
) -> Screen:
    sight = Sight(campaign.domain_position, domain)
    section = secrets(campaign.domain_position, domain) if tab == SECRETS else SHEETS[tab][1](sight)
    screen = sheet_page(section, page, lambda to: route(campaign, "tab", domain, tab, to))
    names = {key: name for key, (name, _) in SHEETS.items()} | ({SECRETS: "GM: secrets"} if viewer.gm else {})
    tabs = [
        button(
            name, route(campaign, "tab", domain, key), PRIMARY if key == tab else PLAIN, disabled=key == tab
        )
        for key, name in names.items()
    ]
    affairs = [choice(affair.name, key) for key, affair in AFFAIRS.items() if any(affair.first(sight))]
    pacts = [
        choice(f"End the {name} with {sight.domain_name(other)}", f"end.{other}.{pact}")
        for other, relation in sight.own.relations.items()
        for pact, name, holds in (
            ("alliance", "alliance", relation.allied),
            ("trade", "trade agreement", relation.trade),
        )
        if holds
    ]
    matters, arrows = paged(
        [*affairs, *pacts], matters_page, lambda to: route(campaign, "tab", domain, tab, page, to)
    )
    managing = select("Manage, without an order…", route(campaign, "affair", domain), list(matters))
    buttons = [
        button("Orders", route(campaign, "o", domain)),
        button("Doctrine", route(campaign, "doctrine", domain)),
    ]
    if sight.month > 1:
        buttons.append(button("History", route(campaign, "fortunes", domain)))
    acting = [] if campaign.state.ending else [managing, arrows, buttons]
    return Screen(screen.embeds, [*screen.rows, tabs, *acting])


def history_chart(months: dict[int, dict[str, float]]) -> dict[str, Any]:
    panels = [
        {"title": name, "series": [{"name": name, "line": [figures[key] for figures in months.values()]}]}
        for key, name in FIGURES.items()
    ]
    return {"x": list(months), "x_label": "End of month", "panels": panels}


def affair_panel(campaign: Snapshot, sight: Sight, key: str, first: str | None, page: int = 0) -> Screen:
    affair, address = AFFAIRS[key], (sight.own.id, key, *filter(None, [first]))
    options = list(affair.second(sight, first) if first and affair.second else affair.first(sight))
    choosing = option_menu(
        "Choose…",
        options,
        route(campaign, "affair", *address),
        page,
        lambda to: route(campaign, "affairs", to, *address),
    )
    return Screen(
        [card(affair.name)], [*choosing, [button("Back", route(campaign, "tab", sight.own.id, "people"))]]
    )


def which_domain(campaign: Snapshot, domains: list[Domain], verb: str, page: int = 0) -> Screen:
    """For a GM, or someone who rules several."""

    def about(domain: Domain) -> str:
        sheet = campaign.state.sheet(domain.id)
        if sheet.ready:
            standing = "ready"
        else:
            standing = "not ready" if domain.rulers else "the steward fills in"
        return f"{counted(len(sheet.orders), 'order')} · {standing}"

    options = [Option(str(domain.id), domain.name, detail=about(domain)) for domain in domains]
    choosing = option_menu(
        "Which domain?", options, route(campaign, verb), page, lambda to: route(campaign, "which", verb, to)
    )
    return Screen([card("Which domain?", "" if domains else "None has been founded yet.")], choosing)


def leave_panel(campaign: Snapshot) -> Screen:
    """The first order that waits for the GM's leave. Answering it brings up the next."""
    waiting = awaiting_leave(campaign.domain_position)
    if not waiting:
        return Screen([card("No order waits for your leave")])
    domain, order = waiting[0]
    count = f" (1 of {len(waiting)})" if len(waiting) > 1 else ""
    embed = card(
        f"{domain.name} asks your leave{count}",
        f"{who(Sight(campaign.domain_position, domain.id), order)}: {order.text}",
        f"{order.awaiting}.",
        flavour=order.words.get("method", ""),
    )
    answer = (campaign, "leave", domain.id, order.key, order.digest)
    return Screen(
        [embed], [[button("Allow", route(*answer, 1), PRIMARY), button("Refuse", route(*answer, 0))]]
    )

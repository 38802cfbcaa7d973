"""A ruler's private panels for the month's orders. Each is drawn from what their domain knows."""

from collections.abc import Iterator

import discord

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card, pack, section_embeds
from bot.views.common.screen import (
    DANGER,
    MENU_SIZE,
    PLAIN,
    PRIMARY,
    Row,
    Screen,
    button,
    choice,
    option_choice,
    option_menu,
    paged,
    route,
    select,
)
from bot.views.common.status import deadline_line
from bot.views.domains.battle import battle_panel
from engine.core.names import listing
from engine.core.questions import Option
from engine.core.report import Heading, Line, Note, Section
from engine.domains.month.resolution import called_off
from engine.domains.orders.diplomacy import proposal_text
from engine.domains.pages.reference import order_odds
from engine.domains.pages.sheets import rivals, secrets, stores, treasury
from engine.domains.planning import menus
from engine.domains.planning.difficulty import odds_line
from engine.domains.planning.forecast import orders_total, shortfalls
from engine.domains.planning.order_sheets import Order
from engine.domains.planning.ordering import who
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.state import Asset, Domain, Person
from engine.settlement.state import Stage

SHEET_TEXT = 2500


def _back(campaign: Snapshot, sight: Sight) -> Row:
    return [button("Back to orders", route(campaign, "o", sight.own.id))]


def _problem(sight: Sight, order: Order) -> str:
    plan = Plan.of(sight, order)
    if reason := menus.impossible(plan):
        return reason
    if called_off(plan, order):
        return "called off by the peace"
    return "only if the siege ends" if sight.shut_by_siege(order.lead) else ""


def _remarks(sight: Sight, order: Order) -> str:
    remarks = []
    if order.helpers:
        helpers = listing(person.name for key in order.helpers if (person := sight.own.person(key)))
        remarks.append(f"with {helpers}")
    if order.standing:
        remarks.append("🔁\u00a0standing")
    if order.awaiting:
        remarks.append("⏳ needs the GM's leave")
    if order.results:
        remarks.append("settled with the GM")
    if problem := _problem(sight, order):
        remarks.append(f"⚠️\u00a0{problem}")
    return "".join(f" · {remark}" for remark in remarks)


def _sheet_lines(sight: Sight) -> Iterator[Line]:
    own, orders = sight.own, sight.sheet.orders
    yield from (Note(treasury(sight)), Note(stores(sight), "Stores"))
    place = {asset.id: n for n, asset in enumerate(own.assets)}
    yield Heading("Ordered" if orders else "Nothing is ordered yet")
    for order in sorted(orders, key=lambda order: place.get(order.lead, len(place))):
        yield Note(order.text + _remarks(sight, order), who(sight, order))
    for project in own.projects:
        yield Note(f"{project.order.text} · {project.months_left} to go", who(sight, project.order))
    busy = {key for order in (*orders, *(project.order for project in own.projects)) for key in order.people}
    leads = {int(option.key) for option in menus.leads(sight)} - busy
    idle = (each.title if isinstance(each, Person) else each.name for each in own.assets if each.id in leads)
    if names := listing(idle, most=10):
        yield Note(names, "No order")
    if own.shared:
        yield Note("Each new order takes one of your Step 4 actions. Changing one of this month's is free.")
    if total := orders_total(sight):
        yield Note(total, "In all")
    yield from shortfalls(sight)


def _proposal_row(campaign: Snapshot, sight: Sight) -> tuple[list[discord.Embed], Row]:
    """The first that waits. Answering it brings up the next."""
    for each in sight.own.proposals:
        more = f" (and {len(sight.own.proposals) - 1} more)" if len(sight.own.proposals) > 1 else ""
        text = f"{sight.domain_name(each.sender)} proposes {proposal_text(sight.rules, each)}."
        answer = (campaign, "o_answer", sight.own.id, each.sender, each.pact)
        return [card(f"A proposal waits{more}", text)], [
            button("Accept", route(*answer, 1), PRIMARY),
            button("Decline", route(*answer, 0)),
        ]
    return [], []


def _order_buttons(campaign: Snapshot, sight: Sight, order: Order) -> Row:
    kind, address = sight.rules.orders[order.kind], (sight.own.id, order.key)
    standing = button(
        "Do it once" if order.standing else "Repeat monthly",
        route(campaign, "o_stand", *address, int(not order.standing)),
    )
    return [standing] if kind.repeats else []


def _lead_options(sight: Sight) -> list[Option]:
    """Those who take orders, then any order whose lead is not among them."""
    leads = list(menus.leads(sight))
    listed = {option.key for option in leads}
    about = {True: "From the GM", False: "Whoever had it is gone"}
    strays = (order for order in sight.sheet.orders if str(order.lead) not in listed)
    return [
        *leads,
        *(Option(o.key, o.text, detail=about[sight.rules.orders[o.kind].by == "gm"]) for o in strays),
    ]


def orders_panel(campaign: Snapshot, domain: int, page: int = 0, latest: str = "") -> Screen:
    """`latest` is the key of the order just given, which gets its quote and shortcuts."""
    sight = Sight(campaign.domain_position, domain)
    if sight.battles and not campaign.state.ending:
        return battle_panel(campaign, sight)
    sheet, (proposal, answers) = sight.sheet, _proposal_row(campaign, sight)
    if sheet.locked:
        state = "🔒 locked"
    else:
        state = "✅ ready" if sheet.ready else "orders"
    texts = section_embeds(
        Section(f"{sight.own.name}, month {sight.month}: {state}", "", list(_sheet_lines(sight))), SHEET_TEXT
    )
    options = _lead_options(sight)
    batches = [options[start : start + MENU_SIZE] for start in range(0, len(options), MENU_SIZE)] or [[]]
    (page,), arrows = paged(
        range(max(len(texts), len(batches))), page, lambda to: route(campaign, "o", domain, to), size=1
    )
    embed = texts[page % len(texts)]
    embed.description = f"{embed.description}\n{deadline_line(campaign)}".strip()
    looking = [
        button("Domain", route(campaign, "realm", domain)),
        button("Map", route(campaign, "map", domain)),
    ]
    if sheet.locked or campaign.state.ending:
        return Screen([embed], [arrows, looking])
    embeds, shortcuts = [embed, *proposal], []
    if order := sheet.order(latest):
        quote, kind = menus.quote(Plan.of(sight, order)), sight.rules.orders[order.kind]
        embeds.append(
            card(
                f"Ordered: {order.text}",
                quote[:1].upper() + quote[1:] or kind.text,
                f"{order.awaiting}. The GM has been asked." if order.awaiting else "",
            )
        )
        detail = "Details"
        if kind.takes_helpers:
            detail = "Officers and odds" if kind.by == "unit" else "Helpers and odds"
        shortcuts = [
            *_order_buttons(campaign, sight, order),
            button(detail, route(campaign, "o_lead", domain, order.key)),
        ]
    choices = [option_choice(option) for option in batches[page % len(batches)]]
    choosing = [select("Give or change an order for…", route(campaign, "o_lead", domain), choices), arrows]
    ready = button(
        "Not ready" if sheet.ready else "Ready",
        route(campaign, "o_ready", domain, int(not sheet.ready)),
        PLAIN if sheet.ready else PRIMARY,
    )
    steward = button("Ask the steward", route(campaign, "o_steward", domain))
    buttons = []
    if not sight.own.shared:
        buttons = [ready, steward]
    elif campaign.state.stage is Stage.ACTIONS:
        buttons = [button("Back to my actions", route(campaign, "mine"), PRIMARY)]
    return Screen(pack(embeds)[-1], [shortcuts, answers, *choosing, [*buttons, *looking]])


def _not_now(reasons: list[Note]) -> list[Line]:
    return [Heading("Not now"), *reasons] if reasons else []


def kinds_panel(campaign: Snapshot, sight: Sight, lead: Asset, page: int = 0) -> Screen:
    """What someone can be told to do. A negative page says instead why not the rest."""
    domain, kinds = sight.own.id, list(menus.kinds_for(sight, lead))
    groups: dict[str, list[str]] = {}
    for option in (option for option in kinds if bool(option.blocked) == (page < 0)):
        groups.setdefault(option.blocked or sight.rules.orders[option.key].family, []).append(option.label)
    about = next(option.detail for option in menus.leads(sight) if option.key == str(lead.id))
    notes = [
        Note(key, listing(names)) if page < 0 else Note(", ".join(names), key)
        for key, names in groups.items()
    ]
    embed = card(f"An order for {lead.name}", about, *(_not_now(notes) if page < 0 else notes))
    buttons = []
    if page >= 0 and any(option.blocked for option in kinds):
        buttons.append(button("Why not the others?", route(campaign, "o_kinds", domain, lead.id, -1)))
    page = max(page, 0)
    possible = [option for option in kinds if not option.blocked]
    choosing = option_menu(
        "Do what?",
        possible,
        route(campaign, "o_ask", domain, lead.id),
        page,
        lambda to: route(campaign, "o_kinds", domain, lead.id, to),
    )
    lines = [choice(o.text, o.key) for o in sight.sheet.orders if o.lead == lead.id and o.key != str(lead.id)]
    return Screen(
        [embed],
        [
            *choosing,
            select("Change a line…", route(campaign, "o_lead", domain), lines[:25]),
            [*buttons, *_back(campaign, sight)],
        ],
    )


def ask_panel(campaign: Snapshot, plan: Plan, page: int = 0) -> Screen:
    """The next menu of an order. Its buttons carry the answers so far, so nothing is saved until the last."""
    sight, ask = plan.sight, menus.next_ask(plan)
    assert ask is not None
    offered = menus.options(plan)
    possible = [option for option in offered if not option.blocked]
    reasons: dict[str, list[str]] = {}
    for option in (option for option in offered if option.blocked):
        reasons.setdefault(option.blocked, []).append(option.label)
    lead = sight.own.asset(plan.lead)
    odds = odds_line(plan) if plan.kind.stage == "espionage" and "target" in plan.picks else ""
    embed = card(
        f"{lead.name if lead else ''} · {menus.wording(plan)}",
        plan.kind.text,
        odds,
        Note(f"{sight.own.gp} gp, {stores(sight)}", "You have")
        if plan.kind.cost or plan.kind.parcels
        else "",
        "" if offered else f"That cannot be ordered: {ask.none}.",
        *_not_now([Note(reason, listing(labels, most=4)) for reason, labels in reasons.items()][:5]),
    )
    address = (sight.own.id, plan.lead, plan.key, *plan.picks.values())
    choosing = option_menu(
        ask.hint,
        possible,
        route(campaign, "o_ask", *address),
        page,
        lambda to: route(campaign, "o_more", to, *address),
    )
    again = button("Start again", route(campaign, "o_kinds", sight.own.id, plan.lead))
    return Screen([embed], [*choosing, [again, *_back(campaign, sight)]])


def order_panel(campaign: Snapshot, sight: Sight, order: Order, page: int = 0) -> Screen:
    plan, address = Plan.of(sight, order), (sight.own.id, order.key)
    sound = not menus.impossible(plan)
    cost = menus.cost_line(plan) if sound and plan.kind.by != "gm" else menus.exchange_line(sight, order.cost)
    embed = card(
        f"{who(sight, order)} · {order.text}",
        plan.kind.text,
        _remarks(sight, order).removeprefix(" · "),
        *(Note(text, plan.kind.words[key]) for key, text in order.words.items()),
        Note(cost, "Cost") if cost else "",
        *(order_odds(plan) if sound else ()),
    )
    helping: list[Row] = []
    if sound and plan.kind.takes_helpers:
        free = [o for o in menus.helpers_for(plan) if not o.blocked and int(o.key) not in order.helpers]
        shown, arrows = paged(free, page, lambda to: route(campaign, "o_order", *address, to), size=20)
        chosen = [choice(p.name, p.id, chosen=True) for p in plan.team if p.id != order.lead]
        role = "Officers" if plan.kind.by == "unit" else "Helpers"
        hint = f"{role}, up to {sight.rules.numbers.most_helpers}…"
        others = [choice(option.label, option.key, option.detail) for option in shown]
        helping = [select(hint, route(campaign, "o_help", *address), [*chosen, *others], many=True), arrows]
    buttons = list(_order_buttons(campaign, sight, order))
    if sight.own.asset(order.lead):
        buttons.append(button("Change", route(campaign, "o_kinds", sight.own.id, order.lead)))
    buttons.append(button("Cancel order", route(campaign, "o_cancel", *address, order.digest), DANGER))
    return Screen([embed], [*helping, buttons, _back(campaign, sight)])


def orders_due(campaign: Snapshot, seat: int | None) -> list[Domain]:
    """The seat's domains, those in battle first and those that are ready last.

    The settlement's orders are among its actions, so it is here only for a battle.
    """
    fighting = commanded(campaign, seat)
    ruled = [] if campaign.state.ending else [d for d in campaign.state.ruled_by(seat) if not d.shared]
    return [*fighting, *sorted(ruled, key=lambda domain: campaign.state.sheet(domain.id).ready)]


def commanded(campaign: Snapshot, seat: int | None) -> list[Domain]:
    """The domains whose battles this seat is choosing for."""
    world = campaign.state.domains
    if world is None or seat is None or campaign.state.ending:
        return []
    domains = [world.domains[side.commander] for b in world.battles for side in b.sides if side.commander]
    return [domain for domain in domains if seat in (domain.rulers or campaign.desk.gms)]


def every_panel(campaign: Snapshot) -> Iterator[Screen | Section]:
    position = campaign.domain_position
    for key in campaign.state.world.domains:
        yield from (orders_panel(campaign, key), rivals(Sight(position, key)), secrets(position, key))

"""One campaign that plays both rulebooks: the settlement is the players' shared domain."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.campaign.crossings import offer_reprisals, rout_besiegers
from engine.campaign.state import Position, State, Turn
from engine.core.effects import later
from engine.core.errors import Refusal
from engine.core.report import Actor
from engine.core.turn import Command, Override
from engine.domains.founding import FoundWorld, draw_world, unused_domain_name
from engine.domains.orders.building import raise_site
from engine.domains.planning.order_sheets import Order, Sheet
from engine.domains.planning.ordering import GiveOrder, plan_from
from engine.domains.planning.sight import Sight
from engine.domains.planning.steward import CallSteward
from engine.domains.state import Domain
from engine.settlement.buildings import demolish
from engine.settlement.founding import Found
from engine.settlement.state import Pilot, Stage
from engine.settlement.stats import change
from engine.settlement.steps.actions import actions_left, spend_action
from engine.settlement.steps.progress import end_step
from engine.settlement.steps.stages import step_of

SHARED = {"gp": "credits", "population": "population", "trouble": "instability"}
"""What each of the domain's figures is on the settlement's sheet."""


def _month_due(state: State) -> int:
    """The month that orders are for, by the settlement's calendar."""
    return max(state.phase + (step_of(state.stage) > step_of(Stage.ACTIONS)), 1)


class TurnOnDomains(Command):
    do: Literal["turn_on_domains"] = "turn_on_domains"
    log_group = "rulings"
    seed: int | None = None
    rivals: int = 1

    def run(self, turn: Turn) -> None:
        turn.require_gm("turn domains on")
        state, settlement = turn.state, turn.state.settlement
        if state.domains:
            raise Refusal("This campaign already plays domains. /gm world draws a new world for them.")
        if state.begun:
            turn.confirm(
                f"{settlement.name} becomes a domain on a map, and each phase gains a month to resolve."
            )
        domain_turn = turn.under(turn.rules.domains)
        world = draw_world(domain_turn, settlement.name, self.seed, self.rivals, settlement.name)
        world.month = _month_due(state)
        turn.section(f"{settlement.name} looks beyond its walls", tone="good")
        turn.say(
            "It is now a domain that the players share. Its Credits are its gp, and its people are the same."
        )
        turn.say(
            "In Step 4, an action buys one new order, and standing orders carry on free. /map shows the land."
        )
        turn.report.show_board = True


class FoundBoth(Command):
    do: Literal["found_both"] = "found_both"
    undoable = False
    log_group = "rulings"
    founding: Found

    def run(self, turn: Turn) -> None:
        self.founding.run(turn)
        TurnOnDomains(rivals=2).run(turn)


def _payer(
    position: Position, actor: Actor, for_seat: int | None, sheet: Sheet, replacing: Callable[[Order], bool]
) -> Pilot | None:
    """Whose action a new order takes. One spent on an order since changed or withdrawn pays for the next."""
    if sum(order.bought for order in sheet.orders if not replacing(order)) < sheet.paid:
        return None
    seat = for_seat or actor.seat
    pilot = next((pilot for pilot in position.state.settlement.active if pilot.seat == seat), None)
    if pilot is None and not actor.gm:
        raise Refusal("A new order takes one of your actions, and you have no pilot who can act.")
    return pilot


def require_may_order(position: Position, actor: Actor, for_seat: int | None, domain: int, lead: int) -> None:
    """Refuse at the first menu an order that would be refused at the last."""
    shared = position.state.shared
    if shared is None or shared.id != domain or actor.gm:
        return
    pilot = _payer(position, actor, for_seat, position.state.sheet(domain), lambda order: order.lead == lead)
    if pilot and (position.state.stage is not Stage.ACTIONS or not actions_left(position, pilot.seat)):
        raise Refusal("A new order takes one of your Step 4 actions, and you have none to spend now.")


class BuyOrder(Command):
    """A new order for the settlement's domain, which takes one of the player's actions."""

    do: Literal["buy_order"] = "buy_order"
    log_group = "orders"
    order: GiveOrder

    def run(self, turn: Turn) -> None:
        state, given = turn.state, self.order
        sight = Sight(turn.under(turn.rules.domains), given.domain)
        key, sheet = plan_from(sight, given.kind, given.lead, given.picks).order_key, sight.sheet
        if pilot := _payer(turn, turn.actor, given.for_seat, sheet, lambda order: order.key == key):
            spend_action(turn, pilot.id, None)
        paid = sheet.paid + (pilot is not None)
        bought = sum(order.bought for order in sheet.orders if order.key != key) < paid
        given.run(turn)
        sheet = state.sheet(given.domain)
        order = sheet.order(key)
        assert order is not None
        sheet = sheet.with_order(replace(order, bought=bought))
        state.orders[given.domain] = replace(sheet, paid=paid)
        entry = turn.report.sections[0]
        entry.quiet, entry.flavour = False, f"It takes one of {pilot.name}'s actions." if pilot else ""


def priced(state: State, command: Command) -> Command:
    """The command that it comes to in this campaign."""
    shared = state.shared
    if shared is None:
        return command
    if isinstance(command, Override):
        return command.model_copy(update={"command": priced(state, command.command)})
    if isinstance(command, CallSteward) and command.domain == shared.id:
        raise Refusal(
            "Each of the settlement's orders takes an action, so it has no steward. Leave them standing."
        )
    return (
        BuyOrder(order=command) if isinstance(command, GiveOrder) and command.domain == shared.id else command
    )


class Before(NamedTuple):
    """The shared domain as a command found it."""

    domain: int
    figures: dict[str, int]

    @classmethod
    def of(cls, domain: Domain | None) -> "Before | None":
        if domain is None:
            return None
        return cls(domain.id, {key: int(domain.amount(key)) for key in SHARED})


def _share_figures(turn: Turn, domain: Domain, before: Before) -> None:
    moved = {stat: int(domain.amount(key)) - before.figures[key] for key, stat in SHARED.items()}
    state = turn.state
    # Trouble that passes takes away only the Instability that is still its own.
    counted = min(state.from_trouble + max(moved["instability"], 0), domain.trouble)
    moved["instability"] = counted - state.from_trouble
    if any(moved.values()):
        same = "The domain's gp are these Credits, so this is the same money and not a second payment."
        turn.section(f"Carried over to {state.name}'s sheet", same if moved["credits"] else "", "neutral")
    for stat, by in moved.items():
        change(turn, stat, by, "Trouble" if stat == "instability" else "the domain")
    state.from_trouble = counted


def _share_market(turn: Turn, domain: Domain) -> None:
    """The settlement's Market is a site of the domain for as long as it stands, and falls with that site."""
    market = next((key for key in turn.state.settlement.buildings if turn.rules.site(key) == "market"), None)
    site = domain.site(domain.lent_market)
    if market and domain.lent_market is None:
        domain.lent_market = raise_site(
            turn.under(turn.rules.domains), domain, "market", domain.seat, "lent"
        ).id
    elif domain.lent_market is not None and not (market and site):
        domain.lent_market, domain.sites = None, [each for each in domain.sites if each is not site]
        if market:
            turn.section("The Market is lost", tone="bad")
            turn.run([later(demolish, market)])


def keep_joined(turn: Turn, before: Before | None) -> None:
    """Carry what a command did to either half over to the other."""
    state, rules, domain = turn.state, turn.rules, turn.state.shared
    if domain is None:
        return
    settlement, world = state.settlement, state.world
    if before and before.domain == domain.id:
        _share_figures(turn, domain, before)
    _share_market(turn, domain)
    if state.this_phase.siege_broken:
        rout_besiegers(turn, domain)
    portal = any(site.kind == "portal" for site in domain.sites)
    stopped = [*rules.besieged, *([] if portal else rules.besieged_without_portal)]
    settlement.besieged = stopped if domain.besieged_by else []
    if state.stage is Stage.MONTH and world.month > state.phase and not state.blocker:
        offer_reprisals(turn, domain)
        turn.run(end_step(Stage.CARE))


def _keep_calendar(state: State) -> None:
    world, due = state.world, _month_due(state)
    if not state.begun:
        world.month = due
    elif world.month < due and not state.ending:
        # The table has gone past the month without resolving it.
        world.month = due
        state.orders = {key: sheet.carried_over() for key, sheet in state.orders.items()}


def mirror_settlement(state: State) -> None:
    """Last of all, since the settlement's own steps may still have changed its sheet."""
    if domain := state.shared:
        settlement = state.settlement
        domain.gp, domain.population, domain.rulers = (
            settlement.credits,
            settlement.population,
            list(state.players),
        )
        if domain.name != settlement.name:
            domain.name = unused_domain_name(state.world, settlement.name, domain)
        state.world.name = settlement.name
        _keep_calendar(state)


Founding = Found | FoundWorld | FoundBoth

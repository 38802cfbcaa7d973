"""Giving, changing and withdrawing orders. Nothing here touches the world."""

from typing import ClassVar, Literal

from msgspec.structs import replace

from engine.core.errors import OutOfTurn, Refusal
from engine.core.names import REASON_LIMIT, clean
from engine.core.report import Audience, LogGroup
from engine.domains.planning import menus
from engine.domains.planning.order_sheets import Order, Sheet
from engine.domains.planning.plan import ASKS, Plan
from engine.domains.planning.sight import Sight
from engine.domains.rules import DomainCommand, Turn
from engine.domains.state import Domain

MAX_ORDERS = 250
LOCKED = "This month's orders are locked until it is resolved. The GM can unlock them with /gm reopen."


def audience_of(*domains: Domain) -> Audience:
    """The settlement's domain has no secrets from the table."""
    rulers = list(dict.fromkeys(seat for domain in domains for seat in domain.rulers))
    return "table" if any(domain.shared for domain in domains) else rulers or "gm"


class RulerCommand(DomainCommand):
    """Something that a domain's rulers do, or the GM for them."""

    domain: int
    for_seat: int | None = None
    """The ruler whom the GM is standing in for."""
    despite_lock: ClassVar[bool] = False
    log_group: ClassVar[LogGroup] = "affairs"

    def tried_by(self, seat: int) -> "RulerCommand":
        """It is still the order of whoever tried it, and takes their action."""
        return self.model_copy(update={"for_seat": self.for_seat or seat})

    def act(self, turn: Turn) -> None:
        sight = Sight(turn, self.domain)
        if self.for_seat in sight.own.rulers:
            turn.act_for(self.for_seat, "that ruler")
        elif turn.actor.seat not in sight.own.rulers:
            # No one player speaks for the settlement.
            named = [] if sight.own.shared else sight.own.rulers
            turn.act_for(next(iter(named), turn.actor.seat if turn.actor.gm else 0), "its ruler")
        if sight.sheet.locked and not self.despite_lock:
            raise OutOfTurn(LOCKED)
        self.rule(turn, sight)

    def rule(self, turn: Turn, sight: Sight) -> None:
        """Do it, knowing only what the domain knows."""


class SheetCommand(RulerCommand):
    log_group: ClassVar[LogGroup] = "orders"

    @property
    def drafting(self) -> bool:
        return True

    def rule(self, turn: Turn, sight: Sight) -> None:
        turn.section("", audience=audience_of(sight.own), quiet=True)
        entry = turn.report.sections[-1]
        sheet, entry.title = self.edit(turn, sight)
        if len(sheet.orders) > MAX_ORDERS:
            raise Refusal(f"A domain can have at most {MAX_ORDERS} orders in a month.")
        turn.state.orders[self.domain] = sheet

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        """The new sheet, and what the log calls the change."""
        raise NotImplementedError


def _tell_the_ruler(turn: Turn, domain: Domain) -> None:
    """Tell the ruler when the GM has taken one of their orders away."""
    turn.report.sections[-1].quiet = not domain.rulers or turn.actor.seat in domain.rulers


def find_order(sight: Sight, key: str) -> Order:
    order = sight.sheet.order(key)
    if order is None:
        raise Refusal("That order is no longer on the sheet. /order shows what is.")
    return order


def require_open(turn: Turn, sight: Sight, order: Order | None) -> None:
    if order and not turn.actor.gm and (order.results or sight.rules.orders[order.kind].by == "gm"):
        raise Refusal("That order was settled with the GM, so only the GM can change it.")


def who(sight: Sight, order: Order) -> str:
    lead = sight.own.asset(order.lead)
    return lead.name if lead else order.lead_name


def _sentence(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:]}." if reason else ""


def check_helpers(plan: Plan) -> None:
    most = plan.rules.numbers.most_helpers
    if plan.helpers and not plan.kind.takes_helpers:
        raise Refusal(f"{plan.kind.name} has no check, so helpers would add nothing.")
    if len(set(plan.helpers)) != len(plan.helpers) or len(plan.helpers) > most:
        raise Refusal(f"An order can have at most {most} helpers, each named once.")
    offered = {int(option.key): option for option in menus.helpers_for(plan)} if plan.helpers else {}
    for key in plan.helpers:
        if key not in offered or offered[key].blocked:
            reason = f"{offered[key].label} cannot help: {offered[key].blocked}" if key in offered else ""
            raise Refusal(_sentence(reason or "that helper is not one of your people"))


def write_order(turn: Turn, plan: Plan, words: dict[str, str], standing: bool = False) -> Order:
    """The order, once everything about it has been checked."""
    lead = plan.own.person(plan.lead)
    if reason := menus.ruled_out(plan) or (lead and menus.engaged(plan, lead)):
        raise Refusal(f"{plan.kind.name} cannot be ordered: {reason}.")
    if menus.next_ask(plan):
        raise Refusal("That order is not finished. Start it again from /order.")
    if standing and not plan.kind.repeats:
        raise Refusal(f"{plan.kind.name} is done once, so it cannot be left standing.")
    check_helpers(plan)
    typed = {
        key: clean(words.get(key, ""), key, REASON_LIMIT if key != "name" else 50)
        for key in plan.kind.words
        if key == "name" or words.get(key, "").strip()
    }
    for _, option in menus.picked(plan):
        turn.forbid(_sentence(option.blocked))
    if shortage := menus.shortage(plan):
        turn.forbid(_sentence(f"{plan.kind.name} {shortage}"))
    return Order(
        key=plan.order_key,
        kind=plan.key,
        lead=plan.lead,
        picks=dict(plan.picks),
        words=typed,
        helpers=tuple(sorted(plan.helpers)),
        standing=standing or plan.kind.stands,
        text=menus.wording(plan),
        given_in=plan.sight.month,
        lead_name=asset.name if (asset := plan.own.asset(plan.lead)) else "",
        awaiting="" if turn.actor.gm else menus.needs_leave(plan),
        cost=menus.reserve(plan),
    )


class GiveOrder(SheetCommand):
    do: Literal["give_order"] = "give_order"
    kind: str
    lead: int
    picks: list[str] = []
    """One answer for each of the order's menus."""
    words: dict[str, str] = {}
    helpers: list[int] | None = None
    standing: bool | None = None
    """Left out, this and the helpers are kept from an order of the same kind that is being replaced."""

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        plan = plan_from(sight, self.kind, self.lead, self.picks)
        old = sight.sheet.order(plan.order_key)
        require_open(turn, sight, old)
        kept = old if old and old.kind == self.kind else None
        plan.helpers = self.helpers or []
        if kept and self.helpers is None:
            free = {int(option.key) for option in menus.helpers_for(plan) if not option.blocked}
            plan.helpers = [key for key in kept.helpers if key in free]
        standing = kept.standing if kept and self.standing is None else bool(self.standing)
        order = write_order(turn, plan, self.words, standing)
        if old:
            _tell_the_ruler(turn, sight.own)
        if order.awaiting:
            turn.section(
                f"{sight.own.name} asks the GM's leave", order.words.get("method", ""), audience="gm"
            )
            turn.say(
                f"{order.awaiting}. /gm override allows or refuses it.", f"{who(sight, order)}, {order.text}"
            )
        return sight.sheet.with_order(order), f"Ordered: {who(sight, order)}, {order.text}"


def plan_from(sight: Sight, kind: str, lead: int, picks: list[str]) -> Plan:
    found = sight.rules.orders.get(kind)
    if found is None or found.by == "gm" or len(picks) > len(found.asks):
        raise Refusal("There is no such order. /order shows those that can be given.")
    return Plan(
        sight, kind, lead, {ASKS[name].role: key for name, key in zip(found.asks, picks, strict=False)}
    )


class AmendOrder(SheetCommand):
    do: Literal["amend_order"] = "amend_order"
    key: str
    standing: bool | None = None
    helpers: list[int] | None = None

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        order = find_order(sight, self.key)
        require_open(turn, sight, order)
        order = replace(order, **(self.model_dump(include={"standing", "helpers"}, exclude_none=True)))
        plan = Plan.of(sight, order)
        if order.standing and not plan.kind.repeats:
            raise Refusal(f"{plan.kind.name} is done once, so it cannot be left standing.")
        if self.helpers is not None:
            check_helpers(plan)
            order = replace(order, helpers=tuple(sorted(self.helpers)))
        return sight.sheet.with_order(order), f"Changed: {who(sight, order)}, {order.text}"


class CancelOrder(SheetCommand):
    do: Literal["cancel_order"] = "cancel_order"
    key: str

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        order = find_order(sight, self.key)
        require_open(turn, sight, order)
        _tell_the_ruler(turn, sight.own)
        return sight.sheet.without(self.key), f"Cancelled: {who(sight, order)}, {order.text}"


class SetReady(SheetCommand):
    do: Literal["set_ready"] = "set_ready"
    ready: bool = True

    def edit(self, turn: Turn, sight: Sight) -> tuple[Sheet, str]:
        sheet = replace(sight.sheet, ready=self.ready, touched=True)
        return sheet, f"{sight.own.name} is {'ready' if self.ready else 'not ready after all'}"

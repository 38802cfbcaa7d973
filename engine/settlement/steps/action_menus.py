"""What each Step 4 action can be aimed at, with what each choice adds to the action's own cost."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.core.dice.odds import risk
from engine.core.effects import Task, later, procedure, tasks
from engine.core.names import counted, signed
from engine.core.questions import Option
from engine.core.registry import Registry
from engine.settlement import buildings, trade
from engine.settlement.costs import Sale, charged, pay, share
from engine.settlement.effects.basic import Change
from engine.settlement.effects.injuries import Heal
from engine.settlement.effects.items import Give
from engine.settlement.pilots.bargains import bargain_options
from engine.settlement.pilots.gear import describe_item, distinct, find_item
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.rules import Action, Position, SettlementRules, Turn
from engine.settlement.state import Pilot
from engine.settlement.stats import change, change_pilot, taint_immune
from engine.settlement.steps import price_lists
from engine.settlement.systems.figures import figure
from engine.settlement.systems.prices import adjusted

Lister = Callable[[Position, Pilot, Action], Iterator[Option]]
Prices = Callable[[SettlementRules], dict[str, str]]


class Menu(NamedTuple):
    options: Lister
    prices: Prices = lambda rules: {}
    priced: bool = False
    """Its choices have prices of their own."""
    aimed: bool = False
    """It applies an action's `target_effects`."""
    long: bool = False
    """It lists every item or building, which a pack can make long."""
    own_action_only: bool = False
    """A pack may not give it to another action."""
    takes_amount: bool = False
    """Any number can be typed in place of one of its choices."""
    pays_later: bool = False
    """The action's cost is paid by its effects, and not on choosing."""


MENUS: Registry[Menu] = Registry()
NO_MENU = Menu(lambda position, pilot, action: iter([Option("", action.name)]))


def menu(name: str, prices: Prices = NO_MENU.prices, **facts: bool) -> Callable[[Lister], Lister]:
    def register(lister: Lister) -> Lister:
        MENUS[name] = Menu(lister, prices, **facts)
        return lister

    return register


def menu_of(action: Action) -> Menu:
    return MENUS[action.menu] if action.menu else NO_MENU


@menu("skills")
def skills(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for key, stat in position.rules.pilot_stats.items():
        if stat.trainable:
            level = figure(position.rules, pilot, key)
            blocked = f"already at the limit of +{stat.max}" if level >= stat.max else ""
            then = [Task(Change(stat=key, by=1), pilot.id)]
            yield Option(key, stat.name, then, f"+{level} → +{level + 1}", blocked, final=bool(blocked))


@menu("construction", price_lists.construction, priced=True, long=True)
def construction(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    return buildings.construction(position)


@menu("craftable", price_lists.craftable, priced=True, long=True)
def craftable(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for key, item, detail in trade.craftable(position):
        yield charged(position, Option(key, item.name, [Task(Give(item=key))], detail), item.cost)


@menu("broken_gear", priced=True)
def broken_gear(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    rules = position.rules
    for item in distinct(item for item in position.state.settlement.items if item.broken):
        # Gear that the GM made up has no price, so it is mended as the nearest in size would be.
        like = rules.items.get(item.key) or min(
            (kind for _, kind, _ in trade.craftable(position)),
            key=lambda kind: abs(kind.cards - item.cards),
            default=rules.item(item.key),
        )
        option = Option(str(item.id), describe_item(position, item), [later(mend, item.id)])
        yield charged(position, option, share(like.cost, rules.numbers.repair_percent))


@procedure("mend")
def mend(turn: Turn, task: Task, item_id: int) -> None:
    item = find_item(turn, item_id)
    turn.state.settlement.alter(item, broken=False)
    turn.say(f"{item.name}: broken → whole")


@menu("upgrades")
def upgrades(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for item in distinct(item for item in position.state.settlement.items if item.kind == "equipment"):
        blocked = "repair it first" if item.broken else ""
        for key, name in (("damage", "damage"), ("defense", "Defense")):
            label, then = f"+1 {name} for {describe_item(position, item)}", [later(upgrade, item.id, key)]
            yield Option(f"{item.id}.{key}", label, then, blocked=blocked)


@procedure("upgrade")
def upgrade(turn: Turn, task: Task, item_id: int, key: str) -> None:
    item = find_item(turn, item_id)
    better = turn.state.settlement.alter(item, **{key: getattr(item, key) + 1})
    turn.say(f"{item} → {better}")


@menu("damaged_caskets")
def damaged_caskets(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    mending = Change(stat="lost_cards", by=-position.rules.numbers.cards_per_field_repair)
    for other in position.state.settlement.active:
        if other.lost_cards:
            detail = f"{counted(other.lost_cards, 'card')} lost"
            yield Option(str(other.id), other.name, [Task(mending, other.id)], detail)


def _downtime_warning(position: Position, pilot: Pilot, days: int) -> str:
    total, month = pilot.downtime + days, position.rules.numbers.days_per_phase
    if total <= month:
        return ""
    return f"{pilot.name}'s downtime would reach {total} days. Past {month}, they miss the next mission."


@menu("shards", price_lists.shards, priced=True)
def shards(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    corruption = position.rules.pilot_stats["taint"].max
    for key, refinement in position.rules.refinements.items():
        if not getattr(position.state.settlement, key):
            continue
        changes = {"energy": refinement.energy, "taint": refinement.taint, "downtime": refinement.days}
        then = tasks([Change(stat=stat, by=by) for stat, by in changes.items()], pilot.id)
        taint = "Taint to 0" if refinement.taint <= -corruption else f"{signed(refinement.taint)} Taint"
        detail = f"+{refinement.energy} Energy, {taint}, {counted(refinement.days, 'day')}"
        warning = _downtime_warning(position, pilot, refinement.days)
        if refinement.taint > 0 and pilot.energy >= position.rules.pilot_stats["energy"].max:
            warning = (
                f"{pilot.name}'s Energy is already full, so the shard would be wasted. {warning}".strip()
            )
        if pilot.taint + refinement.taint >= corruption and not taint_immune(position, pilot):
            warning = (
                f"This takes {pilot.name} to {corruption} Taint. They become Corrupted, cannot act or "
                f"deploy, and the GM decides their fate. {warning}"
            ).strip()
        option = Option(key, refinement.name, then, detail, warning=warning)
        yield charged(position, option, {key: 1} | refinement.cost)


@menu("severed_threads", aimed=True, pays_later=True, own_action_only=True)
def severed_threads(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for count in range(pilot.threads, 0, -1):
        days = count * position.rules.numbers.days_per_thread
        option = Option(
            str(count),
            counted(count, "thread"),
            tasks(action.target_effects, pilot.id, target=count),
            f"{days} days · {risk(position, action.target_effects, pilot.id)}",
            warning=_downtime_warning(position, pilot, days),
        )
        cost = {key: amount * count for key, amount in action.cost.items()}
        yield charged(position, option, cost, pay_now=False)


@procedure("mend_threads")
def mend_threads(turn: Turn, task: Task) -> None:
    pilot, count = find_pilot(turn, task.subject), task.target or 1
    usual = {key: amount * count for key, amount in turn.rules.actions["threads"].cost.items()}
    cost, working = adjusted(turn, "threads", pilot.id, usual)
    if working:
        turn.say(working, "Price")
    for key, amount in cost.items():
        change(turn, key, -amount, chosen=True)
    change_pilot(turn, pilot, "threads", -count)
    change_pilot(turn, pilot, "downtime", count * turn.rules.numbers.days_per_thread)


_TREATMENTS = {"minor": Heal(severity="minor"), "severe": Heal(severity="severe", to="minor")}


@menu("treatable")
def treatable(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for patient in sorted(position.state.settlement.active, key=lambda other: other is not pilot):
        for injury in patient.injuries:
            if cure := _TREATMENTS.get(injury.severity):
                label, then = f"{patient.name}'s {injury}", [Task(cure, patient.id, injury.id)]
                yield Option(str(injury.id), label, then, cure.describe(position.rules))


@menu("operable", aimed=True)
def operable(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for injury in pilot.injuries:
        if injury.severity == "severe":
            then = tasks(action.target_effects, pilot.id, injury.id)
            odds = risk(position, action.target_effects, pilot.id)
            warning = f"{odds}. If it fails, {pilot.name}'s {injury.name} becomes permanent."
            yield Option(str(injury.id), str(injury), then, odds, warning=warning)


@menu("unstudied")
def unstudied(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for key, faction in position.rules.factions.items():
        if key not in position.state.settlement.tactics:
            yield Option(key, faction.name, [later(learn_tactic, key)])


@procedure("learn_tactic")
def learn_tactic(turn: Turn, task: Task, key: str) -> None:
    faction = turn.rules.factions[key]
    turn.state.settlement.tactics.append(key)
    turn.say(faction.tactic, f"Tactic against {faction.name}")


@menu("for_sale", price_lists.for_sale, priced=True, long=True)
def for_sale(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    return trade.purchases(position, position.rules.numbers.market_markup)


@menu("scrap_lots", price_lists.scrap_lots, takes_amount=True)
def scrap_lots(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    return trade.scrap_sales(position, position.rules.numbers.market_scrap_price)


@menu("valuables")
def valuables(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    settlement, rules = position.state.settlement, position.rules
    for key, stat in rules.stats.items():
        if stat.worth and figure(rules, settlement, key) > 0:
            then = [later(pay, key, 1), Task(Change(stat="credits", by=stat.worth))]
            yield Sale(key, f"One of the {stat.name}", then, f"+{stat.worth} Credits", sold={key: 1})
    for item in distinct(settlement.held_by(None)):
        if worth := rules.item(item.key).worth:
            then = [later(part_with, item.id), Task(Change(stat="credits", by=worth))]
            warning = f"{item.name} is a relic, and cannot be bought back." if item.kind == "relic" else ""
            yield Option(str(item.id), item.name, then, f"+{worth} Credits", warning=warning)


@procedure("part_with")
def part_with(turn: Turn, task: Task, item_id: int) -> None:
    item = find_item(turn, item_id)
    turn.state.settlement.discard(item)
    turn.say(item.name, "Sold")


@menu("pilots", aimed=True)
def pilots(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    for other in sorted(position.state.settlement.active, key=lambda other: other is not pilot):
        then = tasks(action.target_effects, other.id)
        yield Option(str(other.id), other.name, then, f"Taint {other.taint}")


@menu("chapel_bargains", own_action_only=True)
def chapel_bargains(position: Position, pilot: Pilot, action: Action) -> Iterator[Option]:
    if pilot.faction == position.rules.buildings[action.building].faction:
        yield from bargain_options(position, pilot)

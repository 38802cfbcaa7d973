"""The limits on a new pack: what it may multiply, in each command's work or in the saved campaign.

They are not asked of packs that a campaign already has.
"""

from collections.abc import Iterator
from itertools import chain, islice

from pydantic import BaseModel

from engine.campaign.state import CampaignRules, load_campaign_rules
from engine.core.content import placed
from engine.core.names import listing
from engine.domains.month.grades import GRADES
from engine.domains.orders.building import MAX_SITES
from engine.domains.people import MAX_PEOPLE
from engine.domains.rules import DomainRules
from engine.domains.war.levies import MAX_UNITS
from engine.packs.checks.placement import Found
from engine.packs.checks.rolls import Web
from engine.packs.problems import Path, part_at
from engine.settlement.effects.basic import EachPilot
from engine.settlement.effects.delayed import Later, OfferMission
from engine.settlement.effects.questions import MAX_VOTES
from engine.settlement.pilots.pilots import MAX_PILOTS
from engine.settlement.steps.action_menus import MENUS
from engine.settlement.systems.figures import added
from engine.settlement.systems.reporting import questions_for

MOST_AT_FULL_ROSTER = 4000
"""Of effects, and of dice."""
MOST_ROWS_AND_EFFECTS = 40_000
"""In all of the rules. The cycle collector walks them all, and stops every thread while it does."""
MOST_ADDED = 500
"""To a list that play goes through, by all of a campaign's packs together."""
MOST_ENTRIES: dict[Path, int] = {
    ("start", "buildings"): 100,
    ("lists",): 20,
    ("triggers",): 100,
    ("domains", "start", "people"): MAX_PEOPLE,
    ("domains", "start", "sites"): MAX_SITES,
    ("domains", "start", "units"): MAX_UNITS,
    ("domains", "recruiting", "methods"): 8,
}
MOST_LOOKED_UP = 2000
LOOKED_UP: tuple[Path, ...] = (
    *(("tables",), ("items",), ("terms",), ("rulings",)),
    *(("domains", "tables"), ("domains", "checks"), ("domains", "rulings")),
)
"""Play goes through these only to find a name, so packs can add more to them."""
HIGHEST: dict[Path, int] = {
    ("pilot_stats", "threads", "max"): 100,
    ("domains", "war", "days_per_month"): 100,
}
MOST_FIGURES = 20
"""Added to each kind of sheet, so that its paper form can hold them."""
MOST_TICKS, MOST_COUNTS = 25, 5
"""Of report questions for a pilot, and for the crew: what one menu and one form can hold."""
MOST_ON_LOAN = 20
MOST_TIERS = 20
MOST_STARTING_SKILLS = 20
MOST_CHECKS_IN_AN_ORDER = 40
MOST_IN_AN_ORDER = 200
"""Of effects, and of dice, in all of its checks together. Every specialist can be given one."""
MOST_WITH_MENUS = 50
MOST_WITH_PRICE_LISTS = 10
PRICE_LISTS = [name for name, menu in MENUS.items() if menu.long]
MOST_KIB_PUT_OFF = 32
MOST_KIB_FOR_EACH_VOTER = 8


def _over(path: Path, count: int, most: int, things: str) -> Found:
    if count > most:
        yield path, f"that makes {count:,} {things}, and the limit is {most:,}"


def _long_lists(rules: BaseModel, usual: BaseModel, path: Path = ()) -> Found:
    for name, part in rules:
        here, printed = (*path, name), getattr(usual, name)
        if isinstance(part, BaseModel):
            yield from _long_lists(part, printed, here)
        elif here in MOST_ENTRIES:
            yield from _over(here, len(part), MOST_ENTRIES[here], "entries")
        elif isinstance(part, dict | list):
            most = MOST_LOOKED_UP if here in LOOKED_UP else MOST_ADDED
            yield from _over(here, len(part) - len(printed), most, "entries besides the built-in ones")


def _too_large(rules: CampaignRules) -> Found:
    tables = (*rules.tables.values(), *rules.domains.tables.values())
    size = sum(len(table.rows) for table in tables) + sum(1 for _ in placed(rules))
    # No count is given, so that a campaign which is already past the limit can still change its rules.
    if size > MOST_ROWS_AND_EFFECTS:
        yield ("tables",), f"the rules would have over {MOST_ROWS_AND_EFFECTS:,} rows and effects, the limit"


def _high_numbers(rules: CampaignRules) -> Found:
    for path, most in HIGHEST.items():
        if part_at(rules, path) > most:
            yield path, f"it is {part_at(rules, path):,}, and the limit is {most}"


def _tiers(rules: CampaignRules, key: str) -> Iterator[str]:
    while key:
        yield key
        key = rules.buildings[key].needs


def _long_menus(rules: CampaignRules) -> Found:
    items, menus = rules.items.values(), [action.menu for action in rules.actions.values() if action.menu]
    yield from _over(("items",), sum(bool(item.cost) for item in items), MOST_ADDED, "items with a cost")
    yield from _over(("items",), sum(item.on_loan for item in items), MOST_ON_LOAN, "items on loan")
    yield from _over(("actions",), len(menus), MOST_WITH_MENUS, "actions with a menu")
    priced = sum(menu in PRICE_LISTS for menu in menus)
    yield from _over(
        ("actions",), priced, MOST_WITH_PRICE_LISTS, f"actions with the menu {listing(PRICE_LISTS, 'or')}"
    )
    for key in rules.buildings:
        if any(islice(_tiers(rules, key), MOST_TIERS, None)):
            yield ("buildings", key, "needs"), f"it ends a chain of over {MOST_TIERS} buildings, the limit"


def _no_way_on(rules: CampaignRules) -> Found:
    for name in ("desperate_measures", "fates"):
        if all(any(choice.cost.values()) for choice in getattr(rules, name)):
            yield (name,), "one of these must have no cost, or a poor settlement could never go on"
    if rules.actions["rest"].once_a_phase:
        yield ("actions", "rest"), "Rest must stay open to every player, since a deadline chooses it"


def _at_full_roster(rules: CampaignRules) -> Found:
    home = rules.model_copy(update={"domains": None})
    at_once = Web(rules.tables, MAX_PILOTS)
    web = Web(rules.tables, MAX_PILOTS, afterwards=at_once)
    crowd = f"with {MAX_PILOTS} pilots"
    yield from ((path, f"{crowd}, {fault}") for path, fault in at_once.loops(()))
    for path, load in web.loads(home, ()):
        if max(load.effects, load.dice) > MOST_AT_FULL_ROSTER or load.votes > MAX_VOTES:
            counts = f"{load.effects:,} effects, {load.dice:,} dice and {load.votes:,} votes"
            most = f"{MOST_AT_FULL_ROSTER:,} effects, as many dice and {MAX_VOTES} votes"
            yield path, f"{crowd}, and with what comes later, it can set off {counts}. The limit is {most}"
    for path, effect in placed(home):
        if isinstance(effect, Later | OfferMission):
            most_kib = MOST_KIB_PUT_OFF
        elif isinstance(effect, EachPilot) and at_once.of_effects(effect.effects).votes:
            most_kib = MOST_KIB_FOR_EACH_VOTER
        else:
            continue
        kib = len(effect.model_dump_json(exclude_defaults=True).encode()) // 1024
        if kib > most_kib:
            cause = f"it waits in the saved campaign, and is {kib} KiB. The limit is {most_kib} KiB"
            yield path, f"{cause}. Move some of its effects to a table, and roll on that"


def _in_systems(rules: CampaignRules) -> Found:
    for part in ("stats", "pilot_stats"):
        yield from _over((part,), len(added(getattr(rules, part))), MOST_FIGURES, "added figures")
    for of in ("pilot", "crew"):
        asked = questions_for(rules, of).values()
        ticks = sum(question.yes_or_no for question in asked)
        yield from _over(("report_questions",), ticks, MOST_TICKS, f"yes-or-no questions for the {of}")
        yield from _over(("report_questions",), len(asked) - ticks, MOST_COUNTS, f"numbers for the {of}")
    for key, trigger in rules.triggers.items():
        # A question keeps a copy of them for each pilot who is still to come.
        kib = len(trigger.model_dump_json(exclude_defaults=True).encode()) // 1024
        if kib > MOST_KIB_FOR_EACH_VOTER:
            cause = f"it is {kib} KiB, and the limit is {MOST_KIB_FOR_EACH_VOTER} KiB"
            yield ("triggers", key), f"{cause}. Move some of its effects to a table, and roll on that"


def _domain_start(rules: DomainRules) -> Found:
    for n, person in enumerate(rules.start.people):
        yield from _over(
            ("domains", "start", "people", n), len(person.skills), MOST_STARTING_SKILLS, "skills"
        )
    if rules.start.sites[0] != "town":
        yield ("domains", "start", "sites"), "the first of these must be town"


def _long_orders(rules: DomainRules) -> Found:
    web = Web(rules.tables)
    for key, kind in rules.orders.items():
        path = "domains", "orders", key
        checks = list(islice(rules.checks_from([*kind.checks, *kind.reactions]), MOST_CHECKS_IN_AN_ORDER + 1))
        if len(checks) > MOST_CHECKS_IN_AN_ORDER:
            yield path, f"it leads to over {MOST_CHECKS_IN_AN_ORDER} checks, the limit"
            continue
        load = web.of_effects(kind.effects)
        for check in checks:
            load = load.plus(web.of_any(rules.checks[check].outcome(grade).effects for grade in GRADES))
        yield from _over(path, max(load.effects, load.dice), MOST_IN_AN_ORDER, "effects or dice in one order")


def past_limits(rules: CampaignRules) -> Found:
    """For rules that are otherwise sound."""
    return chain(
        _long_lists(rules, load_campaign_rules()),
        _too_large(rules),
        _high_numbers(rules),
        _long_menus(rules),
        _no_way_on(rules),
        _at_full_roster(rules),
        _domain_start(rules.domains),
        _long_orders(rules.domains),
        _in_systems(rules),
    )

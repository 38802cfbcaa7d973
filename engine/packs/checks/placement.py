"""Whether each effect, menu and cost of a pack is used somewhere that it can work.

A pack can run nothing of its own. It may name a piece of Keeper's rules only where the built-in tables
show that it is safe: anywhere for a few, and otherwise in an entry like one that already uses it.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from engine.campaign.state import CampaignRules, load_campaign_rules
from engine.core.content import effects_in, placed
from engine.core.effects import PROCEDURES, Call, Effect
from engine.core.names import listing
from engine.core.tables import RollOn
from engine.domains.month.grades import GRADES
from engine.domains.planning.plan import ASKS
from engine.domains.rules import DomainRules, OrderType
from engine.packs.problems import Path, nearest, part_at
from engine.settlement.effects.basic import EachPilot, Grant, RandomPilot
from engine.settlement.effects.delayed import OfferMission
from engine.settlement.effects.questions import Vote
from engine.settlement.steps.action_menus import MENUS

Found = Iterator[tuple[Path, str]]
MOST_CHECKS = 20
NO_PILOT = (
    ("tables", "event"),
    ("tables", "salvage"),
    ("desperate_measures",),
    ("difficulties",),
    ("mission_types",),
    ("tables", "death"),
    ("threat",),
    ("reprisals",),
)
AIMED_MENUS = [name for name, menu in MENUS.items() if menu.aimed]
MODIFIED = ("", "build_percent", "grit_check", "income", "intelligence")
"""What a modifier can be to, besides a pilot's figures."""


def _rulebook_of(path: Path) -> str:
    return "domains" if path[0] == "domains" else "settlement"


def _entry_of(path: Path) -> Path:
    """The entries of a list are all alike."""
    return path[: 1 if isinstance(path[1], int) else 2]


@cache
def built_in_calls() -> dict[tuple[str, str], list[tuple[Path, Call]]]:
    calls: dict[tuple[str, str], list[tuple[Path, Call]]] = {}
    for path, effect in placed(load_campaign_rules()):
        if isinstance(effect, Call):
            calls.setdefault((_rulebook_of(path), effect.name), []).append((path, effect))
    return calls


def _bad_arguments(call: Call, examples: list[Call], rules: CampaignRules) -> str:
    if len(call.args) != len(examples[0].args):
        return f"{call.name} takes {len(examples[0].args)} args, like {list(examples[0].args)}"
    for n, given in enumerate(call.args):
        usual = list(dict.fromkeys(example.args[n] for example in examples))
        if isinstance(usual[0], int):
            least = min(1, *(int(each) for each in usual))
            if not isinstance(given, int) or not least <= given <= 10_000:
                return f"{call.name} takes a whole number from {least} to 10,000"
        elif given not in (rules.domains.tables if PROCEDURES[call.name].rolls_for_each else usual):
            return f"{call.name} takes {listing(map(str, usual), 'or')}"
    return ""


def _bad_call(path: Path, call: Call, rules: CampaignRules) -> str:
    rulebook = _rulebook_of(path)
    uses = built_in_calls().get((rulebook, call.name))
    known = sorted(name for each, name in built_in_calls() if each == rulebook)
    if uses is None:
        return f"there is no call named “{call.name}”.{nearest(call.name, known)}".rstrip(".")
    # A domain order's calls are checked with its menus, further down.
    anywhere = PROCEDURES[call.name].anywhere or path[:2] in (("domains", "orders"), ("domains", "checks"))
    if not anywhere and all(_entry_of(where) != _entry_of(path) for where, _ in uses):
        free = listing((name for name in known if PROCEDURES[name].anywhere), "or")
        return f"{call.name} works only where the built-in rules use it. Here you can call {free}"
    return _bad_arguments(call, [example for _, example in uses], rules)


def _bad_vote(vote: Vote) -> str:
    keys = [choice.key for choice in vote.choices]
    if not 2 <= len(keys) <= 25 or len(set(keys)) < len(keys):
        return "a vote needs from 2 to 25 choices, each with its own key"
    if all(any(choice.cost.values()) for choice in vote.choices):
        return "a vote needs one choice with no cost, or a poor settlement could never go on"
    if vote.default is not None and vote.default not in keys:
        return f"its default is not one of its choices.{nearest(vote.default, keys)}".rstrip(".")
    return ""


def misplaced_effects(rules: CampaignRules) -> Found:
    for path, effect in placed(rules):
        if effect.rulebook not in ("", _rulebook_of(path)):
            yield path, f"“{effect.do}” is an effect of the {effect.rulebook} rules, and does not work here"
        elif isinstance(effect, Grant) and effect.stat not in (known := (*MODIFIED, *rules.pilot_stats)):
            yield path, f"nothing is modified by “{effect.stat}”.{nearest(effect.stat, known)}"
        elif isinstance(effect, Call):
            if cause := _bad_call(path, effect, rules):
                yield path, cause
        elif isinstance(effect, Vote) and (cause := _bad_vote(effect)):
            yield path, cause


def reached_without_a_pilot(rules: CampaignRules, starts: list[Path]) -> Iterator[tuple[Path, Effect]]:
    """The effects in these places, and in the tables that they roll on, for which no pilot is named."""
    waiting = [(start, part_at(rules, start)) for start in starts]
    seen = set(starts)
    for start, part in waiting:
        wrapped: Path = ("",)
        for path, effect in placed(part, start):
            if path[: len(wrapped)] == wrapped:
                continue
            if isinstance(effect, EachPilot | RandomPilot):
                wrapped = path
            elif isinstance(effect, RollOn) and (table := ("tables", effect.table)) not in seen:
                seen.add(table)
                waiting.append((table, rules.tables.get(effect.table)))
            yield path, effect


def _places_without_a_pilot(rules: CampaignRules) -> list[Path]:
    return [
        *NO_PILOT,
        *(("milestones", key, "effects") for key in rules.milestones),
        *(("triggers", key) for key, trigger in rules.triggers.items() if trigger.of == "settlement"),
        *(path for path, effect in placed(rules) if isinstance(effect, OfferMission)),
    ]


def is_rolled_for_nobody(rules: CampaignRules, table: str) -> bool:
    """The Death Consequence has no living pilot, but is rolled for the dead one."""
    starts = [path for path in _places_without_a_pilot(rules) if path != ("tables", "death")]
    rolls = (effect for _, effect in reached_without_a_pilot(rules, starts) if isinstance(effect, RollOn))
    return ("tables", table) in starts or any(roll.table == table for roll in rolls)


def effects_without_a_pilot(rules: CampaignRules) -> Found:
    """They would silently do nothing."""
    for path, effect in reached_without_a_pilot(rules, _places_without_a_pilot(rules)):
        if effect.wants_pilot(rules):
            yield path, "this needs a pilot, and none is named. Put it inside each_pilot or random_pilot"


def _pieces(rules: DomainRules, kind: OrderType) -> set[tuple[str, str]]:
    """The pieces of Keeper's own rules that an order relies on."""
    checks = [rules.checks[key] for key in rules.checks_of(kind)]
    calls = {("call", effect.name) for effect in effects_in([kind, checks]) if isinstance(effect, Call)}
    return calls | {("dc", check.dc) for check in checks} | {("cost", kind.cost), ("aim", kind.aim)}


def _like(kind: OrderType, model: OrderType) -> bool:
    same = all(
        getattr(kind, key) == getattr(model, key)
        for key in ("by", "aim", "stage", "reactions", "partial", "per_resource")
    )
    return (
        same
        and set(model.asks) <= set(kind.asks)
        and set(model.words) <= set(kind.words)
        and kind.intrudes >= model.intrudes
    )


def _free(piece: tuple[str, str]) -> bool:
    return not piece[1] or piece == ("dc", "fixed") or (piece[0] == "call" and PROCEDURES[piece[1]].anywhere)


def unworkable_orders(rules: DomainRules) -> Found:
    usual = load_campaign_rules().domains
    pieces = {key: _pieces(usual, model) for key, model in usual.orders.items()}
    for key, kind in rules.orders.items():
        path: Path = ("domains", "orders", key)
        roles = [ASKS[name].role for name in kind.asks]
        if len(set(roles)) < len(roles) or len(roles) > 5 or len(kind.words) > 5:
            yield (*path, "asks"), "an order has at most five menus, and no two may ask the same thing"
        if (
            (kind.by == "gm") != (key == "other")
            or (kind.parcels and kind.by != "person")
            or (kind.intrudes and ("rival" not in roles or kind.by != "person"))
        ):
            rule = "only `other` is by the GM, only a person pays in parcels"
            yield path, f"{rule}, and only a person with a rival intrudes"
        if kind.price and kind.cost:
            yield (*path, "price"), "its cost is worked out from its picks, so a price would do nothing"
        for n, name in enumerate(kind.asks):
            models = [model for model in usual.orders.values() if name in model.asks and model.by == kind.by]
            if (
                not any(set(m.asks[: m.asks.index(name)]) <= set(kind.asks[:n]) for m in models)
                and name != "rival"
            ):
                example = next(model for model in usual.orders.values() if name in model.asks)
                yield (
                    (*path, "asks"),
                    f'{name} needs by = "{example.by}" and the menus that come before it in {example.asks}',
                )
        for piece in sorted(piece for piece in _pieces(rules, kind) if not _free(piece)):
            own_only = piece[0] == "call" and PROCEDURES[piece[1]].own_order_only
            models = [m for k, m in usual.orders.items() if piece in pieces[k] and (k == key or not own_only)]
            if not any(_like(kind, model) for model in models):
                like = (
                    f"an order like {models[0].name}: the same by, stage and asks"
                    if models
                    else "the order that it was made for"
                )
                yield path, f"its {piece[0]} “{piece[1]}” works only in {like}"


def idle_rules(rules: CampaignRules) -> Found:
    """What would be accepted and then do nothing, or never end."""
    for key, action in rules.actions.items():
        if action.target_effects and action.menu not in AIMED_MENUS:
            yield ("actions", key, "target_effects"), f"these need the menu {listing(AIMED_MENUS, 'or')}"
    for key, site in rules.domains.sites.items():
        if site.makes and not site.batch:
            yield ("domains", "sites", key), "it makes something, so it needs a batch"
    for key, check in rules.domains.checks.items():
        if "fixed_dc" in check.model_fields_set and check.dc != "fixed":
            yield ("domains", "checks", key, "fixed_dc"), 'it does nothing without dc = "fixed"'
        following = {check.outcome(grade).then for grade in GRADES} - {""}
        later = list(islice(rules.domains.checks_from(following), MOST_CHECKS))
        if key in later or len(later) == MOST_CHECKS:
            yield ("domains", "checks", key), f"it leads back to itself, or to over {MOST_CHECKS} checks"

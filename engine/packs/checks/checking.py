"""Checking a pack against the rules that it would be laid over. The bot and `keeper check` both use this."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import chain, islice
from weakref import WeakValueDictionary

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from engine.campaign.autoplay import simulate
from engine.campaign.state import CampaignRules, RulebookChoice, load_campaign_rules
from engine.core.content import undefined
from engine.core.effects import Effect
from engine.core.errors import DATA_FAULTS, Refusal
from engine.core.pages import PLACEHOLDER
from engine.core.turn import Position
from engine.domains import content as domains
from engine.domains.pages import reference as domain_pages
from engine.packs.checks import limits, placement, rolls, systems
from engine.packs.document import Document, parse
from engine.packs.library import Texts, compiled, with_leftovers_listed
from engine.packs.merging import OVERLAY, built_in, stacked
from engine.packs.problems import BadPack, Path, Problem, nearest, place_of, refuse, walk
from engine.packs.schema import About, field_names
from engine.settlement import content as settlement
from engine.settlement.founding import sample
from engine.settlement.pages import reference as settlement_pages
from engine.settlement.steps.action_menus import menu_of
from engine.settlement.systems.figures import SHEET_FIELDS

CLOSED = (("refinements",), ("domains", "resources"), ("domains", "terrains"))
"""Lists whose entries a pack can change, but not add to."""
MAY_BE_EMPTY = ("buildings", "units", "aliases", "gear", "asks", "checks", "skills", "args", "besieged")
TRIAL_PHASES, TRIAL_COMMANDS = 3, 300
MOST_PROBLEMS = 100
FIELDS_NAMING = {
    "stats": ("stat",),
    "costs": ("cost", "income"),
    "measures": ("at_least", "below", "per"),
    "pilot_figures": ("briefing",),
    "entries": ("entry",),
    "lists": ("list",),
    "tables": ("table",),
    "rolls": ("rolls",),
    "prices": ("prices",),
}
"""Where to look for a key that is wrong for this catalogue, since elsewhere the same word can be right."""
_ADDABLE: WeakValueDictionary[Texts, CampaignRules] = WeakValueDictionary()
"""The stacks whose last pack has passed `check`, for as long as their rules stay compiled."""


def _model_problem(error: ErrorDetails) -> tuple[Path, str]:
    # A union's members add their own names to the way, which are no part of the file.
    path = tuple(
        step for step in error["loc"] if isinstance(step, int) or not ("[" in step or step in ("int", "str"))
    )
    given, message = error["input"], error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        return path, f"Keeper knows no “{path[-1]}” here.{nearest(str(path[-1]), field_names() - {path[-1]})}"
    if error["type"] == "missing":
        # An entry with no name may be meant to change a built-in one.
        usual = _entry(built_in(), path[:-2]) if path[-1] == "name" else None
        meant = nearest(str(path[-2]), usual) if isinstance(usual, dict) else ""
        return path[:-1], f"it needs a “{path[-1]}”.{meant}"
    if message.startswith("`do` must be"):
        do = str(given.get("do", ""))
        return (
            path,
            f"there is no effect “{do}”.{nearest(do, Effect.kinds)}" if do else "an effect needs a “do”",
        )
    cause = message[0].lower() + message[1:].replace("nput should", "t should")
    if error["type"] != "value_error" and not isinstance(given, dict | list):
        cause += f", but is “{str(given)[:40]}”"
    return path, cause


def _model_problems(error: ValidationError) -> Iterator[tuple[Path, str]]:
    found = [(_model_problem(each), each["type"]) for each in error.errors()]
    # An amount is a number or dice. When it is neither, what is wrong with the dice says more.
    dice = {path for (path, _), kind in found if kind == "value_error"}
    return (problem for problem, kind in found if kind == "value_error" or problem[0] not in dice)


def _is_new(merged: Document, path: Path) -> bool:
    """Whether it is in an entry that a pack has touched."""
    entry = path[: 3 if path[0] == "domains" else 2]
    if isinstance(entry[-1], int):
        return _entry(merged, entry[:-1]) is not _entry(built_in(), entry[:-1])
    return _entry(merged, entry) is not _entry(built_in(), entry)


def _undefined(rules: CampaignRules) -> Iterator[tuple[bool, str, str, Collection[str]]]:
    """Whether it is in the domain rules, its catalogue, its key, and the keys that there are."""
    rulebooks = (
        (settlement.references(rules), settlement.catalogues(rules), False),
        (domains.references(rules.domains), domains.catalogues(rules.domains), True),
    )
    for references, known, in_domains in rulebooks:
        for kind, key in dict.fromkeys(undefined(references, known)):
            if key and kind != "procedures":
                yield in_domains, kind, key, known[kind]


def _unknown_names(texts: Texts, rules: CampaignRules) -> Iterator[tuple[Path, str]]:
    missing = list(islice(_undefined(rules), MOST_PROBLEMS))
    if not missing:
        return
    merged, keys = stacked(texts), {key for _, _, key, _ in missing}
    places: dict[tuple[bool, str], dict[str | int, Path]] = {}
    for path, value in walk(merged):
        # It can be a field's value, or a key inside a field.
        for name, field in zip((value, *path[-1:]), reversed(("", *path)), strict=False):
            if isinstance(name, str) and name in keys and _is_new(merged, path):
                places.setdefault((path[0] == "domains", name), {}).setdefault(field, path)
    for in_domains, kind, key, known in missing:
        found = places.get((in_domains, key), {})
        likely = [path for field, path in found.items() if field in FIELDS_NAMING.get(kind, ())]
        cause = f"“{key}” is not among the {kind.replace('_', ' ')}.{nearest(key, known)}"
        yield next(chain(likely, found.values()), ()), cause


def leftovers_are_whole(rules: CampaignRules) -> bool:
    """Whether all that the entries kept from removed packs name is defined."""
    return not any(_undefined(with_leftovers_listed(rules)))


def _entry(document: Document, path: Path) -> object:
    found: object = document
    for step in path:
        found = found.get(step) if isinstance(found, dict) else None
    return found


def _out_of_shape(pack: Document) -> Iterator[tuple[Path, str]]:
    for closed in CLOSED:
        entries, usual = _entry(pack, closed), _entry(built_in(), closed)
        assert isinstance(usual, dict)
        for key in entries.keys() - usual.keys() if isinstance(entries, dict) else ():
            yield (*closed, key), f"a pack can change these, but cannot add one.{nearest(key, usual)}"
    for path, value in walk(pack):
        usual = _entry(built_in(), path)
        of_effects = isinstance(usual, list) and any(
            isinstance(each, dict) and "do" in each for each in usual
        )
        optional = path[0:1] == ("pack",) or path[-3:-2] in (("rows",), (OVERLAY,))
        if (
            value == ""
            and not optional
            and (path[-1] in ("name", "label", "title") or isinstance(path[-1], int))
        ):
            yield path, "this cannot be empty"
        if (
            value == []
            and (usual or path[-1] in ("titles", "difficulties"))
            and not of_effects
            and path[-1] not in MAY_BE_EMPTY
        ):
            yield path, "this list cannot be empty"


def _inconsistent(rules: CampaignRules) -> Iterator[tuple[Path, str]]:
    numbers, start = rules.numbers, rules.start
    for low, high in (("fewest_offers", "most_offers"), ("smallest_deck", "largest_deck")):
        if getattr(numbers, low) > getattr(numbers, high):
            yield ("numbers",), f"{low} is more than {high}"
    for sheet, stats in (("settlement", rules.stats), ("pilot", rules.pilot_stats)):
        values = getattr(start, sheet)
        for key, stat in stats.items():
            if key in SHEET_FIELDS and not -(10**9) <= stat.min <= values.get(key, 0) <= stat.max <= 10**9:
                yield (
                    ("start", sheet, key),
                    f"{stat.name} starts at {values.get(key, 0)}, outside {stat.min} to {stat.max}",
                )
        for key in values.keys() - stats.keys():
            yield ("start", sheet, key), f"there is no such figure.{nearest(key, stats)}"
    if start.faction not in rules.playable:
        yield ("start", "faction"), f"that is not a playable faction.{nearest(start.faction, rules.playable)}"
    rest = rules.actions["rest"]
    if rest.menu or rest.building or any(rest.cost.values()):
        yield ("actions", "rest"), "Rest must stay free and always open, since a deadline chooses it"
    if rules.pacing[0].from_mission > 1:
        yield ("pacing",), "the first stage must begin at mission 1"
    try:
        TopologicalSorter({key: [building.needs] for key, building in rules.buildings.items()}).prepare()
    except CycleError as error:
        for key in error.args[1][1:]:
            yield ("buildings", key, "needs"), f"{rules.buildings[key].name} needs itself, in the end"
    for key, action in rules.actions.items():
        usual = load_campaign_rules().actions.get(key)
        if menu_of(action).own_action_only and (
            not usual or usual.menu != action.menu or not action.building
        ):
            yield ("actions", key, "menu"), f"{action.menu} works only in the action that it was made for"
    for prefix, rulebook in (((), rules), (("domains",), rules.domains)):
        known = vars(rulebook.numbers)
        for n, ruling in enumerate(rulebook.rulings):
            for name in PLACEHOLDER.findall(ruling.text):
                if name not in known:
                    yield (
                        (*prefix, "rulings", n),
                        f"{{{name}}} is not among the numbers.{nearest(name, known)}",
                    )


def _problems(texts: Texts, rules: CampaignRules) -> Iterator[Iterator[tuple[Path, str]]]:
    """In rounds, each of which relies on the one before having found nothing."""
    home = rules.model_copy(update={"domains": None})
    rulebooks = (
        (home, systems.with_bonuses_marked(rules), ()),
        (rules.domains, rules.domains.tables, ("domains",)),
    )
    yield chain(
        _unknown_names(texts, rules),
        systems.shared_keys(rules),
        placement.misplaced_effects(rules),
        *(rolls.bad_dice(*each) for each in rulebooks),
    )
    yield chain(
        _inconsistent(rules),
        *(rolls.too_much(*each) for each in rulebooks),
        placement.effects_without_a_pilot(rules),
        placement.idle_rules(rules),
        systems.unworkable(rules),
        placement.unworkable_orders(rules.domains),
    )


def _exhaust(work: Iterable[object]) -> None:
    deque(work, maxlen=0)


def _try_it(rules: CampaignRules) -> None:
    """A last net: draw every page and play a little, so that what would break a campaign breaks here."""
    played: list[RulebookChoice] = ["settlement"]
    if rules.domains is not load_campaign_rules().domains:
        played.append("domains")
    try:
        _exhaust(settlement_pages.pages(Position(sample(rules), rules)))
        _exhaust(domain_pages.pages(rules.domains))
        for rulebook_choice in played:
            # A simulated player who is refused has met a house rule, which is no fault of the pack.
            with suppress(Refusal):
                _exhaust(islice(simulate(rules, 1, TRIAL_PHASES, rulebook_choice), TRIAL_COMMANDS))
    except DATA_FAULTS as error:
        raise refuse(
            f"A trial campaign could not be played under it ({type(error).__name__}: {error})."
        ) from None


def _refuse_any(texts: Texts, problems: Iterable[tuple[Path, str]]) -> None:
    if found := list(islice(problems, MOST_PROBLEMS)):
        merged = stacked(texts)
        raise BadPack(
            Problem(place_of(merged, path), cause if cause[-1] in ".?" else f"{cause}.")
            for path, cause in found
        )


def _sound(texts: Texts, unread: Texts) -> CampaignRules:
    """The rules, if they fit together. The `unread` packs are also checked each by itself."""
    problems: list[tuple[Path, str]] = []
    try:
        for pack in map(parse, unread):
            if not pack.keys() - {"pack"}:
                raise refuse("It changes nothing. Start from /pack export, or from the guide's examples.")
            problems += _out_of_shape(pack)
            About.model_validate({"pack": pack.get("pack", {})})
        rules = compiled(texts)
    except ValidationError as error:
        problems += _model_problems(error)
    _refuse_any(texts, problems)
    for round_ in _problems(texts, rules):
        _refuse_any(texts, round_)
    return rules


def check_limits(before: Texts, after: Texts) -> None:
    """What a campaign's rules already exceed is not held against a change to something else."""
    if found := list(limits.past_limits(compiled(after))):
        excused = {(path[:3], cause) for path, cause in limits.past_limits(compiled(before))}
        _refuse_any(after, (each for each in found if (each[0][:3], each[1]) not in excused))


def check(text: str, beneath: Texts = ()) -> CampaignRules:
    """The rules with this new pack laid over those beneath it, or `BadPack`."""
    texts = (*beneath, text)
    if (rules := _ADDABLE.get(texts)) is None:
        rules = _sound(texts, (text,))
        check_limits(beneath, texts)
        _try_it(rules)
        _ADDABLE[texts] = rules
    return rules


def check_stack(texts: Texts) -> CampaignRules:
    """For a new order of packs that a campaign already has. The limits on new packs do not bind them."""
    if not texts:
        return load_campaign_rules()
    rules = _sound(texts, unread=())
    _try_it(rules)
    return rules


def check_all(texts: Texts) -> None:
    """For the packs in an export. They have been played, so they need no trial, and no newer limit holds."""
    if texts:
        _sound(texts, unread=texts)

"""Adding and removing a campaign's packs, and the common switches."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, cast

import tomli_w
from msgspec.structs import replace
from pydantic import ValidationError

from engine.campaign.integrity import still_needed
from engine.campaign.joining import Founding
from engine.campaign.state import CampaignRules, PackRef, Position, State, Turn
from engine.core.errors import Refusal
from engine.core.names import clean, fold, number
from engine.core.report import Changed
from engine.core.turn import Command
from engine.domains import integrity as domains
from engine.domains.rules import Position as DomainPosition
from engine.packs.checks.checking import check, check_limits, check_stack, leftovers_are_whole
from engine.packs.checks.systems import shared_keys
from engine.packs.document import nested, parse, with_format
from engine.packs.library import (
    Texts,
    compiled,
    digest_of,
    names_under,
    rules_under,
    supplied,
    with_leftovers_listed,
)
from engine.packs.merging import merge
from engine.packs.preview import changes
from engine.packs.problems import BadPack
from engine.settlement import integrity as settlement
from engine.settlement.founding import SetSheet
from engine.settlement.rules import Start
from engine.settlement.state import Settlement
from engine.settlement.systems.crossings import stop_watching
from engine.settlement.systems.figures import keep_figures

MAX_PACKS = 20
TOO_MANY = f"A campaign can have {MAX_PACKS} packs, counting removed ones that it still uses."
SWITCHES_NAME = "Switches"


def in_force(state: State, without: str = "") -> tuple[str, ...]:
    packs = (pack for pack in state.packs if not pack.removed and fold(pack.name) != fold(without))
    return tuple(state.shelf[pack.digest] for pack in packs)


def beneath(state: State, name: str) -> tuple[str, ...]:
    """What a pack of this name is laid over. A new version takes the place of the old one."""
    texts = []
    for pack in (pack for pack in state.packs if not pack.removed):
        if fold(pack.name) in (fold(name), fold(SWITCHES_NAME)):
            break
        texts.append(state.shelf[pack.digest])
    return tuple(texts)


def _suffices(state: State, packs: list[PackRef]) -> bool:
    """Whether these packs define all that the state names, and all that those things name in turn."""
    if still_needed(Position(state, names_under(packs, state.shelf))):
        return False
    try:
        return all(not pack.removed for pack in packs) or leftovers_are_whole(rules_under(packs, state.shelf))
    except ValidationError:
        return False


def _misfits(state: State, rules: CampaignRules) -> Iterator[str]:
    """Each way in which the state does not fit these rules."""
    if state.home and state.home.name:
        yield from settlement.problems(Position(state, rules), None)
    if state.domains:
        yield from domains.problems(DomainPosition(state, rules.domains), None)


def _new_start(sheet: Settlement, old: Start, new: Start) -> SetSheet:
    """What the GM has not set by hand follows the starting values."""
    figures = {key: new.settlement.get(key, 0) for key in old.settlement | new.settlement}
    return SetSheet(
        figures={
            key: n for key, n in figures.items() if old.settlement.get(key, 0) == getattr(sheet, key) != n
        },
        faction=new.faction if sheet.faction == old.faction else None,
        buildings=new.buildings if sheet.buildings == old.buildings != new.buildings else None,
    )


def _switch_to(turn: Any, packs: list[PackRef], culprit: str, checked: Texts = ()) -> None:
    """A removed pack stays on as a source of definitions, for as long as anything names one of them.

    `checked` is a stack that is known to be sound.
    """
    state, before = turn.state, turn.rules
    misfits = set(_misfits(state, before))
    state.packs = packs
    broken = f"Another pack builds on {culprit}, and would break."
    try:
        # Held here, so that it stays compiled.
        active = compiled(checked) if in_force(state) == checked else check_stack(in_force(state))
    except BadPack as bad:
        raise Refusal(f"{broken} Remove or change that one first. {bad.problems[0]}") from None
    # The latest first, since it may be all that still needs an earlier one.
    for pack in [pack for pack in reversed(packs) if pack.removed]:
        fewer = [each for each in packs if each is not pack]
        packs = fewer if _suffices(state, fewer) else packs
    if len(packs) > MAX_PACKS:
        raise Refusal(TOO_MANY)
    try:
        rules = rules_under(packs, state.shelf) if any(pack.removed for pack in packs) else active
    except ValidationError:
        raise Refusal(f"{broken} Remove or change that one first.") from None
    if clash := next(shared_keys(with_leftovers_listed(rules)), None):
        raise Refusal(
            f"This clashes with a pack that has gone but has left things on the sheets: {clash[1]}."
        )
    state.packs, turn.rules = packs, rules
    if state.home:
        stop_watching(state.home, before, rules)
    if state.home and state.begun:
        keep_figures(state.home, before, rules)
    if state.home and state.home.name and not state.begun:
        _new_start(state.home, before.start, rules.start).apply(turn)
    if problem := next((each for each in _misfits(state, rules) if each not in misfits), ""):
        raise Refusal(f"Under those rules {problem}. Change that with /gm first.")


def _install(turn: Turn, name: str, text: str, ask: bool) -> None:
    state = turn.state
    new, before = PackRef(name=name, digest=digest_of(text)), in_force(state)
    if new in state.packs:
        raise Refusal(f"The campaign already has {name}, just as it is in that file.")
    if len(in_force(state, without=name)) >= MAX_PACKS:
        raise Refusal(TOO_MANY)
    below = beneath(state, name)
    check(text, below)
    state.shelf = state.shelf | {new.digest: text}
    packs = [each for each in state.packs if not (each.removed and each.digest == new.digest)]
    active = [fold(each.name) if not each.removed else "" for each in packs]
    # The switches stay on top, since they were set by someone who could see the result.
    at = next(
        (active.index(each) for each in (fold(name), fold(SWITCHES_NAME)) if each in active), len(packs)
    )
    replacing = fold(name) in active
    if replacing:
        packs[at] = replace(packs[at], removed=True)
        at += 1
    packs.insert(at, new)
    turn.section(f"House rules: {name}", parse(text).get("pack", {}).get("text", ""), "neutral")
    _switch_to(turn, packs, f"the old {name}", checked=(*below, text))
    if in_force(state) != (*below, text):
        check_limits(before, in_force(state))
    lines = changes(before, in_force(state))
    if ask:
        first = "replace its earlier version, and " if replacing else ""
        turn.confirm("\n".join([f"{name} would {first}make these changes:", *lines]))
    for line in lines:
        turn.say(line)


class PackCommand(Command):
    log_group = "rulings"
    slow = True


class AddPack(PackCommand):
    do: Literal["add_pack"] = "add_pack"
    name: str
    digest: str
    """Of a text that is on the campaign's shelf, or that comes with Keeper."""
    ask: bool = True

    def run(self, turn: Turn) -> None:
        turn.require_gm("add a pack")
        text = turn.state.shelf.get(self.digest) or next(
            (t for t in supplied().values() if digest_of(t) == self.digest), None
        )
        if text is None:
            raise Refusal("That file is no longer to hand. Upload it again.")
        name = clean(self.name, "pack's name")
        if fold(name) == fold(SWITCHES_NAME):
            raise Refusal(
                f"{SWITCHES_NAME} is the name of the pack that /pack switches keeps. Give this one another."
            )
        _install(turn, name, text, self.ask)


def add_supplied(name: str, ask: bool = True) -> AddPack:
    return AddPack(name=name, digest=digest_of(supplied()[name]), ask=ask)


class RemovePack(PackCommand):
    do: Literal["remove_pack"] = "remove_pack"
    name: str

    def run(self, turn: Turn) -> None:
        turn.require_gm("remove a pack")
        packs = turn.state.packs
        if all(pack.name != self.name or pack.removed for pack in packs):
            raise Refusal("The campaign has no such pack. /pack list shows those that it has.")
        turn.section(f"House rules removed: {self.name}", tone="neutral")
        _switch_to(
            turn,
            [replace(p, removed=True) if p.name == self.name else p for p in packs],
            self.name,
        )
        turn.say("What it added is no longer on offer. What is already owned, or under way, stays.")


class Switch(NamedTuple):
    name: str
    path: tuple[str, ...]

    def value(self, rules: CampaignRules) -> int:
        found: Any = rules
        for key in self.path:
            found = found.get(key, 0) if isinstance(found, dict) else getattr(found, key)
        return int(found)


SWITCHES = {
    "actions": Switch("Actions for each player", ("numbers", "actions_per_player")),
    "debt": Switch("Debt limit", ("numbers", "debt_limit")),
    "collapse": Switch("Instability that brings collapse", ("numbers", "collapse_at")),
    "upkeep": Switch("Base upkeep", ("numbers", "base_upkeep")),
    "pilot_upkeep": Switch("Upkeep for each pilot", ("numbers", "upkeep_per_pilot")),
    "credits": Switch("Starting Credits", ("start", "settlement", "credits")),
    "scrap": Switch("Starting Scrap", ("start", "settlement", "scrap")),
    "population": Switch("Starting population", ("start", "settlement", "population")),
    "morale": Switch("A new pilot's Morale", ("start", "pilot", "morale")),
    "gp": Switch("A new domain's gp", ("domains", "start", "gp")),
    "people": Switch("A new domain's population", ("domains", "start", "population")),
    "tax": Switch("Head tax", ("domains", "numbers", "head_tax")),
    "market": Switch("Units that a Market buys", ("domains", "numbers", "market_lots")),
}


def plays(state: State, path: tuple[str, ...]) -> bool:
    """Whether the campaign plays the rulebook that this part of the rules is in."""
    return bool(state.domains if path[0] == "domains" else state.home)


def switches_of(state: State) -> Iterator[tuple[str, Switch]]:
    return ((key, switch) for key, switch in SWITCHES.items() if plays(state, switch.path))


class SetSwitch(PackCommand):
    do: Literal["set_switch"] = "set_switch"
    key: str
    value: int

    def run(self, turn: Turn) -> None:
        turn.require_gm("change a house rule")
        state, switch = turn.state, SWITCHES[self.key]
        was = switch.value(turn.rules)
        if was == self.value:
            raise Refusal(f"{switch.name} is already {number(was)}.")
        change = nested(switch.path, self.value)
        kept = [
            parse(state.shelf[p.digest]) for p in state.packs if p.name == SWITCHES_NAME and not p.removed
        ]
        text = tomli_w.dumps(with_format(merge(kept[0] if kept else {}, change)))
        try:
            _install(turn, SWITCHES_NAME, text, ask=False)
        except BadPack as bad:
            raise Refusal(f"{switch.name} cannot be {number(self.value)}: {bad.problems[0].cause}") from None
        if switch.path[:2] == ("start", "settlement") and not state.begun:
            SetSheet(figures={switch.path[2]: self.value}).apply(cast(Any, turn))
        told = turn.report.sections[-1]
        told.title, told.lines = (
            "A house rule changes",
            [line for line in told.lines if isinstance(line, Changed)],
        )
        turn.say(f"{number(was)} → {number(self.value)}", switch.name)


class FoundWithPack(PackCommand):
    do: Literal["found_with_pack"] = "found_with_pack"
    undoable = False
    founding: Founding
    pack: str

    def run(self, turn: Turn) -> None:
        self.founding.run(turn)
        add_supplied(self.pack, ask=False).run(turn)

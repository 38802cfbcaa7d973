"""Reading a typed list of loot, rewards or consequences, such as `150 Credits + 3d6 Scrap, Rifle`."""

import re
from collections.abc import Iterator

from engine.core.dice.notation import parse
from engine.core.effects import Effect
from engine.core.errors import Refusal
from engine.core.names import NOTE_LIMIT, clean, fold, match
from engine.core.tables import RollOn
from engine.settlement.effects.basic import Change, LoseIncome
from engine.settlement.effects.items import Give, GiveUnique
from engine.settlement.effects.questions import Story
from engine.settlement.rules import SettlementRules
from engine.settlement.systems.figures import added

MAX_EFFECTS = 40
EXAMPLE = '120 Credits, 2d6 Scrap, Rifle, 2 T1 Shards, Loot Roll, relic: Iron Halo, "a story note"'

_STATS = "credits scrap population food instability stability lore shard_t1 shard_t2 shard_t3 shard_t4"
_ROLLS = {"minor loot": "minor_loot", "loot": "loot", "relic": "relic", "legendary loot": "legendary"}
_QUOTED = re.compile(r'["“”„]([^"“”„]*)["“”]')
_ASIDE = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_TERM = r"(?:\d*d\d+|\d+)"
_AMOUNT = rf"(?P<sign>[-+]?) ?(?P<amount>{_TERM}(?: ?[-+*x×] ?{_TERM})*)"
_ONLY_AMOUNT = re.compile(_AMOUNT, re.I | re.ASCII)
_AMOUNT_FIRST = re.compile(rf"{_AMOUNT}(?: ?[x×] | ?)(?P<name>[^\d].*)", re.I | re.ASCII)
_AMOUNT_LAST = re.compile(rf"(?P<name>.*?)(?: [x×] ?|:? |:|(?=[-+])){_AMOUNT}", re.I | re.ASCII)
_VERB = re.compile(r"(?:(?P<lose>loses?)|gains?) ", re.I)
_UNIQUE = re.compile(r"(?P<kind>relic|gear) ?: ?(?P<name>.*?)(?: ?\((?P<cards>\d{1,2}) cards?\))?", re.I)


def read_effects(rules: SettlementRules, text: str, harmful: bool = False) -> list[Effect]:
    """With `harmful`, an amount without a sign or a verb is taken the way that hurts."""
    if len(text) > NOTE_LIMIT:
        raise Refusal(f"That list has {len(text)} characters, and the limit is {NOTE_LIMIT}.")
    effects: list[Effect] = []
    stories = _QUOTED.findall(text)
    for clause in _clauses(_QUOTED.sub(",", text)):
        # The rulebook writes `prose (effect)` as well as `effect (prose)`.
        if (aside := _ASIDE.fullmatch(clause)) and not _UNIQUE.match(clause):
            clause, prose = sorted(aside.groups(), key=lambda half: not re.search(r"\d", half))
            if re.search(r"\d", prose):
                raise Refusal(f"“{aside[0][:60]}” has two amounts. Put a comma between separate things.")
            stories.append(prose)
        verb = ""
        for part in _parts(clause):
            # In `lose 2 Scrap and 50 Credits`, the verb covers both.
            found = _VERB.match(part)
            verb = found[0] if found else verb
            bare = not found and not _UNIQUE.match(part) and not re.search(r"(^| )[-+]", part)
            effects += _read_part(rules, verb + part if bare else part, harmful)
    if len(effects) + len(stories) > MAX_EFFECTS:
        raise Refusal(f"A list can hold at most {MAX_EFFECTS} things.")
    return [*effects, *(Story(title=clean(story, "story note", 150)) for story in stories)]


def _clauses(text: str) -> Iterator[str]:
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text).replace("−", "-").replace("–", "-")
    text = re.sub(r"(?i)credits? ?(/|per|a) ?phase", "income", text)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and all(line.startswith("- ") for line in lines):
        lines = [line[2:] for line in lines]
    for clause in re.split(r"[,;]", ",".join(lines)):
        clause = " ".join(clause.split()).rstrip(".").lstrip("•* ")
        if re.match(r"- \d", clause):
            raise Refusal(
                f"In “{clause[:60]}”, the dash could be a bullet or a minus. Remove it, or write lose."
            )
        yield clause.removeprefix("- ")


def _parts(clause: str) -> Iterator[str]:
    if _UNIQUE.match(clause):
        name, *rest = re.split(r"(?i) (?:\+|(?:and|&)(?= \d| an? )) ", clause, maxsplit=1)
        yield name
        clause = "".join(rest)
    for phrase in re.split(r"(?i)(?:^| )(?:and|&) ", clause):
        yield from _split_on_plus(phrase)


def _split_on_plus(phrase: str) -> list[str]:
    """A plus joins two things, unless it is inside `1d6+2 Scrap`, `Scrap 1d6+2` or `Instability +2`."""
    parts: list[str] = []
    for index, piece in enumerate(piece.strip() for piece in phrase.split("+")):
        last = _VERB.sub("", parts[-1], count=1) if parts else ""
        takes_amount = last and not _AMOUNT_FIRST.fullmatch(last)
        if last and (_ONLY_AMOUNT.fullmatch(last) or (takes_amount and _ONLY_AMOUNT.fullmatch(piece))):
            parts[-1] += f"+{piece}"
        else:
            parts.append(f"+{piece}" if index and not last and piece else piece)
    return [part for part in parts if part and fold(part) not in ("none", "nothing")]


def _read_part(rules: SettlementRules, part: str, harmful: bool) -> list[Effect]:
    if unique := _UNIQUE.fullmatch(part):
        name = clean(unique["name"], "item's name")
        if unique["kind"].lower() == "relic":
            return [GiveUnique(name=name, kind="relic", cards=int(unique["cards"] or 0))]
        if unique["cards"] is None:
            raise Refusal(f"Say how many cards it adds to a deck, like gear: {name} (5 cards).")
        return [GiveUnique(name=name, kind="equipment", cards=int(unique["cards"]))]
    verb = _VERB.match(part)
    rest = part[verb.end() :] if verb else part
    found = _AMOUNT_FIRST.fullmatch(rest) or _AMOUNT_LAST.fullmatch(rest)
    name, sign, amount = found.group("name", "sign", "amount") if found else (rest, "", "")
    if verb:
        sign = "-" if verb["lose"] else sign or "+"
    kind, key = _look_up(rules, name, part)
    if amount:
        parse(amount)
    if kind == "stat":
        return [_change(rules, key, sign, amount, harmful, part)]
    if not (amount or "1").isdigit() or (kind != "income" and sign == "-"):
        raise Refusal(f"“{part}” needs a plain count, like 2.")
    if kind == "income":
        if not amount or sign == "+" or not (harmful or sign):
            raise Refusal("Income can only be lost here. Write it like: lose 30 income.")
        return [LoseIncome(amount=int(amount))]
    effect = Give(item=key) if kind == "item" else RollOn(table=key)
    return [effect] * min(int(amount or 1), MAX_EFFECTS + 1)


def _change(rules: SettlementRules, key: str, sign: str, amount: str, harmful: bool, part: str) -> Change:
    if not amount and not key.startswith(("lore", "shard")):
        raise Refusal(f"“{part}” needs an amount, like 3 or 2d6.")
    lose = sign == "-" or (not sign and harmful and rules.stats[key].more == "good")
    amount = amount or "1"
    if amount.isdigit():
        return Change(stat=key, by=-int(amount) if lose else int(amount))
    if lose:
        amount = f"-({amount})" if re.search("[-+]", amount) else f"-{amount}"
    by: int | str = amount.lower().replace("x", "*").replace(" ", "")
    return Change(stat=key, by=by)


def _look_up(rules: SettlementRules, name: str, part: str) -> tuple[str, str]:
    known = {"income": ("income", "")}
    for key in (*_STATS.split(), *added(rules.stats)):
        known |= dict.fromkeys((rules.stats[key].name, *rules.stats[key].aliases), ("stat", key))
    for alias, key in _ROLLS.items():
        known |= {alias: ("roll", key), f"{alias} roll": ("roll", key)}
    known |= {"legendary": ("roll", "legendary"), "legendary roll": ("roll", "legendary")}
    known |= {item.name: ("item", key) for key, item in rules.items.items()}
    name = re.sub(r"(?i)^an? ", "", name.strip())
    by_fold = {fold(alias): meaning for alias, meaning in known.items()}
    if meaning := by_fold.get(fold(name)) or by_fold.get(fold(name).removesuffix("s")):
        return meaning
    try:
        return known[match(name, known, str, "loot")]
    except Refusal as refusal:
        cause = str(refusal).partition(" Choose from")[0]
        raise Refusal(f"I cannot read “{part[:60]}”. {cause} A list looks like: {EXAMPLE}") from None

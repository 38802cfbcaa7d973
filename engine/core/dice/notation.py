"""Dice notation such as `2d6×10` or `4d6kh3 + 2`: parsed once, rolled with any source of faces."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from engine.core.errors import Refusal

MAX_LENGTH = 200
MAX_DICE = 1000
MAX_NUMBER = 1_000_000
MAX_NESTING = 20

Throw = Callable[[int, int], list[int]]
"""Gives the faces of `count` dice with `sides` sides."""

_TOKEN = re.compile(
    r"(?P<count>\d*) ?d ?(?P<sides>\d+|%)(?: ?(?P<keep>k[hl]?|d[hl]) ?(?P<kept>\d*))?|\d+|[-+*/()]", re.ASCII
)
_SPELLINGS = str.maketrans("×x·÷−–", "***/--")
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


@dataclass(frozen=True, slots=True)
class Number:
    value: int

    def roll(self, throw: Throw) -> tuple[int, str]:
        return self.value, str(self.value)


@dataclass(frozen=True, slots=True)
class Pool:
    count: int
    sides: int
    kept: int
    highest: bool

    def roll(self, throw: Throw) -> tuple[int, str]:
        faces = throw(self.count, self.sides)
        if self.count == 1:
            return faces[0], f"🎲 {faces[0]}"
        dropped = ""
        if self.kept < self.count:
            faces = sorted(faces, reverse=self.highest)
            dropped = ", dropped " + " ".join(map(str, faces[self.kept :]))
            faces = faces[: self.kept]
        return sum(faces), f"🎲 ({' + '.join(map(str, faces))}{dropped})"


@dataclass(frozen=True, slots=True)
class Bracket:
    inner: "Node"

    def roll(self, throw: Throw) -> tuple[int, str]:
        total, working = self.inner.roll(throw)
        return total, f"({working})"


@dataclass(frozen=True, slots=True)
class Negative:
    inner: "Node"

    def roll(self, throw: Throw) -> tuple[int, str]:
        total, working = self.inner.roll(throw)
        return -total, f"−{working}"


@dataclass(frozen=True, slots=True)
class Operation:
    left: "Node"
    sign: str
    right: "Node"

    def roll(self, throw: Throw) -> tuple[int, str]:
        left, left_working = self.left.roll(throw)
        right, right_working = self.right.roll(throw)
        return calculate(left, self.sign, right), f"{left_working} {_SIGNS[self.sign]} {right_working}"


Node = Number | Pool | Bracket | Negative | Operation


def calculate(left: int, sign: str, right: int) -> int:
    if sign == "+":
        return left + right
    if sign == "-":
        return left - right
    if sign == "*":
        return left * right
    if right == 0:
        raise Refusal("That roll divides by zero.")
    return left // right


@lru_cache(maxsize=1024)
def parse(notation: str) -> Node:
    if len(notation) > MAX_LENGTH:
        raise Refusal(f"A roll can be at most {MAX_LENGTH} characters long.")
    return _Parser(" ".join(notation.lower().translate(_SPELLINGS).split())).whole()


def count_dice(notation: str) -> int:
    parser = _Parser(" ".join(notation.lower().translate(_SPELLINGS).split()))
    parser.whole()
    return parser.dice


@lru_cache(maxsize=1024)
def pretty(notation: str) -> str:
    return notation.replace("*", "×").replace("-", "−")


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.dice = 0

    def whole(self) -> Node:
        node = self.sum(0)
        if self.position < len(self.text):
            raise self.unreadable()
        return node

    def sum(self, depth: int) -> Node:
        node = self.product(depth)
        while sign := self.take("+-"):
            node = Operation(node, sign, self.product(depth))
        return node

    def product(self, depth: int) -> Node:
        node = self.term(depth)
        while sign := self.take("*/"):
            node = Operation(node, sign, self.term(depth))
        return node

    def term(self, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise Refusal(f"Brackets and signs can be nested at most {MAX_NESTING} deep.")
        if sign := self.take("+-"):
            inner = self.term(depth + 1)
            return Negative(inner) if sign == "-" else inner
        if self.take("("):
            inner = self.sum(depth + 1)
            if not self.take(")"):
                raise self.unreadable()
            return Bracket(inner)
        token = _TOKEN.match(self.text, self.position)
        if token is None or not (token["sides"] or token[0].isdigit()):
            raise self.unreadable()
        self.position = token.end()
        if token["sides"]:
            return self.pool(token)
        if int(token[0]) > MAX_NUMBER:
            raise Refusal(f"A number in a roll can be at most {MAX_NUMBER:,}.")
        return Number(int(token[0]))

    def pool(self, token: re.Match[str]) -> Pool:
        count = int(token["count"] or 1)
        sides = 100 if token["sides"] == "%" else int(token["sides"])
        self.dice += count
        if self.dice > MAX_DICE:
            raise Refusal(f"The limit is {MAX_DICE:,} dice in one roll.")
        if sides > MAX_NUMBER:
            raise Refusal(f"The limit is {MAX_NUMBER:,} sides on a die.")
        if not count or not sides:
            raise Refusal("A roll needs at least one die with at least one side.")
        keep = token["keep"] or "k"
        kept = int(token["kept"] or 1) if token["keep"] else count
        if keep.startswith("d"):
            kept = count - kept
        if not 1 <= kept <= count:
            raise Refusal(f"“{token[0]}” must keep between 1 and {count} of its dice.")
        return Pool(count, sides, kept, highest=keep in ("k", "kh", "dl"))

    def take(self, signs: str) -> str:
        if self.text.startswith(" ", self.position):
            self.position += 1
        sign = self.text[self.position : self.position + 1]
        if not sign or sign not in signs:
            return ""
        self.position += 1
        return sign

    def unreadable(self) -> Refusal:
        rest = self.text[self.position : self.position + 20]
        problem = f"I cannot read the roll from “{rest}” on" if rest else "The roll ends too soon"
        return Refusal(f"{problem}. Write it like 2d6+3, 1d6×10, d100 or 4d6kh3.")

"""Where faces come from: a keyed hash of the campaign's seed, or real dice typed in."""

import re
from collections.abc import Mapping, Sequence
from hashlib import blake2b

from engine.core.dice.notation import MAX_DICE, parse, pretty
from engine.core.errors import NeedDice, Refusal
from engine.core.names import counted, number, signed
from engine.core.report import Rolled

Bonus = tuple[str, int]


class Dice:
    """The faces for one command. Typed faces are used first.

    When they run out, `ask` stops to ask for more, unless `roll_rest` hands the rest to the seed.
    """

    def __init__(
        self,
        seed: bytes,
        typed: Sequence[int] = (),
        ask: bool = False,
        roll_rest: bool = False,
        rerolls: Mapping[str, int] | None = None,
    ) -> None:
        self._seed = seed
        self._rerolls = rerolls or {}
        self.keys: list[str] = []
        """What has been drawn, so that the GM can order just these to be rerolled."""
        self.typed = typed
        self.used = 0
        self.ask = ask or bool(typed)
        self.roll_rest = roll_rest

    def draw(self, key: str, sides: int) -> int:
        """A face that depends on the seed and the key alone, never on what was rolled before."""
        self.keys.append(key)
        digest = blake2b(
            f"{key}|{self._rerolls.get(key, 0)}".encode(), key=self._seed, digest_size=12
        ).digest()
        return int.from_bytes(digest) % sides + 1

    def roll(self, notation: str, key: str, label: str, bonuses: Sequence[Bonus] = ()) -> Rolled:
        faces: list[tuple[int, int]] = []
        used_before = self.used

        def throw(count: int, sides: int) -> list[int]:
            for left in range(count, 0, -1):
                if self.used < len(self.typed):
                    face = self._next_typed(sides, label)
                elif self.ask and not self.roll_rest:
                    raise NeedDice(left, sides, label)
                else:
                    face = self.draw(f"{key}|{len(faces)}", sides)
                faces.append((sides, face))
            return [face for _, face in faces[-count:]]

        total, working = parse(notation).roll(throw)
        for name, bonus in bonuses:
            total += bonus
            working += f" {signed(bonus)[0]} {name} {abs(bonus)}"
        if working != f"🎲 {total}":
            working += f" = {number(total)}"
        return Rolled(label, pretty(notation), working, total, faces, typed=self.used - used_before)

    def _next_typed(self, sides: int, label: str) -> int:
        # Percentile dice show 100 as 00, and a d10 shows 10 as 0.
        face = self.typed[self.used] or (sides if sides in (10, 100) else 0)
        self.used += 1
        if not 1 <= face <= sides:
            raise Refusal(
                f"Face {self.used} is {face}, but {label} needs a d{sides}, which shows 1 to {sides}. "
                "Type each die by itself, in the order rolled."
            )
        return face

    def check_all_used(self) -> None:
        if self.used < len(self.typed):
            raise Refusal(
                f"You typed {counted(len(self.typed), 'face')}, but this takes {self.used or 'none'}. "
                "Nothing was applied. Check the faces and try again."
            )


def read_faces(text: str) -> list[int]:
    """Faces as people type them: `3 4`, `3, 4`, `[3][4]`, `3+4` or `3 and 4`."""
    words = re.sub(r"(?i)[,;+/&|()\[\]]|\band\b|\bthen\b|\.(?!\d)", " ", text).split()
    if not words:
        raise Refusal("No faces were typed. Type them in the order rolled, such as 3 4.")
    if len(words) > MAX_DICE:
        raise Refusal(f"The limit is {MAX_DICE:,} faces at a time.")
    for word in words:
        if not word.isdecimal() or len(word) > 7:
            raise Refusal(f"“{word[:20]}” is not the face of a die. Type the numbers rolled, such as 3 4.")
    return [int(word) for word in words]

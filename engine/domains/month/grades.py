"""Four results from one DC."""

from fractions import Fraction
from functools import lru_cache
from typing import Literal, get_args

from engine.core.dice.odds import distribution

Grade = Literal["failure", "easy", "moderate", "hard"]
GRADES: tuple[Grade, ...] = get_args(Grade)
CHECK_DIE = "1d20"


def grade_of(total: int, dc: int, margin: int) -> Grade:
    return GRADES[sum(total >= step for step in (dc - margin, dc, dc + margin))]


@lru_cache(maxsize=1024)
def grade_odds(needed: int, margin: int, aid: tuple[tuple[Fraction, int], ...] = ()) -> dict[Grade, Fraction]:
    """`needed` is the DC less the modifier. `aid` is each helper's chance, and what they would add."""
    if aid:
        (chance, bonus), rest = aid[0], aid[1:]
        helped, alone = grade_odds(needed - bonus, margin, rest), grade_odds(needed, margin, rest)
        return {grade: chance * helped[grade] + (1 - chance) * alone[grade] for grade in GRADES}
    odds = dict.fromkeys(GRADES, Fraction())
    for face, chance in distribution(CHECK_DIE).items():
        odds[grade_of(face, needed, margin)] += chance
    return odds


def success(odds: dict[Grade, Fraction]) -> Fraction:
    return odds["moderate"] + odds["hard"]

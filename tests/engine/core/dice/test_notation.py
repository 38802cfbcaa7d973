import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.dice.notation import parse
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal

repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def roll(notation, *faces):
    dice = Dice(b"seed", typed=faces)
    rolled = dice.roll(notation, "key", "Test")
    dice.check_all_used()
    return rolled


@pytest.mark.parametrize(
    ("notation", "faces", "total"),
    [
        ("d20", [17], 17),
        ("D%", [100], 100),
        (" 2 d 6 + 3 ", [3, 4], 10),
        ("2d6×10", [3, 4], 70),
        ("2d6x10", [3, 4], 70),
        ("2D6 X 10", [3, 4], 70),
        ("1d6 − 4", [1], -3),
        ("-2d6*10", [3, 4], -70),
        ("1+1d6*2", [3], 7),
        ("(1+1d6)*2", [3], 8),
        ("10-1d4-1", [3], 6),
        ("1d6/2", [5], 2),
        ("1d4+1d8", [4, 8], 12),
        ("4d6kh3", [1, 5, 3, 6], 14),
        ("4d6k3 + 2", [1, 5, 3, 6], 16),
        ("2d20kl", [15, 4], 4),
        ("2d20kh+5", [4, 15], 20),
        ("4d6dl1", [1, 5, 3, 6], 14),
        ("4d6dh1", [1, 5, 3, 6], 9),
        ("7", [], 7),
    ],
)
def test_totals(notation, faces, total):
    assert roll(notation, *faces).total == total


@pytest.mark.parametrize(
    ("notation", "faces", "working"),
    [
        ("1d6", [4], "🎲 4"),
        ("2d6*10", [3, 4], "🎲 (3 + 4) × 10 = 70"),
        ("3d6kh2", [1, 5, 3], "🎲 (5 + 3, dropped 1) = 8"),
    ],
)
def test_the_working_shows_every_face(notation, faces, working):
    assert roll(notation, *faces).working == working


@pytest.mark.parametrize(
    "notation",
    [
        "",
        "d",
        "2d",
        "two dice",
        "1d6+",
        "(1d6",
        "1d6)",
        "1d6 3",
        "1.5d6",
        "2**3",
        "0d6",
        "1d0",
        "2d6kh3",
        "2d6dl2",
        "1d6/0",
        "1/(1d1-1)",
    ],
)
def test_nonsense_is_refused(notation):
    with pytest.raises(Refusal):
        roll(notation)


@pytest.mark.parametrize(
    ("allowed", "too_much", "limit"),
    [
        ("1000d6", "1001d6", "1,000 dice"),
        ("500d6+500d6", "500d6+501d6", "1,000 dice"),
        ("1000d1000000", "9999999d999999999", "1,000 dice"),
        ("d1000000", "d1000001", "1,000,000 sides"),
        ("1000000", "1000001", "1,000,000"),
        ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21, "20 deep"),
        ("1+" * 99 + "11", "1+" * 100 + "1", "200 characters"),
    ],
    ids=lambda text: text[:18],
)
def test_each_limit_is_exact_and_named(allowed, too_much, limit):
    assert roll(allowed).total >= 1
    with pytest.raises(Refusal, match=limit):
        parse(too_much)


@repeatable
@given(st.integers(1, 30), st.integers(1, 200), st.integers(-50, 50), st.data())
def test_keeping_dice_sums_the_right_faces(count, sides, bonus, data):
    kept = data.draw(st.integers(1, count))
    high, low = (roll(f"{count}d{sides}{keep}{kept}{bonus:+}") for keep in ("kh", "kl"))
    faces = sorted(face for _, face in high.faces)
    assert len(faces) == count
    assert 1 <= faces[0] <= faces[-1] <= sides
    assert (low.total, high.total) == (sum(faces[:kept]) + bonus, sum(faces[-kept:]) + bonus)


@repeatable
@given(
    st.lists(
        st.tuples(st.sampled_from([1, -1]), st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=8
    )
)
def test_products_bind_tighter_than_sums(terms):
    notation = "".join(f"{'+' if sign > 0 else '-'}{a}*{b}" for sign, a, b in terms)
    assert roll(notation).total == sum(sign * a * b for sign, a, b in terms)


@repeatable
@given(st.text("0123456789dkhl%+-*/x() ×−", max_size=14) | st.text(max_size=14))
def test_any_text_is_rolled_or_refused(text):
    try:
        rolled = roll(text)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        assert all(1 <= face <= sides for sides, face in rolled.faces)

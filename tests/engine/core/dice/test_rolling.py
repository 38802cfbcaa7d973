from collections import Counter

import pytest

from engine.core.dice.rolling import Dice, read_faces
from engine.core.errors import NeedDice, Refusal


def faces_of(dice, notation, key="key"):
    return [face for _, face in dice.roll(notation, key, "Test").faces]


def test_a_roll_does_not_depend_on_what_was_rolled_before():
    forwards, backwards = Dice(b"seed"), Dice(b"seed")
    first = {key: faces_of(forwards, "5d20", key) for key in "abc"}
    assert first == {key: faces_of(backwards, "5d20", key) for key in "cba"}


def test_seed_key_and_position_each_change_the_face():
    rolls = [faces_of(Dice(seed), "2d1000000+1d1000000", key) for seed in (b"a", b"b") for key in "xy"]
    assert len({face for faces in rolls for face in faces}) == 12


# Each bound is the chi-squared value that a fair die passes 999 times in 1,000.
@pytest.mark.parametrize(("sides", "bound"), [(6, 20.52), (20, 43.82), (100, 148.23)])
def test_faces_are_roughly_uniform(sides, bound):
    dice = Dice(b"seed")
    tally = Counter(dice.draw(f"roll {index}", sides) for index in range(200 * sides))
    assert sorted(tally) == list(range(1, sides + 1))
    assert sum((count - 200) ** 2 / 200 for count in tally.values()) < bound


def test_two_dice_of_one_roll_are_independent():
    dice = Dice(b"seed")
    tally = Counter(tuple(faces_of(dice, "2d6", str(index))) for index in range(3600))
    assert len(tally) == 36
    assert sum((count - 100) ** 2 / 100 for count in tally.values()) < 66.62


def test_bonuses_are_added_and_named():
    rolled = Dice(b"", typed=[3]).roll("1d6", "key", "Test", [("Salvage", 2), ("Fog", -1)])
    assert (rolled.total, rolled.working, rolled.typed) == (4, "🎲 3 + Salvage 2 − Fog 1 = 4", 1)


@pytest.mark.parametrize(("notation", "face"), [("d100", 100), ("d10", 10)])
def test_zero_is_the_top_face_where_the_die_shows_it_so(notation, face):
    assert faces_of(Dice(b"", typed=read_faces("00")), notation) == [face]


@pytest.mark.parametrize("face", [0, 7, -1])
def test_a_face_the_die_does_not_have_is_refused(face):
    with pytest.raises(Refusal, match="1 to 6"):
        faces_of(Dice(b"", typed=[face]), "1d6")


def test_too_few_faces_ask_for_the_rest():
    with pytest.raises(NeedDice) as need:
        faces_of(Dice(b"", typed=[2]), "3d6")
    assert (need.value.count, need.value.sides) == (2, 6)


def test_the_rest_can_be_left_to_the_seed():
    rolled = Dice(b"seed", typed=[2], roll_rest=True).roll("3d1000", "key", "Test")
    assert [face for _, face in rolled.faces] == [2, *faces_of(Dice(b"seed"), "3d1000")[1:]]
    assert rolled.typed == 1


def test_too_many_faces_are_refused():
    dice = Dice(b"", typed=[2, 3])
    faces_of(dice, "1d6")
    with pytest.raises(Refusal, match="2 faces, but this takes 1"):
        dice.check_all_used()


@pytest.mark.parametrize(
    "typed",
    [
        "3 4",
        " 3   4 ",
        "3,4",
        "3, 4.",
        "3;4",
        "3+4",
        "3/4",
        "[3][4]",
        "(3, 4)",
        "3 and 4",
        "3 & 4",
        "3 THEN 4",
        "3\n4",
        "03 04",
        "３ ４",
        "3\u00a04",
    ],
)
def test_faces_as_people_type_them(typed):
    assert read_faces(typed) == [3, 4]


@pytest.mark.parametrize(
    "typed",
    ["", " , ", "three", "3.5", "-3", "2d6", "3+4=7", "²", "9" * 8, "1 " * 1001],
    ids=lambda text: text[:8],
)
def test_what_is_not_faces_is_refused(typed):
    with pytest.raises(Refusal):
        read_faces(typed)

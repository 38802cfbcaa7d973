import pytest

from engine.core.errors import Refusal
from engine.core.names import clean, listing, match, search

NAMES = ["Kaela", "Kael", "Mikael", "Renée O’Hara", "Jean-Luc", "Straße"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("kael", "Kael"),
        ("  KAELA ", "Kaela"),
        ("mik", "Mikael"),
        ("renee o'hara", "Renée O’Hara"),
        ("hara", "Renée O’Hara"),
        ("jean luc", "Jean-Luc"),
        ("STRASSE", "Straße"),
        ("Ka\u200bel", "Kael"),
    ],
)
def test_matching_forgives_case_accents_and_punctuation(typed, meant):
    assert match(typed, NAMES, str, "pilot") == meant


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("kae", "Kaela, Kael or Mikael"),
        ("Mikeal", "Did you mean Mikael"),
        ("zzz", "Choose from"),
        ("", "no pilot"),
    ],
)
def test_a_doubtful_name_is_never_guessed(typed, advice):
    with pytest.raises(Refusal, match=advice):
        match(typed, NAMES, str, "pilot")


def test_a_refusal_stays_short_on_a_large_roster():
    with pytest.raises(Refusal, match="95 more"):
        match("pilot", [f"Pilot {index}" for index in range(100)], str, "pilot")


def test_search_puts_names_that_start_with_the_text_first():
    assert search("ka", ["Mikael", "Oda", "Kael"], str) == ["Kael", "Mikael"]
    assert search("", NAMES, str) == NAMES


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (" Old\n\tTom ", "Old Tom"),
        ("a\u202eb\x00", "ab"),
        ("Rene\u0301e", "Renée"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("x" * 50, "x" * 50),
    ],
)
def test_cleaning_keeps_what_is_visible(typed, kept):
    assert clean(typed, "name") == kept


@pytest.mark.parametrize("typed", ["", " \n", "\u200b", "\u200d", "x" * 51])
def test_an_empty_or_long_name_is_refused(typed):
    with pytest.raises(Refusal, match="The name"):
        clean(typed, "name")


@pytest.mark.parametrize(
    ("words", "expected"),
    [("", ""), ("A", "A"), ("AB", "A and B"), ("ABC", "A, B and C"), ("ABCD", "A, B and 2 more")],
)
def test_listing(words, expected):
    assert listing(words, most=3) == expected

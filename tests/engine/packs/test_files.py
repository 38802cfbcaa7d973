"""Packs and tables as people save them."""

import csv
import io
import json
import tomllib
from pathlib import Path

import jsonschema
import pytest

from engine.packs.checks.checking import check
from engine.packs.files import read_file, sections, write_section
from engine.packs.library import compiled, supplied
from engine.packs.merging import built_in
from engine.packs.preview import changes
from engine.packs.problems import BadPack
from engine.packs.spreadsheet import table_names, write_table
from tests.engine.packs.guide import BREWERY, FAIRS, SCAVENGE

PRINTED = compiled(())
SCHEMA = json.loads((Path(__file__).parents[3] / "docs" / "pack.schema.json").read_text("utf-8"))
CLEAN = """Roll,Name,Flavour,Effects
1-5,Rats,"Grain moves, at night.",lose 1d6*10 Credits
6-95,Café,,
96-100,Wreck,,2 Scrap
"""


def load(data, name="event.csv", table=""):
    return check(read_file(data.encode() if isinstance(data, str) else data, name, (), table)[1])


def refusal(data, name="event.csv"):
    with pytest.raises(BadPack) as caught:
        load(data, name)
    return str(caught.value)


def separated(by):
    file = io.StringIO()
    csv.writer(file, delimiter=by).writerows(csv.reader(io.StringIO(CLEAN)))
    return file.getvalue()


def test_a_clean_table_is_read():
    table = load(CLEAN).tables["event"]
    assert table.dice == "1d100"
    assert [(row.low, row.high, row.name) for row in table.rows] == [
        (1, 5, "Rats"),
        (6, 95, "Café"),
        (96, 100, "Wreck"),
    ]
    assert table.rows[0].flavour == "Grain moves, at night."
    assert [(each.stat, each.by) for each in table.rows[2].effects] == [("scrap", 2)]


SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "a separator line": "sep=;\n" + separated(";"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\n,,,\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "a title": "Our events, second draft,,,\n\n" + CLEAN,
    "letter case": CLEAN.replace("Roll,Name,Flavour,Effects", "ROLL,name,FLAVOR,effects").replace(
        "Scrap", "SCRAP"
    ),
    "zeros and a dash": CLEAN.replace("1-5", "01–05").replace("96-100", "96-00"),
    "words": CLEAN.replace("1-5", "1 to 5"),
    "kept from being a date": CLEAN.replace("1-5", '"=""1-5"""').replace("6-95", "'6-95"),
    "spaces": CLEAN.replace("6-95,Café", " 6 - 95 , Café "),
    "an empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty last columns": CLEAN.replace("\n", ",,\n"),
    "rows out of order": "\n".join([CLEAN.splitlines()[0], *CLEAN.splitlines()[:0:-1]]),
    "a decomposed accent": CLEAN.replace("é", "e\u0301"),
    "notes": CLEAN.replace("Effects", "Effects,Notes").replace("2 Scrap", "2 Scrap,too kind?"),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    assert load(SAVED[saved]) == load(CLEAN)


@pytest.mark.parametrize("name", ["EVENTS.CSV", "Penance - Events.csv", "event (1).csv", "events.csv.txt"])
def test_the_file_name_says_which_table_it_is(name):
    assert load(CLEAN, name) == load(CLEAN) == load(CLEAN, "Book1.csv", table="event")


def test_an_open_range_covers_everything_above():
    assert load(CLEAN.replace("96-100", "96+")).tables["event"].row_for(100).name == "Wreck"


@pytest.mark.parametrize(
    "date", ["5-Jan", "01-May", "Jan-05", "1/5/2027", "2027-01-05", "01. Mai", "05.01.2027", "46392"]
)
def test_a_range_that_became_a_date_is_named(date):
    message = refusal(CLEAN.replace("1-5", date))
    assert "line 2" in message and "turned into a date" in message and "Format that column as Text" in message


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_file_that_is_not_utf8_says_how_to_save_it(encoding):
    assert "not UTF-8" in (message := refusal(CLEAN.encode(encoding))) and "CSV UTF-8" in message


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("6-95", "7-95", "rows 1-5 and 7-95 leave a gap"),
        ("6-95", "5-95", "rows 1-5 and 5-95 overlap"),
        ("96-100", "96-99", "no row covers 100"),
        ("6-95", "six", "line 3: “six” is not a range"),
        ("2 Scrap", "2 Scarp", "Did you mean Scrap"),
        ("2 Scrap", "roll on Lout", "Did you mean Loot"),
        ("1d6*10", "1d0", "line 2"),
        ("Flavour", "Flavr", "Did you mean flav"),
        ("Wreck", "W" * 51, "too long for Discord"),
        ("Roll,Name,Flavour,Effects\n", "", "No row of headings"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(old, new, cause):
    assert cause in refusal(CLEAN.replace(old, new))


def test_a_workbook_is_named():
    assert "workbook" in refusal(b"PK\x03\x04", "events.xlsx")


def test_a_pack_reads_the_same_from_notepad():
    saved = "\ufeff" + BREWERY.replace("\n", "\r\n").replace("[numbers]", "[Numbers]").replace(
        '"change"', '"Change"'
    )
    assert load(saved, "brewery.toml.txt") == load(BREWERY, "brewery.toml")


@pytest.mark.parametrize("path", table_names(PRINTED), ids=lambda path: path[-1])
def test_every_exported_table_reads_back_unchanged(path):
    text = read_file(write_table(PRINTED, path), "Book1.csv")[1]
    assert compiled((text,)) == PRINTED
    assert changes((), (text,)) == ["It changes nothing that is in force now."]


def test_all_the_built_in_rules_pass_as_a_pack():
    texts = tuple(write_section((), path).decode() for path in sections(built_in()))
    assert compiled(texts) == PRINTED == check(texts[-1], texts[:-1])


def test_the_hundred_events_survive_a_spreadsheet():
    under = (supplied()["A Hundred Events"],)
    text = read_file(write_table(compiled(under), ("tables", "event")), "Book1.csv", under)[1]
    assert check(text, under) == compiled(under)


def test_exported_cells_never_run_as_formulas():
    rules = load(CLEAN.replace("Rats", "=1+1").replace("Café", "@SUM(A1)").replace("Wreck,", "+1,-2+3"))
    data = write_table(rules, ("tables", "event"))
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert "'=1+1" in cells and not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert load(data) == rules


def test_the_guides_table_loads():
    table = load(SCAVENGE, "Book1.csv").tables["scavenge"]
    assert (table.dice, [each.do for each in table.row_for(7).effects]) == ("1d8", ["change", "injure"])


@pytest.mark.parametrize("text", [BREWERY, FAIRS, *supplied().values()], ids=lambda text: str(len(text)))
def test_the_guides_packs_load_and_fit_the_schema(text):
    assert check(text) != PRINTED
    jsonschema.validate(tomllib.loads(text), SCHEMA)


def test_the_schema_takes_the_built_in_rules_and_catches_mistakes():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert validator.is_valid(built_in())
    for old, new in (("debt_limit", "debt_limt"), ('"give"', '"gift"'), ("worth = 20", 'worth = "a lot"')):
        assert not validator.is_valid(tomllib.loads(BREWERY.replace(old, new)))


def test_a_pack_reads_the_same_when_copied_from_a_page():
    copied = f"```toml\n{BREWERY}```\n".replace(" = ", "\xa0=\xa0").replace("300", '"300"')
    assert load(copied, "brewery.toml") == load(BREWERY, "brewery.toml")

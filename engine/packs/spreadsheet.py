"""A roll table as CSV, in and out."""

import csv
import io
import re
from typing import NamedTuple

from pydantic import ValidationError

from engine.campaign.state import CampaignRules
from engine.core.dice.notation import parse as parse_dice
from engine.core.dice.odds import TooManyTotals, distribution
from engine.core.errors import Refusal
from engine.core.names import NAME_LIMIT, fold, tidy
from engine.core.tables import Table
from engine.packs.cells import read_cell, write_cell
from engine.packs.document import MAX_ENTRIES, Document, nested, read_range
from engine.packs.merging import bounds
from engine.packs.problems import BadPack, Problem, nearest, refuse

COLUMNS = {
    "range": ("range", "roll", "dice", "die", "number", "#"),
    "name": ("name", "event", "result", "title", "item", "outcome"),
    "flavour": ("flavour", "flavor", "description", "text", "flavour text", "flavor text"),
    "effects": ("effects", "effect", "rewards", "reward"),
    "tone": ("tone",),
    "": ("notes", "note", "comments", "comment", "remarks"),
}
_HEADINGS = {heading: column for column, headings in COLUMNS.items() for heading in headings}
_DICE_HEADING = re.compile(
    r"(?:(?:range|roll|dice) ?)?\(?(\d{0,3}d(?:\d{1,7}|%)(?: ?[-+] ?\d{1,6})?)\)?(?: roll)?"
)
_DATE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{1,2}[/.]\d{1,2}\.?|\d{1,2}[-/. ]+[^\W\d]{3,9}\.?(?:[-/ ]\d{2,4})?"
    r"|[^\W\d]{3,9}\.?[-/ ]\d{1,4}(?:,? \d{4})?|[34]\d{4}"
)
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")


class Header(NamedTuple):
    line: int
    columns: list[str | None]
    dice: str


def _cell(text: str) -> str:
    """Without what keeps a spreadsheet from reading it as a formula or a date."""
    text = text.strip()
    if quoted := re.fullmatch(r'="(.*)"', text):
        return quoted[1]
    return text[1:] if re.match(r"'[-=+@'\d]", text) else text


def _header(line: int, cells: list[str]) -> Header | None:
    headings = [tidy(cell).lower().rstrip(":") for cell in cells]
    dice = [_DICE_HEADING.fullmatch(heading) for heading in headings]
    columns = [
        "range" if found else _HEADINGS.get(heading) for heading, found in zip(headings, dice, strict=True)
    ]
    if "range" not in columns or len({column for column in columns if column}) < 2:
        return None
    return Header(line, columns, next((found[1].replace(" ", "") for found in dice if found), ""))


def _lines(text: str) -> tuple[Header, dict[int, list[str]]]:
    """The separator is the one under which there is a heading row."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            lines = {
                n: [_cell(cell) for cell in row]
                for n, row in enumerate(reader, 1)
                if any(map(str.strip, row))
            }
        except csv.Error as error:
            raise refuse(f"This is not CSV: {error}.", f"line {reader.line_num}") from None
        if header := next(filter(None, (_header(n, cells) for n, cells in lines.items())), None):
            return header, lines
    raise refuse(
        "No row of headings was found. Above the table, put a row like: Roll, Name, Flavour, Effects."
    )


def _column_problems(header: Header, lines: dict[int, list[str]]) -> list[Problem]:
    problems, headings = [], lines[header.line]
    for n, column in enumerate(header.columns):
        used = any(cells[n : n + 1] not in ([], [""]) for line, cells in lines.items() if line > header.line)
        if column is None and used:
            cause = f"Keeper knows no column “{headings[n][:30]}”.{nearest(headings[n].lower(), _HEADINGS)}"
            problems.append(Problem(f"line {header.line}", f"{cause} Head it Notes to have it left out."))
        elif column and column in header.columns[:n]:
            problems.append(Problem(f"line {header.line}", f"Two columns give the {column}. Keep one."))
    return problems


def _row(header: Header, cells: list[str], rules: CampaignRules, own: tuple[str, str]) -> Document:
    if any(cells[len(header.columns) :]):
        raise Refusal(
            "It has more cells than headings. Put quotation marks around a cell that holds the separator."
        )
    given = {column: cell for column, cell in zip(header.columns, cells, strict=False) if column and cell}
    typed = given.get("range", "")
    if (_DATE.fullmatch(typed) and not read_range(typed)) or re.fullmatch(r"[34]\d{4}", typed):
        how = "Format that column as Text and type the range again, or write it as 1 to 5."
        raise Refusal(f"“{typed}” looks like a range that the spreadsheet turned into a date. {how}")
    if not (ranged := read_range(typed)):
        raise Refusal(f"“{typed[:30]}” is not a range. Write it like 1-5, 7 or 10+.")
    return given | {"range": ranged, "effects": read_cell(rules, given.get("effects", ""), own)}


def table_names(rules: CampaignRules) -> dict[tuple[str, ...], Table]:
    """Every roll table, by the way to it in a pack."""
    home: dict[tuple[str, ...], Table] = {("tables", key): table for key, table in rules.tables.items()}
    return home | {("domains", "tables", key): table for key, table in rules.domains.tables.items()}


def _which_table(rules: CampaignRules, names: list[str]) -> tuple[tuple[str, ...], str, Table | None]:
    """The first of these names that is a table's. Failing that, a new table."""
    tables = table_names(rules)
    for name in names:
        wanted = re.sub(r"^(the|our|my|settlement) | (table|\(\d+\))$", "", fold(name))
        for path, table in tables.items():
            if {wanted, wanted.removesuffix("s")} & {fold(table.name), fold(path[-1])}:
                return path, table.name, table
    name = tidy(names[0])[:NAME_LIMIT] or "Table"
    return ("tables", "_".join(re.findall("[a-z0-9]+", fold(name)))[:24] or "table"), name, None


def _dice(header: Header, rows: list[Document], old: Table | None) -> str:
    if header.dice:
        parse_dice(header.dice)
        return header.dice
    low, high = bounds(rows[0])[0], int(rows[-1]["range"].rstrip("+").rpartition("-")[2])
    if old and (old.bonus or (low, high) == (min(distribution(old.dice)), max(distribution(old.dice)))):
        return old.dice
    if low == 1 and high in (2, 3, 4, 6, 8, 10, 12, 20, 100):
        return f"1d{high}"
    if old:
        return old.dice
    raise Refusal(
        f"Its rows run from {low} to {high}. Say which dice that is in the heading, like Roll (2d6)."
    )


def read_table(text: str, rules: CampaignRules, file_name: str, table: str = "") -> Document:
    """A pack that holds this one table: the one named, or else the one that its title or file name is."""
    header, lines = _lines(text)
    titles = [
        cells[0] or next(filter(None, cells), "") for line, cells in lines.items() if line < header.line
    ]
    titles = [title for title in titles if not title.lower().startswith("sep=")]
    # Google Sheets names its files like `Book - Sheet`.
    path, name, old = _which_table(
        rules, [table] if table else [file_name, file_name.rpartition(" - ")[2], *titles]
    )
    problems, rows = _column_problems(header, lines), []
    if not 0 < sum(line > header.line for line in lines) <= MAX_ENTRIES:
        raise refuse(f"A table needs from 1 to {MAX_ENTRIES:,} rows under its headings.")
    for line, cells in lines.items():
        try:
            if line > header.line:
                rows.append(_row(header, cells, rules, (path[-1], name)))
        except (Refusal, ValidationError) as error:
            cause = (
                str(error)
                if isinstance(error, Refusal)
                else error.errors()[-1]["msg"].removeprefix("Value error, ")
            )
            problems.append(Problem(f"line {line}", cause))
    if problems:
        raise BadPack(problems)
    rows.sort(key=bounds)
    try:
        document = {"name": name, "dice": _dice(header, rows, old), "rows": rows}
    except (Refusal, TooManyTotals) as error:
        raise refuse(str(error), f"line {header.line}") from None
    return {"pack": {"name": f"{name} table"[:NAME_LIMIT]}, **nested(path, document)}


def write_table(rules: CampaignRules, path: tuple[str, ...]) -> bytes:
    """With a byte-order mark and en dashes, so that Excel keeps accents and makes no dates of ranges."""
    table, file = table_names(rules)[path], io.StringIO()
    words = None if path[0] == "domains" else rules
    rows = [
        [
            row.range.replace("-", "–"),
            row.name,
            row.flavour,
            write_cell(words, row.effects, (path[-1], table.name)),
            row.tone or "",
        ]
        for row in table.rows
    ]
    lines = [[table.name], [f"Roll ({table.dice})", "Name", "Flavour", "Effects", "Tone"], *rows]
    csv.writer(file).writerows(
        [f"'{cell}" if cell.startswith(_FORMULA) else cell for cell in line] for line in lines
    )
    return file.getvalue().encode("utf-8-sig")

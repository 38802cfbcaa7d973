"""An uploaded file as a pack's text, and parts of the rules as files to start from."""

import re
from pathlib import PurePath

import tomli_w

from engine.core.names import NAME_LIMIT, tidy
from engine.packs.document import Document, check_size, decode, nested, parse, title_of, with_format
from engine.packs.library import compiled
from engine.packs.merging import stacked
from engine.packs.problems import part_at, refuse
from engine.packs.spreadsheet import read_table
from engine.upgrades.chain import upgraded_pack

_TOML_LINE = re.compile(r"^\s*(\[\[?[\w. -]+\]\]?\s*(#.*)?$|[\w.-]+\s*=\s*[\"'\[{\d])", re.M)


def read_file(data: bytes, file_name: str, beneath: tuple[str, ...] = (), table: str = "") -> tuple[str, str]:
    """The pack's name, and its text as TOML. It has yet to be checked."""
    file = PurePath(file_name)
    if file.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise refuse("That is a workbook. Save or download its sheet as “CSV UTF-8”, and use that.")
    text, stem = decode(data), tidy(re.sub(r"\.(toml|csv)$", "", file.stem, flags=re.I).replace("_", " "))
    # What comes along when an example is copied from a page or a chat.
    text, ending = re.sub(r"(?m)^```\w*$", "", text).replace("\xa0", " "), file.suffix.lower()
    # Notepad adds .txt to whatever it saves.
    if ending in (".csv", ".tsv") or (ending != ".toml" and not _TOML_LINE.search(text)):
        # A spreadsheet states no format, so it may be one that an older Keeper wrote.
        text = tomli_w.dumps(with_format(upgraded_pack(read_table(text, compiled(beneath), stem, table))))
        check_size(len(text.encode()), "Written out as a pack, that table")
    return title_of(parse(text)) or stem[:NAME_LIMIT] or "House rules", text


def sections(document: Document) -> list[tuple[str, ...]]:
    return [
        *((key,) for key in document if key != "domains"),
        *(("domains", key) for key in document["domains"]),
    ]


def write_section(texts: tuple[str, ...], path: tuple[str, ...]) -> bytes:
    """One part of the rules in force, as a pack that changes nothing yet."""
    part = nested(path, part_at(stacked(texts), path))
    name = f"Our {path[-1].replace('_', ' ')}"
    return tomli_w.dumps(with_format({"pack": {"name": name}, **part}), multiline_strings=True).encode()


def write_supplied(text: str) -> bytes:
    """Keeper's own files stay in format 1, unstated, since buttons name them by their text's digest."""
    return text.replace("[pack]\n", "[pack]\nformat = 1\n", 1).encode()

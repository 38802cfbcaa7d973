"""Opening an export's files. Each limit is checked before whatever it limits is parsed."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw

from bot.campaigns.formats.export import (
    FORMAT,
    MAX_ENTRIES,
    MAX_FILE,
    MAX_FILES,
    MAX_GAME,
    MAX_GROWTH,
    MAX_IN_ALL,
    MAX_UNPACKED,
    MEBIBYTE,
)
from engine.core.errors import Refusal
from engine.core.names import listing, tidy
from engine.upgrades.chain import VERSION

NOT_AN_EXPORT = "That is not a Keeper campaign. Use the file that /campaign export gives."


class Damaged(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(f"That file is damaged: {cause}. Nothing was imported. Export the campaign again.")
        self.cause = cause


class _Kind(msgspec.Struct):
    """All that a newer version is sure to have."""

    format: Raw = Raw(b"null")
    version: Raw = Raw(b"null")


class _Outline(msgspec.Struct):
    log: Raw
    id: str = ""
    part: int = 1
    parts: int = 1


class File(NamedTuple):
    version: int
    outline: _Outline
    text: bytearray


class Opened(NamedTuple):
    document: dict[str, Any]
    """The first part as plain JSON, with an empty log."""
    entries: list[Raw]
    parts_left_out: int


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise Refusal(f"That file is {size / MEBIBYTE:.0f} MiB, and the limit is {MAX_FILE // MEBIBYTE} MiB.")


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error):
        raise Damaged("its compression is cut short or corrupt") from None
    except UnicodeError:
        raise Damaged("it is not UTF-8 text") from None
    except RecursionError:
        raise Damaged("it is nested too deeply") from None
    except ValueError as error:
        raise Damaged(tidy(str(error)[:250])) from None


def _pieces(data: bytes) -> Iterator[bytes]:
    """As plain UTF-8, however an editor has saved it."""
    stream = gzip.GzipFile(fileobj=io.BytesIO(data)) if is_gzip(data) else io.BytesIO(data)
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    reader = io.TextIOWrapper(stream, encoding, newline="")
    while piece := reader.read(MEBIBYTE):
        yield piece.encode()


def unpacked_size(uploads: Sequence[bytes]) -> int:
    """It keeps nothing, so files past the limits are refused in no memory."""
    total = 0
    with naming_damage():
        for data in uploads:
            check_size(len(data))
            most = min(MAX_IN_ALL - total, max(MAX_UNPACKED, MAX_GROWTH * len(data)))
            size = 0
            for piece in _pieces(data):
                size += len(piece)
                if size > most:
                    raise Refusal(
                        f"That file unpacks to more than {most // MEBIBYTE} MiB, which is the limit."
                    )
            total += size
    return total


def _version(text: bytearray) -> int:
    try:
        kind = msgspec.json.decode(text, type=_Kind)
    except msgspec.ValidationError:
        raise Refusal(NOT_AN_EXPORT) from None
    except msgspec.DecodeError as error:
        found = re.search(r"\(byte (\d+)\)", str(error))
        at = int(found[1]) if found else len(text)
        line, column = text.count(b"\n", 0, at) + 1, at - text.rfind(b"\n", 0, at)
        raise Damaged(f"it is not JSON from line {line}, column {column} on") from None
    if kind.format != Raw(f'"{FORMAT}"'):
        raise Refusal(NOT_AN_EXPORT)
    if not re.fullmatch(rb"[1-9]\d{0,8}", kind.version):
        raise Damaged("its version is not a whole number from 1 up")
    version = int(bytes(kind.version))
    if version > VERSION:
        raise Refusal(
            f"That file is from a newer Keeper (format {version}; this one reads {VERSION}). "
            "Ask whoever hosts Keeper to upgrade it."
        )
    return version


def _file(data: bytes) -> File:
    text = bytearray()
    for piece in _pieces(data):
        text += piece
    return File(_version(text), msgspec.json.decode(text, type=_Outline), text)


def _in_order(files: list[File]) -> list[File]:
    """Of an export with more parts than can be uploaded, the first and the newest will do."""
    files = sorted(files, key=lambda file: file.outline.part)
    first, given = files[0].outline, [file.outline.part for file in files]
    if len({(file.version, file.outline.id) for file in files}) > 1 or (len(files) > 1 and not first.id):
        raise Refusal("Those files are not parts of one export. Nothing was imported.")
    if first.part != 1:
        raise Refusal("That is only some of a campaign's log. Give all the parts at once, with part 1.")
    wanted = [1, *range(max(2, first.parts - MAX_FILES + 2), first.parts + 1)]
    if given != wanted:
        raise Refusal(
            f"That export is in {first.parts} parts, and nothing was imported. "
            f"Give part {listing(map(str, wanted))} once each, in the options of one /campaign import."
        )
    return files


def _entries(files: list[File]) -> list[Raw]:
    """They are counted as they are met, since a list's own limit is checked only once it is whole."""
    numbers = count(1)

    class Counted(msgspec.Struct):
        def __post_init__(self) -> None:
            if next(numbers) > MAX_ENTRIES:
                raise Refusal(f"That log has more than {MAX_ENTRIES:,} entries, which is the limit.")

    try:
        for file in files:
            msgspec.json.decode(file.outline.log, type=list[Counted])
    except msgspec.ValidationError:
        raise Damaged("its log is not a list of entries") from None
    return [entry for file in files for entry in msgspec.json.decode(file.outline.log, type=list[Raw])]


def _without_log(file: File) -> dict[str, Any]:
    if len(file.text) - len(file.outline.log) > MAX_GAME:
        raise Refusal(f"Its log aside, that campaign is over {MAX_GAME // MEBIBYTE} MiB, which is the limit.")
    parts = msgspec.json.decode(file.text, type=dict[str, Raw]) | {"log": Raw(b"[]")}
    return {key: msgspec.json.decode(part) for key, part in parts.items()}


def open_files(uploads: Sequence[bytes]) -> Opened:
    unpacked_size(uploads)
    with naming_damage():
        files = _in_order([_file(data) for data in uploads])
        return Opened(_without_log(files[0]), _entries(files), max(files[0].outline.parts - len(files), 0))

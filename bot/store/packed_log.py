"""A whole log in little memory, for an export or an import."""

import zlib
from collections.abc import Iterable, Iterator

import msgspec

from bot.store.rows import Entry

PAGE_CHARACTERS = 256 * 1024


def in_pages(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Each is short enough to handle on the event loop."""
    page: list[Entry] = []
    size = 0
    for entry in entries:
        page.append(entry)
        size += len(entry.report)
        if size >= PAGE_CHARACTERS:
            yield page
            page, size = [], 0
    if page:
        yield page


class PackedLog:
    """Compressed pages of entries. Going through it unpacks one page at a time."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._pages: list[bytes] = []
        self._entries = 0
        self.unpacked_size = 0
        for page in in_pages(entries):
            data = msgspec.msgpack.encode(page)
            self._pages.append(zlib.compress(data, level=1))
            self._entries += len(page)
            self.unpacked_size += len(data)

    def __len__(self) -> int:
        return self._entries

    def __iter__(self) -> Iterator[Entry]:
        for page in self._pages:
            yield from msgspec.msgpack.decode(zlib.decompress(page), type=list[Entry])

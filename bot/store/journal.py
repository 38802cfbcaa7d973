"""Reading a campaign's journal."""

import asyncio
import json
from collections.abc import AsyncIterator, Collection, Coroutine, Iterable, Iterator
from contextlib import asynccontextmanager
from threading import Event
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.store.database import read
from bot.store.rows import Entry
from bot.store.schema import journal

T = TypeVar("T")
PAGE_ENTRIES, PAGE_CHARACTERS = 500, 1_000_000
_WITHOUT_UNDO = sa.select(*(column for column in journal.c if column.name != "undo"))


class Filter(NamedTuple):
    """Which logged entries to read. Each part that is left out matches all."""

    seen_by: tuple[str, ...] | None = None
    """Audiences, of which an entry must have one."""
    phase: int | None = None
    subject: int | None = None
    subject_name: str = ""
    """An undo frees an id for reuse, so what was undone must name the subject too."""
    kinds: Collection[str] | None = None
    holding: str = ""
    """Text in the report's JSON."""
    with_undone: bool = True

    def conditions(self, campaign_id: int) -> list[sa.ColumnElement[bool]]:
        column = journal.c
        found = [column.campaign_id == campaign_id, column.audience != ""]
        if self.seen_by is not None:
            found.append(sa.or_(*(column.audience.contains(f" {each} ") for each in self.seen_by)))
        if self.phase is not None:
            found.append(column.phase == self.phase)
        if self.subject is not None:
            stands = sa.and_(~column.undone, column.kind != "undo")
            named = column.report.contains(
                json.dumps(self.subject_name, ensure_ascii=False)[1:-1], autoescape=True
            )
            found += [column.subjects.contains(f" {self.subject} "), sa.or_(stands, named)]
        if self.kinds is not None:
            found.append(column.kind.in_(self.kinds))
        if self.holding:
            found.append(column.report.contains(self.holding, autoescape=True))
        return found if self.with_undone else [*found, ~column.undone]


def _pages(sizes: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Revisions in groups by their reports' size, since one month's can be as long as a thousand others."""
    pages: list[list[int]] = []
    room = 0
    for revision, size in sizes:
        if size > room:
            pages.append([])
            room = PAGE_CHARACTERS
        pages[-1].append(revision)
        room -= size
    return pages


class Journal:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine

    async def _entries(self, query: sa.Executable) -> list[Entry]:
        return [Entry(*row) for row in await read(self._engine, query)]

    async def has_applied(self, interaction_id: int) -> bool:
        return bool(await read(self._engine, sa.select(1).where(journal.c.interaction_id == interaction_id)))

    async def at(self, campaign_id: int, revisions: Collection[int]) -> list[Entry]:
        query = _WITHOUT_UNDO.where(journal.c.campaign_id == campaign_id, journal.c.revision.in_(revisions))
        return await self._entries(query.order_by(journal.c.revision))

    async def made_at(self, campaign_id: int, which: Filter, time: float) -> Entry | None:
        """Buttons name an entry by its time, since its revision would count other people's secrets."""
        query = _WITHOUT_UNDO.where(*which.conditions(campaign_id), journal.c.at == time)
        found = await self._entries(query.order_by(journal.c.revision.desc()).limit(1))
        return found[0] if found else None

    async def all(self, campaign_id: int, which: Filter, through: int | None = None) -> list[Entry]:
        """Oldest first, and all in memory at once. A command uses `reading`."""
        query = _WITHOUT_UNDO.where(*which.conditions(campaign_id)).order_by(journal.c.revision)
        return await self._entries(query if through is None else query.where(journal.c.revision <= through))

    @asynccontextmanager
    async def reading(self, campaign_id: int, which: Filter, through: int) -> AsyncIterator[Iterator[Entry]]:
        """Entries for a thread to go through, oldest first. Each page is read when the thread comes to it.

        Never go through them on the event loop, which does the reading.
        """
        loop, closed, column = asyncio.get_running_loop(), Event(), journal.c
        undoable = sa.select(column.revision).where(
            column.campaign_id == campaign_id, column.undo.is_not(None)
        )
        # An undo that comes meanwhile is past `through`, so what it takes back must still stand.
        standing = {revision for (revision,) in await read(self._engine, undoable)}
        sizes = (
            sa.select(column.revision, sa.func.length(column.report))
            .where(*which.conditions(campaign_id), column.revision <= through)
            .order_by(column.revision)
            .limit(PAGE_ENTRIES)
        )

        def wait_for(query: Coroutine[Any, Any, T]) -> T:
            if closed.is_set():
                query.close()
                raise asyncio.CancelledError
            return asyncio.run_coroutine_threadsafe(query, loop).result()

        def entries() -> Iterator[Entry]:
            last = -1
            while found := wait_for(read(self._engine, sizes.where(column.revision > last))):
                for page in _pages(found):
                    for entry in wait_for(self.at(campaign_id, page)):
                        yield entry._replace(undone=False) if entry.revision in standing else entry
                    last = page[-1]

        try:
            yield entries()
        finally:
            closed.set()

    async def latest(self, campaign_id: int, which: Filter, skip: int, most: int) -> list[Entry]:
        """Newest first."""
        query = _WITHOUT_UNDO.where(*which.conditions(campaign_id)).order_by(journal.c.revision.desc())
        return await self._entries(query.offset(skip).limit(most))

    async def last_undoable(self, campaign_id: int) -> Entry | None:
        query = journal.select().where(journal.c.campaign_id == campaign_id, journal.c.undo.is_not(None))
        found = await self._entries(query.order_by(journal.c.revision.desc()).limit(1))
        return found[0] if found else None

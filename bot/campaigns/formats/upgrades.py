"""Taking stored campaigns through the chain of upgrades, one version at a time.

The journal goes first, a page to a transaction, and the campaign's own documents last. So a long log holds
up nobody else, and after a kill the work goes on from the last page.
"""

import asyncio
import time
from contextlib import suppress
from weakref import WeakValueDictionary

import msgspec

from bot.campaigns.desk import Desk
from bot.campaigns.formats.saving import Holdings, join_blocks, load, put_before, split_blocks, take_first
from bot.campaigns.undo import Replay
from bot.store.rows import CampaignRow, Entry
from bot.store.store import Store
from bot.store.writer import Conflict
from engine.core.errors import Refusal
from engine.core.report import Report
from engine.core.saved import decode, encode
from engine.domains.planning.order_sheets import Sheet
from engine.upgrades import chain
from engine.upgrades.snapshots import Fields

PAGE = 50
NO_REPORT = '{"sections":[]}'
TOO_NEW = "Keeper is being upgraded. Nothing has changed; try again in a moment."


def _document(saved: bytes, root: str, to: int) -> bytes:
    if not chain.changes(root, to):
        return saved
    document = msgspec.json.decode(saved)
    chain.upgrade_once(document, root, to)
    return msgspec.json.encode(document)


def _parsed(saved: bytes) -> Fields:
    """A step sees the settlement whole, as an export has it."""
    game, holdings = split_blocks(saved)
    state: Fields = msgspec.json.decode(game)
    if home := state.get("settlement"):
        home["items"], home["graves"] = msgspec.json.decode(holdings)
    return state


def _stored(state: Fields) -> bytes:
    home = state.get("settlement") or {}
    held = [home.pop(name, []) for name in Holdings._fields]
    return join_blocks(msgspec.json.encode(state), msgspec.json.encode(held))


def _state(saved: bytes, to: int) -> bytes:
    if not chain.changes("State", to):
        return saved
    state = _parsed(saved)
    chain.upgrade_once(state, "State", to)
    return _stored(state)


def _undo(saved: bytes, to: int) -> bytes:
    replay, state = take_first(saved)
    replay, state = _document(replay, "Replay", to), _state(state, to)
    if to == chain.VERSION:
        decode(replay, Replay)
        load(state)
    return put_before(replay, state)


def _entry(entry: Entry, to: int) -> Entry:
    logged = {"kind": entry.kind, "report": msgspec.json.decode(entry.report)}
    chain.upgrade_once(logged, "LogEntry", to)
    report = msgspec.json.encode(logged["report"])
    if to == chain.VERSION:
        # The log is searched as text, so its fields must be in the order in which Keeper writes them.
        report = encode(decode(report, Report))
    return entry._replace(
        kind=logged["kind"], report=report.decode(), undo=entry.undo and _undo(entry.undo, to)
    )


def _entries(entries: list[Entry], to: int) -> list[Entry]:
    return [_entry(entry, to) for entry in entries]


def _campaign(row: CampaignRow, sheets: dict[int, str], to: int) -> tuple[CampaignRow, dict[int, str]]:
    campaign = {"state": _parsed(row.state), "desk": msgspec.json.decode(row.desk)}
    chain.upgrade_once(campaign, "Campaign", to)
    state, desk = _stored(campaign["state"]), msgspec.json.encode(campaign["desk"])
    orders = {key: _document(sheet.encode(), "domains.Sheet", to) for key, sheet in sheets.items()}
    if to == chain.VERSION:
        load(state)
        decode(desk, Desk)
        for sheet in orders.values():
            decode(sheet, Sheet)
    if campaign["desk"].get("recount_due"):
        row = row._replace(wake_at=0)
    return row._replace(state=state, desk=desk.decode()), {
        key: sheet.decode() for key, sheet in orders.items()
    }


class Upgrader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def outdated(self) -> list[int]:
        return await self._store.upgrades.older_than(chain.VERSION)

    async def current(self, row: CampaignRow | None) -> CampaignRow | None:
        """The campaign at today's version. None if it has been deleted meanwhile."""
        while row is not None and row.version < chain.VERSION:
            row = await self.advance(row.id)
        if row is not None and row.version > chain.VERSION:
            raise Refusal(TOO_NEW)
        return row

    async def advance(self, campaign_id: int) -> CampaignRow | None:
        """One transaction's worth. Returns the campaign as it then stands."""
        async with self._locks.setdefault(campaign_id, asyncio.Lock()):
            row = await self._store.campaign(campaign_id)
            if row is None or row.version >= chain.VERSION:
                return row
            # Another process is at it too, and the row shows how far that has got.
            with suppress(Conflict):
                await self._advance(row, row.version + 1)
            return await self._store.campaign(campaign_id)

    async def _advance(self, row: CampaignRow, to: int) -> None:
        upgrades, in_reports = self._store.upgrades, chain.changes("LogEntry", to)
        if in_reports or chain.changes("State", to) or chain.changes("Replay", to):
            entries = await upgrades.next_entries(row, PAGE, undoable_only=not in_reports)
            if entries:
                await upgrades.replace_entries(row, await asyncio.to_thread(_entries, entries, to))
                return
        upgraded, sheets = await asyncio.to_thread(_campaign, row, await self._store.orders(row.id), to)
        entry = Entry(row.id, row.revision + 1, None, time.time(), 0, None, "upgrade", NO_REPORT)
        await upgrades.finish(upgraded, sheets, entry)

"""Loads campaigns, runs changes one at a time for each, and commits before anyone is told."""

import asyncio
import secrets
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from bot.campaigns.cache import Cache
from bot.campaigns.changing import Edit, Outcome, prepare
from bot.campaigns.desk import Desk, Request, Seat
from bot.campaigns.draft import Caller, Draft, TakesTime
from bot.campaigns.formats.importing import Imported
from bot.campaigns.formats.saving import json_size, load, save, written
from bot.campaigns.formats.upgrades import Upgrader
from bot.campaigns.snapshot import LARGE_JSON, Snapshot
from bot.process.memory import without_full_collections
from bot.store.imports import commit_import
from bot.store.rows import CampaignRow, Change, Log
from bot.store.store import Store
from bot.store.writer import Conflict
from engine.campaign.joining import Founding
from engine.campaign.state import CampaignRules, State
from engine.core.errors import Refusal
from engine.core.saved import decode
from engine.domains.founding import FoundWorld
from engine.domains.planning.order_sheets import Sheet
from engine.packs.commands import FoundWithPack
from engine.settlement.founding import blank

MAX_TRIES = 20
MAX_LISTED = 100
OCCUPIED = (
    "That channel already has a campaign, and nothing is ever overwritten. Use another channel or thread, "
    "or have its GM use /campaign archive first."
)

Aside = Callable[[Callable[[], tuple[Change, Outcome]]], Awaitable[tuple[Change, Outcome]]]
"""Runs long work beside the event loop."""


class Stale(Exception):
    """Work was begun on a remembered copy that another process has since changed. It must start again."""


class AlreadyApplied(Exception):
    """This interaction has been handled, by this process or another."""


class Campaigns:
    def __init__(self, store: Store, rules: CampaignRules) -> None:
        self.store = store
        self.rules = rules
        self.upgrader = Upgrader(store)
        self._cache = Cache()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._loading: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def remembered(self, key: int, by_channel: bool) -> Snapshot | None:
        """The last copy seen, unchecked. A commit proves it current; anything else must `verify` it."""
        return self._cache.in_channel(key) if by_channel else self._cache.by_id(key)

    async def verify(self, campaign: Snapshot) -> None:
        if await self.store.revision(campaign.row.id) != campaign.row.revision:
            raise Stale

    async def in_channel(self, channel_id: int) -> Snapshot | None:
        cached = await self._current(self._cache.in_channel(channel_id))
        return cached or await self._load(await self.store.campaign_in(channel_id))

    async def by_id(self, campaign_id: int) -> Snapshot | None:
        cached = await self._current(self._cache.by_id(campaign_id))
        return cached or await self._load(await self.store.campaign(campaign_id))

    async def _current(self, cached: Snapshot | None) -> Snapshot | None:
        return cached if cached and await self.store.revision(cached.row.id) == cached.row.revision else None

    async def _load(self, row: CampaignRow | None) -> Snapshot | None:
        row = await self.upgrader.current(row)
        if row is None:
            return None
        # Those who ask together share one copy.
        async with self._loading.setdefault(row.id, asyncio.Lock()):
            return await self._parse(row)

    async def _parse(self, row: CampaignRow) -> Snapshot:
        cached = self._cache.by_id(row.id)
        if cached is not None and cached.row.revision >= row.revision:
            return cached
        large = json_size(row.state) > LARGE_JSON
        state = await asyncio.to_thread(load, row.state) if large else load(row.state)
        desk = decode(row.desk, Desk)
        if state.domains:
            for domain, sheet in (await self.store.orders(row.id)).items():
                state.orders[domain] = decode(sheet, Sheet)
                if large:
                    await asyncio.sleep(0)
        if not desk.shelved:
            return self._cache.keep(Snapshot(row, state, desk))
        # Campaigns that use one pack then share one copy of it, and of the rules that it comes to.
        state.shelf = {digest: sys.intern(text) for digest, text in (await self.store.packs(row.id)).items()}
        return self._cache.keep(await asyncio.to_thread(Snapshot, row, state, desk))

    async def create(
        self, guild_id: int, channel_id: int, caller: Caller, founding: Founding | FoundWithPack
    ) -> Outcome:
        state = State(home=None if isinstance(founding, FoundWorld) else blank(self.rules).home)
        start = Imported(state, Desk(seats={1: Seat(user=None, name="")}), 1, [])
        return await self.adopt(guild_id, channel_id, caller, start, Request(command=founding))

    async def adopt(
        self, guild_id: int, channel_id: int, caller: Caller, campaign: Imported, first: Request | None = None
    ) -> Outcome:
        """Store a new campaign with a new seed, and the caller in its GM's seat."""
        # A random id means that no old button can ever address a newer campaign.
        key, seed = secrets.randbits(56), secrets.token_bytes(32)
        state, desk, revision = campaign.state, campaign.desk, len(campaign.log)

        def snapshot() -> Snapshot:
            documents = written(desk).saved.decode(), save(state).saved
            return Snapshot(CampaignRow(key, guild_id, channel_id, revision, seed, *documents), state, desk)

        def begin(draft: Draft) -> None:
            draft.desk.seat_first_gm(campaign.gm_seat, caller.user, caller.name)
            if first:
                draft.play(first)
            elif draft.desk.time_allowed:
                draft.desk.paused_at = caller.now.timestamp()
            draft.report.show_board = True

        before = await asyncio.to_thread(snapshot)
        try:
            return await self._attempt(before, caller, begin, asyncio.to_thread, campaign.log)
        except Conflict:
            await self._check_not_applied(caller)
            raise Refusal(OCCUPIED) from None

    async def delete(self, campaign_id: int, revision: int) -> bool:
        deleted = await self.store.delete(campaign_id, revision)
        self._cache.drop(campaign_id)
        return deleted

    def forget_all(self) -> None:
        self._cache = Cache()

    async def naming(self, user: int, guild_id: int | None = None) -> list[Snapshot]:
        """Those that keep the user's id: for a seat, an earlier one or a claim."""
        return await self._each(await self.store.campaigns_of(user, guild_id))

    async def seated_in(self, user: int, guild_id: int | None = None) -> list[Snapshot]:
        return [each for each in await self.naming(user, guild_id) if each.desk.seat_of(user) is not None]

    async def homeless(self, guild_id: int, is_gone: Callable[[int | None], bool]) -> list[Snapshot]:
        channels = await self.store.channels(guild_id)
        return await self._each([key for key, channel in channels.items() if is_gone(channel)])

    async def _each(self, keys: list[int]) -> list[Snapshot]:
        return [campaign for key in keys[:MAX_LISTED] if (campaign := await self.by_id(key))]

    async def change(
        self,
        campaign: Snapshot,
        caller: Caller,
        edit: Edit,
        verified: bool = True,
        aside: Aside = asyncio.to_thread,
    ) -> Outcome:
        """Run `edit` on a private copy and commit it.

        If another process got there first it runs again, unless the caller's copy was never `verified`.
        """
        key = campaign.row.id
        async with self._locks.setdefault(key, asyncio.Lock()):
            cached = self._cache.by_id(key) or campaign
            latest: Snapshot | None = max(campaign, cached, key=lambda each: each.row.revision)
            for _ in range(MAX_TRIES):
                if latest is None:
                    raise Refusal("That campaign no longer exists.")
                try:
                    return await self._attempt(latest, caller, edit, aside)
                except Refusal:
                    await self._check_not_applied(caller)
                    raise
                except Conflict:
                    await self._check_not_applied(caller)
                    if not verified:
                        raise Stale from None
                    latest = await self.by_id(key)
        raise Refusal("The campaign is changing too fast to fit that in. Nothing was applied; try again.")

    async def _check_not_applied(self, caller: Caller) -> None:
        if caller.interaction_id is not None and await self.store.journal.has_applied(caller.interaction_id):
            raise AlreadyApplied

    async def _attempt(
        self, before: Snapshot, caller: Caller, edit: Edit, aside: Aside, history: Log | None = None
    ) -> Outcome:
        def beside_the_loop() -> tuple[Change, Outcome]:
            with without_full_collections():
                return prepare(Draft(before, caller, unhurried=True), edit, history)

        prepared = None
        if not before.large:
            with suppress(TakesTime):
                prepared = prepare(Draft(before, caller), edit, history)
        change, outcome = prepared or await aside(beside_the_loop)
        if history:
            await commit_import(self.store.engine, self.store.writer, change)
        else:
            await self.store.writer.commit(change)
        self._cache.keep(outcome.campaign)
        return outcome

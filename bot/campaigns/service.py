"""Loads campaigns, runs changes one at a time for each, and commits before anyone is told."""

import asyncio
import secrets
import sys
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakValueDictionary

from bot.campaigns.cache import Cache
from bot.campaigns.deadline import keep_time
from bot.campaigns.desk import Desk, Held, Request, Seat
from bot.campaigns.draft import OUT_OF_DATE, Caller, Draft, changed_orders
from bot.campaigns.notices import messages_owed
from bot.campaigns.portable import Imported
from bot.campaigns.saving import load, save, to_json
from bot.campaigns.snapshot import Snapshot, journal_entry
from bot.store.rows import CHANNEL, CampaignRow, Change, Entry, OrdersRow, Owed
from bot.store.store import Store
from bot.store.writer import Conflict
from engine.campaign.joining import Founding
from engine.campaign.state import Rulebooks, State
from engine.core.errors import OutOfTurn, Refusal
from engine.core.report import Report
from engine.domains.founding import FoundWorld
from engine.domains.orders import Sheet
from engine.packs.commands import FoundWithPack
from engine.settlement.founding import blank

MAX_TRIES = 20
MAX_LISTED = 100
OCCUPIED = (
    "That channel already has a campaign, and nothing is ever overwritten. Use another channel or thread, "
    "or have its GM use /campaign archive first."
)

Edit = Callable[[Draft], None]


class Stale(Exception):
    """Work was begun on a remembered copy that another process has since changed. It must start again."""


class AlreadyApplied(Exception):
    """This interaction has been handled, by this process or another."""


@dataclass(frozen=True, slots=True)
class Outcome:
    campaign: Snapshot
    report: Report
    seat: int | None
    held: Held | None
    owed: list[Owed]
    at: float

    @property
    def announcement(self) -> Owed | None:
        return next((owed for owed in self.owed if owed.seat == CHANNEL), None)


class Campaigns:
    def __init__(self, store: Store, rules: Rulebooks) -> None:
        self.store = store
        self.rules = rules
        self._cache = Cache()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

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
        if row is None:
            return None
        cached = self._cache.by_id(row.id)
        if cached is not None and cached.row.revision >= row.revision:
            return cached
        state, desk = load(row.state), Desk.model_validate_json(row.desk)
        if state.domains:
            sheets = await self.store.orders(row.id)
            state.orders = {domain: Sheet.model_validate_json(sheet) for domain, sheet in sheets.items()}
        if desk.shelved:
            # Campaigns that use one pack then share one copy of it, and of the rules that it comes to.
            state.shelf = {
                digest: sys.intern(text) for digest, text in (await self.store.packs(row.id)).items()
            }
        return self._cache.keep(Snapshot(row, state, desk))

    async def create(
        self, guild_id: int, channel_id: int, caller: Caller, founding: Founding | FoundWithPack
    ) -> Outcome:
        state = State(settlement=None if isinstance(founding, FoundWorld) else blank(self.rules).settlement)
        start = Imported(state, Desk(seats={1: Seat(user=None, name="")}), 1, [])
        return await self.adopt(guild_id, channel_id, caller, start, Request(command=founding))

    async def adopt(
        self, guild_id: int, channel_id: int, caller: Caller, campaign: Imported, first: Request | None = None
    ) -> Outcome:
        """Store a new campaign with a new seed, and the caller in its GM's seat."""
        # A random id means that no old button can ever address a newer campaign.
        key, seed = secrets.randbits(56), secrets.token_bytes(32)
        state, desk, revision = campaign.state, campaign.desk, len(campaign.log)
        row = CampaignRow(key, guild_id, channel_id, revision, seed, to_json(desk).decode(), save(state))

        def begin(draft: Draft) -> None:
            draft.desk.seats[campaign.gm_seat] = Seat(user=caller.user, name=caller.name, gm=True)
            if first:
                draft.play(first)
            elif draft.desk.time_allowed:
                draft.desk.paused_at = caller.now.timestamp()
            draft.report.show_board = True

        history = [entry._replace(campaign_id=key) for entry in campaign.log]
        try:
            return await self._attempt(Snapshot(row, state, desk), caller, begin, history)
        except Conflict:
            await self._check_not_applied(caller)
            raise Refusal(OCCUPIED) from None

    async def delete(self, campaign_id: int, revision: int) -> bool:
        deleted = await self.store.delete(campaign_id, revision)
        self._cache.drop(campaign_id)
        return deleted

    def forget_all(self) -> None:
        self._cache = Cache()

    async def seated_in(self, user: int, guild_id: int | None = None) -> list[Snapshot]:
        return await self._each(await self.store.campaigns_of(user, guild_id))

    async def archived(self, guild_id: int) -> list[Snapshot]:
        return await self._each(await self.store.archived(guild_id))

    async def _each(self, keys: list[int]) -> list[Snapshot]:
        return [campaign for key in keys[:MAX_LISTED] if (campaign := await self.by_id(key))]

    async def change(self, campaign: Snapshot, caller: Caller, edit: Edit, verified: bool = True) -> Outcome:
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
                    return await self._attempt(latest, caller, edit)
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
        self, before: Snapshot, caller: Caller, edit: Edit, history: list[Entry] | None = None
    ) -> Outcome:
        if caller.stamp not in (None, before.stamp):
            raise OutOfTurn(OUT_OF_DATE)
        draft, now = Draft(before, caller), caller.now.timestamp()
        edit(draft)
        packs = draft.tidy_shelf()
        row = before.row._replace(
            revision=before.row.revision + 1, channel_id=draft.channel_id, state=draft.saved_state
        )
        after = Snapshot(row, draft.state, draft.desk)
        wake_at = keep_time(after, now)
        row = after.row = row._replace(desk=to_json(draft.desk).decode(), wake_at=wake_at)
        phase = min(before.state.phase, draft.state.phase)
        entry = journal_entry(
            row.id, row.revision, caller.interaction_id, now, phase, draft.seat, draft.kind, draft.report
        )
        owed, users = messages_owed(draft, after), draft.desk.users
        change = Change(
            row,
            entry._replace(undo=draft.undo),
            owed,
            history,
            users=None if users == before.desk.users else users,
            moved=row.channel_id != before.row.channel_id,
            undoes=draft.undoes,
            orders=_order_rows(
                row.id, {} if history is not None else before.state.orders, draft.state.orders
            ),
            packs=packs,
            same_state=row.state is before.row.state,
        )
        await self.store.writer.commit(change)
        return Outcome(self._cache.keep(after), draft.report, draft.seat, draft.held, owed, now)


def _order_rows(campaign_id: int, before: dict[int, Sheet], after: dict[int, Sheet]) -> list[OrdersRow]:
    return [
        OrdersRow(campaign_id, key, after[key].model_dump_json(exclude_defaults=True) if key in after else "")
        for key in changed_orders(before, after)
    ]

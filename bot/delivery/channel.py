"""What is owed to a campaign's channel: its results, in batches that stay the same from try to try."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

import discord

from bot.campaigns.snapshot import Snapshot, shared_report
from bot.delivery import faults
from bot.delivery.background import now
from bot.delivery.direct import count_posted
from bot.delivery.posting import Poster
from bot.store.outbox import new_batch
from bot.store.rows import Entry, Owed
from bot.store.store import Store
from bot.views.common.results import announcement
from bot.views.common.screen import Screen
from bot.workers.drawing import drawn

CLOCK_ERROR_SECONDS = 3600
log = logging.getLogger(__name__)


class ChannelDelivery:
    """One try at the rows of one claim."""

    def __init__(self, client: discord.Client, store: Store, campaign: Snapshot, channel_id: int) -> None:
        self._client, self._campaign = client, campaign
        self._channel = client.get_partial_messageable(channel_id)
        self._journal, self._outbox = store.journal, store.outbox
        self._entries: dict[int, Entry] = {}

    async def send(self, rows: list[Owed], replied: Mapping[int, int]) -> None:
        """Settles each batch as it goes. `replied` is how many messages replies are known to have posted."""
        entries = await self._journal.at(self._campaign.row.id, [row.revision for row in rows])
        self._entries = {entry.revision: entry for entry in entries}
        rows = [await self._after_reply(row, replied.get(row.revision)) for row in rows]
        by_batch: dict[int | None, list[Owed]] = {}
        for row in await self._regathered(rows):
            by_batch.setdefault(row.batch, []).append(row)
        batches = list(by_batch.values())
        for number, batch in enumerate(batches):
            poster = Poster(self._client, self._channel.id)
            try:
                await self._post(poster, batch)
            except Exception as error:
                # What has surely not been posted may be gathered with later results.
                turned_away = faults.is_refusal(error) and not poster.has_posted
                unsent = batches[number:] if turned_away else batches[number + 1 :]
                await self._outbox.amend([r for each in unsent for r in each if not r.retried], batch=None)
                raise
            await self._outbox.settle(batch)

    async def _after_reply(self, row: Owed, known: int | None) -> Owed:
        """The row, in a batch of its own if its interaction's reply has posted any of it."""
        if row.reply is None or known == 0:
            return row
        posted = await self._look_for_reply(row) if known is None else known
        if posted:
            row = row._replace(batch=new_batch(), posted=posted, retried=True)
        # Stored before anything is sent, so that no later look can change the batch.
        await self._outbox.amend([row], batch=row.batch, posted=row.posted, reply=None)
        return row

    async def _look_for_reply(self, row: Owed) -> int:
        entry, first = self._entries[row.revision], (await self._screens([row]))[0]
        try:
            return await count_posted(self._channel, row, entry, first)
        except faults.DISCORD_FAULTS as error:
            if not faults.is_refusal(error) and row.attempts < faults.PATIENT_ATTEMPTS:
                raise
            # Twice is better than never.
            return 0

    async def _regathered(self, rows: list[Owed]) -> list[Owed]:
        """One new batch without what has been undone, if the channel shows that no earlier try arrived."""
        undone = [row for row in rows if self._entries[row.revision].undone]
        tried = [row for row in rows if row.retried]
        would_change = undone or len({row.batch for row in rows}) > 1
        # Until a row is due again, Discord may still be at work on its last try.
        if not tried or not would_change or any(row.posted or row.due_at > now() for row in tried):
            return rows
        if await self._may_have_posted_since(self._entries[tried[0].revision]):
            return rows
        if undone:
            await self._outbox.settle(undone)
        batch = new_batch()
        rows = [row._replace(batch=batch, retried=False) for row in rows if row not in undone]
        await self._outbox.amend(rows, batch=batch)
        return rows

    async def _may_have_posted_since(self, entry: Entry) -> bool:
        # An interaction's id is a time on Discord's clock, which this machine's may be ahead of.
        early = datetime.fromtimestamp(entry.at - CLOCK_ERROR_SECONDS, UTC)
        since = entry.interaction_id or discord.utils.time_snowflake(early)
        with suppress(*faults.DISCORD_FAULTS):
            async for message in self._channel.history():
                if message.id < since:
                    return False
                if message.author == self._client.user and not message.interaction_metadata:
                    break
        # Also when Keeper may not read the history, which then looks empty.
        return True

    async def _screens(self, batch: list[Owed]) -> list[Screen]:
        return await drawn(self._campaign, lambda: self._draw(batch), self._entries.values())

    def _draw(self, batch: list[Owed]) -> list[Screen]:
        campaign, pings = self._campaign, sorted({seat for row in batch for seat in row.pinged})
        try:
            entries = [self._entries[row.revision] for row in batch]
            return announcement(campaign, [(shared_report(e.report), e.seat) for e in entries], pings)
        except Exception:
            if batch[0].attempts < faults.PATIENT_ATTEMPTS:
                raise
            log.exception("A result of campaign %s cannot be shown", campaign.row.id)
            return [faults.withheld([], [])]

    async def _post(self, poster: Poster, batch: list[Owed]) -> None:
        screens, first = await self._screens(batch), batch[0]
        for part in range(first.posted, len(screens)):
            await poster.post(screens[part], f"{first.batch} {part}")
            if part + 1 < len(screens):
                # A nonce lasts only minutes, and the next try may be hours away.
                await self._outbox.amend(batch, posted=part + 1)

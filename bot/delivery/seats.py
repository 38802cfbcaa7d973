"""What is owed to a seat: its secrets and its question by DM, or else a word in the channel."""

from functools import partial

import discord

from bot.campaigns.snapshot import Snapshot, shared_report
from bot.delivery import faults
from bot.delivery.posting import CLOSED, Poster, send_dm
from bot.store.rows import Entry, Owed
from bot.store.store import Store
from bot.views.common.embeds import card
from bot.views.common.prompts import has_panel, prompts_for, seat_panel, signed_by
from bot.views.common.results import announcement
from bot.views.common.screen import PRIMARY, Screen, button, route
from bot.views.domains.letters import letter, secrets_for
from bot.views.domains.orders import commanded
from bot.views.rulebooks import views_of
from bot.workers.drawing import drawn


class SeatDelivery:
    """One try at the rows of one claim. Each message has its row's nonce, whatever rows come with it."""

    def __init__(self, client: discord.Client, store: Store, campaign: Snapshot, channel_id: int) -> None:
        self._client, self._campaign = client, campaign
        self._journal, self._outbox = store.journal, store.outbox
        self._channel = Poster(client, channel_id)
        self.refused_by: int | None = None
        """The user whose DMs have just turned out to be closed."""

    async def send(self, rows: list[Owed]) -> None:
        campaign, seat = self._campaign, rows[0].seat
        holder = campaign.desk.seats[seat]
        if holder.user is None:
            return
        letters = await self._letters(rows)
        fighting = commanded(campaign, seat)
        # A letter has its own button for giving orders.
        asking = fighting or prompts_for(campaign, seat) or (has_panel(campaign, seat) and not letters)
        unread = {row: entry for row, entry in letters.items() if not row.posted}
        if not (unread or asking):
            return
        if holder.dms:
            try:
                await self._write(holder.user, unread, rows[-1] if asking else None)
                return
            except faults.DISCORD_FAULTS as error:
                closed = faults.code_of(error) in faults.DMS_CLOSED
                # A DM that keeps failing also moves to the channel, so the table is not held up.
                # What cannot go there waits out an outage.
                tired = max(row.attempts for row in rows) >= faults.PATIENT_ATTEMPTS
                movable = fighting or any(not row.secret for row in rows) or faults.is_refusal(error)
                if not closed and not (tired and movable):
                    raise
            if await self._outbox.dm_channel(holder.user) != CLOSED:
                # Had this been known when the round began, the call would have been made then.
                if fighting:
                    await self._call_commanders(rows[-1])
                await self._outbox.remember_dm_channel(holder.user, CLOSED)
                self.refused_by = holder.user
        await self._nudge(holder.user, [row for row in rows if not row.secret], unread)

    async def _letters(self, rows: list[Owed]) -> dict[Owed, Entry]:
        """The rows whose reports told the seat something in secret."""
        campaign = self._campaign
        if not views_of(campaign).letters:
            return {}
        viewer, by_revision = campaign.desk.actor_at(rows[0].seat), {row.revision: row for row in rows}
        entries = await self._journal.at(campaign.row.id, list(by_revision))

        def told() -> dict[Owed, Entry]:
            return {
                by_revision[entry.revision]: entry
                for entry in entries
                if not entry.undone and secrets_for(shared_report(entry.report), viewer)
            }

        return await drawn(campaign, told, entries)

    def _letter(self, seat: int, entry: Entry) -> Screen:
        campaign = self._campaign
        return letter(campaign, shared_report(entry.report), entry.at, campaign.desk.actor_at(seat))

    async def _write(self, user: int, unread: dict[Owed, Entry], asks: Owed | None) -> None:
        """Takes each letter out of `unread` as it arrives."""
        campaign = self._campaign
        for row, entry in list(unread.items()):
            screen = await drawn(campaign, partial(self._letter, row.seat, entry), [entry])
            await self._dm(user, screen, f"{row.batch} {row.revision} letter")
            del unread[row]
            if unread or asks:
                await self._outbox.amend([row], posted=1)
        if asks:
            panel = await drawn(campaign, partial(seat_panel, campaign, asks.seat))
            await self._dm(user, panel, f"{asks.batch} {asks.revision} question")

    async def _dm(self, user: int, screen: Screen, identity: str) -> None:
        await send_dm(self._client, self._outbox, user, signed_by(self._campaign, screen), identity)

    async def _nudge(self, user: int, rows: list[Owed], unread: dict[Owed, Entry]) -> None:
        """Names the seat in the channel, so it is only for `rows` that the table knows to be owed."""
        if not rows:
            return
        campaign, seat = self._campaign, rows[0].seat
        months = [row for row in rows if row in unread and shared_report(unread[row].report).month]
        nudges = [(row, "Word", route(campaign, "letter", unread[row].at)) for row in months]
        ordering = has_panel(campaign, seat) and not months and not campaign.state.mid_battle
        if prompts_for(campaign, seat) or ordering:
            nudges.append((rows[-1], "A choice", route(campaign, "mine")))
        for row, what, custom_id in nudges:
            title = f"{what} waits for {campaign.seat_name(seat)}"
            embed = card(title, "Open it here. Only you will see it.")
            nudge = Screen([embed], [[button("Open", custom_id, PRIMARY)]], [user])
            await self._channel.post(nudge, f"{row.batch} {seat} {row.revision} {what}")

    async def call_if_needed(self, rows: list[Owed]) -> None:
        """A round of battle has begun. Whether the channel hears of it must not depend on who fights."""
        if self._campaign.state.mid_battle and await self._any_dms_closed():
            await self._call_commanders(rows[-1])

    async def _any_dms_closed(self) -> bool:
        for number in self._campaign.state.world.rulers:
            seat = self._campaign.desk.seats[number]
            if seat.user and await self._outbox.dm_channel(seat.user) == CLOSED:
                return True
        return False

    async def _call_commanders(self, row: Owed) -> None:
        campaign = self._campaign
        # Named by the change and not the row, since two rows of one change can each make the call.
        [entry] = await self._journal.at(campaign.row.id, [row.revision])
        for part, screen in enumerate(announcement(campaign, [], campaign.state.world.rulers)):
            await self._channel.post(screen, f"{entry.at} {entry.revision} commanders {part}")

"""Delivers the outbox: at least once, in order for each destination, and gathered when several wait."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot
from bot.delivery import faults
from bot.delivery.background import RETRY_SECONDS, Background, back_off, now
from bot.delivery.channel import ChannelDelivery
from bot.delivery.direct import DirectReply
from bot.delivery.members import is_member, unseat
from bot.delivery.posting import send_dm
from bot.delivery.seats import SeatDelivery
from bot.store.rows import CHANNEL, COMMANDERS, Owed
from bot.views.common.prompts import signed_by
from engine.core.errors import Refusal

LONGEST_RETRY_SECONDS = 6 * 3600
MAX_ATTEMPTS = 40
AT_ONCE = 100
"""Destinations being served. More would only queue at Discord's rate limit while their leases ran out."""
WARN_WITHIN_ATTEMPTS = 5
log = logging.getLogger(__name__)

Destination = tuple[int, int]


class Courier(Background):
    def __init__(self, client: discord.Client, campaigns: Campaigns) -> None:
        super().__init__()
        self._client = client
        self._campaigns = campaigns
        self._outbox = campaigns.store.outbox
        self._asked: dict[Destination, dict[int, int]] = {}
        """Destinations to visit, each with the revisions that should not wait until they are due,
        and how many of each one's messages a reply has posted."""
        self._replying: set[tuple[int, int]] = set()
        """The campaigns and revisions whose results a reply is posting at this moment."""
        self._busy: set[Destination] = set()
        self._hands = asyncio.Semaphore(AT_ONCE)
        self._resting: dict[Destination, float] = {}
        """Destinations that have just refused a message, and when even new play may try them again."""
        self._warned: set[int] = set()
        """Campaigns whose GMs have been told that their channel refuses messages."""

    def deliver(self, rows: Iterable[Owed]) -> None:
        for row in rows:
            self._visit((row.campaign_id, row.seat), {row.revision: 0})

    def leave_to_reply(self, row: Owed) -> DirectReply:
        """Until `take_over` is called with what this returns."""
        self._replying.add((row.campaign_id, row.revision))
        return DirectReply(row)

    def take_over(self, reply: DirectReply) -> None:
        row = reply.owed
        self._replying.discard((row.campaign_id, row.revision))
        if reply.complete:
            self._campaigns.store.writer.settle_soon(row)
        elif reply.in_doubt:
            # Not at once, since Discord may still be at work on the request.
            self.sweep_in(row.due_at - now())
        else:
            self._visit((row.campaign_id, row.seat), {row.revision: reply.posted})

    async def do_what_is_due(self) -> None:
        schedule = await self._outbox.schedule()
        self._resting = {key: until for key, until in self._resting.items() if until > now()}
        self._warned &= {campaign_id for campaign_id, seat, _ in schedule if seat == CHANNEL}
        for campaign_id, seat, due in schedule:
            if due <= now():
                self._visit((campaign_id, seat), {})
            else:
                self.sweep_in(due - now())

    def _visit(self, destination: Destination, hurried: dict[int, int]) -> None:
        self._asked.setdefault(destination, {}).update(hurried)
        if destination not in self._busy:
            self._busy.add(destination)
            self.spawn(self._serve(destination))

    async def _serve(self, destination: Destination) -> None:
        try:
            while destination in self._asked:
                if self._resting.get(destination, 0) > now():
                    del self._asked[destination]
                    self.sweep_in(self._resting[destination] - now())
                elif not await self._send_due(destination):
                    # An earlier claim took the rows along, or a lease that has yet to run out holds them.
                    await self._sweep_later()
        except Exception:
            log.exception("Could not use the outbox for campaign %s", destination[0])
            self.sweep_in(RETRY_SECONDS)
        finally:
            self._busy.discard(destination)

    async def _send_due(self, destination: Destination) -> bool:
        async with self._hands:
            hurried = self._asked.pop(destination)
            claimed = await self._outbox.claim(*destination, now(), hurried)
            if rows := await self._without_slow_replies(claimed):
                await self._attempt(rows, hurried)
        return bool(claimed)

    async def _without_slow_replies(self, rows: list[Owed]) -> list[Owed]:
        slow = [r for r in rows if r.seat == CHANNEL and (r.campaign_id, r.revision) in self._replying]
        if slow:
            await self._outbox.amend(slow, batch=None, leased_until=0, due_at=now() + RETRY_SECONDS)
            self.sweep_in(RETRY_SECONDS)
        return [row for row in rows if row not in slow]

    async def _sweep_later(self) -> None:
        if dues := [due for *_, due in await self._outbox.schedule()]:
            self.sweep_in(max(min(dues) - now(), RETRY_SECONDS))

    async def _attempt(self, rows: list[Owed], replied: dict[int, int]) -> None:
        key, campaign = rows[0].campaign_id, None
        try:
            campaign = await self._campaigns.by_id(key)
            await self._send(campaign, rows, replied)
        except Exception as error:
            attempts = min(row.attempts for row in rows)
            expected, about = isinstance(error, faults.DISCORD_FAULTS), {"campaign": key}
            log.warning("Delivery for campaign %s failed: %s", key, error, exc_info=not expected, extra=about)
            if faults.is_refusal(error):
                # Discord bars an address that collects too many refusals.
                self._resting[key, rows[0].seat] = now() + RETRY_SECONDS
            if attempts < MAX_ATTEMPTS:
                wait = back_off(attempts, LONGEST_RETRY_SECONDS)
                await self._outbox.postpone(rows, now() + wait)
                self.sweep_in(wait)
                if campaign is not None and faults.code_of(error) in faults.CHANNEL_ADVICE:
                    await self._warn_gms(campaign, rows, faults.code_of(error))
                return
            log.warning("Gave up %s messages for campaign %s", len(rows), key, extra=about)
            await self._outbox.settle(rows)

    async def _send(self, campaign: Snapshot | None, rows: list[Owed], replied: dict[int, int]) -> None:
        if campaign is not None and campaign.row.channel_id is not None:
            place = self._client, self._campaigns.store, campaign, campaign.row.channel_id
            if rows[0].seat == CHANNEL:
                await ChannelDelivery(*place).send(rows, replied)
                return
            if rows[0].seat == COMMANDERS:
                await SeatDelivery(*place).call_if_needed(rows)
            else:
                delivery = SeatDelivery(*place)
                await delivery.send(rows)
                if delivery.refused_by:
                    await self._unseat_if_gone(campaign, delivery.refused_by)
        await self._outbox.settle(rows)

    async def _unseat_if_gone(self, campaign: Snapshot, user: int) -> None:
        """A refused DM may mean closed DMs or a member who has gone, and its code does not say which."""
        with suppress(Refusal, *faults.DISCORD_FAULTS):
            if not await is_member(self._client, campaign.row.guild_id, user):
                self.deliver((await unseat(self._campaigns, campaign, user)).owed)

    async def _warn_gms(self, campaign: Snapshot, rows: list[Owed], code: int) -> None:
        """Once, and only early in the trouble, so that restarts do not repeat it for days."""
        early = max(row.attempts for row in rows) < WARN_WITHIN_ATTEMPTS
        if rows[0].seat != CHANNEL or campaign.row.id in self._warned or not early:
            return
        self._warned.add(campaign.row.id)
        for seat in campaign.desk.gms:
            gm = campaign.desk.seats[seat]
            if gm.user is not None and gm.dms:
                try:
                    warning = signed_by(campaign, faults.cannot_post(code))
                    identity = f"{campaign.row.id} {rows[0].revision} warning"
                    await send_dm(self._client, self._outbox, gm.user, warning, identity)
                except faults.DISCORD_FAULTS as error:
                    log.warning("Could not warn a GM of campaign %s: %s", campaign.row.id, error)

"""Delivers the outbox: at least once, in order for each destination, and gathered when several wait."""

import asyncio
import logging
from collections.abc import Iterable
from hashlib import blake2b

import discord

from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot, shared_report
from bot.delivery import faults
from bot.delivery.background import RETRY_SECONDS, Background, back_off, now
from bot.store.rows import CHANNEL, Owed
from bot.views.embeds import card
from bot.views.letters import letter, secrets_for
from bot.views.prompts import commanded, has_panel, prompts_for, seat_panel, signed_by
from bot.views.results import announcement
from bot.views.screen import PRIMARY, Screen, button, route
from engine.core.report import Actor, Report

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
        self._asked: dict[Destination, set[int]] = {}
        """Destinations to visit, each with the revisions that should not wait until they are due."""
        self._busy: set[Destination] = set()
        self._hands = asyncio.Semaphore(AT_ONCE)
        self._resting: dict[Destination, float] = {}
        """Destinations that have just refused a message, and when even new play may try them again."""
        self._warned: set[int] = set()
        """Campaigns whose GMs have been told that their channel refuses messages."""

    def deliver(self, rows: Iterable[Owed]) -> None:
        for row in rows:
            self._visit((row.campaign_id, row.seat), row.revision)

    async def do_what_is_due(self) -> None:
        schedule = await self._outbox.schedule()
        self._resting = {key: until for key, until in self._resting.items() if until > now()}
        self._warned &= {campaign_id for campaign_id, seat, _ in schedule if seat == CHANNEL}
        for campaign_id, seat, due in schedule:
            if due <= now():
                self._visit((campaign_id, seat))
            else:
                self.sweep_in(due - now())

    def _visit(self, destination: Destination, *hurried: int) -> None:
        self._asked.setdefault(destination, set()).update(hurried)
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
            if rows := await self._outbox.claim(*destination, now(), self._asked.pop(destination)):
                await self._attempt(rows)
        return bool(rows)

    async def _sweep_later(self) -> None:
        if dues := [due for *_, due in await self._outbox.schedule()]:
            self.sweep_in(max(min(dues) - now(), RETRY_SECONDS))

    async def _attempt(self, rows: list[Owed]) -> None:
        key, campaign = rows[0].campaign_id, None
        try:
            campaign = await self._campaigns.by_id(key)
            if campaign is not None:
                await (self._announce if rows[0].seat == CHANNEL else self._ask)(campaign, rows)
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
                    await self._post(await self._dm_channel(gm.user), warning, rows[:1], f"gm {seat}")
                except faults.DISCORD_FAULTS as error:
                    log.warning("Could not warn a GM of campaign %s: %s", campaign.row.id, error)

    async def _announce(self, campaign: Snapshot, rows: list[Owed]) -> None:
        try:
            await self._announce_together(campaign, rows)
        except discord.HTTPException as error:
            if error.code not in faults.CONTENT_REFUSED:
                raise
            # Left in the outbox, one such result would sink every later one that was gathered with it.
            if len(rows) > 1:
                for row in rows:
                    await self._announce(campaign, [row])
                return
            log.warning("Discord refused a result of campaign %s: %s", campaign.row.id, error)
            users = [user for seat in rows[0].pinged if (user := campaign.desk.seats[seat].user)]
            await self._post(campaign.row.channel_id, faults.withheld(users), rows, "withheld")

    async def _announce_together(self, campaign: Snapshot, rows: list[Owed]) -> None:
        entries = await self._campaigns.store.journal.at(campaign.row.id, [row.revision for row in rows])
        reports = [(shared_report(entry.report), entry.seat) for entry in entries]
        pings = sorted({seat for row in rows for seat in row.pinged})
        for part, screen in enumerate(announcement(campaign, reports, pings)):
            await self._post(campaign.row.channel_id, screen, rows, part)

    async def _ask(self, campaign: Snapshot, rows: list[Owed]) -> None:
        seat = rows[0].seat
        user = campaign.desk.seats[seat].user
        if user is None:
            return
        viewer = campaign.desk.actor_at(seat)
        told = await self._secrets(campaign, rows, viewer)
        letters = [letter(campaign, report, at, viewer) for at, report in told.items()]
        # A letter has its own button for giving orders.
        asking = (
            prompts_for(campaign, seat)
            or commanded(campaign, seat)
            or (has_panel(campaign, seat) and not letters)
        )
        screens = [*letters, *([seat_panel(campaign, seat)] if asking else [])]
        # A word in the channel would show that this seat has some secret, unless everyone gets a report.
        reports = [route(campaign, "letter", at) for at, report in told.items() if report.month]
        question = [route(campaign, "mine")] * bool(asking)
        if screens and campaign.desk.seats[seat].dms:
            try:
                for part, screen in enumerate(screens):
                    await self._post(await self._dm_channel(user), signed_by(campaign, screen), rows, part)
                return
            except faults.DISCORD_FAULTS as error:
                # A DM that keeps failing also moves to the channel, so the table is not held up.
                # What cannot go there waits out an outage.
                tired = max(row.attempts for row in rows) >= 2
                moves = tired and (reports or question or faults.is_refusal(error))
                if faults.code_of(error) not in faults.DMS_CLOSED and not moves:
                    raise
        for part, custom_id in enumerate([*reports, *question]):
            what = "Word" if part < len(reports) else "A choice"
            embed = card(
                f"{what} waits for {campaign.seat_name(seat)}", "Open it here. Only you will see it."
            )
            nudge = Screen([embed], [[button("Open", custom_id, PRIMARY)]], [user])
            await self._post(campaign.row.channel_id, nudge, rows, -1 - part)

    async def _secrets(self, campaign: Snapshot, rows: list[Owed], viewer: Actor) -> dict[float, Report]:
        """The reports of these revisions that told the seat something in secret, by the time of each."""
        if campaign.state.domains is None:
            return {}
        entries = await self._campaigns.store.journal.at(campaign.row.id, [row.revision for row in rows])
        reports = {entry.at: shared_report(entry.report) for entry in entries if not entry.undone}
        return {at: report for at, report in reports.items() if secrets_for(report, viewer)}

    async def _dm_channel(self, user: int) -> int:
        channel = await self._outbox.dm_channel(user)
        if channel is None:
            channel = (await self._client.create_dm(discord.Object(user))).id
            await self._outbox.remember_dm_channel(user, channel)
        return channel

    async def _post(self, channel_id: int | None, screen: Screen, rows: list[Owed], part: int | str) -> None:
        if channel_id is None:
            return
        # Discord answers a repeated nonce with the earlier message, so a quick retry does not post twice.
        identity = f"{rows[0].campaign_id} {rows[0].seat} {[row.revision for row in rows]} {part}"
        nonce = blake2b(identity.encode(), digest_size=12).hexdigest()
        try:
            await self._client.get_partial_messageable(channel_id).send(**screen.payload(), nonce=nonce)
        except discord.NotFound as error:
            if error.code != faults.ALREADY_DELETED:
                raise

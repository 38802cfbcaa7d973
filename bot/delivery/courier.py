"""Delivers the outbox: at least once, in order for each destination, and gathered when several wait."""

import logging
from collections.abc import Iterable
from hashlib import blake2b

import discord

from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot, shared_report
from bot.delivery.background import RETRY_SECONDS, Background, now
from bot.store.rows import CHANNEL, Owed
from bot.views.embeds import card
from bot.views.letters import letter, secrets_for
from bot.views.prompts import commanded, has_panel, prompts_for, seat_panel, signed_by
from bot.views.results import announcement
from bot.views.screen import PRIMARY, Screen, button, route
from engine.core.report import Actor, Report

LONGEST_RETRY_SECONDS = 6 * 3600
MAX_ATTEMPTS = 40
DMS_CLOSED = (50007, 50278)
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

    def deliver(self, rows: Iterable[Owed]) -> None:
        for row in rows:
            self._visit((row.campaign_id, row.seat), row.revision)

    async def do_what_is_due(self) -> None:
        for campaign_id, seat, due in await self._outbox.schedule():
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
            while (hurried := self._asked.pop(destination, None)) is not None:
                if rows := await self._outbox.claim(*destination, now(), hurried):
                    await self._attempt(rows)
                else:
                    # An earlier claim took the rows along, or a lease that has yet to run out holds them.
                    await self._sweep_later()
        except Exception:
            log.exception("Could not use the outbox for campaign %s", destination[0])
            self.sweep_in(RETRY_SECONDS)
        finally:
            self._busy.discard(destination)

    async def _sweep_later(self) -> None:
        if dues := [due for *_, due in await self._outbox.schedule()]:
            self.sweep_in(max(min(dues) - now(), RETRY_SECONDS))

    async def _attempt(self, rows: list[Owed]) -> None:
        try:
            campaign = await self._campaigns.by_id(rows[0].campaign_id)
            if campaign is not None:
                await (self._announce if rows[0].seat == CHANNEL else self._ask)(campaign, rows)
        except Exception as error:
            attempts = min(row.attempts for row in rows)
            expected = isinstance(error, discord.HTTPException | OSError)
            log.warning(
                "Delivery for campaign %s failed: %s", rows[0].campaign_id, error, exc_info=not expected
            )
            if attempts < MAX_ATTEMPTS:
                wait = min(RETRY_SECONDS * 3**attempts, LONGEST_RETRY_SECONDS)
                await self._outbox.postpone(rows, now() + wait)
                self.sweep_in(wait)
                return
        await self._outbox.settle(rows)

    async def _announce(self, campaign: Snapshot, rows: list[Owed]) -> None:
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
        # A DM that failed twice for any other reason also moves to the channel, so the table is not held up.
        if screens and campaign.desk.seats[seat].dms and max(row.attempts for row in rows) < 2:
            try:
                for part, screen in enumerate(screens):
                    await self._post(await self._dm_channel(user), signed_by(campaign, screen), rows, part)
                return
            except discord.HTTPException as error:
                if error.code not in DMS_CLOSED:
                    raise
        # A word in the channel would show that this seat has some secret, unless everyone gets a report.
        reports = [route(campaign, "letter", at) for at, report in told.items() if report.month]
        question = [route(campaign, "mine")] * bool(asking)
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

    async def _post(self, channel_id: int | None, screen: Screen, rows: list[Owed], part: int) -> None:
        if channel_id is None:
            return
        # Discord answers a repeated nonce with the earlier message, so a quick retry does not post twice.
        identity = f"{rows[0].campaign_id} {rows[0].seat} {[row.revision for row in rows]} {part}"
        nonce = blake2b(identity.encode(), digest_size=12).hexdigest()
        await self._client.get_partial_messageable(channel_id).send(**screen.payload(), nonce=nonce)

"""Fires reminders and deadlines, and purges the campaigns of servers that removed the bot."""

import logging
from collections.abc import Collection

import discord

from bot.campaigns.deadline import DAY, HOUR
from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller, Draft
from bot.campaigns.service import Campaigns, Outcome
from bot.campaigns.waiting import waits
from bot.delivery.background import Background, now
from bot.delivery.courier import Courier
from engine.core.errors import Refusal
from engine.core.report import Actor
from engine.domains.resolution import CallTime
from engine.settlement.flow import Lapse
from engine.settlement.state import Stage

PURGE_AFTER = 30 * DAY
BATCH = 100
log = logging.getLogger(__name__)


class NotDue(Refusal):
    """Play moved on first, or another process has fired it."""


def _call_time(draft: Draft) -> None:
    """The check and the change commit against one revision, which is what makes each fire once."""
    deadline, wake_at, time = draft.desk.deadline, draft.before.row.wake_at, draft.caller.now.timestamp()
    if deadline is None or wake_at is None or wake_at > time:
        raise NotDue
    if deadline.due <= time:
        draft.desk.deadline = None
        rolling = [held.seat for held in draft.desk.rolls_for_gm]
        in_month = draft.state.home is None or (draft.state.stage is Stage.MONTH and not draft.state.blocker)
        command = CallTime() if in_month else Lapse(sparing=rolling)
        draft.play_as(Actor(gm=True), Request(command=command))
        draft.report.show_board = True
    else:
        deadline.reminded = draft.report.show_board = True
        draft.announce(
            "A reminder", "The deadline is near. After it, Keeper goes on without you.", "reminder"
        )
        draft.pings = {seat for wait in waits(draft.before) if wait.holds_phase for seat in wait.seats}


def _give_up(draft: Draft) -> None:
    draft.desk.paused_at = draft.caller.now.timestamp()
    draft.announce(
        "Deadlines are paused", "Keeper could not apply the defaults, so the GM must move play on."
    )
    draft.pings = set(draft.desk.gms)


class Timekeeper(Background):
    def __init__(self, campaigns: Campaigns, courier: Courier) -> None:
        super().__init__()
        self._campaigns = campaigns
        self._courier = courier

    def watch(self, outcome: Outcome) -> None:
        if (wake_at := outcome.campaign.row.wake_at) is not None:
            self.sweep_in(wake_at - now())

    async def do_what_is_due(self) -> None:
        store = self._campaigns.store
        soonest = await store.soonest(BATCH)
        for campaign_id, wake_at in soonest:
            if wake_at > now() or self._closing:
                self.sweep_in(wake_at - now())
                break
            await self._wake(campaign_id)
        else:
            if len(soonest) == BATCH:
                self.sweep_in(0)
        if (since := await store.oldest_orphan()) is not None:
            if since <= now() - PURGE_AFTER:
                log.info("Purged %s campaigns of departed servers", await store.purge(now() - PURGE_AFTER))
                self._campaigns.forget_all()
            self.sweep_in(max(since + PURGE_AFTER - now(), 0) or HOUR)

    async def _wake(self, campaign_id: int) -> None:
        campaign = await self._campaigns.by_id(campaign_id)
        if campaign is None:
            return
        caller = Caller(0, "Keeper", discord.utils.utcnow(), in_channel=False)
        try:
            outcome = await self._campaigns.change(campaign, caller, _call_time)
        except NotDue:
            self.sweep_in(1)
            return
        except Exception:
            # If the database is at fault this fails too, and the sweep tries the deadline again.
            log.exception("The deadline of campaign %s could not be applied", campaign_id)
            outcome = await self._campaigns.change(campaign, caller, _give_up)
        self._courier.deliver(outcome.owed)
        self.watch(outcome)

    async def servers_changed(self, present: Collection[int] = (), gone: Collection[int] = ()) -> None:
        await self._campaigns.store.set_orphaned(present, None)
        await self._campaigns.store.set_orphaned(gone, now())
        self.sweep()

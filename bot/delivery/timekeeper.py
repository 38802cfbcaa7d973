"""Fires reminders and deadlines, and purges the campaigns of servers that removed the bot."""

import logging
from collections.abc import Collection

import discord

from bot.campaigns.changing import Outcome
from bot.campaigns.deadline import DAY
from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller, Draft, TakesTime
from bot.campaigns.service import Campaigns
from bot.campaigns.waiting import waits
from bot.delivery.background import Background, back_off, now
from bot.delivery.courier import Courier
from engine.core.errors import Refusal
from engine.core.report import Actor

PURGE_AFTER = 30 * DAY
BATCH = 100
LONGEST_RETRY_SECONDS = 600
log = logging.getLogger(__name__)


class NotDue(Refusal):
    """Play moved on first, or another process has fired it."""


class CannotApply(Exception):
    """The fault is in the rules or the campaign and not in storing it, so trying again would not help."""


def _call_time(draft: Draft) -> None:
    """The check and the change commit against one revision, which is what makes each fire once."""
    deadline, wake_at, time = draft.desk.deadline, draft.before.row.wake_at, draft.caller.now.timestamp()
    if deadline is None or wake_at is None or wake_at > time:
        raise NotDue
    if deadline.due <= time:
        draft.desk.deadline = None
        rolling = [held.seat for held in draft.desk.rolls_for_gm]
        command = draft.before.rulebook.at_deadline(rolling)
        try:
            draft.play_as(Actor(gm=True), Request(command=command))
        except TakesTime:
            raise
        except Exception as error:
            raise CannotApply from error
        draft.report.show_board = True
    else:
        deadline.reminded = draft.report.show_board = True
        holding = [wait for wait in waits(draft.before) if wait.holds_phase]
        draft.pings = {seat for wait in holding for seat in wait.seats}
        then = "Keeper goes on without you."
        if any(wait.commanders for wait in holding):
            draft.pings.update(draft.before.state.world.rulers)
            then = "any commander who has not chosen fights by doctrine."
        draft.announce("A reminder", f"The deadline is near. After it, {then}", "reminder")


def _recount(draft: Draft) -> None:
    if not draft.desk.recount_due:
        raise NotDue
    draft.kind, draft.desk.recount_due = "recount", False
    draft.close_decided_vote()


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
        self._failing: dict[int, tuple[int, float]] = {}
        """Campaigns that could not be woken: how many times, and when to try again."""
        self._servers: dict[int, bool] = {}
        """Whether Keeper is in each server, until that is stored."""
        self._gone: set[int] = set()

    def watch(self, outcome: Outcome) -> None:
        if (wake_at := outcome.campaign.row.wake_at) is not None:
            self.sweep_in(wake_at - now())

    async def do_what_is_due(self) -> None:
        store = self._campaigns.store
        await self._store_servers()
        most = BATCH + len(self._failing)
        soonest = await store.soonest(most)
        self._failing = {key: self._failing[key] for key, _ in soonest if key in self._failing}
        for campaign_id, wake_at in soonest:
            if wake_at > now() or self._closing:
                self.sweep_in(wake_at - now())
                break
            await self._try_to_wake(campaign_id)
        else:
            if len(soonest) == most:
                self.sweep_in(0)
        await self._purge()

    async def _purge(self) -> None:
        """Only what this process has seen to be gone: a server may have come back while Keeper was down."""
        store = self._campaigns.store
        orphans = await store.orphans() if self._gone else {}
        for guild_id in self._gone & orphans.keys():
            if (wait := orphans[guild_id] + PURGE_AFTER - now()) > 0:
                self.sweep_in(wait)
            else:
                purged = await store.purge(guild_id, now() - PURGE_AFTER)
                log.info("Purged %s campaigns of a departed server", purged)
                self._campaigns.forget_all()

    async def _try_to_wake(self, campaign_id: int) -> None:
        """A campaign that fails waits its turn, and holds up no other."""
        failures, retry_at = self._failing.get(campaign_id, (0, 0))
        if retry_at <= now():
            try:
                await self._wake(campaign_id)
            except Exception:
                log.exception("Could not wake campaign %s", campaign_id, extra={"campaign": campaign_id})
                retry_at = now() + back_off(failures, LONGEST_RETRY_SECONDS)
                self._failing[campaign_id] = failures + 1, retry_at
            else:
                self._failing.pop(campaign_id, None)
                return
        self.sweep_in(retry_at - now())

    async def _wake(self, campaign_id: int) -> None:
        campaign = await self._campaigns.by_id(campaign_id)
        if campaign is None:
            return
        caller = Caller(0, "Keeper", discord.utils.utcnow(), in_channel=False)
        due = _recount if campaign.desk.recount_due else _call_time
        try:
            outcome = await self._campaigns.change(campaign, caller, due)
        except NotDue:
            self.sweep_in(1)
            return
        except CannotApply:
            log.exception("The deadline of campaign %s could not be applied", campaign_id)
            outcome = await self._campaigns.change(campaign, caller, _give_up)
        self._courier.deliver(outcome.owed)
        self.watch(outcome)

    async def servers_changed(self, present: Collection[int] = (), gone: Collection[int] = ()) -> None:
        """A sweep stores it, and so tries again: a return that went unrecorded would end in a purge."""
        self._servers |= dict.fromkeys(present, True) | dict.fromkeys(gone, False)
        self._gone = self._gone.difference(present).union(gone)
        self.sweep()

    async def _store_servers(self) -> None:
        servers, self._servers = self._servers, {}
        try:
            await self._campaigns.store.set_orphaned([key for key in servers if servers[key]], None)
            await self._campaigns.store.set_orphaned([key for key in servers if not servers[key]], now())
        except Exception:
            self._servers = servers | self._servers
            raise

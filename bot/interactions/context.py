"""What a handler works with: who asked, in which campaign, and how to run a command and show the result."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, ParamSpec, TypeVar

import discord

from bot.campaigns.changing import Edit, Outcome
from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot, are_long
from bot.delivery.courier import Courier
from bot.delivery.direct import DirectReply
from bot.delivery.reply import Reply
from bot.delivery.timekeeper import Timekeeper
from bot.store.journal import Filter
from bot.store.rows import Entry
from bot.views.common.embeds import card, first_page, pack
from bot.views.common.help import how_to_join
from bot.views.common.prompts import has_panel, held_panel, refusal_panel, seat_panel, signed_by, with_notice
from bot.views.common.results import announcement, with_name
from bot.views.common.screen import Screen
from bot.views.domains.letters import letter, secrets_for
from bot.views.domains.orders import commanded
from bot.views.rulebooks import board
from bot.workers.allowance import Pace
from bot.workers.jobs import DRAW_CHART, worker
from bot.workers.workshop import Workshop
from engine.campaign.state import CampaignRules
from engine.core.dice.rolling import read_faces
from engine.core.errors import Refusal
from engine.core.names import tidy
from engine.core.report import ONLOOKER, Actor
from engine.core.turn import Command

P = ParamSpec("P")
T = TypeVar("T")
Panel = Callable[[Snapshot], Screen]


class NoCampaign(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "There is no campaign in this channel. Start one, or go to the channel that has yours."
        )


class KeeperClient(discord.AutoShardedClient):
    """The parts of the bot that handlers reach through their interaction."""

    campaigns: Campaigns
    courier: Courier
    timekeeper: Timekeeper
    workshop: Workshop
    pace: Pace | None = None
    observe: Callable[[str, float, bool], None] | None = None
    """Is told each interaction's command, how long it took, and whether it failed."""
    in_hand: set[asyncio.Future[None]]
    closing: bool


def display_name(user: discord.abc.User) -> str:
    return tidy(user.display_name) or user.name


def _done(outcome: Outcome) -> Screen:
    return Screen([card("Done", "The result is in the channel." if outcome.announcement else "")])


async def _drawn(outcome: Outcome, draw: Callable[[], T]) -> T:
    """In no queue, which could refuse to show what has already been stored."""
    return await asyncio.to_thread(draw) if outcome.report.month or outcome.campaign.large else draw()


class Context:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self.client: KeeperClient = interaction.client
        self.reply = Reply(interaction, self._verify)
        self.found: Snapshot | None = None
        self.stamp: str | None = None
        self.for_seat: int | None = None
        """The player whose orders a GM is giving, which each panel hands on to the next."""
        self.fields: dict[str, str] = {}
        """The answers of a submitted form."""
        self.applied = False
        self._trusts_memory = True
        self._remembered: Snapshot | None = None

    async def load(self, key: int, by_channel: bool) -> Snapshot | None:
        """A change needs no read first, since its commit checks the revision. A reply checks it otherwise."""
        campaigns = self.client.campaigns
        campaign = campaigns.remembered(key, by_channel) if self._trusts_memory else None
        self._remembered = campaign
        return campaign or await (campaigns.in_channel if by_channel else campaigns.by_id)(key)

    def forget(self) -> None:
        self._trusts_memory, self._remembered, self.found = False, None, None

    async def _verify(self) -> None:
        campaign, self._remembered = self._remembered, None
        if campaign is not None and not self.applied:
            await self.client.campaigns.verify(campaign)

    @property
    def campaign(self) -> Snapshot:
        if self.found is None:
            raise NoCampaign
        return self.found

    @property
    def rules(self) -> CampaignRules:
        return self.found.rules if self.found else self.client.campaigns.rules

    @property
    def actor(self) -> Actor:
        return self.found.desk.actor(self.interaction.user.id) if self.found else ONLOOKER

    @property
    def caller(self) -> Caller:
        user, now = self.interaction.user, discord.utils.utcnow()
        in_channel, rewrites = not self.reply.in_dm, self.reply.bare_board
        return Caller(
            user.id, display_name(user), now, self.interaction.id, self.stamp, in_channel, rewrites=rewrites
        )

    @property
    def server(self) -> int:
        """Whose share of Keeper's time this uses. A DM counts as a server of its own."""
        return self.interaction.guild_id or self.interaction.user.id

    async def off_loop(self, work: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        return await self.client.workshop.run(self.server, work, *args, **options)

    async def aside(self, work: Callable[[], T]) -> T:
        """Beside the loop, as a part of play."""
        return await self.client.workshop.play.run(self.server, work)

    async def work_out(self, work: Callable[[], T], entries: Iterable[Entry] = ()) -> T:
        """For work that grows with the campaign or these entries: beside the loop if they are large."""
        if (self.found and self.found.large) or are_long(entries):
            return await self.aside(work)
        return work()

    async def through_log(self, which: Filter, work: Callable[[Iterator[Entry]], T]) -> T:
        """Beside the loop, give `work` the log up to this revision. It is read in pages, as `work` goes."""
        row = self.campaign.row
        async with self.client.campaigns.store.journal.reading(row.id, which, row.revision) as entries:
            return await self.off_loop(work, entries)

    async def chart(self, panels: object) -> bytes:
        async with self.client.workshop.long.place(self.server), worker(DRAW_CHART) as draw:
            picture: bytes = await draw(panels)
            return picture

    def require_gm(self, to: str) -> None:
        self.campaign.desk.actor(self.interaction.user.id).require_gm(to)

    def require_seat(self) -> int:
        seat = self.campaign.desk.seat_of(self.interaction.user.id)
        if seat is None:
            raise Refusal(how_to_join(self.campaign))
        return seat

    async def show(self, screen: Screen) -> None:
        """Show a private panel, in place of the one that was clicked if there is one."""
        if self.reply.in_dm and self.found and screen.embeds:
            signed_by(self.found, screen)
        if self.for_seat:
            screen.stand_in_for(self.for_seat)
        await self.reply.panel(screen)

    async def draw(self, panel: Callable[[], Screen], entries: Iterable[Entry] = ()) -> None:
        """Show a panel whose work grows with the campaign or these entries."""
        await self.show(await self.work_out(panel, entries))

    async def play(
        self, command: Command, dice: str | None = None, real_dice: bool = False, then: Panel | None = None
    ) -> None:
        self.require_seat()
        request = Request(
            command=command, faces=[] if dice is None else read_faces(dice), real_dice=real_dice
        )
        await self.change(lambda draft: draft.play(request), then)

    async def change(self, edit: Edit, then: Panel | None = None, asks_here: bool = False) -> None:
        """Commit a change and answer with its result.

        `then` draws the private panel that follows. With `asks_here` that is the user's next question,
        which then needs no DM.
        """
        caller = replace(self.caller, in_panel=asks_here)
        verified = self._remembered is None
        outcome = await self.client.campaigns.change(self.campaign, caller, edit, verified, self.aside)
        await self.present(outcome, then)

    async def present(self, outcome: Outcome, then: Panel | None = None) -> None:
        self.applied, self.found = True, outcome.campaign
        reply, courier = self.reply, self.client.courier
        self.client.timekeeper.watch(outcome)
        here = self.interaction.channel_id == outcome.campaign.row.channel_id
        repliable = [owed for owed in outcome.owed if owed.reply is not None]
        mine = repliable[0] if repliable and here and not reply.deferred else None
        courier.deliver(owed for owed in outcome.owed if owed is not mine)
        direct = courier.leave_to_reply(mine) if mine else None
        try:
            if outcome.held and outcome.held.needs == "override":
                refusal = refusal_panel(outcome.campaign, outcome.held, self.actor)
                await reply.private(with_notice(refusal) if outcome.asks_again else refusal)
                return
            panel = await _drawn(outcome, lambda: self._panel(outcome, then))
            if panel and reply.on_panel:
                await self.show(panel)
            if direct:
                await self._announce(outcome, direct)
            if not panel and not (direct and self.interaction.response.is_done()):
                panel = _done(outcome)
            if panel and not reply.on_panel:
                await self.show(panel)
        finally:
            if direct:
                courier.take_over(direct)

    def _panel(self, outcome: Outcome, then: Panel | None) -> Screen | None:
        """What only the user sees: their next step, and any result that the channel will not show them."""
        campaign, actor = outcome.campaign, self.actor
        if outcome.held:
            asking = held_panel(campaign, outcome.held, actor)
            return with_notice(asking) if outcome.asks_again else asking
        seen, secrets = outcome.report.seen_by(actor), secrets_for(outcome.report, actor)
        if outcome.report.month and secrets and not commanded(campaign, actor.seat):
            return letter(campaign, outcome.report, outcome.at, actor)
        results = [
            first_page(with_name(campaign, section)) for section in secrets[-2:] or seen[: self.reply.in_dm]
        ]
        if then:
            screen = then(campaign)
        elif self.reply.on_panel and (self.reply.in_dm or has_panel(campaign, actor.seat)):
            screen = seat_panel(campaign, actor.seat)
        elif self.reply.on_panel and not results:
            screen = _done(outcome)
        elif results:
            screen = Screen([])
        else:
            return None
        screen.embeds = pack([*results, *screen.embeds])[-1]
        return screen

    async def _announce(self, outcome: Outcome, direct: DirectReply) -> None:
        campaign, reply, owed = outcome.campaign, self.reply, direct.owed
        screens = await _drawn(
            outcome, lambda: announcement(campaign, [(outcome.report, outcome.seat)], owed.pinged)
        )
        if reply.on_public:
            history = reply.without_board()
            if not owed.pings and not outcome.report.seen_by(ONLOOKER):
                # Only a tally moved, so the board changes where it stands.
                latest = board(campaign)
                await reply.update(Screen(pack([*history, *latest.embeds])[-1], latest.rows))
                direct.complete = True
                return
            if history:
                await reply.update(Screen(history))
        await direct.post(reply, screens)

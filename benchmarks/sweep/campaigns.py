"""The campaigns that are swept, played to their size through the campaign service."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from benchmarks.phases import opened
from benchmarks.tables import GUILD, SEATS, LastingTable, playing
from bot.campaigns.changing import Edit
from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller, Draft
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot
from bot.store.schema import campaigns
from engine.core.errors import Refusal
from engine.core.turn import Command
from engine.domains.autoplay import AutoRuler
from engine.domains.founding import FoundDomain, FoundWorld
from engine.domains.month.resolution import ResolveMonth
from engine.domains.planning.ordering import SetReady
from engine.domains.planning.steward import CallSteward
from engine.settlement.founding import Found

BOOKS = ("settlement", "domains")
CHANNEL = 1000
GM, PLAYER = 1, 2
"""A user's id is their seat's number."""


class Size(NamedTuple):
    name: str
    pilots: int
    phases: int
    domains: int
    months: int


SIZES = (Size("new", 4, 0, 2, 0), Size("usual", 8, 20, 4, 6), Size("large", 80, 200, 40, 6))


def _caller(seat: int | None) -> Caller:
    """The interaction's id is the time, since several processes play one campaign."""
    return Caller(seat or 0, f"Player {seat}", datetime.now(UTC), time.time_ns())


class Table:
    """Simulated players at one campaign. Nothing that they do is announced."""

    def __init__(self, service: Campaigns, campaign: Snapshot, size: Size, seed: int) -> None:
        self.service, self.campaign = service, campaign
        self._players, self._ruler = LastingTable(seed, size.pilots), AutoRuler(seed)

    async def change(self, seat: int | None, edit: Edit) -> None:
        outcome = await self.service.change(self.campaign, _caller(seat), edit)
        self.campaign = outcome.campaign
        for owed in outcome.owed:
            self.service.store.writer.settle_soon(owed)
        if held := outcome.held:
            await self.change(seat, lambda draft: draft.resume(held.id))

    async def play(self, seat: int | None, command: Command) -> None:
        await self.change(seat, playing(Request(command=command)))

    async def move(self) -> None:
        actor, command = self._players.next_move(self.campaign)
        await self.play(actor.seat, command)

    async def give_orders(self) -> None:
        for domain in list(self.campaign.state.world.domains.values()):
            # The ruler reads one position all month, and the service makes a new one for each change.
            domain_position = self.campaign.domain_position
            domain_position = type(domain_position)(replace(self.campaign.state), domain_position.rules)
            for command in self._ruler.month(domain_position, domain.id):
                if isinstance(command, SetReady):
                    with suppress(Refusal):
                        await self.play(domain.rulers[0], CallSteward(domain=domain.id))
                await self.play(domain.rulers[0], command)
                for name, value in asdict(self.campaign.state).items():
                    setattr(domain_position.state, name, value)

    async def resolve(self) -> None:
        await self.play(GM, ResolveMonth())
        while battles := self.campaign.state.world.battles:
            domain = self.campaign.state.world.domains[battles[0].undecided[0].commander or 0]
            await self.play(domain.rulers[0], self._ruler.command(battles[0], domain.id))


async def _found(service: Campaigns, founding: Found | FoundWorld, players: int, seed: int) -> Snapshot:
    def seat_players(draft: Draft) -> None:
        for user in range(PLAYER, PLAYER + players):
            draft.desk.seat_for(user, f"Player {user}")

    outcome = await service.create(GUILD, CHANNEL, _caller(GM), founding)
    for owed in outcome.owed:
        service.store.writer.settle_soon(owed)
    # The service draws a secret seed, and the sweep's own must decide the dice.
    dice = sha256(str(seed).encode()).digest()
    async with service.store.engine.begin() as connection:
        await connection.execute(campaigns.update().values(seed=dice))
    outcome.campaign.row = outcome.campaign.row._replace(seed=dice)
    return (await service.change(outcome.campaign, _caller(GM), seat_players)).campaign


async def _play(path: Path, book: str, size: Size, seed: int) -> None:
    async with opened(f"sqlite:///{path}") as service:
        if book == "settlement":
            table = Table(
                service, await _found(service, Found(name="Ashen Rest"), len(SEATS), seed), size, seed
            )
            while (state := table.campaign.state).phase <= size.phases or (
                len(state.settlement.pilots) < size.pilots
            ):
                await table.move()
            return
        world = FoundWorld(name="The Marches", seed=seed, rivals=0)
        table = Table(service, await _found(service, world, size.domains, seed), size, seed)
        for seat in range(PLAYER, PLAYER + size.domains):
            await table.play(seat, FoundDomain(name=f"Domain {seat}", seat=seat))
        for _ in range(size.months):
            await table.give_orders()
            await table.resolve()


def build(path: Path, book: str, size: Size, seed: int) -> None:
    asyncio.run(_play(path, book, size, seed))

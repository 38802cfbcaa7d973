"""Keeper's whole commands, in the mix of played phases: look-up, engine, durable commit and message."""

import asyncio
import time
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller, Draft
from bot.campaigns.service import Campaigns, Edit, Outcome
from bot.store.store import Store
from bot.views.results import announcement
from bot.views.screen import Screen
from engine.campaign.state import load_rulebooks
from engine.settlement.autoplay import Autoplayer
from engine.settlement.founding import Found, SetSheet
from engine.settlement.pilots import AddPilot
from engine.settlement.rulings import GiveLoot
from engine.settlement.state import Stage

GUILD = 1
PLAYERS = 4
# The baseline's campaign has 8 pilots, 10 buildings and 40 items. The rules allow 9 buildings.
BUILDINGS = [
    "forge",
    "infirmary",
    "chapel",
    "workshop",
    "library",
    "farm",
    "mine",
    "trading_post",
    "market_2",
]
ITEMS = "10 Rifle, 10 Longsword, 10 Charm, 10 Coolant"
_interactions = count(1)


def caller(seat: int | None) -> Caller:
    return Caller(seat or 0, f"Player {seat}", datetime.now(UTC), next(_interactions))


def playing(request: Request) -> Edit:
    return lambda draft: draft.play(request)


def _resuming(held: int) -> Edit:
    return lambda draft: draft.resume(held)


def send(screen: Screen) -> None:
    """All the work of sending it, short of the request itself."""
    payload = screen.payload()
    payload["view"].to_components()
    for embed in payload["embeds"]:
        embed.to_dict()


async def _command(service: Campaigns, channel: int, seat: int | None, edit: Edit) -> Outcome:
    campaign = service.remembered(channel, by_channel=True) or await service.in_channel(channel)
    assert campaign is not None
    outcome = await service.change(campaign, caller(seat), edit)
    for screen in announcement(outcome.campaign, [(outcome.report, outcome.seat)], ()):
        send(screen)
    for owed in outcome.owed:
        service.store.writer.settle_soon(owed)
    return outcome


async def _found(service: Campaigns, channel: int) -> Outcome:
    def seat_players(draft: Draft) -> None:
        for user in range(2, 2 + PLAYERS):
            draft.desk.seat_for(user, f"Player {user}")

    await service.create(GUILD, channel, caller(1), Found(name="Ashen Rest"))
    outcome = await _command(service, channel, 1, seat_players)
    pilots = [AddPilot(name=f"Veteran {number}", seat=2 + number % PLAYERS) for number in range(8)]
    for command in (*pilots, SetSheet(buildings=BUILDINGS), GiveLoot(loot=ITEMS)):
        outcome = await _command(service, channel, 1, playing(Request(command=command)))
    return outcome


class Pace(NamedTuple):
    commands_a_second: float
    cpu_ms_a_command: float
    """In this process. A database server's own time is not counted."""


async def pace(campaigns: int, database_url: str, seconds: float) -> Pace:
    """The time includes the simulated players making up their minds."""
    service = Campaigns(Store(database_url), load_rulebooks())
    await service.store.open()
    founded = await asyncio.gather(*(_found(service, channel) for channel in range(campaigns)))
    start, cpu_start = time.perf_counter(), time.process_time()

    async def client(channel: int) -> int:
        table, outcome, done = Autoplayer(channel, PLAYERS), founded[channel], 0
        while time.perf_counter() - start < seconds:
            if outcome.campaign.state.stage is Stage.ENDED:
                channel += campaigns
                outcome = await _found(service, channel)
            if outcome.held:
                outcome = await _command(service, channel, outcome.seat, _resuming(outcome.held.id))
            else:
                actor, command = table.next_move(outcome.campaign)
                outcome = await _command(service, channel, actor.seat, playing(Request(command=command)))
            done += 1
        return done

    total = sum(await asyncio.gather(*map(client, range(campaigns))))
    await service.store.writer.flush()
    elapsed, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    await service.store.close()
    return Pace(total / elapsed, 1000 * cpu / total)

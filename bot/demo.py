"""The real bot on a simulated server, shown in a local browser page."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import discord
import simcord
import simcord.components

from bot.app import create_bot
from bot.campaigns.changing import Outcome
from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller, Draft
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot
from bot.workers.workshop import MAX_SECONDS
from engine.campaign.autoplay import RULERS
from engine.campaign.joining import TurnOnDomains
from engine.campaign.state import RulebookChoice
from engine.core.turn import Command
from engine.domains.founding import FoundDomain, FoundWorld
from engine.settlement.founding import Found, SetSheet
from engine.settlement.gm.corrections import GiveLoot, SetPilotStat
from engine.settlement.pilots.pilots import AddPilot

PILOTS = {"Ada": ("Elara", "church"), "Ben": ("Thane", "church"), "Cleo": ("Kael", "nomads")}
TOPIC = "Press the buttons, or type / for commands. “Viewing as” switches between the GM and the players."


@asynccontextmanager
async def demo_page(
    port: int | None = None, rulebook_choice: RulebookChoice = "settlement"
) -> AsyncIterator[simcord.Preview]:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with TemporaryDirectory() as folder, _menus_that_reset():
        bot = create_bot(f"sqlite:///{folder}/demo.db")
        try:
            async with simcord.run(bot, settle_timeout=MAX_SECONDS) as env:
                assert bot.user is not None
                await bot.user.edit(username="Keeper")
                owner = env.create_user("GM")
                guild = env.create_guild("Keeper demo", owner=owner)
                channel = guild.create_text_channel(
                    "the-marches" if rulebook_choice == "domains" else "ashen-rest", topic=TOPIC
                )
                gm = guild.add_member(owner)
                players = [guild.add_member(env.create_user(name)) for name in PILOTS]
                await _found_sample(
                    bot.campaigns, (guild.id, channel.id), gm.id, [p.id for p in players], rulebook_choice
                )
                await gm.slash(channel, "phase")
                viewers = [gm, *players, guild.add_member(env.create_user("Onlooker"))]
                async with env.preview(channel, viewers=viewers, layout="channel", port=port) as page:
                    yield page
        finally:
            await bot.campaigns.store.close()


def _menus_that_reset() -> AbstractContextManager[object]:
    """simcord's page keeps a menu's last pick across edits, and ignores the same pick made again.

    It keys that memory by the menu's id, so this gives each drawing of a menu a new one.
    """
    validate, ids = simcord.components.validate_components, count(1)

    def with_new_ids(components: Any, *, flags: int = 0) -> list[dict[str, Any]]:
        rows = validate(components, flags=flags)
        for row in rows:
            if "options" in row["components"][0]:
                row["components"][0]["id"] = next(ids)
        return rows

    return patch.object(simcord.components, "validate_components", with_new_ids)


def _settlement() -> Iterator[Command]:
    for seat, (name, faction) in enumerate(PILOTS.values(), start=2):
        yield AddPilot(name=name, seat=seat, faction=faction)
    yield SetSheet(buildings=["forge", "market", "infirmary"])
    yield GiveLoot(loot="Rifle, Rations, T1 Shard")
    # Pilots are the first things to be given ids.
    yield SetPilotStat(pilot=len(PILOTS), stat="grit", value=2)


def _domains() -> Iterator[Command]:
    return (FoundDomain(name=name, seat=seat) for seat, name in RULERS.items())


async def _found_sample(
    campaigns: Campaigns,
    channel: tuple[int, int],
    gm: int,
    players: list[int],
    rulebook_choice: RulebookChoice,
) -> None:
    """Through the campaign service, so that the channel starts with nothing but the board."""

    def silence(outcome: Outcome) -> Snapshot:
        for owed in outcome.owed:
            campaigns.store.writer.settle_soon(owed)
        return outcome.campaign

    async def play(campaign: Snapshot, command: Command) -> Snapshot:
        return silence(await campaigns.change(campaign, caller, lambda d: d.play(Request(command=command))))

    def seat_players(draft: Draft) -> None:
        for user, name in zip(players, PILOTS, strict=True):
            # The page shows one channel at a time, so the players answer in it.
            draft.desk.seats[draft.desk.seat_for(user, name)].dms = False

    caller = Caller(gm, "GM", discord.utils.utcnow())
    settlement = Found(name="Ashen Rest", figures={"credits": 180, "scrap": 5})
    founding = FoundWorld(name="The Marches", seed=7) if rulebook_choice == "domains" else settlement
    campaign = silence(await campaigns.create(*channel, caller, founding))
    campaign = silence(await campaigns.change(campaign, caller, seat_players))
    for command in _domains() if rulebook_choice == "domains" else _settlement():
        campaign = await play(campaign, command)
    if rulebook_choice == "both":
        await play(campaign, TurnOnDomains(seed=7, rivals=2))
    await campaigns.store.writer.flush()


async def serve_demo(port: int | None, browser: bool, rulebook_choice: RulebookChoice) -> None:
    async with demo_page(port, rulebook_choice) as page:
        print(f"The demo is at {page.url}\nNothing is saved. Press Ctrl+C to stop.", flush=True)
        if browser:
            await asyncio.to_thread(webbrowser.open, page.url)
        await page.wait_closed()

"""Takes one campaign through every moment that has examples."""

from pathlib import Path

from benchmarks.standin import StandIn
from benchmarks.sweep import examples
from benchmarks.sweep.campaigns import Size, Table
from benchmarks.sweep.crawler import Crawler
from benchmarks.sweep.figures import Figures
from bot.campaigns.snapshot import Snapshot
from engine.settlement.state import Stage
from engine.settlement.steps.embark import crew_problem

MOST_PHASES = 20
"""A phase can pass a step by, such as when the table votes to stay home."""


async def play_all(crawler: Crawler, listed: list[str]) -> None:
    for example in listed:
        await crawler.play(example)


def _is_usual(campaign: Snapshot) -> bool:
    """Whether the step's examples apply: nothing interrupts it, and a crew that is being chosen could go."""
    state = campaign.state
    if state.stage is Stage.DEPLOY and (crew_problem(campaign) or not state.prompts_of("deploy")):
        return False
    return bool(state.blocker) == (state.stage is Stage.VOTE)


async def through_a_phase(crawler: Crawler, table: Table) -> None:
    await play_all(crawler, examples.SETTLEMENT)
    left, first = dict(examples.AT_STAGE), table.campaign.state.phase
    while (state := table.campaign.state).phase == first or (left and state.phase < first + MOST_PHASES):
        if _is_usual(table.campaign):
            await play_all(crawler, left.pop(state.stage, []))
        await table.move()
    await play_all(crawler, examples.AFTER_A_PHASE)


async def _through_a_month(crawler: Crawler, table: Table) -> None:
    await play_all(crawler, examples.DOMAINS)
    await table.give_orders()
    await play_all(crawler, examples.WITH_ORDERS_GIVEN)


async def time_interactions(
    database: Path, book: str, size: Size, seed: int, repeats: int, figures: Figures
) -> None:
    async with StandIn(f"sqlite:///{database}") as discord:
        crawler = Crawler(discord, database, book, repeats, figures)
        campaign = await crawler.campaign()
        assert campaign is not None
        table = Table(discord.bot.campaigns, campaign, size, seed)
        await (through_a_phase if book == "settlement" else _through_a_month)(crawler, table)

"""What is done to each campaign. Most of it is the sweep's examples, which cover every command and click."""

import gc
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

from benchmarks import large_exports, large_packs
from benchmarks.stalls import campaigns
from benchmarks.stalls.meter import Watched
from benchmarks.standin import Answer, File, Json, controls
from benchmarks.sweep import examples
from benchmarks.sweep.campaigns import CHANNEL, GM, Size, Table
from benchmarks.sweep.crawler import FREE_CHANNEL, Crawler
from benchmarks.sweep.interactions import play_all, through_a_phase
from bot.campaigns.draft import Draft
from bot.campaigns.formats.export import MAX_FILES
from bot.campaigns.formats.importing import Imported
from bot.campaigns.snapshot import Snapshot
from bot.views.common.screen import Route
from bot.workers import jobs
from engine.campaign.state import State
from engine.settlement.state import Stage

FEW_FUTURES = 4
_ARMY = "1000 pikemen level 30 ac 100 hits 10000 damage 1, cornered"
_ARMIES = f"attackers='{_ARMY}' defenders='{_ARMY}'"
TYPED = [
    "/roll dice=1000d1000000kh999",
    f"/roll dice={'(' * 19}1000d1000000{')' * 19}",
    f"/roll dice={'+'.join(['25d6'] * 40)}",
    f"/roll dice=200d6 faces='{' '.join(['6'] * 200)}'",
    "/forecast",
    "/check dc=1000 modifier=-1000; /odds dc=1000 modifier=-1000",
    f"/battle {_ARMIES}",
    f"/battle {_ARMIES} estimate=yes",
    "@free /campaign create name=Example rules=domains; /gm world rivals=100; press resume ~; /map; /month;"
    "press resolve; press resume ~",
    "@free /campaign create name=Example; /campaign domains rivals=99",
]
STORED = [
    "/log *; /log view=treasury; /log view=dice; /log kind=Undo; /log phase=1000",
    "/chronicle ~; /history ~",
    "/phase; /settlement ~; /gm rename name=Elsewhere; /undo; press undo",
]
UNDER_PACKS = [
    "/phase *; /settlement *; /help",
    "/rules topic=?; /rules; press rule; /rules topic='no such words' ~; /odds table=?",
    "/gm give loot=Rifle; /gm add list=Buildings entry=?; /campaign setup *",
    "/pack list *; /pack switches *; /pack export what=?",
    "/pack remove name=?; press resume ~; /undo; press undo",
    "/campaign export; @free /campaign import file=export",
    "/campaign domains rivals=1; press resume ~; /order *; /domain *",
]
# Two totals short of a wide range, and the most ways to reach them.
ODDS_PACK = "".join(
    f'[tables.wide{number}]\nname="Wide {number}"\ndice="{dice}"\nrows=[{{range="{totals}",name="Any"}}]\n'
    for number, (dice, totals) in enumerate(
        [("250d2", "250-500"), ("83d6kh42", "42-252"), ("25d20kl12", "12-240"), ("1d500", "1-500")]
    )
)


class Driver(NamedTuple):
    discord: Watched
    crawler: Crawler
    seed: int

    async def campaign(self) -> Snapshot:
        campaign = await self.crawler.campaign()
        assert campaign is not None
        return campaign

    async def table(self) -> Table:
        campaign = await self.campaign()
        pilots = len(campaign.state.home.pilots) if campaign.state.home else 0
        return Table(self.discord.bot.campaigns, campaign, Size("limit", pilots, 0, 0, 0), self.seed)

    async def confirmed(self, command: str, **options: object) -> Answer:
        """The GM's command, which stays done."""
        answer = await self.discord.slash(CHANNEL, GM, command, **options)  # type: ignore[arg-type]
        while found := [
            (message, control)
            for message in answer.messages
            for control in controls(message)
            if Route.parse(control["custom_id"]).verb == "resume"
        ]:
            answer = await self.discord.click(CHANNEL, GM, *found[0])
        assert not answer.refused and not answer.crashed, answer.text
        return answer


async def cold_load(driver: Driver) -> None:
    """Then a full collection, which can come at any time."""
    driver.discord.bot.campaigns.forget_all()
    async with driver.discord.meter.watching("a cold load"):
        await driver.discord.slash(CHANNEL, GM, "phase")
    async with driver.discord.meter.watching("a full collection"):
        gc.collect()


async def _deadline(driver: Driver) -> None:
    def run_out(draft: Draft) -> None:
        assert draft.desk.deadline is not None
        draft.desk.deadline.due, draft.desk.deadline.reminded = 0, True

    bot = driver.discord.bot
    await driver.confirmed("deadline set", length="2 days")
    await (await driver.table()).change(GM, run_out)
    before = (await driver.campaign()).stamp
    async with driver.discord.meter.watching("a deadline"):
        await bot.timekeeper.do_what_is_due()
        await driver.discord.settle()
    assert (await driver.campaign()).stamp != before


async def _a_phase(driver: Driver) -> None:
    # Other processes play them, and would take minutes over this settlement.
    with patch.object(jobs, "FUTURES", FEW_FUTURES):
        await through_a_phase(driver.crawler, await driver.table())


async def _to_the_actions(driver: Driver) -> None:
    table = await driver.table()
    for step, listed in (
        (Stage.EVENT, ["/event; /log *"]),
        (Stage.ACTIONS, ["player /action pilot={pilot} *"]),
    ):
        while table.campaign.state.stage is not step or table.campaign.state.blocker:
            await table.move()
        await play_all(driver.crawler, listed)


async def _most_effects(driver: Driver) -> None:
    (text,) = large_packs.AT_THE_LIMITS["the busiest event"]()
    await driver.confirmed("pack add", file=File("busy.toml", text.encode()))
    await _to_the_actions(driver)


async def _a_month(driver: Driver) -> None:
    await play_all(driver.crawler, [*examples.DOMAINS, *examples.WITH_ORDERS_GIVEN])
    await _deadline(driver)


def _playing(listed: list[str]) -> Callable[[Driver], Awaitable[None]]:
    return lambda driver: play_all(driver.crawler, listed)


async def _odds(driver: Driver) -> None:
    await driver.confirmed("pack add", file=File("wide.toml", ODDS_PACK.encode()))
    await play_all(driver.crawler, [f"/odds table='Wide {number}'" for number in range(4)])


async def _under_packs(stack: Callable[[], list[str]], driver: Driver) -> None:
    for number, text in enumerate(stack()):
        await driver.confirmed("pack add", file=File(f"pack{number}.toml", text.encode()))
    await play_all(driver.crawler, UNDER_PACKS)
    await _to_the_actions(driver)


async def _importing(uploads: Callable[[], list[bytes]], accepted: bool, driver: Driver) -> None:
    names = ["file", *(f"part{number}" for number in range(2, MAX_FILES + 1))]
    files: Json = {name: File(f"{name}.json", data) for name, data in zip(names, uploads(), strict=False)}
    answer = await driver.discord.slash(FREE_CHANNEL, GM, "campaign import", **files)
    assert not answer.crashed and answer.refused != accepted, answer.text


async def _read_and_delete(driver: Driver) -> None:
    await play_all(driver.crawler, STORED)
    await driver.crawler.play("/campaign delete; press delete")


class Scene(NamedTuple):
    campaign: Callable[[int], Imported]
    play: Callable[[Driver], Awaitable[None]]


def _with(state: Callable[[int], State], play: Callable[[Driver], Awaitable[None]]) -> Scene:
    return Scene(lambda seed: campaigns.seated(state(seed)), play)


def _stored(make: Callable[[], Imported]) -> Scene:
    def campaign(seed: int) -> Imported:
        made = make()
        return campaigns.seated(made.state, made.log)

    return Scene(campaign, _read_and_delete)


SCENES = {
    "dice and battles": _with(campaigns.usual, _playing(TYPED)),
    "odds": _with(campaigns.usual, _odds),
    "largest settlement": _with(campaigns.settlement, _a_phase),
    "most effects": _with(campaigns.settlement, _most_effects),
    "most rivals": _with(campaigns.rivals, _a_month),
    "largest world": _with(campaigns.full_world, _a_month),
    "both rulebooks": _with(campaigns.joined, _playing([*examples.EITHER, "/month *", "/order *", "/map"])),
    **{
        f"packs: {name}": _with(campaigns.usual, partial(_under_packs, stack))
        for name, stack in large_packs.AT_THE_LIMITS.items()
    },
    **{f"stored: {name}": _stored(make) for name, make in large_exports.CAMPAIGNS.items()},
    **{
        f"import: {name}": _with(campaigns.usual, partial(_importing, files, True))
        for name, files in large_exports.AT_THE_LIMITS.items()
    },
    **{
        f"refused import: {name}": _with(campaigns.usual, partial(_importing, files, False))
        for name, files in large_exports.PAST_THE_LIMITS.items()
    },
}

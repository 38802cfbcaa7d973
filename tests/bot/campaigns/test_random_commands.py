"""Random legal and illegal engine commands through the service, mixed with sensible play."""

import os
import random

import pytest

from bot.campaigns.formats import exporting, importing
from bot.campaigns.service import Campaigns
from bot.store.journal import Filter
from bot.store.store import Store
from bot.views.campaign.log import GROUP_OF
from bot.views.common.results import announcement
from bot.views.settlement.prompts import prompt_panel
from engine.campaign.state import load_campaign_rules
from engine.core.errors import Refusal
from engine.core.questions import Answer, CloseVote, options_of
from engine.core.report import Changed, Report
from engine.core.saved import decode
from engine.settlement import founding
from engine.settlement.gm import corrections, lists
from engine.settlement.pilots import bargains, gear, roster
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps import actions, care, embark, events, flow, offers, upkeep
from engine.settlement.steps.mission_report import MissionReport, PilotReport, Return, Salvage
from tests.bot.limits import check_screen
from tests.bot.service_table import ServiceTable, caller

RULES = load_campaign_rules()
# From the rulebook and the rulings.
PILOT_RANGES = {
    "morale": 10,
    "grit": 3,
    "taint": 10,
    "energy": 100,
    "attack": 3,
    "defense": 3,
    "willpower": 3,
}
NEVER_NEGATIVE = ("scrap", "population", "food", "instability", "stability", "shard_t1", "shard_t4")


def random_command(luck, campaign):
    state, pick, number = campaign.state, luck.choice, luck.randint
    pilot = pick([*state.settlement.pilots, None])
    who = pilot.id if pilot else number(0, 99)
    prompt = pick([*state.prompts, None])
    keys = [option.key for option in options_of(campaign, prompt)] if prompt else []
    question = {"prompt": prompt.id if prompt else number(0, 99), "option": pick([*keys, "nonsense"])}
    action = pick(list(RULES.actions))
    aims = [option.key for option in actions.targets(campaign, pilot, action)] if pilot else []
    handles = [option.key for option in gear.gear_options(campaign, pilot)] if pilot else []
    harm = {
        other.id: PilotReport(
            died=luck.random() < 0.2,
            injuries={pick(["minor", "severe", "permanent"]): number(0, 2)},
            cards_left=number(0, 12),
            cards_lost=number(0, 6),
            taint_gained=number(0, 5),
            threads_severed=number(0, 3),
            broken=[item.id for item in state.settlement.items if luck.random() < 0.3],
        )
        for other in state.settlement.pilots
    }
    sheet_list, adding = pick(list(lists.LISTS)), luck.random() < 0.5
    lister = lists.LISTS[sheet_list].candidates if adding else lists.LISTS[sheet_list].entries
    entries = lister(campaign, pilot) if lister and pilot else ()
    name = pick(["Oda", "*" * 50, "😀" * 50, " ", f"Pilot {number(0, 999)}"])
    return pick(
        [
            *[Return(report=MissionReport(pilots=harm, boss=luck.random() < 0.3, loot="loot roll, t2"))] * 3,
            *[actions.Act(pilot=who, action=action, target=pick([*aims, "7"]))] * 8,
            *[Answer(**question)] * 4,
            Answer(**question, voter=number(1, 5)),
            pick([flow.Skip(), flow.Reopen(stage=pick(flow.REOPENABLE)), flow.Lapse()]),
            pick([roster.HandPilot(pilot=who, seat=number(1, 5)), roster.Leave(seat=number(1, 5))]),
            pick(
                [
                    roster.Retire(pilot=who),
                    roster.Recast(pilot=who, name=name, faction=pick(list(RULES.factions))),
                ]
            ),
            *[lists.EditList(list=sheet_list, adding=adding, entry=pick([*entries, name]), pilot=who)] * 2,
            CloseVote(**question),
            *[gear.HandleGear(pilot=who, option=pick([*handles, "use.0"]))] * 2,
            pick([Salvage(), upkeep.Upkeep(), events.Event(), care.Care(), embark.Embark(), flow.MoveOn()]),
            pick([offers.GenerateOffers(), offers.OpenVote(), offers.WithdrawOffers()]),
            offers.WriteOffer(name=name, type=pick(list(RULES.mission_types)), consequence="lose 3d6 people"),
            pick([actions.Pass(pilot=who), embark.Reconsider(pilot=who), bargains.PayExchange(pilot=who)]),
            AddPilot(name=name, seat=number(1, 5), faction=pick(list(RULES.factions))),
            founding.SetSheet(figures={pick(["credits", "credits", "scrap", "lore"]): number(-400, 600)}),
            founding.SetSheet(buildings=luck.sample(list(RULES.buildings), number(0, 5))),
            corrections.SetPilotStat(
                pilot=who, stat=pick(["grit", "taint", "downtime"]), value=number(-1, 11)
            ),
        ]
    )


def check_state(campaign):
    sheet = campaign.state.settlement
    assert all(getattr(sheet, stat) >= 0 for stat in NEVER_NEGATIVE)
    for pilot in sheet.pilots:
        assert all(0 <= getattr(pilot, stat) <= most for stat, most in PILOT_RANGES.items())
        assert pilot.corrupted == (pilot.taint == 10)
    assert {item.holder for item in sheet.items} <= {None, *(p.id for p in (*sheet.pilots, *sheet.graves))}


def check_messages(outcome):
    campaign = outcome.campaign
    for screen in announcement(campaign, [(outcome.report, outcome.seat)], []):
        check_screen(screen)
    for prompt in campaign.state.prompts[-1:]:
        if prompt.asks != "vote":
            check_screen(prompt_panel(campaign, prompt))


async def check_round_trip(table, channel):
    """Export then import keeps the state and the log, to the byte of a second export."""
    service, campaign = table.service, table.campaign
    log = await service.store.journal.all(campaign.row.id, Filter())
    [data] = exporting.write(campaign, log, 1, 10**8)
    copy = (await service.adopt(1, channel, caller(1), importing.read(data))).campaign
    copied = await service.store.journal.all(copy.row.id, Filter())
    assert copy.state == campaign.state and copy.row.seed != campaign.row.seed
    assert [entry[4:] for entry in copied] == [entry[4:] for entry in log]
    assert exporting.write(copy, copied, 1, 10**8)[0] == data


@pytest.fixture
async def service(database_url):
    service = Campaigns(Store(database_url), RULES)
    await service.store.open()
    yield service
    await service.store.close()


@pytest.mark.parametrize("seed", range(int(os.environ.get("KEEPER_TEST_SEEDS", "16"))))
async def test_no_crash_no_dead_end_exact_undo_and_a_journal_that_adds_up(service, seed):
    luck = random.Random(seed)
    table = await ServiceTable(service, seed).found()
    for step in range(300):
        before = table.campaign
        if before.state.stage == "ended":
            break
        faces = [luck.randint(0, 8) for _ in range(luck.choice([0, 0, 0, 0, 1, 3]))]
        user, command = luck.choice([1, 1, 1, 1, 2, 3, 4, 5, 99]), random_command(luck, before)
        sensibly = luck.random() < 0.3
        try:
            outcome = await (
                table.play_sensibly() if sensibly else table.play(user, command, faces, step % 3 == 0)
            )
        except Refusal as refusal:
            assert str(refusal) and not sensibly
            assert (await service.by_id(before.row.id)).row.state == before.row.state
            continue
        check_state(table.campaign)
        check_messages(outcome)
        if not outcome.held and (sensibly or not isinstance(command, roster.Leave)) and luck.random() < 0.2:
            check_messages(await table.undo())
            assert table.campaign.row.state == before.row.state
        if luck.random() < 0.02:
            await check_round_trip(table, 1000 + step)

    # No dead end: from wherever that left the table, plain play reaches the next phase.
    state = table.campaign.state
    for _ in range(200):
        if table.campaign.state.phase > state.phase or table.campaign.state.stage == "ended":
            break
        await table.play_sensibly()
    assert table.campaign.state.phase > state.phase or table.campaign.state.stage == "ended"
    await check_round_trip(table, 2)

    log = await service.store.journal.all(table.campaign.row.id, Filter(with_undone=False))
    assert {entry.kind for entry in log} <= set(GROUP_OF)
    lines = [line for e in log for section in decode(e.report, Report).sections for line in section.lines]
    for stat in ("credits", "scrap"):
        steps = [
            line.after - line.before for line in lines if isinstance(line, Changed) and line.stat == stat
        ]
        assert sum(steps) == getattr(table.campaign.state.settlement, stat)


async def test_undo_goes_200_deep_across_phases_and_keeps_no_more_than_it_needs(service):
    table, states = await ServiceTable(service).found(), []
    for _ in range(400):
        states.append(table.campaign.row.state)
        await table.play_sensibly()
    phase, depth = table.campaign.state.phase, 0
    table.service = Campaigns(service.store, RULES)
    with pytest.raises(Refusal, match="nothing left"):
        while True:
            await table.undo()
            assert table.campaign.row.state == states.pop()
            depth += 1
    assert 200 <= depth <= 300 and table.campaign.state.phase < phase - 5

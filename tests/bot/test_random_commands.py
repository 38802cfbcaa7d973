"""Random legal and illegal engine commands through the service, mixed with sensible play."""

import random
from datetime import UTC, datetime

import pytest

from bot.campaigns.desk import Request
from bot.campaigns.draft import Caller
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import REPORTS
from bot.store.journal import Filter
from bot.store.store import Store
from bot.views.prompts import prompt_panel
from bot.views.results import announcement
from engine.core.errors import Refusal
from engine.core.questions import Answer, CloseVote, options_of
from engine.core.report import Changed
from engine.settlement import (
    actions,
    bargains,
    care,
    embark,
    events,
    flow,
    founding,
    gear,
    offers,
    rulings,
    upkeep,
)
from engine.settlement.autoplay import Autoplayer
from engine.settlement.content import load_rules
from engine.settlement.homecoming import MissionReport, PilotReport, Return, Salvage
from engine.settlement.pilots import AddPilot
from tests.bot.limits import check_screen

RULES = load_rules()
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
    name = pick(["Oda", "*" * 50, "😀" * 50, " ", f"Pilot {number(0, 999)}"])
    return pick(
        [
            *[Return(report=MissionReport(pilots=harm, boss=luck.random() < 0.3, loot="loot roll, t2"))] * 3,
            *[actions.Act(pilot=who, action=action, target=pick([*aims, "7"]))] * 8,
            *[Answer(**question)] * 4,
            CloseVote(**question),
            *[gear.HandleGear(pilot=who, option=pick([*handles, "use.0"]))] * 2,
            pick([Salvage(), upkeep.Upkeep(), events.Event(), care.Care(), embark.Embark(), flow.MoveOn()]),
            pick([offers.GenerateOffers(), offers.OpenVote(), offers.WithdrawOffers()]),
            offers.WriteOffer(name=name, type=pick(list(RULES.mission_types)), consequence="lose 3d6 people"),
            pick([actions.Pass(pilot=who), embark.Reconsider(pilot=who), bargains.PayExchange(pilot=who)]),
            AddPilot(name=name, seat=number(1, 5), faction=pick(list(RULES.factions))),
            founding.SetSheet(figures={pick(["credits", "credits", "scrap", "lore"]): number(-400, 600)}),
            founding.SetSheet(buildings=luck.sample(list(RULES.buildings), number(0, 5))),
            rulings.SetPilotStat(pilot=who, stat=pick(["grit", "taint", "downtime"]), value=number(-1, 11)),
        ]
    )


def check_state(campaign):
    sheet = campaign.state.settlement
    assert all(getattr(sheet, stat) >= 0 for stat in NEVER_NEGATIVE)
    for pilot in sheet.pilots:
        assert all(0 <= getattr(pilot, stat) <= most for stat, most in PILOT_RANGES.items())
        assert pilot.corrupted == (pilot.taint == 10)
    assert {item.holder for item in sheet.items} <= {None, *(p.id for p in (*sheet.pilots, *sheet.graves))}


@pytest.mark.parametrize("seed", range(24))
async def test_no_crash_no_dead_end_and_the_journal_adds_up(database_url, seed, monkeypatch):
    luck, sensible = random.Random(seed), Autoplayer(seed)
    monkeypatch.setattr("secrets.token_bytes", luck.randbytes)
    service = Campaigns(Store(database_url), RULES)
    await service.store.open()

    def caller(user):
        return Caller(user, f"user {user}", datetime.now(UTC))

    async def change(user, edit):
        nonlocal campaign
        outcome = await service.change(campaign, caller(user), edit)
        campaign = outcome.campaign
        check_state(campaign)
        for screen in announcement(campaign, [(outcome.report, outcome.seat)], []):
            check_screen(screen)
        for prompt in campaign.state.prompts[-1:]:
            if prompt.asks != "vote":
                check_screen(prompt_panel(campaign, prompt))
        if outcome.held and outcome.held.needs == "override":
            if luck.random() < 0.3:
                await change(1, lambda draft: draft.override(outcome.held.id, ""))
        elif outcome.held:
            await change(user, lambda draft: draft.resume(outcome.held.id))

    async def play(user, command, faces=()):
        await change(user, lambda draft: draft.play(Request(command=command, faces=list(faces))))

    campaign = (await service.create(1, 1, caller(1), founding.Found(name="Ashen Rest"))).campaign
    await change(1, lambda draft: [draft.desk.seat_for(user, "player") for user in range(2, 6)])
    for _ in range(300):
        if campaign.state.stage == "ended":
            break
        if luck.random() < 0.3:
            actor, command = sensible.next_move(campaign)
            await play(actor.seat, command)
            continue
        before = campaign.row
        faces = [luck.randint(0, 8) for _ in range(luck.choice([0, 0, 0, 0, 1, 3]))]
        try:
            await play(luck.choice([1, 1, 1, 1, 2, 3, 4, 5, 99]), random_command(luck, campaign), faces)
        except Refusal as refusal:
            assert str(refusal) and (await service.by_id(before.id)).row.state == before.state

    # No dead end: from wherever that left the table, plain play reaches the next phase.
    phase = campaign.state.phase
    for _ in range(200):
        if campaign.state.phase > phase or campaign.state.stage == "ended":
            break
        actor, command = sensible.next_move(campaign)
        await play(actor.seat, command)
    assert campaign.state.phase > phase or campaign.state.stage == "ended"

    reports = [
        REPORTS.validate_json(entry.report)
        for entry in await service.store.journal.all(campaign.row.id, Filter())
    ]
    lines = [line for report in reports for section in report.sections for line in section.lines]
    for stat in ("credits", "scrap"):
        steps = [
            line.after - line.before for line in lines if isinstance(line, Changed) and line.stat == stat
        ]
        assert sum(steps) == getattr(campaign.state.settlement, stat)
    await service.store.close()

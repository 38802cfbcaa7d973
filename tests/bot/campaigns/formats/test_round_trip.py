"""Whatever play can reach exports, passes every check of an import, and is the same campaign afterwards."""

import os

import pytest
from msgspec.structs import replace

from benchmarks.large_exports import campaign_of, exported
from bot.campaigns.snapshot import journal_entry
from bot.commands.campaign.export_jobs import read_and_try
from engine.domains.founding import FoundDomain
from engine.domains.gm.lists import EditWorldList
from engine.domains.month.resolution import ResolveMonth
from engine.domains.planning.ordering import GiveOrder
from engine.settlement.founding import SetSheet
from engine.settlement.gm.corrections import GiveLoot
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.state import Grave, Item
from tests.bot.campaigns.formats.random_campaigns import KEY, LONG_WORDS, RandomCampaign

SEEDS = range(int(os.environ.get("KEEPER_TEST_SEEDS", "2")))


def check_round_trip(played):
    """Only the reports since the last check are in its log."""
    state, reports, played.reports = played.state, played.reports, []
    log = [
        journal_entry(0, revision, None, 1.5e9 + revision, state.phase, 1, kind, report)
        for revision, (kind, report) in enumerate(reports, start=1)
    ]
    copy = read_and_try(*exported(campaign_of(state, log)))
    assert copy.state == replace(state, shelf={pack.digest: state.shelf[pack.digest] for pack in state.packs})
    assert list(copy.log) == log


@pytest.mark.parametrize("rulebook_choice", ["settlement", "domains", "both"])
@pytest.mark.parametrize("seed", SEEDS)
def test_any_campaign_comes_back_the_same(seed, rulebook_choice):
    played = RandomCampaign(seed, rulebook_choice)
    for step in range(120):
        if step % 15 == 0:
            check_round_trip(played)
        if step == 20:
            played.change_rules()
        played.step()
    check_round_trip(played)


def test_5040_items():
    played = RandomCampaign(0, "settlement")
    for _ in range(126):
        played.play(GiveLoot(loot="10 Rifle, 10 Longsword, 10 Charm, 10 Coolant"))
    assert len(played.state.settlement.items) == 5040
    check_round_trip(played)


def test_a_packs_longest_names_and_keys_and_largest_gains():
    played = RandomCampaign(0, "domains")
    played.add_pack(LONG_WORDS)
    played.play(FoundDomain(name="Ash", seat=2))
    [own] = played.state.world.ruled_by(2)
    played.play(GiveOrder(domain=own.id, kind=KEY, lead=own.head))
    played.play(ResolveMonth())
    pupil, teacher = own.head, own.people[1].id
    played.play(EditWorldList(thing=f"a{own.id}.{teacher}", list="feats", adding=True, entry=KEY))
    played.play(
        GiveOrder(domain=own.id, kind="research_feat", lead=pupil, picks=[f"feat/{KEY}", str(teacher)])
    )
    [own] = played.state.world.ruled_by(2)
    assert len(own.units[0].name) == 71 and own.gp > 10**9
    # As much as that order gave in 0.1.0.
    own.gp = 10**15
    assert f"feat/{KEY}" in played.state.sheet(own.id).orders[0].picks.values()
    check_round_trip(played)


def test_a_count_that_runs_past_its_figures_range():
    played = RandomCampaign(0, "settlement")
    played.play(SetSheet(figures={"solvent_phases": 10_000, "credits": 1000}))
    while played.state.settlement.solvent_phases == 10_000 and not played.state.ending:
        played.play_on()
    assert played.state.settlement.solvent_phases == 10_001
    check_round_trip(played)


def test_200_pilots_at_phase_850():
    """What piles up in that time is graves and gear."""
    played = RandomCampaign(0, "settlement")
    played.play(SetSheet(figures={"missions": 849}))
    for number in range(200):
        played.play(AddPilot(name=f"Pilot {number}", seat=2))
    state, home = played.state, played.state.settlement
    grave = Grave(
        id=0, name="Oda", seat=2, faction="church", fate="killed", date="", phase=1, survived=0, grit=0
    )
    home.graves = [replace(grave, id=state.new_id()) for _ in range(6000)]
    home.items = [Item(state.new_id(), "rifle", "Rifle", "equipment", holder=each.id) for each in home.graves]
    assert (len(home.pilots), state.phase) == (200, 850)
    check_round_trip(played)

"""Whatever a pack sets off, even one from before the limits, the table reaches the next phase."""

import os
import random

import pytest

from benchmarks.large_packs import SCRAP, for_each_pilot, on_every_event, times
from engine.campaign.autoplay import Simulation, simulate
from engine.campaign.state import Position, State
from engine.core.questions import Answer, CloseVote, leaders, options_of
from engine.core.report import Note
from engine.core.saved import copied
from engine.domains.founding import FoundWorld
from engine.domains.month.resolution import ResolveMonth
from engine.domains.planning.ordering import GiveOrder
from engine.packs.library import compiled
from engine.settlement.autoplay import GM
from engine.settlement.founding import Found, blank
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.pilots.roster import Retire
from engine.settlement.state import Stage
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import Lapse, MoveOn, Skip
from tests.engine.packs.random_packs import domains_pack, effects_pack, valid_pack

SEEDS = int(os.environ.get("KEEPER_TEST_SEEDS", "6"))


def crowded_table(pack, pilots):
    rules = compiled((pack,))
    table = Simulation(rules, 1, State(home=blank(rules).home))
    table.play(GM, Found(name="Ashen Rest"))
    for number in range(pilots):
        table.play(GM, AddPilot(name=f"Pilot {number}", seat=2 + number % 5))
    return table


def event_under(effects, pilots):
    table = crowded_table(on_every_event(effects), pilots)
    while table.state.stage is not Stage.EVENT:
        table.play(GM, Skip())
    _, report = table.play(GM, Event())
    return table, [line.text for s in report.sections for line in s.lines if isinstance(line, Note)]


def forced_move(table, luck):
    """Deadlines and closed votes, and now and then a pilot who retires in the middle of one."""
    state, blocker = table.state, table.state.blocker
    if blocker is None and state.stage is Stage.ACTIONS and not state.home.active:
        return MoveOn()
    if blocker is None:
        return Skip() if state.stage in (Stage.RETURN, Stage.OFFERS) else Lapse()
    if blocker.kind == "collapse":
        return Answer(prompt=blocker.id, option="reprieve")
    if state.home.pilots and luck.random() < 0.05:
        return Retire(pilot=luck.choice(state.home.pilots).id)
    ahead = leaders(blocker, options_of(Position(state, table.rules), blocker))
    return CloseVote(prompt=blocker.id, option=ahead[0].key)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_crowded_table_plays_through_any_pack(seed):
    table, luck = crowded_table(effects_pack(seed), 25), random.Random(seed)
    for _ in range(2000):
        table.play(GM, forced_move(table, luck))
        if table.state.phase > 3:
            break
    assert table.state.phase > 3
    assert copied(table.state) == table.state


def test_a_deadline_passes_although_resting_corrupts():
    taint = '{do="change",stat="taint",by=100}'
    table = crowded_table(f"[actions.rest]\neffects=[{for_each_pilot(taint)}]", 2)
    while table.state.stage is not Stage.ACTIONS:
        table.play(GM, Skip())
    table.play(GM, Lapse())
    assert not table.state.home.active and not table.state.prompts_of("actions")


@pytest.mark.parametrize("seed", range(SEEDS // 3))
def test_a_world_plays_under_extreme_figures(seed):
    *_, (state, _) = simulate(compiled((valid_pack(seed, domains_pack),)), seed, 2, "domains")
    assert state.world.month == 3 and copied(state).world == state.world


def test_a_domain_holds_no_more_than_can_be_saved():
    gain = '{do="gain",what="gp",by="1d6*1000000*1000000*1000000*1000000"}'
    rules = compiled((f'[domains.orders.mint]\nname="Mint"\ntext="Coin"\neffects=[{gain}]',))
    table = Simulation(rules, 1, State())
    table.play(GM, FoundWorld(name="The Marches", seed=1))
    (domain,) = table.state.world.domains.values()
    table.play(GM, GiveOrder(domain=domain.id, lead=domain.head, kind="mint"))
    table.play(GM, ResolveMonth())
    # Taxes and wages follow, and are a few hundred.
    assert 10**11 - 1000 < copied(table.state).world.domains[domain.id].gp <= 10**11


def test_effects_past_the_limit_are_dropped_and_the_step_ends():
    table, notes = event_under(for_each_pilot(for_each_pilot(times(SCRAP, 50))), 25)
    assert table.state.stage is Stage.ACTIONS
    # Nineteen pilots' 1,250 changes fit in 25,000, beside the effects that lead to them.
    assert table.state.home.scrap == 3 + 19 * 1250
    assert "is dropped 6 times, because one command can set off at most 25,000 effects." in notes


@pytest.mark.parametrize(
    "effect, count, most",
    [
        ('{do="story",title="Tale"}', lambda state: len(state.prompts_of("story")), 250),
        ('{do="call",name="offer_recruit"}', lambda state: len(state.prompts_of("recruit")), 250),
        ('{do="income",name="Tithe",amount=1,phases=9}', lambda state: len(state.home.modifiers), 2000),
        ('{do="give_unique",name="Idol",kind="relic"}', lambda state: len(state.home.items), 10_000),
        ('{do="injure",severity="minor"}', lambda state: len(state.home.pilots[0].injuries), 50),
    ],
)
def test_nothing_piles_up_without_end(effect, count, most):
    table, notes = event_under(for_each_pilot(for_each_pilot(times(effect, most // 100 + 6))), 10)
    assert count(table.state) == most
    assert any(note.startswith("is dropped") for note in notes)


def test_votes_that_lead_to_votes_come_to_an_end():
    choices = '[{key="a",label="Again",effects=[{do="roll",table="event"}]},{key="b",label="No"}]'
    table, _ = event_under(f'{{do="vote",title="Well?",choices={choices}}}', 1)
    for _ in range(300):
        table.play(GM, CloseVote(prompt=table.state.blocker.id, option="a"))
    assert table.state.stage is Stage.ACTIONS and not table.state.blocker


@pytest.mark.parametrize(
    "effect",
    [
        '{do="roll",table="gone"}',
        f'{{do="if",at_least={{gone=1}},effects=[{SCRAP}]}}',
        '{do="mission",name="Errand",type="gone"}',
    ],
)
def test_an_effect_that_names_what_a_removed_pack_had_is_dropped(effect):
    table, notes = event_under(effect, 1)
    assert table.state.stage is Stage.ACTIONS
    assert "is dropped, because the pack that it needs has been removed." in notes

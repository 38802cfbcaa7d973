"""The allowance of actions, and those that need no building."""

import pytest

from engine.campaign.play import play
from engine.core.dice.rolling import Dice
from engine.core.errors import NeedConfirmation, OutOfTurn, Refusal
from engine.core.report import Rolled
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.steps.actions import Act, Pass
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import Lapse, MoveOn
from tests.engine.table import ADA, BRAM, QUIET_DAYS, RULES, Table


@pytest.fixture
def table():
    return Table("actions")


@pytest.mark.parametrize("action", ["rest", "socialize"])
@pytest.mark.parametrize(("before", "after"), [(0, 1), (9, 10), (10, 10)])
def test_rest_and_socialize(table, action, before, after):
    table.set("Ada", morale=before)
    table.act(action)
    assert (table.each("morale"), table.purse) == ([after, 2], (100, 3))


def test_socialize_may_note_a_bond(table):
    table.act("socialize", bond=" the  ferryman ")
    assert table.ada.bonds == ["the ferryman"]


@pytest.mark.parametrize("skill", ["attack", "defense", "willpower", "piloting"])
def test_training_costs_fifty_and_stops_at_three(table, skill):
    table.set("Ada", **{skill: 2})
    table.act("train", skill)
    assert (table.each(skill), table.purse) == ([3, 0], (50, 3))
    with pytest.raises(Refusal, match="limit"):
        table.act("train", skill)


@pytest.mark.parametrize(("action", "target"), [("train", "grit"), ("train", ""), ("juggle", "")])
def test_an_unknown_action_or_target_is_refused(table, action, target):
    with pytest.raises(Refusal):
        table.act(action, target)


@pytest.mark.parametrize(
    ("faces", "purse"),
    [
        ([1], (100, 3)),
        ([3], (100, 3)),
        ([4], (100, 4)),
        ([5], (100, 4)),
        ([6, 1], (110, 4)),
        ([6, 6], (160, 4)),
    ],
)
def test_scavenge(table, faces, purse):
    table.act("scavenge", "", *faces)
    assert table.purse == purse


def test_two_actions_are_shared_between_a_players_pilots(table):
    table.do(AddPilot(name="Eve", seat=ADA.seat))
    table.act("rest")
    table.act("rest", who="Eve")
    for who in ("Ada", "Eve"):
        with pytest.raises(Refusal, match="used all"):
            table.act("rest", who=who)


def test_the_step_ends_with_the_last_action_and_the_allowance_comes_back(table):
    table.do(Pass(pilot=table.bram.id), by=BRAM)
    table.act("rest")
    assert table.state.stage == "actions"
    table.act("rest")
    assert (table.state.stage, table.state.prompts) == ("care", [])
    table.stay_home()
    table.skip_to("actions")
    table.act("rest")
    table.act("rest")
    assert table.ada.morale == 6


def test_moving_on_warns_that_actions_will_be_lost():
    table = Table("event")
    table.do(Event(), QUIET_DAYS)
    assert [prompt.seat for prompt in table.state.prompts_of("actions")] == [ADA.seat, BRAM.seat]
    with pytest.raises(NeedConfirmation):
        table.do(MoveOn(), confirm=False)


def test_at_a_deadline_silent_players_rest():
    table = Table("actions")
    table.act("train", "attack")
    table.do(Lapse())
    assert table.each("morale") == [3, 4]


def test_a_double_click_applies_once(table):
    click = Act(pilot=table.ada.id, action="rest", left=2)
    table.do(click, by=ADA)
    with pytest.raises(OutOfTurn, match="out of date"):
        table.do(click, by=ADA)


def test_credits_are_not_taken_when_the_scrap_is_short():
    table = Table("actions", scrap=1)
    with pytest.raises(Refusal, match="needs 2 Scrap"):
        play(table.state, Act(pilot=table.ada.id, action="craft", target="longsword"), Dice(b""), RULES, ADA)
    assert (table.purse, table.items) == ((100, 1), [])


def test_only_one_player_gets_the_last_scrap():
    table = Table("actions", scrap=2)
    table.act("craft", "longsword")
    with pytest.raises(Refusal, match="Scrap"):
        table.act("craft", "longsword", who="Bram")


@pytest.mark.parametrize(
    ("building", "actions"),
    [
        ("Forge", "craft repair upgrade field_repair refine threads"),
        ("Infirmary", "treat surgery"),
        ("Library", "research study"),
        ("Market", "buy sell_scrap sell_loot"),
        ("Chapel", "prayer bargain"),
    ],
)
def test_a_buildings_actions_need_it(building, actions):
    table = Table("actions", buildings=[])
    for action in actions.split():
        with pytest.raises(Refusal, match=f"needs the {building}"):
            table.act(action, "1")


@pytest.mark.parametrize("seed", [b"a", b"b", b"c"])
def test_a_players_dice_do_not_depend_on_who_acts_first(seed):
    def rolls(order):
        table, seen = Table("actions", seed=seed), {"Ada": [], "Bram": []}
        for who in order:
            table.act("scavenge", who=who, seeded=True)
            seen[who] += [line.faces for line in table.report.sections[0].lines if isinstance(line, Rolled)]
        return seen

    assert rolls(["Ada", "Ada", "Bram", "Bram"]) == rolls(["Bram", "Ada", "Bram", "Ada"])

from copy import copy
from functools import cache

import pytest
from msgspec.structs import replace

from engine.core.content import effects_in
from engine.core.saved import copied
from engine.packs.checks.checking import check
from engine.packs.library import supplied
from engine.settlement.effects.basic import If
from engine.settlement.effects.questions import Vote
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.table import QUIET_DAYS, RULES, Table

HUNDRED = check(supplied()["A Hundred Events"])
ROWS = HUNDRED.tables["event"].rows
# The printed table has a face on which nothing happens, so that what returns can be seen by itself.
WAITING = HUNDRED.model_copy(update={"tables": HUNDRED.tables | {"event": RULES.tables["event"]}})
PILOT_ONLY = {"injure", "heal", "mutate", "hasten_recovery"}
CALLS = {
    "threaten_settlement",
    "lose_building",
    "repeat_upkeep",
    "check_debt",
    "meet_merchant",
    "offer_recruit",
    "conscript",
    "hasten_recovery",
}


def of_kind(value, kind):
    return [effect for effect in effects_in(value) if effect.do == kind]


def branches(effect):
    """The lists of effects directly inside an effect."""
    if effect.do == "vote":
        return [choice.effects for choice in effect.choices]
    return [getattr(effect, part) for part in ("effects", "otherwise") if hasattr(effect, part)]


def walk(effects, inside=()):
    for effect in effects:
        yield effect, inside
        for branch in branches(effect):
            yield from walk(branch, (*inside, effect.do))


def marks(value):
    """What an event does, in words such as `story`, `lose_building` and `-population`."""
    found = set()
    for effect in effects_in(value):
        if effect.do == "change":
            found.add(("-" if str(effect.by).startswith("-") else "+") + effect.stat)
        elif effect.do == "call":
            found.add(effect.name)
        else:
            found.add(getattr(effect, "table", "") or getattr(effect, "stat", "") or effect.do)
    return found


def structure(effects):
    """The effects and their stats, with no numbers, words or order."""
    return sorted(
        (
            effect.do,
            effect.name if effect.do == "call" else getattr(effect, "stat", ""),
            sorted(structure(branch) for branch in branches(effect)),
        )
        for effect in effects
    )


@cache
def poor():
    table = Table("upkeep", buildings=[], credits=60, scrap=0, population=25)
    table.do(Upkeep())
    return table


@cache
def rich():
    buildings = ["forge", "infirmary", "chapel", "workshop", "library", "farm", "mine", "market"]
    figures = {"credits": 1000, "scrap": 20, "population": 80, "stability": 5, "instability": 4}
    table = Table(pilots=4, buildings=buildings, **figures)
    table.come_home(5, Dov={"died": True})
    table.decide(next(key for key in table.options(table.state.blocker) if key != "skip"))
    for pilot in table.town.active:
        table.set(pilot.name, grit=2, taint=3, energy=50, trauma=1)
        table.injure(pilot.name, "minor")
        table.injure(pilot.name, "severe")
    table.skip_to("upkeep")
    table.do(Upkeep())
    return table


def fork(table, rules=None):
    twin = copy(table)
    twin.state = copied(table.state)
    twin.rules = rules or table.rules
    return twin


def standing(table):
    """What an event can change, less what passing from Step 3 to Step 4 changes anyway."""
    asked = [prompt.id for prompt in table.state.prompts if prompt.kind != "actions"]
    return replace(table.town, milestones=[], delayed_effects=[]), table.state.offers, asked


def changed(before, after):
    newly_delayed = [
        delayed for delayed in after.town.delayed_effects if delayed not in before.town.delayed_effects
    ]
    return bool(newly_delayed) or standing(before) != standing(after)


def settle_others(table):
    """Answer the engine's own votes: the merchant, the building to lose and the Desperate Measure."""
    while (prompt := table.state.blocker) and not isinstance(prompt.origin, Vote):
        assert prompt.kind in ("merchant", "ruin", "measure")
        table.decide(table.options(prompt)[0], seeded=True)


def wait_for_delayed(table):
    """Stay at home until Step 3 of the phase in which the next thing returns."""
    due = min(delayed.due for delayed in table.town.delayed_effects)
    while True:
        table.do(MoveOn())
        table.state.offers.clear()
        table.stay_home()
        table.do(Upkeep())
        settle_others(table)
        if table.state.phase == due:
            return
        table.do(Event(), QUIET_DAYS)
        assert "It comes back" not in table.said


def play_on(table, seen):
    """Follow every option of every vote, and all that returns, noting each in `seen`."""
    settle_others(table)
    assert copied(table.state) == table.state
    if prompt := table.state.blocker:
        open_options = table.options(prompt)
        assert prompt.default in open_options
        for choice in prompt.origin.choices:
            if choice.key in open_options:
                after = fork(table)
                after.decide(choice.key, seeded=True)
                if "meet_merchant" in marks(choice):
                    assert after.state.blocker.kind == "merchant"
                else:
                    assert (after.town != table.town) == bool(choice.effects or choice.cost), choice.label
                seen.add((prompt.origin.title, choice.key))
                play_on(after, seen)
        return
    assert table.state.stage == "actions"
    if table.town.delayed_effects:
        name = table.town.delayed_effects[0].effect.name
        table.rules = WAITING
        wait_for_delayed(table)
        before = fork(table)
        table.do(Event(), QUIET_DAYS, seeded=True)
        assert f"It comes back: {name}" in table.said
        assert changed(before, table) or spared(table)
        seen.add(name)
        play_on(table, seen)


def spared(table):
    """A blow fell and did nothing: the pilot made the save, or there was nothing to knock down."""
    return "→ holds" in table.said or "There is no building to lose." in table.said


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.range)
def test_every_event_choice_condition_and_return_is_played(row, monkeypatch):
    seen, apply = set(), If.apply

    def watched(self, turn, task):
        then = apply(self, turn, task)
        seen.add((self.model_dump_json(), [each.effect for each in then] == self.effects))
        return then

    monkeypatch.setattr(If, "apply", watched)
    for start in (poor(), rich()):
        table = fork(start, HUNDRED)
        table.do(Event(), row.low, seeded=True)
        assert f"Event: {row.name}" in table.said
        assert row.flavour in table.said
        assert changed(start, table)
        play_on(table, seen)
    assert seen == {
        *((vote.title, choice.key) for vote in of_kind(row, "vote") for choice in vote.choices),
        *((test.model_dump_json(), side) for test in of_kind(row, "if") for side in (True, False)),
        *(delayed.name for delayed in of_kind(row, "later")),
    }


def test_there_is_one_row_for_each_face():
    assert [row.range for row in ROWS] == [str(face) for face in range(1, 101)]


@pytest.mark.parametrize(("kind", "least"), [("vote", 34), ("if", 18), ("later", 12)])
def test_enough_events_offer_a_choice_depend_on_the_settlement_and_return(kind, least):
    assert sum(bool(of_kind(row, kind)) for row in ROWS) >= least


@pytest.mark.parametrize(
    ("band", "signs", "tones"),
    [
        ("1-5", {"lose_building"}, {"bad"}),
        ("6-15", {"repeat_upkeep", "-credits"}, {"bad"}),
        ("16-25", {"-population"}, {"bad"}),
        ("41-55", {"meet_merchant", "vote"}, {None}),
        ("56-65", {"+population"}, {"good", None}),
        ("66-75", {"+stability"}, {"good"}),
        ("76-85", {"+scrap", "+credits"}, {"good", None}),
        ("86-92", {"story"}, {None}),
        ("93-97", {"build_percent"}, {"good"}),
        ("98-99", {"willpower"}, {"bad"}),
        ("100", {"story"}, {"good"}),
    ],
)
def test_each_band_keeps_its_kind_of_event(band, signs, tones):
    printed = next(row for row in RULES.tables["event"].rows if row.range == band)
    for row in ROWS[printed.low - 1 : printed.high]:
        assert marks(row) & signs, row.name
        assert row.tone in tones, row.name


def test_quiet_days_hold_only_small_things():
    for row in ROWS[25:40]:
        assert not marks(row) & {"injure", "mission", "story", "-population", "-credits", "+instability"}
        for change in of_kind(row, "change"):
            assert abs(change.by) <= {"credits": 20, "energy": 5}.get(change.stat, 1), row.name


def test_every_envoy_leaves_the_gm_a_story():
    for row in ROWS[85:92]:
        assert any(each.do == "story" and each.envoy for each in row.effects)


def test_names_and_flavours_are_distinct_short_and_not_the_printed_ones():
    for part, longest in (("name", 50), ("flavour", 199)):
        words = {getattr(row, part) for row in ROWS}
        assert len(words - {getattr(row, part) for row in RULES.tables["event"].rows}) == 100
        assert all(0 < len(each) <= longest for each in words)


def test_no_two_events_have_the_same_structure():
    first = {}
    for row in ROWS:
        assert first.setdefault(repr(structure(row.effects)), row.name) == row.name


def test_votes_fit_on_buttons_and_default_to_something_free_and_harmless():
    for vote in of_kind(ROWS, "vote"):
        keys = [choice.key for choice in vote.choices]
        assert 2 <= len(set(keys)) == len(keys) <= 4
        assert all(choice.key.islower() and len(choice.label) <= 40 for choice in vote.choices)
        default = vote.choices[keys.index(vote.default)]
        assert not default.cost
        assert not any(mark.startswith("-") for mark in marks(default)), vote.title
        assert not marks(default) & {"injure", "mutate", "conscript", "+instability", "+taint", "+trauma"}


def test_effects_sit_where_the_engine_can_apply_them():
    for row in ROWS:
        for effect, inside in walk(row.effects):
            assert len(inside) <= 3, row.name
            kind = effect.name if effect.do == "call" else effect.do
            if kind in PILOT_ONLY or (kind == "change" and effect.stat in HUNDRED.pilot_stats):
                assert {"each_pilot", "random_pilot"} & set(inside), row.name
    assert all(call.name in CALLS and call.text for call in of_kind(ROWS, "call"))
    read = {"", "morale", "grit_check", "build_percent", "income"}
    assert {modifier.stat for modifier in of_kind(ROWS, "modifier")} <= read


def test_a_loss_of_credits_is_followed_by_a_debt_check():
    for row in ROWS:
        if marks(row) & {"-credits", "repeat_upkeep"}:
            assert "check_debt" in marks(row), row.name

"""Figures, lasting lists, triggers and questions, as packs declare them."""

import random
from itertools import permutations

import pytest

from engine.campaign.autoplay import simulate
from engine.core.errors import NeedDice, Overridable, Refusal
from engine.core.questions import Answer
from engine.packs.checks.checking import check
from engine.packs.problems import BadPack
from engine.settlement.gm.lists import EditList
from engine.settlement.gm.paper_import import CopyPilot
from engine.settlement.integrity import problems
from engine.settlement.pages.sheets import memorial_sheet, pilot_sheet, settlement_sheet
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.pilots.roster import HandPilot, Retire
from engine.settlement.steps.care import Care
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import Lapse, MoveOn, Reopen, Skip
from engine.settlement.steps.upkeep import Upkeep
from tests.engine.packs.systems import GUILD, MARKS, table_under
from tests.engine.table import ADA, BRAM, CASS, text_of

XP = '[pilot_stats]\nxp = { name = "XP" }\n[stats]\nfame = { name = "Fame" }\n'
GAIN = '{ do = "change", stat = "xp", by = 1 }'
CREDITS = '{ do = "change", stat = "credits", by = 900 }'
CLEANSE = ', { do = "change", stat = "taint", by = -1 }'
ASK = (
    '{ do = "ask", title = "{name} chooses", default = "no", choices = [{ key = "no", label = "No" }, '
    '{ key = "yes", label = "Yes", effects = [{ do = "change", stat = "xp", by = "1d6*10" }] }] }'
)


def trigger(when, more="", effects=GAIN, key="t"):
    return f'[triggers.{key}]\nname = "{key}"\nwhen = "{when}"\n{more}\neffects = [{effects}]\n'


def xp(table):
    return [pilot.figures.get("xp", 0) for pilot in table.town.pilots]


def mark(table, entry, who="Ada", key="marks"):
    table.do(EditList(list=f"pack.{key}", adding=True, entry=entry, pilot=table.pilot(who).id))


def again(table, stage="return"):
    table.skip_to(stage)
    return table


def test_joining():
    table = table_under(XP + trigger("joining"))
    table.do(AddPilot(name="Cass", seat=CASS.seat), by=CASS)
    assert xp(table) == [1, 1, 1]


def test_return_is_for_those_who_came_back():
    table = table_under(XP + trigger("return"))
    table.come_home(crew=["Bram"])
    assert xp(table) == [0, 1]


@pytest.mark.parametrize(("when", "command"), [("upkeep", Upkeep()), ("care", Care())])
def test_upkeep_and_care_pass_over_the_corrupted(when, command):
    table = table_under(XP + trigger(when), when)
    table.set("Bram", taint=10)
    table.do(command)
    assert xp(table) == [1, 0]


def test_embarking_is_for_the_crew_and_comes_before_the_briefing():
    table = table_under(XP + trigger("embark", "every = 3"), "offers", pilots=3)
    table.set("Ada", survived=2)
    table.set("Cass", survived=2)
    table.fly(crew=["Ada", "Bram"])
    assert xp(table) == [1, 0, 0] and "XP 1" in table.said.partition("Briefing")[2]


def test_a_death_concerns_the_living_and_the_settlement():
    fame = trigger("death", 'of = "settlement"', '{ do = "change", stat = "fame", by = 1 }', "fame")
    table = table_under(XP + trigger("death", "at_least = { flew_mission = 1 }") + fame, pilots=4)
    table.come_home(1, crew=["Ada", "Bram"], Ada={"died": True})
    table.decide("skip")
    assert (xp(table), table.town.figures) == ([1, 0, 0], {"fame": 1})
    table.set("Dov", taint=10)
    table.answer("fate", "mercy")
    table.do(Retire(pilot=table.pilot("Cass").id))
    assert (xp(table), table.town.figures) == ([2], {"fame": 2})


def test_every_third_mission_counts_each_pilots_own():
    table, seen = table_under(XP + trigger("return", "every = 3")), []
    for mission in range(1, 8):
        again(table).come_home(crew=["Ada"] if mission == 1 else None)
        seen.append(xp(table))
    assert seen == [[0, 0], [0, 0], [1, 0], [1, 1], [1, 1], [2, 1], [2, 2]]


def test_a_reopened_step_repeats_only_plain_triggers_and_a_skipped_one_runs_none():
    pack = XP + trigger("upkeep") + trigger("upkeep", "once = true", GAIN.replace("1", "10"), "first")
    table = table_under(pack + trigger("upkeep", "every = 2", GAIN.replace("1", "100"), "even"), "upkeep")
    table.set("Ada", survived=2)
    table.do(Upkeep())
    table.do(Reopen(stage="upkeep"))
    table.do(Upkeep())
    assert xp(table) == [112, 12]
    table.do(Reopen(stage="upkeep"))
    table.do(Skip())
    assert xp(table) == [112, 12]


def test_a_crossing_runs_each_time_that_its_condition_comes_to_hold():
    table = table_under(XP + trigger("crossing", "at_least = { taint = 8 }"), "care")
    for taint, expected in ((7, 0), (8, 1), (9, 1), (2, 1), (10, 2)):
        table.set("Ada", taint=taint)
        assert xp(table) == [expected, 0]


@pytest.mark.parametrize("pause", ["", f"{ASK}, "])
@pytest.mark.parametrize(
    ("condition", "there", "back"),
    [
        ("at_least = { taint = 1 }", '{ do = "change", stat = "taint", by = 1 }', CLEANSE),
        ("below = { credits = 0 }", CREDITS.replace("900", "-900"), f", {CREDITS}"),
        ("at_least = { limp = 1 }", '{ do = "add", entry = "limp" }', ', { do = "remove", list = "marks" }'),
        ("at_least = { marks = 1 }", '{ do = "add", entry = "limp" }', ', { do = "remove", entry = "limp" }'),
    ],
)
def test_what_crosses_and_comes_back_has_crossed(condition, there, back, pause):
    pack = trigger("care", effects=f"{there}, {pause}{there}{back}{back}") + trigger(
        "crossing", condition, key="c"
    )
    table = table_under(pack, "care", pilots=1, beneath=(MARKS,))
    table.do(Care())
    if pause:
        table.answer("player_choice", "no")
    assert xp(table) == [11]


def test_crossings_run_in_the_order_in_which_they_came():
    table = table_under(GUILD, "care")
    table.give("1 Favour")
    table.give("lose 1 Favour, 1 Favour")
    assert table.said.index("revoked") < table.said.index("granted") and table.town.entries == ["charter"]


def test_crossings_that_set_each_other_off_end():
    up = trigger("crossing", "below = { morale = 2 }", '{ do = "change", stat = "morale", by = 1 }', "up")
    down = '{ do = "change", stat = "morale", by = -1 }, ' + GAIN
    table = table_under(XP + up + trigger("crossing", "at_least = { morale = 2 }", down, "down"), "care")
    table.set("Ada", morale=0)
    table.set("Ada", morale=2)
    assert xp(table) == [10, 0] and "already happened 10 times" in table.said
    table.do(Care())
    assert table.state.stage == "offers"


def test_a_crossing_that_undoes_itself_is_dropped_after_ten_in_a_phase():
    table = table_under(XP + trigger("crossing", "at_least = { taint = 1 }", GAIN + CLEANSE), "care")
    for _ in range(11):
        table.set("Ada", taint=1)
    assert xp(table) == [10, 0] and "already happened 10 times" in table.said


def test_questions_stop_at_the_limit_for_a_phase():
    table = table_under(XP + trigger("care", effects=ASK), "care")
    table.state.rolls["a question"] = 299
    table.do(Care())
    assert "already had 300 questions" in table.said
    table.answer("player_choice", "no")
    assert table.state.stage == "offers"


def test_a_question_pauses_the_step_and_keeps_its_real_dice():
    roll = '{ do = "change", stat = "fame", by = "1d4" }'
    table = table_under(XP + trigger("upkeep", effects=f"{roll}, {ASK}, {GAIN}"), "upkeep")
    table.do(Upkeep(), 3, 2)
    assert (table.state.stage, table.state.blocker.title, xp(table)) == ("upkeep", "Ada chooses", [0, 0])
    answer = Answer(prompt=table.state.blocker.id, option="yes")
    with pytest.raises(Refusal, match="another player"):
        table.do(answer, by=BRAM)
    with pytest.raises(Refusal, match="Ada chooses"):
        table.do(Upkeep())
    assert table.state.blocker.real_dice
    with pytest.raises(NeedDice):
        table.do(answer, by=ADA)
    table.do(answer, 5, by=ADA)
    assert (table.state.blocker.seat, xp(table), table.town.figures) == (BRAM.seat, [51, 0], {"fame": 5})
    table.answer("player_choice", "no")
    assert (table.state.stage, xp(table)) == ("event", [51, 1])


LUCK = '{ do = "random_pilot", effects = [{ do = "change", stat = "xp", by = "1d20" }] }'
FAME = '{ do = "change", stat = "fame", by = 1 }'
VOTE = ASK.replace('"ask"', '"vote"')


def each_pilot(effects):
    return f'{{ do = "each_pilot", effects = [{effects}] }}'


@pytest.mark.parametrize(
    "asking",
    [
        trigger("care", effects=f"{ASK}, {LUCK}"),
        trigger("care", 'of = "settlement"', each_pilot(f"{ASK}, {LUCK}")),
    ],
)
def test_players_are_asked_at_once_and_the_order_of_their_answers_changes_nothing(asking):
    results = set()
    for order in permutations(("Ada", "Bram", "Cass")):
        table = table_under(XP + asking + trigger("care", 'of = "settlement"', FAME, "after"), "care", 3)
        table.do(Care(), seeded=True)
        for name in order:
            assert (table.state.stage, table.town.figures) == ("care", {})
            table.answer("player_choice", "no" if name == "Bram" else "yes", about=name, seeded=True)
        assert (table.state.stage, table.town.figures) == ("offers", {"fame": 1})
        results.add(tuple(xp(table)))
    assert len(results) == 1


@pytest.mark.parametrize("seed", range(8))
def test_nested_questions_and_votes_are_all_settled_before_the_step_ends(seed):
    luck = random.Random(seed)
    parts = luck.sample([ASK, VOTE, each_pilot(f"{luck.choice([ASK, VOTE])}, {GAIN}"), GAIN], 4)
    table = table_under(XP + trigger("care", effects=", ".join(parts)), "care", pilots=3)
    table.do(Care())
    settled = 0
    while table.state.blocker:
        assert table.state.stage == "care"
        prompt = luck.choice([table.state.blocker, *table.state.prompts_of("player_choice")])
        if prompt.asks == "vote":
            table.decide("no")
        else:
            table.do(Answer(prompt=prompt.id, option="no"))
        settled += 1
    assert (table.state.stage, settled, xp(table)) == ("offers", 3 * (1 + 1 + 3), [4, 4, 4])


def test_a_deadline_answers_for_everyone_who_was_asked_and_not_what_follows():
    table = table_under(XP + trigger("care", effects=f"{ASK}, {GAIN}, {ASK}"), "care", pilots=3)
    table.do(Care())
    table.do(Lapse(sparing=[CASS.seat]))
    assert xp(table) == [1, 1, 0] and len(table.state.prompts_of("player_choice")) == 3


@pytest.mark.parametrize("way", ["deadline", "skip", "retire", "hand over"])
def test_a_question_is_never_a_dead_end(way):
    table = table_under(XP + trigger("care", effects=f"{ASK}, {GAIN}"), "care", pilots=1)
    table.do(Care())
    if way == "retire":
        table.do(Retire(pilot=table.ada.id))
    if way == "hand over":
        table.do(HandPilot(pilot=table.ada.id, seat=BRAM.seat))
        assert table.state.blocker.seat == BRAM.seat
    table.do(Skip() if way == "skip" else Lapse())
    assert table.state.stage == "offers" and xp(table) == ([] if way == "retire" else [1])


def test_a_question_raised_by_the_last_action_holds_the_step_open():
    table = table_under(XP + trigger("crossing", "at_least = { morale = 4 }", ASK), "actions", pilots=1)
    table.act("rest")
    table.act("rest")
    assert table.state.stage == "actions"
    table.answer("player_choice", "no")
    assert table.state.stage == "care"


def test_copying_a_sheet_is_not_living_through_it():
    table = table_under(MARKS)
    table.set("Bram", xp=500)
    table.do(CopyPilot(pilot=table.ada.id, figures="XP 150\nmarks: limp, Keen Eye\nMissions survived 3"))
    assert table.ada.entries == ["limp", "keen_eye"] and not table.state.prompts
    table.come_home()
    table.set("Ada", xp=0)
    table.set("Ada", xp=100)
    assert not table.state.prompts
    table.do(EditList(list="happened", adding=False, entry="veteran", pilot=table.ada.id))
    table.set("Ada", xp=0)
    table.set("Ada", xp=100)
    assert table.state.blocker.title == "What has Ada learnt?"


def test_before_play_a_newcomer_crosses_and_the_gms_changes_do_not_though_a_question_is_open():
    asking = ASK.replace("default", 'text = "Well, {name}?", default')
    crossings = trigger("crossing", "at_least = { xp = 1 }", FAME, "a")
    crossings += trigger("crossing", "at_least = { xp = 50 }", GAIN, "b")
    table = table_under(XP + trigger("joining", effects=f"{GAIN}, {asking}") + crossings, pilots=1)
    assert table.state.blocker.text == "Well, Ada?"
    table.set("Ada", xp=50)
    table.answer("player_choice", "no")
    assert (xp(table), table.town.figures) == ([50], {"fame": 1})


@pytest.mark.parametrize("name", ["Level 2", "★", "Elves – standing", "2nd Wind", "HP (max)", "Attack Range"])
def test_a_figure_is_read_from_paper_whatever_it_is_called(name):
    table = table_under(f'[pilot_stats]\nxp = {{ name = "{name}" }}')
    table.do(CopyPilot(pilot=table.ada.id, figures=f"{name} 7\nAttack 1"))
    assert (table.ada.figures, table.ada.attack) == ({"xp": 7}, 1)


def test_a_paper_list_is_replaced_and_held_to_its_limit():
    table = table_under(MARKS)
    mark(table, "limp")
    with pytest.raises(Refusal, match="limit is 3"):
        table.do(CopyPilot(pilot=table.ada.id, figures="Marks: Limp, Keen, Cold, Burnt"))
    table.do(CopyPilot(pilot=table.ada.id, figures="Marks: none"))
    assert table.ada.entries == []


def test_a_list_holds_an_entry_once_and_no_more_than_its_limit():
    table = table_under(MARKS, pilots=1)
    for face, words in ((1, "gains Limp"), (1, "already has"), (2, "gains"), (3, "gains"), (4, "limit of 3")):
        table.set("Ada", survived=table.ada.survived + 2)
        again(table).come_home(face)
        assert words in table.said
    assert table.ada.entries == ["limp", "keen_eye", "quick_study"]
    with pytest.raises(Overridable, match="limit of 3"):
        mark(table, "cold_blood")


def test_a_bonus_is_its_pilots_own_and_the_dead_keep_their_marks():
    table = table_under(MARKS, "actions")
    mark(table, "keen_eye")
    table.act("scavenge", "", 3, who="Bram")
    assert table.report.rolls[0].total == 3
    table.act("scavenge", "", 3)
    assert table.report.rolls[0].working == "🎲 3 + Keen Eye 1 = 4"
    again(table).come_home(1, Ada={"died": True})
    assert "Keen Eye" in text_of(memorial_sheet(table.position))
    assert list(problems(table.position, None)) == []


@pytest.mark.parametrize(
    ("percent", "action", "target", "faces", "price"),
    [(-25, "train", "attack", (), 38), (100, "threads", "2", (20,), 200), (-100, "build", "chapel", (), 0)],
)
def test_prices(percent, action, target, faces, price):
    pack = (
        '[lists]\nl = { name = "L" }\n[entries]\n'
        f'e = {{ list = "l", name = "Knack", prices = {{ {action} = {percent} }} }}'
    )
    table = table_under(pack, "actions", credits=1000, scrap=20)
    mark(table, "e", key="l")
    table.set("Ada", threads=2)
    table.act(action, target, *faces)
    assert table.town.credits == 1000 - price and f"Knack {abs(percent)}% = {price} Credits" in table.said


def test_the_merchants_prices_have_everyones_bonuses():
    pack = entry("prices = { merchant = -25 }") + '\n[items.lamp]\nname = "Lamp"\ncost = { credits = 80 }'
    table = table_under(pack, "event", beneath=(MARKS,), credits=500, scrap=1)
    mark(table, "e", "Bram")
    assert "−25% on the price of the merchant's wares" in text_of(pilot_sheet(table.position, table.bram))
    table.do(Event(), 41)
    table.decide("lamp")
    assert table.town.credits == 425 and "100 − Bram's E 25% = 75 Credits" in table.said


def test_the_simulated_player_keeps_to_the_reports_ranges():
    rules = check("[numbers]\nsmallest_deck = 0\nlargest_deck = 0\n[pilot_stats.taint]\nmax = 1")
    *_, (state, _) = simulate(rules, 1, 3, "settlement")
    assert state.phase == 4


def test_briefing_figures_add_entries_and_modifiers():
    oil = '{ do = "modifier", name = "Oil", stat = "movement", amount = 2, text = "slick" }'
    table = table_under(trigger("care", effects=oil), "care", beneath=(MARKS,))
    mark(table, "limp")
    mark(table, "bad_dreams")
    table.do(Care())
    sheet = text_of(pilot_sheet(table.position, table.ada))
    assert "Movement in a mission: 4 − Limp 1 + Oil 2 = 5" in sheet
    assert "Morale 1 this mission (usually 2 − Bad Dreams 1)" in sheet


def test_the_settlements_own_figure_list_and_question():
    table = table_under(GUILD)
    table.come_home()
    assert "Favour 1" in text_of(settlement_sheet(table.position))
    again(table).come_home(answers={"convoy": 1})
    assert table.town.entries == ["charter"]
    assert "−20% on the price of Build" in text_of(settlement_sheet(table.position))
    table.give("lose 9 Favour")
    assert (table.town.figures, table.town.entries) == ({"favour": -3}, [])


def test_an_added_figure_is_a_cost_an_income_a_need_and_a_skill():
    pack = """
        [stats]
        fame = { name = "Fame", start = 1 }
        [pilot_stats]
        aim = { name = "Aim", max = 2, trainable = true }
        [buildings.forge]
        income = { fame = 2 }
        [actions.boast]
        name = "Boast"
        text = "Spend it"
        cost = { fame = 2 }
        [milestones.known]
        name = "Known"
        at_least = { fame = 3 }
        unlocks = "Nothing."
    """
    table = table_under(pack, "upkeep")
    table.do(Upkeep())
    assert table.town.milestones == ["known"]
    again(table, "actions").act("boast")
    with pytest.raises(Overridable, match="needs 2 Fame, and the settlement has 1"):
        table.act("boast")
    table.act("train", "aim")
    table.do(MoveOn())
    assert "Skills: Aim +1" in text_of(pilot_sheet(table.position, table.ada))


def test_a_trigger_that_comes_to_nothing_is_not_announced():
    table = table_under(MARKS)
    table.come_home()
    assert [section.title for section in table.report.sections] == ["The mission: success"]


def test_a_joined_campaign_plays_on_under_them():
    *_, (state, _) = simulate(check(GUILD, (MARKS,)), 1, 4, "both")
    assert state.phase == 5 and any(pilot.entries for pilot in state.settlement.pilots)


def test_answers_are_checked_and_last_for_the_phase():
    table = table_under(trigger("care", "at_least = { kills = 2, mission_won = 1 }"), beneath=(MARKS,))
    for answers, cause in (({"kills": 21}, "0 to 20"), ({"rescue": 1}, "no longer asked")):
        with pytest.raises(Refusal, match=cause):
            table.come_home(Ada={"answers": answers})
    table.come_home(Ada={"answers": {"kills": 2}})
    again(table, "care").do(Care())
    assert xp(table) == [10 + 20 + 1, 0]
    table.stay_home()
    again(table, "care").do(Care())
    assert xp(table) == [31, 0]


def entry(fields):
    return f'[entries]\ne = {{ name = "E", list = "marks", {fields} }}'


def many(part, count, fields=""):
    return f"[{part}]\n" + "".join(f'k{n} = {{ name = "N{n}"{fields} }}\n' for n in range(count))


SETTLEMENT = 'of = "settlement"'
REFUSED = [
    (entry("rolls = { scavange = 1 }"), "entries.e.rolls.scavange", "Did you mean scavenge"),
    (entry("prices = { trane = 1 }"), "entries.e.prices.trane", "Did you mean train"),
    (entry("prices = { sell_scrap = 10 }"), "entries.e.prices", "costs no Credits"),
    (entry("briefing = { credits = 1 }"), "entries.e.briefing", "pilot figures"),
    ('[entries]\ne = { name = "E", list = "scars" }', "entries.e.list", "not among the lists"),
    ('[entries]\ne = { name = "limp", list = "marks" }', "entries.e.name", "already has a meaning"),
    ('[entries]\ne = { name = "A, B", list = "marks" }', "entries.e.name", "cannot hold “,”"),
    ('[stats]\nmorale = { name = "Spirit" }', "stats.morale", "a built-in name"),
    ('[pilot_stats]\nseat = { name = "Seat" }', "pilot_stats.seat", "a built-in name"),
    ('[pilot_stats]\nforge = { name = "F" }', "pilot_stats.forge", "key of a building"),
    ('[stats]\nlimp = { name = "L" }', "entries.limp", "a key under stats"),
    ('[stats]\ngold = { name = "credits" }', "stats.gold.name", "already goes by that name"),
    ('[lists]\nhurts = { name = "Injuries" }', "lists.hurts.name", "already called"),
    ("[pilot_stats.morle]\nmax = 5", "pilot_stats.morle", "Did you mean morale"),
    ("[pilot_stats.xp]\nstart = 2000", "pilot_stats.xp", "outside 0 to 1000"),
    ("[pilot_stats.grit]\nstart = 1", "pilot_stats.grit.start", "[start.pilot]"),
    ("[start.pilot]\nxp = 1", "start.pilot.xp", "[pilot_stats.xp]"),
    ("[actions.rest]\ncost = { xp = 1 }", "actions.rest.cost.xp", "not among the costs"),
    ("[milestones.veterans]\nat_least = { xp = 1 }", "milestones.veterans.at_least", "is a pilot's"),
    (trigger("dawn"), "triggers.t.when", "'joining', 'return'"),
    (trigger("care", SETTLEMENT), "triggers.t, effect 1", "needs a pilot"),
    (trigger("care", SETTLEMENT, ASK), "triggers.t, effect 1", "needs a pilot"),
    (trigger("care", SETTLEMENT, '{ do = "roll", table = "mark" }'), "tables.mark, row 1", "needs a pilot"),
    (trigger("care", SETTLEMENT, '{ do = "if", below = { limp = 1 } }'), "triggers.t", "needs a pilot"),
    (trigger("care", SETTLEMENT + "\nbelow = { kills = 1 }"), "triggers.t.below", "is a pilot's"),
    (trigger("care", "at_least = { xp = 1001 }"), "triggers.t.at_least", "can never hold"),
    (trigger("care", "at_least = { xp = 5 }\nbelow = { xp = 5 }"), "triggers.t.below", "never be both"),
    (trigger("care", "at_least = { limp = 2 }"), "triggers.t.at_least", "0 to 1, so this can never"),
    (trigger("care", "at_least = { kills = 21 }"), "triggers.t.at_least", "0 to 20, so this can never"),
    (trigger("care", "at_least = { marks = 4 }"), "triggers.t.at_least", "0 to 3, so this can never"),
    (trigger("care", "below = { mission_won = 0 }"), "triggers.t.below", "can never hold"),
    (trigger("care", "at_least = { mission_won = false }"), "triggers.t.at_least", "Did you mean “below”"),
    (trigger("care", effects=GAIN.replace("xp", "kills")), "triggers.t, effect 1, stat", "not among"),
    (
        trigger("care", effects='{ do = "remove", entry = "marks" }'),
        "triggers.t, effect 1, entry",
        "not among",
    ),
    (
        trigger("care", effects=ASK.replace('"Yes"', '"Y", cost = { xp = 1 }')),
        "triggers.t",
        "among the costs",
    ),
    (entry("rolls = { morale = 1 }"), "entries.e.rolls.morale", "not among the rolls"),
    ('[report_questions]\nslain = { name = "kills" }', "report_questions.slain.name", "already asks"),
    (trigger("crossing"), "triggers.t.when", "to cross"),
    (trigger("joining", "every = 2"), "triggers.t.every", "only when"),
    (trigger("care", effects='{ do = "remove" }'), "triggers.t, effect 1", "“entry” or a “list”"),
    (trigger("care", effects=ASK.replace('t = "no"', 't = "nay"')), "triggers.t", "not one of its choices"),
    (trigger("care", effects=ASK.replace('"No"', '"No", cost = { scrap = 1 }')), "triggers.t", "no cost"),
    ('[[sequences.death]]\ndo = "add"\nentry = "limp"', "sequences", "living pilot"),
    ('[tables.mark]\ngives = ["limp"]\ndice = "1d6"', "tables.mark", "no row covers 2 to 6"),
    ('[tables.mark]\ngives = "limp"', "tables.mark.gives", "must be a list"),
    (many("pilot_stats", 19), "pilot_stats", "21 added figures"),
    (many("lists", 20), "lists", "limit is 20"),
    (many("entries", 495, ', list = "marks"'), "entries", "limit is 500"),
    (many("triggers", 98, f', when = "care", effects = [{GAIN}]'), "triggers", "limit is 100"),
    (trigger("care", effects=", ".join([GAIN] * 450)), "triggers.t", "8 KiB"),
    (many("report_questions", 25), "report_questions", "limit is 25"),
    (many("report_questions", 5, ", max = 9"), "report_questions", "limit is 5"),
]


@pytest.mark.parametrize(("pack", "place", "cause"), REFUSED, ids=range(len(REFUSED)))
def test_what_could_not_work_is_refused_with_its_place_and_cause(pack, place, cause):
    with pytest.raises(BadPack) as bad:
        check(pack, (MARKS,))
    assert any(p.place.startswith(place) and cause in p.cause for p in bad.value.problems), bad.value


def test_a_row_that_only_a_bonus_reaches_is_allowed():
    row = '[[tables.mark.replace_rows]]\nrange = "7+"\nname = "Spared"\n'
    with pytest.raises(BadPack, match="can never come up"):
        check(row, (MARKS,))
    assert check(row + entry("rolls = { mark = 1 }"), (MARKS,)).tables["mark"].rows[-1].name == "Spared"

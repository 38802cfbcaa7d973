"""A pack that adds a system, on every screen."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.bot.commands.campaign.packs.test_packs import add
from tests.bot.commands.domains import marches
from tests.bot.server import Server, said, text
from tests.engine.packs.systems import GUILD, MARKS

HOUR = 3600
LATER_ROLL = '[triggers.last]\nname = "Last"\nwhen = "return"\neffects = [{ do = "roll", table = "mark" }]'


async def under_marks(server, players=1, *marks):
    await server.found(players=players, credits=500)
    await add(server, MARKS)
    for name in marks:
        await server.gm.slash("gm add", list="Marks", entry=name, pilot="Elara")


async def sheet(server, pilot="Elara"):
    return said(await server.gm.slash("pilot show", pilot=pilot))


def names(suggestions):
    return [each["name"] for each in suggestions]


async def test_the_preview_and_the_rules_name_what_it_adds(server):
    assert len(MARKS.splitlines()) < 60
    await server.found(players=1)
    await server.reach("upkeep")
    preview = await server.gm.slash("pack add", file=("marks.toml", MARKS.encode()))
    for words in (
        "pilot figure XP",
        "list Marks",
        "entry Limp",
        "trigger Old hands",
        "report question Kills",
    ):
        assert f"Adds {words}" in said(preview)
    await server.gm.click("Confirm", preview)
    assert "XP 10 · Movement 4" in await sheet(server)
    for topic, words in (
        ("XP", "Range: 0 to 1000"),
        ("Marks", "Quick Study: −50% on the price of Train"),
        ("Cold Blood", "+1 Willpower, +2 to /check"),
        ("The war leaves its mark", "every 3 missions"),
        ("Old hands", "To forget: Costs 20 Credits · loses the oldest under Marks"),
        ("Kills", "a number from 0 to 20"),
    ):
        assert words in said(await server.ada.slash("rules", topic=topic))
    assert "16.7% (1/6): 1 → Limp" in said(await server.ada.slash("odds", table="Mark"))


async def test_the_third_mission_leaves_a_mark_that_reaches_the_briefing_and_can_be_undone(server):
    gm = server.gm
    await under_marks(server)
    await gm.slash("gm set", stat="Missions survived", value=2, pilot="Elara")
    asked = await gm.click("Confirm with real dice", await gm.slash("return"))
    await gm.fill(await gm.click("Enter dice", asked), faces="1")
    assert "Elara gains Limp: −1 Movement" in text(server.latest)
    await marches.confirmed(gm, await gm.slash("undo"))
    assert "Limp" not in await sheet(server)
    asked = await gm.click("Confirm with real dice", await gm.slash("return"))
    await gm.fill(await gm.click("Enter dice", asked), faces="1")
    await server.reach("deploy")
    await server.ada.click("Fly", server.ada.dm)
    for shown in (text(server.latest), await sheet(server)):
        assert "Marks 1/3: Limp" in shown and "Movement in a mission: 4 − Limp 1 = 3" in shown


async def test_bonuses_show_in_rolls_odds_checks_and_prices(server):
    ada, ben = server.ada, server.ben
    await under_marks(server, 2, "Keen Eye", "Quick Study", "Cold Blood")
    assert "1d6 + Keen Eye 1" in said(await ada.slash("odds", table="Scavenge"))
    for other in (ben, server.onlooker):
        assert "Keen Eye" not in said(await other.slash("odds", table="Scavenge"))
    assert "Elara's Keen Eye 1" in said(await ben.slash("odds", table="Salvage"))
    assert "9 + Cold Blood 2 = 11" in said(await ada.slash("check", dc=10, dice="9"))
    assert "9 + Cold Blood 2 = 11" in said(await ben.slash("check", dc=10, dice="9", pilot="Elara"))
    assert "Cold Blood" not in said(await ben.slash("check", dc=10))
    assert "0 + Cold Blood 2 = 2" in said(await ada.slash("odds", dc=10, modifier=0))
    await server.reach("salvage")
    await server.gm.slash("salvage", dice="1 1")
    await server.reach("actions")
    assert "1 + Salvage 2 + Elara's Keen Eye 1 = 4" in text(*server.public)
    before = (await server.sheet()).credits
    assert "Costs 25 Credits" in names(await ada.suggest("action", "target", what="Train"))[0]
    await ada.slash("action", what="Train", target="Attack")
    assert "50 − Quick Study 50% = 25 Credits" in text(*server.public[-2:])
    await ben.slash("action", what="Train", target="Attack")
    assert (await server.sheet()).credits == before - 25 - 50


async def test_the_report_asks_and_a_player_answers_by_dm(server):
    gm = server.gm
    await under_marks(server, 2)
    draft = await gm.slash("return")
    assert "“Kills” and “Ran the objective”" in said(draft)
    await gm.click("The crew", draft)
    await gm.pick("Which of these", "survivors", on=draft)
    await gm.click("Back to the report", draft)
    await gm.pick("Injuries, cards", "Elara", on=draft)
    await gm.pick("Which of these", "objective", on=draft)
    assert "0 to 20" in said(await gm.fill(await gm.click("Kills", draft), kills="21"))
    await gm.fill(await gm.click("Kills", draft), kills="7")
    await gm.click("Back to the report", draft)
    assert "Elara: Kills: 7 · Ran the objective: yes" in said(draft)
    await server.restart()
    await gm.click("Confirm", draft)
    assert "XP 110" in await sheet(server) and "XP 15" in await sheet(server, "Thane")
    assert "A player must choose" in text(server.latest) and await server.stage() == "return"
    assert "What has Elara learnt?" in said(await server.ada.click("Open"))
    await server.ada.click("To keep their nerve", server.ada.dm)
    assert (await server.pilot("Elara")).morale == 4 and await server.stage() == "salvage"


async def test_a_crowded_report_can_still_be_started_over(server):
    gm = server.gm
    await under_marks(server)
    for n in range(25):
        await gm.slash("pilot add", name=f"Pilot {n}", player=server.ada.member)
    draft = await gm.slash("return")
    await gm.pick("Outcome", "Failure", on=draft)
    assert "Start over is in the first menu" in said(draft)
    await gm.pick("Outcome", "Start over", on=draft)
    assert "Outcome: Success" in said(draft) and "Start over" not in said(draft)


async def test_a_deadline_chooses_the_default(server):
    await under_marks(server)
    await server.reach("offers")
    await server.gm.slash("deadline set", length="1h")
    await server.gm.slash("gm set", stat="XP", value=100, pilot="Elara")
    await server.env.advance_time(2 * HOUR)
    assert "What has Elara learnt?: To keep their nerve" in text(*server.public[-2:])


async def test_players_answer_in_any_order_under_one_deadline(server):
    gm = server.gm
    await under_marks(server, 3)
    await add(server, '[triggers.experience]\neffects = [{ do = "change", stat = "xp", by = 90 }]')
    await gm.slash("deadline set", length="4h")
    await gm.click("Confirm", await gm.slash("return"))
    assert "Players must choose" in text(server.latest)
    assert "You are asked: “What has Thane learnt?”" in said(await server.ben.slash("help"))
    await server.env.advance_time(2 * HOUR)
    await server.cleo.click("To forget", server.cleo.dm)
    await server.ada.click("To keep their nerve", server.ada.dm)
    assert "What has Thane learnt?" in text(server.latest) and await server.stage() == "return"
    await server.env.advance_time(2.5 * HOUR)
    assert [pilot.morale for pilot in (await server.sheet()).pilots] == [4, 4, 2]
    assert await server.stage() != "return"


async def test_real_dice_are_still_wanted_after_a_question(server):
    await under_marks(server)
    await add(server, '[triggers.veteran]\nwhen = "return"\nat_least = { xp = 1 }\n' + LATER_ROLL)
    await server.gm.click("Confirm with real dice", await server.gm.slash("return"))
    await server.ada.click("To keep their nerve", server.ada.dm)
    assert "Real dice needed" in text(*server.public[-2:]) and not (await server.pilot("Elara")).entries


async def test_the_gm_sets_adds_and_removes(server):
    gm = server.gm
    await under_marks(server, 1, "Limp")
    assert names(await gm.suggest("gm set", "stat", "xp")) == ["XP"]
    assert names(await gm.suggest("gm add", "list", "mar")) == ["Marks"]
    offered = names(await gm.suggest("gm add", "entry", list="Marks", pilot="Elara"))
    assert "Keen Eye" in offered and "Limp" not in offered
    assert names(await gm.suggest("gm remove", "entry", list="Marks", pilot="Elara")) == ["Limp"]
    assert "from 0 to 1000" in said(await gm.slash("gm set", stat="XP", value=1001, pilot="Elara"))
    await gm.slash("gm remove", list="Marks", entry="limp", pilot="Elara")
    assert "Limp" not in await sheet(server)


async def test_the_paper_form_has_the_figure_and_the_list(server):
    gm = server.gm
    await under_marks(server, 1, "Limp")
    panel = await gm.click("Move in from paper", await gm.slash("campaign setup"))
    form = await gm.pick("Copy a pilot", "Elara", on=panel)
    assert "XP 10\\nMovement 4\\nMarks: Limp" in json.dumps(form.modal)
    await gm.fill(form, figures="XP 400\nMarks: Keen Eye, bad dreams")
    assert "XP 400" in said(panel) and "Marks 2/3: Keen Eye, Bad Dreams" in said(panel)
    assert not (await server.campaign()).state.prompts


async def test_removing_the_pack_loses_nothing(server):
    gm = server.gm
    await under_marks(server, 1, "Limp")
    await server.reach("upkeep")
    await gm.slash("gm add", list="Marks", entry="Keen Eye", pilot="Elara")
    await gm.slash("gm set", stat="XP", value=100, pilot="Elara")
    await gm.slash("pack remove", name="Marks")
    await server.restart()
    await server.ada.click("To forget", server.ada.dm)
    await gm.slash("gm set", stat="XP", value=90, pilot="Elara")
    assert "XP 90" in await sheet(server) and "Marks 1/3: Keen Eye" in await sheet(server)
    await gm.slash("gm remove", list="Marks", entry="Keen Eye", pilot="Elara")
    clash = await gm.slash("pack add", file=("other.toml", b'[stats]\nxp = { name = "Lore XP" }'))
    assert "clashes" in said(clash)
    await add(server, MARKS)
    await gm.slash("gm set", stat="XP", value=120, pilot="Elara")
    assert not (await server.campaign()).state.prompts


async def test_a_new_version_leaves_pilots_their_figures_and_drops_stale_answers(server):
    gm = server.gm
    await under_marks(server)
    await server.reach("deploy")
    await server.ada.click("Fly", server.ada.dm)
    draft = await gm.slash("return")
    await gm.pick("Injuries, cards", "Elara", on=draft)
    await gm.fill(await gm.click("Kills", draft), kills="7")
    await add(server, MARKS.replace("start = 4", "start = 6").replace("max = 20", "max = 5"))
    await server.ben.slash("pilot add", name="Thane")
    assert "Movement 4" in await sheet(server) and "Movement 6" in await sheet(server, "Thane")
    await gm.click("Confirm", await gm.slash("return"))
    assert await server.stage() == "salvage"


async def test_an_export_carries_it_and_a_damaged_one_is_refused(server):
    await under_marks(server, 1, "Limp")
    await server.gm.slash("gm set", stat="XP", value=77, pilot="Elara")
    data, far = await marches.export(server), Server(server.env, server.database_url)
    for change, cause in (
        ({"figures": {"xp": 5000}}, "outside 0 to 1000"),
        ({"figures": {"luck": 1}}, "luck"),
        ({"entries": ["wings"]}, "wings"),
        ({"entries": ["limp", "limp"]}, "twice"),
    ):
        document = json.loads(data)
        document["settlement"]["pilots"][0] |= change
        file = ("a.json", json.dumps(document).encode())
        assert cause in said(await far.gm.slash("campaign import", file=file))
    await far.gm.slash("campaign import", file=("a.json", data))
    assert "XP 77" in await sheet(far) and "Limp" in await sheet(far)


@pytest.mark.simcord(settle_timeout=120)
async def test_the_forecast_plays_the_triggers(server, few_futures):
    await server.found(players=1)
    dues = '[triggers.dues]\nname = "Dues"\nwhen = "upkeep"\nof = "settlement"\n'
    await add(server, GUILD + dues + 'effects = [{ do = "change", stat = "favour", by = -1 }]')
    forecast = said(await server.ada.slash("forecast"))
    assert "Dues: not counted above: −1 Favour" in forecast and "Favour at the end: −3" in forecast


def test_the_simulator_plays_it(tmp_path):
    (pack := tmp_path / "marks.toml").write_text(MARKS, "utf-8")
    story = CliRunner().invoke(app, ["simulate", "--phases", "4", "--pack", str(pack)]).output
    assert "The war leaves its mark" in story and "× Kills" in story and "learnt?: To" in story

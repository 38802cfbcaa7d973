"""Odds, the forecast, the history, the rules and help."""

import pytest

from tests.bot.server import labels, menu, said, text

PNG = b"\x89PNG"


async def test_risky_choices_show_their_odds_and_cost_first(server):
    ada = server.ada
    await server.found(players=1, buildings=["Forge", "Infirmary"], credits=500)
    await server.gm.slash("gm injure", pilot="Elara", severity="severe")
    await server.gm.slash("gm set", stat="severed", value=1, pilot="Elara")
    await server.reach("actions")
    assert "16.7% for +1 Scrap, +1d6×10 Credits; 33.3% for +1 Scrap; 50% nothing" in text(ada.dm)
    for action, terms in (
        ("surgery", ("100 Credits", "50% succeeds")),
        ("threads", ("50 Credits", "55% succeeds")),
    ):
        [option] = menu((await ada.slash("action", what=action)).response, "Choose")["options"]
        assert all(term in option["description"] for term in terms)
    await server.reach("offers")
    offer = await server.gm.slash("mission", name="Camp", consequence="lose 2d6 population")
    assert "−12 to −2, −7 on average" in said(offer)


async def test_odds_use_the_campaigns_modifiers(server):
    assert "15%: 26–40 → Quiet Days" in said(await server.ada.member.user.slash("odds"))
    await server.found(players=1, buildings=["Mine", "Library"])
    await server.gm.slash("gm set", stat="grit", value=2, pilot="Elara")
    salvage = said(await server.ada.slash("odds", table="salvage"))
    assert "1d6 + Salvage 4" in salvage and "0%: 1–3" in salvage and "16.7% (1/6): 10+" in salvage
    assert "83.3% (5/6): 4+" in said(await server.ada.slash("odds", table="willpower"))


@pytest.mark.simcord(settle_timeout=120)
async def test_the_forecast_is_exact_first_then_compares_futures(server):
    await server.found(players=2, credits=200)
    before = (await server.campaign()).row
    assert "needs the Market (Tier 1)" in said(await server.ada.slash("forecast", build="tier 2"))
    forecast = await server.ada.slash("forecast", build="farm")
    for words in (
        "Upkeep: 50 Credits",
        "With the Farm: 50 Credits + 1 Scrap now; 0 in and 40 out in phase 2",
        "1,000 futures",
        "Bankruptcy",
        "It assumes",
    ):
        assert words in said(forecast)
    assert (await forecast.response.attachments[0].read()).startswith(PNG)
    assert (await server.campaign()).row == before


@pytest.mark.simcord(settle_timeout=120)
async def test_each_embark_has_a_recap_and_the_history_is_charted(server):
    await server.found(players=1)
    assert "once the first phase has ended" in said(await server.ada.slash("history"))
    await server.reach("deploy")
    await server.ada.click("Fly", server.ada.dm)
    assert "Phase 1 in brief\nCredits 100 → 60 · Scrap 3 → 4" in text(server.latest)
    assert (await (await server.ada.slash("history")).response.attachments[0].read()).startswith(PNG)


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        ("surgery", "Costs: 100 Credits"),
        ("WORKSHOP", "150 Credits + 4 Scrap"),
        ("harsh winter", "Rolled on: 6–15"),
        ("glamour", "Madness save"),
        ("debt", "stops at a debt of 200"),
        ("conscription", "civilians"),
        ("dark bargain", "+200 Credits"),
        ("territory", "Trading Post's territory"),
        ("surgury", "Did you mean Surgery"),
    ],
)
async def test_rules_looks_things_up(server, topic, words):
    assert words in said(await server.ada.slash("rules", topic=topic))


async def test_a_forecast_that_runs_out_of_time_says_so_and_keeps_the_accounts(server, monkeypatch):
    monkeypatch.setattr("bot.workers.workshop.MAX_SECONDS", 0)
    await server.found(players=1)
    answer = said(await server.ada.slash("forecast"))
    assert "Keeper gave up" in answer and "upkeep" in answer.lower()


async def test_rules_offers_a_choice_when_several_match(server):
    several = await server.ada.slash("rules", topic="market")
    assert "100 Credits a phase" in said(await server.ada.pick("Choose", "Tier 3", on=several))


async def test_help_fits_the_role_and_the_step(server):
    assert labels((await server.ada.slash("help")).response) == ["Start a campaign"]
    await server.found(players=1)
    await server.reach("actions")
    gm, player, onlooker = [
        said(await each.slash("help")) for each in (server.gm, server.ada, server.onlooker)
    ]
    assert "/gm act" in gm and "/gm" not in player + onlooker
    assert "Take your actions" in player and "You are watching" in onlooker

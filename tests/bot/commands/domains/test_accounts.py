"""A domain's money: before the month, in its report, in its history and when it is undone."""

import pytest

from bot.commands.domains import sheets
from tests.bot.commands.domains.marches import begin, domain, give, resolve, shown, undo
from tests.bot.server import labels, said, text


async def tend(server):
    """4 Food for 280 gp, 2 Lumber for 2 Food, and 2 Lumber sold at 1¼ times 70 gp."""
    await begin(server)
    await give(server.ada, "Farm", "4 Food")
    await give(server.ada, "Lumber Camp", "2 Lumber")
    return await give(server.ada, "Market", "Sell", "Lumber", "2 Lumber")


async def test_the_forecast_is_what_the_month_then_comes_to(server):
    ada = server.ada
    assert "In all: −105 gp, +2 Food" in said(await tend(server)).replace("\u00a0", " ")
    forecast = said(await ada.click("Forecast", await ada.slash("domain")))
    assert "gp: 500 → 625" in forecast and "Food: 4 → 5½" in forecast
    await resolve(server)
    own, report = await domain(server, "Aldmark"), said(await ada.click("My report"))
    assert (own.gp, own.amount("food")) == (625, 5.5)
    assert "Lumber stays at 4" in report and "Made 4 Food." in report and "Collect Resources" not in report


async def test_the_sheet_warns_when_the_orders_leave_no_rations(server):
    await begin(server)
    assert "go hungry" not in said(await give(server.ada, "Market", "Sell", "Food", "3 Food"))
    assert "½ Food short" in said(await give(server.ada, "Market", "Sell", "Food", "4 Food"))


async def test_undoing_a_month_gives_one_line_for_each_figure_that_moved(server):
    await tend(server)
    await resolve(server)
    await undo(server)
    told = next(text(dm) for dm in server.ada.dms if "Undone: Aldmark" in text(dm))
    assert "gp 625 → 500" in told and told.count("gp ") == 1 and "Lumber" not in told


@pytest.mark.simcord(settle_timeout=120)
async def test_the_history_charts_each_month_that_stands(server, monkeypatch):
    ada, charts, chart_of = server.ada, [], sheets.history_chart
    monkeypatch.setattr(sheets, "history_chart", lambda months: charts.append(months) or chart_of(months))
    await tend(server)
    assert "History" not in labels(shown(await ada.slash("domain")))
    for _ in range(3):
        await resolve(server)
    await undo(server)
    picture = shown(await ada.click("History", await ada.slash("domain"))).attachments[0]
    assert (await picture.read()).startswith(b"\x89PNG")
    assert charts[0] == {
        1: {"gp": 625, "population": 306, "trouble": 0},
        2: {"gp": 625 + 306 - 70, "population": 312, "trouble": 0},
    }


@pytest.mark.simcord(settle_timeout=120)
async def test_forecast_and_history_are_about_the_askers_domain(server):
    gm = server.gm
    await tend(server)
    assert "gp: 500 → 625" in said(await server.ada.slash("forecast"))
    assert "gp: 500 → 625" in said(await gm.pick("Which domain", "Aldmark", on=await gm.slash("forecast")))
    assert "You rule no domain" in said(await server.onlooker.slash("history"))
    assert "first month" in said(await server.ada.slash("history"))
    await resolve(server)
    assert "The fortunes of Aldmark" in said(await server.ada.slash("history"))

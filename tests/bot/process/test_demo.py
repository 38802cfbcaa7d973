import os

import pytest

from bot.demo import demo_page
from tests.bot.browser import CHROMIUM, visit


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH or in CHROMIUM")
async def test_a_visitor_plays_into_the_actions_in_a_real_browser():
    async with demo_page() as demo, visit(demo.url) as visitor:
        await visitor.press("Report the mission")
        await visitor.pick("Injuries", "Elara")
        await visitor.press("Add Minor Injury")
        await visitor.press("Back to the report")
        await visitor.pick("Injuries", "Elara")
        await visitor.press("Back to the report")
        await visitor.press("Confirm")
        await visitor.sees("Elara is hurt")
        await visitor.slash("salvage")
        await visitor.sees("+ Salvage 2 =")
        await visitor.press("Pay upkeep")
        await visitor.sees("Upkeep: 65 Credits")
        await visitor.slash("campaign setup")
        await visitor.pick("Dice", "the GM types them")
        await visitor.press("Roll the event")
        await visitor.press("Enter dice")
        await visitor.fill(**{"1d100": "70"})
        await visitor.sees("Festival")
        await visitor.become("Ada")
        await visitor.press("Open")
        await visitor.press("Rest")
        await visitor.sees("Elara's Morale 3 → 4")

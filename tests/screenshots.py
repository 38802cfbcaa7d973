"""Takes the README's picture from the demo, at a phone's width: `make screenshots`."""

import asyncio
import io
from pathlib import Path

from PIL import Image

from bot.demo import demo_page
from tests.bot.browser import visit

WIDTH, HEIGHT, GAP = 390, 900, 8
PICTURE = Path(__file__).parents[1] / "docs" / "demo.png"


async def shot(visitor):
    # Or the last message shows its hover menu.
    await visitor.page.mouse.move(0, 0)
    await visitor.page.evaluate("document.activeElement.blur()")
    await visitor.page.locator("#channel-timeline").evaluate("each => { each.scrollTop = each.scrollHeight }")
    await visitor.page.wait_for_timeout(500)
    return Image.open(io.BytesIO(await visitor.page.locator("#preview-app").screenshot()))


async def settlement():
    async with demo_page() as demo, visit(demo.url, WIDTH, HEIGHT) as visitor:
        for label in ("Report the mission", "Confirm", "Roll salvage"):
            await visitor.press(label)
        salvage = await shot(visitor)
        await visitor.press("Pay upkeep")
        # The event is passed over, since it might bring a vote.
        await visitor.slash("gm skip")
        await visitor.press("Confirm")
        await visitor.become("Ada")
        await visitor.press("Open")
        return [salvage, await shot(visitor)]


async def domains():
    async with demo_page(rulebook_choice="domains") as demo, visit(demo.url, WIDTH, HEIGHT) as visitor:
        await visitor.become("Ada")
        await visitor.press("Map")
        return [await shot(visitor)]


if __name__ == "__main__":
    shots = [*asyncio.run(settlement()), *asyncio.run(domains())]
    sheet = Image.new("RGBA", (sum(each.width + GAP for each in shots) - GAP, shots[0].height))
    for number, each in enumerate(shots):
        sheet.paste(each, (number * (each.width + GAP), 0))
    sheet.save(PICTURE, optimize=True)

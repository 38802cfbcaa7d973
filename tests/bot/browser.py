"""Drives the demo's page in Chromium, as a visitor would."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


class Visitor:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator("#channel-message-list")

    async def _acting(self, action):
        async with self.page.expect_response(lambda response: "/api/action" in response.url):
            await action
        await expect(self.page.locator("#preview-app")).to_have_attribute("aria-busy", "false")
        # The page draws a reply just after it stops being busy, and an older button may have the same label.
        await self.page.wait_for_timeout(300)

    async def become(self, name):
        await self._acting(self.page.locator("#viewer-picker").select_option(label=name))

    async def press(self, label):
        await self._acting(self.messages.get_by_role("button", name=label, exact=True).last.click())

    async def pick(self, hint, label):
        menu = self.messages.get_by_role("combobox", name=hint).last
        await menu.click()
        options = self.page.locator(f"[id='{await menu.get_attribute('aria-controls')}']")
        option = options.get_by_role("option", name=label).first
        if await options.get_attribute("aria-multiselectable") == "true":
            await option.click()
            await self._acting(menu.click())
        else:
            await self._acting(option.click())

    async def fill(self, **answers):
        dialog = self.page.locator("#modal-root")
        for label, answer in answers.items():
            await dialog.get_by_role("textbox", name=label).fill(answer)
        await self._acting(dialog.get_by_role("button", name="Submit").click())

    async def slash(self, command):
        await self.page.locator("#channel-composer-input").fill(f"/{command}")
        await self.page.get_by_role("option", name=f"/{command}").first.click()
        await self._acting(self.page.locator("#send-message").click())

    async def sees(self, words):
        await expect(self.messages).to_contain_text(words)


@asynccontextmanager
async def visit(url, width=1100, height=900):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = await browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(15_000)
        await page.goto(url)
        yield Visitor(page)
        await browser.close()

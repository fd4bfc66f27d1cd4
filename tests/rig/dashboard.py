"""The built dashboard in real Chromium, and a history to show in it."""

import random
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.async_api import Page, ViewportSize, async_playwright, expect

from devices import Platform
from devices.virtual import SHOP_ID
from mobiletester.agent import Exchange, ModelAnswered, Usage
from mobiletester.runs.events import AttemptStarted, Retrying, RunEnded, RunQueued, apply_events, now
from mobiletester.runs.job import Job
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.runs import RunStore
from tests.rig.browser.phone import chromium_program
from tests.rig.server import HANG_GUARD, Served, case

WEB = Path(__file__).parents[2] / "web"
DESKTOP = ViewportSize(width=1360, height=850)
PHONE = {"width": 390, "height": 800}

IN_BROWSER = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]
"""The marks of a module whose tests use the shared browser, each with a profile of its own."""

_VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .flatMap(({id, nodes}) => nodes.map(({target}) => `${id}: ${target}`))"""


@asynccontextmanager
async def chromium():
    program = chromium_program()
    expect.set_options(timeout=HANG_GUARD * 1000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        try:
            yield browser
        finally:
            await browser.close()


@dataclass
class Dashboard:
    served: Served
    page: Page

    async def open(self, path):
        await self.page.goto(f"{self.served.url}/#{path}")

    def find(self, role, name=None):
        return self.page.get_by_role(role, name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def text(self, words):
        return self.page.get_by_text(words).first

    async def press(self, name):
        await self.find("button", name).click()

    async def paste(self, field, text):
        await self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        await field.click()
        await self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        await field.press("ControlOrMeta+v")

    async def write_case(self, *steps):
        """Fill in the editor that is open."""
        await self.field("Goal").fill("Check the shop")
        await self.field("Package").fill(SHOP_ID)
        await self.paste(self.field("Step 1"), "\n".join(steps))
        await expect(self.field(f"Step {len(steps)}")).not_to_be_empty()

    async def save(self):
        await self.press("Save")
        # Playwright also calls the button disabled while it is busy.
        await expect(self.find("button", "Save")).to_have_attribute("disabled", "")

    async def accessibility_faults(self):
        """The page's serious violations according to axe, and whether it scrolls sideways."""
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate((WEB / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
        is_too_wide = await self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
        return await self.page.evaluate(_VIOLATIONS) + ["scrolls sideways"] * is_too_wide

    async def expect_verdict(self, word):
        await expect(self.field("Latest run")).to_contain_text(word)

    async def json(self, path):
        return (await self.served.client.get(path)).json()


async def invent_history(settings, runs, titles, days=30):
    """Ended runs without steps, spread evenly over these cases and the last days."""
    chance = random.Random(1)
    database = await Database.open(settings.data_dir)
    store = RunStore(database)
    try:
        for number in range(runs):
            at = now() - timedelta(days * (1 - (number + 1) / runs))
            kind = number % len(titles)
            job = Job(
                id=f"{number:012x}",
                case=case(name=titles[kind]),
                agent=settings.agent,
                retries=1,
                time_limit=None,
                suite=None,
            )
            first = RunQueued(at=at, id=job.id, case=job.case, executor=job.agent.executor, mode="auto", suite=None)
            failed, retried = (chance.random() < 0.1 * (kind % 3) for _ in range(2))
            spent = Usage(model_calls=1, cost_usd=chance.random() / 100)
            events = [
                AttemptStarted(at=at, device="virtual-android", platform=Platform.ANDROID, simulated=True),
                *[Retrying(status="failed", reason="Step 1: invented")] * retried,
                ModelAnswered(step=1, exchange=Exchange(request="", answer="", usage=spent)),
                RunEnded(
                    at=at + timedelta(seconds=chance.uniform(5, 20)),
                    status="failed" if failed else "passed",
                    reason="Step 1: invented" if failed else "",
                ),
            ]
            await store.add("server-invented", [(job, first)])
            await store.append(apply_events([first, *events]), 2, events, {})
    finally:
        await database.close()
